import shutil
import subprocess

import pytest

from spliceql.errors import SpliceqlError
from tests.gwas.conftest import END
from tests.gwas.plain import built, write, write_vcf

RESULT = "select status, proxy_id, r2, r2_kind, direction from gwas_effects"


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
    cases = [
        (
            "--r2 in-phase dprime with-freqs",
            {},
            ("scored", "rs2", 1, "haplotype", "less_inclusion"),
        ),
        ("--r", {"variants": vcf}, ("scored", "rs2", 1, "genotype", None)),
        ("--r2", {}, ("alleles_unknown", None, None, None, None)),
    ]
    for number, (options, inputs, expected) in enumerate(cases):
        out = tmp_path / str(number)
        command = ["plink1.9", "--memory", "1000", "--vcf", vcf, "--out", out, *options.split()]
        subprocess.run(command, check=True, capture_output=True)
        project = built(out, "gwas_effects", gwas=gwas, ld=f"{out}.ld", **inputs, **locus.inputs)
        assert project.sql(RESULT).fetchall() == [expected]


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
    project = built(tmp_path, "gwas_effects", gwas=gwas, ld=ld, **locus.inputs)
    assert project.sql(RESULT).fetchall() == [("scored", "rs2", 1, "haplotype", "less_inclusion")]


def test_a_table_with_no_r2_is_refused(pair, tmp_path):
    ld = write(tmp_path / "t.ld", " CHR_A BP_A SNP_A CHR_B BP_B SNP_B ", " 1 5 rs1 1 9 rs2 ")
    with pytest.raises(SpliceqlError, match="no column of r or r2"):
        built(tmp_path, "ld_proxies", gwas=pair[2], ld=ld)
