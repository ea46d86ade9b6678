"""A reference panel: a VCF or BCF becomes variants with haplotype bitsets."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spliceql.bases import Indices
from spliceql.errors import Note, SpliceqlError
from spliceql.etl.bitsets import bits_column
from spliceql.etl.chromosomes import chromosomes
from spliceql.etl.contigs import Contigs, some
from spliceql.etl.genotypes import Genotypes, count, pack, read_genotypes, unpack
from spliceql.etl.tables import read_table
from spliceql.etl.vcf import Vcf

_PERSON = ("iid", "sample", "sample_id", "sample_name", "person", "individual", "id", "name")
_HEADLESS = ("first_column", "second_column")


def choose_people(vcf: Vcf, listed: Path | None, note: Note) -> Indices:
    """The panel's columns to keep: all, or those of the people in a list."""
    if not vcf.people:
        raise SpliceqlError(
            f"{vcf.path} has no samples, but a panel needs genotypes. Give a VCF that has them."
        )
    if listed is None:
        return np.arange(len(vcf.people))
    # With no header, two columns are PLINK's family and person, or a person and a population.
    table = read_table(listed, optional=_PERSON, headless=_HEADLESS)
    columns = [name for name in (*_PERSON, *_HEADLESS) if name in table]
    lists = [set(table.text(name).drop_null().to_pylist()) for name in columns]
    wanted = max(lists, key=lambda names: len(names.intersection(vcf.people)))
    kept = np.flatnonzero([person in wanted for person in vcf.people])
    if len(kept) < 2:
        raise SpliceqlError(
            f"{listed} names {len(kept)} of the people in {vcf.path}, but linkage needs at least "
            f"2: it has {some(sorted(wanted))}, and the panel {some(vcf.people)}. Correct the list."
        )
    unknown = sorted(wanted.difference(vcf.people))
    note(
        f"{vcf.path.name}: kept {len(kept):,} of {len(vcf.people):,} people"
        + f"; {listed.name} also names {some(unknown)}, who are not in it" * bool(unknown)
        + "."
    )
    return kept


def read_panel(vcf: Vcf, kept: Indices, contigs: Contigs, note: Note) -> Iterator[pa.Table]:
    """One row per ALT allele. A chromosome that the genome lacks still serves for linkage."""
    tally: Counter[str] = Counter()
    for chunk in vcf.chunks():
        calls = read_genotypes(
            chunk.text,
            chunk.format_starts,
            chunk.ends,
            chunk.alt_counts,
            len(vcf.people),
            chunk.describe,
        )
        if len(kept) < len(vcf.people):
            calls = Genotypes(
                *(pack(unpack(bits, len(vcf.people))[..., kept]) for bits in vars(calls).values())
            )
        rows = _rows(chunk.alleles, calls, len(kept), contigs)
        faults = {
            "on alt, random or decoy contigs": rows["chrom"].is_null(),
            "with no ALT": pc.equal(rows["alt"], "."),
            "with no genotype": pc.equal(rows["called_count"], 0),
        }
        for fault, wrong in faults.items():
            tally[fault] += pc.sum(wrong).as_py()
        if (wrong := np.any(list(faults.values()), axis=0)).any():
            rows = rows.filter(~wrong)
        tally["kept"] += len(rows)
        tally["unphased"] += len(rows) - pc.sum(rows["is_phased"], min_count=0).as_py()
        yield rows
    _report(vcf.path, tally, note)


def _rows(alleles: pa.Table, calls: Genotypes, people: int, contigs: Contigs) -> pa.Table:
    called, slashed = count(calls.called), count(calls.unphased & calls.called[:, 0])
    is_mixed = count(calls.unphased & (calls.carriers[:, 0] ^ calls.carriers[:, 1])) > 0
    return pa.table(
        {
            "chrom": chromosomes(alleles["chrom"], contigs),
            **{name: alleles[name] for name in ("pos", "id", "ref", "alt")},
            "alt_count": count(calls.carriers),
            "called_count": called,
            # Where most calls have a slash, the few bars are a caller's phase within a read.
            "is_phased": ~is_mixed & (2 * slashed <= count(calls.called[:, 0])),
            "carriers": bits_column(calls.carriers),
            "called": bits_column(calls.called, pa.array(called < 2 * people)),
        }
    )


def _report(path: Path, tally: Counter[str], note: Note) -> None:
    kept, unphased = tally.pop("kept", 0), tally.pop("unphased", 0)
    skipped = ", ".join(f"{number:,} {fault}" for fault, number in tally.items() if number)
    if not kept:
        raise SpliceqlError(
            f"{path} has no variant that a panel can use ({skipped or 'it has no records'}). "
            "Give a VCF whose records have GT calls."
        )
    if skipped:
        note(f"{path.name}: kept {kept:,} alleles; skipped {skipped}.")
    if unphased:
        note(
            f"{path.name}: {unphased:,} of {kept:,} alleles are not phased. Their r2 is that of "
            "genotypes, and they are in no haplotype."
        )
