"""Loading a panel beside bcftools, and finding proxies beside PLINK 1.9. The panel is simulated."""

import shutil
from pathlib import Path

import numpy as np

from benchmarks.harness import SPLICEQL, Bench
from spliceql.simulate.panel import write_panel

PEOPLE = 2500
SPACING = 40
"""Bases per site, as in the 1000 Genomes panels."""
MIN_LEAD_FREQUENCY = 0.05


def run(bench: Bench) -> None:
    sites, leads = bench.size(1_000_000), bench.size(2000)
    folder = bench.generated("linkage", lambda folder: _write_panel(folder, sites))
    vcf, work = folder / "panel.vcf.gz", bench.empty("linkage-run")
    project, hits = work / "project", work / "leads.txt"
    spliceql = (*SPLICEQL, "-C", project)
    _warm_up(bench, work)

    hits.touch()
    bench.quietly(*SPLICEQL, "init", project, "--panel", vcf, "--gwas", hits)
    label = f"load {sites:,} sites of {PEOPLE:,} people"
    ours = bench.time(f"{label}: spliceql", *spliceql, "refresh", "panel_variants")
    if shutil.which("bcftools"):
        peer = bench.time(
            f"{label}: bcftools view -Ob", "bcftools", "view", "-Ob", "-o", work / "b.bcf", vcf
        )
        bench.say(f"loading takes {ours.wall / peer.wall:.2f} of bcftools' time")
    else:
        bench.say("bcftools is not installed")

    # GWAS hits are common variants, for which the bound on r2 spares the least counting.
    common = (
        f"select id from panel_variants where least(alt_count, called_count - alt_count) "
        f">= {MIN_LEAD_FREQUENCY} * called_count order by md5(id) limit {leads}"
    )
    hits.write_text(bench.quietly(*spliceql, "sql", common).output.partition("\n")[2])
    label = f"proxies of {leads:,} leads within 500 kb"
    ours = bench.time(f"{label}: spliceql", *spliceql, "refresh", "ld_proxies")
    found = bench.quietly(*spliceql, "sql", "select count(*) from ld_proxies").output.split()[1]
    if not shutil.which("plink1.9"):
        bench.say("plink1.9 is not installed")
        return
    plink = ("plink1.9", "--memory", 4000, "--silent")
    binary = bench.generated(
        "linkage-bed", lambda bed: bench.quietly(*plink, "--vcf", vcf, "--out", bed / "panel")
    )
    window = ("--ld-window", sites, "--ld-window-kb", 500, "--ld-window-r2", 0.8)
    search = ("--bfile", binary / "panel", "--r2", "--ld-snp-list", hits, *window)
    peer = bench.time(f"{label}: PLINK 1.9", *plink, *search, "--out", work / "plink")
    with (work / "plink.ld").open() as table:
        theirs = sum(1 for _ in table) - 1
    bench.say(
        f"proxies take {ours.wall / peer.wall:.2f} of PLINK's time; {int(found):,} pairs by "
        f"haplotypes, and {theirs:,} by PLINK's genotypes"
    )


def _write_panel(folder: Path, count: int, people: int = PEOPLE) -> None:
    steps = np.random.default_rng(0).integers(1, 2 * SPACING, count)
    sites = {"chrom": ["1"] * count, "pos": np.cumsum(steps), "ref": ["A"] * count}
    sites |= {"alt": ["G"] * count, "id": [f"rs{number + 1}" for number in range(count)]}
    write_panel(folder / "panel.vcf.gz", sites, people, rarest=1 / (2 * people))


def _warm_up(bench: Bench, work: Path) -> None:
    """Compile the kernels, which happens once per installation."""
    _write_panel(work, 100, people=10)
    (work / "one.txt").write_text("rs1\n")
    inputs = ("--panel", work / "panel.vcf.gz", "--gwas", work / "one.txt")
    bench.quietly(*SPLICEQL, "init", work / "warm", *inputs)
    bench.quietly(*SPLICEQL, "-C", work / "warm", "refresh", "ld_proxies")
