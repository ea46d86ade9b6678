"""Checksums of input files, cached by what the file system says of them."""

import time
from dataclasses import dataclass
from pathlib import Path

from spliceql.errors import SpliceqlError
from spliceql.store.layout import Store, digest, file_digest

# A second write within one tick of a coarse file-system clock leaves the times as they were.
CLOCK_TICK_NS = 2_000_000_000


def _stamp(path: Path) -> tuple[int, int, int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


@dataclass(frozen=True)
class InputFile:
    """An input as it was when a refresh first looked at it."""

    path: Path
    checksum: str
    stamp: tuple[int, int, int, int]
    settled: bool

    @property
    def size(self) -> int:
        return self.stamp[0]

    def require_unchanged(self) -> None:
        same = self.path.exists() and _stamp(self.path) == self.stamp
        if not same or not (self.settled or file_digest(self.path) == self.checksum):
            raise SpliceqlError(
                f"{self.path} changed while it was being read, so that work was thrown away. "
                "Refresh again once the file is complete."
            )


def inspect(store: Store, path: Path, named_in: str) -> InputFile:
    if not path.is_file():
        problem = "is not a regular file" if path.exists() else "does not exist"
        raise SpliceqlError(f"{path} {problem}. Put the file there, or correct {named_in}.")
    stamp = _stamp(path)
    settled = time.time_ns() - stamp[2] > CLOCK_TICK_NS
    if not settled:
        return InputFile(path, file_digest(path), stamp, settled)
    checksum = store.memo(digest("checksum", str(path), stamp), lambda: file_digest(path))
    return InputFile(path, checksum, stamp, settled)
