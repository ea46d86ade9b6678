"""The whole of GENCODE to `events`, beside SUPPA 2.3, and how far the two agree.

SUPPA comes from `pip install --no-deps suppa==2.3`, here or for the interpreter in $SUPPA_PYTHON.
"""

import gzip
import os
import re
import subprocess
import sys
from collections import Counter
from itertools import islice
from pathlib import Path

import spliceql
from benchmarks.harness import DATA, SPLICEQL, Bench

GENCODE = DATA / "formats" / "gencode_grch37_whole.gtf.gz"
GENCODE_LINES = 1_283_243
TYPES = {
    "SE": "cassette",
    "A5": "alt5",
    "A3": "alt3",
    "RI": "retained_intron",
    "MX": "mutually_exclusive",
}
# What `suppa.py generateEvents -f ioe -e SE SS MX RI` does; the package holds only the library.
SUPPA = """
import logging, sys
from lib.event import make_events
from lib.gtf_store import Genome, gtf_reader
genome, log = Genome(), logging.getLogger()
for exon in gtf_reader(sys.argv[1], log):
    genome.add_to_genes(exon)
genome.sort_transcripts()
make_events(["SE", "SS", "MX", "RI"], genome, sys.argv[1], sys.argv[2], 100, log, "S", 10)
"""
# An event as SUPPA's ids give it: the distinct 1-based exon bases at its sites.
SITES = """
select event_type, chrom, strand, case event_type
    when 'alt5' then [left_end, right_start + 1, if(strand = '+', exon_end, exon_start + 1)]
    when 'alt3' then [left_end, right_start + 1, if(strand = '-', exon_end, exon_start + 1)]
    else [left_end, right_start + 1, exon_start + 1, exon_end, other_start + 1, other_end]
end from events
"""

Event = tuple[str, str, str, frozenset[int]]


def run(bench: Bench) -> None:
    if not GENCODE.exists():
        bench.say("skipped: the real data is not at ../shared/data")
        return
    python = os.environ.get("SUPPA_PYTHON", sys.executable)
    has_suppa = not subprocess.run(
        [python, "-c", "import lib.event"], capture_output=True
    ).returncode
    inputs = bench.generated("gencode", lambda folder: _unpack(folder, bench.size(GENCODE_LINES)))
    runs = {}
    for label, annotation in {
        "plain": inputs / "whole.gtf",
        "gzip": inputs / "whole.gtf.gz",
    }.items():
        project = spliceql.init(bench.empty("events"), annotation=annotation)
        command = (*SPLICEQL, "-C", project.path, "refresh", "events")
        runs[label] = bench.time(f"GENCODE to events, {label}", *command)
    if not has_suppa:
        bench.say("SUPPA is not installed, so it is skipped")
        return
    out = bench.empty("suppa")
    peer = bench.time("SUPPA, plain", python, "-c", SUPPA, inputs / "whole.gtf", out / "whole")
    bench.say(f"share of SUPPA's wall time: {runs['plain'].wall / peer.wall:.2f}")
    _compare(bench, "GENCODE", project, out)

    out = bench.empty("suppa")
    bench.quietly(python, "-c", SUPPA, inputs / "study.gtf", out / "study")
    project = spliceql.init(bench.empty("events"), annotation=inputs / "study.gtf")
    project.refresh("events")
    _compare(bench, "study", project, out)


def _unpack(folder: Path, lines: int) -> None:
    """SUPPA reads no gzip."""
    with gzip.open(GENCODE) as file:
        text = b"".join(islice(file, lines))
    (folder / "whole.gtf").write_bytes(text)
    (folder / "whole.gtf.gz").write_bytes(gzip.compress(text, 1))
    (folder / "study.gtf").write_bytes(gzip.decompress((DATA / "study/genes.gtf.gz").read_bytes()))


def suppa_events(folder: Path) -> Counter[Event]:
    pattern = r"\t[^\t;]+;(\w\w):([^:]+):([-:\d]+):([+-])\t"
    return Counter(
        (TYPES[kind], chrom, strand, frozenset(map(int, re.findall(r"\d+", sites))))
        for path in folder.glob("*.ioe")
        for kind, chrom, sites, strand in re.findall(pattern, path.read_text())
    )


def our_events(project: spliceql.Project) -> set[Event]:
    return {(*row, frozenset(filter(None, sites))) for *row, sites in project.sql(SITES).fetchall()}


def _compare(bench: Bench, label: str, project: spliceql.Project, folder: Path) -> None:
    theirs, ours = suppa_events(folder), our_events(project)
    for kind in TYPES.values():
        listed = {event: count for event, count in theirs.items() if event[0] == kind}
        own = {event for event in ours if event[0] == kind}
        bench.say(
            f"{label}, {kind}: SUPPA lists {sum(listed.values()):,}, {len(listed):,} distinct; "
            f"{len(own & listed.keys()):,} shared, {len(listed.keys() - own):,} only in SUPPA, "
            f"{len(own - listed.keys()):,} only here"
        )
