"""Each kernel beside a slow, plain twin."""

import numpy as np
import pytest

from spliceql.bases import encode
from spliceql.features import exon_context as context
from spliceql.features import maxent
from spliceql.features.alleles import Alleles
from spliceql.features.exon_words import ENTRIES, EXON_WEIGHTS, MISSING, REACH, WINDOWS, sum_words
from spliceql.models.effects import EffectModel

PAIRS = {"CG": context.STRONG_PAIR, "AT": context.WEAK_PAIR, "GT": context.WOBBLE}


def naive_sum(up, exon, down, name, table):
    window, whole, total = WINDOWS[name], up + exon + down, 0
    low, high = (len(up), len(up + exon)) if window.is_exonic else (0, len(whole))
    for place, weight in enumerate(window.weights):
        at = len(up) + window.site * len(exon) + window.first + window.step * place
        word = whole[at : at + window.length]
        if low <= at <= high - window.length and "N" not in word:
            number = int(word.translate(str.maketrans("ACGT", "0123")), 4)
            total += weight * table[ENTRIES[name]][number + window.is_positional * place * 16]
    return total


def naive_rivals(up, exon, down):
    whole, start, end = up + exon + down, len(up), len(up + exon)
    places, odds = np.arange(len(whole) + 1), [0, 0, 0, 0]
    acceptors, donors = (f(encode(whole), places) for f in (maxent.acceptors_at, maxent.donors_at))
    weights = dict(enumerate(context.RIVAL_WEIGHTS))
    for at in places:
        if whole[at - 2 : at] == "AG" and start != at < end and acceptors[at] > 0:
            odds[int(at > start)] += weights.get(abs(at - start), 0) * 2 ** acceptors[at]
        if whole[at : at + 2] == "GT" and start < at != end and donors[at] > 0:
            odds[2 + (at < end)] += weights.get(abs(at - end), 0) * 2 ** donors[at]
    return odds


def naive_hairpins(up, exon, down):
    up = up[-context.HAIRPIN_FLANK :]
    bases, weights = up + exon + down[: context.HAIRPIN_FLANK], dict(enumerate(EXON_WEIGHTS))
    total = 0
    for last in range(len(bases)):
        best = 0
        for first in range(max(last - context.LONGEST_SPAN, 0), last):
            i, j, energy = first, last, 0
            while j - i >= context.SHORTEST_SPAN:
                energy += PAIRS.get("".join(sorted(bases[i] + bases[j])), context.MISMATCH)
                best = max(best, energy - int(context.LOOP[j - i - 1]))
                i, j = i + 1, j - 1
        total += best * sum(weights.get(abs(last - at), 0) for at in (len(up), len(up + exon)))
    return total / 100


def test_word_sums(awkward):
    strings, alleles = awkward
    tables = np.vstack([np.random.default_rng(1).normal(size=(MISSING, 2)), [0, 0]])
    expected = [
        [[naive_sum(*parts, name, table) for parts in strings] for name in WINDOWS]
        for table in tables.T
    ]
    many = np.tile(np.arange(len(alleles)), 5)  # more than one chunk
    assert sum_words(alleles.take(many), tables) == pytest.approx(np.array(expected)[..., many])


def test_the_furthest_words_end_at_the_reach():
    up, down = WINDOWS["up"], WINDOWS["down"]
    assert up.first - (len(up.weights) - 1) == -REACH
    assert down.first + len(down.weights) - 1 + down.length == REACH


def test_rivals(awkward):
    strings, alleles = awkward
    expected = np.array([naive_rivals(*parts) for parts in strings])
    assert expected.any(axis=0).all()
    assert pytest.approx(expected) == context.rival_odds(alleles).T


def test_hairpins(awkward):
    strings, alleles = awkward
    expected = [naive_hairpins(*parts) for parts in strings[:30]]
    assert np.count_nonzero(expected) > 10
    assert context.hairpins(alleles)[:30] == pytest.approx(expected)


def test_a_site_with_missing_bases_scores_as_a_typical_one():
    alleles = Alleles.from_parts(["", "NNAG"], ["NNNNNN", "NNNCAG"], ["", "GTAAGT"])
    acceptors, donors = context.site_bits(alleles)
    assert acceptors == pytest.approx([8.58, 8.58], abs=0.01)
    assert donors == pytest.approx([8.99, 10.86], abs=0.01)


def test_trees():
    risk = EffectModel.load().risk
    low, high = risk.bounds
    inputs = np.random.default_rng(2).normal((low + high) / 2, (high - low) / 2, (20, len(low)))
    for row, found in zip(inputs, risk.predict(inputs.T), strict=True):
        row = np.clip(row, low, high)
        expected = np.append(row, 1) @ risk.linear
        for asked, thresholds, leaves in zip(risk.asked, risk.thresholds, risk.leaves, strict=True):
            expected += leaves[int("".join(str(int(x)) for x in row[asked] > thresholds), 2)]
        assert found == pytest.approx(expected)
