import gzip
import random

import numpy as np
import pytest

import spliceql
from spliceql.bases import Sequences, encode
from spliceql.errors import SpliceqlError
from spliceql.features import maxent
from tests.features import naive

ACCEPTOR = "TTCCAAACGAACTTTTGTAGGGA"


def test_a_scan_equals_the_formula():
    text = "".join(random.Random(0).choices("ACGTN", [20, 20, 20, 20, 1], k=1500))
    cuts = np.arange(len(text) + 1)
    donors = [naive.donor(text[max(cut - 3, 0) : cut + 6]) for cut in cuts]
    acceptors = [naive.acceptor(text[max(cut - 20, 0) : cut + 3]) for cut in cuts]
    for found, expected in ((maxent.donors_at, donors), (maxent.acceptors_at, acceptors)):
        np.testing.assert_allclose(found(encode(text), cuts), np.array(expected, float))


def test_a_window_never_reaches_into_the_next_sequence():
    sequences = Sequences.from_strings(["CAGGTAAG", "T" + ACCEPTOR, ACCEPTOR])
    assert np.isnan(maxent.donor_scores(sequences)).tolist() == [True, False, False]
    cuts = np.array([20, 21, 19])
    assert np.isnan(maxent.acceptor_scores(sequences, cuts)).tolist() == [True, False, True]


@pytest.mark.parametrize("kind", ["donor", "acceptor"])
def test_the_original_scripts_scores(data, kind):
    path = data / "maxent" / f"{kind}_scores.tsv.gz"
    expected = gzip.decompress(path.read_bytes()).decode().splitlines()[1:]
    found = [f"{site}\t{score:.2f}" for site, score in spliceql.maxent(path).to_numpy()]
    assert len(expected) == 2000
    assert found == expected


@pytest.mark.parametrize(
    "text",
    [
        f"cagguaagu\r\n\r\n{ACCEPTOR}\r\nCAGGTNAGT",
        f">a\nCAGG\nTAAGT\n>b\n{ACCEPTOR}\n>c\nCAGGTNAGT\n",
        f"name,Sequence\na,CAGGTAAGT\nb,{ACCEPTOR}\nc,CAGGTNAGT\n",
    ],
)
def test_lists_fasta_and_tables(tmp_path, text):
    (tmp_path / "sites").write_text(text)
    scores = spliceql.maxent(tmp_path / "sites")["score"]
    np.testing.assert_array_equal(scores.round(2), [10.86, 2.89, np.nan])


def test_the_command_on_a_pipe(cli):
    done = cli("maxent", "-", input="CAGGTAAGT\nNAGGTAAGT\n")
    header, scored, unscored = done.stdout.splitlines()
    assert (header, scored[:15], unscored) == ("sequence\tscore", "CAGGTAAGT\t10.85", "NAGGTAAGT\t")
    assert "1 sequences have a letter other than ACGT" in done.stderr


def test_one_sequence():
    assert spliceql.maxent("CAGGTAAGT")["score"].round(2).tolist() == [10.86]


def test_a_sequence_of_another_length_is_refused(tmp_path):
    (tmp_path / "sites.txt").write_text("CAGGTAAGT\nCAGGTAAG\n")
    with pytest.raises(SpliceqlError, match="line 2 is 'CAGGTAAG', of 8 letters"):
        spliceql.maxent(tmp_path / "sites.txt")
    with pytest.raises(SpliceqlError, match="Item 2 is 'hello you'"):
        spliceql.maxent(["CAGGTAAGT", "hello you"])
