"""DNA as small integers: A, C, G and T are 0 to 3, and every other letter is 4."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Codes = NDArray[np.uint8]
Indices = NDArray[np.int64]

A, C, G, T, N = range(5)
LETTERS = np.frombuffer(b"ACGTN", np.uint8)
COMPLEMENT = np.array([T, G, C, A, N], np.uint8)
IUPAC = {
    "A": "A", "C": "C", "G": "G", "T": "T",
    "R": "AG", "Y": "CT", "S": "CG", "W": "AT", "K": "GT", "M": "AC",
    "B": "CGT", "D": "AGT", "H": "ACT", "V": "ACG", "N": "ACGT",
}  # fmt: skip
_CODE_OF_LETTER = dict(zip(b"ACGTUacgtu", (A, C, G, T, T) * 2, strict=True))
CODE_OF_BYTE = bytes(_CODE_OF_LETTER.get(byte, N) for byte in range(256))


def encode(text: str | bytes) -> Codes:
    """Codes for letters of either case; U reads as T."""
    letters = text.encode("ascii", "replace") if isinstance(text, str) else text
    return np.frombuffer(bytearray(letters).translate(CODE_OF_BYTE), np.uint8)


def decode(codes: Codes) -> str:
    return LETTERS[codes].tobytes().decode()


def reverse_complement(codes: Codes) -> Codes:
    return COMPLEMENT[codes[::-1]]


def offsets_of(lengths: ArrayLike) -> Indices:
    """Where each of these runs starts when they are laid end to end, and where the last ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def ranges(starts: Indices, lengths: Indices) -> Indices:
    """The integers of every range [start, start + length), end to end."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


@dataclass(frozen=True)
class Sequences:
    """Many sequences end to end: number i is codes[offsets[i]:offsets[i + 1]]."""

    codes: Codes
    offsets: Indices

    @classmethod
    def from_strings(cls, strings: Iterable[str]) -> Self:
        texts = list(strings)
        return cls(encode("".join(texts)), offsets_of([len(text) for text in texts]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> Codes:
        return self.codes[self.offsets[index] : self.offsets[index + 1]]

    @property
    def lengths(self) -> Indices:
        return np.diff(self.offsets)

    def take(self, indices: Indices) -> "Sequences":
        lengths = self.lengths[indices]
        return Sequences(self.codes[ranges(self.offsets[indices], lengths)], offsets_of(lengths))

    def strings(self) -> list[str]:
        text = decode(self.codes)
        return [text[a:b] for a, b in zip(self.offsets[:-1], self.offsets[1:], strict=True)]
