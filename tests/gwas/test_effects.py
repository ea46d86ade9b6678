import csv
import random
from dataclasses import replace

import numpy as np
import pytest

from spliceql.errors import SpliceqlError
from spliceql.etl.genotypes import pack
from spliceql.features.haplotypes import observed
from spliceql.simulate.panel import write_catalog
from tests.gwas.conftest import END, START
from tests.gwas.plain import Site, alleles, built, haplotype_counts, phased, write, write_vcf

TIED, OPPOSED, FREE = "1" * 12 + "0" * 28, "0" * 13 + "1" * 27, "01" * 20


def levels(folder, **tissues):
    columns = {"chrom": "chr1", "start": START + 1, "end": END, "strand": "+", **tissues}
    return write(folder / "psi.tsv", "\t".join(columns), "\t".join(map(str, columns.values())))


@pytest.fixture(scope="module")
def hidden(locus, tmp_path_factory):
    """A broken donor, behind a lead that is far from any exon and among harmless proxies."""
    folder = tmp_path_factory.mktemp("hidden")
    lead, alone = locus.site(1000, OPPOSED, "rs1"), locus.site(3500, FREE, "rs9")
    harmless = [locus.site(START + at, OPPOSED, f"rs{100 + at}") for at in (-80, 40, 200)]
    sites = sorted([lead, alone, *harmless, locus.site(END + 1, TIED, "rs2")], key=lambda s: s.pos)
    hits = [
        ("ref", "rs1", 1000, lead.ref),
        ("alt", "rs1", 1000, lead.alt),
        ("unknown", "rs1", 1000, "?"),
        ("far", "rs9", 3500, "?"),
        ("absent", "rs7", 77, "?"),
    ]
    keys = "trait", "id", "pos", "risk_allele"
    rows = [dict(zip(keys, hit, strict=True), chrom="1") for hit in hits]
    write_catalog(folder / "gwas.tsv", rows)
    return {"gwas": folder / "gwas.tsv", "panel": write_vcf(folder / "panel.vcf", sites)}


def test_a_causal_variant_behind_a_linked_lead_ranks_first(locus, hidden, tmp_path):
    psi = levels(tmp_path, brain=0.9, liver=0.3)
    relations = "gwas_effects", "variant_effects"
    project = built(
        tmp_path, *relations, psi=psi, variants=hidden["panel"], **hidden, **locus.inputs
    )
    found = project.sql(
        "select trait, status, proxy_id, gene_name, direction, scored_proxies from gwas_effects "
        "where tissue = 'brain' order by association_id"
    )
    assert found.fetchall() == [
        ("ref", "scored", "rs2", "GENE", "less_inclusion", 4),
        ("alt", "scored", "rs2", "GENE", "more_inclusion", 4),
        ("unknown", "scored", "rs2", "GENE", None, 4),
        ("far", "no_exon_in_reach", None, None, None, 0),
        ("absent", "not_in_panel", None, None, None, None),
    ]
    brain, liver = project.sql(
        "select risk_delta_psi, alone.delta_psi from gwas_effects "
        "join variant_effects as alone using (variant_id, exon_id, tissue) "
        "where trait = 'ref' order by tissue"
    ).fetchall()
    assert brain[0] == brain[1] < -0.7 and -0.3 < liver[0] == liver[1] < -0.2


@pytest.mark.parametrize("given", [(), ("genome",), ("genome", "annotation")])
def test_no_association_vanishes_for_want_of_an_input(locus, hidden, tmp_path, given):
    project = built(tmp_path, "gwas_effects", **hidden, **{key: locus.inputs[key] for key in given})
    found = project.sql("select tissue, status from gwas_effects order by association_id")
    unscored = ["no_genome_or_annotation"] * 4
    statuses = ["scored"] * 3 + ["no_exon_in_reach"] if len(given) == 2 else unscored
    assert found.fetchall() == [(None, status) for status in [*statuses, "not_in_panel"]]


def test_a_panel_on_another_assembly_is_refused(locus, tmp_path):
    sites = [locus.site(pos, TIED) for pos in range(100, 3000, 100)]
    inputs = {"genome": locus.inputs["genome"], "gwas": write(tmp_path / "hits.txt", "rs1")}
    panels = {
        "REF alleles differ": ([replace(site, pos=site.pos + 7) for site in sites], None),
        "4,100 bases in the file": (sites, {"chr1": 4100}),
        "shares no contig": ([replace(site, chrom="chr2") for site in sites], None),
    }
    for number, (message, (records, lengths)) in enumerate(panels.items()):
        panel = write_vcf(tmp_path / f"{number}.vcf", records, lengths=lengths)
        with pytest.raises(SpliceqlError, match=message):
            built(tmp_path / str(number), "ld_proxies", panel=panel, **inputs)


def test_two_variants_that_cancel_show_it(locus, tmp_path):
    # The donor GTAAGT is weakened by losing an A, and by gaining one. With both it is whole.
    deletion = Site(END + 2, phased("11110000" + "10"), "rs1", "TA", "T")
    insertion = Site(END + 4, phased("11110000" + "01"), "rs2", "A", "AA")
    panel = write_vcf(tmp_path / "panel.vcf", [deletion, insertion])
    project = built(
        tmp_path, "haplotype_effects", panel=panel, psi=levels(tmp_path, brain=0.8), **locus.inputs
    )
    columns = "ids, frequency, delta_psi, sum_of_singles, difference"
    first, both, second = project.sql(
        f"select {columns} from haplotype_effects order by 1"
    ).fetchall()
    assert [row[:2] for row in (first, both, second)] == [
        (["rs1"], 0.1),
        (["rs1", "rs2"], 0.4),
        (["rs2"], 0.1),
    ]
    assert first[4] == second[4] == 0
    assert both[3] == pytest.approx(first[2] + second[2]) and both[3] < -0.1
    assert (both[2], both[4]) == (0, -both[3])


def test_rare_unphased_and_overlapping_variants(locus, tmp_path):
    deletion = Site(START + 20, phased(TIED), "rs1", locus.bases[START + 19 : START + 25])
    sites = [
        replace(deletion, alt=deletion.ref[0]),
        locus.site(START + 23, TIED, "rs2"),
        locus.site(START + 50, "0" * 39 + "1", "rs3"),
        replace(locus.site(START + 60, FREE, "rs4"), calls=["0/1"] * 20),
    ]
    settings = {"linkage": {"min_haplotype_frequency": 0.05}}
    panel = write_vcf(tmp_path / "panel.vcf", sites)
    project = built(tmp_path, "haplotype_effects", settings=settings, panel=panel, **locus.inputs)
    found = project.sql("select ids, copies, status, delta_psi from haplotype_effects")
    assert found.fetchall() == [(["rs1", "rs2"], 12, "overlapping_variants", None)]
    assert "1 of the 40 copies" in " ".join(project._reader().state.entries["haplotypes"].notes)


@pytest.mark.parametrize("seed", range(10))
def test_observed_haplotypes_equal_the_plain_count(seed):
    chance, floor = random.Random(seed), [0, 0.02][seed % 2]
    weights = [[60, chance.choice([1, 10, 80]), 1] for _ in range(chance.randint(1, 9))]
    sites = [Site(1, phased(chance.choices("01.", each, k=200))) for each in weights]
    calls = np.array([[alleles(c, 1) for c in site.calls] for site in sites], float).swapaxes(1, 2)
    counts = haplotype_counts(sites)
    common = {name: n for name, n in counts.items() if n / counts.total() >= floor}
    assert observed(pack(calls == 1), pack(~np.isnan(calls)), floor) == (common, counts.total())


def test_every_association_of_the_real_study_has_a_status(study):
    [(rows, found, explained)] = study.sql(
        """
        select
            count(distinct source_row),
            count(distinct source_row) filter (lead_id is not null),
            count(distinct source_row) filter (status in ('scored', 'no_exon_in_reach'))
        from gwas_effects
        """
    ).fetchall()
    assert (rows, found, explained) == (22_688, 507, 507)


def test_the_demo_finds_each_planted_variant(demo):
    [truth] = demo.path.rglob("true_variants.tsv")
    with truth.open() as file:
        planted = {(row["lead"], row["id"]) for row in csv.DictReader(file, delimiter="\t")}
    found = demo.sql("select distinct lead_id, proxy_id, direction from gwas_effects").fetchall()
    assert {row[:2] for row in found} == planted
    assert {direction for *_, direction in found if direction} == {"less_inclusion"}
