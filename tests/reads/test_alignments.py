"""The one pass over a file gives what a plain pysam loop does."""

import gzip
import random
from collections import Counter

import pysam
import pytest

import spliceql
from spliceql.etl import alignments, bgzf
from spliceql.etl.bam import open_bam
from tests.reads.files import (
    CONTIGS,
    fates_of,
    junctions_of,
    naive_counts,
    naive_fate,
    project_of,
    record,
    write_alignments,
    write_fasta,
)

OTHER_TAGS = ["ZZ:Z:NHC", "ZB:B:s,1,2,3", "ZF:f:1.5", "ZH:H:1AE3", "AS:i:-70000", "ZA:A:x"]
FORMS = ["sorted.bam", "named.bam", "lines.sam", "lines.sam.gz", "packed.cram"]


def random_record(pick):
    def block():
        length = pick.choice([1, 2, 3, 4, 5, 30])
        indel = f"{pick.randint(1, 5)}{pick.choice('IDP')}{pick.randint(1, 3)}M"
        return f"{length}{pick.choice('MM=X')}" + indel * (pick.random() < 0.3)

    cigar = "".join(f"{block()}{pick.choice([50, 51, 300])}N" for _ in range(pick.randint(0, 3)))
    cigar = pick.choice(["", "", "3S", "2H9S"]) + cigar + block() + pick.choice(["", "7S", "4H"])
    tags = pick.sample(OTHER_TAGS, 2)
    tags += pick.choice([[], ["NH:i:1"], ["NH:i:1"], ["NH:i:1"], ["NH:i:2"], ["NH:i:256"]])
    tags += pick.choice([[], ["XS:A:+"], ["XS:A:-"], ["XS:i:43"], ["ts:A:+"], ["ts:A:-"]])
    pick.shuffle(tags)
    flag = pick.choice([0, 16, 99, 147, 83, 163]) | pick.choice([0] * 9 + [256, 512, 1024, 2048])
    if pick.random() < 0.03:
        return record(5, "*", 4, mapq=0, bases="ACGT", tags="")
    segment = pysam.AlignedSegment()
    segment.cigarstring = cigar
    bases = "".join(pick.choices("ACGT", k=segment.infer_query_length()))
    chrom, mapq = pick.choice(list(CONTIGS)), pick.choice([0, 9, 10, 60, 255])
    return record(pick.randrange(40), cigar, flag, chrom, mapq, bases, " ".join(tags))


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder, pick = tmp_path_factory.mktemp("generated"), random.Random(0)
    lines = [random_record(pick) for _ in range(4000)]
    lines += lines[:500]
    bam = write_alignments(folder / "sorted.bam", lines)
    write_alignments(folder / "named.bam", lines, order="queryname")
    sam = write_alignments(folder / "lines.sam", lines, order="unsorted")
    (folder / "lines.sam.gz").write_bytes(gzip.compress(sam.read_bytes()))
    reference = write_fasta(folder / "gone.fa", {name: "A" * n for name, n in CONTIGS.items()})
    write_alignments(folder / "packed.cram", lines, reference_filename=str(reference))
    reference.unlink()
    # Orientations are random here, so no library type may lend the junctions a strand.
    project = project_of(folder, [folder / name for name in FORMS])
    project.refresh("junction_counts", "reads")
    return bam, project


@pytest.mark.parametrize("form", FORMS)
def test_generated_cigars_count_as_in_pysam(generated, form):
    bam, project = generated
    fates, junctions = naive_counts(bam)
    assert len(fates) == 8 and len(junctions) > 1000
    assert fates_of(project, form) == fates
    assert junctions_of(project, form) == junctions


@pytest.mark.parametrize("form", FORMS[:2])
def test_reads_has_each_shape_once_with_its_copies(generated, form):
    bam, project = generated
    with pysam.AlignmentFile(str(bam)) as file:
        spans = Counter(
            (read.reference_name, read.reference_start, read.reference_end)
            for read in file
            if naive_fate(read) in ("body", "junction", "short anchor")
        )
    query = "select chrom, chrom_start, chrom_end, sum(copies) from reads where sample = ?"
    assert {r[:3]: r[3] for r in project.sql(query + " group by all", [form]).fetchall()} == spans
    shapes = project.sql("select * exclude (copies) from reads where sample = ?", [form])
    assert len(shapes.fetchall()) == len(shapes.distinct().fetchall()) < spans.total()


def test_the_size_of_pieces_and_the_threads_change_nothing(generated, monkeypatch):
    def found(threads):
        with open_bam(generated[0], threads) as bam:
            file = alignments.Alignments(
                generated[0], bam, min_anchor=4, min_mapq=10, mismatch_reads=0
            )
            return [row for table in file.shapes() for row in table.to_pylist()], file.chains()

    whole = found(1)
    monkeypatch.setattr(bgzf, "PIECE", 1000)
    monkeypatch.setattr(alignments, "ROWS_AT_ONCE", 100)
    assert found(3) == whole


def test_a_cigar_too_long_for_its_field_is_read_from_its_tag(tmp_path):
    cigar = "10M100N" + "1M1I" * 33_000 + "10M"
    bam = write_alignments(tmp_path / "a.bam", [record(5, cigar, bases="A" * 66_020)])
    project = project_of(tmp_path, [bam])
    project.refresh("junction_counts")
    assert junctions_of(project, "a.bam") == {("chr1", 15, 115, None): 1}


@pytest.mark.parametrize("sheet", ["study/samples.tsv", "formats/abi1/samples.tsv"])
def test_real_files_count_as_in_pysam(data, tmp_path, sheet):
    project = spliceql.init(tmp_path, samples=data / sheet)
    project.refresh("junction_counts")
    for sample, path in project.sql("select sample, path from samples").fetchall():
        fates, junctions = naive_counts((data / sheet).parent / path)
        assert fates_of(project, sample) == fates
        assert junctions_of(project, sample) == junctions
    measured = project.sql("select distinct is_paired, read_length from libraries").fetchall()
    assert measured == [(True, 75 if "study" in sheet else 101)]


def naive_mismatches(path):
    bases, mismatches = Counter(), Counter()
    with pysam.AlignmentFile(str(path)) as file:
        for read in file:
            for query, _, letter in read.get_aligned_pairs(matches_only=True, with_seq=True):
                cycle = read.query_length - query if read.is_reverse else query + 1
                if read.query_sequence[query] != "N":
                    bases[1 + read.is_read2, cycle] += 1
                    mismatches[1 + read.is_read2, cycle] += letter.islower()
    return {key: (bases[key], mismatches[key]) for key in bases}


def test_mismatches_are_the_same_from_md_tags_and_from_the_genome(tmp_path):
    pick = random.Random(1)
    genome = "".join(pick.choices("ACGT", k=500))
    fasta = write_fasta(tmp_path / "genome.fa", {"chr1": genome})
    lines = []
    for _ in range(300):
        at = pick.randrange(300)
        bases = "TT" + genome[at : at + 9] + "G" + genome[at + 9 : at + 14]
        bases += genome[at + 17 : at + 22] + genome[at + 72 : at + 80]
        bases = "".join(pick.choice("ACGTN") if pick.random() < 0.1 else b for b in bases)
        lines.append(record(at, "2S9M1I5M3D5M50N8M", pick.choice([99, 147, 83, 163]), bases=bases))
    bare = write_alignments(tmp_path / "bare.bam", lines, {"chr1": 500})
    tagged = tmp_path / "tagged.bam"
    tagged.write_bytes(pysam.calmd("-b", str(bare), str(fasta)))
    project = project_of(tmp_path, [bare, tagged], genome=fasta)
    project.refresh("mismatch_rates")
    expected = naive_mismatches(tagged)
    assert sum(wrong for _, wrong in expected.values()) > 300
    for sample in ("bare.bam", "tagged.bam"):
        query = "select mate, position, bases, mismatches from mismatch_rates where sample = ?"
        assert {r[:2]: r[2:] for r in project.sql(query, [sample]).fetchall()} == expected


def test_the_sample_of_reads_is_spread_through_the_file(tmp_path, monkeypatch):
    lines = [
        record(i, "4M", bases="ACGT", tags="MD:Z:4" if i < 3000 else "MD:Z:0T3")
        for i in range(4000)
    ]
    path = write_alignments(tmp_path / "a.bam", lines)
    monkeypatch.setattr(bgzf, "PIECE", 500)
    with open_bam(path, 1) as bam:
        file = alignments.Alignments(path, bam, min_anchor=4, min_mapq=10, mismatch_reads=300)
        list(file.shapes())
    first = file.sample.mismatch_rates(list(CONTIGS), None).to_pylist()[0]
    assert first["bases"] == 250 and first["rate"] == pytest.approx(0.25, abs=0.01)
