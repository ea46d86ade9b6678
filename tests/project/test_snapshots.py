import json
import shutil

import duckdb
import pandas as pd
import pytest

import spliceql
from spliceql import SpliceqlError
from tests.project.faults import contents, use_samples


def objects(project):
    return set((project.path / "store" / "objects").glob("*/*"))


def change(project):
    use_samples(project, "adipose", "colon", "heart")
    with (project.path / "spliceql.toml").open("a") as file:
        file.write("[inclusion]\nmin_reads = 60\n")
    project.refresh()


def test_a_snapshot_copies_nothing_and_outlives_every_change(small, cli):
    before, files = contents(small), objects(small)
    cli("-C", small.path, "snapshot", "create", "first")
    assert objects(small) == files
    change(small)
    shutil.rmtree(small.path / "in")
    assert contents(small) != before
    assert contents(spliceql.open(small.path, "first")) == before
    query = "select value from provenance_settings where setting = 'inclusion.min_reads'"
    assert cli("-C", small.path, "sql", query, "--snapshot", "first").stdout == "value\n10\n"
    checksums = small.sql("select path from provenance_inputs", snapshot="first").fetchall()
    assert {("in/genes.gtf",), ("brain.bam",)} <= set(checksums)
    assert small.snapshots().snapshot.tolist() == ["first"]


def test_deleting_a_snapshot_frees_only_what_it_alone_needed(small):
    small.snapshot("first").close()
    small.snapshot("twin").close()
    change(small)
    files, now = objects(small), contents(small)
    small.delete_snapshot("twin")
    assert objects(small) == files
    assert small.delete_snapshot("first") > 0
    assert objects(small) < files
    assert contents(small) == now
    assert small.refresh().built == []


@pytest.mark.parametrize("name", ["../x", "", ".hidden", "a/b", "FIRST"])
def test_a_bad_or_taken_name_is_refused(small, name):
    small.snapshot("first")
    with pytest.raises(SpliceqlError, match=r"cannot name a snapshot|never change"):
        small.snapshot(name)


def test_diff_names_inputs_settings_and_rows(small, cli):
    small.snapshot("first")
    assert small.diff("first").empty
    change(small)
    said = cli("-C", small.path, "snapshot", "diff", "first", "--format", "json").stdout
    found = {(row["kind"], row["name"]): row for row in json.loads(said)}
    assert found["setting", "inclusion.min_reads"]["after"] == "60"
    assert found["input", "samples: brain.bam"]["after"] is None
    samples = found["relation", "samples"]
    assert (samples["rows_removed"], samples["rows_added"]) == (1, 2)
    assert ("relation", "genes") not in found
    assert ("input", "samples: adipose.bam") not in found


def test_verify_finds_damage_and_a_rebuild_finds_a_changed_input(small):
    (small.path / "sql").mkdir()
    (small.path / "sql" / "mine.sql").write_text("-- stored\nselect count(*) as n from eil")
    small.refresh()
    small.snapshot("first")
    assert small.verify("first", rebuild=True) == len(objects(small))
    shutil.copy(small.path / "in" / "colon.bam", small.path / "in" / "brain.bam")
    with pytest.raises(SpliceqlError, match=r"does not reproduce.*brain\.bam has changed"):
        small.verify("first", rebuild=True)
    victim = min(objects(small))
    victim.write_bytes(victim.read_bytes()[::-1])
    with pytest.raises(SpliceqlError, match=victim.name):
        small.verify("first")


def test_an_export_opens_elsewhere_without_the_project(small, tmp_path, cli):
    before = contents(small)
    small.snapshot("first")
    cli("-C", small.path, "snapshot", "export", "first", tmp_path / "out")
    with pytest.raises(SpliceqlError, match="already exists"):
        small.export("first", tmp_path / "out")
    shutil.rmtree(small.path)
    moved = (tmp_path / "out").rename(tmp_path / "moved")
    with duckdb.connect(moved / "splice.duckdb", read_only=True) as plain:
        assert contents(plain) == before
    assert len(pd.read_parquet(moved / "eil.parquet")) == len(before[2])
    assert contents(spliceql.open(moved)) == before
    with pytest.raises(SpliceqlError, match="can only be read"):
        spliceql.open(moved).refresh()


@pytest.mark.parametrize("source", ["'my.csv'", "read_csv('m*.csv')", "read_csv(['my.csv'])"])
def test_a_file_that_a_users_sql_reads_is_an_input(tmp_path, source):
    project = spliceql.init(tmp_path / "it's [a]")
    (project.path / "sql").mkdir()
    (project.path / "sql" / "mine.sql").write_text(f"select n, 'my.csv' as name from {source}")
    with pytest.raises(SpliceqlError, match=r"csv does not exist.*mine\.sql"):
        project.refresh("mine")
    (project.path / "my.csv").write_text("n\n1\n")
    project.refresh("mine")
    frozen = project.snapshot("first")
    frozen.verify(rebuild=True)
    (project.path / "my.csv").write_text("n\n2\n")
    project.refresh("mine")
    assert project.sql("from mine").fetchall() == [(2, "my.csv")]
    assert frozen.sql("from mine").fetchall() == [(1, "my.csv")]


def test_a_half_refreshed_state_is_not_frozen(small):
    with (small.path / "spliceql.toml").open("a") as file:
        file.write("[inclusion]\nmin_reads = 60\n")
    small.refresh("samples")
    with pytest.raises(SpliceqlError, match="some relations only"):
        small.snapshot("half")
    small.refresh()
    small.snapshot("whole")
