import shutil
import subprocess

import pytest

from spliceql.errors import SpliceqlError
from tests.gwas.conftest import END
from tests.gwas.plain import built, write, write_vcf

PROXY = "select r, r2_kind, proxy_risk_allele, ref, alt from ld_proxies where proxy_id = 'rs2'"


@pytest.fixture
def pair(locus, tmp_path):
    """A lead whose REF, the risk allele, travels with a broken donor."""
    lead = locus.site(1000, "0011" * 4 + "11" * 4, "rs1")
    causal = locus.site(END + 1, "1100" * 4 + "00" * 4, "rs2")
    return lead, causal, write(tmp_path / "hits.txt", f"rs1-{lead.ref}")


@pytest.mark.skipif(not shutil.which("plink1.9"), reason="plink1.9 is not installed")
def test_the_tables_that_plink_writes(locus, pair, tmp_path):
    lead, causal, gwas = pair
    vcf = write_vcf(tmp_path / "panel.vcf", [lead, causal])
    alleles = causal.ref, causal.alt
    cases = [
        (
            "--r2 in-phase dprime with-freqs",
            {"genome": locus.inputs["genome"]},
            (-1, "haplotype", causal.alt, *alleles),
        ),
        ("--r", {"panel": vcf}, (None, "genotype", None, *alleles)),
    ]
    for number, (options, inputs, expected) in enumerate(cases):
        out = tmp_path / str(number)
        command = ["plink1.9", "--memory", "1000", "--vcf", vcf, "--out", out, *options.split()]
        subprocess.run(command, check=True, capture_output=True)
        project = built(out, "ld_proxies", gwas=gwas, ld=f"{out}.ld", **inputs)
        assert project.sql(PROXY).fetchall() == [expected]


def test_variants_lend_their_alleles_for_scoring(locus, pair, tmp_path):
    lead, causal, _ = pair
    rows = [f"1 {lead.pos} rs1 1 {causal.pos} rs2 0.9", f"1 {END} rs3 1 3000 rs4 1"]
    rows.append("1 3500 rs5 1 3600 rs6 1")
    inputs = {
        "ld": write(tmp_path / "t.ld", "CHR_A BP_A SNP_A CHR_B BP_B SNP_B R2", *rows),
        "variants": write_vcf(tmp_path / "variants.vcf", [lead, causal]),
        "gwas": write(tmp_path / "hits.txt", "rs1", "rs3", "rs5"),
    }
    project = built(tmp_path, "gwas_effects", **inputs, **locus.inputs)
    found = project.sql("select status, proxy_id, r2 from gwas_effects order by association_id")
    assert found.fetchall() == [
        ("scored", "rs2", 0.9),
        ("alleles_unknown", None, None),
        ("no_exon_in_reach", None, None),
    ]


@pytest.mark.parametrize("named", [("MAJ", "NONMAJ"), ("REF", "ALT")])
def test_plink2_tables_in_either_direction(locus, pair, tmp_path, named):
    lead, causal, gwas = pair
    header = [f"{name}_{side}" for side in "AB" for name in ("CHROM", "POS", "ID", *named)]
    # The lead's major allele is its ALT.
    *lead_alleles, r = (lead.alt, lead.ref, 1) if "MAJ" in named else (lead.ref, lead.alt, -1)
    row = [1, causal.pos, "rs2", causal.ref, causal.alt, 1, lead.pos, "rs1", *lead_alleles, r]
    ld = write(
        tmp_path / "t.vcor", "#" + "\t".join([*header, "PHASED_R"]), "\t".join(map(str, row))
    )
    project = built(tmp_path, "ld_proxies", gwas=gwas, ld=ld, genome=locus.inputs["genome"])
    assert project.sql(PROXY).fetchall() == [(-1, "haplotype", causal.alt, causal.ref, causal.alt)]


def test_a_table_with_no_r2_is_refused(pair, tmp_path):
    ld = write(tmp_path / "t.ld", " CHR_A BP_A SNP_A CHR_B BP_B SNP_B ", " 1 5 rs1 1 9 rs2 ")
    with pytest.raises(SpliceqlError, match="no column of r or r2"):
        built(tmp_path, "ld_proxies", gwas=pair[2], ld=ld)
