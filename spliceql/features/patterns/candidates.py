"""A pattern in its region, or two joined by AND or OR, and what is learnt about it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import Sequences
from spliceql.features.patterns import counting
from spliceql.features.patterns.classes import Pattern

Part = tuple[str, Pattern]
Regions = Mapping[str, Sequences]
Matches = dict[Part, NDArray[Any]]

ENRICHED, DEPLETED = 1, -1
OPERATORS = {"AND": np.logical_and, "OR": np.logical_or}


@dataclass(unsafe_hash=True)
class Candidate:
    parts: tuple[Part, ...]
    operator: str = ""
    sign: int = field(default=ENRICHED, compare=False)
    chosen_by: str = field(default="matched", compare=False)
    paper_rank: int | None = field(default=None, compare=False)
    contrast: float = field(default=0.0, compare=False)
    promise: float = field(default=0.0, compare=False)
    """Its evidence in the part of the data that was searched."""
    evidence: float | None = field(default=None, compare=False)
    held_out_contrast: float | None = field(default=None, compare=False)
    held_out_sets: int = field(default=0, compare=False)
    p_value: float | None = field(default=None, compare=False)
    adds_nothing: bool = field(default=False, compare=False)
    """Whether it is a composite that one of its parts rivals in the held-out sets."""

    @property
    def regions(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(region for region, _ in self.parts))

    @property
    def is_composite(self) -> bool:
        return bool(self.operator)

    @property
    def pattern(self) -> Pattern:
        return self.parts[0][1]

    @property
    def cost(self) -> float:
        return sum(pattern.cost for _, pattern in self.parts)

    @property
    def text(self) -> str:
        apart = len(self.regions) > 1
        names = (f"{region}:{p.text}" if apart else p.text for region, p in self.parts)
        return f" {self.operator} ".join(names)


def in_order(parts: Sequence[Part], regions: Sequence[str]) -> list[Part]:
    """Distinct parts in one fixed order, so that a pair has one spelling."""
    return sorted(set(parts), key=lambda part: (regions.index(part[0]), part[1].text))


def part_matches(candidates: Sequence[Candidate], regions: Regions, score: str) -> Matches:
    """What each member adds to the count of each of the candidates' parts."""
    parts = dict.fromkeys(part for found in candidates for part in found.parts)
    rows: Matches = {}
    for name, sequences in regions.items():
        own = [part for part in parts if part[0] == name]
        rows.update(zip(own, counting.matches([p for _, p in own], sequences, score), strict=True))
    return rows


def joined(candidate: Candidate, rows: Matches) -> NDArray[Any]:
    """What each member adds to a candidate's count, given its `part_matches`."""
    own = [rows[part] for part in candidate.parts]
    return OPERATORS[candidate.operator](*own) if candidate.is_composite else own[0]
