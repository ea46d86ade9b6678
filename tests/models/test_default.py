from dataclasses import replace

import numpy as np
import pytest

from spliceql.models.inclusion import default, joint
from spliceql.models.inclusion.evaluation import roc_auc
from spliceql.models.odds import sigmoid
from spliceql.settings.models import Models
from tests.models.tables import study_of

EXONS, TISSUES = 1500, 6
TRAIN, TEST = np.arange(1000), np.arange(1000, EXONS)


def predicted(study, features):
    curves = joint.fit(study, features, TRAIN, Models())
    return curves, np.hstack([b.log_odds for b in default.explain(curves, features, TEST, 3)])


def planted(seed=0):
    """Row 0 acts through a bend. The motif in row 7 acts only with its factor's expression."""
    random = np.random.default_rng(seed)
    values = np.vstack([random.normal(size=(4, EXONS)), random.random((10, EXONS)) < 0.3])
    expression = np.vstack([np.ones((4, TISSUES)), random.normal(size=(10, TISSUES))])
    expression[7] = [-1, -1, -1, 1, 1, 1]
    logits = 3 - 3 * np.abs(values[0]) + 4 * np.outer(expression[7], values[7] - 0.3)
    return values, expression, sigmoid(logits + random.normal(size=EXONS))


def test_it_learns_an_effect_that_only_expression_explains_even_in_an_unseen_tissue():
    values, expression, eil = planted()
    hidden = eil.copy()
    hidden[5, TRAIN] = np.nan
    labelled = np.abs(eil[5, TEST] - 0.5) > 0.3
    areas = []
    for weights in (expression, np.zeros_like(expression)):
        curves, log_odds = predicted(*study_of(values, hidden, 10, weights))
        areas.append(roc_auc(eil[5, TEST][labelled] > 0.5, log_odds[5, labelled]))
        if weights is expression:
            assert np.argmax([curves.rises_of(k).std(axis=0).sum() for k in range(14)]) == 7
    assert areas[0] > 0.97 and areas[1] < 0.8


def test_it_is_calibrated_and_learns_nothing_from_shuffled_labels():
    random = np.random.default_rng(0)
    values = random.normal(size=(6, EXONS))
    chance = sigmoid(2 + 1.5 * values[0] - values[1])
    high = random.random(EXONS) < chance
    assert np.abs(sigmoid(predicted(*study_of(values, high))[1][0]) - chance[TEST]).mean() < 0.04
    shuffled = random.permutation(high)
    area = roc_auc(shuffled[TEST], predicted(*study_of(values, shuffled))[1][0])
    assert area == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize("others", [0, 3])
def test_it_learns_where_one_locus_holds_nearly_every_exon(others):
    values = np.random.default_rng(0).normal(size=(3, EXONS))
    study, features = study_of(values, values[0] > -1)
    study = replace(study, loci=(np.arange(EXONS) < others).astype(int))
    p_high = sigmoid(predicted(study, features)[1][0])
    assert np.abs(p_high - study.eil[0, TEST]).mean() < 0.05


def test_it_learns_from_exons_between_the_cut_offs():
    values = np.random.default_rng(0).uniform(-1, 1, size=(3, EXONS))
    eil = np.where(np.abs(values[0]) > 0.9, values[0] > 0, 0.5 + 0.28 * values[1])
    curves, _ = predicted(*study_of(values, eil))
    assert curves.rises_of(1).sum() > 5 * abs(curves.rises_of(2).sum())


def test_nothing_of_a_test_exon_reaches_the_fit():
    values, expression, eil = planted()
    before, _ = predicted(*study_of(values, eil, 10, expression))
    values[:, TEST], eil[:, TEST] = 100, 0
    after, _ = predicted(*study_of(values, eil, 10, expression))
    assert before.rises.tolist() == after.rises.tolist()


def test_predictions_are_sums_of_broken_lines():
    values, expression, eil = planted()
    values[0, ::7], values[1], values[2] = np.nan, 1, np.nan
    varying = np.random.default_rng(1).normal(eil, 0.5)[None]
    study, features = study_of(values, eil, 10, expression, varying)
    curves, log_odds = predicted(study, features)
    assert {0, 7, 14} <= set(curves.used()) - {1, 2} == set(curves.used())
    for tissue in range(TISSUES):
        expected = curves.baselines[tissue]
        for k, row in enumerate([*features.values, features.varying[0, tissue]]):
            knots = curves.ramps[k].knots
            line = np.interp(row[TEST], knots, curves.log_odds(k, knots)[tissue])
            expected = expected + np.nan_to_num(line)
        assert log_odds[tissue] == pytest.approx(expected, abs=1e-4)
