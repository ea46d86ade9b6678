"""The pattern search on simulated sets of the paper's size, and on ten times as many."""

import shutil
from pathlib import Path

import numpy as np

from benchmarks.harness import SPLICEQL, Bench
from spliceql.simulate.event_genes import write_event_genes
from spliceql.simulate.sequence_sets import plant, random_sequences, write_fasta

# The paper's numbers, but for the last two types, which it did not search.
EVENTS = {
    "cassette": 1299, "alt5": 227, "alt3": 249, "retained_intron": 200, "mutually_exclusive": 100
}  # fmt: skip
PLAIN_GENES = 2163  # with the events' genes, about 40,000 constitutive exons


def run(bench: Bench) -> None:
    once, command = _two_files(bench, 1)
    if shutil.which("streme"):
        files = "--p", command[-5], "--n", command[-3]
        peer = bench.time(
            "STREME, widths 5-8", "streme", *files, "--rna", "--minw", 5, "--maxw", 8, "--text"
        )
        bench.say(f"{peer.cpu / once:.1f} times as fast as STREME")
    else:
        bench.say("STREME is not installed: skipped")
    bench.time("the same, lengths 4-8", *command, "--max-length", 8)
    tenfold, _ = _two_files(bench, 10)
    bench.say(f"ten times the sequences take {tenfold / once:.1f} times as long")
    _every_type(bench)


def _two_files(bench: Bench, times: int) -> tuple[float, list[object]]:
    sizes = bench.size(1300 * times), bench.size(40_000 * times)

    def write(folder: Path) -> None:
        random = np.random.default_rng(0)
        positives, negatives = (random_sequences(random, np.full(n, 100), 0.47) for n in sizes)
        for word, share in (("TGCATG", 0.1), ("GAAGAA", 0.2)):
            plant(random, positives, share, [word])
        write_fasta(folder / "positive.fa", positives)
        write_fasta(folder / "negative.fa", negatives)

    folder = bench.generated(f"patterns-{times}", write)
    command = [*SPLICEQL, "patterns", "--positive", folder / "positive.fa"]
    command += ["--negative", folder / "negative.fa", "-o", folder / "patterns.tsv"]
    label = "{:,} against {:,} sequences of 100 nt, all classes, lengths 4-6".format(*sizes)
    return bench.time(label, *command, repeats=3 if times == 1 else 1).cpu, command


def _every_type(bench: Bench) -> None:
    events = {kind: bench.size(count) for kind, count in EVENTS.items()}
    inputs = bench.generated(
        "patterns-genes", lambda folder: write_event_genes(folder, events, bench.size(PLAIN_GENES))
    )
    project = bench.empty("patterns-project")
    files = "--genome", inputs / "genome.fa", "--annotation", inputs / "genes.gtf"
    bench.quietly(*SPLICEQL, "init", project, *files)
    in_project = *SPLICEQL, "-C", project
    bench.quietly(*in_project, "refresh", "genome", "events", "constitutive_exons", "exon_loci")
    bench.time(
        "sets, regions and search for all five event types", *in_project, "refresh", "patterns"
    )
    sizes = "select set_name || ' ' || count(*) from pattern_sets group by set_name order by 1"
    bench.say(", ".join(bench.quietly(*in_project, "sql", sizes).output.splitlines()[1:]))
