"""A simulated study of a genome's size: 250,000 exons, 53 tissues and 5 million variants."""

import json
from pathlib import Path

import spliceql
from benchmarks.commands import every_command
from benchmarks.harness import SPLICEQL, Bench
from spliceql.simulate.study import Design, write_study


def new_project(bench: Bench) -> spliceql.Project:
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
    return spliceql.init(bench.empty("genome"), **{k: inputs / v for k, v in files.items()})


def run(bench: Bench) -> None:
    project = new_project(bench)
    bench.time("genome-sized: first refresh", *SPLICEQL, "-C", project.path, "refresh")
    every_command(bench, "genome-sized", project.path)
