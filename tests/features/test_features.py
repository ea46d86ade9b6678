import math
from collections import Counter
from statistics import fmean

import pytest
from pytest import approx

from spliceql.errors import SpliceqlError
from tests.features import naive
from tests.features.world import TISSUES, exon_id, records

MEASURES = ["acceptor_score", "donor_score", "exon_length", "up_intron_length"]
MEASURES += ["down_intron_length"]
T = {("left_lung", "RBFOX1"): 0, ("left_lung", "PTBP1"): 30, ("skin", "RBFOX1"): 5}
T |= {(TISSUES[1], "RBFOX1"): 80, (TISSUES[1], "PTBP1"): 2}


def assert_scores(project, world, motifs, contrast, means):
    rows = records(project, "from exon_features")
    assert len(rows) == len(world.exons) * 4
    expected = {
        name: exon.sums(motifs, contrast, means, exon.exon_weight(means))[0]
        for name, exon in world.exons.items()
    }
    for row in rows:
        scores = {name: value for name, value in row.items() if "__" in name}
        signed = expected[row["exon_id"]]
        assert signed.keys() <= scores.keys()
        weighed = {n: signed[n] * T.get((row["tissue"], n.split("__")[0]), 1) for n in scores}
        assert scores == approx(weighed, rel=1e-5, abs=1e-5)


def test_regions(project, world):
    rows = records(project, "from regions")
    assert len(rows) == 5 * len(world.exons)
    for row in rows:
        bases = world.exons[row["exon_id"]].bases
        expected = [base.at for base in bases if base.region == row["region"]]
        assert list(range(row["chrom_start"], row["chrom_end"])) == expected


def test_sites_lengths_and_conservation(project, world):
    for row in records(project, "from exon_features where tissue = 'skin'"):
        exon = world.exons[row["exon_id"]]
        assert [row[name] for name in MEASURES] == approx(exon.measures())
        for region in naive.REGIONS:
            values = exon.values(region)
            assert row[f"{region}_conservation"] == approx(fmean(values) if values else None)
    for row in records(project, "from conservation"):
        exon = world.exons[row["exon_id"]]
        size = sum(base.region == row["region"] for base in exon.bases)
        assert row["covered"] == approx(len(exon.values(row["region"])) / size if size else None)


def test_hits_and_the_overlap_rule(project, world, motifs, means):
    expected = {
        (name, region, motif["motif_id"], min(base.at for base in bases.values())): (
            is_scored,
            approx(fmean(naive.weight(base, means) for base in bases.values()), rel=1e-5),
        )
        for name, exon in world.exons.items()
        for region in naive.REGIONS
        for motif, bases, is_scored in exon.hits(region, motifs)
    }
    query = "select exon_id, region, motif_id, chrom_start, is_scored, conservation from motif_hits"
    rows = project.sql(query).fetchall()
    assert len(rows) == len(expected)
    assert {row[:4]: row[4:] for row in rows} == expected
    assert Counter(row[4] for row in rows)[False] > 20


def test_contrast(project, contrast):
    found = dict(project.sql("select motif_id, contrast from motif_contrast").fetchall())
    assert found == approx(contrast)


def test_scores(project, world, motifs, contrast, means):
    assert_scores(project, world, motifs, contrast, means)


def test_long_scores_equal_wide_ones(project):
    wide = {(row["exon_id"], row["tissue"]): row for row in records(project, "from exon_features")}
    long = records(project, "from motif_scores")
    assert len(long) == sum("__" in name for row in wide.values() for name in row)
    for row in long:
        column = f"{row['motif_group']}__{row['region']}"
        assert row["score"] == wide[row["exon_id"], row["tissue"]][column]


def test_factor_expression(project):
    query = "select tissue, relative_expression from group_weights where motif_group = 'RBFOX1'"
    assert dict(project.sql(query).fetchall()) == approx(
        {"left_lung": math.log2(1 / 6), TISSUES[1]: math.log2(81 / 6), "skin": 0, "heart": 0}
    )


def test_a_track_outside_0_to_1_gives_means_but_no_weights(world, motifs, contrast, tmp_path):
    name, lines = world.files()["conservation"]
    lines = ["\t-".join(line.rsplit("\t", 1)) for line in lines]
    project = world.project(tmp_path, "exon_features", conservation=(name, lines))
    assert_scores(project, world, motifs, contrast, None)
    assert project.sql("select max(exon_conservation) from exon_features").fetchall()[0][0] < 0


def test_mirroring_the_genome_changes_no_feature(project, world, tmp_path):
    mirror = world.mirrored()
    ids = {exon_id(*a[:4]): exon_id(*b[:4]) for a, b in zip(mirror.spans, world.spans, strict=True)}
    rows = records(mirror.project(tmp_path, "exon_features"), "from exon_features")
    found = {(ids[row.pop("exon_id")], row["tissue"]): row for row in rows}
    rows = records(project, "from exon_features")
    assert found == {(row.pop("exon_id"), row["tissue"]): row for row in rows}


def test_a_table_and_a_genome_are_enough(world, tmp_path):
    without = ("annotation", "expression", "conservation", "motifs")
    project = world.project(tmp_path, "exon_features", "motif_scores", without=without)
    assert project.sql("select distinct contrast from motif_contrast").fetchall() == [(0,)]
    assert project.sql("select max(hits) from motif_scores").fetchall()[0][0] >= 1
    assert len(records(project, "from exon_features")) == 2 * len(world.exons)


def test_features_need_no_inclusion_data(project, world, tmp_path):
    bare = world.project(tmp_path, "exon_features", without=("psi", "expression", "conservation"))
    rows = records(bare, "from exon_features")
    assert [row["tissue"] for row in rows] == [None] * (len(world.exons) - 2)
    for row in rows:
        assert [row[name] for name in MEASURES] == approx(world.exons[row["exon_id"]].measures())


def test_no_internal_exon(world, tmp_path):
    name, lines = world.files()["annotation"]
    bare = world.project(tmp_path, "exon_features", without=("psi",), annotation=(name, lines[:2]))
    with pytest.raises(SpliceqlError, match="no internal or table-listed exon"):
        bare.sql("from exon_features")


def test_every_block_of_the_real_study_has_its_own_sums(study):
    [(exons, wrong)] = study.sql(
        """
        with some_exons as (select distinct exon_id from regions where allele_id % 997 = 0),
        counted as (
            select exon_id, region, motif_group, count(*) as hits
            from motif_hits semi join some_exons using (exon_id) where is_scored group by all
        ),
        stored as (
            from motif_scores semi join some_exons using (exon_id)
            where tissue = 'brain' and hits > 0
        )
        select count(distinct exon_id), count(*) filter (counted.hits is distinct from stored.hits)
        from counted full join stored using (exon_id, region, motif_group)
        """
    ).fetchall()
    assert exons > 16
    assert wrong == 0
