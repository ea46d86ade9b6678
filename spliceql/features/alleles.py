"""An allele is an exon in its flanks plus zero or more edits.

Where the exon lies after an edit depends only on the sequences before and after it, so every
spelling of an indel gives the same allele.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spliceql.bases import A, Codes, G, Indices, Sequences, T, offsets_of
from spliceql.jit import kernel

Flags = NDArray[np.uint8]

ACCEPTOR_LOST, DONOR_LOST, EDITS_OVERLAP = 1, 2, 4
"""Bits of `Alleles.flags`. A site is lost when its AG or GT is, whatever comes to lie there."""


@dataclass(frozen=True)
class Alleles:
    """Exons in their flanks, in transcript orientation. An exon that was deleted has no length."""

    sequences: Sequences
    exon_start: Indices
    exon_end: Indices
    flags: Flags = field(default_factory=lambda: np.zeros(0, np.uint8))
    """What the edits did to each allele; all zero unless given."""

    def __post_init__(self) -> None:
        if not len(self.flags):
            object.__setattr__(self, "flags", np.zeros(len(self), np.uint8))

    @classmethod
    def from_parts(cls, up: Sequence[str], exons: Sequence[str], down: Sequence[str]) -> Self:
        starts = np.array([len(text) for text in up], np.int64)
        joined = Sequences.from_strings(map("".join, zip(up, exons, down, strict=True)))
        return cls(joined, starts, starts + np.array([len(text) for text in exons], np.int64))

    def __len__(self) -> int:
        return len(self.sequences)

    def take(self, indices: Indices) -> "Alleles":
        return Alleles(
            self.sequences.take(indices),
            self.exon_start[indices],
            self.exon_end[indices],
            self.flags[indices],
        )


@dataclass(frozen=True)
class Edits:
    """Edit i replaces `ref_length[i]` bases from `offset[i]` of the reference with `alt[i]`."""

    allele: Indices
    """Which alternate allele carries it. Edits may come in any order."""
    offset: Indices
    ref_length: Indices
    alt: Sequences

    @classmethod
    def one_each(cls, offset: ArrayLike, ref_length: ArrayLike, alt: Sequences) -> Self:
        """Edit i makes allele i."""
        return cls(np.arange(len(alt)), np.asarray(offset), np.asarray(ref_length), alt)


def differing(ref: Sequences, alt: Sequences) -> tuple[Indices, Indices]:
    """Where in each ref its difference from its alt starts, and ends."""
    spans = np.column_stack([0 * ref.lengths, ref.lengths, alt.offsets[:-1], alt.offsets[1:]])
    _trim(ref.codes, ref.offsets[:-1], alt.codes, spans)
    return spans[:, 0], spans[:, 1]


def apply_edits(reference: Alleles, source: Indices, edits: Edits) -> Alleles:
    """Alternate allele i is `reference[source[i]]` with its edits, all of which lie inside it.

    An allele whose edits overlap is left as the reference, with the flag EDITS_OVERLAP.
    """
    bases, origins = reference.sequences.codes, reference.sequences.offsets[source]
    lengths = reference.sequences.lengths[source]
    # One row per edit: start and end in the reference, start and end in the alternate bases.
    ends, letters = edits.offset + edits.ref_length, edits.alt.offsets
    spans = np.column_stack([edits.offset, ends, letters[:-1], letters[1:]]).astype(np.int64)
    if ((spans[:, 0] < 0) | (spans[:, 1] > lengths[edits.allele])).any():
        raise ValueError("An edit lies outside its sequence.")
    _trim(bases, origins[edits.allele], edits.alt.codes, spans)

    order = np.lexsort((spans[:, 1], spans[:, 0], edits.allele))
    order = order[(spans[order, 1] > spans[order, 0]) | (spans[order, 3] > spans[order, 2])]
    allele, spans = edits.allele[order], spans[order]
    clash = (spans[1:, 0] < spans[:-1, 1]) | (spans[1:, 1] == spans[:-1, 0])
    flags = reference.flags[source]
    flags[allele[1:][clash & (allele[1:] == allele[:-1])]] |= EDITS_OVERLAP
    usable = flags[allele] & EDITS_OVERLAP == 0
    allele, spans = allele[usable], spans[usable]

    inserted = spans[:, 3] - spans[:, 2]
    growth = np.bincount(allele, inserted - (spans[:, 1] - spans[:, 0]), len(source))
    offsets = offsets_of(lengths + growth.astype(np.int64))
    room = int((lengths + np.bincount(allele, inserted, len(source))).max(initial=0))
    codes = np.empty(offsets[-1], np.uint8)
    edges = np.column_stack([reference.exon_start[source], reference.exon_end[source]])
    edges = edges.astype(np.int64)
    first = np.searchsorted(allele, np.arange(len(source) + 1))
    work = np.empty(room, np.uint8), np.empty(room, np.uint8)
    _apply(bases, origins, lengths, edits.alt.codes, spans, first, *work, codes, edges, flags)
    exon_start = edges[:, 0].copy()
    return Alleles(Sequences(codes, offsets), exon_start, edges.max(axis=1), flags)


@kernel
def _trim(bases: Codes, origins: Indices, alt: Codes, spans: Indices) -> None:
    """Drop the bases that both sides of an edit share, such as a VCF's padding."""
    for i in range(len(spans)):
        start, end, first, last = spans[i, 0], spans[i, 1], spans[i, 2], spans[i, 3]
        while start < end and first < last and bases[origins[i] + start] == alt[first]:
            start, first = start + 1, first + 1
        while start < end and first < last and bases[origins[i] + end - 1] == alt[last - 1]:
            end, last = end - 1, last - 1
        spans[i, 0], spans[i, 1], spans[i, 2], spans[i, 3] = start, end, first, last


@kernel
def _copy(source: Codes, start: int, end: int, target: Codes, at: int) -> int:
    part, place = source[start:end], target[at:]
    for i in range(len(part)):
        place[i] = part[i]
    return at + len(part)


@kernel
def _apply(
    bases: Codes,
    origins: Indices,
    lengths: Indices,
    alt: Codes,
    spans: Indices,
    first: Indices,
    old: Codes,
    new: Codes,
    codes: Codes,
    edges: Indices,
    flags: Flags,
) -> None:
    """Edits are made from right to left, so that the offsets of those still to come hold."""
    written = zero = len(origins[:0])  # for a literal 0, numba would compile _copy again
    for i in range(len(origins)):
        length = _copy(bases, origins[i], origins[i] + lengths[i], old, zero)
        for k in range(first[i + 1] - 1, first[i] - 1, -1):
            start, end = spans[k, 0], spans[k, 1]
            at = _copy(alt, spans[k, 2], spans[k, 3], new, _copy(old, zero, start, new, zero))
            new_length = _copy(old, end, length, new, at)
            flags[i] |= _move_edges(old[:length], new[:new_length], start, end, edges[i])
            old, new, length = new, old, new_length
        written = _copy(old, zero, length, codes, written)


@kernel
def _move_edges(old: Codes, new: Codes, start: int, end: int, edges: Indices) -> int:
    """Follow the exon's edges through one trimmed edit of old[start:end]; say which are lost."""
    growth, removed = len(new) - len(old), end - start
    added = removed + growth
    acceptor, donor = edges[0] - 2, edges[1]
    if removed == 0 or added == 0:
        # An indel in a repeat slides. Of its two extremes, take the one further from the sites.
        left = right = start
        while left > 0 and old[left + removed - 1] == new[left + added - 1]:
            left -= 1
        while right < min(len(old), len(new)) and old[right] == new[right]:
            right += 1
        left_gap = _gap(left, left + removed, acceptor, donor)
        start = left if left_gap > _gap(right, right + removed, acceptor, donor) else right
        end = start + removed
    lost = 0
    for side in range(2):
        site, edge = (donor, donor) if side else (acceptor, acceptor + 2)
        if end <= site:
            edges[side] += growth
        elif start >= site + 2 or (
            site + 2 <= start + added and _holds(old, site, new, site, side)
        ):
            pass
        elif site + growth >= start and _holds(old, site, new, site + growth, side):
            edges[side] += growth
        else:
            edges[side] = min(edge, start + added) if edge < end or edge == start else edge + growth
            lost |= DONOR_LOST if side else ACCEPTOR_LOST
    return lost


@kernel
def _gap(start: int, end: int, acceptor: int, donor: int) -> int:
    """The bases between a span and the nearer site's two; negative if it cuts into them."""
    return min(max(acceptor - end, start - acceptor - 2), max(donor - end, start - donor - 2))


@kernel
def _holds(old: Codes, site: int, new: Codes, moved: int, is_donor: int) -> bool:
    """Whether new[moved:] starts with the two bases of the old site, or with the usual two."""
    if min(site, moved) < 0 or site + 2 > len(old) or moved + 2 > len(new):
        return False
    one, two = new[moved], new[moved + 1]
    usual = (one == G and two == T) if is_donor else (one == A and two == G)
    return bool(usual or (one == old[site] and two == old[site + 1]))
