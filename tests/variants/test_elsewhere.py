"""Scoring with the tissue models, from a snapshot and on a cluster."""

import pandas as pd
import pytest

from tests.variants.conftest import END, make_project, name, snv


def test_a_snapshot_scores_as_the_project_did(tmp_path):
    psi = "chrom\tstart\tend\tstrand\tbrain\nchr1\t1501\t1600\t+\t{}\n"
    project = make_project(tmp_path, psi=psi.format(0.25))
    project.refresh("exon_tissues", "genome")
    before = project.score(name(snv(END)))
    project.snapshot("old")
    (tmp_path / "psi.tsv").write_text(psi.format(0.75))
    project.refresh("exon_tissues", "genome")
    assert project.score(name(snv(END))).ref_psi[0] == 0.75
    pd.testing.assert_frame_equal(project.score(name(snv(END)), snapshot="old"), before)


def test_p_high_ref_is_the_same_for_every_variant_of_an_exon(demo):
    query = """
        select count(distinct p_high_ref), count(p_high_alt) = count(*)
        from variant_effects group by exon_id, tissue
    """
    assert set(demo.sql(query).fetchall()) == {(1, True)}


def test_p_high_moves_with_a_broken_site_and_not_without_a_change(demo):
    rows = demo.sql("from variant_effects where distance <= 2 and region != 'exon'").df()
    assert (rows.p_high_alt - rows.p_high_ref).min() < -0.1
    same = demo.score(rows.assign(alt=rows.ref))
    assert same.p_high_ref.notna().all()
    assert same.p_high_alt.equals(same.p_high_ref)
    again = demo.score(rows.drop_duplicates("variant_id"))
    both = rows.merge(again, on=["variant_id", "exon_id", "tissue"])
    assert len(both) == len(rows)
    assert both.p_high_alt_x.equals(both.p_high_alt_y)


def test_a_cluster_gives_the_same_rows(demo):
    distributed = pytest.importorskip("distributed")
    panel = demo.path / "simulated" / "panel.vcf.gz"
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **loopback) as cluster:
        for options in ({}, {"haplotypes": True, "tissues": ["brain"]}):
            remote = demo.score(panel, scheduler=cluster.scheduler_address, **options)
            assert remote.p_high_alt.notna().any()
            pd.testing.assert_frame_equal(remote, demo.score(panel, **options))
        assert cluster.scheduler.n_tasks >= 2
