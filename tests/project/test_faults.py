import resource
import subprocess
import sys

import pytest

import spliceql
from tests.conftest import ROOT
from tests.project.faults import contents, kill_refreshes, start_refresh, use_samples


def test_a_killed_refresh_leaves_the_old_state_or_the_new(small):
    assert kill_refreshes(small, 2).total() == 2


@pytest.mark.parametrize("limit", [2_000, 200_000])
def test_a_full_disk_gives_one_error_and_keeps_the_old_state(small, limit):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    old = contents(small)
    use_samples(small, "adipose", "brain", "colon")
    process = start_refresh(small, preexec_fn=fill_disk)
    said = process.communicate()[1]
    assert process.returncode == 1
    assert said.count("error:") == 1
    assert "File too large" in said
    assert "Traceback" not in said
    assert contents(small) == old
    small.refresh()
    assert small.sql("select count(distinct tissue) from eil").fetchall() == [(3,)]


def test_two_refreshes_at_once_do_the_work_once(small):
    use_samples(small, "adipose", "brain", "colon")
    both = [start_refresh(small), start_refresh(small)]
    said = [process.communicate()[1] for process in both]
    assert [process.returncode for process in both] == [0, 0]
    assert sum("Nothing to rebuild" in text for text in said) == 1


def test_a_sort_larger_than_the_memory_spills(small):
    (small.path / "sql").mkdir()
    query = "-- stored\nselect md5(range::text) as text from range(3000000)"
    (small.path / "sql" / "large.sql").write_text(query)
    limit = "-- stored\nselect current_setting('memory_limit') as bytes"
    (small.path / "sql" / "allowed.sql").write_text(limit)
    small.refresh(memory="100MiB", jobs=1)
    assert small.sql("select count(*), (from allowed) from large").fetchall() == [
        (3_000_000, "100.0 MiB")
    ]
    with pytest.raises(spliceql.SpliceqlError, match="'lots', which is not a size"):
        small.refresh(memory="lots")


def test_a_closed_pipe_ends_quietly(small):
    query = "select if(range < 5e7, range, error('not streamed')) as range from range(60000000)"
    command = [sys.executable, "-m", "spliceql", "-C", small.path, "sql", query]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, **pipes) as process:
        assert process.stdout.readline() == b"range\n"
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0
