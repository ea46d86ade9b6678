import math
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from spliceql.models.inclusion.discretise import mdl_cuts, plain_cuts
from spliceql.models.inclusion.k2 import k2_scores
from spliceql.models.inclusion.network import CLASS, Network, bins_of
from spliceql.models.odds import sigmoid
from tests.models.tables import names_of, table


def entropy(pairs):
    shares = [n / len(pairs) for n in Counter(high for _, high in pairs).values()]
    return -sum(share * math.log2(share) for share in shares), len(shares)


def naive_cuts(pairs):
    """Fayyad and Irani's rule as their paper states it, on sorted (value, class) pairs."""
    n = len(pairs)
    splits = [i for i in range(1, n) if pairs[i - 1][0] < pairs[i][0]]
    if not splits:
        return []
    left = {i: (i * entropy(pairs[:i])[0] + (n - i) * entropy(pairs[i:])[0]) / n for i in splits}
    i = min(splits, key=lambda i: round(left[i], 11))
    (e, k), (e1, k1), (e2, k2) = entropy(pairs), entropy(pairs[:i]), entropy(pairs[i:])
    delta = math.log2(3**k - 2) - (k * e - k1 * e1 - k2 * e2)
    if e - left[i] <= (math.log2(n - 1) + delta) / n:
        return []
    return [*naive_cuts(pairs[:i]), (pairs[i - 1][0] + pairs[i][0]) / 2, *naive_cuts(pairs[i:])]


def fitted(values, high, max_parents):
    cuts = mdl_cuts(values, high)
    return Network.fit(names_of(values), values, high, cuts, 0.7, max_parents, 0.5)


def columns(values):
    return dict(zip(names_of(values), values, strict=True))


def binned(network, values):
    found = columns(values)
    return pd.DataFrame(
        {
            node.name: [f"bin{k}" for k in bins_of(found[node.name], node.cuts, node.usual_bin)]
            for node in network.nodes
        }
    )


@pytest.mark.parametrize("seed", range(4))
def test_mdl_cuts_equal_the_naive_rule(seed):
    values, high = table(seed, exons=200, missing=0.05)
    values[0] = np.where(high, 0, np.sign(values[0])) + values[1] / 16  # needs two cuts
    found = mdl_cuts(values, high)
    for row, cuts in zip(values, found, strict=True):
        pairs = sorted((float(v), bool(h)) for v, h in zip(row, high, strict=True) if v == v)
        assert cuts.tolist() == naive_cuts(pairs)
    assert {0, 2} <= {len(cuts) for cuts in found}


def test_constant_and_missing_features_get_no_cut():
    values = np.array([[1.0] * 6, [np.nan] * 6, [0, 1, 2, 3, np.nan, 4]], np.float32)
    assert [len(cuts) for cuts in mdl_cuts(values[:2], np.arange(6) > 2)] == [0, 0]
    assert [cuts.tolist() for cuts in plain_cuts(values, 4)] == [[], [], [1, 2, 3]]


def test_a_value_on_a_cut_is_in_the_lower_bin():
    assert bins_of(np.array([0, 1, 1.5, 2, 3, np.nan]), np.array([1.0, 2.0]), 1).tolist() == [
        0, 0, 1, 1, 2, 1,
    ]  # fmt: skip


def test_k2_score_equals_pgmpys():
    from pgmpy.structure_score import K2

    random = np.random.default_rng(0)
    parents = random.integers(3, size=(2, 300))
    child = (parents[0] + random.integers(2, size=300)) % 3
    score = K2(pd.DataFrame({"a": parents[0], "b": parents[1], "x": child}).astype(str))
    expected = [score.local_score("x", given) for given in (("a",), ("b",), ("a", "b"))]
    settings = np.vstack([parents, parents[0] * 3 + parents[1]])
    assert k2_scores(settings, child, 3, 1.0) == pytest.approx(expected)


@pytest.mark.parametrize("max_parents", [1, 10])
def test_tables_and_predictions_equal_pgmpys(max_parents):
    from pgmpy.inference import VariableElimination
    from pgmpy.parameter_estimator import DiscreteBayesianEstimator

    values, high = table(1, missing=0.02)
    network = fitted(values, high, max_parents)
    assert any(node.parents for node in network.nodes) == (max_parents > 1)
    model, frame = network.to_pgmpy(), binned(network, values)
    estimator = DiscreteBayesianEstimator(prior_type="dirichlet", pseudo_counts=0.5)
    refitted = model.copy().fit(frame.assign(**{CLASS: np.where(high, "high", "low")}), estimator)
    for node in network.nodes:
        theirs = refitted.get_cpds(node.name)
        assert theirs.to_factor() == model.get_cpds(node.name).to_factor()
    inference = VariableElimination(model)
    expected = [
        inference.query([CLASS], row, show_progress=False).get_value(inclusion="high")
        for row in frame.head(20).to_dict("records")
    ]
    assert sigmoid(network.log_odds(columns(values), len(high)))[:20] == pytest.approx(expected)


def test_a_network_survives_storage_as_rows():
    values, high = table(2, missing=0.02)
    network = fitted(values, high, 10)
    restored = Network.from_rows(network.rows()[::-1])
    before, after = (n.log_odds(columns(values), len(high)) for n in (network, restored))
    assert before.tolist() == after.tolist()


def test_bif_holds_any_feature_name():
    from pgmpy.readwrite import BIFReader, BIFWriter

    values, high = table(3)
    names = [f"my {{feature}}, no. {row}" for row in range(len(values))]
    network = Network.fit(names, values, high, mdl_cuts(values, high), 0.7, 10, 0.5)
    model = network.to_pgmpy()
    read = BIFReader(string=str(BIFWriter(model))).get_model()
    assert set(read.edges) == set(model.edges)
    for cpd in model.get_cpds():
        assert read.get_cpds(cpd.variable).to_factor() == cpd.to_factor()
