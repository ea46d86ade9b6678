"""Picks candidates: by the paper's contrast over everything, and by evidence in matched sets."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import Indices, Sequences, ranges
from spliceql.features.patterns import counting
from spliceql.features.patterns.candidates import (
    DEPLETED,
    ENRICHED,
    OPERATORS,
    Candidate,
    Matches,
    Part,
    in_order,
    part_matches,
)
from spliceql.features.patterns.classes import Family, Pattern, families
from spliceql.features.patterns.matching import Matched, Side
from spliceql.features.patterns.statistics import surprise
from spliceql.features.patterns.words import population
from spliceql.settings.patterns import Patterns

_SIGNS = {"both": (ENRICHED, DEPLETED), "enriched": (ENRICHED,), "depleted": (DEPLETED,)}
_MOST_PAIRED = 1000


class Search:
    """One search space, for any number of comparisons."""

    def __init__(self, settings: Patterns) -> None:
        self.settings = settings
        self.space = families(settings)
        self.signs = _SIGNS[settings.direction]
        self.has_composites = "composite" in settings.classes and settings.score == "presence"

    def __len__(self) -> int:
        """The single patterns of one region."""
        return sum(map(len, self.space))

    def paper_leaders(self, region: str, positives: Side, negatives: Side) -> Iterator[Candidate]:
        """Each family's patterns with the greatest contrast."""
        counts = [self._counts(side, region) for side in (positives, negatives)]
        sizes = [self._trials(side.regions[region]) for side in (positives, negatives)]
        for family, hits, other_hits in zip(self.space, *counts, strict=True):
            contrast = hits * sizes[1] - other_hits * sizes[0]  # in integers, so ties are exact
            for sign in self.signs:
                for rank, index in enumerate(self._best(sign * contrast, family.costs), 1):
                    yield Candidate(((region, family[index]),), "", sign, "paper", rank)

    def paper_composites(
        self, singles: Sequence[Candidate], held: Sequence[Matches], regions: Sequence[str]
    ) -> Iterator[Candidate]:
        """The pairs of each direction's leaders with the greatest contrast."""
        for sign, pairs in self._pairs(singles, held, regions):
            hits, other_hits = pairs.counts
            contrast = hits * pairs.sizes[1] - other_hits * pairs.sizes[0]
            for rank, index in enumerate(self._best(sign * contrast, pairs.costs), 1):
                yield Candidate(*pairs[index], sign, "paper", rank)

    def matched_leaders(self, region: str, matched: Matched) -> Iterator[Candidate]:
        """Each family's patterns with the most evidence.

        A strong motif has thousands of variants that outrank every other motif. So while the best
        pattern stands out from chance, its sites are scrambled and the search is run again.
        """
        sides = [matched.positives[region], matched.negatives[region]]
        sizes = [self._trials(side) for side in sides]
        random = np.random.default_rng(self.settings.seed)
        for _ in range(self.settings.rounds):
            counts = [counting.count_all(self.space, side, self.settings.score) for side in sides]
            found: list[Candidate] = []
            for family, hits, other_hits in zip(self.space, *counts, strict=True):
                found += self._surprising(
                    region, family, surprise(hits, sizes[0], other_hits, sizes[1])
                )
            yield from found
            strong = [c for c in found if c.promise > -np.log(self.settings.alpha)]
            if not strong:
                return
            best = {c.sign: c.pattern for c in sorted(strong, key=lambda c: c.promise)}
            sides = [_scrambled(side, list(best.values()), random) for side in sides]

    def matched_composites(
        self, singles: Sequence[Candidate], matched: Matched
    ) -> Iterator[Candidate]:
        """The best pairs that span the matched regions, and do better than either part."""
        singles = [found for found in singles if found.regions[0] in matched.positives]
        singles = sorted(singles, key=lambda found: -found.promise)[:_MOST_PAIRED]
        held = [
            part_matches(singles, s, "presence") for s in (matched.positives, matched.negatives)
        ]
        for sign, pairs in self._pairs(singles, held, list(matched.positives)):
            (hits, other_hits), (size, other_size) = pairs.counts, pairs.sizes
            together = sign * surprise(hits, size, other_hits, other_size)
            alone = sign * surprise(pairs.alone[0], size, pairs.alone[1], other_size)
            names = np.array([region for region, _ in pairs.parts])
            spanned = 1 + (names[pairs.first] != names[pairs.second]) == len(matched.positives)
            useful = spanned & (together > np.maximum(alone[pairs.first], alone[pairs.second]))
            evidence = together - pairs.costs
            for index in self._best(np.where(useful, evidence, -np.inf), pairs.costs, -np.inf):
                yield Candidate(*pairs[index], sign, promise=evidence[index])

    def _surprising(
        self, region: str, family: Family, surprises: NDArray[np.float64]
    ) -> Iterator[Candidate]:
        for sign in self.signs:
            evidence = np.where(sign * surprises > 0, sign * surprises - family.costs, -np.inf)
            for index in self._best(evidence, family.costs, -np.inf):
                yield Candidate(((region, family[index]),), "", sign, promise=evidence[index])

    def _best(self, scores: NDArray[Any], costs: NDArray[Any], floor: float = 0) -> Indices:
        """The few highest scores above the floor. Of equal ones, the simplest comes first."""
        keep, eligible = self.settings.leaders, np.flatnonzero(scores > floor)
        if len(eligible) > keep:
            eligible = np.flatnonzero(scores >= np.partition(scores[eligible], -keep)[-keep])
        return eligible[np.lexsort((costs[eligible], -scores[eligible]))[:keep]]

    def _pairs(
        self, singles: Sequence[Candidate], held: Sequence[Matches], regions: Sequence[str]
    ) -> Iterator[tuple[int, "_Pairs"]]:
        for sign in self.signs:
            own = in_order([c.parts[0] for c in singles if c.sign == sign], regions)
            if len(own) > 1:
                yield sign, _Pairs(own, held)

    def _counts(self, side: Side, region: str) -> list[Indices]:
        sequences = side.regions[region]
        if id(sequences) not in side.counts:
            side.counts[id(sequences)] = counting.count_all(
                self.space, sequences, self.settings.score
            )
        return side.counts[id(sequences)]

    def _trials(self, sequences: Sequences) -> int:
        return counting.trials(sequences, self.settings.score)


class _Pairs:
    """How many members of each side match the AND of every pair of parts, and then the OR."""

    def __init__(self, parts: Sequence[Part], sides: Sequence[Matches]) -> None:
        self.parts = parts
        first, second = np.triu_indices(len(parts), 1)
        self.first, self.second = np.tile(first, 2), np.tile(second, 2)
        costs = np.array([pattern.cost for _, pattern in parts])
        self.costs = costs[self.first] + costs[self.second]
        self.sizes = [len(side[parts[0]]) for side in sides]
        self.alone, self.counts = [], []
        for side in sides:
            packed = np.stack([np.packbits(side[part]) for part in parts])
            bitsets = np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8))).view(np.uint64)
            alone = population(bitsets)
            both = np.concatenate([population(b & bitsets[i:]) for i, b in enumerate(bitsets, 1)])
            self.alone.append(alone)
            self.counts.append(np.concatenate([both, alone[first] + alone[second] - both]))

    def __getitem__(self, index: int) -> tuple[tuple[Part, Part], str]:
        operator = list(OPERATORS)[2 * index // len(self.first)]
        return (self.parts[self.first[index]], self.parts[self.second[index]]), operator


def _scrambled(
    sequences: Sequences, patterns: Sequence[Pattern], random: np.random.Generator
) -> Sequences:
    """With each matched base redrawn from its own sequence, which keeps the composition."""
    codes = sequences.codes.copy()
    for pattern, starts in zip(patterns, counting.sites(patterns, sequences), strict=True):
        bases = np.unique(ranges(starts, np.full(len(starts), pattern.length)))
        owner = np.searchsorted(sequences.offsets, bases, "right")
        drawn = random.integers(sequences.offsets[owner - 1], sequences.offsets[owner])
        codes[bases] = sequences.codes[drawn]
    return Sequences(codes, sequences.offsets)
