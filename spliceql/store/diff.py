"""How two states differ: in inputs, settings and packages, and in rows."""

import json
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from spliceql.store.database import connect
from spliceql.store.quoting import identifier, parquet_scan
from spliceql.store.reader import Reader

_HASHES = "select md5_number_lower(whole_row::text) as row, {} as side from {} as whole_row"
_TALLY = """
select sum(old), sum(new), sum(greatest(old - new, 0)), sum(greatest(new - old, 0))
from (select sum(1 - side) as old, sum(side) as new from {} group by row)
"""


@dataclass(frozen=True)
class Difference:
    kind: str
    name: str
    before: str | None
    after: str | None
    rows_removed: int | None = None
    rows_added: int | None = None
    """A changed row counts as one removed and one added."""


def differences(old: Reader, new: Reader) -> Iterator[Difference]:
    states = old.state, new.state
    checksums = [{f"{f['input']}: {f['path']}": f["checksum"] for f in s.files} for s in states]
    yield from _unequal("input", *checksums)
    yield from _unequal(
        "setting", *({k: json.dumps(v) for k, v in s.settings.items()} for s in states)
    )
    yield from _unequal("package", old.state.packages, new.state.packages)
    for name in old.state.entries | new.state.entries:
        before, after = ({n: e.digest for n, e in s.closure([name]).items()} for s in states)
        if before != after and (difference := _rows(name, old, new)):
            yield difference


def _unequal(kind: str, old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[Difference]:
    for name in sorted({*old, *new}):
        if old.get(name) != new.get(name):
            yield Difference(kind, name, old.get(name), new.get(name))


def _rows(name: str, old: Reader, new: Reader) -> Difference | None:
    """Compares hashes of rows, each side made in its own catalog and with its own macros."""
    present = [name in reader.state.entries for reader in (old, new)]
    with tempfile.TemporaryDirectory(prefix="spliceql-") as folder:
        paths = {side: Path(folder) / f"{side}.parquet" for side in (0, 1) if present[side]}
        for side, path in paths.items():
            (old, new)[side].sql(_HASHES.format(side, identifier(name))).write_parquet(str(path))
        tally = connect(spill=f"{folder}/spill").sql(_TALLY.format(parquet_scan(paths.values())))
        [(*sizes, removed, added)] = tally.fetchall()
    if all(present) and not removed and not added:
        return None
    before, after = (f"{n or 0} rows" if p else None for n, p in zip(sizes, present, strict=True))
    return Difference("relation", name, before, after, removed or 0, added or 0)
