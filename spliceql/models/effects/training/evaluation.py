"""The figures of the model card. Every one is measured on genes that its model never saw."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import expit
from scipy.stats import pearsonr, spearmanr
from sklearn.metrics import average_precision_score

from spliceql.models.effects.model import EffectModel, change
from spliceql.models.effects.outcome import Effects, Reals
from spliceql.models.effects.training.assays import FOLDS, LOCKED_FOLD, SCANS
from spliceql.models.effects.training.trainer import Trainer, fit_level

CALIBRATION_BINS = (0, 0.01, 0.05, 0.2, 0.5, 1)


@dataclass(frozen=True)
class Figure:
    test: str
    rows: str
    count: int
    value: float


def evaluate(trainer: Trainer) -> Iterator[Figure]:
    rows, of = trainer.assays.rows, trainer.assays.of
    level, measured, disrupts = (rows[c].to_numpy() for c in ("ref_psi", "measured", "disrupts"))
    effects = _out_of_fold(trainer, lambda seen: trainer.predict(trainer.model(seen)))
    blind = _out_of_fold(trainer, lambda seen: _without_mfass(trainer, seen))
    precision = average_precision_score, of("mfass"), disrupts
    tests = {
        "MFASS precision, sequence alone": (*precision, effects.p_disrupt()),
        "MFASS precision, given ref_psi": (*precision, effects.p_disrupt(level)),
        "MFASS precision of delta_psi, given ref_psi": (*precision, -effects.delta_psi(level)),
        "MFASS precision, never trained on it": (*precision, -blind.change),
        "MFASS precision, never trained on it, given ref_psi": (
            *precision,
            -blind.delta_psi(level),
        ),
        "Vex-seq Pearson, given ref_psi": (
            _pearson,
            of("vexseq"),
            measured,
            effects.delta_psi(level),
        ),
        "Vex-seq Pearson, sequence alone": (_pearson, of("vexseq"), measured, effects.delta_psi()),
        "MaPSy Spearman": (_spearman, of("mapsy"), measured, effects.change),
    }
    subsets = {
        "all": np.ones(len(rows), bool),
        "exonic": rows["is_exonic"].to_numpy(),
        "intronic": ~rows["is_exonic"].to_numpy(),
        "locked fold": rows["fold"].to_numpy() == LOCKED_FOLD,
    }
    for test, (metric, assay, truth, scores) in tests.items():
        for name, subset in subsets.items():
            if (kept := assay & subset).any():
                yield Figure(test, name, kept.sum(), metric(truth[kept], scores[kept]))
    yield from _calibration(effects.p_disrupt()[of("mfass")], disrupts[of("mfass")])
    yield from _scans(trainer)


def evaluate_level(trainer: Trainer, model: EffectModel) -> Figure:
    """Each chromosome's levels, from a regression on the others."""
    study, inputs = trainer.study, trainer.level_inputs(model.strength)
    predicted = np.zeros(len(study.levels))
    for chrom in np.unique(study.chroms):
        on = study.chroms == chrom
        predicted[on] = expit(fit_level(inputs[:, ~on], study.levels[~on]) @ inputs[:, on])
    return Figure("Level Pearson", "all", len(predicted), _pearson(study.levels, predicted))


def _out_of_fold(trainer: Trainer, predict: Callable[[np.ndarray], Effects]) -> Effects:
    folds = trainer.assays.rows["fold"].to_numpy()
    by_fold = np.array([list(vars(predict(folds != fold)).values()) for fold in range(FOLDS)])
    return Effects(*by_fold[folds, :, np.arange(len(folds))].T)


def _without_mfass(trainer: Trainer, seen: np.ndarray) -> Effects:
    """The risk is fitted on MFASS alone, so this model has none."""
    seen = seen & ~trainer.assays.of("mfass")
    alleles, (strength, shift, _) = trainer.assays.alleles, trainer.unseen(seen)
    sensitivity = trainer.joint.fit_sensitivity(seen, strength, shift)
    compared = trainer.strength(seen).compare(alleles.reference, alleles.alternate, alleles.source)
    changes = change(compared, sensitivity, np.zeros(len(seen)))
    return Effects(changes, *np.full((4, len(seen)), np.nan))


def _calibration(chances: Reals, disrupts: Reals) -> Iterator[Figure]:
    bins = np.digitize(chances, CALIBRATION_BINS[1:-1])
    for number, (low, high) in enumerate(pairwise(CALIBRATION_BINS)):
        for test, values in (("predicted", chances), ("seen", disrupts)):
            inside = values[bins == number]
            name = f"p_disrupt {low} to {high}"
            yield Figure(f"MFASS share disrupting, {test}", name, len(inside), inside.mean())


def _scans(trainer: Trainer) -> Iterator[Figure]:
    """The whole gene is left out, so MaPSy's copies of the exon go too."""
    rows, found = trainer.assays.rows, []
    for assay, gene in SCANS.items():
        changes = trainer.predict(trainer.model((rows["gene"] != gene).to_numpy())).change
        scan = rows.assign(change=changes)[trainer.assays.of(assay)]
        is_indel = scan["ref"].str.len() != scan["alt"].str.len()
        subsets = {
            "all": scan,
            "exonic": scan[scan["is_exonic"]],
            "intronic": scan[~scan["is_exonic"]],
        }
        subsets |= {"substitutions": scan[~is_indel], "indels": scan[is_indel]}
        for name, part in subsets.items():
            if name == "all" or 0 < len(part) < len(scan):
                value = _spearman(part["measured"], part["change"])
                yield Figure(f"{assay} Spearman, left out", name, len(part), value)
        found.append(_spearman(scan["measured"], scan["change"]))
    yield Figure("Mean Spearman of the exons left out", "all", len(found), float(np.mean(found)))


def _pearson(truth: Reals, scores: Reals) -> float:
    return pearsonr(truth, scores).statistic


def _spearman(truth: Reals, scores: Reals) -> float:
    return spearmanr(truth, scores).statistic
