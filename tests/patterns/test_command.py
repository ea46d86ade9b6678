"""`spliceql patterns` on two files, its exports and its refusals."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import spliceql
from spliceql import SpliceqlError
from spliceql.simulate.sequence_sets import plant, random_sequences, write_fasta
from tests.patterns import naive


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("fasta"), np.random.default_rng(0)
    positives, negatives = (random_sequences(random, [50] * n, 0.5) for n in (300, 600))
    plant(random, positives, 0.4, ["TGCATG", "TGCACG"])
    return write_fasta(folder / "a.fa", positives), write_fasta(folder / "b.fa", negatives)


def test_two_files_give_a_table_and_motifs(cli, files, tmp_path):
    table, meme, motifs = (tmp_path / name for name in ("out.tsv", "out.meme", "motifs.tsv"))
    sides = "--positive", files[0], "--negative", files[1]
    done = cli("patterns", *sides, "-o", table, "--meme", meme, "--motif-table", motifs)
    assert "300 positives against 600 negatives: 1 significant finding " in done.stderr
    found = pd.read_csv(table, sep="\t")
    assert set(found.pattern_class) == {
        "mismatch",
        "degenerate",
        "alphabet",
        "numerical",
        "composite",
    }
    assert found.pattern[0] == "TGCAYG"
    assert found.positives[0] == naive.count("TGCAYG", files[0].read_text().split()[1::2])
    assert meme.read_text().startswith("MEME version 4\n")
    for exported in (meme, motifs):
        project = spliceql.init(tmp_path / f"{exported.stem}-project", motifs=exported)
        project.refresh("motifs")
        own = project.sql("select kind, factor from motifs where word = 'TGCAYG'")
        assert own.fetchall() == [("predicted", None)]


def test_the_command_imports_nothing_slow(files, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "spliceql", "patterns", "--max-length=4"]
    command += ["--positive", files[0], "--negative", files[1], "-o", tmp_path / "out.tsv"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "numpy" in imported
    assert not imported & {"pandas", "numba", "scipy", "sklearn"}


def test_an_input_is_never_overwritten(cli, files):
    sides = "--positive", files[0], "--negative", files[1]
    assert "is an input" in cli("patterns", *sides, "--meme", files[0], fails=True).stderr


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"max_length": 8, "degeneracy": 65536}, r"2,745,9\d\d,\d\d\d patterns.*GB"),
        ({"max_length": 9}, "max_length is 9"),
        ({"min_length": 7}, "min_length 7 is above max_length 6"),
        ({"classes": ["composite"]}, "besides composite"),
        ({"mismatch": 2}, "Did you mean mismatches"),
    ],
)
def test_a_search_that_cannot_be_done_is_refused_before_reading(settings, message):
    with pytest.raises(SpliceqlError, match=message):
        spliceql.patterns("absent.fa", "absent.fa", **settings)


def test_a_side_with_no_bases_is_refused(files):
    with pytest.raises(SpliceqlError, match="holds no A, C, G, T or U"):
        spliceql.patterns(["NNNN"], files[1])
