"""Tells whether a file's coordinates are those of the project's genome, from its splice sites."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from spliceql.bases import Indices, N, encode
from spliceql.errors import Note, SpliceqlError
from spliceql.etl.genome import Genome

FEWEST = 10
"""Fewer introns or exons than this prove nothing."""
SAMPLE = 1000
_ENDS = encode("GTAGGCAGATAC").view(np.uint32), encode("CTACCTGCGTAT").view(np.uint32)
"""GT-AG, GC-AG and AT-AC as they read along the genome, for the + strand and the - strand."""


def spread(count: int) -> Indices:
    """Up to SAMPLE row numbers, evenly spaced."""
    return np.linspace(0, count - 1, min(count, SAMPLE)).astype(np.int64)


def canonical(genome: Genome, chroms: Any, lefts: Any, rights: Any, strands: Any) -> NDArray[Any]:
    """1 where an intron's ends are canonical, 0 where not, and NaN where the genome has N.

    `lefts` are where introns start and `rights` where they end. The two need not be of one intron.
    """
    found, verdicts = motif_strands(genome, chroms, lefts, rights)
    return verdicts * np.asarray(pc.equal(found, strands).fill_null(False))


def motif_strands(
    genome: Genome, chroms: Any, lefts: Any, rights: Any
) -> tuple[pa.Array, NDArray[Any]]:
    """The strand on which each intron's ends are canonical, and `canonical` for either strand."""
    lefts, rights = np.asarray(lefts, np.int64), np.asarray(rights, np.int64)
    sites = np.column_stack([lefts, lefts + 1, rights - 2, rights - 1]).ravel()
    names = pc.unique(chroms)
    numbers = np.asarray(pc.index_in(chroms, names)).repeat(4)
    letters = genome.bases_across(names.to_pylist(), numbers, sites)
    on_plus, on_minus = (np.isin(letters.view(np.uint32), known) for known in _ENDS)
    strands = pa.array([None, "+", "-"]).take(on_plus + 2 * on_minus)
    return strands, np.where((letters == N).reshape(-1, 4).any(axis=1), np.nan, on_plus | on_minus)


def _is_too_few(verdicts: NDArray[Any], least: float) -> bool:
    judged = verdicts[~np.isnan(verdicts)]
    return len(judged) >= FEWEST and bool(judged.mean() < least)


def _share(verdicts: NDArray[Any]) -> str:
    return f"{int(np.nansum(verdicts)):,} of {np.count_nonzero(~np.isnan(verdicts)):,}"


def check_introns(path: Path, genome: Genome, introns: pa.Table, least: float) -> None:
    """Stop if few of these rows of chrom, chrom_start, chrom_end and strand are GT-AG."""
    verdicts = canonical(genome, *introns.select(["chrom", "chrom_start", "chrom_end", "strand"]))
    if _is_too_few(verdicts, least):
        raise SpliceqlError(
            f"{path} does not match the genome: only {_share(verdicts)} introns checked are GT-AG. "
            "Is it on another assembly?"
        )


def check_sites(path: Path, genome: Genome, sites: pa.Table, least: float) -> None:
    """As `check_introns`, for a table whose exon starts may be 0-based by mistake."""
    chroms, lefts, rights, strands = sites.columns
    as_given, shifted = (
        canonical(genome, chroms, lefts, rights.to_numpy() + shift, strands) for shift in (0, 1)
    )
    if _is_too_few(as_given, least):
        finding = f"the genome: only {_share(as_given)} rows checked have GT-AG splice sites"
        raise _mismatch(path, finding, is_zero_based=not _is_too_few(shifted, least))


def within_contigs(path: Path, genome: Genome, exons: pa.Table, note: Note) -> pa.Table:
    """A table's exons, less the few that lie past their contig's end. Stop if most do."""
    beyond = genome.overruns(exons)
    finding = f"{beyond.sum():,} of {len(exons):,} exons lie past the end of their contig"
    if 2 * beyond.sum() > len(exons):
        raise _mismatch(path, f"the genome: {finding}", is_zero_based=False)
    if beyond.any():
        note(f"{path.name}: {finding}, and are skipped.")
    return exons.filter(~beyond)


def check_edges(path: Path, has_start: Any, has_next_start: Any, least: float) -> None:
    """Stop if few of a table's exons start where an annotated one does."""
    as_given, shifted = (np.asarray(found, float) for found in (has_start, has_next_start))
    is_zero_based = shifted.sum() > max(as_given.sum(), least * len(shifted))
    if _is_too_few(as_given, least):
        finding = f"the annotation: only {_share(as_given)} rows checked have an annotated site"
        raise _mismatch(path, finding, is_zero_based=is_zero_based)


def _mismatch(path: Path, finding: str, *, is_zero_based: bool) -> SpliceqlError:
    advice = (
        "Its starts are 0-based, as in BED, but must be 1-based. Add 1 to each."
        if is_zero_based
        else "Is it on another assembly?"
    )
    return SpliceqlError(f"{path} does not match {finding}. {advice}")
