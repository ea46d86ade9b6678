"""Fits exon strength to all assays at once, each through a link of its own."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import least_squares
from scipy.special import expit, logit
from scipy.stats import zscore

from spliceql.features.exon_words import ENTRIES
from spliceql.models.effects.outcome import Reals, firmness, level_logit
from spliceql.models.effects.strength import (
    EXON_WORDS,
    MEASURES,
    Strength,
    competition,
    is_site_lost,
    softplus,
    take,
    total,
)  # fmt: skip
from spliceql.models.effects.training import regression
from spliceql.models.effects.training.assays import Assays
from spliceql.models.effects.training.groundwork import Groundwork
from spliceql.models.effects.training.regression import by_place, exon_words, subwords

LINKS = pd.DataFrame.from_dict(
    {
        "mfass": (1.2, 1.0, 0.3, 10),
        "vexseq": (0.6, 8.0, 0.3, 50),
        "mapsy": (0.4, 1.5, 0.2, 0.5),
        "fas_exon6": (1.0, 0.2, 0.1, 2),
        "ron_exon11": (0.5, 2.0, 0.1, 10),
        "smn1_exon7": (1.0, 1.0, 0.1, 10),
        "wt1_exon5": (1.0, 0.3, 0.2, 2),
    },
    orient="index",
    columns=["slope", "weight", "offset", "gain_weight"],
)
"""An assay's response to a unit of strength; a row's weight, which is low where thousands share one
exon; the spread of the exons' offsets; and a row's weight when sensitivity is fitted."""
COMPETITION = -2.0
"""Few variants make a rival, so the fit starts from about what sharing the transcripts implies."""
HUBER = 0.4
STRONGEST = 2.5
"""Standard deviations of strength, beyond which sensitivity changes no more."""


@dataclass(frozen=True)
class Joint:
    assays: Assays
    ground: Groundwork

    def fit(self, rows: np.ndarray) -> Strength:
        """From the rows that are true."""
        links, is_mfass = self._links[rows], self.assays.of("mfass")[rows]
        slope, weight, target = (links[name].to_numpy() for name in ("slope", "weight", "target"))
        shifts, levels = (columns[rows] for columns in self._columns)
        start = np.zeros(shifts.shape[1])
        start[[MEASURES.index("shortness"), len(MEASURES)]] = self.ground.shortness, COMPETITION
        base = links["base"].to_numpy() + slope * (shifts @ start)
        is_ratio = self.assays.of("mapsy")[rows]

        def loss(scores: Reals) -> tuple[float, Reals]:
            scores = scores + base
            huber = np.hypot(1, (scores - target) / HUBER)
            values = np.where(is_ratio, HUBER**2 * huber, softplus(scores) - target * scores)
            slopes = np.where(is_ratio, (scores - target) / huber, expit(scores) - target)
            return weight @ values, weight * slopes

        # Offsets by exon, and for MFASS a regression on its reference, absorb errors in ref_psi.
        firm = firmness(self.assays.rows["ref_psi"].fillna(1).to_numpy()[rows])
        levels = np.column_stack([0.3 * zscore(levels), firm, np.full(len(firm), 3)])
        exon = pd.factorize(links["exon"])[0]
        offsets = sparse.csr_array((links["offset"], (np.arange(len(exon)), exon)))
        others = sparse.hstack([slope[:, None] * shifts, is_mfass[:, None] * levels, offsets])
        spread = np.where(np.arange(others.shape[1]) < len(start), 0.5, 1)
        words = self._word_shifts[np.flatnonzero(rows)].multiply(slope[:, None]).tocsr()
        table, weights = regression.fit(words, self._basis, others, spread, loss)
        coefficients, mix = np.split(start + weights[: len(start)], [len(MEASURES) + 1])
        return self._strength(table + self._tables @ mix, coefficients)

    def fit_sensitivity(self, rows: np.ndarray, strength: Reals, shift: Reals) -> Reals:
        """`EffectModel.sensitivity`, on the scale of Vex-seq, whose levels are graded and varied.

        `strength` and `shift` should come from fits that did not see the row.
        """
        rows = rows & ~is_site_lost(self.assays.alleles.alternate)
        links, is_ratio = self._links[rows], self.assays.of("mapsy")[rows]
        assay = LINKS.index.get_indexer(links.index)
        knots = strength[rows].mean() + np.array([-1, 1]) * STRONGEST * strength[rows].std()
        base, target, weight = links[["neutral", "graded", "gain_weight"]].to_numpy().T

        def residuals(x: Reals) -> Reals:
            scales = np.where(LINKS.index == "vexseq", 0, x[2:])
            gain = np.exp(np.interp(strength[rows], knots, x[:2]) + scales[assay])
            scores = base + gain * shift[rows]
            errors = np.where(is_ratio, scores, expit(scores)) - target
            return np.concatenate([np.sqrt(weight) * errors, x[2:]])

        return np.array([knots, least_squares(residuals, np.zeros(2 + len(LINKS))).x[:2]])

    def _strength(self, table: Reals, coefficients: Reals) -> Strength:
        words = np.column_stack([table + self.ground.branch, self.ground.genomic])
        return Strength(words, self.ground.typical_branch, coefficients)

    @cached_property
    def _links(self) -> pd.DataFrame:
        """LINKS by row, with the score of no change and what was seen: a level or a log ratio."""
        rows, of = self.assays.rows, self.assays.of
        exon, measured = rows["assay"] + rows["exon_id"], rows["measured"]
        # WT1 has only ratios of inclusion. A background's best variants are near full inclusion.
        level = np.minimum(2 ** -measured.groupby(exon).transform("quantile", 0.99), 0.9)
        level = level.where(of("wt1_exon5"), rows["ref_psi"])
        graded = (level * 2**measured).where(of("wt1_exon5"), level + measured).clip(0, 1)
        graded = graded.where(~of("mapsy"), measured)
        base = level.pipe(level_logit).fillna(0)
        # MFASS reads its references low, so its typical variant tells what no change looks like.
        typical = np.maximum(base, level_logit(graded.groupby(exon).transform("median")))
        columns = {
            "exon": exon,
            "graded": graded,
            "neutral": typical.where(of("mfass"), base),
            "target": (1 - rows["disrupts"]).where(of("mfass"), graded),
            "base": base.where(~of("mfass"), logit(0.98)),
        }
        return LINKS.loc[rows["assay"]].assign(**{k: v.to_numpy() for k, v in columns.items()})

    @cached_property
    def _tables(self) -> Reals:
        """Pieces of the groundwork, as columns: the assays decide how far to trust each."""
        ground, columns = self.ground, []
        groups = (EXON_WORDS, ["up"], ["tract"], ["down"], ["acceptor_bases"], ["donor_bases"])
        for windows in groups:
            columns.append(column := np.zeros_like(ground.genomic))
            for window in windows:
                column[ENTRIES[window]] = ground.genomic[ENTRIES[window]]
        for window in ("up", "down"):
            columns.append(column := np.zeros_like(ground.reporter))
            column[ENTRIES[window]] = total(ground.reporter[ENTRIES[w]] for w in EXON_WORDS[:2])
        return ground.centre @ np.column_stack([*columns, ground.reporter])

    @cached_property
    def _basis(self) -> Any:
        bases = [
            *exon_words([0.07] * 6, [0.07] * 3 + [0.05], 0.12),
            *(subwords(window, [0.05] * 4 + [0.025]) for window in ("up", "tract", "down")),
            by_place("acceptor_bases", 0.07, 0.07, 0.05),
            by_place("donor_bases", 0.15, 0.1),
        ]
        return regression.joined(bases, self.ground.centre)

    @cached_property
    def _word_shifts(self) -> Any:
        alleles = self.assays.alleles
        before = regression.word_matrix(alleles.reference)[alleles.source]
        return regression.word_matrix(alleles.alternate) - before

    @cached_property
    def _columns(self) -> tuple[Reals, Reals]:
        """The shifts in MEASURES, competition and `_tables`; and what describes the reference."""
        alleles = self.assays.alleles
        reader = self._strength(np.zeros_like(self.ground.branch), np.zeros(0))
        before = take(reader.read(alleles.reference), alleles.source)
        after = reader.read(alleles.alternate)
        # MFASS reads any inclusion as inclusion, even at another site, so it cannot see a rival.
        rivalry = total(competition(before, after).values()) * ~self.assays.of("mfass")
        shifts = [*(after[name] - before[name] for name in MEASURES), rivalry]
        sums = (regression.word_matrix(alleles.reference) @ self._tables)[alleles.source]
        levels = np.column_stack([*(before[name] for name in MEASURES), sums])
        return np.column_stack([*shifts, self._word_shifts @ self._tables]), levels
