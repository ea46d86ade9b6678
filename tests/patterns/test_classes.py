"""Every class against its twin: which patterns there are, their counts, and their ranking."""

from itertools import combinations, product

import numpy as np
import pytest

import spliceql
from spliceql.bases import Sequences
from spliceql.features.patterns import counting, words
from spliceql.features.patterns.classes import Alphabet, Degenerate, Mismatch, Numerical
from tests.patterns import naive

FAMILIES = {
    "degenerate": (lambda: Degenerate(3, 12), lambda: naive.degenerate(3, 12)),
    "mismatch": (lambda: Mismatch(4, range(3)), lambda: naive.mismatch(4, range(3))),
    "alphabet": (lambda: Alphabet(5), lambda: naive.alphabet(5)),
}
LARGE = [
    lambda: Degenerate(6, 4),
    lambda: Degenerate(8, 2),
    lambda: Mismatch(8, range(1, 3)),
    lambda: Alphabet(8),
    lambda: Numerical(6, 6),
]


@pytest.mark.parametrize("name", FAMILIES)
def test_a_family_is_every_pattern_of_its_class_once(name):
    family, twin = (make() for make in FAMILIES[name])
    assert sorted(family[i].text for i in range(len(family))) == sorted(twin)


def test_the_size_of_a_search_is_known_without_listing_it():
    assert Degenerate.size(6, 4) == len(Degenerate(6, 4)) == 209_920
    assert Degenerate.size(4, 9) == len(naive.degenerate(4, 9))


def test_numerical_patterns_cover_all_values_and_thresholds_once():
    windows = ["".join(word) for word in product("ACGT", repeat=3)]

    def matched(pattern):
        return tuple(naive.holds(pattern, window) for window in windows)

    family = Numerical(3, 3)
    ours = sorted(matched(family[i].text) for i in range(len(family)))
    assert ours == sorted({matched(pattern) for pattern in naive.numerical(3, 3)})


@pytest.mark.parametrize("make", [make for make, _ in FAMILIES.values()] + LARGE)
@pytest.mark.parametrize("with_n", [True, False])
def test_counts_equal_a_sliding_window(make, with_n):
    random, family = np.random.default_rng(1), make()
    texts = naive.untidy_sequences(random, 140, longest=40)
    texts = texts if with_n else [text.replace("N", "").replace("R", "") for text in texts]
    sequences = Sequences.from_strings(texts)
    (held,) = counting.count_all([family], sequences, "presence")
    (occurring,) = counting.count_all([family], sequences, "frequency")
    chosen = [0, len(family) - 1, *random.choice(len(family), 10)]
    chosen += list(random.choice(np.flatnonzero(held), 20))
    patterns = [family[index] for index in chosen]
    twin = np.array([[len(naive.starts(p.text, text)) for text in texts] for p in patterns])
    assert (held[chosen] == (twin > 0).sum(1)).all()
    assert (occurring[chosen] == twin.sum(1)).all()
    assert (counting.matches(patterns, sequences, "presence") == (twin > 0)).all()
    assert (counting.matches(patterns, sequences, "frequency") == twin).all()


def test_shorter_words_follow_from_the_longest():
    sequences = Sequences.from_strings(naive.untidy_sequences(np.random.default_rng(4), 200, 9))
    ((_, derived),) = words.presence_tables(sequences, [2, 5])
    for length in range(2, 5):
        ((_, direct),) = words.presence_tables(sequences, [length])
        assert (derived[length] == direct[length]).all()


def test_blocks_do_not_change_the_counts(monkeypatch):
    sequences = Sequences.from_strings(naive.untidy_sequences(np.random.default_rng(2), 333))
    family = Mismatch(4, range(2))

    def counted():
        each = counting.presence([family[7], family[300]], sequences)
        totals = [counting.count_all([family], sequences, s)[0] for s in ("presence", "frequency")]
        return np.concatenate([each.ravel(), *totals])

    whole = counted()
    monkeypatch.setattr(words, "_MOST_COLUMNS", 2)
    assert (counted() == whole).all()


@pytest.mark.parametrize("score", ["presence", "frequency"])
def test_the_papers_leaders_are_those_of_a_plain_ranking(score):
    random = np.random.default_rng(3)
    sides = naive.untidy_sequences(random, 15), naive.untidy_sequences(random, 22)
    small = {"min_length": 3, "max_length": 3, "window": 3, "max_value": 2}
    found = spliceql.patterns(*sides, score=score, **small)

    def rate(pattern, texts):
        if score == "presence":
            return naive.count(pattern, texts) / len(texts)
        return sum(len(naive.starts(pattern, text)) for text in texts) / len("".join(texts))

    def contrast(pattern):
        return rate(pattern, sides[0]) - rate(pattern, sides[1])

    for row in found.itertuples():
        assert (row.positives, row.negatives) == tuple(naive.count(row.pattern, s) for s in sides)
        assert row.contrast == pytest.approx(contrast(row.pattern))
    numerical = Numerical(3, 2)
    for sign in (1, -1):
        leaders = found[found.paper_rank.notna() & (sign * found.contrast > 0)]
        singles = leaders.pattern[leaders.pattern_class != "composite"]
        pairs = [f"{a} {op} {b}" for a, b in combinations(singles, 2) for op in ("AND", "OR")]
        for name, every in {
            "degenerate": naive.degenerate(3, 4),
            "mismatch": naive.mismatch(3, [1]),
            "alphabet": naive.alphabet(3),
            "numerical": [numerical[i].text for i in range(len(numerical))],
            "composite": pairs if score == "presence" else [],
        }.items():
            best = sorted((sign * contrast(pattern) for pattern in every), reverse=True)[:3]
            ours = leaders[leaders.pattern_class == name].sort_values("paper_rank")
            assert list(sign * ours.contrast) == pytest.approx(best), name


def test_a_logo_is_made_of_the_matched_sites():
    family = Mismatch(3, range(1, 2))
    pattern = next(family[i] for i in range(len(family)) if family[i].text == "ACG~1")
    sequences = Sequences.from_strings(["ACGACT", "NCG", "TTTT"])
    ((sites, logo),) = counting.site_profiles([pattern], sequences)
    assert sites == 3
    assert logo == pytest.approx(
        np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 2 / 3, 1 / 3]]), abs=1e-5
    )
