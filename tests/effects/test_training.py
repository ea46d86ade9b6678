import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from spliceql import score_sequences
from spliceql.features.exon_words import MISSING, sum_words
from spliceql.models.effects import EffectModel
from spliceql.models.effects.training import boosting, regression
from spliceql.models.effects.training.assays import FOLDS, Assays
from spliceql.models.effects.training.groundwork import Groundwork
from spliceql.models.effects.training.joint import Joint


def test_training_and_scoring_read_the_same_words(awkward):
    _, alleles = awkward
    tables = EffectModel.load().strength.words
    expected = sum_words(alleles, tables).sum(axis=1).T
    assert regression.word_matrix(alleles) @ tables == pytest.approx(expected)


def test_regression_is_ridge_logistic_regression():
    random = np.random.default_rng(0)
    columns = random.normal(size=(300, 6))
    labels = random.random(300) < expit(columns.sum(axis=1))
    basis, loss = sparse.linalg.aslinearoperator(np.eye(4) / 2), regression.logistic(labels)
    found = np.concatenate(regression.fit(columns[:, :4], basis, columns[:, 4:], 0.5, loss))
    expected = LogisticRegression(C=0.25, fit_intercept=False, tol=1e-8).fit(columns, labels)
    assert found == pytest.approx(expected.coef_[0], abs=1e-3)


def test_boosting_finds_what_a_line_cannot(monkeypatch):
    monkeypatch.setattr(boosting, "TREES", 60)
    random = np.random.default_rng(0)
    inputs, firm = random.normal(size=(8, 6000)), random.normal(size=6000)
    truth = 2 * abs(inputs[3]) - 3
    labels = random.random(6000) < expit(truth - firm)
    risk = boosting.fit_risk(inputs[:, :5000], labels[:5000], firm[:5000], random)
    alone, _, slope = risk.predict(inputs[:, 5000:]).T
    assert np.corrcoef(alone, truth[5000:])[0, 1] > 0.9
    assert slope.mean() == pytest.approx(-1, abs=0.3)


def test_a_fit_ignores_the_measurements_of_other_folds(data, tmp_path):
    for path in (data / "assays").glob("*.tsv.gz"):
        pd.read_csv(path, sep="\t", nrows=120).to_csv(tmp_path / path.name, sep="\t")
    assays, spoilt = Assays.read(tmp_path), Assays.read(tmp_path)
    folds = assays.rows.groupby("gene")["fold"]
    assert folds.nunique().max() == 1 and folds.first().nunique() == FOLDS
    seen = (assays.rows["fold"] != 1).to_numpy()
    spoilt.rows.loc[~seen, ["measured", "disrupts", "ref_psi"]] = [-0.6, 1, 0.6]
    fitted = EffectModel.load().strength
    centre, (words, genomic) = regression.centring(np.ones(MISSING + 1)), fitted.words.T
    ground = Groundwork(centre, genomic, 0 * words + 1e-3 * (words > 0), 20, -2, genomic / 2)
    one, other = (Joint(given, ground).fit(seen) for given in (assays, spoilt))
    assert one.words[:, 0].any() and (one.words == other.words).all()


def test_the_shipped_model_on_the_gene_that_it_never_saw(data):
    path = data / "assays/smn1_exon7.tsv.gz"
    measured, scores = pd.read_csv(path, sep="\t")["delta_psi"], score_sequences(path)
    assert scores["delta_psi"].corr(measured, "spearman") > 0.6
    assert scores["p_disrupt"][measured < -0.5].min() > scores["p_disrupt"].quantile(0.85)
