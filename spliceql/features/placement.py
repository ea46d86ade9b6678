"""Places variants on the genome: the exons that each can affect, or the one reason why none."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from spliceql.bases import Codes, Indices, N, Sequences, encode, offsets_of, ranges
from spliceql.etl.contigs import Contigs
from spliceql.etl.genome import Genome
from spliceql.features.alleles import differing

SCORED, MISMATCH, OUTSIDE = "scored", "reference_mismatch", "outside_contig"
OVERLAPPING = "overlapping_variants"
STATUSES = {
    "unknown_contig": "on a contig that is alt, random or decoy, or not in the genome",
    "no_alternate": "ALT is missing",
    "spanning_deletion": "ALT is *, which stands for a deletion on another line",
    "symbolic": "ALT is not bases, as in <DEL> or a breakend",
    "ambiguous_bases": "REF or ALT has a letter other than A, C, G and T",
    OUTSIDE: "beyond the end of its contig",
    "no_sequence": "the genome has N there",
    MISMATCH: "REF differs from the genome",
    "too_long": "longer than the setting variants.longest",
    SCORED: "scored",
    "terminal_exon": "near a first or last exon only",
    "far_from_exons": "not within reach of an exon",
}
"""An allele gets the first that applies."""
_FURTHEST_SLIDE = 1024


def sequences_of(column: Any) -> Sequences:
    """An Arrow column of text, with no NULLs."""
    text = pa.chunked_array(column, pa.string()).combine_chunks()
    offsets = offsets_of(pc.binary_length(text).to_numpy())
    first = np.frombuffer(text.buffers()[1], np.int32)[text.offset] if len(text) else 0
    letters = text.buffers()[2][first : first + offsets[-1]] if offsets[-1] else b""
    return Sequences(encode(bytes(letters)), offsets)


def _any_in(flags: NDArray[np.bool_], offsets: Indices) -> NDArray[np.bool_]:
    """For each run between two offsets, whether any of its flags is set."""
    found = np.zeros(len(offsets) - 1, np.bool_)
    found[np.searchsorted(offsets, np.flatnonzero(flags), "right") - 1] = True
    return found


class _Spans:
    """Finds overlaps with many spans, which come sorted by their starts."""

    def __init__(self, starts: Indices, ends: Indices) -> None:
        self._starts, self._ends, self._furthest = starts, ends, np.maximum.accumulate(ends)

    def overlaps(self, starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
        """The numbers of each query and span that overlap."""
        first = np.searchsorted(self._furthest, starts, "right")
        counts = np.maximum(np.searchsorted(self._starts, ends) - first, 0)
        queries, spans = np.repeat(np.arange(len(starts)), counts), ranges(first, counts)
        kept = self._ends[spans] > starts[queries]
        return queries[kept], spans[kept]


@dataclass(frozen=True)
class Located:
    variants: pa.Table
    """As given, but with the project's contig names, and a `status`."""
    pairs: pa.Table
    """One row per scored variant and exon: the variant's `row` and columns; the exon's columns;
    `start` and `end` of the bases that change, and how far left an indel can `slide` from there;
    `region` and `distance`."""


class Locator:
    def __init__(self, genome: Genome, exons: pa.Table, reach: int, longest: int) -> None:
        """`exons` has chrom, chrom_start, chrom_end, strand, is_scored and any that name it."""
        self.genome, self.contigs = genome, Contigs(genome.lengths)
        self._longest = longest
        self._names = pa.array(list(genome.lengths))
        self._lengths = np.array([*genome.lengths.values(), 0])
        origins = self._origins(self._numbers(exons["chrom"]))
        starts = origins + exons["chrom_start"].to_numpy() - reach
        ends = origins + exons["chrom_end"].to_numpy() + reach
        self._order = np.argsort(starts, kind="stable")
        self._spans = _Spans(starts[self._order], ends[self._order])
        self._is_scored = exons["is_scored"].to_numpy()
        self._exons = exons.drop_columns(["chrom", "is_scored"])

    def _numbers(self, chroms: Any) -> Indices:
        """The contigs' numbers; -1 for an unknown one."""
        return np.asarray(pc.index_in(chroms, self._names).fill_null(-1), np.int64)

    @staticmethod
    def _origins(contigs: Indices) -> Indices:
        """Contigs lie far apart on one axis, so one search serves variants in any order."""
        return contigs << 33

    def locate(self, variants: pa.Table) -> Located:
        """`variants` has chrom, pos, ref and alt, the last two in capitals."""
        chroms = pc.coalesce(self.contigs.resolve_all(variants["chrom"]), variants["chrom"])
        variants = variants.set_column(variants.column_names.index("chrom"), "chrom", chroms)
        contig, first = self._numbers(chroms), np.asarray(variants["pos"], np.int64) - 1
        ref, alt = sequences_of(variants["ref"]), sequences_of(variants["alt"])
        start, end = (first + offset for offset in differing(ref, alt))
        growth = alt.lengths - ref.lengths
        found = self._bases(np.repeat(contig, ref.lengths), ranges(first, ref.lengths))
        faults = [  # in the order of STATUSES
            contig < 0,
            pc.is_in(variants["alt"], pa.array([".", ""])),
            pc.equal(variants["alt"], "*"),
            pc.invert(pc.ascii_is_alpha(variants["alt"])),
            _any_in(ref.codes == N, ref.offsets)
            | _any_in(alt.codes == N, alt.offsets)
            | (ref.lengths == 0),
            (first < 0) | (first + ref.lengths > self._lengths[contig]),
            _any_in(found == N, ref.offsets),
            _any_in(found != ref.codes, ref.offsets),
            end - start + np.maximum(growth, 0) > self._longest,
        ]
        flags = [np.asarray(fault) for fault in faults]
        sound = np.flatnonzero(~np.any(flags, axis=0))
        slide = np.zeros(len(first), np.int64)
        for is_indel, whole in ((end - start == -growth, ref), (start == end, alt)):
            indels = sound[(is_indel & (growth != 0))[sound]]
            unit = (whole.offsets[:-1] + start - first)[indels], abs(growth[indels])
            slide[indels] = self._slides(contig[indels], start[indels], whole.codes, *unit)
        origins = self._origins(contig[sound]) - slide[sound]
        rows, exons = self._spans.overlaps(origins + start[sound], origins + end[sound])
        rows, exons = sound[rows], self._order[exons]
        is_scored = self._is_scored[exons]
        flags += [np.bincount(r, minlength=len(first)) > 0 for r in (rows[is_scored], rows)]
        status = np.select(flags, range(len(flags)), len(flags))
        rows, exons = rows[is_scored], exons[is_scored]
        change = {"row": rows, "start": start[rows], "end": end[rows], "slide": slide[rows]}
        pairs = _placed(
            change | _columns_of(variants.take(rows)) | _columns_of(self._exons.take(exons))
        )
        return Located(variants.append_column("status", pa.array(STATUSES).take(status)), pairs)

    def _slides(
        self, contig: Indices, start: Indices, codes: Codes, first: Indices, length: Indices
    ) -> Indices:
        """How far left each indel of codes[first:first + length] can go, and be the same allele."""
        slides, moving = np.zeros(len(start), np.int64), np.arange(len(start))
        for steps in np.split(np.arange(1, _FURTHEST_SLIDE + 1), [4, 16, 64, 256]):
            places = (start[moving, None] - steps).ravel()
            before = self._bases(np.repeat(contig[moving], len(steps)), places)
            repeated = codes[first[moving, None] + -steps % length[moving, None]]
            same = np.logical_and.accumulate(before.reshape(repeated.shape) == repeated, axis=1)
            slides[moving] += same.sum(axis=1)
            moving = moving[same[:, -1]]
        return slides

    def _bases(self, contig: Indices, positions: Indices) -> Codes:
        codes = np.full(len(contig), N, np.uint8)
        for number in np.flatnonzero(np.bincount(contig + 1)[1:]):
            on = contig == number
            codes[on] = self.genome.bases(self._names[number].as_py(), positions[on])
        return codes


def _placed(pairs: dict[str, Any]) -> pa.Table:
    """With where each variant lies, at its leftmost spelling, beside its exon."""
    start, end = pairs["start"] - pairs["slide"], pairs["end"] - pairs["slide"]
    left, right = pairs["chrom_start"].to_numpy(), pairs["chrom_end"].to_numpy()
    is_insertion = start == end  # one at the very edge lengthens the exon
    before, after = end + is_insertion <= left, start - is_insertion >= right
    is_up = np.where(is_minus(pairs), after, before)
    within = np.maximum(np.minimum(start - left, right - end), 0)
    region = pa.array(["exon", "down", "up"]).take((before | after) + is_up.astype(np.int8))
    distance = 1 + np.select([before, after], [left - end, start - right], within)
    return pa.table(pairs | {"region": region, "distance": distance.astype(np.int32)})


def _columns_of(table: pa.Table) -> dict[str, pa.ChunkedArray]:
    return dict(zip(table.column_names, table.columns, strict=True))


def is_minus(exons: Any) -> NDArray[np.bool_]:
    return np.asarray(pc.equal(exons["strand"], "-"))
