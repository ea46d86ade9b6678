"""Penalised regression on tables of words, by L-BFGS.

A table is `basis @ weights`, where the weights have a standard normal prior. Each column of a basis
is one way for the table to vary, such as 'every word that holds GAA', scaled by how much it may.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.sparse.linalg import LinearOperator, aslinearoperator
from scipy.special import expit

from spliceql.features.alleles import Alleles
from spliceql.features.exon_words import ENTRIES, MISSING, WEIGHTS, WINDOWS, read_words
from spliceql.models.effects.outcome import Reals
from spliceql.models.effects.strength import softplus

Loss = Callable[[Reals], tuple[float, Reals]]
"""From each row's score to the total loss and its gradient."""


def minimum(objective: Loss, size: int, iterations: int = 100) -> Reals:
    options = {"maxiter": iterations, "maxcor": 6}
    return minimize(objective, np.zeros(size), jac=True, method="L-BFGS-B", options=options).x


def logistic(targets: Reals, weight: float = 1) -> Loss:
    def loss(scores: Reals) -> tuple[float, Reals]:
        value = softplus(scores).sum() - targets @ scores
        return weight * value, weight * (expit(scores) - targets)

    return loss


def fit(
    words: Any, basis: LinearOperator, others: Any, spread: Reals | float, loss: Loss
) -> tuple[Reals, Reals]:
    """The table and coefficients for the scores `words @ table + others @ coefficients`.

    `spread` is the standard deviation of each coefficient's prior.
    """
    others, size = sparse.csr_array(others), basis.shape[1]
    # Well-measured coefficients take smaller steps, or they would hold back the whole search.
    step = 1 / np.sqrt(spread**-2.0 + 0.05 * (others**2).sum(axis=0))
    penalty = np.concatenate([np.ones(size), (step / spread) ** 2])

    def objective(x: Reals) -> tuple[float, Reals]:
        value, slope = loss(words @ basis.matvec(x[:size]) + others @ (step * x[size:]))
        gradient = np.concatenate([basis.rmatvec(slope @ words), step * (slope @ others)])
        return value + penalty @ x**2 / 2, gradient + penalty * x

    best = minimum(objective, len(penalty))
    return basis.matvec(best[:size]), step * best[size:]


def word_matrix(alleles: Alleles) -> Any:
    """The weight that each allele gives each entry of the table."""
    words = read_words(alleles)
    present = words != MISSING
    weights = np.broadcast_to(WEIGHTS, words.shape)[present]
    starts = np.concatenate([[0], present.sum(axis=1).cumsum()]).astype(np.int32)
    return sparse.csr_array((weights, words[present], starts), (len(words), MISSING + 1))


def centring(usual: Reals) -> LinearOperator:
    """Subtracts from each place's entries their mean under the `usual` weights.

    A missing word scores 0, so it then counts as an average one.
    """
    sizes = [4**w.length for w in WINDOWS.values() for _ in range(w.size // 4**w.length)]
    members = sparse.block_diag([np.ones((size, 1)) for size in [*sizes, 1]], "csr")
    shares = members.T.multiply(usual / (members @ (members.T @ usual))).tocsr()
    identity = aslinearoperator(sparse.eye_array(len(usual)))
    return identity - aslinearoperator(members) @ aslinearoperator(shares)


def subwords(window: str, spreads: Sequence[float], sign: int = 1) -> Any:
    """A basis in which a word is the sum of its letters, pairs and so on, with these spreads."""
    length, blocks = WINDOWS[window].length, []
    words = np.arange(4**length)
    for size, spread in enumerate(spreads[:length], 1):
        places = length - size + 1
        inner = np.concatenate([words >> 2 * place & 4**size - 1 for place in range(places)])
        values = np.full(len(inner), sign * spread / places)
        blocks.append(sparse.coo_array((values, (np.tile(words, places), inner))))
    return _placed(window, sparse.hstack(blocks))


def by_place(window: str, letter: float, pair: float, shared: float = 0) -> Any:
    """A basis for a window of pairs by place. Neighbouring places may have a `shared` part."""
    places = np.arange(len(WINDOWS[window].weights))
    letters = np.repeat(np.eye(4), 4, axis=0)
    blocks = [sparse.kron(np.eye(len(places)), np.hstack([letter * letters, pair * np.eye(16)]))]
    if shared:
        near = np.exp(-((places[:, None] - places[::3]) ** 2) / 18).round(2)
        blocks.append(sparse.kron(shared * near, np.hstack([letters, np.eye(16)])))
    basis = sparse.hstack(blocks, "csr")
    basis.eliminate_zeros()
    return _placed(window, basis)


def exon_words(spreads: Sequence[float], polarity: Sequence[float], edge: float) -> list[Any]:
    """One table for the whole exon, a smaller difference between its ends, and its very edges."""
    return [
        subwords("exon_head", spreads) + subwords("exon_tail", spreads),
        subwords("exon_head", polarity) + subwords("exon_tail", polarity, -1),
        *(subwords(window, [edge] * 3) for window in ("exon_first", "exon_last")),
    ]


def joined(bases: Sequence[Any], centre: LinearOperator) -> LinearOperator:
    return centre @ aslinearoperator(sparse.hstack(bases, "csr"))


def _placed(window: str, basis: Any) -> Any:
    basis = basis.tocoo()
    coordinates = basis.row + ENTRIES[window].start, basis.col
    return sparse.csr_array((basis.data, coordinates), (MISSING + 1, basis.shape[1]))
