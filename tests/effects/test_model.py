"""What the shipped model must do, whatever its weights."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from spliceql import score_sequences
from spliceql.bases import Sequences
from spliceql.data import EFFECT_WEIGHTS, FOLDER
from spliceql.features.alleles import Alleles, Edits, apply_edits
from spliceql.models.effects import REACH, EffectModel, Effects
from spliceql.models.effects.explanation import explain
from tests.effects.conftest import DOWN, END, EXON, START, UP, WHOLE, letters, rows

SCORES = ["delta_psi", "p_disrupt", "delta_logit"]


def snvs(offsets, whole=WHOLE):
    return [(at, 1, base) for at in offsets for base in "ACGT" if base != whole[at]]


def causes_of(offset, length, alt):
    reference, source = Alleles.from_parts([UP], [EXON], [DOWN]), np.zeros(1, np.int64)
    edit = Edits.one_each([offset], [length], Sequences.from_strings([alt]))
    model, alternate = EffectModel.load(), apply_edits(reference, source, edit)
    causes = explain(model, reference, alternate)
    change = model.predict(reference, alternate, source).change[0]
    assert sum(cause.contribution for cause in causes) == pytest.approx(change, abs=1e-9)
    return causes


def test_the_weights_are_small():
    assert EFFECT_WEIGHTS.stat().st_size < 5e6


def test_the_macros_and_numpy_agree_with_the_formula():
    random = np.random.default_rng(0)
    effects = Effects(random.normal(0, 3, 50), random.random(50), *random.normal(size=(3, 50)))
    measured = np.array([np.nan, 0, 1, *random.random(47)])
    level = np.clip([effects.level[0], *measured[1:]], 0.01, 0.99)
    assert effects.delta_psi(measured) == pytest.approx(
        expit(logit(level) + effects.change) - level
    )
    database = duckdb.connect()
    database.execute((FOLDER.parent / "sql/macros/effects.sql").read_text())
    frame = database.from_df(pd.DataFrame(vars(effects) | {"eil": measured}))
    found = frame.select(
        "delta_psi(coalesce(eil, level), change), p_disrupt(eil, risk, risk_intercept, risk_slope)"
    )
    expected = np.column_stack([effects.delta_psi(measured), effects.p_disrupt(measured)])
    assert np.array(found.fetchall()) == pytest.approx(expected)


def test_no_change_and_a_change_out_of_reach_score_zero():
    edits = (220, 1, WHOLE[120]), (220, 0, ""), (99, 1, "C"), (0, 3, "")
    scores = score_sequences(rows(*edits, up="A" * 100 + UP, ref_psi=[0.5, None, 1, None]))
    assert (scores[SCORES] == 0).all(axis=None)


def test_the_last_bases_within_reach_count():
    scores = score_sequences(rows(*snvs([START - REACH, END + REACH - 1])))
    assert (scores["delta_logit"] != 0).all() and (scores["delta_logit"].abs() < 0.02).all()


def test_equivalent_indels_score_alike():
    repeat = WHOLE.index("TGAAGAAG")
    spellings = [(repeat + shift, 3, "") for shift in range(1, 6)] + [(repeat, 4, "T")]
    scores = score_sequences(rows(*spellings))[SCORES]
    assert len(scores.drop_duplicates()) == 1 and scores["delta_logit"][0] != 0


@pytest.mark.parametrize("level", [None, 1.0])
def test_a_lost_site_is_a_large_loss(level):
    edits = [*snvs([START - 2, START - 1, END, END + 1]), (END - 4, 12, ""), (START - 9, 120, "")]
    scores = score_sequences(rows(*edits, ref_psi=level))
    assert (scores["delta_psi"] < -0.8).all() and (scores["p_disrupt"] > 0.79).all()


def test_most_substitutions_do_little():
    scores = score_sequences(rows(*snvs(range(len(WHOLE)))))
    assert abs(scores["delta_psi"].median()) < 0.002 and scores["p_disrupt"].median() < 0.01


def test_short_flanks_give_nearly_the_same():
    edits = snvs(range(START - 20, END + 10))
    shifted = [(at - 50, length, alt) for at, length, alt in edits]
    whole, short = rows(*edits), rows(*shifted, up=UP[50:], down=DOWN[:30])
    masked = rows(*edits, up="N" * 50 + UP[50:], down=DOWN[:30] + "N" * 70)
    whole, short, masked = (score_sequences(table)[SCORES] for table in (whole, short, masked))
    assert masked.equals(short)
    assert (whole["delta_psi"] - short["delta_psi"]).abs().max() < 0.05


def test_a_score_does_not_depend_on_the_other_rows():
    table = pd.concat([rows(*snvs(range(90, 190))), rows((30, 1, "A"), exon=EXON * 2)])
    together = score_sequences(table)[SCORES].to_numpy()
    assert (score_sequences(table[::-7])[SCORES].to_numpy() == together[::-7]).all()


@pytest.mark.parametrize("length", [3, 9, 5000])
def test_microexons_and_long_exons(length):
    exon = (EXON * 60)[: length - 2] + "AG"
    plus_five, middle = START + length + 4, START + length // 2
    scores = score_sequences(rows((plus_five, 1, "C"), (middle, 1, "C"), exon=exon))
    assert scores["delta_logit"][0] < -0.5 and scores["ref_psi"].between(0.1, 1).all()
    assert (scores["delta_logit"][1] == 0) == (length == 5000)


def test_a_site_that_outdoes_the_exons_own_takes_over():
    scores = score_sequences(
        rows((END - 20, 9, "CAGGTAAGT"), down="GTAGAC" + DOWN[6:], ref_psi=0.9)
    )
    assert scores["delta_psi"][0] < -0.45


def test_awkward_alleles_get_finite_scores(awkward):
    _, alleles = awkward
    effects = EffectModel.load().predict(alleles, alleles, np.arange(len(alleles))[::-1])
    assert np.isfinite([effects.delta_psi(), effects.p_disrupt(), effects.level]).all()


@pytest.mark.parametrize(
    ("edit", "kind", "event", "offset"),
    [
        ((END, 1, "A"), "donor site", "lost", END),
        ((END + 4, 1, "C"), "donor site", "weakened", END),
        ((START - 3, 1, "G"), "acceptor site", "weakened", START - 2),
        ((UP.index("CTGACC") + 3, 1, "G"), "branch point", "weakened", UP.index("CTGACC") + 3),
        ((END + 9, 9, "CAGGTAAGT"), "competing donor", "gained", END + 12),
        ((START + 9, 62, ""), "exon length", "shortened", None),
    ],
)
def test_the_leading_cause(edit, kind, event, offset):
    first = causes_of(*edit)[0]
    assert (first.kind, first.event) == (kind, event) and first.contribution < -0.2
    assert offset in (None, first.offset)


def test_motifs_are_named_with_their_factors():
    at = WHOLE.index("GAAGAA")
    motifs = {(c.event, c.detail): c for c in causes_of(at + 2, 4, "TAGGGA") if c.kind == "motif"}
    lost, gained = motifs["lost", "GAAGAA"], motifs["gained", "TAGGGA"]
    assert "TRA2B" in lost.factors and lost.offset == at and lost.contribution < 0
    assert "HNRNPA1" in gained.factors and gained.contribution < 0


def test_the_causes_of_any_edit_add_up():
    random = np.random.default_rng(3)
    assert causes_of(130, 1, WHOLE[130]) == []
    for _ in range(150):
        offset = random.integers(len(WHOLE) - 30)
        edit = offset, random.choice([0, 1, 1, 4, 30]), letters(random, random.choice([0, 1, 1, 7]))
        assert all(0 <= cause.offset <= len(WHOLE) for cause in causes_of(*edit))
