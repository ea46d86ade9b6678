import os
import subprocess
import sys
import zipfile

import duckdb
import pandas as pd
import pytest

import spliceql
from spliceql.project.base import resources
from spliceql.store.tasks import check_rows
from tests.conftest import ROOT

EIGHT = {"adipose", "brain", "colon", "heart", "liver", "muscle", "spleen", "testis"}


def truth(demo, name):
    return pd.read_csv(demo.path / "simulated" / f"true_{name}.tsv", sep="\t")


def test_the_demo_recovers_its_planted_levels(demo):
    planted = truth(demo, "inclusion").melt(["chrom", "start", "end", "strand"], var_name="tissue")
    found = demo.sql("""
        select chrom, chrom_start + 1 as start, chrom_end as "end", eil.*
        from eil join exons using (exon_id)""").df()
    both = planted.merge(found).dropna()
    assert len(both) > 0.99 * len(planted)
    assert both.value.corr(both.eil) > 0.98
    middling = both[both.value.between(0.1, 0.9)]
    assert abs((middling.eil - middling.value).mean()) < 0.02
    assert middling.value.between(middling.eil_lower, middling.eil_upper).mean() > 0.9


def test_the_demo_recovers_its_planted_variants(demo):
    planted = truth(demo, "variants")
    strongest = "select id from variant_effects group by id order by avg(delta_psi) limit 6"
    assert set(demo.sql(strongest).df().id) == set(planted.id)
    hits = demo.sql("select distinct lead_id, proxy_id, direction from gwas_effects").fetchall()
    assert set(hits) == {(row.lead, row.id, "less_inclusion") for row in planted.itertuples()}


def test_the_demo_keeps_out_of_other_folders(tmp_path):
    (tmp_path / "mine.txt").touch()
    with pytest.raises(spliceql.SpliceqlError, match="holds other files"):
        spliceql.demo(tmp_path)


def test_the_real_study_gives_models_levels_and_effects(study, cli):
    query = "select * from variant_effects order by abs(p_high_alt - p_high_ref) desc limit 10"
    header, *rows = cli("-C", study.path, "sql", query).stdout.splitlines()
    top = dict(zip(header.split("\t"), rows[0].split("\t"), strict=True))
    assert len(rows) == 10
    assert abs(float(top["p_high_alt"]) - float(top["p_high_ref"])) > 0.1
    metrics = study.sql("from model_metrics where model = 'bayes1'").df().set_index("tissue")
    assert set(metrics.roc_auc.dropna().index) == EIGHT
    assert "low" in metrics.status["lymphoblast"]
    for relation in ("eil", "rpkm"):
        measured = (
            f"select count(*) from {relation} where tissue = 'lymphoblast' and {relation} > 0"
        )
        assert study.sql(measured).fetchall()[0][0] > 100
    assert study.refresh().built == []


def test_plain_duckdb_reads_every_relation_and_each_has_its_comments(study, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with duckdb.connect(study.path / "splice.duckdb", read_only=True) as plain:
        views = plain.sql("select view_name, comment from duckdb_views() where not internal")
        for name, comment in views.fetchall():
            assert comment, name
            plain.sql(f"from {name} limit 1").fetchall()
        bare = "select table_name, column_name from duckdb_columns() where comment is null"
        assert plain.sql(f"{bare} and not internal").fetchall() == []


def test_the_views_keep_their_keys_and_checks(demo):
    """Stored relations are checked by every refresh."""
    job, graph = demo._job(), demo._planner(resources()).graph
    for name, entry in job.state.entries.items():
        if not entry.parts:
            check_rows(job, graph.definitions[name], name)


def test_the_wheel_runs_the_demo_and_gives_the_same_rows_on_one_core(demo, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    # Files in the way of the caches make the package read-only, even to root.
    for module in site.glob("**/__init__.py"):
        (module.parent / "__pycache__").touch()
    code = (
        "import os, spliceql.cli; assert 'site' in spliceql.__file__.split(os.sep);"
        "os.sched_getaffinity = lambda _: [0]; spliceql.cli.main()"
    )
    environment = os.environ | {"PYTHONPATH": str(site), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    done = subprocess.run(
        [sys.executable, "-c", code, "demo"],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "simulated" in done.stdout
    assert (tmp_path / "demo" / "report.html").exists()
    stored = "select relation, fingerprint from provenance_relations order by 1"
    assert spliceql.open(tmp_path / "demo").sql(stored).fetchall() == demo.sql(stored).fetchall()
