"""Junction files and GCTs end in the same relations as alignments."""

import gzip
import random

import numpy as np
import pytest

import spliceql
from spliceql.errors import SpliceqlError
from spliceql.etl.gct import Gct
from spliceql.etl.junctions import read_junctions
from tests.annotation import toy
from tests.reads.files import (
    fates_of,
    junctions_of,
    project_of,
    record,
    write_alignments,
    write_fasta,
    write_gtf,
)

BED12 = "chr1\t12200\t12650\tJUNC1\t7\t{}\t12200\t12650\t255,0,0\t2\t27,38{}\t0,412\n"
# Each says that seven reads skip the bases chr1:12228 to 12612.
ONE_INTRON = {
    "SJ.out.tab": "chr1\t12228\t12612\t1\t1\t1\t7\t3\t38\nchr1_KI270706v1_random\t5\t90\t0\t0\t0\t2\t0\t9\n",  # noqa: E501
    "regtools.bed": BED12.format("+", ""),
    "tophat.bed": 'track name=junctions description="TopHat junctions"\n' + BED12.format("?", ","),
    "twelve.junc": BED12.format("+", ""),
    "six.junc": "1\t12227\t12612\t.\t7\t+\n",
    "spaces.junc": "NC_000001.11 12227 12612 . 7 .\r\n\r\n",
    "v8.gct": "#1.2\n1\t2\nName\tDescription\tother\tv8.gct\nchr1_12228_12612\tg\t1\t7\n",
    "v10.gct": "#1.2\r\n1\t1\r\nName\tDescription\tv10.gct\r\nchr1:12228-12612:+\tg\t7.0",
}  # fmt: skip


def written(path, text):
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())
    return path


def test_the_same_intron_loads_from_every_format(tmp_path):
    files = [written(tmp_path / name, text) for name, text in ONE_INTRON.items()]
    files.append(write_alignments(tmp_path / "a.bam", [record(12200, "27M385N38M")] * 7))
    project = project_of(
        tmp_path,
        files,
        annotation=write_gtf(
            tmp_path / "a.gtf", [("g", "chr1", "+", [(11868, 12227), (12612, 12721)])]
        ),
        junctions=written(tmp_path / "a.gct.gz", ONE_INTRON["v8.gct"].replace("v8.gct", "GTEX-1")),
        attributes=written(tmp_path / "attributes.txt", 'SAMPID\tNOTE\tSMTSD\nGTEX-1\t2"\tLiver\n'),
    )
    notes = project.refresh("junction_counts").notes
    for sample in [file.name for file in files] + ["GTEX-1"]:
        assert junctions_of(project, sample) == {("chr1", 12227, 12612, "+"): 7}, sample
    assert fates_of(project, "SJ.out.tab") == {"junction": 7, "multi-mapped": 3, "other contig": 2}
    assert any("skipped 1 of 2 samples" in note for note in notes)


def test_a_real_star_file_loads_whole(data):
    path = data / "formats" / "star.SJ.out.tab.gz"
    rows = [line.split() for line in gzip.decompress(path.read_bytes()).decode().splitlines()]
    found = read_junctions(path).select(["contig", "chrom_start", "chrom_end", "reads"])
    expected = [(row[0], int(row[1]) - 1, int(row[2]), int(row[6])) for row in rows]
    assert [tuple(row.values()) for row in found.to_pylist()] == expected


def test_a_strand_comes_from_the_tag_then_the_annotation_then_the_motif(tmp_path):
    bases = list("A" * 3000)
    for start, ends in {100: "GTAG", 400: "CTAC", 700: "GTAG", 1000: "GTAG", 1300: "ATAC"}.items():
        bases[start : start + 2], bases[start + 98 : start + 100] = ends[:2], ends[2:]
    lines = [record(start - 9, "9M100N9M") for start in (100, 400, 700, 1300, 1600)]
    lines += [record(991, "9M100N9M", tags=f"XS:A:{strand}") for strand in "+--"]
    project = project_of(
        tmp_path,
        [write_alignments(tmp_path / "a.bam", lines, {"chr1": 3000})],
        genome=write_fasta(tmp_path / "a.fa", {"1": "".join(bases)}),
        annotation=write_gtf(tmp_path / "a.gtf", [("g", "1", "-", [(600, 700), (800, 900)])]),
    )
    project.refresh("junction_counts")
    expected = [(100, "+", 1), (400, "-", 1), (700, "-", 1), (1000, "+", 1), (1000, "-", 2)]
    expected += [(1300, "+", 1), (1600, None, 1)]
    assert junctions_of(project, "a.bam") == {("1", s, s + 100, x): n for s, x, n in expected}


@pytest.mark.parametrize("most", [100, 2])
def test_a_gct_gives_a_level_only_where_it_lists_the_skipping_junction(tmp_path, most):
    exons = [(0, 100), (200, 300), (400, 500), (600, 700), (800, 900)]
    counts = {"101_200": "4 6 9", "301_400": "5 7 9", "501_600": "8 8 9", "701_800": "8 8 9"}
    counts |= {"101_400": "1 2 0", "501_800": "0 0 0"}
    rows = "".join(f"chr1_{name} g {cells}\n" for name, cells in counts.items())
    text = f"#1.2\n6 3\nName Description a b c\n{rows}".replace(" ", "\t")
    project = spliceql.init(
        tmp_path / "project",
        annotation=write_gtf(tmp_path / "a.gtf", [("g", "chr1", "+", exons)]),
        junctions=written(tmp_path / "a.gct", text),
        attributes=written(tmp_path / "a.txt", "SAMPID\tSMTSD\na\tLiver\nb\tLiver\nc\tLung\n"),
        settings={"reads": {"gct_samples": most}},
    )
    project.refresh("eil")
    assert project.sql("select eil, status from eil where tissue = 'Liver'").fetchall() == [
        (pytest.approx((22 / 2 + 1 / 3) / (22 / 2 + 3 + 2 / 3)), "measured"),
        (None, "skipping not listed"),
        (pytest.approx((32 / 2 + 1 / 3) / (32 / 2 + 2 / 3)), "measured"),
    ]
    samples = dict(project.sql("select sample, pooled_samples from samples").fetchall())
    assert samples == ({"Liver": 2, "Lung": 1} if most == 2 else dict.fromkeys("abc", 1))


def test_a_gcts_sums_equal_numpys(tmp_path):
    counts = np.random.default_rng(0).integers(10 ** np.arange(9), size=(50, 9))
    rows = [f"c_d_{i + 1}_99\tg\t" + "\t".join(map(str, row)) for i, row in enumerate(counts)]
    names = "\t".join("abcdefghi")
    text = "\n".join(["#1.2", "51\t9", f"Name\tDescription\t{names}", *rows, rows[3]])
    groups, notes = [[0, 8, 3], [5], [1, 2]], []
    found = Gct.open(written(tmp_path / "a.gct", text)).sums(groups, notes.append)
    for columns, table in zip(groups, found, strict=True):
        assert table["reads"].to_pylist() == counts[:, columns].sum(axis=1).tolist()
        assert set(table["contig"].to_pylist()) == {"c_d"}
    assert notes == ["a.gct: skipped 1 repeated junctions."]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("chr1_5_9\tg\t1\t2\n", "it has 1 rows, but announces 2"),
        ("chr1_5_9\tg\t1\t2\nchr1_5_19\tg\t1", "line 5 has 1 counts for 2 samples"),
        ("chr1_5_9\tg\t1\t2\nchr1_5", "line 5 has 0 counts"),
        ("chr1_5_9\tg\t1\t2.5\nchr1_5_19\tg\t1\t2\n", "line 4: b is '2.5'"),
        ("chr1_5_9\tg\t1\t2\nENSG0001\tg\t1\t2\n", "line 5: 'ENSG0001' does not name an intron"),
    ],
)
def test_a_faulty_gct_is_refused_by_line(tmp_path, rows, message):
    path = written(tmp_path / "a.gct", "#1.2\n2\t2\nName\tDescription\ta\tb\n" + rows)
    with pytest.raises(SpliceqlError, match=message):
        list(Gct.open(path).sums([[0, 1]], print))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no junctions"),
        ("chr1\t5\t90\n", "first row has 3 columns"),
        ("chr1\t5\t90\t.\t7\t+\nchr1\t5\t9", "line 2 has 3 columns"),
        ("# note\nchr1\t5\t90\t.\tmany\t+\n", "line 2: reads is 'many'"),
        ("chr1\t95\t90\t.\t7\t+\n", "must end after it starts"),
        ("chr1\t5\t90\t+\t1\t1\t7\t0\t9\n", "in STAR must be one of 1 2 0"),
        (BED12.format("+", ",5"), "a junction's two anchors"),
        ("@HD\tVN:1.6\n", "holds alignments"),
    ],
)
def test_a_faulty_junction_file_is_refused_by_line(tmp_path, text, message):
    with pytest.raises(SpliceqlError, match=message):
        read_junctions(written(tmp_path / "a.tab", text))


@pytest.mark.parametrize("against", ["genome", "annotation"])
def test_junctions_of_another_assembly_stop_the_refresh(tmp_path, against):
    exons = [(start, start + 100) for start in range(0, 9000, 300)]
    inputs = {
        "genome": write_fasta(
            tmp_path / "a.fa", {"chr1": "".join(random.Random(0).choices("ACGT", k=9000))}
        ),
        "annotation": write_gtf(tmp_path / "a.gtf", [("g", "chr1", "+", exons)]),
    }
    shifted = "".join(f"chr1\t{end + 17}\t{end + 217}\t.\t9\t+\n" for _, end in exons[:20])
    file = written(tmp_path / "a.junc", shifted)
    with pytest.raises(SpliceqlError, match=f"a.junc does not match the {against}: only . of"):
        project_of(tmp_path, [file], **{against: inputs[against]}).refresh("junction_counts")


def test_a_tissue_may_have_a_gcts_column_beside_a_junction_file(tmp_path):
    edges = [(100, 200), (250, 400)]
    rows = "".join(f"chr1_{start + 1}_{end}\tg\t20\n" for start, end in edges)
    beside = {
        "a.gct": f"#1.2\n2\t1\nName\tDescription\ta\n{rows}",
        "b.junc": "".join(f"chr1\t{start}\t{end}\t.\t20\t+\n" for start, end in edges),
    }
    gene = toy.Transcript("t", "g", "+", ((50, 100), (200, 250), (400, 450)))
    sheet = "sample,tissue,path\na,liver,a.gct\nb,liver,b.junc\n"
    made = toy.project(tmp_path, "eil", beside=beside, samples=sheet, annotation=toy.gtf([gene]))
    assert made.sql("select status, samples from eil").fetchall() == [("measured", 1)]
