"""The test, the matching behind it, and the rate of false findings."""

from itertools import product
from math import log

import numpy as np
import pytest

from benchmarks.pattern_accuracy import NULLS, null_trial, varied
from spliceql.features.patterns.matching import Matcher, Side, split
from spliceql.features.patterns.search import Search
from spliceql.features.patterns.statistics import matched_p_value, multipliers, surprise
from spliceql.settings.patterns import Patterns


@pytest.mark.parametrize("shape", [(1, 1), (1, 2), (2, 1)])
@pytest.mark.parametrize("most", [1, 3])
@pytest.mark.parametrize("seed", range(4))
def test_the_p_value_is_that_of_every_relabelling(shape, most, seed):
    counts = np.random.default_rng(seed).integers(most + 1, size=(7, sum(shape)))
    relabelled = [[np.roll(row, k)[: shape[0]].sum() for k in range(sum(shape))] for row in counts]
    totals = np.array([sum(choice) for choice in product(*relabelled)])
    expected = (totals >= counts[:, : shape[0]].sum()).mean()
    assert matched_p_value(*np.hsplit(counts, [shape[0]])) == pytest.approx(expected)


def test_small_p_values_are_exact():
    assert matched_p_value(np.ones((100, 1)), np.zeros((100, 3))) == pytest.approx(
        4.0**-100, rel=1e-9, abs=0
    )


def test_surprise_is_half_the_g_statistic():
    def twin(a, n, b, m):
        rate = (a + b) / (n + m)
        cells = (a, n * rate), (n - a, n * (1 - rate)), (b, m * rate), (m - b, m * (1 - rate))
        return sum(o * log(o / e) for o, e in cells if o) * np.sign(a / n - b / m)

    hits, others = np.indices((6, 10)).reshape(2, -1)
    expected = [twin(a, 5, b, 9) for a, b in zip(hits, others, strict=True)]
    assert surprise(hits, 5, others, 9) == pytest.approx(expected, abs=1e-12)


def test_the_corrections_share_out_alpha():
    assert (1 / multipliers(57)).sum() == pytest.approx(1)


def test_a_gene_stays_in_one_half_and_a_place_counts_once():
    random = np.random.default_rng(0)
    places = [np.arange(n, dtype=np.uint64) // 2 for n in (200, 600)]
    genes = random.permutation(100).astype(np.uint64)
    sides = [Side({}, genes[own // 3], own) for own in places]
    halves = split(sides, 0.5)
    seen = [{g for s, m in zip(sides, half, strict=True) for g in s.genes[m]} for half in halves]
    assert not seen[0] & seen[1]
    assert sorted(np.concatenate([places[0][half[0]] for half in halves])) == list(range(100))
    assert abs(len(halves[1][0]) - 50) <= 3


@pytest.mark.parametrize("sizes", [(400, 4000), (4000, 400)])
def test_matched_sets_agree_in_length_and_gc(sizes):
    random = np.random.default_rng(0)
    drawn = varied(130, 0.55)(random, sizes[0]), varied(90, 0.45)(random, sizes[1])
    sides = [Side.of_sequences("r", sequences, 0) for sequences in drawn]
    matched = Matcher(sides, [side.independent() for side in sides], Patterns()).match(["r"])
    assert matched.sets > 200
    by_set = [
        np.array([(len(s), s.count("G") + s.count("C")) for s in side["r"].strings()])
        for side in (matched.positives, matched.negatives)
    ]
    members = np.hstack([side.reshape(matched.sets, -1, 2) for side in by_set])
    assert members.shape[1] > 2
    assert np.ptp(members[:, :, 0], axis=1).max() == 0
    assert np.ptp(members[:, :, 1], axis=1).max() <= 2


@pytest.mark.parametrize("score", ["presence", "frequency"])
def test_false_findings_stay_at_the_stated_rate(score):
    """Alphabet patterns follow GC most closely. At 5%, 60 runs give over 7 once in a hundred."""
    search = Search(Patterns(max_length=4, classes=["alphabet", "composite"], score=score))
    trials = enumerate(list(NULLS) * 12)
    assert sum(null_trial(search, name, seed, (400, 1200)) for seed, name in trials) <= 7
