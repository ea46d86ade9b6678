import os
import shutil

import duckdb
import pytest

from spliceql.errors import SpliceqlError
from spliceql.store import checksums
from spliceql.store.absence import Absence, all_of, one_of
from tests.store.toy import SQL

NET = "select shop, net from net order by shop"


def test_first_refresh_builds_everything_and_the_second_nothing(toy):
    assert toy.rows(NET) == [("a", 4.5), ("b", 15.0)]
    assert toy.rows("from wide") == [(1, 3.0, 10.0)]
    assert toy.rows("from doubled") == [(6.0,), (20.0,)]
    assert toy.refresh() == []
    assert {state for state, _ in toy.status().values()} == {"fresh", "absent"}


def test_a_new_partition_builds_that_partition_alone(toy):
    toy.open_shops(a=None, b=None, c="5")
    assert toy.refresh() == ["best", "doubled", "sales (c)", "shops", "totals (c)", "wide"]
    assert toy.rows("select count(*) from totals") == [(3,)]


def test_an_unchanged_output_stops_the_rebuild(toy):
    toy.open_shops(a="2 1", b=None)
    assert toy.refresh() == ["doubled", "sales (a)", "totals (a)"]


def test_a_touched_input_or_a_new_comment_rebuilds_nothing(toy):
    toy.open_shops(a="1 2", b="10")
    toy.write_sql("t/totals", SQL["t/totals"].replace("the sum", "all of it"))
    assert toy.refresh() == []
    comment = (
        "select comment from duckdb_columns() where (table_name, column_name) = ('totals', 'total')"
    )
    assert toy.rows(comment) == [("all of it",)]


def test_a_change_is_seen_with_size_and_time_kept(toy, monkeypatch):
    monkeypatch.setattr(checksums, "CLOCK_TICK_NS", 0)
    toy.refresh()
    path = toy.root / "b.txt"
    before = path.stat()
    path.write_text("20")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert toy.status()["sales"] == ("stale", "file b.txt changed")
    toy.refresh()
    assert toy.rows("from best") == [(30.0,)]


def test_only_the_users_of_a_setting_rebuild(toy):
    toy.settings["other.x"] = 2
    assert toy.refresh() == []
    toy.settings["tax.rate"] = 1.0
    status = toy.status()
    assert status["net"] == ("stale", "setting tax.rate changed")
    assert status["totals"][0] == "fresh"
    assert toy.refresh() == ["best"]
    assert toy.rows("from best") == [(20.0,)]


def test_an_absent_relation_names_its_input_and_joins_once_given(toy):
    assert toy.status()["refund_totals"] == ("absent", "it needs the input refunds")
    with pytest.raises(SpliceqlError, match="refund_totals is absent: it needs the input refunds"):
        toy.rows("from refund_totals")
    (toy.root / "refunds.csv").write_text("shop,amount\nb,4")
    toy.inputs["refunds"] = ["refunds.csv"]
    assert toy.refresh() == ["best", "refunds"]
    assert toy.rows(NET) == [("a", 4.5), ("b", 9.0)]


def test_a_relation_on_request_is_kept_fresh_once_asked_for(toy):
    toy.open_shops(a="4 5", b=None)  # even while what it reads is stale
    assert toy.status()["audit"] == ("absent", "it is built on request")
    toy.refresh()
    assert toy.refresh("audit") == ["audit"]
    toy.open_shops(a="1 2 3", b=None)
    assert "audit" in toy.refresh()
    assert toy.rows("from audit") == [(4,)]


def test_a_partial_refresh_leaves_the_rest_as_it_was(toy):
    toy.open_shops(a="100", b=None)
    assert toy.refresh("totals") == ["sales (a)", "totals (a)"]
    assert toy.rows("from best") == [(15.0,)]
    assert toy.status()["best"][0] == "stale"
    toy.refresh()
    assert toy.rows("from best") == [(150.0,)]


@pytest.mark.parametrize(
    ("amounts", "message"),
    [
        ("bad", "a bad amount"),
        ("-1", "fails its check"),
        ("grow", "changed while it was being read"),
    ],
)
def test_a_failure_keeps_the_old_state_and_the_finished_work(toy, amounts, message):
    toy.open_shops(a="7", b=amounts)
    with pytest.raises(SpliceqlError, match=message):
        toy.refresh(jobs=1)
    assert toy.rows(NET) == [("a", 4.5), ("b", 15.0)]
    toy.open_shops(a=None, b="10")
    assert "sales (a)" not in toy.refresh()
    assert toy.rows(NET) == [("a", 10.5), ("b", 15.0)]


def test_a_repeated_key_and_a_missing_file_are_named(toy):
    (toy.root / "shops.csv").write_text("shop,path\na,a.txt\na,b.txt")
    with pytest.raises(SpliceqlError, match=r"shops has several rows for .*'a'"):
        toy.refresh()
    toy.open_shops(z=None)
    with pytest.raises(SpliceqlError, match=r"z\.txt does not exist.*shops\.csv"):
        toy.refresh()


def test_status_names_an_input_that_is_gone(toy):
    (toy.root / "b.txt").unlink()
    status = toy.status()
    assert "b.txt does not exist" in status["sales"][1]
    assert [status[name][0] for name in ("shops", "sales", "best")] == ["fresh", "stale", "stale"]


def test_an_absence_lists_each_way_to_mend_it():
    a, b, c, d = (Absence([[key]]) for key in "abcd")
    either = one_of([all_of([b, c]), d, all_of([d, b])])
    assert str(all_of([a, either])) == "it needs the input a and either d or b with c"
    assert str(all_of([either, d, Absence(cause="x")])) == "it needs the input d"


def test_deleted_files_are_built_again(toy):
    shutil.rmtree(toy.root / "store" / "objects" / "totals")
    assert toy.status()["totals"] == ("stale", "its files are missing")
    assert toy.refresh() == ["totals (a)", "totals (b)"]


def test_notes_and_attachments_are_kept(toy):
    assert toy.rows("from provenance_notes") == [("sales", "2 sales"), ("sales", "1 sales")]
    assert toy.job().attachments("sales")["a"].read_text() == "1 2"


def test_plain_duckdb_reads_the_catalog(toy):
    with duckdb.connect(toy.root / "splice.duckdb", read_only=True) as plain:
        assert plain.sql(NET).fetchall() == [("a", 4.5), ("b", 15.0)]
        bare = "from duckdb_columns() where not internal and comment is null"
        assert plain.sql(bare).fetchall() == []


@pytest.mark.parametrize("kind", ["plain", "spliceql"])
def test_an_open_reader_keeps_its_state_until_it_closes(toy, kind):
    def objects():
        return len(list((toy.root / "store" / "objects" / "totals").iterdir()))

    held = duckdb.connect(toy.root / "splice.duckdb", read_only=True) if kind == "plain" else None
    lazy = (held or toy.reader()).sql(NET)
    for amount in "345":
        toy.open_shops(a=amount, b=None)
        toy.refresh()
    assert toy.rows(NET)[0] == ("a", 7.5)
    assert lazy.fetchall()[0] == ("a", 4.5)
    assert objects() == 3
    del lazy, held
    toy.open_shops(a="6", b=None)
    toy.refresh()
    assert objects() == 2


def test_a_copy_works_on_its_own_files(toy, tmp_path):
    copy = shutil.copytree(toy.root, tmp_path / "copy")
    shutil.rmtree(toy.root)
    toy.root = copy
    assert toy.rows(NET) == [("a", 4.5), ("b", 15.0)]
    with duckdb.connect(copy / "splice.duckdb", read_only=True) as plain:
        assert plain.sql("from best").fetchall() == [(15.0,)]
    assert toy.refresh() == []


def test_a_newer_format_is_refused(toy):
    path = toy.root / "store" / "state.json"
    path.write_text(path.read_text().replace('"format": 1', '"format": 99'))
    for attempt in (toy.refresh, toy.reader):
        with pytest.raises(SpliceqlError, match=r"format version 99.*Upgrade spliceql"):
            attempt()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"x": "from y", "y": "from x"}, "cycle: . reads . reads ."),
        ({"x": "select from where"}, r"x\.sql is not valid SQL"),
        ({"x": "from totls"}, r"x\.sql reads totls.*Did you mean totals"),
        ({"x": "select nope from totals"}, r"x\.sql does not run"),
        ({"x": "drop table totals"}, r"x\.sql must hold exactly one SELECT"),
        ({"x": "-- nothing"}, r"x\.sql must hold exactly one SELECT"),
        ({"totals": "select 1"}, "already a relation totals"),
        ({"my file": "select 1"}, "only letters"),
        ({"x": "-- kei: a\nselect 1 as a"}, "Did you mean key"),
        ({"x": "select setting('tax.rte')"}, r"Did you mean tax\.rate"),
    ],
)
def test_a_bad_file_of_the_user_is_named(toy, files, message):
    (toy.root / "sql").mkdir()
    for name, text in files.items():
        (toy.root / "sql" / f"{name}.sql").write_text(text)
    with pytest.raises(SpliceqlError, match=message):
        toy.refresh()
    assert toy.rows("from best") == [(15.0,)]


def test_a_users_file_may_have_capitals_remarks_and_a_cte_named_as_a_relation(toy):
    (toy.root / "sql").mkdir()
    (toy.root / "sql" / "Large.sql").write_text(
        "-- source: the tills\n-- stored\n"
        "with totals as (from totals where total > 5) select shop from totals"
    )
    (toy.root / "sql" / "steps.sql").write_text(
        "with recursive up as (select 1 as n union all select n + 1 from up where n < 2) from up"
    )
    toy.refresh()
    assert toy.rows("from large, steps order by n") == [("b", 1), ("b", 2)]


def test_a_query_on_a_lost_file_says_how_to_get_it_back(toy):
    next((toy.root / "store" / "objects" / "best").iterdir()).unlink()
    with pytest.raises(SpliceqlError, match=r"objects/best/.* is missing or damaged\. Restore"):
        toy.rows("from best")
