"""Every command and Python call, on the demo, the real study and a simulated genome-sized one."""

import json
import os
import sys
import time
from pathlib import Path

import spliceql
from benchmarks.harness import DATA, SPLICEQL, STUDY, Bench

SETS = "select exon_id from eil where tissue = 'brain' and eil < 0.2", "from constitutive_exons"


def run(bench: Bench) -> None:
    # An empty cache for compiled kernels is what a new installation has.
    os.environ["NUMBA_CACHE_DIR"] = str(bench.empty("kernels"))
    bench.time("demo, first run", *SPLICEQL, "demo", bench.empty("demo"))
    bench.time("demo, kernels compiled", *SPLICEQL, "demo", bench.empty("demo"))
    every_command(bench, "demo", bench.work / "demo")
    if not DATA.is_dir():
        bench.say("real study: skipped, as its data is absent")
        return
    os.environ["NUMBA_CACHE_DIR"] = str(bench.empty("kernels"))
    for state in ("first run", "kernels compiled"):
        folder = bench.empty("study")
        spliceql.init(folder, **{key: DATA / "study" / name for key, name in STUDY.items()})
        bench.time(f"real study: refresh, {state}", *SPLICEQL, "-C", folder, "refresh")
    every_command(bench, "real study", folder)
    bench.time("real study: compare", *SPLICEQL, "-C", folder, "compare")


def every_command(bench: Bench, name: str, folder: Path) -> None:
    project, out = spliceql.open(folder), bench.empty("output")
    [(variant, exon, gene)] = project.sql(
        "select variant_id, exon_id, gene_id from exon_effects "
        "semi join inclusion_predictions using (exon_id) order by hash(variant_id) limit 1"
    ).fetchall()
    commands = {
        "refresh, nothing to do": ["refresh"],
        "status": ["status"],
        "describe eil": ["describe", "eil"],
        'sql "select 1"': ["sql", "select 1"],
        "score one variant": ["score", variant],
        "explain": ["explain", variant],
        "score --saturate one exon": ["score", "--saturate", exon, "-o", out / "exon.parquet"],
        "why": ["why", exon],
        "patterns of two queries": ["patterns", "--positive", SETS[0], "--negative", SETS[1]],
        "plot roc": ["plot", "roc", "-o", out / "roc.svg"],
        "report": ["report", "-o", out / "report.html"],
        "snapshot create": ["snapshot", "create", "timed"],
        "snapshot diff": ["snapshot", "diff", "timed"],
        "snapshot verify": ["snapshot", "verify", "timed"],
        "snapshot export": ["snapshot", "export", "timed", out / "exported"],
        "snapshot delete": ["snapshot", "delete", "timed"],
    }
    for label, arguments in commands.items():
        bench.time(f"{name}: {label}", *SPLICEQL, "-C", folder, *arguments)
    python = sys.executable, "-m", "benchmarks.commands", folder, variant, exon, gene
    timings = json.loads(bench.quietly(*python).output)
    lookups = timings.pop("lookups")
    for call, (first, again) in timings.items():
        bench.say(f"{name}: Python {call}: {first:.2f} s, then {again:.2f} s")
    slowest = sorted(lookups, key=lookups.get, reverse=True)[:3]
    named = ", ".join(f"{relation} {lookups[relation]:.2f} s" for relation in slowest)
    bench.say(f"{name}: slowest of {len(lookups)} lookups of one gene, exon or variant: {named}")


def python_calls(folder: str, variant: str, exon: str, gene: str) -> dict[str, object]:
    """Seconds for each call, the first time and the second, in one process."""
    project = spliceql.open(folder)

    def seconds(call, *arguments) -> float:
        started = time.perf_counter()
        call(*arguments)
        return time.perf_counter() - started

    calls = {
        "sql().df()": lambda: project.sql("from eil limit 100").df(),
        "refresh()": project.refresh,
        "status()": project.status,
        "score()": lambda: project.score(variant),
        "explain()": lambda: project.explain(variant),
        "plot()": lambda: project.plot("roc"),
    }
    timings = {name: (seconds(call), seconds(call)) for name, call in calls.items()}
    lookups = {}
    for relation, entry in project._reader().state.entries.items():
        columns = set(project.describe(relation)["column"])
        for column, value in {"variant_id": variant, "gene_id": gene, "exon_id": exon}.items():
            if column in columns and not entry.internal:
                query = f"from {relation} where {column} = '{value}'"
                lookups[f"{relation} by {column}"] = seconds(project.sql(query).df)
    return timings | {"lookups": lookups}


if __name__ == "__main__":
    print(json.dumps(python_calls(*sys.argv[1:])))
