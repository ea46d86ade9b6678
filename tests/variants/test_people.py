"""Each person's haplotypes."""

import random

import numpy as np
import pytest

from spliceql import SpliceqlError
from spliceql.pipeline.score import people, tissues
from tests.variants.conftest import CHR1, END, EXON, edit, name, snv


def test_a_haplotype_scores_as_its_variants_written_as_one(measured, vcf, monkeypatch):
    monkeypatch.setattr(people, "BATCH", 5)
    monkeypatch.setattr(tissues, "ROWS", 50)
    rng = random.Random(2)
    places = [1480, 1495, 1510, 1533, 1550, 2480, 2520, 2530]
    names = [f"p{number}" for number in range(70)]
    calls = np.array([[rng.random() < 0.4 for _ in range(140)] for _ in places]).astype(int)
    lines = [
        (*snv(at), *(f"{a}|{b}" for a, b in row.reshape(-1, 2)))
        for at, row in zip(places, calls, strict=True)
    ]
    rows = measured.score(vcf(rng.sample(lines, len(lines)), names), haplotypes=True)
    rows = rows[(rows.exon_id == EXON) & (rows.tissue == "brain")]

    carried, merged = [], []
    for haplotype in np.flatnonzero(calls[:5].any(axis=0)):
        own = [at for at, has in zip(places[:5], calls[:5, haplotype], strict=True) if has]
        ids = ",".join(name(snv(at)) for at in own)
        carried.append([names[haplotype // 2], haplotype % 2 + 1, ids])
        alt = "".join(snv(at)[3] if at in own else CHR1[at] for at in range(1480, 1551))
        merged.append(name(edit(1480, 71, alt)))
    expected = measured.score(merged, tissues=["brain"]).query("exon_id == @EXON")
    assert rows[["person", "haplotype", "variant_ids"]].to_numpy().tolist() == carried
    np.testing.assert_allclose(rows.delta_psi, expected.delta_psi, atol=1e-6)


def test_what_cannot_be_put_together_gets_a_status(bare, vcf):
    lines = [
        (*edit(1410, 4, ""), "0|1", "0/0", "1/1", "0/1", "./."),
        (*snv(1412), "0|1", "0/0", "0/0", "0/0", "0"),
        (*snv(1420), "0|0", "0/1", "0/1", "0/1", "1"),
    ]
    notes = []
    path = vcf(lines, ["overlap", "one", "homozygous", "two", "haploid"])
    rows = bare.score(path, haplotypes=True, note=notes.append)
    assert rows[["person", "haplotype", "status"]].to_numpy().tolist() == [
        ["overlap", 2, "overlapping_variants"],
        ["one", 2, "scored"],
        ["homozygous", 1, "scored"],
        ["homozygous", 2, "scored"],
        ["two", 2, "unphased"],
        ["haploid", 1, "scored"],
    ]
    assert rows.delta_psi.notna().equals(rows.status == "scored")
    assert "1 unphased; 1 missing calls" in notes[1]


def test_two_alts_at_one_site_need_no_phase(bare, vcf):
    chrom, pos, ref, alt = snv(1420)
    path = vcf([(chrom, pos, ref, f"{alt},{snv(1420, 2)[3]}", "2/1")], ["ann"])
    rows = bare.score(path, haplotypes=True)
    assert rows.variant_ids.tolist() == [name(snv(1420, 2)), name(snv(1420))]
    assert set(rows.status) == {"scored"}


def test_a_file_with_no_samples_has_no_haplotypes(bare, vcf):
    with pytest.raises(SpliceqlError, match="has no samples"):
        bare.score(vcf([snv(END)]), haplotypes=True)


@pytest.mark.parametrize("mirrored", [False, True])
def test_an_indel_does_not_slide_past_its_neighbour(bare, vcf, mirrored):
    """The second of three GAAs becomes GCA, and the third is deleted."""
    lines = [(*edit(*change, mirrored), "1|0") for change in [(1535, 1, "C"), (1537, 3, "")]]
    together = bare.score(vcf(lines, ["ann"]), haplotypes=True)
    merged = bare.score(name(edit(1535, 5, "CA", mirrored)))
    assert together.delta_logit.tolist() == merged.delta_logit.tolist()
    assert together.delta_logit[0] != 0
