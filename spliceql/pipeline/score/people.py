"""Scores each person's haplotypes: the variants that one carries near an exon, applied together."""

from collections import Counter, deque
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spliceql.bases import Indices, offsets_of
from spliceql.errors import SpliceqlError
from spliceql.etl.contigs import counts_of
from spliceql.etl.genotypes import Bits, count, read_genotypes, unpack
from spliceql.etl.vcf import Chunk
from spliceql.features.haplotypes import combinations
from spliceql.features.placement import SCORED
from spliceql.pipeline.score.streams import Run, no_variants
from spliceql.pipeline.score.tissues import rows_between
from spliceql.pipeline.scorer import BATCH

UNPHASED, _MISSING = "unphased", "missing"
_CELLS = 1 << 19
"""About the most variants times people that are combined at once."""
_ROWS = f"""
    select
        person,
        haplotype,
        variant_ids,
        if(is_phased, status, '{UNPHASED}') as status,
        spread.* exclude (row, pos, ref, alt, id, region, distance) replace (
            if(is_phased, delta_logit, null) as delta_logit,
            if(is_phased, delta_psi, null) as delta_psi,
            if(is_phased, p_disrupt, null) as p_disrupt,
            if(is_phased, p_high_alt, null) as p_high_alt
        )
    from spread
    join (select row, status, variant_ids from given) using (row)
    join carriers using (row)
    order by exon, number, haplotype, tissue
"""


def haplotype_tables(run: Run) -> Iterator[pa.Table]:
    """One row per person, haplotype with a variant, exon and tissue; the first table is empty."""
    if not run.vcf.people:
        raise SpliceqlError(
            f"{run.vcf.path} has no samples, and so no haplotypes. Give a VCF with phased "
            "genotypes, or score its variants one by one."
        )
    waiting: deque[tuple[pa.Table, pa.Table]] = deque()
    tally: Counter[str] = Counter()

    def groups() -> Iterator[pa.Table]:
        for pairs in _by_exon(run, tally):
            members, carriers = _combine(pairs, run.vcf.people)
            waiting.append((members, carriers))
            yield members

    for effects in run.pool.map(run.scorer.group_effects, groups()):
        members, carriers = waiting.popleft()
        given = _described(effects, members)
        statuses = pc.if_else(
            carriers["is_phased"], given["status"].take(carriers["row"]), UNPHASED
        )
        tally.update(counts_of(statuses))
        exon = carriers["exon"].to_numpy()
        for start, end in run.spread.parts(np.bincount(exon)):
            part = carriers[slice(*np.searchsorted(exon, [start, end]))]
            rows = part["row"].to_numpy()
            chosen = rows_between(given, rows.min(initial=len(given)), rows.max(initial=0) + 1)
            yield run.spread.select(_ROWS, chosen, carriers=part)
    missing, scored = tally.pop(_MISSING, 0), tally.pop(SCORED, 0)
    run.note(
        f"{run.vcf.path.name}: scored {scored:,} haplotypes of exons"
        + "".join(f"; {number:,} {status}" for status, number in tally.items())
        + f"; {missing:,} missing calls count as the reference" * bool(missing)
        + "."
    )


def _by_exon(run: Run, tally: Counter[str]) -> Iterator[pa.Table]:
    """Pairs with their `bits`, whole exons at a time. DuckDB sorts them, on disk if it must."""
    people = len(run.vcf.people)
    held = run.scorer.locate(no_variants()).pairs.append_column("bits", pa.array([], "binary"))
    yield held
    scratch = run.scorer.job.connection.cursor()
    scratch.from_arrow(held).create("memory.carried")
    for chunk, located in run.located():
        bits, missing = _genotypes(chunk, located.pairs["row"].to_numpy(), people)
        tally[_MISSING] += missing
        pairs = located.pairs.append_column("bits", pa.array(map(bytes, bits), "binary"))
        carried = pairs.filter(count(bits[:, :2]) > 0).select(held.column_names)
        scratch.from_arrow(carried).insert_into("memory.carried")
    ordered = scratch.sql("from memory.carried order by chrom, chrom_start, exon_id, pos, ref, alt")
    for batch in ordered.to_arrow_reader(min(BATCH, 1 + _CELLS // people)):
        held = pa.concat_tables([held, pa.table(batch).cast(held.schema)])
        last = held["exon_id"].index(held["exon_id"][-1]).as_py()
        yield held[:last]
        held = held[last:]
    yield held


def _genotypes(chunk: Chunk, rows: Indices, people: int) -> tuple[Bits, int]:
    """For some of a chunk's alleles, three bitsets each: who carries it on a first haplotype, who
    on a second, and whose call is unphased. Also how many calls their lines lack."""
    lines, which = np.unique(chunk.alleles["line"].to_numpy()[rows], return_inverse=True)
    starts, ends, alts = chunk.format_starts[lines], chunk.ends[lines], chunk.alt_counts[lines]
    calls = read_genotypes(
        chunk.text, starts, ends, alts, people, lambda i: chunk.describe(lines[i])
    )
    first = offsets_of(alts)[:-1]
    allele = first[which] + chunk.alleles["number"].to_numpy()[rows] - 1
    bits = np.concatenate([calls.carriers, calls.unphased[:, None]], axis=1)[allele]
    return bits, int((people - count(calls.called[first, 0])).sum())


def _combine(pairs: pa.Table, people: list[str]) -> tuple[pa.Table, pa.Table]:
    """The distinct groups of variants in each exon, and who carries which."""
    words, pos = -(-len(people) // 64), pairs["pos"].to_numpy().astype(np.int64)
    bits = np.frombuffer(b"".join(pairs["bits"].to_pylist()), np.uint64).reshape(-1, 3, words)
    exon = pc.dictionary_encode(pairs["exon_id"].combine_chunks()).indices.to_numpy()
    members, carriers, groups = [np.empty((0, 2), int)], [np.empty((0, 4), int)], 0
    for start, end in pairwise(np.flatnonzero(np.diff(exon, prepend=-1, append=-1))):
        first, second, slashed = unpack(bits[start:end], len(people)).swapaxes(0, 1)
        mixed = first != second
        # A call such as 1/2 is two alleles at one place, one on each haplotype.
        is_one_site = mixed.sum(axis=0) <= 1 + (pos[start:end] @ first == pos[start:end] @ second)
        is_phased = is_one_site | ~(mixed & slashed).any(axis=0)
        carried = np.stack([first, second], axis=2).reshape(end - start, -1)
        haplotypes = np.flatnonzero(carried.any(axis=0))
        distinct, which = combinations(carried[:, haplotypes])
        members.append(np.argwhere(distinct) + np.array([groups, start]))
        place = np.full(len(which), exon[start])
        carriers.append(np.c_[place, haplotypes, groups + which, is_phased[haplotypes // 2]])
        groups += len(distinct)
    group, member = np.concatenate(members).T
    grouped = pairs.drop_columns("bits").take(member).append_column("group", pa.array(group))
    place, haplotypes, row, is_phased = np.concatenate(carriers).T
    number, side = np.divmod(haplotypes, 2)
    who = {"number": number, "person": pa.array(people).take(number), "haplotype": side + 1}
    return grouped, pa.table(who | {"exon": place, "row": row, "is_phased": is_phased > 0})


def _described(effects: pa.Table, members: pa.Table) -> pa.Table:
    """Each group's effects in the form of exon_effects, with the ids of its variants."""
    bounds = offsets_of(np.bincount(members["group"].to_numpy()))
    parts = (members[name].cast(pa.string()) for name in ("chrom", "pos", "ref", "alt"))
    ids = pc.binary_join_element_wise(*parts, ":").combine_chunks()
    leading = members.take(bounds[:-1])
    for name in set(leading.column_names) - set(effects.column_names) - {"row"}:
        effects = effects.append_column(name, leading[name])
    listed = pc.binary_join(pa.ListArray.from_arrays(bounds, ids), ",")
    return effects.rename_columns({"group": "row"}).append_column("variant_ids", listed)
