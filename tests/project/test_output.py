import csv
import gzip
import json
import os

import duckdb
import pandas as pd
import pyarrow as pa
import pytest

from spliceql import SpliceqlError, output

AWKWARD = ["plain", 'a "quote"', "a,b", "a\tb", "two\nlines", "ü'"]


@pytest.mark.parametrize(
    ("name", "delimiter"), [("a.tsv", "\t"), ("a.CSV", ","), ("a.tsv.gz", "\t")]
)
def test_delimited_text_reads_back(tmp_path, name, delimiter):
    path = tmp_path / name
    output.write(pa.table({"a,b": [*AWKWARD, None], "n": [*range(6), None]}), path)
    with (gzip.open if name.endswith("gz") else open)(path, "rt", newline="") as file:
        rows = list(csv.reader(file, delimiter=delimiter))
    assert rows == [["a,b", "n"], *([text, str(n)] for n, text in enumerate(AWKWARD)), ["", ""]]


def test_csv_defuses_formulas_and_keeps_strands_and_numbers(tmp_path):
    kept = ["+", "-", "-0.5", "+1e-8", "chr1:1-9:-"]
    defused = ["=1+1", "@SUM(A1)", "-2+3", "+cmd|x", "\t=1", "-1\n=2"]
    output.write(pa.table({"=head": kept + defused, "x": [-1.5] * 11}), tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(newline="") as file:
        first, second = zip(*csv.reader(file), strict=True)
    assert first == ("'=head", *kept, *(f"'{text}" for text in defused))
    assert set(second[1:]) == {"-1.5"}


def test_json_is_strict_and_parquet_keeps_types(tmp_path):
    query = "select 0.1::float as f, 'nan'::double as n, [1] as l, 'x\"' as \"it's\""
    output.write(duckdb.sql(query), tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_text()) == [
        {"f": 0.1, "n": None, "l": [1], "it's": 'x"'}
    ]
    output.write(duckdb.sql("select 1 where false"), tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_text()) == []
    output.write(pd.DataFrame({"a": [1, 2]}), tmp_path / "a.parquet")
    assert pd.read_parquet(tmp_path / "a.parquet").a.tolist() == [1, 2]


@pytest.mark.parametrize("name", ["a.tsv", "a.parquet"])
def test_a_failing_stream_keeps_the_old_file_and_its_own_message(tmp_path, name):
    def batches():
        yield pa.record_batch({"a": [1]})
        raise SpliceqlError("row 2 is bad")

    (tmp_path / name).write_text("old")
    stream = pa.RecordBatchReader.from_batches(pa.schema({"a": pa.int64()}), batches())
    with pytest.raises(SpliceqlError, match=r"^row 2 is bad$"):
        output.write(stream, tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_an_unknown_ending_or_folder_is_named(tmp_path):
    with pytest.raises(SpliceqlError, match=r"a\.xyz.*\.tsv"):
        output.write(pa.table({"a": [1]}), tmp_path / "a.xyz")
    with pytest.raises(SpliceqlError, match="no folder"):
        output.write(pa.table({"a": [1]}), tmp_path / "none" / "a.tsv")


def test_a_table_says_when_it_is_cut(capsys):
    output.write(duckdb.sql("select range as n, 1 / 3 as x from range(500)"), form="table")
    lines = capsys.readouterr().out.splitlines()
    assert lines[2].split() == ["0", "0.3333"]
    assert len(lines) == 203
    assert "first 200 rows" in lines[-1]


def test_json_keeps_both_columns_of_one_name(tmp_path):
    output.write(duckdb.sql("select 1 as a, 2 as a"), tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_text()) == [{"a": 1, "a_1": 2}]


def test_a_pipe_is_written_to_and_a_folder_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        output.write(pa.table({"a": [1]}), tmp_path / "pipe", "tsv")
        assert pipe.read() == "a\n1\n"
    with pytest.raises(SpliceqlError, match="it is a folder"):
        output.write(pa.table({"a": [1]}), tmp_path, "tsv")


def test_a_query_that_fails_late_gives_its_own_error(tmp_path):
    rows = duckdb.sql("select if(range < 900000, '1', 'x')::int from range(1000000)")
    with pytest.raises(SpliceqlError, match="Could not convert"):
        output.write(rows, tmp_path / "a.tsv")
