"""Tables of linkage from PLINK: 1.9's `.ld` and 2.0's `.vcor`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spliceql.errors import Note, SpliceqlError
from spliceql.etl.chromosomes import plink_chromosomes
from spliceql.etl.contigs import Contigs
from spliceql.etl.genome import Genome
from spliceql.etl.tables import Table, read_batches

_SIDES = ("a", "b")
_REQUIRED = [f"{name}_{side}" for side in _SIDES for name in ("chrom", "pos")]
_OF_EACH = ("id", "ref", "alt", "alt1", "maj", "nonmaj", "maf")
_SQUARED = ("phased_r2", "unphased_r2", "r2")
_SIGNED = ("phased_r", "unphased_r", "r")
_OPTIONAL = [
    *(f"{name}_{side}" for side in _SIDES for name in _OF_EACH),
    *(*_SQUARED, *_SIGNED, "phase", "dprime", "d"),
]
_SPELLINGS = {"chr": "chrom", "bp": "pos", "snp": "id", "nonmaj_freq": "maf"}
_ALIASES = {f"{old}_{side}": f"{new}_{side}" for old, new in _SPELLINGS.items() for side in _SIDES}
_ALIASES |= {"dp": "dprime", "abs_dprime": "dprime"}
_ROUNDING = 1.001


def read_pairs(path: Path, contigs: Contigs, note: Note) -> Iterator[pa.Table]:
    """One row per pair of variants on one chromosome."""
    total = kept = 0
    for table in read_batches(path, _REQUIRED, _OPTIONAL, aliases=_ALIASES, quoted=False):
        pairs = _pairs(table, contigs)
        usable = pc.and_(pc.equal(pairs["chrom"], pairs["chrom_b"]), pairs["r2"].is_valid())
        pairs = pairs.filter(usable)
        total, kept = total + len(table), kept + len(pairs)
        yield pairs
    if kept < total:
        note(
            f"{path.name}: skipped {total - kept:,} of {total:,} pairs, which have no r2, join "
            "two chromosomes, or lie on alt, random or decoy contigs."
        )


def _pairs(table: Table, contigs: Contigs) -> pa.Table:
    measure = next((name for name in (*_SQUARED, *_SIGNED) if name in table), None)
    if measure is None:
        raise SpliceqlError(
            f"{table.path} has no column of r or r2. Write it with `plink --r2` or "
            "`plink2 --r2-phased`, as a table and not a matrix."
        )
    value = table.numbers(measure, -_ROUNDING if measure in _SIGNED else 0, _ROUNDING)
    r2 = pc.multiply(value, value) if measure in _SIGNED else value
    # PLINK 1.9 estimates haplotypes only when it is asked for D or D'.
    is_phased = measure.startswith("phased") or "dprime" in table or "d" in table
    columns = {
        "chrom": plink_chromosomes(table.text("chrom_a"), contigs),
        "chrom_b": plink_chromosomes(table.text("chrom_b"), contigs),
        "r2": pc.min_element_wise(r2, 1.0, skip_nulls=False),
        "d_prime": pc.abs(table.numbers("dprime")),
        "is_phased": np.full(len(table), is_phased),
        "phase": _phase(table, value if measure in _SIGNED else None),
    }
    for number, side in enumerate(_SIDES):
        ids = table.text(f"id_{side}")
        columns |= {
            f"pos_{side}": table.integers(f"pos_{side}", filled=True),
            f"id_{side}": pc.if_else(pc.equal(ids, "."), None, ids),
            f"ref_{side}": table.text(f"ref_{side}"),
            f"alleles_{side}": _alleles(table, number, side),
            f"maf_{side}": table.numbers(f"maf_{side}", 0, 1),
        }
    return pa.table(columns)


def _joined(*parts: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")


def _pair(table: Table, side: str, by_reference: bool) -> tuple[pa.Array, pa.Array]:
    if by_reference:
        alt = pc.coalesce(table.text(f"alt1_{side}"), table.text(f"alt_{side}"))
        return table.text(f"ref_{side}"), alt
    return table.text(f"maj_{side}"), table.text(f"nonmaj_{side}")


def _alleles(table: Table, number: int, side: str) -> pa.Array:
    """A variant's two alleles as X/Y, from its own columns, its id, or the pair's phase."""
    named = [_pair(table, side, by_reference) for by_reference in (True, False)]
    ids, phase = table.text(f"id_{side}"), table.text("phase")
    in_id = r"^.*\d[:_]([ACGT]+)[:_]([ACGT]+)$"
    in_phase = "^([ACGT])./([ACGT]).$" if number == 0 else "^.([ACGT])/.([ACGT])$"
    found = [_joined(first, "/", second) for first, second in named]
    for cells, pattern in (ids, in_id), (phase, in_phase):
        matched = pc.if_else(pc.match_substring_regex(cells, pattern), cells, None)
        found.append(pc.replace_substring_regex(matched, pattern, r"\1/\2"))
    return pc.coalesce(*found)


def _phase(table: Table, r: pa.Array | None) -> pa.Array:
    """The alleles that travel together, as PLINK 1.9 writes them: AG/CT.

    PLINK 2 signs r by the major alleles, or on request by the reference ones, and lists those
    that it used. Where it lists both kinds, the sign counts only if they agree.
    """
    if r is None or "phase" in table:
        return table.text("phase")
    readings, together = [], pc.greater(r, 0)
    for by_reference in (True, False):
        (a1, a2), (b1, b2) = (_pair(table, side, by_reference) for side in _SIDES)
        first = _joined(a1, pc.if_else(together, b1, b2))
        second = _joined(a2, pc.if_else(together, b2, b1))
        ordered = pc.less(first, second)
        readings.append(
            _joined(pc.if_else(ordered, first, second), "/", pc.if_else(ordered, second, first))
        )
    return pc.if_else(pc.equal(*readings).fill_null(True), pc.coalesce(*readings), None)


def orient(variants: pa.Table, genome: Genome | None) -> pa.Table:
    """Add `ref` and `alt` to variants with chrom, pos, `stated_ref` and `alleles`, where known.

    The genome tells which allele of a substitution is REF. It cannot for an indel, which it often
    fits both ways. If neither is the genome's, the first is REF, and shows up as a mismatch.
    """
    alleles = pc.split_pattern(variants["alleles"], "/")
    first, second = (pc.list_element(alleles, number) for number in (0, 1))
    ref = variants["stated_ref"]
    if genome is not None:
        starts = variants["pos"].to_numpy() - 1
        codes = genome.windows(variants["chrom"], starts, starts + 1).codes
        fitting = pc.if_else(pc.equal(pa.array(list("ACGTN")).take(codes), second), second, first)
        is_substitution = pc.equal(pc.binary_length(variants["alleles"]), 3)
        ref = pc.coalesce(ref, pc.if_else(is_substitution, fitting, None))
    alt = pc.if_else(pc.equal(ref, first), second, pc.if_else(pc.equal(ref, second), first, None))
    ref = pc.if_else(alt.is_valid(), ref, None)
    return variants.append_column("ref", ref).append_column("alt", alt)
