"""Loading a panel beside bcftools, and finding proxies beside PLINK 1.9. The panel is simulated."""

import shutil
from pathlib import Path

import numpy as np

from benchmarks.harness import SPLICEQL, Bench, Timing
from spliceql.simulate.panel import write_panel

PEOPLE, SITES, LEADS = 2500, 1_000_000, 2000
SPACING = 40
"""Bases per site, as in the 1000 Genomes panels."""
MIN_LEAD_FREQUENCY = 0.05


def run(bench: Bench) -> None:
    work = bench.empty("linkage-run")
    _warm_up(bench, work)
    _beside_bcftools(bench, work)
    _beside_plink(bench, work)


def _load(bench: Bench, work: Path, name: str, sites: int) -> tuple[Path, Timing]:
    """A generated panel, and the time that it takes to become the project `name`."""
    vcf = bench.generated(name, lambda folder: _write_panel(folder, sites)) / "panel.vcf.gz"
    (work / "leads.txt").touch()
    bench.quietly(*SPLICEQL, "init", work / name, "--panel", vcf, "--gwas", work / "leads.txt")
    label = f"load {sites:,} sites of {PEOPLE:,} people: spliceql"
    return vcf, bench.time(label, *SPLICEQL, "-C", work / name, "refresh", "panel_variants")


def _beside_bcftools(bench: Bench, work: Path) -> None:
    """On a fifth of the panel, where our start-up weighs more, since bcftools takes minutes."""
    if not shutil.which("bcftools"):
        bench.say("bcftools is not installed")
        return
    vcf, ours = _load(bench, work, "linkage-fifth", bench.size(SITES // 5))
    command = "bcftools", "view", "-Ob", "-o", work / "panel.bcf", vcf
    peer = bench.time("the same file: bcftools view -Ob", *command)
    bench.say(f"loading takes {ours.wall / peer.wall:.2f} of bcftools' time")


def _beside_plink(bench: Bench, work: Path) -> None:
    sites, leads, hits = bench.size(SITES), bench.size(LEADS), work / "leads.txt"
    vcf, _ = _load(bench, work, "linkage", sites)
    spliceql = (*SPLICEQL, "-C", work / "linkage")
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
