"""Inflates BGZF, the blocked gzip of BAM, on several threads, with every checksum verified."""

import struct
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from io import BufferedReader
from pathlib import Path

import deflate
import numpy as np

from spliceql.etl.text import BGZF_END, damaged

PIECE = 1 << 19
"""Compressed bytes read at once."""
BLOCKS_AT_ONCE = 128
PIECES_AHEAD = 12
"""For each thread: enough to keep it busy while the reader stops to write Parquet."""
_HEADER = struct.Struct("<4s8x4sH")
_MARKS = BGZF_END[:4], BGZF_END[12:16]


def inflate(path: Path, file: BufferedReader, threads: int) -> Generator[list[bytearray]]:
    """The contents of each block, in order, some dozens at a time."""
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[list[bytearray]]] = deque()
        for blocks in _blocks(path, file):
            running.append(pool.submit(_inflate, path, blocks))
            if len(running) > PIECES_AHEAD * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def _blocks(path: Path, file: BufferedReader) -> Iterator[list[memoryview]]:
    rest, last, offset = memoryview(b""), memoryview(b""), 0
    while True:
        data = np.empty(len(rest) + PIECE, np.uint8).data
        data[: len(rest)] = rest
        if not (read := file.readinto(data[len(rest) :])):
            break
        at, end, blocks = 0, len(rest) + read, []
        while at + _HEADER.size <= end:
            magic, field, size = _HEADER.unpack_from(data, at)
            if (magic, field) != _MARKS:
                raise damaged(path, f"no block starts at byte {offset + at:,}")
            if at + size >= end:
                break
            blocks.append(last := data[at : at + size + 1])
            at += size + 1
        yield from (blocks[i : i + BLOCKS_AT_ONCE] for i in range(0, len(blocks), BLOCKS_AT_ONCE))
        rest, offset = data[at:end], offset + at
    if rest or last != BGZF_END:
        raise damaged(path, "its end marker is missing")


def _inflate(path: Path, blocks: list[memoryview]) -> list[bytearray]:
    try:
        # Given no size, the binding would believe a damaged one and allocate gigabytes.
        return [deflate.gzip_decompress(block, 1 << 16) for block in blocks]
    except (deflate.DeflateError, ValueError) as error:
        raise damaged(path, "a block fails its checksum") from error
