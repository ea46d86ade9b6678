"""Cuts each feature into bins. A value equal to a cut belongs to the bin below it."""

import numpy as np
from numpy.typing import NDArray

from spliceql.jit import kernel

Cuts = NDArray[np.float64]
Values = NDArray[np.float32]


def mdl_cuts(values: Values, high: NDArray[np.bool_], merge_ties: bool = False) -> list[Cuts]:
    """Fayyad and Irani's (1993) cuts for each row of `values`, as Weka makes them. NaN is left out.

    Naming a cut costs log2(values - 1) bits; with `merge_ties`, equal values count as one.
    """
    lows, highs = (np.sort(values.compress(which, axis=1), axis=1) for which in (~high, high))
    counts = np.arange(len(high) + 1, dtype=np.float64)
    n_log_n = counts * np.log2(np.maximum(counts, 1))
    middles, kept = np.empty(len(counts)), np.empty(len(counts), np.bool_)
    below, stack = np.zeros((len(counts), 2), np.int64), np.empty((len(counts), 2), np.int64)
    cuts = []
    for low_values, high_values in zip(lows, highs, strict=True):
        distinct = _tally(low_values, high_values, middles, below)
        kept[:distinct] = False
        _split(distinct, below, n_log_n, merge_ties, stack, kept)
        cuts.append(middles[:distinct][kept[:distinct]])
    return cuts


def plain_cuts(values: Values, bins: int) -> list[Cuts]:
    """Bins of equal width from each row's least value to its greatest."""
    ends = zip(np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1), strict=True)
    return [np.linspace(float(a), float(b), bins + 1 if a < b else 0)[1:-1] for a, b in ends]


@kernel
def _tally(lows: Values, highs: Values, middles: Cuts, below: NDArray[np.int64]) -> int:
    """Merge the sorted classes, in which NaN is last, and count the distinct values.

    Boundary k precedes distinct value k. It is at middles[k], over below[k] of each class.
    """
    i = j = distinct = 0
    previous = np.nan
    low_end, high_end = len(lows), len(highs)
    while low_end and np.isnan(lows[low_end - 1]):
        low_end -= 1
    while high_end and np.isnan(highs[high_end - 1]):
        high_end -= 1
    while i < low_end or j < high_end:
        is_low = j == high_end or (i < low_end and lows[i] <= highs[j])
        value = np.float64(lows[i] if is_low else highs[j])
        if value != previous:
            middles[distinct] = (previous + value) / 2
            distinct += 1
            previous = value
        i += is_low
        j += not is_low
        below[distinct, 0] = i
        below[distinct, 1] = j
    return distinct


@kernel
def _split(
    distinct: int,
    below: NDArray[np.int64],
    n_log_n: NDArray[np.float64],
    merge_ties: bool,
    stack: NDArray[np.int64],
    kept: NDArray[np.bool_],
) -> None:
    """Keep the boundary that leaves least entropy if it pays for itself; then try both halves."""
    stack[0, 0], stack[0, 1] = 0, distinct
    depth = 1
    while depth:
        depth -= 1
        first, last = stack[depth, 0], stack[depth, 1]
        lows, highs = below[last, 0] - below[first, 0], below[last, 1] - below[first, 1]
        whole = n_log_n[lows + highs] - n_log_n[lows] - n_log_n[highs]
        best, least, penalty = 0, whole, 0.0
        for k in range(first + 1, last):
            a, b = below[k, 0] - below[first, 0], below[k, 1] - below[first, 1]
            c, d = lows - a, highs - b
            left = n_log_n[a + b] - n_log_n[a] - n_log_n[b]
            right = n_log_n[c + d] - n_log_n[c] - n_log_n[d]
            if left + right < least - 1e-9:
                best, least = k, left + right
                # Each entropy counts once per class present; where there is one class it is 0.
                penalty = 2 * (left / (a + b) + right / (c + d) - whole / (lows + highs))
        places = (last - first if merge_ties else lows + highs) - 1
        if best and whole - least > np.log2(7.0 * places) + penalty:
            kept[best] = True
            stack[depth, 1] = stack[depth + 1, 0] = best
            stack[depth + 1, 1] = last
            depth += 2
