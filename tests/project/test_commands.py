import os
import pty
import select
import subprocess
import sys

import pytest

import spliceql
from spliceql import SpliceqlError
from tests.conftest import ROOT
from tests.project.faults import use_samples


def test_adding_a_sample_reads_that_file_alone(small):
    assert small.refresh().built == []
    use_samples(small, "adipose", "brain", "colon")
    stale = small.status().query("status == 'stale'").set_index("relation").reason
    assert stale["sample_sheet"] == "input samples changed"
    assert "genes" not in stale
    split = {label.partition(" ")[2] for label in small.refresh().built if " " in label}
    assert split == {"(colon)"}


def test_an_empty_project_refreshes_and_says_what_it_lacks(tmp_path):
    project = spliceql.init(tmp_path)
    with pytest.raises(SpliceqlError, match="spliceql refresh"):
        project.sql("select 1")
    project.refresh()
    with pytest.raises(SpliceqlError, match="genes is absent: it needs the input annotation"):
        project.sql("from genes")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("from exnos", "Did you mean exons"),
        ("select tisue from eil", "tissue"),
        ("drop view eil", "read-only"),
        ("create table t as select 1", "read-only"),
        ("select 1; copy (select 1) to 'x.csv'", "read-only"),
    ],
)
def test_a_bad_query_gets_one_message(small, query, message):
    with pytest.raises(SpliceqlError, match=message):
        small.sql(query)


def test_queries_take_parameters_pivots_and_standard_input(small, cli):
    assert small.sql("select ?", ["it's"]).fetchall() == [("it's",)]
    wide = small.sql("pivot (select exon_id, tissue, eil from eil) on tissue using max(eil)")
    assert wide.columns == ["exon_id", "adipose", "brain"]
    assert (
        cli("-C", small.path, "sql", input="select 1 as n /* é */; -- the end").stdout == "n\n1\n"
    )


def test_a_users_relation_joins_the_graph(small, cli):
    (small.path / "sql").mkdir()
    (small.path / "sql" / "skipped.sql").write_text(
        "-- Mostly skipped exons.\nselect exon_id, 1 - eil as skipping  -- the rest\n"
        "from eil where eil < 0.2;\n"
    )
    small.refresh()
    assert small.sql("select min(skipping) from skipped").fetchall()[0][0] > 0.8
    said = cli("-C", small.path, "describe", "skipped").stdout
    for part in (
        "Mostly skipped",
        "the rest",
        "Reads: eil",
        "Inputs: annotation, samples",
        "< 0.2",
    ):
        assert part in said
    assert small.lineage("skipped")[0] == ["eil"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[inclusion]\nmin_raeds = 3", "no key min_raeds. Did you mean min_reads"),
        ("[inclusoin]\nmin_reads = 3", "Did you mean inclusion"),
        ("[reads]\nmin_reads = 3", r"\[reads\] has no key min_reads"),
        ("genome = 'x.fa'", r"belongs under \[inputs\]"),
        ("[inclusion]\nmin_reads = 'many'", "inclusion.min_reads is 'many'"),
        ("[inputs\n", "not valid TOML.*line 1"),
        ("[inputs]\nannotation = 'gone.gtf'", r"gone\.gtf does not exist.*inputs\.annotation"),
    ],
)
def test_a_fault_in_the_settings_is_named(tmp_path, text, message):
    (tmp_path / "spliceql.toml").write_text(text)
    with pytest.raises(SpliceqlError, match=message):
        spliceql.open(tmp_path).refresh()


def test_init_overwrites_nothing(small, tmp_path):
    with pytest.raises(SpliceqlError, match="already exists"):
        spliceql.init(small.path)
    (tmp_path / "shop" / "store").mkdir(parents=True)
    with pytest.raises(SpliceqlError, match="store already exists"):
        spliceql.init(tmp_path / "shop")


def test_starting_and_an_idle_refresh_import_no_large_library(small):
    small.refresh()
    code = (
        "import sys, spliceql.cli; spliceql.open(sys.argv[1]).refresh();"
        "print(*{'numpy', 'pyarrow', 'pandas', 'numba', 'sqlglot'} & set(sys.modules))"
    )
    found = subprocess.check_output([sys.executable, "-c", code, small.path], cwd=ROOT, text=True)
    assert found.split() == []


def test_the_prompt_completes_names_survives_errors_and_keeps_history(small, tmp_path):
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "spliceql", "-C", small.path, "sql"],
        stdin=theirs, stdout=theirs, stderr=theirs, cwd=ROOT,
        env=os.environ | {"HOME": str(tmp_path), "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"},
    )  # fmt: skip

    def answer(typed, awaited):
        os.write(ours, typed.encode())
        shown = b""
        while awaited.encode() not in shown:
            assert select.select([ours], [], [], 60)[0], shown
            shown += os.read(ours, 4096)

    answer("", "spliceql>")
    answer("from exnos;\r", "Did you mean exons")
    answer("select 111 * count(*)\rfrom samples, (from junction_cou\t", "nts")
    answer(" limit 1);\r", "222")
    os.write(ours, b".quit\r")
    assert process.wait(60) == 0
    assert "junction_counts" in (tmp_path / ".spliceql_history").read_text()


def test_an_output_never_replaces_an_input(small, cli):
    sheet = small.path / "in" / "samples.tsv"
    before = sheet.read_text()
    assert (
        "is an input"
        in cli("-C", small.path, "sql", "from samples", "-o", sheet, fails=True).stderr
    )
    assert sheet.read_text() == before


def test_an_output_never_replaces_a_samples_file(tmp_path, cli):
    junction = "chr1\t100\t200\t.\t5\t+\n"
    (tmp_path / "a.txt").write_text(junction)
    (tmp_path / "sheet.csv").write_text("sample,tissue,path\na,liver,a.txt\n")
    spliceql.init(tmp_path / "p", samples=tmp_path / "sheet.csv").refresh("junction_counts")
    cli("-C", tmp_path / "p", "sql", "select 1", "-o", tmp_path / "a.txt", fails=True)
    assert (tmp_path / "a.txt").read_text() == junction


def test_a_folder_that_duckdb_cannot_write_in_is_refused_at_once(tmp_path):
    with pytest.raises(SpliceqlError, match="Rename that folder"):
        spliceql.init(tmp_path / "why?")
