"""The one table reader, on files as people save them."""

import bz2
import datetime
import gzip
import lzma
import zipfile

import openpyxl
import pyarrow as pa
import pysam
import pytest

from spliceql.errors import SpliceqlError
from spliceql.etl import tables, workbooks
from spliceql.etl.tables import read_batches, read_table
from spliceql.etl.text import BGZF_END

CLEAN = "name\tstart\tlevel\na\t1200\t0.5\nb\t1300000\t\n"
ROWS = [("a", 1200, 0.5), ("b", 1300000, None)]
SAVED = {
    "commas": CLEAN.replace("\t", ","),
    "semicolons": "name;start;level\na;1.200;0,5\nb;1.300.000;\n",
    "mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "header": " Name \tSTART\t#Level\xa0\na\t1200\t0.5\nb\t1300000\tNA",
    "title": "The name, start and level\n\nsep=,\n" + CLEAN,
    "empty rows": CLEAN.replace("\nb", "\n\n\t\t\n  \n# a remark\nb") + "\n\n",
    "quoted": '"name", "start", "level"\n"a", "1,200", "50%"\n"b", "1,300,000", "#N/A"\n',
    "aligned": "name   start  level\n  a     1200    0.5\n  b  1300000     NA\n",
    "from R": '"","name","start","level"\n"1","a",1200.0,5e-1\n"2","b",1.3e+06,NA\n',
    "a cell of two lines": 'name,start,level,remark\na,1200,0.5,"one\ntwo"\nb,1300000,-,\n',
    "a column twice": "name,start,level,name,,\na,1200,.5,a,,\nb,1 300 000,,b,,\n",
}
FAULTS = {
    "": "is empty",
    "name,start,level\n": "no rows",
    "name,strat,level\na,1,1\n": "no column named start.*Did you mean start",
    "name,start,level\na,1,1\n\nb,2\n": "line 4 has 2 cells",
    "name,start,level\n\n \na,1,high\n": "line 4: level is 'high', but must be a number",
    "name,start,level\na,1.5,1\n": "whole number",
    "name,start,level\na,-1,1\n": "at least 0",
    "name,start,level\na,1.23E+08,1\n": "spreadsheet rounded",
    "name,start,level\na,1,inf\n": "finite",
    "name\tstart\tlevel\na\t1\t1,234\n": "decimals or thousands",
    "name;start;level\na;1;0,5\nb;1;0.5\n": "line 3.*decimal comma",
    "name,start,level,Level\na,1,1,2\n": "2 different columns named 'level'",
    'name,start,level\na,1,"1\nb,2,2\nc,3,3\n': "never closed",
}


def rows_of(path):
    table = read_table(path, ("name", "start", "level"))
    columns = table.text("name"), table.integers("start"), table.numbers("level")
    return list(zip(*(column.to_pylist() for column in columns), strict=True))


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_file_reads_as_the_clean_one(saved, form):
    assert rows_of(saved(SAVED[form])) == rows_of(saved(CLEAN)) == ROWS


@pytest.mark.parametrize("text", FAULTS)
def test_a_fault_is_named(saved, text):
    with pytest.raises(SpliceqlError, match=FAULTS[text]):
        rows_of(saved(text))


@pytest.mark.parametrize(
    "pack", [gzip.compress, bz2.compress, lzma.compress, lambda b: pa.compress(b, "zstd", True)]
)
def test_any_compression_reads_unless_it_is_cut(saved, pack):
    packed = pack(CLEAN.encode())
    assert rows_of(saved(packed)) == ROWS
    with pytest.raises(SpliceqlError, match="truncated"):
        rows_of(saved(packed[:-6]))


def test_bgzip_cut_between_blocks_is_truncated(saved, tmp_path):
    pysam.tabix_compress(str(saved(CLEAN)), str(tmp_path / "whole.gz"))
    assert rows_of(tmp_path / "whole.gz") == ROWS
    with pytest.raises(SpliceqlError, match="truncated"):
        rows_of(saved((tmp_path / "whole.gz").read_bytes().removesuffix(BGZF_END)))


def test_a_zip_of_one_file(tmp_path):
    with zipfile.ZipFile(tmp_path / "one.zip", "w") as archive:
        archive.writestr("table.tsv", CLEAN)
    assert rows_of(tmp_path / "one.zip") == ROWS


def test_another_encoding_is_named(saved):
    with pytest.raises(SpliceqlError, match="UTF-8"):
        rows_of(saved(CLEAN.encode("utf-16")))


def test_a_workbook_with_a_cover_sheet_a_title_and_a_date(tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in [["Table 1"], [], ["Name", "Start", "Level"], *ROWS, [datetime.date(2024, 9, 2), 1]]:
        sheet.append(row)
    book.save(path := tmp_path / "table.xlsx")
    assert rows_of(path)[:2] == ROWS
    notes = []
    assert read_table(path, ["name"]).symbols("name", notes.append).to_pylist() == ["a", "b", None]
    assert "1 gene symbols into dates" in notes[0] and "line 6" in notes[0]
    monkeypatch.setattr(workbooks, "MOST_CELLS", 10)
    with pytest.raises(SpliceqlError, match="limit"):
        rows_of(path)


def test_dates_are_told_from_symbols(saved):
    dates = ["2-Sep", "Mar-01", "01.03.2021", "2021-03-01", "9/2/21", "44256"]
    symbols = ["SEPT2", "MARCH1", "DEC1", "NKX2-1", "7SK"]
    table = read_table(saved("\n".join(["gene", *dates, *symbols])), ["gene"])
    assert table.symbols("gene", print).to_pylist() == [None] * len(dates) + symbols


def test_lists_with_no_header_and_tables_with_no_quoting(saved):
    listed = read_table(saved("rs1\n\nrs2\n"), ["snp"], headless=["snp"])
    assert listed.text("snp").to_pylist() == ["rs1", "rs2"]
    catalog = read_table(saved('a\tb\n"tall\tx\nshort"\ty\n'), ["a"], quoted=False)
    assert catalog.text("a").to_pylist() == ['"tall', 'short"']


def test_batches_keep_rows_and_line_numbers(saved, monkeypatch):
    path = saved("n,text\n" + "".join(f"{n},{'x' * 1000}\n\n" for n in range(20_000)))
    batches = list(read_batches(path, ["n"]))
    assert len(batches) > 1
    assert [n for batch in batches for n in batch.integers("n").to_pylist()] == [*range(20_000)]
    assert [line for batch in batches for line in batch.lines] == [*range(2, 40_002, 2)]
    monkeypatch.setattr(tables, "MOST_BYTES", 1 << 20)
    with pytest.raises(SpliceqlError, match="limit"):
        read_table(path, ["n"])


def test_an_endless_line_is_refused(saved):
    with pytest.raises(SpliceqlError, match="limit"):
        rows_of(saved(gzip.compress(b"x" * 30_000_000, 1)))
