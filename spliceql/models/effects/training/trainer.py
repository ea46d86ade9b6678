"""Puts the stages together, so that none is fitted on what an earlier one has seen."""

from pathlib import Path

import numpy as np

from spliceql.models.effects.model import EffectModel, level_inputs
from spliceql.models.effects.outcome import Effects, Reals, firmness
from spliceql.models.effects.risk import risk_inputs
from spliceql.models.effects.strength import Strength
from spliceql.models.effects.training import regression
from spliceql.models.effects.training.assays import Assays
from spliceql.models.effects.training.boosting import fit_risk
from spliceql.models.effects.training.genome import Study
from spliceql.models.effects.training.groundwork import Groundwork
from spliceql.models.effects.training.joint import Joint


class Trainer:
    def __init__(self, assays: Assays, study: Study, ground: Groundwork, seed: int) -> None:
        self.assays, self.study, self.joint = assays, study, Joint(assays, ground)
        self._seed = seed
        self._strengths: dict[bytes, Strength] = {}

    @classmethod
    def read(cls, data: Path, seed: int) -> "Trainer":
        assays = Assays.read(data / "assays")
        study = Study.read(data / "study", set(assays.rows["gene"]), np.random.default_rng(seed))
        return cls(assays, study, Groundwork.fit(study, data / "assays/random_exons.tsv.gz"), seed)

    def strength(self, rows: np.ndarray) -> Strength:
        """Fitted on the rows that are true. Nested folds ask for most fits twice."""
        if (key := rows.tobytes()) not in self._strengths:
            self._strengths[key] = self.joint.fit(rows)
        return self._strengths[key]

    def unseen(self, rows: np.ndarray) -> tuple[Reals, Reals, Reals]:
        """Each row's strength, shift and risk inputs, from a fit to the other folds' rows."""
        alleles, folds = self.assays.alleles, self.assays.rows["fold"].to_numpy()
        found = np.zeros(0)
        for fold in np.unique(folds[rows]):
            inside = np.flatnonzero(folds == fold)
            compared = self.strength(rows & (folds != fold)).compare(
                alleles.reference, alleles.alternate.take(inside), alleles.source[inside]
            )
            values = np.vstack([compared.strength, compared.shift, risk_inputs(compared)])
            found = found if found.size else np.zeros((len(values), len(rows)))
            found[:, inside] = values
        return found[0], found[1], found[2:]

    def model(self, rows: np.ndarray) -> EffectModel:
        """The whole model, from the rows that are true."""
        strength, (unseen, shift, inputs) = self.strength(rows), self.unseen(rows)
        mfass = rows & self.assays.of("mfass")
        disrupts, level = self.assays.rows.loc[mfass, ["disrupts", "ref_psi"]].to_numpy().T
        random = np.random.default_rng(self._seed)
        risk = fit_risk(inputs[:, mfass], disrupts, firmness(level), random)
        sensitivity = self.joint.fit_sensitivity(rows, unseen, shift)
        level = fit_level(self.level_inputs(strength), self.study.levels)
        return EffectModel(strength, risk, sensitivity, level)

    def level_inputs(self, strength: Strength) -> Reals:
        return level_inputs(strength.parts(strength.read(self.study.measured)))

    def predict(self, model: EffectModel) -> Effects:
        """For every row."""
        alleles = self.assays.alleles
        return model.predict(alleles.reference, alleles.alternate, alleles.source)


def fit_level(inputs: Reals, levels: Reals) -> Reals:
    """`EffectModel.level`: a logistic regression of measured levels on the parts of strength."""
    loss = regression.logistic(levels)

    def objective(weights: Reals) -> tuple[float, Reals]:
        value, slope = loss(weights @ inputs)
        return value, inputs @ slope

    return regression.minimum(objective, len(inputs), 500)
