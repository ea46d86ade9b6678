"""The two sides of a comparison, split by gene and matched for length and GC."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import xxhash
from numpy.typing import NDArray

from spliceql.bases import C, G, Indices, N, Sequences, offsets_of, ranges
from spliceql.settings.patterns import Patterns

Hashes = NDArray[np.uint64]

_LENGTH_CLASSES = (1, 2, 4, 8, 16)
_AMPLE = 20_000  # more partners than this cost time and find little more


def hashes(keys: Iterable[bytes], seed: int) -> Hashes:
    """Random numbers that depend on what is drawn for, and not on the order it was given in."""
    return np.fromiter((xxhash.xxh3_64_intdigest(key, seed) for key in keys), np.uint64)


@dataclass(frozen=True)
class Side:
    """The positives or the negatives: each member has a sequence, maybe empty, in every region."""

    regions: Mapping[str, Sequences]
    genes: Hashes
    """Members with the same number are held out together."""
    places: Hashes
    """Members with the same number share bases, so only the first counts as evidence."""
    counts: dict[int, list[Indices]] = field(default_factory=dict, repr=False)
    """Totals of the whole search space by region's sequences, for a side that is used again."""

    @classmethod
    def of_sequences(cls, region: str, sequences: Sequences, seed: int) -> Self:
        """Where no genes are known, only identical sequences belong together."""
        text, offsets = sequences.codes.tobytes(), sequences.offsets.tolist()
        numbers = hashes(map(text.__getitem__, map(slice, offsets, offsets[1:])), seed)
        return cls({region: sequences}, numbers, numbers)

    def __len__(self) -> int:
        return len(self.genes)

    def independent(self) -> Indices:
        """One member of each place, in a random order."""
        return np.unique(self.places, return_index=True)[1]


@dataclass(frozen=True)
class Matched:
    """Sets of alike sequences, one after another. One side has a single member in each."""

    positives: Mapping[str, Sequences]
    negatives: Mapping[str, Sequences]
    sets: int


def split(sides: Sequence[Side], held_out: float) -> tuple[list[Indices], list[Indices]]:
    """Each side's members to search, and those to test on. No gene is in both."""
    members = [side.independent() for side in sides]
    genes = [side.genes[chosen] for side, chosen in zip(sides, members, strict=True)]
    scarce = np.sort(min(genes, key=len))
    cut = scarce[int(len(scarce) * held_out)]
    pairs = list(zip(members, genes, strict=True))
    return [m[g >= cut] for m, g in pairs], [m[g < cut] for m, g in pairs]


class Matcher:
    """Matches some members of both sides, on one region or on two at once.

    Within a class of length every sequence is cut, around its middle, to the same length, so
    lengths agree exactly even where the sides' lengths do not overlap. The classes and the ratio
    of the sides are those that keep the most information; no pattern has a say in them.
    """

    def __init__(self, sides: Sequence[Side], members: Sequence[Indices], settings: Patterns):
        self.settings = settings
        self.is_positive = np.repeat([True, False], [len(chosen) for chosen in members])
        self.scarce = max(1, min(map(len, sides)))
        self.regions = {}
        for name in sides[0].regions:
            parts = [s.regions[name].take(m) for s, m in zip(sides, members, strict=True)]
            self.regions[name] = _Region(parts, settings.min_length)

    def match(self, names: Sequence[str]) -> Matched:
        regions = [self.regions[name] for name in names]
        ladders = list(zip(*(region.ladders for region in regions), strict=True))
        options = [self._cells(regions, ladders.index(each)) for each in dict.fromkeys(ladders)]
        _, option, cells, ratio, sets = max(options, key=lambda found: found[0])
        lost = np.add.reduce([region.sequences.lengths - region.cuts[option] for region in regions])
        chosen = []
        for side, size in zip((self.is_positive, ~self.is_positive), ratio, strict=True):
            members = np.flatnonzero(side)
            members = members[np.lexsort((lost[members], cells[members]))]
            starts = np.searchsorted(cells[members], np.arange(len(sets)))
            members = members[ranges(starts, sets * size)]
            chosen.append({name: self.regions[name].cut(members, option) for name in names})
        return Matched(chosen[0], chosen[1], int(sets.sum()))

    def _cells(
        self, regions: Sequence["_Region"], option: int
    ) -> tuple[float, int, Indices, Indices, Indices]:
        """Information kept, the option, each member's cell, the ratio, and each cell's sets."""
        # The bias left inside a class grows as its width squared; the test's error shrinks as the
        # root of the set size.
        width = self.settings.gc_tolerance * len(regions) ** 0.5 / self.scarce**0.25
        cells = np.zeros(len(self.is_positive), np.int64)
        for region in regions:
            kinds = region.kinds(option, width)
            _, first, cells = np.unique(
                cells * (kinds.max(initial=0) + 1) + kinds, return_index=True, return_inverse=True
            )
        shortest = np.minimum.reduce([region.cuts[option][first] for region in regions])
        sizes = [
            np.bincount(cells[side], minlength=len(first)) * (shortest > 0)
            for side in (self.is_positive, ~self.is_positive)
        ]
        many = range(1, min(self.settings.max_ratio, max(1, _AMPLE // self.scarce)) + 1)
        ratios = np.array([(1, k) for k in many] + [(k, 1) for k in many])
        sets = np.minimum(sizes[0] // ratios[:, :1], sizes[1] // ratios[:, 1:])
        information = (sets * np.sqrt(shortest)).sum(1) * ratios.prod(1) / ratios.sum(1)
        best = information.argmax()
        return information[best], option, cells, ratios[best], sets[best]


class _Region:
    """Both sides' sequences in one region, and several ways to cut them to a few lengths."""

    def __init__(self, parts: Sequence[Sequences], shortest: int) -> None:
        lengths = np.concatenate([part.lengths for part in parts])
        codes = np.concatenate([part.codes for part in parts])
        self.sequences = Sequences(codes, offsets_of(lengths))
        self.ladders, self.cuts, self.gc, self.unknown = [], [], [], []
        gc = np.zeros(len(codes) + 1, np.uint32)  # may wrap around: only differences are taken
        np.cumsum((codes == C) | (codes == G), out=gc[1:])
        unknown = np.flatnonzero(codes == N)
        for part in parts:
            usable = np.sort(part.lengths[part.lengths >= shortest])
            for classes in _LENGTH_CLASSES:
                ranks = (np.arange(classes) + 0.25) / classes * len(usable)
                ladder = np.append(0, usable[ranks.astype(int)[: len(usable)]])
                cut = ladder[np.searchsorted(ladder, lengths, "right") - 1]
                starts = self.sequences.offsets[:-1] + (lengths - cut) // 2
                self.ladders.append(frozenset(ladder.tolist()))
                self.cuts.append(cut)
                self.gc.append(gc[starts + cut] - gc[starts])
                self.unknown.append(
                    unknown.searchsorted(starts + cut) - unknown.searchsorted(starts)
                )

    def kinds(self, option: int, width: float) -> Indices:
        """One number for each sequence's length, class of GC and class of N content."""
        cut = self.cuts[option]
        step = np.maximum(1, width * np.sqrt(cut) / 2)
        gc = (self.gc[option] / step).astype(np.int64)
        unknown = np.ceil(self.unknown[option] / step).astype(np.int64)
        return (cut * (gc.max(initial=0) + 1) + gc) * (unknown.max(initial=0) + 1) + unknown

    def cut(self, members: Indices, option: int) -> Sequences:
        lengths = self.cuts[option][members]
        starts = self.sequences.offsets[members] + (self.sequences.lengths[members] - lengths) // 2
        return Sequences(self.sequences.codes[ranges(starts, lengths)], offsets_of(lengths))
