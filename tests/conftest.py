import subprocess
import sys

import pytest
from filelock import FileLock

import spliceql
from benchmarks.harness import DATA, ROOT, STUDY


@pytest.fixture(scope="session")
def data():
    """The folder of real public data."""
    if not DATA.is_dir():
        pytest.skip("the real data is not at ../shared/data")
    return DATA


@pytest.fixture(scope="session")
def cli():
    """Run the command line in a process of its own. It must succeed, or with fails=True, fail."""

    def run(*arguments, fails=False, **options):
        command = [sys.executable, "-m", "spliceql", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, **{"cwd": ROOT, **options})
        assert (done.returncode != 0) == fails, done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def once(tmp_path_factory, worker_id):
    """once(name, build): a folder that build(folder) fills once for all test processes."""
    base = tmp_path_factory.getbasetemp()
    base = base if worker_id == "master" else base.parent

    def folder(name, build):
        with FileLock(base / f"{name}.lock"):
            if not (base / f"{name}.done").exists():
                build(base / name)
                (base / f"{name}.done").touch()
        return base / name

    return folder


@pytest.fixture(scope="session")
def study(data, cli, once):
    """The real study, refreshed from the command line. Shared, so tests only read it."""

    def build(folder):
        cli("init", folder, *(f"--{key}={data / 'study' / name}" for key, name in STUDY.items()))
        cli("-C", folder, "refresh")

    return spliceql.open(once("study", build))


@pytest.fixture(scope="session")
def demo(cli, once):
    """The simulated demo project. Shared, so tests only read it."""
    return spliceql.open(once("demo", lambda folder: cli("demo", folder)))
