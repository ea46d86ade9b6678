"""Tables of sequences, as people give them."""

import io

import pandas as pd
import pytest

from spliceql import SpliceqlError, score_sequences
from spliceql.project.sequences import stream_scores
from tests.effects.conftest import END, EXON, rows

EDITS = (END + 4, 1, "C"), (120, 2, ""), (130, 0, "TAGG")


def test_the_command_agrees_with_the_function(cli, tmp_path):
    table = rows(*EDITS, ref_psi=[0.5, None, 0.9])
    table.to_csv(tmp_path / "variants.csv", index=False)
    printed = cli("score", "--sequences", tmp_path / "variants.csv").stdout
    found, expected = pd.read_csv(io.StringIO(printed), sep="\t"), score_sequences(table)
    assert list(found)[:3] == ["variant_id", "delta_psi", "p_disrupt"]
    pd.testing.assert_frame_equal(found, expected, check_dtype=False)
    assert found["ref_psi"][0] == 0.5 < found["ref_psi"][1]


def test_rna_small_letters_and_dashes_score_the_same():
    table = rows(*EDITS)
    typed = table.replace("", "-")
    for name in ("upstream_intron", "exon", "downstream_intron", "ref", "alt"):
        typed[name] = typed[name].str.replace("T", "U").str.lower()
    assert score_sequences(typed).equals(score_sequences(table))


def test_every_row_gets_a_status_and_the_unscored_are_tallied(tmp_path):
    table = rows(*[(120, 1, alt) for alt in ["A", "*", "<DEL>", "A,C", "N", "A", "A"]])
    table.loc[5, "offset"], table.loc[6, "ref"] = 999, "TTTT"
    table.to_csv(tmp_path / "variants.tsv", sep="\t", index=False)
    notes = []
    scores = stream_scores(tmp_path / "variants.tsv", notes.append).read_pandas()
    assert list(scores["status"]) == [
        "scored", "no_alternate", "symbolic", "symbolic", "ambiguous_bases", "outside_sequence",
        "reference_mismatch",
    ]  # fmt: skip
    assert list(scores["delta_psi"].isna()) == [False] + [True] * 6
    assert len(notes) == 5 and "2 of 7 rows have no score" in notes[1]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (rows(*EDITS[:2]).eval("offset = offset + 1"), "Count offset from 0"),
        (rows(*EDITS, ref_psi=85), "ref_psi is '85', but must be at most 1"),
        (rows((9, 1, "A"), exon="MEEPQSD"), "only bases"),
        (rows((9, 1, "A"), exon=""), "exon is empty"),
        (rows((9, 1, "A"), up="GGGACTTAC", down="CTGAAAGAGA"), "sense strand"),
        (rows(*EDITS).drop(columns="exon"), "no column named exon"),
    ],
)
def test_faults_are_named(table, message):
    with pytest.raises(SpliceqlError, match=message):
        score_sequences(table)


def test_no_flanks_and_no_rows():
    assert score_sequences(rows((9, 1, "T"), up="", down="", exon=EXON))["delta_psi"][0] < 0
    assert score_sequences(rows()).empty
