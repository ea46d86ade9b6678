"""How a refresh grows with the number of samples, and what one more sample costs."""

import os
from pathlib import Path

import spliceql
from benchmarks.harness import SPLICEQL, Bench
from spliceql.simulate.study import Design, write_study

COUNTS = (10, 100, 1000)
TISSUES = 10
GTEX_SAMPLES = 20_000


def write_sheet(folder: Path, bams: list[Path], count: int) -> Path:
    """Each sample has a file of its own, which is a link to one of the simulated BAMs."""
    rows = ["sample\ttissue\tpath\n"]
    for number in range(count):
        link = folder / f"s{number}.bam"
        if not link.exists():
            os.link(bams[number % len(bams)], link)
        rows.append(f"s{number}\ttissue {number % TISSUES}\t{link.name}\n")
    (folder / "samples.tsv").write_text("".join(rows))
    return folder / "samples.tsv"


def run(bench: Bench) -> None:
    design = Design(genes=100, reads_per_gene=200, variants=10, people=10)
    study = bench.generated("samples", lambda folder: write_study(folder, design))
    bams, [annotation] = sorted(study.rglob("*.bam")), study.glob("*.gtf*")
    bench.say("simulated BAMs of 20,000 records and 100 genes, to junction_counts, eil and rpkm")
    for count in map(bench.size, COUNTS):
        folder = bench.empty("samples-project")
        # Making a link touches the file, so the later sample's is made now too.
        write_sheet(folder, bams, count + 1)
        spliceql.init(folder, annotation=annotation, samples=write_sheet(folder, bams, count))
        refresh = (*SPLICEQL, "-C", folder, "refresh", "junction_counts", "eil", "rpkm")
        first = bench.time(f"{count:,} samples", *refresh)
    write_sheet(folder, bams, count + 1)
    added = bench.time(f"one more than {count:,}", *refresh)
    bench.say(f"one more sample costs {added.wall / first.wall:.1%} of the first refresh")
    hours = first.wall / count * GTEX_SAMPLES / 3600
    bench.say(f"at this rate {GTEX_SAMPLES:,} samples take {hours:.1f} hours, besides their reads")
