"""The K2 search (Cooper and Herskovits 1992), from a naive start as in Weka."""

import numpy as np
from numpy.typing import NDArray

MAX_CELLS = 100_000
"""No table grows past this, whatever the score says."""


def k2_parents(
    states: NDArray[np.int64],
    sizes: NDArray[np.int64],
    high: NDArray[np.bool_],
    max_parents: int,
    pseudocount: float,
) -> list[list[int]]:
    """Each node's parents besides the class: earlier nodes, added while the score rises."""
    found = []
    for node, size in enumerate(sizes):
        parents: list[int] = []
        setting, cells = high.astype(np.int64), 2 * size
        while len(parents) + 1 < max_parents:
            fitting = np.flatnonzero(sizes[:node] * cells <= MAX_CELLS)
            candidates = np.setdiff1d(fitting, parents)
            trials = np.vstack([setting, setting + states[candidates] * (setting.max() + 1)])
            scores = k2_scores(trials, states[node], size, pseudocount)
            if scores.max() <= scores[0] + 1e-9:
                break
            best = int(np.argmax(scores >= scores.max() - 1e-9))
            parents.append(int(candidates[best - 1]))
            cells *= sizes[parents[-1]]
            setting = np.unique(trials[best], return_inverse=True)[1]
        found.append(parents)
    return found


def k2_scores(
    settings: NDArray[np.int64], states: NDArray[np.int64], size: int, pseudocount: float
) -> NDArray[np.float64]:
    """The log marginal likelihood of a node's states, for each row of joint parent states."""
    trials, width = len(settings), settings.max() + 1
    cells = (np.arange(trials)[:, None] * width + settings) * size + states
    counts = np.bincount(cells.ravel(), minlength=trials * width * size).reshape(trials, -1, size)
    of_cell = _log_rising(pseudocount, len(states))[counts].sum(axis=(1, 2))
    return of_cell - _log_rising(size * pseudocount, len(states))[counts.sum(axis=2)].sum(axis=1)


def _log_rising(start: float, most: int) -> NDArray[np.float64]:
    """log(Gamma(start + n) / Gamma(start)) for n from 0 to `most`."""
    return np.concatenate([[0], np.log(start + np.arange(most)).cumsum()])
