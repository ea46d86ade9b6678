"""What must hold of any score."""

import random

import numpy as np
import pandas as pd
import pytest

import spliceql
from tests.variants.conftest import (
    CHR1,
    END,
    EXON,
    LISTED,
    MIRRORED_EXON,
    START,
    edit,
    make_project,
    name,
    snv,
)
from tests.variants.test_alleles import naive_spellings

NUMBERS = ["ref_psi", "delta_logit", "delta_psi", "p_disrupt"]


def on_exon(project, variants, exon=EXON):
    rows = project.score(list(map(name, variants)))
    return rows[rows.exon_id == exon].reset_index(drop=True)


def random_edits(count, margin):
    rng = random.Random(3)
    return [
        (
            rng.randrange(START - margin, END + margin),
            rng.choice([0, 1, 1, 2, 5, 30]),
            "".join(rng.choices("ACGT", k=rng.choice([1, 1, 2, 7]))) * (rng.random() < 0.8) or "",
        )
        for _ in range(count)
    ]


EDITS = [change for change in random_edits(300, 70) if change[1] or change[2]]


def test_a_vcf_scores_as_its_exon_given_as_sequence(bare, tmp_path):
    table = pd.DataFrame(
        {
            "variant_id": number,
            "upstream_intron": CHR1[START - 400 : START],
            "exon": CHR1[START:END],
            "downstream_intron": CHR1[END : END + 400],
            "offset": pos - 1 - (START - 400),
            "ref": ref,
            "alt": alt,
        }
        for number, (_, pos, ref, alt) in enumerate(edit(*change) for change in EDITS)
    )
    table.to_csv(tmp_path / "sequences.tsv", sep="\t", index=False)
    expected = spliceql.score_sequences(tmp_path / "sequences.tsv")
    found = on_exon(bare, [edit(*change) for change in EDITS])
    for column in ("delta_psi", "p_disrupt"):
        np.testing.assert_allclose(found[column], expected[column], atol=1e-5)
    assert found.delta_psi.std() > 0.01


def test_both_strands_score_alike(bare):
    forward = on_exon(bare, [edit(*change) for change in EDITS])
    reverse = on_exon(bare, [edit(*change, mirrored=True) for change in EDITS], MIRRORED_EXON)
    assert len(forward) == len(EDITS)
    np.testing.assert_allclose(forward[NUMBERS], reverse[NUMBERS], atol=1e-6)


@pytest.mark.parametrize(
    "change",
    [
        (1531, 3, ""),
        (1531, 0, "GAA"),
        (END, 4, ""),
        (END, 0, "GTAA"),
        (START, 1, ""),
        (1405, 2, ""),
        (START - 12, 0, "T"),
    ],
)
def test_equivalent_indels_score_alike(bare, change):
    start, removed, inserted = change
    first, last = start - 20, start + 20
    new = CHR1[first:start] + inserted + CHR1[start + removed : last]
    spellings = [s for s in naive_spellings(CHR1[first:last], new) if s[1] <= removed + 1]
    variants = [edit(first + offset, length, alt) for offset, length, alt in spellings]
    rows = bare.score(list(map(name, variants)), unscored=True)
    rows = rows[rows.gene_name != "OVER"]
    assert len(rows) == len(variants) > 2
    assert len(rows[["status", *NUMBERS]].drop_duplicates()) == 1


def test_an_edit_that_changes_nothing_scores_zero(measured):
    rows = on_exon(measured, [edit(at, 3, CHR1[at : at + 3]) for at in (START - 2, 1550, END)])
    assert len(rows) == 6
    assert (rows.delta_psi == 0).all()


@pytest.mark.parametrize("mirrored", [False, True])
def test_destroying_a_site_is_a_large_loss_even_at_a_level_of_one(measured, mirrored):
    sites = (START - 2, START - 1, END, END + 1)
    variants = [snv(at, shift, mirrored) for at in sites for shift in (1, 2, 3)]
    variants += [
        edit(*change, mirrored)
        for change in [(START - 9, 12, ""), (END - 5, 9, ""), (START - 150, 400, "")]
    ]
    rows = on_exon(measured, variants, MIRRORED_EXON if mirrored else EXON)
    rows = rows[rows.tissue == "brain"]
    assert len(rows) == len(variants)
    assert (rows.ref_psi == 1).all()
    assert rows.delta_psi.max() < -0.5
    assert rows.p_disrupt.min() > 0.5


def test_each_tissue_starts_from_its_own_level(measured, bare):
    rows = on_exon(measured, [snv(END + 4)])
    level, change = np.array([0.99, 0.5]), rows.delta_logit.to_numpy(float)
    assert rows.tissue.tolist() == ["brain", "liver; fetal"]
    expected = 1 / (1 + np.exp(-np.log(level / (1 - level)) - change)) - level
    np.testing.assert_allclose(rows.delta_psi, expected, atol=1e-6)


def test_an_unmeasured_tissue_starts_from_sequence(measured, bare):
    alone = on_exon(bare, [snv(2594)], "chr1:2501-2590:+")
    rows = on_exon(measured, [snv(2594)], "chr1:2501-2590:+")
    assert alone[["tissue", "p_high_ref", "p_high_alt"]].isna().all(axis=None)
    assert rows.is_measured.tolist() == [True, False]
    assert rows[NUMBERS].iloc[1].tolist() == alone[NUMBERS].iloc[0].tolist()


def test_score_gives_the_rows_of_variant_effects(measured):
    key = ["variant_id", "exon_id", "tissue"]
    stored = measured.sql("from variant_effects").to_arrow_table().to_pandas()
    scored = measured.score(measured.path / "variants.vcf")
    assert stored.variant_id.nunique() == len(LISTED) - 1
    pd.testing.assert_frame_equal(
        *(t.sort_values(key, ignore_index=True) for t in (scored, stored))
    )


def test_a_score_does_not_depend_on_its_company(bare):
    alone = on_exon(bare, [snv(END + 5)])
    together = on_exon(bare, [edit(START - 90, 900, ""), snv(END + 5)])
    assert alone[NUMBERS].iloc[0].tolist() == together[NUMBERS].iloc[1].tolist()


def test_saturation_covers_an_exon_and_its_reach(bare):
    rows = bare.score(saturate="1:1501-1600")
    assert set(rows.exon_id) == {EXON}
    assert sorted(rows.variant_id) == sorted(
        name(snv(at, shift)) for at in range(START - 100, END + 100) for shift in (1, 2, 3)
    )


def test_saturation_of_a_gene_covers_each_internal_exon_once(bare):
    rows = bare.score(saturate="rev")
    assert rows.groupby("exon_id").size().tolist() == [3 * 260, 3 * 290, 3 * 300]
    with pytest.raises(spliceql.SpliceqlError, match=r"(?i)Did you mean fwd"):
        bare.score(saturate="FWDX")


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    """Tissues that differ only in case, and an exon where the genome is N."""
    psi = "chrom\tstart\tend\tstrand\tLiver\tliver\n"
    psi += "chr1\t1501\t1600\t+\t0.25\t0.75\nchr1\t5521\t5560\t+\t1\t1\n"
    project = make_project(tmp_path_factory.mktemp("odd"), psi=psi)
    project.refresh("exon_tissues", "genome")
    return project


def test_a_tissue_is_not_taken_for_its_namesake(odd):
    for tissue, level in (("Liver", 0.25), ("liver", 0.75)):
        assert odd.score(name(snv(START + 5)), tissues=tissue).ref_psi[0] == level
    with pytest.raises(spliceql.SpliceqlError, match="has Liver, liver"):
        odd.score(name(snv(START + 5)), tissues="LIVER")


def test_saturation_needs_bases(odd):
    with pytest.raises(spliceql.SpliceqlError, match="all N at chr1:5521-5560"):
        odd.score(saturate="chr1:5521-5560")


def test_common_snps_have_a_median_effect_near_zero(study, data):
    rows = study.score(data / "study" / "1000g.vcf.gz")
    assert rows.variant_id.nunique() > 500
    assert abs(rows.delta_psi.median()) < 0.002
    assert rows.delta_psi.abs().median() < 0.01


def test_assay_variants_score_nearly_the_same_in_the_genome(study, data, tmp_path):
    assay = pd.read_csv(data / "assays" / "mfass.tsv.gz", sep="\t").dropna(subset="pos")
    assay = assay[assay.chrom.isin(["chr20", "20"])].drop(columns="ref_psi").astype({"pos": int})
    assay.to_csv(tmp_path / "assay.tsv", sep="\t", index=False)
    assay["short"] = spliceql.score_sequences(tmp_path / "assay.tsv").p_disrupt.to_numpy()
    variants = assay[["chrom", "pos", "genome_ref", "genome_alt"]].set_axis(
        ["chrom", "pos", "ref", "alt"], axis=1
    )
    rows = study.score(variants).query("not is_measured").drop_duplicates(["variant_id", "exon_id"])
    first, last = rows.exon_id.str.extract(r":(\d+)-(\d+)").astype(int).T.to_numpy()
    both = assay.assign(length=assay.exon.str.len(), alt=assay.genome_alt).merge(
        rows.assign(length=last - first + 1), on=["pos", "alt", "length"]
    )
    assert len(both) > 200
    assert both.short.corr(both.p_disrupt) > 0.95
    assert (both.short - both.p_disrupt).abs().mean() < 0.01
