"""EIL and RPKM against cases worked by hand, and against simulated truth."""

import shutil
from itertools import pairwise

import numpy as np
import pytest
import tomli_w
from scipy.stats import binomtest

import spliceql
from spliceql.simulate.reads import Library, Transcript, write_bam
from tests.reads.files import (
    junctions_of,
    naive_counts,
    project_of,
    record,
    write_alignments,
    write_gtf,
    write_sheet,
)

EXONS = [(1000, 1200), (2000, 2027), (3000, 3100), (4000, 4200), (5000, 5200)]
# Reads of 50 nt, so j = 43: (start, CIGAR, copies).
READS = [
    (1180, "20M800N27M973N3M", 2),  # the upstream edge of the 27-nt exon: 3 nt are no anchor
    (1190, "10M800N27M973N13M", 5),  # both its edges, and the upstream edge of the 100-nt exon
    (2010, "17M973N33M", 3),  # its downstream edge, and the 100-nt exon's upstream edge
    (1175, "25M1800N25M", 6),  # skips it, into the 100-nt exon
    (3020, "50M", 7),  # within the 100-nt exon
    (3060, "50M", 1),  # hangs out of that, but has its middle in it
    (3080, "20M900N30M", 9),  # its downstream edge
    (1170, "30M2800N20M", 4),  # skips both
    (2500, "50M", 8),  # in an intron
]
END = 100_000


def mirrored(start, cigar):
    lengths = [int(part) for part in cigar.replace("N", "M").split("M")[:-1]]
    flipped = "".join(f"{n}{'MN'[i % 2]}" for i, n in enumerate(reversed(lengths)))
    return END - start - sum(lengths), flipped


def by_hand(inclusion, exclusion, li, le):
    di, de = (inclusion + li / (li + le)) / li, (exclusion + le / (li + le)) / le
    return di / (di + de)


def worked_project(folder):
    """A gene on the + strand of chr1, and its mirror image on chr2."""
    lines = [record(start, cigar) for start, cigar, n in READS for _ in range(n)]
    lines += [record(*mirrored(s, c), chrom="chr2") for s, c, n in READS for _ in range(n)]
    minus = [(END - end, END - start) for start, end in reversed(EXONS)]
    gtf = write_gtf(folder / "a.gtf", [("plus", "chr1", "+", EXONS), ("minus", "chr2", "-", minus)])
    bam = write_alignments(folder / "a.bam", lines)
    return project_of(folder, [bam], annotation=gtf)


def on_both_strands(project, exon, columns):
    start, end = exon
    ids = [f"chr1:{start + 1}-{end}:+", f"chr2:{END - end + 1}-{END - start}:-"]
    plus, minus = project.sql(f"select {columns} from eil where exon_id in ?", [ids]).fetchall()
    assert plus == minus
    return plus


@pytest.fixture(scope="module")
def worked(tmp_path_factory):
    project = worked_project(tmp_path_factory.mktemp("worked"))
    project.refresh("eil", "rpkm")
    return project


def test_counts_and_levels_are_as_worked_by_hand(worked):
    counts = "upstream_reads, downstream_reads, body_reads, inclusion_reads, exclusion_reads, eil"
    short, long = (on_both_strands(worked, exon, counts) for exon in EXONS[1:3])
    assert short == (7, 8, 0, 10, 10, pytest.approx(by_hand(10, 10, 43 + 27, 43), abs=1e-9))
    assert long == (14, 9, 7, 30, 4, pytest.approx(by_hand(30, 4, 43 + 43 + 51, 43), abs=1e-9))
    assert on_both_strands(worked, EXONS[3], "eil, status") == (None, "unbalanced edges")
    alone = worked.sql("select exon_id, round(eil, 9), status from sample_eil order by 1")
    pooled = worked.sql("select exon_id, round(eil, 9), status from eil order by 1")
    assert alone.fetchall() == pooled.fetchall()


def test_the_interval_is_wilsons_on_the_scale_of_levels(worked):
    shares = binomtest(30, 34).proportion_ci(method="wilson")
    expected = [q / 137 / (q / 137 + (1 - q) / 43) for q in shares]
    interval = on_both_strands(worked, EXONS[2], "eil_lower, eil_upper")
    assert interval == pytest.approx(expected, abs=1e-4)


def test_rpkm_is_as_worked_by_hand(worked):
    expected = pytest.approx(1e9 * 37 / (90 * 727))
    rows = worked.sql("select gene_id, reads, rpkm from rpkm order by 1").fetchall()
    assert rows == [("minus", 37, expected), ("plus", 37, expected)]


@pytest.mark.parametrize(
    ("settings", "exon", "expected"),
    [
        ({"counts": "junction"}, 2, by_hand(23, 4, 86, 43)),
        ({"counts": "per junction"}, 1, by_hand(15, 10, 86, 43)),
        ({"counts": "thesis"}, 2, by_hand(30, 4, 128, 28)),
        ({"pseudocount": 0}, 1, 10 / 70 / (10 / 70 + 10 / 43)),
        ({"min_reads": 28}, 2, None),
        ({"min_reads": 28, "min_reads_with_body": True}, 2, by_hand(30, 4, 137, 43)),
    ],
)
def test_each_way_of_counting_has_its_own_lengths(worked, tmp_path, settings, exon, expected):
    project = spliceql.open(shutil.copytree(worked.path, worked.path.with_name(tmp_path.name)))
    with (project.path / "spliceql.toml").open("ab") as file:
        tomli_w.dump({"inclusion": settings}, file)
    project.refresh("eil")
    assert on_both_strands(project, EXONS[exon], "eil") == (pytest.approx(expected),)


def star_file(path, junctions):
    rows = (
        f"{chrom}\t{start + 1}\t{end}\t{'.+-'.index(strand or '.')}\t1\t1\t{reads}\t0\t20\n"
        for (chrom, start, end, strand), reads in junctions.items()
    )
    path.write_text("".join(rows))
    return path


def test_a_tissue_adds_densities_and_prefers_its_reads_to_a_table(tmp_path):
    project = worked_project(tmp_path)
    skips = star_file(tmp_path / "b.tab", {("chr1", 1200, 3000, "+"): 5})
    sheet = write_sheet(tmp_path, [tmp_path / "a.bam", skips], {"a.bam": "liver", "b.tab": "liver"})
    (tmp_path / "psi.tsv").write_text(
        "chrom\tstart\tend\tstrand\tliver\nchr1\t2001\t2027\t+\t0.9\nchr1\t4001\t4200\t+\t0.7\n"
    )
    inputs = {"samples": sheet, "annotation": tmp_path / "a.gtf", "psi": tmp_path / "psi.tsv"}
    project = spliceql.init(tmp_path / "both", **inputs)
    project.refresh("eil")
    query = "select eil, source, samples from eil where exon_id = ?"
    di, de = 10 / 70, 10 / 43 + 5 / 93
    pseudocount = 1 / (10 / di + 15 / de)
    expected = pytest.approx((di + pseudocount) / (di + de + 2 * pseudocount))
    assert project.sql(query, ["chr1:2001-2027:+"]).fetchall() == [(expected, "mixed", 2)]
    assert project.sql(query, ["chr1:4001-4200:+"]).fetchall() == [(0.7, "table", 1)]


def test_only_the_genes_own_junctions_and_its_own_body_count(tmp_path):
    gene = [(1000, 1200), (3000, 3100), (5000, 5200)]
    transcripts = [
        ("gene", "chr1", "+", gene),
        ("host", "chr1", "+", [(100, 200), (9000, 9100)]),
        ("nested", "chr1", "+", [(2000, 2100), (4000, 4100)]),
        ("antisense", "chr1", "-", [(3090, 3300)]),
    ]
    reads = {
        (1175, "25M1800N25M", "+"): 10,
        (3075, "25M1900N25M", "+"): 10,
        (3010, "50M", "+"): 50,  # in the body, which another exon overlaps
        (175, "25M8800N25M", "+"): 100,  # the host's intron
        (2075, "25M1900N25M", "+"): 200,  # the nested gene's
        (1175, "25M3800N25M", "-"): 400,  # the other strand
        (1175, "25M3800N25M", "+"): 1,  # not annotated, as there is one transcript a gene
        (1475, "25M3000N25M", "+"): 2,  # new sites within the gene
        (475, "25M4500N25M", "+"): 4,  # from a new first exon to one of the gene's sites
    }
    lines = [record(s, c, tags=f"XS:A:{x}") for (s, c, x), n in reads.items() for _ in range(n)]
    bam = write_alignments(tmp_path / "a.bam", lines)
    project = project_of(tmp_path, [bam], annotation=write_gtf(tmp_path / "a.gtf", transcripts))
    project.refresh("eil")
    rows = project.sql("select inclusion_reads, exclusion_reads, body_reads, eil from eil")
    assert rows.fetchall() == [(20, 7, None, pytest.approx(by_hand(20, 7, 86, 43)))]


LEVEL_OF_LENGTH = {3: 0.5, 9: 0.1, 27: 0.6, 60: 0.85, 150: 0.3, 1000: 0.5}
LIBRARIES = {
    "32": Library(32, paired=False),
    "50": Library(50, strandedness="reverse", strand_tags=False, fragment_length=150),
    "75": Library(75, paired=False, strandedness="forward", strand_tags=False),
    "150": Library(150, strand_tags=False, fragment_length=200),
}


@pytest.fixture(scope="module")
def deep(tmp_path_factory):
    """A cassette of each length. Returns the project and each exon's true level."""
    folder = tmp_path_factory.mktemp("deep")
    transcripts, abundances, annotated, truth = [], [], [], {}
    for number, (length, level) in enumerate(LEVEL_OF_LENGTH.items()):
        at, strand = 5000 * number, "+-"[number % 2]
        exons = [(at, at + 400), (at + 1000, at + 1000 + length), (at + 3000, at + 3400)]
        transcripts += [Transcript("chr1", strand, exons), Transcript("chr1", strand, exons[::2])]
        abundances += [level, 1 - level]
        annotated.append((f"g{number}", "chr1", strand, exons))
        truth[f"chr1:{at + 1001}-{at + 1000 + length}:{strand}"] = level
    genome, files = {"chr1": np.zeros(30_000, np.uint8)}, []
    for name, library in LIBRARIES.items():
        files.append(folder / f"{name}.bam")
        reads = 30_000_000 // library.read_length
        write_bam(files[-1], genome, transcripts, abundances, reads, library)
    gtf = write_gtf(folder / "a.gtf", annotated)
    project = project_of(folder, files, annotation=gtf)
    project.refresh("junction_counts")
    files += [star_file(f.with_suffix(".tab"), junctions_of(project, f.name)) for f in files]
    write_sheet(folder, files)
    project.refresh("eil")
    return project, truth


@pytest.mark.parametrize("ending", ["bam", "tab"])
@pytest.mark.parametrize("name", LIBRARIES)
def test_deep_reads_give_the_true_level(deep, name, ending):
    project, truth = deep
    found = project.sql("select exon_id, eil from eil where tissue = ?", [f"{name}.{ending}"])
    assert dict(found.fetchall()) == pytest.approx(truth, abs=0.02)


def test_intervals_are_narrow_and_hold_the_truth(deep):
    project, truth = deep
    rows = project.sql("select exon_id, eil_lower, eil_upper from eil where source = 'alignments'")
    intervals = rows.fetchall()
    assert np.mean([low <= truth[exon] <= high for exon, low, high in intervals]) > 0.8
    assert max(high - low for _, low, high in intervals) < 0.04


def test_libraries_are_measured(deep):
    rows = deep[0].sql("select sample, library_type, is_paired, read_length from libraries")
    assert {row[0]: row[1:] for row in rows.fetchall()} == {
        f"{name}.bam": (each.strandedness, each.paired, each.read_length)
        for name, each in LIBRARIES.items()
    }


def test_trimmed_reads_are_normalised_by_all_their_lengths(tmp_path):
    """Every start of a 30-nt and of a 150-nt read, once on each form: the level is one half."""
    exons, lines = [(1000, 1200), (2000, 2080), (3000, 3200)], []
    for form in (exons, exons[::2]):
        positions = np.concatenate([np.arange(*exon) for exon in form])
        for length in (30, 150):
            for read in np.lib.stride_tricks.sliding_window_view(positions, length):
                blocks = np.split(read, np.flatnonzero(np.diff(read) > 1) + 1)
                gaps = [f"{b[0] - a[-1] - 1}N" for a, b in pairwise(blocks)]
                cigar = "".join(f"{len(b)}M{n}" for b, n in zip(blocks, [*gaps, ""], strict=True))
                lines.append((length, record(read[0], cigar)))
    # As many of one length as of the other, by filling up elsewhere.
    fewer = sum(1 if length == 30 else -1 for length, _ in lines)
    lines = [line for _, line in lines] + [record(5, "150M", chrom="chr2")] * fewer
    bam = write_alignments(tmp_path / "a.bam", lines)
    gtf = write_gtf(tmp_path / "a.gtf", [("g", "chr1", "+", exons), ("h", "chr2", "+", exons)])
    settings = {"inclusion": {"counts": "junction"}}
    project = project_of(tmp_path, [bam], annotation=gtf, settings=settings)
    project.refresh("eil")
    assert naive_counts(bam)[1]["chr1", 1200, 3000, None] == 23 + 143
    assert project.sql("select eil from eil").fetchall() == [(pytest.approx(0.5, abs=0.005),)]


def test_long_reads_count_as_molecules_whatever_the_exons_length(tmp_path):
    exons = [(1000, 1300), (2000, 3000), (4000, 4300)]
    lines = [record(1000, "20S300M700N400M2D598M1000N300M", tags="ts:A:+")] * 300
    lines += [record(1000, "300M2700N100M3I200M", 16, tags="ts:A:-")] * 100
    gtf = write_gtf(tmp_path / "a.gtf", [("g", "chr1", "+", exons)])
    project = project_of(tmp_path, [write_alignments(tmp_path / "a.bam", lines)], annotation=gtf)
    project.refresh("eil")
    assert project.sql("select eil from eil").fetchall() == [(pytest.approx(0.75, abs=0.001),)]


def test_a_stranded_library_leaves_out_the_other_strands_reads(tmp_path):
    lines = [record(1175, "25M800N25M", 16)] * 30 + [record(3020, "50M", 16)] * 5
    lines += [record(3020, "50M")] * 100
    gtf = write_gtf(tmp_path / "a.gtf", [("g", "chr1", "+", EXONS)])
    project = project_of(tmp_path, [write_alignments(tmp_path / "a.bam", lines)], annotation=gtf)
    project.refresh("eil", "rpkm")
    assert project.sql("select sum(body_reads) from eil").fetchall() == [(5,)]
    assert project.sql("select reads, total_reads from rpkm").fetchall() == [(35, 135)]
