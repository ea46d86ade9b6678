"""The four classes of single pattern. A family is every pattern of one class and length.

A family turns a table of words into the same data for each of its patterns, sharing the unions
that they have in common. `combine` is OR for bitsets, and addition for occurrences.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import product
from math import prod

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import IUPAC, N, decode, encode, offsets_of
from spliceql.errors import SpliceqlError
from spliceql.features.patterns.words import LETTERS, Mask, Table
from spliceql.settings.patterns import Patterns

BASES_OF = {letter: encode(bases).tolist() for letter, bases in IUPAC.items()}
EVEN_SPLITS = ("WS", "RY", "KM")
_BASES = "ACGT"
_SETS_BY_SIZE = ("RYSWKM", "BDHV", "N")
_BYTES_PER_PATTERN = 64  # two counts, a cost, and the arrays that scoring goes through


@dataclass(frozen=True)
class Pattern:
    text: str
    pattern_class: str = field(compare=False)
    words: Mask = field(compare=False, repr=False)
    """Whether it matches each word, with an axis of A, C, G, T and N per position."""
    cost: float = field(compare=False)
    """Log of the number of patterns in its family that are at least as simple."""

    @property
    def length(self) -> int:
        return self.words.ndim


class Family(ABC):
    name: str

    def __init__(self, length: int, complexities: Sequence[int], sizes: Sequence[int]) -> None:
        """`unions` gives sizes[i] patterns of complexities[i], for each i in turn."""
        self.length = length
        self.starts = offsets_of(sizes)
        as_simple = np.bincount(complexities, sizes).cumsum()
        self.costs = np.repeat(np.log(as_simple[complexities]).astype(np.float32), sizes)

    def __len__(self) -> int:
        return len(self.costs)

    def __getitem__(self, index: int) -> Pattern:
        piece = int(np.searchsorted(self.starts, index, "right")) - 1
        text, words = self._describe(piece, int(index - self.starts[piece]))
        return Pattern(text, self.name, words, float(self.costs[index]))

    @abstractmethod
    def unions(self, table: Table, combine: np.ufunc) -> Iterator[Table]:
        """The data of every pattern, in pieces."""

    @abstractmethod
    def _describe(self, piece: int, index: int) -> tuple[str, Mask]: ...


class Degenerate(Family):
    """IUPAC words. A piece holds those of one template: a choice of letters at each position.

    Each template follows the one that has plain bases in place of its leftmost sets, and is one
    union away from it. The first set is a single letter, so that pieces fit the CPU's cache; later
    ones are all the letters of a size, so that pieces stay few.
    """

    name = "degenerate"

    def __init__(self, length: int, degeneracy: int) -> None:
        def grow(template: list[str], stop: int, used: int) -> Iterator[tuple[list[str], int]]:
            yield template, used
            choices = _SETS_BY_SIZE if used > 1 else "".join(_SETS_BY_SIZE)
            for at, letters in product(range(stop), choices):
                if (wider := used * len(IUPAC[letters[0]])) <= degeneracy:
                    yield from grow([*template[:at], letters, *template[at + 1 :]], at, wider)

        self.templates, degeneracies = zip(*grow([_BASES] * length, length, 1), strict=True)
        sizes = [prod(map(len, template)) for template in self.templates]
        super().__init__(length, list(degeneracies), sizes)

    @staticmethod
    def size(length: int, degeneracy: int) -> int:
        """How many there are, without listing them."""
        ways = Counter({1: 1})
        for _ in range(length):
            before, ways = ways, Counter()
            for (used, count), bases in product(before.items(), IUPAC.values()):
                ways[used * len(bases)] += count
        return sum(count for used, count in ways.items() if used <= degeneracy)

    def unions(self, table: Table, combine: np.ufunc) -> Iterator[Table]:
        path = [_without_n(table)]
        yield path[0]
        for template in self.templates[1:]:
            wide = [at for at, letters in enumerate(template) if letters != _BASES]
            sets = [BASES_OF[letter] for letter in template[wide[0]]]
            del path[len(wide) :]
            path.append(_unions(path[-1], wide[0], sets, combine))
            yield path[-1]

    def _describe(self, piece: int, index: int) -> tuple[str, Mask]:
        choices = self.templates[piece]
        chosen = np.unravel_index(index, [len(letters) for letters in choices])
        text = "".join(letters[i] for letters, i in zip(choices, chosen, strict=True))
        return text, _iupac_words(text)


class Mismatch(Family):
    """A word and how many of its bases may differ. An N in the sequence is a mismatch."""

    name = "mismatch"

    def __init__(self, length: int, allowed: range) -> None:
        self.allowed = allowed
        super().__init__(length, list(allowed), [N**length] * len(allowed))

    def unions(self, table: Table, combine: np.ufunc) -> Iterator[Table]:
        # within[k] allows k mismatches on the axes done so far.
        within = [table] * self.allowed.stop
        others = [[b for b in range(len(table)) if b != base] for base in range(N)]
        for axis in range(self.length):
            kept = [t[(slice(None),) * axis + (slice(N),)] for t in within]
            within = kept[:1] + [
                combine(same, _unions(fewer, axis, others, combine))
                for same, fewer in zip(kept[1:], within, strict=False)
            ]
        yield from within[self.allowed.start :]

    def _describe(self, piece: int, index: int) -> tuple[str, Mask]:
        word = _word(index, self.length)
        differing = reduce(np.add.outer, [1 * (np.arange(LETTERS) != b) for b in encode(word)])
        return f"{word}~{self.allowed[piece]}", differing <= self.allowed[piece]


class Alphabet(Family):
    """Words over two letters, written as the IUPAC letters of the two pairs of bases."""

    name = "alphabet"

    def __init__(self, length: int) -> None:
        super().__init__(length, [0] * len(EVEN_SPLITS), [2**length] * len(EVEN_SPLITS))

    def unions(self, table: Table, combine: np.ufunc) -> Iterator[Table]:
        for split in EVEN_SPLITS:
            recoded = _without_n(table)
            for axis in range(self.length):
                recoded = _unions(recoded, axis, [BASES_OF[letter] for letter in split], combine)
            yield recoded

    def _describe(self, piece: int, index: int) -> tuple[str, Mask]:
        text = "".join(EVEN_SPLITS[piece][int(bit)] for bit in f"{index:0{self.length}b}")
        return text, _iupac_words(text)


class Numerical(Family):
    """A value per base, and a sum that some window reaches.

    The sum depends only on the window's composition. Values rank the compositions, and each
    threshold takes the first few: piece r holds the patterns that take r + 1. Of patterns that
    take the same compositions, the one with the smallest values stands for all.
    """

    name = "numerical"

    def __init__(self, length: int, max_value: int) -> None:
        words = np.indices((N,) * length).reshape(length, -1)
        tallies = np.stack([(words == base).sum(0) for base in range(N)], 1)
        _, first, kinds = np.unique(
            tallies @ (length + 1) ** np.arange(N), return_index=True, return_inverse=True
        )
        self.words_of = [np.flatnonzero(kinds == kind) for kind in range(len(first))]
        every = product(range(max_value + 1), repeat=N)
        self.values = np.array(sorted((v for v in every if min(v) == 0), key=sum), np.int16)
        sums = self.values @ tallies[first].T.astype(np.int16)
        self.ranked = np.argsort(-sums, axis=1, kind="stable")
        self.thresholds = np.take_along_axis(sums, self.ranked, 1)
        rows, ranks = np.nonzero(np.diff(self.thresholds))
        taken = np.packbits(sums[rows] >= self.thresholds[rows, ranks, None], axis=1)
        _, distinct = np.unique(taken.view(f"V{taken.shape[1]}"), return_index=True)
        rows, ranks = rows[np.sort(distinct)], ranks[np.sort(distinct)]
        self.rows = [rows[ranks == rank] for rank in range(len(first) - 1)]
        super().__init__(length, [0] * len(self.rows), [len(rows) for rows in self.rows])

    def unions(self, table: Table, combine: np.ufunc) -> Iterator[Table]:
        by_word = _without_n(table).reshape(-1, table.shape[-1])
        compositions = np.stack([combine.reduce(by_word[words]) for words in self.words_of])
        taken = np.zeros((len(self.values), table.shape[-1]), table.dtype)
        for rank, rows in enumerate(self.rows):
            combine(taken, compositions[self.ranked[:, rank]], out=taken)
            yield taken[rows]

    def _describe(self, piece: int, index: int) -> tuple[str, Mask]:
        row = self.rows[piece][index]
        values, threshold = self.values[row], self.thresholds[row, piece]
        sums = reduce(np.add.outer, [np.append(values, -np.inf)] * self.length)
        listed = ",".join(f"{base}={value}" for base, value in zip(_BASES, values, strict=True))
        return f"sum{self.length}({listed})>={threshold}", sums >= threshold


def families(settings: Patterns) -> list[Family]:
    """The whole search space, or an error if it is too large."""
    lengths = range(settings.min_length, settings.max_length + 1)
    found: list[Family] = []
    if "degenerate" in settings.classes:
        _require_memory(sum(Degenerate.size(n, settings.degeneracy) for n in lengths), settings)
        found += [Degenerate(length, settings.degeneracy) for length in lengths]
    if "mismatch" in settings.classes:
        fewest = 1 if found else 0  # an exact word is listed once, as a degenerate one if it can be
        for length in lengths:
            if allowed := range(fewest, min(settings.mismatches, length - 1) + 1):
                found.append(Mismatch(length, allowed))
    if "alphabet" in settings.classes:
        found += [Alphabet(length) for length in lengths]
    if "numerical" in settings.classes:
        found.append(Numerical(settings.window, settings.max_value))
    return found


def _require_memory(patterns: int, settings: Patterns) -> None:
    needed = patterns * _BYTES_PER_PATTERN / 1e9
    if needed > settings.memory_gb:
        raise SpliceqlError(
            f"Lengths {settings.min_length}-{settings.max_length} with degeneracy up to "
            f"{settings.degeneracy} make {patterns:,} patterns, which need about {needed:,.1f} GB; "
            f"the limit is {settings.memory_gb:g} GB. Lower the degeneracy or the longest length, "
            "or raise memory_gb."
        )


def _unions(table: Table, axis: int, sets: Sequence[Sequence[int]], combine: np.ufunc) -> Table:
    """The table with sets of two or more bases, in place of bases, along this axis."""
    result = np.empty((*table.shape[:axis], len(sets), *table.shape[axis + 1 :]), table.dtype)
    by_base = table.swapaxes(0, axis)
    for merged, (first, second, *rest) in zip(result.swapaxes(0, axis), sets, strict=True):
        combine(by_base[first], by_base[second], out=merged)
        for other in rest:
            combine(merged, by_base[other], out=merged)
    return result


def _without_n(table: Table) -> Table:
    return np.ascontiguousarray(table[(slice(N),) * (table.ndim - 1)])


def _word(number: int, length: int) -> str:
    digits: NDArray[np.int64] = number // N ** np.arange(length)[::-1] % N
    return decode(digits.astype(np.uint8))


def _iupac_words(text: str) -> Mask:
    words = np.zeros((LETTERS,) * len(text), np.bool_)
    words[np.ix_(*(BASES_OF[letter] for letter in text))] = True
    return words
