import random
import re
import shutil
import subprocess
from dataclasses import replace

import pysam
import pytest

from spliceql.errors import SpliceqlError
from spliceql.etl import bitsets
from tests.gwas.plain import Site, built, linkage, phased, read_vcf, write, write_vcf

PROXIES = """
    select lead_variant_id, variant_id, r2, sign(r), d_prime, r2_kind from ld_proxies
    where variant_id != lead_variant_id
"""


def proxies(project):
    return {(lead, proxy): tuple(rest) for lead, proxy, *rest in project.sql(PROXIES).fetchall()}


def plain_proxies(leads, sites, window, min_r2):
    def name(site, number):
        return f"{site.chrom}:{site.pos}:{site.ref}:{site.alt.split(',')[number - 1]}"

    found = {}
    for lead in leads:
        for site in sites:
            if site is lead or site.chrom != lead.chrom or abs(site.pos - lead.pos) > window:
                continue
            for number in range(1, site.alt.count(",") + 2):
                linked = linkage(lead, site, (1, number))
                if linked and float(linked[0]) >= min_r2:
                    r2, sign, d_prime, kind = linked
                    row = float(r2), sign, d_prime and float(d_prime), kind
                    found[name(lead, 1), name(site, number)] = row
    return found


def awkward_sites(seed, people=70):
    """Copies of a few founders, with mutations, missing and haploid calls, and lost phase."""
    chance = random.Random(seed)
    founders = [[chance.random() < f for _ in range(2 * people)] for f in (0.05, 0.3, 0.5, 0.9)]
    sites = []
    for number in range(60):
        noise, flip = chance.choice([0, 0.01, 0.1]), chance.random() < 0.3
        missing, many = chance.choice([0, 0, 0.1]), number % 7 == 1
        calls = phased([
            "." if chance.random() < missing else "2" if many and chance.random() < 0.2
            else str(int(bit ^ flip ^ (chance.random() < noise)))
            for bit in chance.choice(founders)
        ])  # fmt: skip
        if chance.random() < 0.25:
            calls = [call.replace("|", "/") for call in calls]
        if chrom := "chrX" * (number >= 40):
            calls = [call[0] if person % 2 else call for person, call in enumerate(calls)]
        alt = "G,C" if many else "G"
        sites.append(Site(100 * (number + 1), calls, f"rs{number}", "A", alt, chrom or "chr1"))
    return sites


@pytest.mark.parametrize(("seed", "min_r2"), [(0, 0.8), (1, 0.05)])
def test_equals_the_plain_twin_on_an_awkward_panel(tmp_path, monkeypatch, seed, min_r2):
    monkeypatch.setattr(bitsets, "BLOCK_ROWS", 7)
    sites = awkward_sites(seed)
    leads = [site for site in sites[::2] if site.alt == "G"]
    random.Random(seed).shuffle(sites)
    project = built(
        tmp_path,
        "ld_proxies",
        panel=write_vcf(tmp_path / "panel.vcf", sites),
        gwas=write(tmp_path / "leads.txt", *(lead.id for lead in leads)),
        settings={"linkage": {"window": 1500, "min_r2": min_r2}},
    )
    expected = plain_proxies(leads, sites, 1500, min_r2)
    assert {row[3] for row in expected.values()} == {"haplotype", "genotype"}
    assert proxies(project) == expected


def test_files_by_chromosome_bcf_and_a_list_of_people(tmp_path):
    sites, kept = awkward_sites(2), range(3, 70, 2)
    leads = [site for site in sites if site.alt == "G"]
    first = write_vcf(tmp_path / "1.vcf", [replace(s, chrom="1") for s in sites[:40]])
    with (
        pysam.VariantFile(write_vcf(tmp_path / "x.vcf", sites[40:])) as text,
        pysam.VariantFile(tmp_path / "x.bcf", "wb", header=text.header) as binary,
    ):
        for record in text:
            binary.write(record)
    project = built(
        tmp_path,
        "ld_proxies",
        panel=[first, tmp_path / "x.bcf"],
        people=write(tmp_path / "keep.txt", *(f"family p{person}" for person in [*kept, 999])),
        gwas=write(tmp_path / "leads.txt", *(lead.id for lead in leads)),
    )
    for site in sites:
        site.calls = [site.calls[person] for person in kept]
    assert proxies(project) == plain_proxies(leads, sites, 500_000, 0.8) != {}


def test_frequencies_and_the_allele_that_travels_with_the_risk_allele(tmp_path):
    sites = [
        Site(100, phased("11100000"), "rs1", "A", "G"),
        Site(200, phased("11100000"), "rs2;rs22", "C", "CT"),
        Site(300, phased("00011111"), ".", "T", "C"),
        Site(300, phased("00011111"), ".", "T", "C"),
        Site(400, phased("10010010"), "rs4"),
    ]
    gwas = write(tmp_path / "hits.txt", "rs1-T")
    project = built(tmp_path, "ld_proxies", panel=write_vcf(tmp_path / "p.vcf", sites), gwas=gwas)
    columns = "lead_id, proxy_id, r, risk_allele, proxy_risk_allele, alt_frequency, maf, distance"
    assert project.sql(f"select {columns} from ld_proxies order by pos").fetchall() == [
        ("rs1", "rs1", 1, "A", "A", 0.375, 0.375, 0),
        ("rs1", "rs2", 1, "A", "C", 0.375, 0.375, 100),
        ("rs1", "chr1:300:T:C", -1, "A", "C", 0.625, 0.375, 200),
    ]


def test_unusable_panels_are_refused(tmp_path):
    site, gwas = Site(100, phased("0110"), "rs1"), write(tmp_path / "hits.txt", "rs1")
    panel = write_vcf(tmp_path / "a.vcf", [site])
    sites_only = write(tmp_path / "b.vcf", "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO")
    dosages = write_vcf(tmp_path / "c.vcf", [replace(site, format="DS", calls=["0.5", "1"])])
    faults = {
        "no samples": {"panel": sites_only},
        "1 with no genotype": {"panel": dosages},
        "names 0 of the people": {"panel": panel, "people": write(tmp_path / "keep", "nobody")},
        "not for the same people": {"panel": [panel, write_vcf(tmp_path / "d", [site], "xy")]},
    }
    for number, (message, inputs) in enumerate(faults.items()):
        with pytest.raises(SpliceqlError, match=message):
            built(tmp_path / str(number), "ld_proxies", gwas=gwas, **inputs)


@pytest.fixture(scope="module", params=["hapmap_ceu", "1000g"])
def real(request, data, tmp_path_factory):
    """A real panel's path and sites, some common leads, and a project of their close proxies."""
    folder, path = tmp_path_factory.mktemp("real"), data / "study" / f"{request.param}.vcf.gz"
    sites = read_vcf(path)
    common = [s for s in sites[::500] if s.calls.count("0|1") > len(s.calls) / 10]
    leads = random.Random(0).sample(common, 4)
    gwas = write(folder / "leads.txt", *(lead.id.split(";")[0] for lead in leads))
    settings = {"linkage": {"window": 8000, "min_r2": 0.2}}
    return path, sites, leads, built(folder, "ld_proxies", panel=path, gwas=gwas, settings=settings)


def test_equals_the_plain_twin_on_real_panels(real):
    _, sites, leads, project = real
    assert proxies(project) == plain_proxies(leads, sites, 8000, 0.2) != {}


@pytest.mark.skipif(not shutil.which("plink2"), reason="plink2 is not installed")
def test_agrees_with_plink2_on_real_panels(real, tmp_path):
    def plink2(*arguments):
        command = ["plink2", "--memory", "1000", "--threads", "1", "--out", "p", *arguments]
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True)

    path, _, _, project = real
    naming = ["--set-all-var-ids", "chr@:#:$r:$a", "--new-id-max-allele-len", "1000"]
    plink2("--vcf", path, *naming, "--make-pgen")
    pairs = random.Random(0).sample(sorted(proxies(project).items()), 20)
    for (lead, proxy), (r2, _, d_prime, _) in pairs:
        said = plink2("--pfile", "p", "--ld", lead, proxy).stdout
        printed = re.search(r"r\^2 = (\S+) +\|?D'\|? = (\S+)", said).groups()
        assert (r2, d_prime) == pytest.approx([abs(float(x)) for x in printed], abs=1e-6)
