"""The thesis used Weka. On the same table, ours must give its cuts, probabilities and ranking."""

import re
import subprocess

import numpy as np
import pytest

from benchmarks.models import HAS_WEKA, JAVA, bayes_net, write_arff
from spliceql.models.inclusion.discretise import mdl_cuts
from spliceql.models.inclusion.statistics import chi_squares
from spliceql.models.inclusion.thesis import Learner
from spliceql.models.odds import sigmoid
from spliceql.settings.models import Models
from tests.models.tables import study_of, table

pytestmark = pytest.mark.skipif(not HAS_WEKA, reason="Weka is not installed")


def weka(folder, values, high, name, *options):
    path = write_arff(folder / "table.arff", values, high)
    command = [*JAVA, name, "-i", path, "-c", "1", *options]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_cuts(tmp_path):
    values, high = table(0, exons=1500, features=60, missing=0.03)
    said = weka(tmp_path, values, high, "weka.filters.supervised.attribute.Discretize")
    lines = re.findall(r"@attribute f\d+ (.*)", said)
    theirs = [[float(cut) for cut in re.findall(r"\((-?[\d.]+)-", line)] for line in lines]
    assert sum(map(len, theirs)) > 100
    for ours, expected in zip(mdl_cuts(values, high), theirs, strict=True):
        assert ours == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("max_parents", [1, 10])
def test_probabilities(tmp_path, max_parents):
    values, high = table(1, exons=600, features=30, missing=0.03)
    values = values[:12]  # the weaker ones, so that probabilities are not all 0 or 1
    classify = "weka.filters.supervised.attribute.AddClassification"
    model = " ".join(bayes_net(max_parents))
    said = weka(tmp_path, values, high, classify, "-distribution", "-W", model)
    theirs = [float(line.rpartition(",")[2]) for line in said.partition("@data")[2].split()]
    _, features = study_of(values, high)
    learner = Learner(f"bayes{max_parents}", features, 0, Models(sampling="unsampled"))
    network = learner.network(np.arange(len(high)), high)
    assert any(node.parents for node in network.nodes) == (max_parents > 1)
    ours = sigmoid(network.log_odds(features.named(0, features.names), len(high)))
    assert ours == pytest.approx(theirs, abs=1e-6)


def test_chi_square(tmp_path):
    values, high = table(2)
    said = weka(tmp_path, values, high, "weka.attributeSelection.ChiSquaredAttributeEval")
    theirs = {int(row): float(score) for score, row in re.findall(r"([\d.]+) +\d+ f(\d+)", said)}
    expected = [theirs[row] for row in range(len(values))]
    assert chi_squares(values, high)["chi_square"] == pytest.approx(expected, abs=1e-3)
