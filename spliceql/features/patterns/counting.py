"""How often patterns match: every pattern in total, or a few sequence by sequence."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import Indices, N, Sequences
from spliceql.features.patterns import words
from spliceql.features.patterns.classes import Family, Pattern
from spliceql.features.patterns.words import Mask, Table


def count_all(space: Sequence[Family], sequences: Sequences, score: str) -> list[Indices]:
    """For each family, the sequences that each pattern matches, or all its occurrences."""
    totals = [np.zeros(len(family), np.int64) for family in space]
    if score == "frequency":
        occurring = {n: words.occurrence_table(sequences, n) for n in _lengths(space)}
        for family, total in zip(space, totals, strict=True):
            pieces = family.unions(occurring[family.length], np.add)
            total += np.concatenate([piece.ravel() for piece in pieces]).view(np.int64)
        return totals
    for _, tables in words.presence_tables(sequences, _lengths(space)):
        for family, total in zip(space, totals, strict=True):
            pieces = family.unions(tables[family.length], np.bitwise_or)
            total += np.concatenate([words.population(p, np.uint16).ravel() for p in pieces])
    return totals


def trials(sequences: Sequences, score: str) -> int:
    """What a count of `count_all` is a share of."""
    return len(sequences.codes) if score == "frequency" else len(sequences)


def presence(patterns: Sequence[Pattern], sequences: Sequences) -> Mask:
    """Whether each pattern (row) matches each sequence (column)."""
    found = np.zeros((len(patterns), len(sequences)), np.bool_)
    first = 0
    for count, tables in words.presence_tables(sequences, _lengths(patterns)) if patterns else ():
        rows = [_holders(pattern, tables[pattern.length]) for pattern in patterns]
        found[:, first : first + count] = words.members(np.stack(rows), count)
        first += count
    return found


def matches(patterns: Sequence[Pattern], sequences: Sequences, score: str) -> NDArray[Any]:
    """What each sequence (column) adds to each pattern's count."""
    if score == "presence":
        return presence(patterns, sequences)
    counts = [np.diff(np.searchsorted(at, sequences.offsets)) for at in sites(patterns, sequences)]
    return np.array(counts, np.int32).reshape(len(patterns), len(sequences))


def sites(patterns: Sequence[Pattern], sequences: Sequences) -> Iterator[Indices]:
    """For each pattern in turn, the bases at which a match starts."""
    numbers = {length: words.word_numbers(sequences, length) for length in _lengths(patterns)}
    for pattern in patterns:
        yield words.sites_of(pattern.words, numbers[pattern.length])


def site_profiles(
    patterns: Sequence[Pattern], sequences: Sequences
) -> Iterator[tuple[int, NDArray[np.float64]]]:
    """For each pattern, its number of matches, and the shares of A, C, G and T along them."""
    tables = {n: words.occurrence_table(sequences, n).ravel() for n in _lengths(patterns)}
    for pattern in patterns:
        matching = np.flatnonzero(pattern.words)
        seen = tables[pattern.length][matching]
        # One match shared among all the words defines a position that only N was seen at.
        weights = seen + 1e-6 / len(matching)
        letters = np.unravel_index(matching, pattern.words.shape)
        tally = np.array([np.bincount(column, weights, words.LETTERS)[:N] for column in letters])
        yield int(seen.sum()), tally / tally.sum(1, keepdims=True)


def _holders(pattern: Pattern, table: Table) -> Table:
    rows = np.flatnonzero(pattern.words[(slice(len(table)),) * pattern.length])
    return np.bitwise_or.reduce(table.reshape(-1, table.shape[-1])[rows])


def _lengths(items: Sequence[Family] | Sequence[Pattern]) -> set[int]:
    return {item.length for item in items}
