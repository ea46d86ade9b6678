import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from spliceql.models.inclusion import sampling
from spliceql.models.inclusion.evaluation import evaluate
from spliceql.models.inclusion.rivals import pruned
from spliceql.models.inclusion.statistics import t_tests, tissue_distances
from spliceql.models.inclusion.study import shortfall
from spliceql.models.inclusion.thesis import Learner, fit_tissues, settings_of
from spliceql.settings.models import Models
from tests.models.tables import study_of, table

MODELS = ["bayes1", "bayes10", "svm", "tree", "bayes1_tomek", "bayes1_unsampled", "bayes1_plain"]


def result(model, values, eil):
    [(row, _)] = fit_tissues(model, *study_of(values, eil), Models())
    return row


@pytest.mark.parametrize("model", MODELS)
def test_each_model_learns_the_class_and_nothing_from_shuffled_labels(model):
    values, high = table(0, exons=1000, features=12, missing=0.02)
    assert result(model, values, high)["roc_auc"] > 0.9
    shuffled = np.random.default_rng(0).permutation(high)
    assert result(model, values, shuffled)["roc_auc"] == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("model", MODELS)
def test_a_folds_labels_do_not_reach_its_predictions(model):
    values, high = table(1)
    study, features = study_of(values, high)
    learner = Learner(model.partition("_")[0], features, 0, settings_of(model, Models()))
    own, exons = study.folds == 0, np.arange(len(high))
    before, after = (learner.cross_validate(exons, h, study.folds) for h in (high, high ^ own))
    assert before[own].tolist() == after[own].tolist()
    assert before[~own].tolist() != after[~own].tolist()


@pytest.mark.parametrize("model", ["bayes1", "svm", "tree"])
def test_probabilities_are_corrected_for_under_sampling(model):
    random = np.random.default_rng(0)
    high = random.random(3000) < 0.9
    study, features = study_of(random.normal(high, size=(1, 3000)), high)
    p_high = Learner(model, features, 0, Models()).cross_validate(
        np.arange(3000), high, study.folds
    )
    assert p_high.mean() == pytest.approx(high.mean(), abs=0.03)


def test_loose_cut_offs_label_more_exons():
    eil = np.tile([0.1, 0.3, 0.5, 0.7, 0.9, 0.2, 0.8, np.nan], 10)
    rows = [result(model, np.zeros((1, 80)), eil) for model in ("bayes1", "bayes1_loose")]
    assert [(row["low_exons"], row["high_exons"]) for row in rows] == [(10, 10), (30, 30)]
    assert rows[0]["status"] == "too few low exons: 10 of the 100 needed"


def test_a_class_that_lies_in_one_fold_cannot_be_judged():
    high = np.arange(400) >= 200
    assert shortfall(high, np.arange(400) % 10, 100) is None
    assert "most low exons lie in one fold" in shortfall(high, np.arange(400) % 10 * high, 100)


def test_samples_have_the_sizes_asked_for():
    high, random = np.arange(1000) >= 100, np.random.default_rng(0)
    for choose, most, sizes in (
        (sampling.balanced, 1000, [100, 100]),
        (sampling.balanced, 50, [25, 25]),
        (sampling.thinned, 5000, [100, 900]),
        (sampling.thinned, 500, [50, 450]),
    ):
        assert np.bincount(high[np.unique(choose(high, most, random))]).tolist() == sizes


def test_tomek_links_equal_a_search_of_all_pairs():
    random = np.random.default_rng(0)
    points, high = random.normal(size=(150, 3)), random.random(150) < 0.7
    nearest = [
        min((j for j in range(150) if j != i), key=lambda j: np.linalg.norm(points[j] - point))
        for i, point in enumerate(points)
    ]
    gone = {i for i, j in enumerate(nearest) if high[i] and not high[j] and nearest[j] == i}
    assert gone == set(range(150)) - set(sampling.without_tomek_links(points, high)) != set()


def test_pruning_keeps_only_the_splits_that_lessen_errors():
    left, right = np.array([1, 2, -1, -1, 5, -1, -1]), np.array([4, 3, -1, -1, 6, -1, -1])
    assert pruned(left, right, np.array([9, 2, 1, 1, 4, 1, 1])).tolist() == [0, 1, 1, 1, 4, 5, 6]
    assert pruned(left, right, np.array([4, 2, 1, 1, 4, 1, 1])).tolist() == [0] * 7


@pytest.mark.parametrize("seed", range(3))
def test_metrics_equal_scikit_learns(seed):
    random = np.random.default_rng(seed)
    p_high = random.beta(2, 1, 2000).round(seed + 1)
    high, cassette = random.random(2000) < p_high, random.random(2000) < 0.3
    row = evaluate(high, p_high, cassette, Models())
    assert row["roc_auc"] == pytest.approx(metrics.roc_auc_score(high, p_high))
    on_cassettes = metrics.roc_auc_score(high[cassette], p_high[cassette])
    assert row["cassette_roc_auc"] == pytest.approx(on_cassettes)
    assert row["average_precision"] == pytest.approx(
        metrics.average_precision_score(~high, -p_high)
    )
    assert row["brier_score"] == pytest.approx(metrics.brier_score_loss(high, p_high))
    theirs = set(zip(*metrics.roc_curve(~high, -p_high, drop_intermediate=False)[:2], strict=True))
    assert {(0, 0), (1, 1)} < {(p["fp_rate"], p["tp_rate"]) for p in row["roc_curve"]} <= theirs
    for tenth in row["calibration_curve"]:
        members = np.minimum(np.floor(p_high * 10), 9) == tenth["bin"]
        assert tenth["share_high"] == pytest.approx(high[members].mean())


@pytest.mark.parametrize("equal", [False, True])
def test_t_tests_equal_scipys(equal):
    values, high = table(0, exons=2500, missing=0.05)
    values = np.vstack([values, np.full((1, 2500), 0.1), np.full((1, 2500), np.nan)])
    _, features = study_of(values, high)
    found = t_tests(features, 0, np.arange(2500), high, equal)
    expected = stats.ttest_ind(
        values[:8, high], values[:8, ~high], axis=1, equal_var=equal, nan_policy="omit"
    )
    assert found["t"][:8] == pytest.approx(expected.statistic)
    assert found["q_value"][:8] == pytest.approx(stats.false_discovery_control(expected.pvalue))
    assert found["mean_low"][:8] == pytest.approx(np.nanmean(values[:8, ~high], axis=1))
    assert np.isnan(found["p_value"][8:]).all()


def test_tissue_distances_use_the_exons_measured_in_both():
    random = np.random.default_rng(0)
    eil = np.where(random.random((3, 50)) < 0.2, np.nan, random.random((3, 50)))
    found = tissue_distances(eil)
    for pair, (one, other) in enumerate((a, b) for a in eil for b in eil):
        both = np.isfinite(one + other)
        rms = np.sqrt(np.mean((one - other)[both] ** 2))
        expected = both.sum(), rms, np.corrcoef(one[both], other[both])[0, 1]
        assert [column[pair] for column in found.values()] == pytest.approx(expected, abs=1e-6)
