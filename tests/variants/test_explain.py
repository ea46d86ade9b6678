import pandas as pd
import pytest

from tests.variants.conftest import END, EXON, LENGTH, edit, name, snv


@pytest.mark.parametrize("variant", [snv(END + 4), snv(1535), edit(1490, 3, ""), snv(END)])
def test_causes_add_up_to_the_score(measured, variant):
    found = measured.explain(name(variant))
    pd.testing.assert_frame_equal(found.effects, measured.score(name(variant)))
    totals = found.causes.groupby("exon_id").contribution.sum()
    for row in found.effects.itertuples():
        assert totals.get(row.exon_id, 0) == pytest.approx(row.delta_logit, abs=1e-4)


def test_a_cause_lies_at_mirrored_places_on_the_two_strands(bare):
    forward = bare.explain(name(snv(END + 4))).causes.query("exon_id == @EXON")
    reverse = bare.explain(name(snv(END + 4, mirrored=True))).causes
    assert forward.kind.iloc[0] == "donor site"
    assert abs(forward.pos.iloc[0] - END) <= 6
    assert (LENGTH + 1 - reverse.pos).tolist() == forward.pos.tolist()


def test_the_command_takes_an_rsid(measured, cli):
    said = cli("-C", measured.path, "explain", "rs1").stdout
    assert f"{name(snv(END))} (rs1): FWD exon {EXON}, at +1 in the intron after it." in said
    assert "donor site" in said
    assert "liver; fetal" in said


def test_a_variant_that_is_not_scored_says_why(measured):
    assert measured.explain("rs4").unscored == {name(snv(3300)): "not within reach of an exon"}
