"""A simulated study of a genome's size: 250,000 exons, 53 tissues and 5 million variants."""

import json
from pathlib import Path

import spliceql
from benchmarks.commands import every_command
from benchmarks.harness import SPLICEQL, Bench
from spliceql.simulate.study import Design, write_study


def run(bench: Bench) -> None:
    def write(folder: Path) -> None:
        design = Design(
            genes=bench.size(50_000),
            chromosomes=23,
            tissues=53,
            intron=7_000,
            reads_per_gene=0,
            variants=bench.size(5_000_000),
            people=0,
        )
        files = {key: path.name for key, path in write_study(folder, design).items()}
        (folder / "inputs.json").write_text(json.dumps(files))

    inputs = bench.generated("genome", write)
    files = json.loads((inputs / "inputs.json").read_text())
    project = spliceql.init(bench.empty("genome"), **{k: inputs / v for k, v in files.items()})
    bench.time("genome-sized: first refresh", *SPLICEQL, "-C", project.path, "refresh")
    every_command(bench, "genome-sized", project.path)
