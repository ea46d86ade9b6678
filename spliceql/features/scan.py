"""Finds every exact match of a set of IUPAC words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import IUPAC, Codes, Indices, N, offsets_of
from spliceql.jit import kernel

Weights = NDArray[np.float32]

_INDEXED = 6
_BITS = {letter: sum(1 << "ACGT".index(base) for base in IUPAC[letter]) for letter in IUPAC}
_NO_WEIGHTS = np.zeros(0, np.float32)


@dataclass(frozen=True)
class Hits:
    """Hits by range, and within one by where they end, then by word."""

    offsets: Indices
    """Those of range i are offsets[i]:offsets[i + 1]."""
    start: Indices
    """An index into the codes."""
    word: NDArray[np.int16]
    weight: Weights
    """The mean weight of the hit's bases; 1 if none were given."""


class Scanner:
    """The last six bases read pick the few words that could end there; one AND checks each."""

    def __init__(self, words: Sequence[str]) -> None:
        self.lengths = np.array([len(word) for word in words], np.int64)
        # A set bit forbids a base. The last letter is in the lowest four bits.
        self._forbidden = np.array(
            [sum((15 - _BITS[x]) << 4 * i for i, x in enumerate(word[::-1])) for word in words],
            np.int64,
        )
        endings, back = np.arange(4**_INDEXED)[:, None], np.arange(_INDEXED)
        one_hot = (1 << 4 * back + (endings >> 2 * back & 3)).sum(axis=1)
        fitting = [np.flatnonzero(self._forbidden & ending == 0) for ending in one_hot]
        self._first = offsets_of([len(numbers) for numbers in fitting])
        self._candidates = np.concatenate(fitting).astype(np.int16)

    def scan(
        self, codes: Codes, starts: Indices, ends: Indices, weights: Weights | None = None
    ) -> Hits:
        """The hits that lie wholly in each range of the codes. N matches no letter."""
        offsets = np.zeros(len(starts) + 1, np.int64)
        room = int(np.maximum(ends - starts, 0).sum()) // 2
        while True:
            found = np.empty(room, np.int64), np.empty(room, np.int16), np.empty(room, np.float32)
            _scan(
                codes, _NO_WEIGHTS if weights is None else weights,
                np.ascontiguousarray(starts, np.int64), np.ascontiguousarray(ends, np.int64),
                self._first, self._candidates, self._forbidden, self.lengths, offsets, *found,
            )  # fmt: skip
            count = offsets[-1]
            if count <= room:
                return Hits(offsets, found[0][:count], found[1][:count], found[2][:count])
            room = int(count)


@kernel
def _scan(
    codes: Codes,
    weights: Weights,
    starts: Indices,
    ends: Indices,
    first: Indices,
    candidates: NDArray[np.int16],
    forbidden: Indices,
    lengths: Indices,
    offsets: Indices,
    hit_start: Indices,
    hit_word: NDArray[np.int16],
    hit_weight: Weights,
) -> None:
    """Counts every hit, and records as many as there is room for."""
    count = 0
    for i in range(len(starts)):
        ending = one_hot = clean = 0
        for at in range(starts[i], ends[i]):
            code = int(codes[at])
            clean = 0 if code == N else clean + 1
            ending = (ending << 2 | code & 3) & (4**_INDEXED - 1)
            one_hot = one_hot << 4 | 1 << (code & 3)
            for slot in range(first[ending], first[ending + 1]):
                word = candidates[slot]
                length = lengths[word]
                if length > clean or one_hot & forbidden[word]:
                    continue
                if count < len(hit_start):
                    weight = 1.0
                    if len(weights):
                        weight = 0.0
                        for back in range(length):
                            weight += weights[at - back]
                        weight /= length
                    hit_start[count], hit_word[count] = at + 1 - length, word
                    hit_weight[count] = weight
                count += 1
        offsets[i + 1] = count
