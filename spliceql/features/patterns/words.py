"""Which words each sequence holds. Every pattern is a set of words, so this is all that is read.

A table has one axis per position of the word (A, C, G, T, and N if there is any), then one axis
of data: a bitset of the sequences that hold the word, or its number of occurrences.
"""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import Indices, N, Sequences, ranges

Table = NDArray[np.uint64]
Mask = NDArray[np.bool_]

LETTERS = N + 1
_BITS = 64
# A block of sequences is small enough for the unions over its table to stay in the CPU's cache.
_MOST_COLUMNS = 128
_MOST_CELLS = 1 << 22
_MOST_BASES = 1 << 22


def word_numbers(sequences: Sequences, length: int, letters: int = LETTERS) -> NDArray[np.int32]:
    """The word that starts at each base; letters ** length where it would run off the end."""
    numbers = sequences.codes.astype(np.int32)
    for shift in range(1, length):
        numbers *= letters
        numbers[:-shift] += sequences.codes[shift:]
    tails = np.minimum(sequences.lengths, length - 1)
    numbers[ranges(sequences.offsets[1:] - tails, tails)] = letters**length
    return numbers


def sites_of(words: Mask, numbers: NDArray[np.int32]) -> Indices:
    """The bases at which one of these words starts, given their `word_numbers`."""
    return np.flatnonzero(np.append(words, False).take(numbers))


def occurrence_table(sequences: Sequences, length: int) -> Table:
    counts = np.zeros(LETTERS**length + 1, np.int64)
    for block in _blocks(sequences, _MOST_COLUMNS):
        counts += np.bincount(word_numbers(block, length), minlength=len(counts))
    return counts[:-1].view(np.uint64).reshape((LETTERS,) * length + (1,))


def presence_tables(
    sequences: Sequences, lengths: Collection[int]
) -> Iterator[tuple[int, dict[int, Table]]]:
    """The number of sequences in each block, and its table of bitsets for each length."""
    letters = LETTERS if (sequences.codes == N).any() else N
    longest = max(lengths)
    for block in _blocks(sequences, min(_MOST_COLUMNS, _MOST_CELLS // letters**longest)):
        tables = {longest: _presence_table(block, longest, letters)}
        for length in reversed(range(min(lengths), longest)):
            tables[length] = _shortened(tables[length + 1], block)
        yield len(block), tables


def _presence_table(block: Sequences, length: int, letters: int) -> Table:
    """With c columns, sequence i is bit i // c of column i % c. One bit's sequences then lie
    together, and all set the same value, so plain indexing can fill the table."""
    columns = -(-len(block) // _BITS)
    cells = word_numbers(block, length, letters) * np.int32(columns)
    cells += np.repeat(np.arange(len(block), dtype=np.int32) % columns, block.lengths)
    table = np.zeros((letters**length + 1) * columns, np.uint64)
    for bit, part in enumerate(np.split(cells, block.offsets[columns:-1:columns])):
        where = part.astype(np.intp)
        table[where] |= np.uint64(1 << bit)
    return table[:-columns].reshape((letters,) * length + (columns,))


def _shortened(longer: Table, block: Sequences) -> Table:
    """A word one base shorter ends a longer word, unless it begins the sequence."""
    table = np.bitwise_or.reduce(longer)
    length = table.ndim - 1
    (holders,) = np.nonzero(block.lengths >= length)
    bits, columns = np.divmod(holders, table.shape[-1])
    word = [block.codes[block.offsets[holders] + at] for at in range(length)]
    np.bitwise_or.at(table, (*word, columns), np.uint64(1) << bits.astype(np.uint64))
    return table


def members(bitsets: Table, count: int) -> Mask:
    """Rows of a presence table as one flag per sequence."""
    as_bytes = bitsets.astype("<u8", copy=False)[:, :, None].view(np.uint8)
    bits = np.unpackbits(as_bytes, axis=2, bitorder="little").view(np.bool_)
    return bits.transpose(0, 2, 1).reshape(len(bitsets), -1)[:, :count]


def population(bitsets: Table, dtype: type[np.integer] = np.int64) -> NDArray[Any]:
    """How many sequences each bitset holds. A narrow type is faster, and uint16 holds a block."""
    return np.add.reduce(np.bitwise_count(bitsets), axis=-1, dtype=dtype)


def _blocks(sequences: Sequences, columns: int) -> Iterator[Sequences]:
    mean_length = len(sequences.codes) // max(len(sequences), 1) + 1
    size = _BITS * max(1, min(columns, _MOST_BASES // (_BITS * mean_length)))
    for first in range(0, len(sequences), size):
        offsets = sequences.offsets[first : first + size + 1]
        yield Sequences(sequences.codes[offsets[0] : offsets[-1]], offsets - offsets[0])
