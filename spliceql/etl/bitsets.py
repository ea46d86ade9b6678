"""A panel on disk: Parquet whose row groups are sorted blocks of one chromosome's bitsets."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from spliceql.bases import Indices
from spliceql.errors import SpliceqlError
from spliceql.etl.genotypes import Bits, pack

BLOCK_BYTES = 8 << 20
BLOCK_ROWS = 16_384
BLOCKS_KEPT = 24


@dataclass(frozen=True)
class Block:
    """Variants of one chromosome, with their bitsets as in `Genotypes`."""

    variants: pa.Table
    """chrom, pos, id, ref, alt, alt_count, called_count, is_phased."""
    carriers: Bits
    masks: Bits
    """The haplotypes called. The first row is all of them, and serves every complete variant."""
    mask_rows: Indices

    def __len__(self) -> int:
        return len(self.variants)

    @classmethod
    def of(cls, rows: pa.Table) -> "Block":
        everyone = pack(np.ones((1, 2, int(rows.schema.metadata[b"count"])), np.bool_))
        is_partial = rows["called"].is_valid().to_numpy()
        return cls(
            rows.drop_columns(["carriers", "called"]),
            _bits(rows["carriers"]),
            np.concatenate([everyone, _bits(rows["called"].drop_null())]),
            np.cumsum(is_partial) * is_partial,
        )

    def rows_of(self, variants: pa.Table) -> Indices:
        """Where the block has each of these variants."""
        return np.asarray(pc.index_in(_keys(variants), _keys(self.variants)), np.int64)


def _keys(variants: pa.Table) -> pa.ChunkedArray:
    columns = (variants[name].cast(pa.string()) for name in ("pos", "ref", "alt"))
    return pc.binary_join_element_wise(*columns, ":")


def bits_column(bits: Bits, keep: pa.Array | None = None) -> pa.Array:
    """One binary value per row of bits; NULL where `keep` is false."""
    buffers = [keep and keep.buffers()[1], pa.py_buffer(np.ascontiguousarray(bits))]
    return pa.Array.from_buffers(pa.binary(16 * bits.shape[2]), len(bits), buffers)


def _bits(column: pa.ChunkedArray) -> Bits:
    values = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    width = column.type.byte_width
    words = np.frombuffer(
        values.buffers()[1] or b"", np.uint64, len(values) * width // 8, values.offset * width
    )
    words.flags.writeable = False  # so that kernels see one type, and compile once
    return words.reshape(len(values), 2, width // 16)


def write_blocks(path: Path, people: list[str], tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Store variants with their `carriers` and `called` columns, and pass them on without."""
    blocks = _blocks(tables)
    first = next(blocks)
    schema = first.schema.with_metadata({"people": json.dumps(people), "count": str(len(people))})
    options = {"use_dictionary": ["chrom", "ref", "alt"], "write_statistics": ["chrom", "pos"]}
    with closing(pq.ParquetWriter(path, schema, compression="zstd", **options)) as writer:
        for block in chain([first], blocks):
            writer.write_table(block, BLOCK_ROWS)
            yield block.drop_columns(["carriers", "called"])


def _blocks(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    waiting: list[pa.Table] = []
    for table in tables:
        waiting.append(table)
        joined = pa.concat_tables(waiting)
        if joined.nbytes >= BLOCK_BYTES or len(joined) >= BLOCK_ROWS:
            yield from _by_chrom(joined)
            waiting = []
    if waiting:
        yield from _by_chrom(pa.concat_tables(waiting))


def _by_chrom(table: pa.Table) -> Iterator[pa.Table]:
    for chrom in table["chrom"].unique():
        yield table.filter(pc.equal(table["chrom"], chrom)).sort_by("pos")


@dataclass(frozen=True, eq=False)
class Shelf:
    """Where a block is stored, and the positions that it spans."""

    path: Path
    metadata: pq.FileMetaData
    number: int
    first: int
    last: int

    def read(self) -> pa.Table:
        with pq.ParquetFile(self.path, metadata=self.metadata) as file:
            return file.read_row_group(self.number, use_threads=False)


class Panel:
    """The blocks of one or several stored files. It keeps the last few read."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.shelves: dict[str, list[Shelf]] = defaultdict(list)
        self.rows = lru_cache(BLOCKS_KEPT)(Shelf.read)
        people: dict[str, bytes] = {}
        for path in paths:
            metadata = pq.read_metadata(path)
            names = metadata.metadata[b"people"]
            for number in range(metadata.num_row_groups):
                chrom, pos = (metadata.row_group(number).column(i).statistics for i in (0, 1))
                if people.setdefault(chrom.min, names) != names:
                    raise SpliceqlError(
                        f"Two panel files hold {chrom.min}, but not for the same people in the "
                        "same order. Merge them into one file, or leave one out."
                    )
                self.shelves[chrom.min].append(Shelf(path, metadata, number, pos.min, pos.max))

    def near(self, variants: pa.Table, window: int = 0) -> list[Shelf]:
        """The shelves that reach within `window` of any of these variants of one chromosome."""
        positions = np.sort(variants["pos"].to_numpy().astype(np.int64))
        shelves = self.shelves[variants["chrom"][0].as_py()]
        spans = [(shelf.first - window, shelf.last + window + 1) for shelf in shelves]
        first, end = np.searchsorted(positions, spans).T
        return [shelves[number] for number in np.flatnonzero(first < end)]

    def fetch(self, variants: pa.Table, pool: Executor) -> Block:
        """The first record of each of these variants, which the panel has on one chromosome."""

        def among(shelf: Shelf) -> pa.Table:
            rows = self.rows(shelf)
            return rows.take(pc.indices_nonzero(pc.is_in(rows["pos"], variants["pos"])))

        rows = pa.concat_tables(pool.map(among, self.near(variants)))
        return Block.of(rows.take(np.unique(pc.index_in(_keys(variants), _keys(rows)))))
