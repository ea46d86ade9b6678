import gzip
import random

import numpy as np
import pyarrow as pa
import pybigtools
import pytest

from spliceql.errors import SpliceqlError
from spliceql.etl import conservation
from spliceql.etl.contigs import Contigs
from spliceql.etl.text import whole_lines
from spliceql.etl.track import Track

CONTIGS = Contigs({"chr1": 3000, "chr2": 3000})
SPANS = [("chr1", 0, 40), ("chr1", 41, 300), ("chr1", 2000, 3000), ("chr2", 700, 900)]


def read(*paths, spans=SPANS, contigs=CONTIGS):
    table = pa.table([*zip(*spans, strict=True)], ["chrom", "chrom_start", "chrom_end"])
    track = Track(table, np.zeros(sum(end - start for _, start, end in spans), np.float32))
    conservation.read_track(paths, contigs, track)
    return track.values


def sections():
    """(chrom, starts, step, span, values), with gaps between them."""
    rng = random.Random(0)
    for chrom in ("1", "2", "7"):
        at = 0
        while at < 2500:
            span = rng.choice([1, 1, 3])
            step = span + rng.choice([0, 0, 4])
            starts = range(at, at + step * rng.randint(1, 60), step)
            yield chrom, starts, step, span, [round(rng.uniform(-2, 2), 3) for _ in starts]
            at = starts[-1] + span + rng.randint(0, 50)


INTERVALS = [
    (chrom, start, start + span, value)
    for chrom, starts, _, span, values in sections()
    for start, value in zip(starts, values, strict=True)
]
BY_BASE = {("chr" + c, at): value for c, start, end, value in INTERVALS for at in range(start, end)}
EXPECTED = np.float32([BY_BASE.get((c, at), np.nan) for c, a, b in SPANS for at in range(a, b)])


def lines_of(kind):
    yield "track name=x"
    yield "# a comment"
    if kind == "bedGraph":
        yield from (" ".join(map(str, interval)) for interval in INTERVALS)
        return
    for chrom, starts, step, span, values in sections():
        if kind == "fixedStep":
            yield f"fixedStep chrom={chrom} start={starts[0] + 1} step={step} span={span}"
            yield from map(str, values)
        else:
            yield f"variableStep chrom={chrom} span={span}"
            yield from (f"{at + 1}\t{value}" for at, value in zip(starts, values, strict=True))
        yield ""


def write_bigwig(path, length=3000):
    pybigtools.open(str(path), "w").write(dict.fromkeys("127", length), iter(INTERVALS))
    return path


@pytest.mark.parametrize("kind", ["fixedStep", "variableStep", "bedGraph"])
@pytest.mark.parametrize("block", [500, 1 << 20])
def test_text_tracks(tmp_path, monkeypatch, kind, block):
    monkeypatch.setattr(conservation, "whole_lines", lambda *file: whole_lines(*file, block))
    (tmp_path / "t").write_bytes(gzip.compress("\r\n".join(lines_of(kind)).encode("utf-8-sig")))
    np.testing.assert_array_equal(read(tmp_path / "t"), EXPECTED)


def test_bigwig_under_any_name(tmp_path):
    path = write_bigwig(tmp_path / "t.bw").rename(tmp_path / "track")
    np.testing.assert_array_equal(read(path), EXPECTED)


def test_a_file_for_each_contig(tmp_path):
    for chrom in "127":
        rows = ["\t".join(map(str, row)) for row in INTERVALS if row[0] == chrom]
        (tmp_path / chrom).write_text("\n".join(rows))
    np.testing.assert_array_equal(read(*tmp_path.iterdir()), EXPECTED)


def test_ucsc_gives_the_same_values_in_both_formats(data):
    name = "chr20_GL383577v2_alt"
    where = {"spans": [(name, 0, 9000), (name, 50_000, 128_386)], "contigs": Contigs({name: None})}
    values = read(data / "formats" / "phastcons.bw", **where)
    np.testing.assert_array_equal(values, read(data / "formats" / "phastcons.wigFix.gz", **where))
    assert values[:2].tolist() == pytest.approx([0.487, 0.450])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no values"),
        ("chr1 0 5 1\nchr1 5 9\n", "'chr1 5 9' is not a line of bedGraph"),
        ("fixedStep chrom=chr1 start=1\n1\nhigh\n", "'high' is not a line of fixedStep"),
        ("fixedStep chrom=chr1 start=0\n1\n", "needs a chrom"),
        ("chr1 9 5 1\n", "after its own end"),
        ("chr1 0 3001 1\n", "another assembly"),
        ("scaffold 0 5 1\n", "shares no contig"),
        ("chr1 500 600 1\n", "no value in or beside any exon"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    (tmp_path / "t").write_text(text)
    with pytest.raises(SpliceqlError, match=message):
        read(tmp_path / "t")


def test_a_bigwig_of_another_assembly_or_cut_short(tmp_path):
    with pytest.raises(SpliceqlError, match="another assembly"):
        read(write_bigwig(tmp_path / "other.bw", 4000))
    whole = write_bigwig(tmp_path / "t.bw").read_bytes()
    for size in (30, len(whole) // 3, len(whole) - 10):
        (tmp_path / "t.bw").write_bytes(whole[:size])
        with pytest.raises(SpliceqlError, match="truncated or damaged"):
            read(tmp_path / "t.bw")
