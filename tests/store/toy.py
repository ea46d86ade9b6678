"""A graph with no biology in it, to test the store by itself."""

import csv
from pathlib import Path

import pyarrow as pa

from spliceql.errors import SpliceqlError
from spliceql.store.database import Resources
from spliceql.store.executor import workers
from spliceql.store.graph import Graph
from spliceql.store.job import Job
from spliceql.store.layout import Store
from spliceql.store.planner import Planner
from spliceql.store.reader import Reader
from spliceql.store.refresh import Refreshed, refresh
from spliceql.store.status import status
from spliceql.store.step import step

SQL = {
    "columns": "create table columns (\n  shop text  -- the shop\n);",
    "macros/all": "-- With tax.\ncreate macro taxed(x) as x * (1 + setting('tax.rate'));\n",
    "t/shops": "-- Shops.\n-- key: shop\ncreate table shops (shop text,\npath text -- file\n);",
    "t/sales": "-- Sales.\n-- check: amount >= 0\n"
    "create table sales (\n  shop text,\n  amount double  -- in coins\n);",
    "t/refunds": "-- Refunds.\ncreate table refunds (\n  shop text,\n  amount double -- paid\n);",
    "t/refund_totals": "-- Paid back.\nselect shop, sum(amount) as paid from refunds group by all",
    "t/totals": "-- Sums.\n-- key: shop\n-- partition: shop\n"
    "select shop, sum(amount) as total  -- the sum\nfrom sales group by all",
    "t/net": "-- Net.\n-- optional: refund_totals\nselect shop,\n"
    "  taxed(total - coalesce(paid, 0)) as net  -- after tax\n"
    "from totals left join refund_totals using (shop)",
    "t/best": "-- Best.\n-- stored\nselect max(net) as net from net",
    "t/audit": "-- Dear.\n-- stored\n-- on request\nselect count(*) as n -- sales\nfrom sales",
    "t/wide": "-- Wide.\n-- other columns: one shop\ncreate table wide (\n  one integer -- 1\n);",
    "t/doubled": "-- Twice.\ncreate table doubled (\n  total double -- twice\n);",
}


def rows_of(path):
    with path.open() as file:
        return pa.Table.from_pylist(list(csv.DictReader(file)))


@step("shops", inputs=("shops",))
def shops(job):
    yield "shops", rows_of(job.path("shops"))


@step("refunds", inputs=("refunds",))
def refunds(job):
    yield "refunds", rows_of(job.path("refunds"))


@step("sales", each="select shop as key, path from shops", beside="shops", by="shop")
def sales(job):
    amounts = job.partition["path"].read_text().split()
    if "bad" in amounts:
        raise SpliceqlError("a bad amount")
    if "grow" in amounts:
        job.partition["path"].write_text("1")
        amounts = ["1"]
    job.note(f"{len(amounts)} sales")
    job.attach("sales").write_text(" ".join(amounts))
    yield "sales", {"shop": [job.partition["key"]] * len(amounts), "amount": amounts}


@step("wide", reads=("totals",))
def wide(job):
    names = [name for (name,) in job.sql("select shop from totals order by 1").fetchall()]
    columns = ", ".join(f"sum(total) filter (shop = '{name}') as {name}" for name in names)
    yield "wide", f"select 1 as one, {columns} from totals"


@step("doubled", applies=("totals",))
def doubled(job):
    twice = job.table("from sales union all from sales")
    yield "doubled", job.apply(["totals"], "select total from totals order by shop", sales=twice)


class Toy:
    def __init__(self, folder: Path):
        self.root, self.sql_folder = folder / "project", folder / "sql"
        self.root.mkdir(parents=True, exist_ok=True)
        self.inputs, self.settings = {"shops": ["shops.csv"]}, {"tax.rate": 0.5, "other.x": 1}
        for name, text in SQL.items():
            self.write_sql(name, text)

    def write_sql(self, name, text):
        path = self.sql_folder / f"{name}.sql"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text + "\n")

    def open_shops(self, **amounts):
        for shop, text in amounts.items():
            if text is not None:
                (self.root / f"{shop}.txt").write_text(text)
        lines = [f"{shop},{shop}.txt" for shop in amounts]
        (self.root / "shops.csv").write_text("\n".join(["shop,path", *lines]))

    def planner(self):
        store = Store(self.root)
        graph = Graph(store, self.sql_folder, [shops, refunds, sales, wide, doubled])
        return Planner(store, graph, self.inputs, dict(self.settings), Resources(2, 1 << 30))

    def refresh(self, *names, jobs=2):
        done = Refreshed()
        with workers(jobs) as pool, Store(self.root).writing():
            refresh(self.planner(), names, pool, done)
        return sorted(done.built)

    def status(self):
        return {row.relation: (row.status, row.reason) for row in status(self.planner())}

    def reader(self):
        store = Store(self.root)
        return Reader(store, store.state_file)

    def job(self):
        reader = self.reader()
        return Job(Store(self.root), reader.state, Resources(1, 1 << 30), catalog=reader.catalog)

    def rows(self, query):
        return self.reader().sql(query).fetchall()
