"""A project stored in format version 1 must open, whole, in every later release.

The fixture is simulated. It is never written again: a new format adds a fixture of its own.
"""

import tarfile
from pathlib import Path

import duckdb
import pytest

import spliceql

FIXTURE = Path(__file__).parent / "format_1.tar.xz"


@pytest.fixture
def folder(tmp_path):
    with tarfile.open(FIXTURE) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "format_1"


@pytest.mark.parametrize("snapshot", [None, "released"])
def test_every_relation_has_the_rows_that_it_had(folder, snapshot):
    expected = [line.split() for line in (folder / "rows.txt").read_text().splitlines()]
    assert len(expected) > 80
    project = spliceql.open(folder, snapshot)
    for relation, rows in expected:
        assert project.sql(f"select count(*) from {relation}").fetchall() == [(int(rows),)]
    assert project.verify() > 50


def test_it_scores_and_refreshes(folder):
    project = spliceql.open(folder)
    query = "select variant_id from variant_effects order by delta_psi, variant_id limit 1"
    [(variant,)] = project.sql(query).fetchall()
    effects = project.score(variant, snapshot="released")
    assert effects.delta_psi.max() < -0.5
    assert effects.p_high_ref.notna().any()
    with duckdb.connect(folder / "splice.duckdb", read_only=True) as plain:
        levels = plain.sql("select exon_id, tissue, eil from eil").fetchall()
    project.refresh("eil")
    assert project.sql("select exon_id, tissue, eil from eil").fetchall() == levels
