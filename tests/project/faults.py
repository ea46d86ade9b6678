"""Kills refreshes at random moments. For the long run: python -m tests.project.faults 200"""

import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import duckdb

import spliceql
from spliceql.simulate.study import Design, write_study
from tests.conftest import ROOT

RELATIONS = ("samples", "junction_counts", "eil", "rpkm", "events")


def write_inputs(folder):
    write_study(folder, Design(genes=24, tissues=4, variants=50, people=0))


def small_project(folder, inputs):
    """Reads and an annotation, kept inside the project."""
    own = shutil.copytree(inputs, folder / "in")
    return spliceql.init(folder, annotation=own / "genes.gtf", samples=own / "samples.tsv")


def use_samples(project, *tissues):
    lines = ["sample\ttissue\tpath", *(f"{name}\t{name}\t{name}.bam" for name in tissues)]
    (project.path / "in" / "samples.tsv").write_text("\n".join(lines))


def contents(database):
    return [database.sql(f"from {name} order by all").fetchall() for name in RELATIONS]


def plain_contents(project):
    with duckdb.connect() as connection:
        connection.execute(f"attach '{project.path}/splice.duckdb' as s (read_only); use s")
        return contents(connection)


def start_refresh(project, **options):
    command = [sys.executable, "-m", "spliceql", "-C", project.path, "refresh"]
    return subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True, **options)


def kill_refreshes(project, times, seed=0):
    """Switches between two sheets, each time killing the refresh first. Tallies what was left."""
    sheets = [("adipose", "brain"), ("colon", "heart")]
    clean = []
    for sheet in sheets:
        use_samples(project, *sheet)
        started = time.perf_counter()
        assert start_refresh(project).wait() == 0
        seconds = time.perf_counter() - started
        clean.append(contents(project))
    project.close()
    moments, left = random.Random(seed), Counter()
    for turn in range(times):
        old, new = clean[1 - turn % 2], clean[turn % 2]
        with spliceql.open(project.path) as reader:
            held = [reader.sql(f"from {name} order by all") for name in RELATIONS]
            use_samples(project, *sheets[turn % 2])
            process = start_refresh(project)
            time.sleep(moments.uniform(0.1, 1.05) * seconds)
            process.kill()
            finished = {
                line.removeprefix("built ").rpartition(" in ")[0]
                for line in process.communicate()[1].splitlines()
            }
            assert plain_contents(project) in (old, new)
            seen = contents(project)
            assert seen in (old, new)
            left["new" if seen == new else "old"] += 1
            assert finished.isdisjoint(project.refresh().built)
            assert contents(project) == plain_contents(project) == new
            assert [relation.fetchall() for relation in held] == old
            del held
        project.close()
        project.clean()
    project.verify()
    return left


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_inputs(Path(scratch) / "inputs")
        study = small_project(Path(scratch) / "p", Path(scratch) / "inputs")
        print("state after the kill:", dict(kill_refreshes(study, int(sys.argv[1]))))
