"""MaxEnt scores of splice sites (Yeo & Burge 2004), in bits.

A site is named by its boundary: the index of the first base after the cut. A window that holds
any letter but ACGT, or that runs off its sequence, scores NaN.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import Codes, Indices, N, Sequences
from spliceql.data import MAXENT
from spliceql.jit import kernel

Reals = NDArray[np.float64]

DONOR_EXON, DONOR_INTRON = 3, 6
ACCEPTOR_INTRON, ACCEPTOR_EXON = 20, 3
DONOR_LENGTH, ACCEPTOR_LENGTH = DONOR_EXON + DONOR_INTRON, ACCEPTOR_INTRON + ACCEPTOR_EXON


def _dinucleotide_bits(first: list[float], second: list[float]) -> Reals:
    background = np.array([0.27, 0.23, 0.23, 0.27])
    return np.log2(np.outer(first / background, second / background)).ravel()


_GT = _dinucleotide_bits([0.004, 0.0032, 0.9896, 0.0032], [0.0034, 0.0039, 0.0042, 0.9884])
_AG = _dinucleotide_bits([0.9903, 0.0032, 0.0034, 0.0030], [0.0027, 0.0037, 0.9905, 0.0030])
_SEVEN = 4**7 - 1


@cache
def tables() -> Reals:
    """Bits for each 7-mer: five rows for the acceptor, then one for the donor.

    The acceptor's four short tables divide; each lies within a long one and is folded into it.
    """
    with np.load(MAXENT) as published:
        bits = [np.log2(published[f"acceptor{number}"]) for number in range(9)]
        donor = np.log2(published["donor"])
    bits[3] -= np.add.outer(bits[5], bits[6]).ravel()
    bits[4] -= np.add.outer(bits[7], bits[8]).ravel()
    return np.stack([*bits[:5], donor])


@kernel
def _window(codes: Codes, start: int, length: int) -> int:
    """Two bits a base, the first highest; -1 if it is not all ACGT within the sequence."""
    if start < 0 or start + length > len(codes):
        return -1
    word = seen = 0
    for i in range(length):
        code = codes[np.uint64(start + i)]
        word, seen = word << 2 | code, seen | code
    return -1 if seen & N else word


@kernel
def _donor(bits: Reals, word: int) -> float:
    return np.nan if word < 0 else _GT[word >> 8 & 15] + bits[5, word >> 12 << 8 | word & 255]


@kernel
def _acceptor(bits: Reals, word: int) -> float:
    if word < 0:
        return np.nan
    rest = word >> 10 << 6 | word & 63
    return (
        _AG[word >> 6 & 15]
        + bits[0, rest >> 28]
        + bits[1, rest >> 14 & _SEVEN]
        + bits[2, rest & _SEVEN]
        + bits[3, rest >> 20 & _SEVEN]
        + bits[4, rest >> 6 & _SEVEN]
    )


@kernel
def donor_at(bits: Reals, codes: Codes, exon_end: int) -> float:
    """For other kernels, which take `tables()` as `bits`."""
    return _donor(bits, _window(codes, exon_end - DONOR_EXON, DONOR_LENGTH))


@kernel
def acceptor_at(bits: Reals, codes: Codes, exon_start: int) -> float:
    """For other kernels, which take `tables()` as `bits`."""
    return _acceptor(bits, _window(codes, exon_start - ACCEPTOR_INTRON, ACCEPTOR_LENGTH))


@kernel
def _score(bits: Reals, codes: Codes, boundaries: Indices, donor: bool, scores: Reals) -> None:
    """Two passes, so that the look-ups of many sites wait for the cache together."""
    words = scores.view(np.int64)
    for i, boundary in enumerate(boundaries):
        if donor:
            words[i] = _window(codes, boundary - DONOR_EXON, DONOR_LENGTH)
        else:
            words[i] = _window(codes, boundary - ACCEPTOR_INTRON, ACCEPTOR_LENGTH)
    for i, word in enumerate(words):
        scores[i] = _donor(bits, word) if donor else _acceptor(bits, word)


def _scores(codes: Codes, boundaries: Indices, donor: bool) -> Reals:
    scores = np.empty(len(boundaries))
    _score(tables(), codes, np.ascontiguousarray(boundaries, np.int64), donor, scores)
    return scores


def donors_at(codes: Codes, exon_ends: Indices) -> Reals:
    """Scores at any boundaries of one sequence; `np.arange(len(codes))` scans it."""
    return _scores(codes, exon_ends, True)


def acceptors_at(codes: Codes, exon_starts: Indices) -> Reals:
    """Scores at any boundaries of one sequence; `np.arange(len(codes))` scans it."""
    return _scores(codes, exon_starts, False)


def donor_scores(sequences: Sequences, exon_end: Indices | int = DONOR_EXON) -> Reals:
    """One score for each sequence, at a boundary within it. By default they are 9-mers."""
    fits = (exon_end >= DONOR_EXON) & (exon_end + DONOR_INTRON <= sequences.lengths)
    return donors_at(sequences.codes, np.where(fits, sequences.offsets[:-1] + exon_end, -1))


def acceptor_scores(sequences: Sequences, exon_start: Indices | int = ACCEPTOR_INTRON) -> Reals:
    """One score for each sequence, at a boundary within it. By default they are 23-mers."""
    fits = (exon_start >= ACCEPTOR_INTRON) & (exon_start + ACCEPTOR_EXON <= sequences.lengths)
    return acceptors_at(sequences.codes, np.where(fits, sequences.offsets[:-1] + exon_start, -1))
