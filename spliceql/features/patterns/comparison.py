"""Compares two sides: search, test on what was held out, group, and describe each pattern."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from spliceql.features.patterns import counting
from spliceql.features.patterns.candidates import Candidate, Matches, Regions, joined, part_matches
from spliceql.features.patterns.grouping import group
from spliceql.features.patterns.matching import Matched, Matcher, Side, split
from spliceql.features.patterns.rows import Row, describe
from spliceql.features.patterns.search import Search
from spliceql.features.patterns.statistics import (
    matched_p_value,
    multipliers,
    pooled_surprise,
    surprise,
)

_SAMPLE = 3000  # members of a side that grouping looks at when none are matched


def compare(
    search: Search, positives: Side, negatives: Side, event_type: str | None = None
) -> tuple[list[Row], str]:
    """Rows of the `patterns` relation, best first, and a tally. Neither side may be empty."""
    comparison = _Comparison(search, positives, negatives)
    found, held = comparison.candidates()
    comparison.test(found)
    described = describe(found, held, positives, negatives, search.settings.score)
    rows = [row | {"event_type": event_type} for row in comparison.in_findings(described)]
    return rows, comparison.summary(rows)


class _Counts:
    """How some candidates fare in matched sets, each in its own direction."""

    def __init__(self, candidates: Sequence[Candidate], matched: Matched, score: str) -> None:
        sides = matched.positives, matched.negatives
        self.sets = matched.sets
        self.parts = [part_matches(candidates, side, score) for side in sides]
        self.trials = [counting.trials(next(iter(side.values())), score) for side in sides]

    def surprise(self, found: Candidate) -> float:
        hits = [joined(found, parts).sum() for parts in self.parts]
        return found.sign * float(surprise(hits[0], self.trials[0], hits[1], self.trials[1]))

    def contrast(self, found: Candidate) -> float:
        hits = [joined(found, parts).sum() for parts in self.parts]
        return float(hits[0] / self.trials[0] - hits[1] / self.trials[1])

    def p_value(self, found: Candidate) -> float:
        by_set = [joined(found, parts).reshape(self.sets, -1) for parts in self.parts]
        return matched_p_value(*by_set[:: found.sign])


class _Comparison:
    def __init__(self, search: Search, positives: Side, negatives: Side) -> None:
        self.search, self.settings = search, search.settings
        self.sides = positives, negatives
        self.regions = list(positives.regions)
        self.halves: dict[tuple[str, ...], list[Matched]] = {}
        """The matched sets to search and to test on, for each region or pair that has both."""
        if self.settings.matched:
            parts = split(self.sides, self.settings.held_out)
            matchers = [Matcher(self.sides, members, self.settings) for members in parts]
            for names in self._matchable():
                halves = [matcher.match(names) for matcher in matchers]
                if all(half.sets for half in halves):
                    self.halves[names] = halves

    def _matchable(self) -> Iterator[tuple[str, ...]]:
        for first, second in combinations_with_replacement(self.regions, 2):
            if first == second:
                yield (first,)
            # Where one sequence stands for both regions of a side, any pair of patterns differs
            # between the sides for that reason alone.
            elif self.search.has_composites and not any(
                side.regions[first] is side.regions[second] for side in self.sides
            ):
                yield first, second

    def candidates(self) -> tuple[list[Candidate], list[Matches]]:
        """The leaders of both searches, and which members of each side their parts match."""
        search = self.search
        paper = [c for region in self.regions for c in search.paper_leaders(region, *self.sides)]
        matched: list[Candidate] = []
        for names, (searched, _) in self.halves.items():
            if len(names) == 1:
                matched += search.matched_leaders(names[0], searched)
        matched = list(dict.fromkeys(matched))
        held = [part_matches(paper + matched, side.regions, "presence") for side in self.sides]
        if search.has_composites:
            paper += list(search.paper_composites(paper, held, self.regions))
            singles = list(matched)
            for searched, _ in self.halves.values():
                matched += search.matched_composites(singles, searched)
        found = {c: c for c in dict.fromkeys(matched)}
        for candidate in paper:
            found.setdefault(candidate, candidate).paper_rank = candidate.paper_rank
        return list(found), held

    def test(self, found: Sequence[Candidate]) -> None:
        """Give each candidate its evidence, and its contrast and p-value on the held-out sets."""
        factors = self._corrections(found)
        for names, halves in self.halves.items():
            candidates = [candidate for candidate in found if candidate.regions == names]
            searched, held_out = (_Counts(candidates, half, self.settings.score) for half in halves)
            sets = np.array([half.sets for half in halves], np.float64)
            for c in candidates:
                surprises = np.array([searched.surprise(c), held_out.surprise(c)])
                c.evidence = round(pooled_surprise(surprises, sets) - c.cost, 3)
                c.held_out_contrast, c.held_out_sets = held_out.contrast(c), held_out.sets
                c.p_value = min(1.0, held_out.p_value(c) * float(factors[c]))
                if c.is_composite:
                    alone = max(held_out.surprise(Candidate((p,), "", c.sign)) for p in c.parts)
                    c.adds_nothing = surprises[1] - alone < -np.log(self.settings.alpha)

    def _corrections(self, found: Sequence[Candidate]) -> dict[Candidate, float]:
        """The paper's leaders were picked with the held-out data in view, so their p-values
        answer for the whole search space. Singles and pairs each take the share of one test."""
        tested = sorted((c for c in found if c.chosen_by == "matched"), key=lambda c: -c.promise)
        *own, singles, pairs = multipliers(len(tested) + 2)
        space = float(len(self.search) * len(self.regions))
        whole = [len(self.search.signs) * n for n in (singles * space, pairs * space**2)]
        return {c: whole[c.is_composite] for c in found} | dict(zip(tested, own, strict=True))

    def _is_significant(self, found: Candidate) -> bool:
        return found.p_value is not None and bool(found.p_value <= self.settings.alpha)

    def in_findings(self, rows: dict[Candidate, Row]) -> Iterator[Row]:
        """The pattern that leads each finding, and then the others, finding by finding."""
        ranked = sorted(rows, key=self._merit)
        leader = group(ranked, *self._sample())
        number = {c: n for n, c in enumerate((c for c in ranked if leader[c] == c), 1)}
        ranked.sort(key=lambda c: (c not in number, number[leader[c]]))
        for rank, c in enumerate(ranked, 1):
            place = {"rank": rank, "finding": number[leader[c]], "is_leading": c in number}
            yield rows[c] | place | {"is_significant": self._is_significant(c)}

    def _merit(self, found: Candidate) -> tuple[Any, ...]:
        return (
            not self._is_significant(found),
            np.inf if found.evidence is None else -found.evidence,
            -found.sign * found.contrast,
            found.cost,
        )

    def _sample(self) -> list[Regions]:
        """Sequences in which to see which patterns overlap."""
        sample: list[dict[str, Any]] = [{}, {}]
        for region in self.regions:
            if halves := self.halves.get((region,)):
                sides = [halves[0].positives[region], halves[0].negatives[region]]
            else:
                sides = [s.regions[region].take(s.independent()[:_SAMPLE]) for s in self.sides]
            sample[0][region], sample[1][region] = sides
        return list(sample)

    def summary(self, rows: Sequence[Row]) -> str:
        sizes = "{:,} positives against {:,} negatives".format(*map(len, self.sides))
        if not rows:
            return f"{sizes}: no pattern tells them apart (direction: {self.settings.direction})"
        if not self.settings.matched:
            return f"{sizes}, by contrast alone: nothing was tested"
        if not self.halves:
            return f"{sizes}: too few are alike in length and GC to test; ranked by contrast alone"
        count = sum(row["is_leading"] and row["is_significant"] for row in rows)
        sets = max(halves[-1].sets for halves in self.halves.values())
        return (
            f"{sizes}: {count} significant finding{'' if count == 1 else 's'} "
            f"(corrected p <= {self.settings.alpha:g} in up to {sets:,} held-out matched sets)"
        )
