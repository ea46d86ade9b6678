import html
import json
import os
import re
import shutil
import subprocess

import pandas as pd
import pytest

import spliceql
from spliceql import SpliceqlError
from spliceql.report.exon_charts import _pile_up
from spliceql.report.panels import PANELS

NASTY = "<script>document.title='run'</script> $x_$"
DRIVER = """<script>
const box = document.querySelector("#variants .table");
const shown = () => [...box.querySelector("tbody").rows].filter(row => !row.hidden);
const column = n => shown().map(row => Number(row.cells[n].textContent));
const seen = {rows: shown().length};
box.querySelectorAll("th button")[4].click();
seen.ascending = column(4);
box.querySelectorAll("th button")[4].click();
seen.descending = column(4);
const input = box.querySelector("input");
input.value = shown()[0].cells[0].textContent.toUpperCase();
input.dispatchEvent(new Event("input"));
seen.filtered = shown().length;
document.body.textContent = "SEEN" + JSON.stringify(seen) + "SEEN";
</script>"""


def in_browser(page, folder):
    browser = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    path = folder / "opened.html"
    path.write_text(page)
    flags = [
        "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
        "--disable-background-networking", "--disable-component-update", "--dump-dom",
        "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={folder / 'profile'}",
        *["--no-sandbox"] * (os.geteuid() == 0),
    ]  # fmt: skip
    return subprocess.run(
        [browser, *flags, path.as_uri()], capture_output=True, text=True, check=True, timeout=120
    ).stdout


@pytest.fixture
def page(demo):
    return (demo.path / "report.html").read_text()


def test_the_demo_fills_every_panel_and_needs_no_network(page):
    assert re.findall(r'<article id="([\w-]+)">', page) == list(PANELS)
    assert "All data in this report is simulated" in page
    assert page.count("<li>") == 7
    assert 'class="logo"' in page
    assert not re.findall(r'(?:src|href)="(?!#|data:)', page)


def test_the_sql_on_the_page_runs_as_it_stands(page, demo):
    sources = map(html.unescape, re.findall(r"<pre>(.*?)</pre>", page, re.DOTALL))
    queries = [source for source in sources if not source.startswith("spliceql")]
    assert len(queries) == len(PANELS) - 2
    assert all(demo.sql(query).fetchall() for query in queries)


def test_tables_sort_and_filter(page, tmp_path):
    dom = in_browser(page.replace("</body>", DRIVER + "</body>"), tmp_path)
    seen = json.loads(dom.split("SEEN")[1])
    assert seen["ascending"] == sorted(seen["descending"]) == seen["descending"][::-1]
    assert len(set(seen["ascending"])) > 10
    assert (seen["rows"], seen["filtered"]) == (100, 1)


def test_names_stay_text_and_empty_sections_name_their_input(tmp_path):
    rows = [f"chr1\t{n}01\t{n}50\t+\t{n % 7 / 7}\t{n % 5 / 5}" for n in range(1, 60)]
    (tmp_path / "psi.tsv").write_text("\n".join([f"chrom\tstart\tend\tstrand\t{NASTY}\tb", *rows]))
    project = spliceql.init(tmp_path / "p", psi=tmp_path / "psi.tsv")
    project.refresh()
    project.report(tmp_path / "r.html")
    dom = in_browser((tmp_path / "r.html").read_text(), tmp_path)
    assert "<title>p: spliceql report</title>" in dom
    assert html.escape(NASTY, quote=False) in dom.split('id="tissue-clusters"')[1]
    assert dom.count("<script>") == 1
    assert "All data in this report is simulated" not in dom
    assert "it needs the input samples" in dom
    with pytest.raises(SpliceqlError, match=r"nothing to show.*gwas"):
        project.plot("gwas", tmp_path / "gwas.svg")
    assert not (tmp_path / "gwas.svg").exists()


def test_the_real_study_has_a_report(study, tmp_path):
    study.report(tmp_path / "r.html")
    empty = re.findall(r'id="([\w-]+)" class="empty"', (tmp_path / "r.html").read_text())
    assert empty == ["conservation-profiles"]


@pytest.mark.parametrize(
    ("kind", "name", "start"),
    [("patterns", "a.png", b"\x89PNG"), ("sashimi", "a.PDF", b"%PDF"), ("ROC", "a.svg", b"<?xml")],
)
def test_plot_writes_each_format(demo, tmp_path, kind, name, start):
    demo.plot(kind, tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize("strand", "+-")
def test_close_ups_show_the_donor_where_it_is(demo, strand):
    query = "select exon_id, chrom, chrom_start, chrom_end from constitutive_exons where strand = ?"
    [(exon, chrom, start, end)] = demo.sql(f"{query} order by 1 limit 1", [strand]).fetchall()
    image = demo.plot("saturation", exon=exon).axes[1].images[0]
    at_donor = image.get_array()[:, round(end - start - image.get_extent()[0] - 0.5)]
    assert (at_donor < -0.5).tolist() == [True, True, False, True]
    variant = f"{chrom}:{end + 1}:G:A" if strand == "+" else f"{chrom}:{start}:C:T"
    texts = [text.get_text() for text in demo.plot("explanation", variant=variant).axes[0].texts]
    assert "".join(texts[:61])[29:32].swapcase().endswith("GT")
    assert texts[29].isupper()
    assert "G>A" in texts


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "sashimmi"}, "Did you mean sashimi"),
        ({"kind": "roc", "file": "a.jpg"}, r"must end in \.svg"),
        ({"kind": "site-scores", "tissue": "brian"}, "Did you mean brain"),
        ({"kind": "sashimi", "exon": "x"}, "no exon x"),
    ],
)
def test_a_bad_request_is_named(demo, options, message):
    with pytest.raises(SpliceqlError, match=message):
        demo.plot(**options)


def test_coverage_counts_aligned_bases_within_the_window():
    intron = {"chrom_start": 20, "chrom_end": 30, "is_supported": True}
    reads = {
        "chrom_start": [5, 15],
        "chrom_end": [18, 45],
        "introns": [[], [intron]],
        "copies": [1, 2],
    }
    places, depth, junctions = _pile_up(pd.DataFrame(reads), 10, 40)
    assert dict(zip(places, depth, strict=True)) == {10: 1, 15: 3, 18: 2, 20: 0, 30: 2, 40: 0}
    assert junctions == {(20, 30): 2}
