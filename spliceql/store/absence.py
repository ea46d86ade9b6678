"""Why a relation is not there, and what would bring it."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Absence:
    inputs: list[list[str]] = field(default_factory=list)
    """Sets of keys of [inputs], any one of which would do."""
    cause: str = ""
    """The reason, where no missing input is."""

    def __str__(self) -> str:
        if not self.inputs:
            return self.cause
        always = [key for key in self.inputs[0] if all(key in keys for keys in self.inputs)]
        options = [" with ".join(k for k in keys if k not in always) for keys in self.inputs]
        choice = ["either " * bool(always) + " or ".join(options)] * (len(options) > 1)
        return f"it needs the input {' and '.join(always + choice)}"


def all_of(absences: list[Absence]) -> Absence:
    """The absence of what needs every one of several absent things."""
    ways: list[list[str]] = [[]]
    for why in absences:
        ways = _smallest({*way, *keys} for way in ways for keys in why.inputs or [[]])
    return Absence(ways) if any(ways) else absences[0]


def one_of(absences: list[Absence]) -> Absence:
    """The absence of what any one of them would bring."""
    ways = _smallest(set(keys) for why in absences for keys in why.inputs)
    return Absence(ways) if ways else absences[0]


def _smallest(ways: Iterable[set[str]]) -> list[list[str]]:
    found = set(map(frozenset, ways))
    least = [sorted(keys) for keys in found if not any(other < keys for other in found)]
    return sorted(least, key=lambda keys: (len(keys), keys))
