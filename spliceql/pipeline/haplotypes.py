"""The haplotypes that a panel has around each exon, and their effects."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spliceql.pipeline.panel import panel_of
from spliceql.pipeline.scorer import BATCH, Scorer, scoring_step
from spliceql.store.job import Job
from spliceql.store.step import Outputs

if TYPE_CHECKING:
    import pyarrow as pa

    from spliceql.features.haplotypes import Haplotypes

_BY_EXON = """
    select
        *,
        rank() over (order by chrom_start, exon_id) - 1 as rows_before,
        variant_id(chrom, pos, ref, alt) as variant_id,
        coalesce(rsid_in(id), variant_id) as name
    from (select distinct on (exon_id, pos, ref, alt) * from pairs order by id)
    order by rows_before, pos, ref, alt
"""


@scoring_step(
    "haplotypes",
    reads=("panel_variants", "contigs"),
    settings=("linkage.min_haplotype_frequency",),
)
def haplotypes(job: Job) -> Outputs:
    from concurrent.futures import ThreadPoolExecutor

    from spliceql.features.haplotypes import exon_haplotypes

    scoring, stored = Scorer(job), panel_of(job)
    floor = job.settings["linkage.min_haplotype_frequency"]
    kept = dropped = seen = 0
    with ThreadPoolExecutor(job.threads) as pool:
        for pairs in _pairs_by_exon(job, scoring, list(stored.shelves)):
            found = exon_haplotypes(pairs, stored.fetch(pairs, pool), floor)
            kept, dropped, seen = (
                kept + len(found.copies),
                dropped + found.dropped,
                seen + found.seen,
            )
            if found.members:
                yield "haplotypes", _scored(scoring, pairs, found)
    if dropped:
        job.note(
            f"Left out haplotypes rarer than {floor:g} (linkage.min_haplotype_frequency): "
            f"{dropped:,} of the {seen:,} copies of exons that have variants."
        )
    if not kept:
        job.note("No haplotype is listed: no phased variant common enough is in reach of an exon.")


def _pairs_by_exon(job: Job, scoring: Scorer, chroms: list[str]) -> Iterator["pa.Table"]:
    """The panel's phased variants with the exons in their reach, in batches of whole exons."""
    import numpy as np
    import pyarrow as pa

    for chrom in sorted(set(chroms) & scoring.genome.lengths.keys()):
        variants = job.sql(
            "select chrom, pos, id, ref, alt from panel_variants "
            "where chrom = $1 and is_phased and alt_count > 0",
            [chrom],
        )
        batches = variants.to_arrow_reader(8 * BATCH)
        if near := [scoring.locate(pa.table(batch)).pairs for batch in batches]:
            pairs = job.table(_BY_EXON, pairs=pa.concat_tables(near))
            batch = pairs["rows_before"].to_numpy() // BATCH
            for number in np.unique(batch):
                yield pairs.filter(batch == number)


def _scored(scoring: Scorer, pairs: "pa.Table", found: "Haplotypes") -> "pa.Table":
    """Each haplotype's variants together and each alone, with no allele scored twice."""
    from itertools import chain

    import numpy as np
    import pyarrow as pa

    from spliceql.bases import offsets_of

    rows = list(chain.from_iterable(found.members))
    alleles = sorted({*found.members, *((row,) for row in rows)})
    number = {allele: place for place, allele in enumerate(alleles)}
    group = np.repeat(np.arange(len(alleles)), [len(allele) for allele in alleles])
    members = pairs.take(list(chain.from_iterable(alleles))).append_column("group", [group])
    effects = scoring.group_effects(members)
    offsets = offsets_of([len(allele) for allele in found.members])
    lists = {
        "variant_ids": pairs["variant_id"].take(rows),
        "ids": pairs["name"].take(rows),
        "single_changes": effects["change"].take([number[row,] for row in rows]),
    }
    joint = effects.take([number[allele] for allele in found.members])
    for name, values in lists.items():
        joint = joint.append_column(
            name, pa.ListArray.from_arrays(offsets, values.combine_chunks())
        )
    return joint.append_column("copies", [found.copies]).append_column("called", [found.called])
