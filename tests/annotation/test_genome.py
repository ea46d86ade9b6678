"""FASTA and contig names."""

import gzip
import random
from pathlib import Path

import numpy as np
import pytest

import spliceql
from spliceql.bases import decode
from spliceql.errors import SpliceqlError
from spliceql.etl import genome as fasta
from spliceql.etl.contigs import Contigs, main_contigs
from spliceql.etl.genome import Genome, read_fasta, unpack_genome
from tests.annotation.toy import project, rows


def naive_window(sequence, start, end, strand):
    letters = [sequence[at].upper() if 0 <= at < len(sequence) else "N" for at in range(start, end)]
    window = "".join(letter if letter in "ACGT" else "N" for letter in letters)
    return window[::-1].translate(str.maketrans("ACGT", "TGCA")) if strand == "-" else window


@pytest.mark.parametrize("block", [37, 1 << 22])
def test_windows_of_an_untidy_genome_equal_plain_slices(tmp_path, monkeypatch, block):
    monkeypatch.setattr(fasta, "_BLOCK", block)
    rng = random.Random(0)
    contigs = {name: "".join(rng.choices("ACGTacgtNRy", k=20_000)) for name in "ab"}
    text = "".join(
        f">{name} a > b\r\n" + "".join(f"{bases[at : at + 61]}\r\n" for at in range(0, 20_000, 61))
        for name, bases in contigs.items()
    )
    (tmp_path / "given.gz").write_bytes(gzip.compress(text.encode()))
    genome = Genome(tmp_path / "g.fa", unpack_genome(tmp_path / "given.gz", tmp_path / "g.fa"))
    starts = [-5, 19_990, *(rng.randrange(-50, 20_050) for _ in range(300))]
    asked = [(rng.choice("aabbc"), at, at + rng.randrange(40), rng.choice("+-")) for at in starts]
    expected = [naive_window(contigs.get(chrom, ""), *window) for chrom, *window in asked]
    assert genome.windows(*map(list, zip(*asked, strict=True))).strings() == expected
    assert decode(genome.bases("b", np.array(starts))) == "".join(
        naive_window(contigs["b"], at, at + 1, "+") for at in starts
    )
    names, sequences = read_fasta(tmp_path / "given.gz")
    assert names == ["a", "b"] and sequences.strings()[1] == naive_window(
        contigs["b"], 0, 20_000, "+"
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"chr1\tx\texon\n", "not FASTA"),
        (b">p\nMKLFE\n", "'L', which is not a base"),
        (b">a\nAC\n>a\nAC\n", "two sequences named 'a'"),
        (b">a\nAC\n>b", "truncated"),
        pytest.param(b">a\n" + b"ACGT\n" * 300_000 + b"AC", "truncated", id="plain and cut"),
        (gzip.compress(b">a\n" + b"ACGT\n" * 99, mtime=0)[:-9], "truncated"),
    ],
)
def test_a_broken_genome_is_named(tmp_path, content, message):
    (tmp_path / "given").write_bytes(content)
    with pytest.raises(SpliceqlError, match=message):
        unpack_genome(tmp_path / "given", tmp_path / "g.fa")


def test_nothing_is_written_beside_the_genome(tmp_path):
    (folder := tmp_path / "references").mkdir()
    (folder / "g.fa").write_text(">1\nACGT\n>GL000191.1\nAC\n")
    folder.chmod(0o555)
    made = spliceql.init(tmp_path / "p", genome=folder / "g.fa")
    made.refresh("contigs")
    assert rows(made, "from contigs") == {("1", 4)}
    assert [path.name for path in folder.iterdir()] == ["g.fa"]


def test_contigs_exist_with_no_input(tmp_path):
    assert rows(project(tmp_path, "contigs"), "from contigs") == set()


@pytest.mark.parametrize(
    "spellings",
    [
        ("chr1", "1", "Chr1", "NC_000001.11"),
        ("chrX", "X", "x", "NC_000023.10"),
        ("chrM", "MT", "chrMT", "NC_012920.1"),
        ("chr2L", "2L"),
    ],
)
def test_spellings_of_a_contig_meet(spellings):
    for own in spellings:
        assert {Contigs({own: 9, "chr11": 9}).resolve(name) for name in spellings} == {own}
    assert {Contigs().resolve(name) for name in spellings} == {spellings[0]}


def test_minor_contigs_are_skipped_unless_there_are_no_others():
    minor = ["chr6_GL000250v2_alt", "chrUn_gl000220", "KI270728.1", "hs37d5", "HLA-A*01:01"]
    assert main_contigs([*minor, "NT_187361.1", "NC_000001.11"]) == ["NC_000001.11"]
    assert main_contigs(["NT_033779.5", "NC_004354.4"]) == ["NT_033779.5", "NC_004354.4"]
    assert main_contigs(minor) == minor
    assert {Contigs().resolve(name) for name in minor} == {None}


def test_lengths_must_agree_where_a_file_has_data():
    hg19 = Contigs({"chr1": 249_250_621, "chrM": 16_571})
    hg19.check(Path("a.bam"), {"1": 249_250_621, "GL000191.1": 5})
    with pytest.raises(SpliceqlError, match="MT has 16,569 bases in the file, but 16,571"):
        hg19.check(Path("a.bam"), {"1": 249_250_621, "MT": 16_569})


@pytest.mark.parametrize("end", ["\r", "\r\n", "\n"])
def test_a_header_may_straddle_blocks_with_any_line_end(tmp_path, monkeypatch, end):
    monkeypatch.setattr(fasta, "_BLOCK", 7)
    records = {f"name{n}": "ACGT" * n for n in range(1, 9)}
    text = "".join(f">{name} a remark{end}{bases}{end}" for name, bases in records.items())
    (tmp_path / "a.fa").write_bytes(text.encode())
    names, sequences = fasta.read_fasta(tmp_path / "a.fa")
    assert dict(zip(names, sequences.strings(), strict=True)) == records
