import random

import numpy as np
import pytest
from pytest import approx

from spliceql.bases import Sequences
from spliceql.features.alleles import Edits, apply_edits
from spliceql.pipeline.feature_source import FeatureSource
from tests.features import naive
from tests.features.world import TISSUES, records


@pytest.fixture(scope="module")
def source(project):
    return FeatureSource(project._job())


def edits_of(alleles):
    """Each allele is an exon's id and its edits: (position, bases replaced, new bases)."""
    ids = sorted({name for name, _ in alleles}, reverse=True)
    rows = [(number, *edit) for number, (_, edits) in enumerate(alleles) for edit in edits]
    numbers = (np.array([row[i] for row in rows], np.int64) for i in range(3))
    edits = Edits(*numbers, Sequences.from_strings(row[3] for row in rows))
    return ids, np.array([ids.index(name) for name, _ in alleles]), edits


def features_of(source, alleles):
    return source.alleles(*edits_of(alleles))[1]


def random_edit(rng, exon):
    """As a VCF spells it. Indels keep clear of the exon's edges, whose moves have other tests."""
    inside = [base for base in exon.bases if base.region]
    own = [base.at for base in inside if base.region == "exon"]
    base = rng.choice(rng.choice([inside, [b for b in inside if abs(b.at - own[0]) < 30]]))
    letters = "".join(rng.choices("ACGT", k=rng.randint(1, 5)))
    near = [other for other in inside if abs(other.at - base.at) <= 10]
    if len(near) < 21 or min(abs(base.at - own[0]), abs(base.at - own[-1])) < 12:
        return base.at, 1, letters[0]
    return rng.choice(
        [
            (base.at, 1, letters[0]),
            (base.at, len(letters), letters),
            (base.at, 1, base.letter + letters),
            (base.at, 1 + len(letters), base.letter),
        ]
    )


def test_an_allele_with_no_edit_is_its_row_of_exon_features(project, source):
    rows = records(project, "from exon_features where tissue like 'o%'")
    found = features_of(source, [(row["exon_id"], []) for row in rows])
    names = source.names.measures + source.names.scores
    expected = np.array([[row[name] for name in names] for row in rows], float)
    weights = np.tile(source.weights([TISSUES[1]])[0], 5)
    np.testing.assert_array_equal(np.hstack([found.measures, found.signed * weights]), expected)


def test_edits_that_change_nothing(world, source):
    alleles = [
        (name, [(base.at, 1, base.letter)])
        for name, exon in world.exons.items()
        for base in exon.bases[::40]
    ]
    alleles += [(name, [(exon.bases[0].at - 9, 5, "A")]) for name, exon in world.exons.items()]
    found, expected = features_of(source, alleles), source.exons([name for name, _ in alleles])
    for part in ("measures", "signed", "unsigned"):
        np.testing.assert_array_equal(getattr(found, part), getattr(expected, part))


def test_edited_alleles_equal_a_fresh_count(world, source, motifs, contrast, means):
    rng, alleles = random.Random(0), []
    for name, exon in [*world.exons.items()] * 5:
        edits = sorted(random_edit(rng, exon) for _ in range(rng.choice([1, 1, 4])))
        apart = [e for i, e in enumerate(edits) if i == 0 or e[0] - edits[i - 1][0] > 12]
        alleles.append((name, apart))
    found = features_of(source, alleles)
    reference = source.exons([name for name, _ in alleles])
    changed = (found.unsigned != reference.unsigned).reshape(len(alleles), 5, -1)
    assert changed.any(axis=(0, 2)).all()
    np.testing.assert_array_equal(found.measures[:, 5:], reference.measures[:, 5:])
    for row, (name, edits) in enumerate(alleles):
        exon = world.exons[name]
        exon_weight = exon.exon_weight(means)
        for edit in edits:
            exon = exon.edited(*edit)
        assert found.measures[row, :5] == approx(np.array(exon.measures(), float), nan_ok=True)
        sums = exon.sums(motifs, contrast, means, exon_weight)
        for matrix, expected in zip((found.signed, found.unsigned), sums, strict=True):
            ordered = [expected[column] for column in source.names.scores]
            np.testing.assert_allclose(matrix[row], ordered, rtol=1e-5, atol=1e-5)


def test_edits_over_the_end_of_a_region(world, source, motifs, contrast, means):
    alleles = []
    for name, exon in world.exons.items():
        for left, right in zip(exon.bases[25:-25], exon.bases[26:], strict=False):
            if (left.region is None) != (right.region is None):
                alleles.append((name, [(left.at - 3, 8, "TCTTTCTT")]))
    found = features_of(source, alleles)
    assert len(alleles) > 8
    for row, (name, [edit]) in enumerate(alleles):
        exon = world.exons[name]
        _, expected = exon.edited(*edit).sums(motifs, contrast, means, exon.exon_weight(means))
        assert found.unsigned[row] == approx([expected[n] for n in source.names.scores], abs=1e-5)


def test_deletions_of_any_size(world, source):
    rng, alleles = random.Random(0), []
    for name, exon in [*world.exons.items()] * 20:
        first = rng.choice(exon.bases).at - 30
        alleles.append((name, [(first, rng.randint(1, 900), rng.choice(["", "A"]))]))
    found = features_of(source, alleles)
    assert np.isfinite(found.signed).all()
    lengths = found.measures[:, source.names.measures.index("exon_length")]
    ids, exon, edits = edits_of(alleles)
    regions = source.regions(ids)
    edited = apply_edits(source.weighed(regions).alleles, exon, regions.localise(exon, edits))
    np.testing.assert_array_equal(lengths, edited.exon_end - edited.exon_start)
    assert (lengths == 0).any()
    in_exon = found.unsigned.reshape(len(alleles), 5, -1)[:, naive.REGIONS.index("exon")]
    assert not in_exon[lengths == 0].any()


def test_overlapping_edits_leave_the_reference(world, source):
    name, exon = next(iter(world.exons.items()))
    at = exon.bases[60].at
    found = features_of(source, [(name, [(at, 9, ""), (at + 3, 9, "")])])
    np.testing.assert_array_equal(found.signed, source.exons([name]).signed)
