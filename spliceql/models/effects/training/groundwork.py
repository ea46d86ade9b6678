"""What is fitted once, before any variant is seen: real against decoy exons, and random exons."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse.linalg import LinearOperator

from spliceql.features.alleles import Alleles
from spliceql.features.exon_words import ENTRIES, LONGEST, MISSING
from spliceql.models.effects.outcome import Reals
from spliceql.models.effects.strength import EXON_WORDS, branch_score, context
from spliceql.models.effects.training import regression
from spliceql.models.effects.training.genome import Study
from spliceql.models.effects.training.regression import by_place, exon_words, logistic, subwords

BRANCH = ENTRIES["branch_odds"]
# The search starts from yUnAy (Gao 2008). Shares of A, C, G and T by place in the word.
_BRANCH_START = np.log(4 * np.array([
    [0.2, 0.3, 0.2, 0.3], [0.1, 0.5, 0.1, 0.3], [0.05, 0.1, 0.05, 0.8],
    [0.3, 0.3, 0.25, 0.15], [0.94, 0.02, 0.02, 0.02], [0.1, 0.5, 0.1, 0.3],
])).ravel()  # fmt: skip
_LETTERS = np.hstack([np.eye(4)[codes] for codes in np.indices([4] * LONGEST).reshape(LONGEST, -1)])


@dataclass(frozen=True)
class Groundwork:
    centre: LinearOperator
    genomic: Reals
    """The table that tells real exons from decoys."""
    branch: Reals
    typical_branch: float
    shortness: float
    """Its coefficient in the genome. Few assays vary length, so they start from this."""
    reporter: Reals
    """The table that predicts the inclusion of random exons."""

    @classmethod
    def fit(cls, study: Study, random_exons: Path) -> Self:
        words = regression.word_matrix(study.exons)
        usual = study.is_real @ words / study.is_real.sum() + 1e-9
        for window in EXON_WORDS:  # random bases are the neutral thing to insert or delete
            usual[ENTRIES[window]] = 1
        centre = regression.centring(usual)
        genomic, odds, shortness = _fit_genome(study, words, centre)
        branch = np.zeros(MISSING + 1)
        branch[BRANCH] = odds
        typical, reporter = usual[BRANCH] @ odds, _fit_reporter(random_exons, centre)
        return cls(centre, genomic, centre.matvec(branch), typical, shortness, reporter)


def _fit_genome(study: Study, words: Any, centre: LinearOperator) -> tuple[Reals, Reals, float]:
    spreads, found = [0.03] * LONGEST, context(study.exons)
    bases = [
        *exon_words([0.04] * LONGEST, [0.02] * LONGEST, 0.03),
        *(subwords(window, spreads) for window in ("up", "tract", "down")),
        *(by_place(window, 0.05, 0.05, 0.03) for window in ("acceptor_bases", "donor_bases")),
    ]
    places, loss = words[:, BRANCH], logistic(study.is_real)
    branch = branch_score(places @ np.exp(_LETTERS @ _BRANCH_START), 0)
    bits = (np.maximum(found[name], -5) for name in ("acceptor_bits", "donor_bits"))
    others = np.column_stack([branch, found["shortness"], *bits, found["bases"] / 100])
    others = np.column_stack([others - others.mean(axis=0), np.ones(len(branch))])
    table, weights = regression.fit(words, regression.joined(bases, centre), others, 5, loss)
    rest = words @ table + others @ weights - weights[0] * branch

    def objective(x: Reals) -> tuple[float, Reals]:
        odds = np.exp(_LETTERS @ (_BRANCH_START + 0.3 * x))
        sums = places @ odds
        value, slope = loss(rest + weights[0] * branch_score(sums, 0))
        by_word = odds * ((slope * weights[0] / (1 + sums)) @ places)
        return value + float(x @ x) / 2, 0.3 * by_word @ _LETTERS + x

    moved = regression.minimum(objective, len(_BRANCH_START))
    return table, np.exp(_LETTERS @ (_BRANCH_START + 0.3 * moved)), weights[1]


def _fit_reporter(path: Path, centre: LinearOperator) -> Reals:
    rows = pd.read_csv(path, sep="\t")
    none = [""] * len(rows)
    # The file lacks the three fixed bases at each end of the reporter's exon.
    exons = Alleles.from_parts(none, "NNN" + rows["random_70mer"] + "NNN", none)
    basis = regression.joined(exon_words([0.1] * LONGEST, [0.05] * 4 + [0.03], 0.1), centre)
    others = np.column_stack([context(exons)["hairpins"], np.ones(len(rows))])
    loss = logistic(rows["psi"].to_numpy(), 3)
    return regression.fit(regression.word_matrix(exons), basis, others, 5, loss)[0]
