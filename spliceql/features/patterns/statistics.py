"""How surprising a contrast is."""

from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Reals = NDArray[np.float64]

SMALLEST_P = 1e-100


def surprise(hits: ArrayLike, trials: int, other_hits: ArrayLike, other_trials: int) -> Reals:
    """The log likelihood ratio of two rates against one; negative where the first is lower."""
    a, b = np.asarray(hits, np.int64), np.asarray(other_hits, np.int64)
    ratio = _fit(a, trials) + _fit(b, other_trials) - _fit(a + b, trials + other_trials)
    return np.abs(ratio) * np.sign(a * other_trials - b * trials)


def pooled_surprise(surprises: Reals, sizes: Reals) -> float:
    """One value for independent samples, by Stouffer's weighted sum of their signed roots."""
    root = np.sign(surprises) * np.sqrt(np.abs(surprises) * sizes / sizes.sum())
    return float(root.sum() * abs(root.sum()))


def matched_p_value(positives: NDArray[Any], negatives: NDArray[Any]) -> float:
    """The exact chance that the positives would count this much if labels meant nothing.

    Each row is a matched set, in which one side has a single member. Under the null hypothesis
    any member could as well have been that one, so the total is a sum of independent draws.
    """
    counts = np.hstack([positives, negatives]).astype(np.int64)
    if positives.shape[1] > 1:
        counts = counts.max() - counts[:, ::-1]
    if counts.max() <= 1:  # a set is then known by its sum, which is much quicker to tally
        size, tally = counts.shape[1], np.bincount(counts.sum(1))
        kinds = np.flatnonzero(tally)
        rows, copies = (np.arange(size) < kinds[:, None]).astype(np.int64), tally[kinds]
    else:
        rows, copies = np.unique(np.sort(counts, axis=1), axis=0, return_counts=True)
    observed = counts[:, 0].sum() - rows.min(1) @ copies
    draws = (np.bincount(row - row.min()) / len(row) for row in rows)
    chances = reduce(_add, map(_repeat, draws, copies))
    return float(np.clip(chances[observed:].sum(), SMALLEST_P, 1))


def multipliers(count: int) -> Reals:
    """Weighted Bonferroni factors for tests in order of promise: test r gets a share ~ 1 / r."""
    ranks = np.arange(1.0, count + 1)
    return ranks * (1 / ranks).sum()


def _fit(hits: NDArray[np.int64], trials: int) -> Reals:
    """The binomial log likelihood at its maximum."""
    if hits.size > trials + 1:
        return _fit(np.arange(trials + 1), trials)[hits]
    misses = trials - hits
    whole = trials * np.log(max(trials, 1))
    return hits * np.log(np.maximum(hits, 1)) + misses * np.log(np.maximum(misses, 1)) - whole


def _add(first: Reals, second: Reals) -> Reals:
    """The distribution of a sum. Subnormal numbers are slow, and far below any p that is told."""
    chances = np.convolve(first, second)
    chances[chances < 1e-150] = 0
    return chances[: np.flatnonzero(chances)[-1] + 1]


def _repeat(draw: Reals, times: int) -> Reals:
    """The distribution of the sum of several such draws."""
    if times == 1 or len(draw) == 1:
        return draw
    if len(draw) == 2:
        steps = np.log(np.arange(times, 0, -1) / np.arange(1, times + 1) * draw[1] / draw[0])
        return np.exp(np.append(0, steps.cumsum()) + times * np.log(draw[0]))
    half = _repeat(draw, times // 2)
    return _add(_add(half, half), draw) if times % 2 else _add(half, half)
