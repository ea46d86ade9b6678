"""MaxEnt, the features of a genome's exons, and those of alternate alleles."""

import sys
import time

import numpy as np

import spliceql
from benchmarks.genome import new_project
from benchmarks.harness import SPLICEQL, Bench
from spliceql.bases import Sequences, decode

SELF = (sys.executable, "-m", "benchmarks.features")
LENGTHS = {"donor": 9, "acceptor": 23}
BEFORE = ("genome", "exon_neighbours", "constitutive_exons", "expression", "eil", "events")


def random_sites(kind: str, count: int) -> Sequences:
    codes = np.random.default_rng(0).integers(4, size=count * LENGTHS[kind], dtype=np.uint8)
    return Sequences(codes, np.arange(count + 1) * LENGTHS[kind])


def score_sites(kind: str, count: str) -> float:
    """Sites per CPU second, each a sequence of its own."""
    from spliceql.features import maxent

    score = maxent.donor_scores if kind == "donor" else maxent.acceptor_scores
    sites = random_sites(kind, int(count))
    score(random_sites(kind, 1))
    started = time.process_time()
    score(sites)
    return len(sites) / (time.process_time() - started)


def score_alleles(folder: str, count: str) -> float:
    """SNVs per CPU second, two to an exon and spread over its five regions, as a VCF sorts them."""
    from spliceql.features.alleles import Edits
    from spliceql.pipeline.feature_source import FeatureSource

    project, random = spliceql.open(folder), np.random.default_rng(0)
    source = FeatureSource(project._job(jobs=1))
    query = "select exon_id from regions where region = 'exon' order by chrom, chrom_start limit ?"
    exon_ids = [name for (name,) in project.sql(query, [int(count) // 2]).fetchall()]
    seconds = 0.0
    for first in [0, *range(0, len(exon_ids), 2500)]:
        regions = source.regions(own := exon_ids[first : first + 2500])
        exon = np.arange(2 * len(own)) // 2
        region = exon, random.integers(5, size=len(exon))
        alts = Sequences(
            random.integers(4, size=len(exon), dtype=np.uint8), np.arange(len(exon) + 1)
        )
        at = random.integers(regions.starts[region], regions.ends[region])
        started = time.process_time()
        source.alleles(own, exon, Edits.one_each(at, np.ones_like(at), alts))
        # The first batch comes twice, so that loading the kernels is not counted.
        seconds = seconds * (first > 0) + time.process_time() - started
    return 2 * len(exon_ids) / seconds


def maxent(bench: Bench) -> None:
    for kind in LENGTHS:
        ours = float(bench.quietly(*SELF, "score_sites", kind, bench.size(10_000_000)).output)
        bench.say(f"MaxEnt, {kind}s: {ours / 1e6:.1f} million per CPU second")
    bench.say("maxentpy, the fastest peer, is not on PyPI and is not run")
    count = bench.size(2_000_000)
    lines = np.full((count, 24), ord("\n"), np.uint8)
    lines[:, :23] = np.frombuffer(decode(random_sites("acceptor", count).codes).encode(), "23u1")
    sites = bench.generated("sites", lambda folder: lines.tofile(folder / "sites.txt"))
    scores = bench.empty("sites-scored") / "scores.tsv"
    bench.time(
        f"maxent: {count:,} acceptors", *SPLICEQL, "maxent", sites / "sites.txt", "-o", scores
    )


def features(bench: Bench) -> None:
    project = new_project(bench).path
    command = *SPLICEQL, "-C", project
    bench.quietly(*command, "refresh", *BEFORE)
    size = f"{5 * bench.size(50_000):,} simulated exons, 53 tissues, bigWig"
    bench.time(
        f"features: {size}", *command, "refresh", "exon_features", "motif_scores", "motif_hits"
    )
    [(gene,)] = spliceql.open(project).sql("select max(gene_id) from genes").fetchall()
    for relation in ("exon_features", "motif_scores", "motif_hits"):
        query = (
            f"from {relation} semi join (from exon_genes where gene_id = '{gene}') using (exon_id)"
        )
        bench.time(f"one gene's {relation}", *command, "sql", query, repeats=3)
    rate = float(bench.quietly(*SELF, "score_alleles", project, bench.size(100_000)).output)
    bench.say(f"features of alternate alleles: {rate:,.0f} per CPU second")


def run(bench: Bench) -> None:
    maxent(bench)
    features(bench)


if __name__ == "__main__":
    print(globals()[sys.argv[1]](*sys.argv[2:]))
