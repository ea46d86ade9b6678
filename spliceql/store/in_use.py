"""Prints those of the given catalog files that some process has open.

It runs as a script, because a process cannot see its own POSIX locks, and would drop them by
looking. DuckDB's readers hold such a lock; spliceql's own hold a `flock` as well.
"""

import fcntl
import sys
from pathlib import Path


def in_use(path: Path) -> bool:
    try:
        with path.open("rb+") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            fcntl.flock(file, fcntl.LOCK_UN)
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return True
    return False


if __name__ == "__main__":
    print(*(path.name for path in map(Path, sys.argv[1:]) if in_use(path)))
