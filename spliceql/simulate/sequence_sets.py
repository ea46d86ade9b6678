"""Sets of random sequences with planted words, to try the pattern search on."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from spliceql.bases import Sequences, encode, offsets_of


def random_sequences(random: np.random.Generator, lengths: ArrayLike, gc: ArrayLike) -> Sequences:
    """Independent bases, with one share of G and C for all, or one for each sequence."""
    lengths = np.asarray(lengths, np.int64)
    shares = np.repeat(np.broadcast_to(gc, lengths.shape).astype(np.float32), lengths)
    is_strong = random.random(len(shares), np.float32) < shares
    which = 2 * is_strong.view(np.uint8) + random.integers(2, size=len(shares), dtype=np.uint8)
    return Sequences(encode("ATCG")[which], offsets_of(lengths))


def plant(
    random: np.random.Generator, sequences: Sequences, share: float, *choices: Sequence[str]
) -> None:
    """Give this share of the sequences one word of each choice, each in a part of its own."""
    for index in random.permutation(len(sequences))[: round(share * len(sequences))]:
        for part, words in zip(
            np.array_split(sequences[index], len(choices)), choices, strict=True
        ):
            word = encode(words[int(random.integers(len(words)))])
            start = random.integers(len(part) - len(word) + 1)
            part[start : start + len(word)] = word


def write_fasta(path: Path, sequences: Sequences) -> Path:
    path.write_text("".join(f">s{i}\n{text}\n" for i, text in enumerate(sequences.strings(), 1)))
    return path
