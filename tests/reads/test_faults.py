"""What goes wrong for users of other tools, and what a change to a study rebuilds."""

import gzip
import random

import pysam
import pytest

from spliceql.errors import SpliceqlError
from spliceql.etl.alignments import Alignments
from spliceql.etl.bam import open_bam
from spliceql.etl.samples import read_sheet
from spliceql.etl.text import BGZF_END
from tests.reads.files import (
    fates_of,
    junctions_of,
    project_of,
    record,
    write_alignments,
    write_fasta,
    write_gtf,
    write_sheet,
)

GENE = [("g", "chr1", "+", [(100, 200), (300, 400), (500, 600)])]
SPLICED = record(180, "20M100N20M")


def read(path):
    with open_bam(path, 2) as bam:
        file = Alignments(path, bam, min_anchor=4, min_mapq=10, mismatch_reads=100)
        copies = sum(sum(table["copies"].to_pylist()) for table in file.shapes())
    file.sample.mismatch_rates([name for name, _ in bam.contigs], None)
    return copies


def many(path, **options):
    lines = [record(i, "4M9N4M", bases="ACGTACGT", tags="MD:Z:2A5 XS:A:+") for i in range(3000)]
    return write_alignments(path, lines, **options)


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def repacked(path, content):
    with pysam.BGZFile(str(path), "wb") as file:
        file.write(content)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data.removesuffix(BGZF_END),
        lambda data: data + b"more",
        lambda data: flipped(data, len(data) // 2),
        lambda data: flipped(data, len(data) - len(BGZF_END) - 6),  # a checksum
        lambda data: flipped(data, len(data) - len(BGZF_END) - 1),  # a block's stated size
        lambda data: data[:900] + data[1000:],
    ],
)
def test_a_damaged_bam_is_an_error_and_never_a_smaller_count(tmp_path, damage):
    path = many(tmp_path / "a.bam")
    assert read(path) == 3000
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(SpliceqlError, match=r"a\.bam is truncated or damaged"):
        read(path)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("a.cram", lambda data: data[:-38]),  # its end marker
        ("a.cram", lambda data: flipped(data, len(data) - 100)),
        ("a.sam", lambda data: data[:-30]),
        ("a.sam", lambda data: data.replace(b"chr1\t77\t", b"chr9\t77\t")),
    ],
)
def test_a_damaged_cram_or_sam_is_an_error(tmp_path, name, damage):
    path = many(tmp_path / name, format_options=[b"no_ref=1"] * name.endswith("cram"))
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(SpliceqlError, match="is truncated or damaged"):
        read(path)


def test_a_record_cut_short_within_whole_blocks_is_an_error(tmp_path):
    path = many(tmp_path / "a.bam")
    repacked(path, gzip.decompress(path.read_bytes())[:-5])
    with pytest.raises(SpliceqlError, match="last record is cut short"):
        read(path)


def test_wrong_bytes_under_a_right_checksum_give_a_count_or_an_error(tmp_path):
    path, pick, refused = many(tmp_path / "a.bam"), random.Random(0), 0
    content = gzip.decompress(path.read_bytes())
    for _ in range(60):
        changed = bytearray(content)
        changed[pick.randrange(len(content) - 200, len(content))] = pick.randrange(256)
        repacked(path, bytes(changed))
        try:
            assert read(path) >= 2999
        except SpliceqlError:
            refused += 1
    assert refused > 3


def test_a_file_of_another_kind_is_named(tmp_path):
    (tmp_path / "a.sam").write_text(SPLICED + "\n")
    with pytest.raises(SpliceqlError, match="not BAM, CRAM, or SAM with a header"):
        read(tmp_path / "a.sam")


def test_no_usable_read_stops_with_the_tally(tmp_path):
    lines = [record(5, "9M", tags="NH:i:3")] * 2 + [record(5, "9M", 256), record(5, "*", 4)]
    with pytest.raises(SpliceqlError, match="4 records, 1 unmapped, 1 secondary, 2 multi-mapped"):
        read(write_alignments(tmp_path / "a.bam", lines))


@pytest.mark.parametrize(("prefix", "count"), [("ENST0000", 3), ("transcript", 12_000)])
def test_a_transcriptome_bam_stops_with_the_tally(tmp_path, prefix, count):
    contigs = {f"{prefix}{i}": 2000 for i in range(count)}
    lines = [record(5, "9M", chrom=f"{prefix}1", tags=f"NH:i:{n}") for n in (1, 4)]
    with pytest.raises(SpliceqlError, match=r"transcriptome.*2 records, 1 multi-mapped"):
        read(write_alignments(tmp_path / "a.bam", lines, contigs))


def test_a_file_with_no_spliced_read_says_so_and_still_gives_rpkm(tmp_path):
    bam = write_alignments(tmp_path / "a.bam", [record(110, "50M")])
    genome = write_fasta(tmp_path / "a.fa", {"chr1": "A" * 100_000})
    project = project_of(
        tmp_path, [bam], genome=genome, annotation=write_gtf(tmp_path / "a.gtf", GENE)
    )
    notes = project.refresh("rpkm").notes
    assert any("none of its 1 records supports a junction" in note for note in notes)
    assert project.sql("select rpkm from rpkm").fetchall() == [(pytest.approx(1e9 / 300),)]


def test_contig_aliases_meet_and_other_contigs_are_counted(tmp_path):
    files = []
    for name in ("1", "chr1", "NC_000001.11"):
        lines = [record(180, "20M100N20M", chrom=chrom) for chrom in (name, "chrUn_gl000220")]
        contigs = {name: 1000, "chrUn_gl000220": 500, "MT": 16_569}
        files.append(write_alignments(tmp_path / f"{name}.bam", lines, contigs))
    # The mitochondrial genomes differ, but no read lies there.
    genome = write_fasta(tmp_path / "a.fa", {"chr1": "A" * 1000, "chrM": "A" * 16_571})
    project = project_of(tmp_path, files, genome=genome)
    notes = project.refresh("junction_counts").notes
    for file in files:
        assert junctions_of(project, file.name) == {("chr1", 200, 300, None): 1}
        assert fates_of(project, file.name) == {"junction": 1, "other contig": 1}
    assert sum("skipped 1 of 2 reads" in note for note in notes) == 3


@pytest.mark.parametrize(
    ("contigs", "against", "message"),
    [
        ({"chr1": 999}, "genome", "chr1 has 999 bases in the file, but 1,000 in the genome"),
        ({"chr1": 550}, "annotation", "550 bases in the file, but a gene on it ends at 600"),
        ({"scaffold7": 1000}, "genome", "it has scaffold7, but the genome has chr1"),
        ({"scaffold7": 1000}, "annotation", "it has scaffold7, but the annotation has chr1"),
    ],
)
def test_another_assembly_stops_the_refresh(tmp_path, contigs, against, message):
    bam = write_alignments(tmp_path / "a.bam", [record(5, "9M", chrom=min(contigs))], contigs)
    inputs = {
        "genome": write_fasta(tmp_path / "a.fa", {"chr1": "A" * 1000}),
        "annotation": write_gtf(tmp_path / "a.gtf", GENE),
    }
    with pytest.raises(SpliceqlError, match=message):
        project_of(tmp_path, [bam], **{against: inputs[against]}).refresh("junction_counts")


def test_a_new_sample_builds_only_its_own_parts_and_a_new_gtf_rereads_nothing(tmp_path):
    files = [write_alignments(tmp_path / f"{name}.bam", [SPLICED]) for name in "ba"]
    project = project_of(tmp_path, files[:1], annotation=write_gtf(tmp_path / "a.gtf", GENE))
    wanted = "junction_counts", "eil", "rpkm"
    project.refresh(*wanted)
    write_sheet(tmp_path, files)
    built = project.refresh(*wanted).built
    assert "alignment_files (a.bam)" in built and not [task for task in built if "b.bam" in task]
    write_gtf(tmp_path / "a.gtf", [("g", "1", "-", GENE[0][3])])
    assert not [task for task in project.refresh(*wanted).built if "alignment_files" in task]
    assert junctions_of(project, "b.bam") == {("1", 200, 300, "-"): 1}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,liver,a.bam\na,liver,b.bam", "line 3: sample is 'a', but an earlier line"),
        ("a,liver,a.bam\nb,Liver,b.bam", "line 3: tissue is 'Liver'"),
        ("a,frontal lobe,a.bam\nb,frontal_lobe.,b.bam", "spells that tissue otherwise"),
        ("a\x1b[0m,liver,a.bam", "no control character"),
        ("#a,liver,a.bam", "a line to leave out"),
        ("a,,a.bam", "line 2: tissue is empty"),
        ("a,liver,s3://bucket/a.bam", "must be a file on this machine"),
    ],
)
def test_a_faulty_sample_sheet_is_refused_by_line(tmp_path, rows, message):
    (tmp_path / "samples.csv").write_text(f"Sample,Tissue,Path\n{rows}\n")
    with pytest.raises(SpliceqlError, match=message):
        read_sheet(tmp_path / "samples.csv", print)
