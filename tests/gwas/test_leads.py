import random
from dataclasses import replace

import pytest

from spliceql.simulate.panel import write_catalog
from tests.gwas.plain import Site, built, phased, write, write_vcf

CALLS = phased("01100100")
SITES = [
    Site(pos, CALLS, f"rs{pos}") for pos in sorted(random.Random(0).sample(range(1, 9999), 400))
]
NAMELESS = [replace(site, id=".") for site in SITES]


def leads(folder, sites, gwas, columns="status, matched_by, pos"):
    project = built(folder, "leads", panel=write_vcf(folder / "panel.vcf", sites), gwas=gwas)
    return project.sql(f"select {columns} from leads order by association_id").fetchall()


def catalog(folder, hits):
    rows = [{"trait": "t", "id": n, "chrom": "1", "pos": p, "risk_allele": "G"} for n, p in hits]
    write_catalog(folder / "catalog.tsv", rows)
    return folder / "catalog.tsv"


@pytest.mark.parametrize("shift", [0, 1234])
def test_rsids_show_whether_positions_may_be_used(tmp_path, shift):
    hits = [(site.id, site.pos + shift) for site in SITES[:20]]
    found = leads(tmp_path, SITES, catalog(tmp_path, [*hits, ("rs99999", SITES[50].pos)]))
    assert found[:20] == [("found", "id", site.pos) for site in SITES[:20]]
    by_position = ("found", "position", SITES[50].pos)
    assert found[20] == (("not_in_panel", None, None) if shift else by_position)


def test_a_panel_with_no_rsids_meets_a_catalog_on_its_assembly(tmp_path):
    gwas = catalog(tmp_path, [(site.id, site.pos) for site in SITES[:5]])
    found = leads(tmp_path, NAMELESS, gwas, "matched_by, lead_id, pos")
    assert found == [("position", site.id, site.pos) for site in SITES[:5]]


def test_chance_hits_of_a_catalog_on_another_assembly_are_not_used(tmp_path):
    hits = [(site.id, site.pos + 7) for site in SITES]
    assert {pos for _, pos in hits} & {site.pos for site in SITES}
    gwas = catalog(tmp_path, [*hits, (f"chr1:{SITES[0].pos}", "")])
    assert set(leads(tmp_path, NAMELESS, gwas)) == {("unverified_position", None, None)}


def test_alleles_choose_among_variants_and_orient_the_risk(tmp_path):
    sites = [
        Site(100, phased("11120000"), "rs1", "A", "G,C"),
        Site(200, CALLS, "rs2", "A", "T"),
        Site(300, CALLS, "rs3;rs33", "AT", "A"),
        Site(400, CALLS, "exm4", "C", "T"),
        Site(500, CALLS, ".", "C", "CA"),
        Site(500, CALLS, ".", "C", "T"),
    ]
    cases = {
        "rs1-C": ("chr1:100:A:C", "C"),
        "rs1-?": ("chr1:100:A:G", None),
        "rs1-T": ("chr1:100:A:G", "A"),
        "rs2-T": ("chr1:200:A:T", None),
        "rs33-D": ("chr1:300:AT:A", "A"),
        "rs3-AT": ("chr1:300:AT:A", "AT"),
        "exm4": ("chr1:400:C:T", None),
        "1:500": ("chr1:500:C:T", None),
        "1:500:CA:C": ("chr1:500:C:CA", None),
        "1:500:C:G": (None, None),
    }
    gwas = write(tmp_path / "hits.txt", *cases)
    assert leads(tmp_path, sites, gwas, "lead_variant_id, risk_allele") == list(cases.values())


def test_the_real_catalogs_meet_the_hapmap_panel(data, tmp_path):
    panel = data / "study" / "hapmap_ceu.vcf.gz"
    same = built(tmp_path / "37", "leads", panel=panel, gwas=data / "study" / "gwas_catalog.tsv.gz")
    other = data / "formats" / "gwas_catalog_grch38.tsv.gz"
    other = built(tmp_path / "38", "leads", panel=panel, gwas=other)
    summary = """
        select count(distinct source_row), count(*) filter (matched_by = 'position'),
            count(distinct source_row) filter (matched_by = 'id'),
            count(distinct source_row) filter (snp_id in (select id from panel_variants))
        from leads join associations using (association_id)
    """
    [(rows, _, found, named)] = same.sql(summary).fetchall()
    assert (rows, named) == (22_688, 507) and found >= named
    [(rows, by_position, found, named)] = other.sql(summary).fetchall()
    assert (rows, by_position) == (50_000, 0) and found >= named > 500
    trusted = "select is_trusted from position_agreement"
    assert (same.sql(trusted).fetchall(), other.sql(trusted).fetchall()) == ([(True,)], [(False,)])
