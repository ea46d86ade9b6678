"""What is planted comes first, once, and under its own name."""

import numpy as np
import pytest

import spliceql
from benchmarks.pattern_accuracy import PLANTED, fixed, planted_trial
from spliceql.features.patterns.resemblance import KnownMotifs
from spliceql.features.patterns.search import Search
from spliceql.settings.patterns import Patterns
from spliceql.simulate.sequence_sets import plant

WORDS = {"classes": ["degenerate", "mismatch"], "degeneracy": 2}


@pytest.fixture(scope="module")
def search():
    return Search(Patterns())


def sets(*words, length=60, other_length=60):
    random = np.random.default_rng(0)
    positives, negatives = fixed(length, 0.5)(random, 600), fixed(other_length, 0.5)(random, 1200)
    for word, share in words:
        plant(random, positives, share, [word])
    return positives.strings(), negatives.strings()


def findings(found):
    return found[found.is_leading & found.is_significant]


@pytest.mark.parametrize("gc", [0.45, 0.52])
@pytest.mark.parametrize("pattern", PLANTED)
def test_a_planted_pattern_of_each_class_comes_first(search, pattern, gc):
    first = planted_trial(search, pattern, 0, gc)
    assert (first["pattern"], first["direction"]) == (pattern, "enriched")
    assert first["is_significant"]


def test_a_strong_motif_hides_no_weaker_one_and_each_is_one_finding():
    found = spliceql.patterns(*sets(("TGCATG", 0.15), ("CCTAGGAACT", 0.9)), **WORDS)
    long, short = findings(found).pattern[findings(found).direction == "enriched"]
    assert long in "CCTAGGAACT"
    assert short == "TGCATG"
    assert list(found["rank"]) == list(range(1, len(found) + 1))
    assert found.is_leading.is_monotonic_decreasing
    assert (found.finding == 1).sum() > 10


@pytest.mark.parametrize("score", ["presence", "frequency"])
def test_swapping_the_sides_turns_enriched_into_depleted(score):
    first = spliceql.patterns(*sets(("TGCATG", 0.2))[::-1], score=score, **WORDS).iloc[0]
    assert (first.pattern, first.direction, first.is_significant) == ("TGCATG", "depleted", True)
    assert first.contrast < 0
    assert first.held_out_contrast < 0
    assert first.factors.startswith("RBFOX")


def test_a_composite_is_exported_as_its_parts(tmp_path):
    random = np.random.default_rng(0)
    positives, negatives = fixed(60, 0.5)(random, 600), fixed(60, 0.5)(random, 1200)
    plant(random, positives, 0.3, ["ACTAAC"], ["TGCATG"])
    plant(random, negatives, 0.3, ["ACTAAC", "TGCATG"])
    sides, table = (positives.strings(), negatives.strings()), tmp_path / "motifs.tsv"
    found = spliceql.patterns(*sides, motif_table=table, min_length=6, degeneracy=1)
    assert found.pattern[0] == "ACTAAC AND TGCATG"
    assert sorted(line[:6] for line in table.read_text().splitlines()[1:]) == ["ACTAAC", "TGCATG"]


def test_one_direction_can_be_asked_for():
    found = spliceql.patterns(*sets(("TGCATG", 0.2)), direction="depleted", max_length=4)
    assert set(found.direction) == {"depleted"}


def test_sets_with_no_length_in_common_are_still_compared():
    found = spliceql.patterns(*sets(("TGCATG", 0.3), length=120), **WORDS)
    assert list(findings(found).pattern) == ["TGCATG"]
    assert found.contrast.max() > found.contrast[0]  # the paper's leaders only follow length


def test_copies_of_a_sequence_are_counted_but_are_no_evidence():
    positives, negatives = sets()
    found = spliceql.patterns(positives[:30] * 20, negatives, **WORDS)
    assert (found.positives % 20 == 0).all()
    assert not found.is_significant.any()


def test_the_order_of_the_sequences_does_not_matter():
    positives, negatives = sets(("TGCATG", 0.2))
    found = spliceql.patterns(positives, negatives, max_length=4)
    assert (
        found.to_json()
        == spliceql.patterns(positives[::-1], negatives[::-1], max_length=4).to_json()
    )


def test_the_papers_way_ranks_by_contrast_and_tests_nothing():
    found = spliceql.patterns(*sets(("TGCATG", 0.3)), matched=False, **WORDS)
    assert found.p_value.isna().all()
    assert found.paper_rank.notna().all()
    assert found.contrast[found.is_leading].abs().is_monotonic_decreasing


@pytest.mark.parametrize(
    "sides",
    [
        (["ACGTACGT"], ["TTTTTTTT"]),
        (["AC"], ["G", ""]),
        (["ACGT", "ACGT"], ["ACGT"]),
        (["AAAAAA", "CC"], ["NNNNA"] * 3),
    ],
)
def test_tiny_sets_give_a_tally(sides):
    notes = []
    found = spliceql.patterns(*sides, note=notes.append, max_length=4)
    assert not found.is_significant.any()
    assert notes[0].startswith(f"{len(sides[0])} positives against {len(sides[1])} negatives")


@pytest.mark.parametrize(
    ("word", "factors"),
    [
        ("TGCATG", ["FOX"]),
        ("GCATGA", ["FOX"]),
        ("ATGCTA", ["MBNL"]),
        ("TTTTTT", []),
        ("CATGCA", []),
    ],
)
def test_resemblance(word, factors):
    known = KnownMotifs([("FOX", "TGCATG"), ("MBNL", "TGCT"), ("TRA2", "GAAGAA")])
    assert known.like(np.eye(4)[["ACGT".index(base) for base in word]]) == factors
