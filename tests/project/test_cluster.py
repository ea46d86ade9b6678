import json
import os
import subprocess
import sys
import time

import pytest

import spliceql
from spliceql.store.refresh import Refreshed
from tests.conftest import ROOT
from tests.project.faults import contents, small_project


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two workers, on loopback."""
    found = tmp_path / "scheduler.json"
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    shared += ["--scheduler-file", found]

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *shared]
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        return subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.DEVNULL)

    processes = [start("scheduler", "--port", "0")]
    processes += [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
    try:
        from distributed import Client

        with Client(scheduler_file=found, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield json.loads(found.read_text())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_local_rows_even_when_a_worker_dies(
    cluster, small_inputs, demo, tmp_path, cli
):
    address, workers = cluster

    class Killer(Refreshed):
        def started(self, label):
            if label == "alignment_files (colon)":
                time.sleep(0.05)
                workers[0].kill()

    vcf = demo.path / "simulated" / "panel.vcf.gz"
    here = cli("-C", demo.path, "score", vcf).stdout
    assert cli("-C", demo.path, "score", vcf, "--scheduler", address).stdout == here

    local, remote = (small_project(tmp_path / name, small_inputs) for name in ("local", "remote"))
    local.refresh(jobs=1)
    remote.refresh(scheduler=address, watcher=Killer())
    assert workers[0].poll() is not None
    assert contents(remote) == contents(local)
    fingerprints = "select relation, fingerprint from provenance_relations"
    assert remote.sql(fingerprints).fetchall() == local.sql(fingerprints).fetchall()


def test_a_bad_address_is_named(small):
    with pytest.raises(spliceql.SpliceqlError, match="No dask scheduler answers at nonsense://"):
        small.refresh(scheduler="nonsense://127.0.0.1:1")
