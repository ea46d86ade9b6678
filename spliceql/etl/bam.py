"""Opens BAM, SAM and CRAM alike as a header and a stream of BAM records."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from io import BufferedReader
from itertools import chain
from pathlib import Path

from spliceql.errors import SpliceqlError
from spliceql.etl.bgzf import inflate
from spliceql.etl.text import damaged, open_bytes

# Flag, contig, position, quality, CIGAR and tags. Only a CRAM's bases would need its reference.
_CRAM_OPTIONS = ("required_fields=0x83e", "decode_md=0")
_CONVERT = """\
import sys, pysam
try:
    pysam.view("-u", "--no-PG", "-o", "/dev/stdout", *sys.argv[1:], catch_stdout=False)
except pysam.SamtoolsError as error:
    sys.exit(error.value.rpartition("stderr=")[2])
"""
# htslib only warns of these, and goes on with fewer reads.
_LOSSES = re.compile(r"EOF marker is absent|unrecognized reference name[^;]*")


@dataclass(frozen=True)
class Bam:
    format: str
    """What the file itself is: BAM, SAM or CRAM."""
    contigs: list[tuple[str, int]]
    claims_order: bool
    pieces: Iterator[list[bytearray]]
    """The records, cut anywhere."""


@contextmanager
def open_bam(path: Path, threads: int) -> Iterator[Bam]:
    with open_bytes(path) as unpacked:
        magic = unpacked.read(4)
    kind = {b"BAM\1": "BAM", b"CRAM": "CRAM"}.get(magic, "SAM")
    if kind == "SAM" and not magic.startswith(b"@"):
        raise SpliceqlError(
            f"{path} is not BAM, CRAM, or SAM with a header: it starts with {magic!r}. "
            "Check that it is the right file, and write SAM with `samtools view -h`."
        )
    with (
        path.open("rb") as file,
        closing(
            inflate(path, file, threads) if kind == "BAM" else _converted(path, kind)
        ) as pieces,
    ):
        yield _with_header(path, kind, pieces)


def _converted(path: Path, kind: str) -> Generator[list[bytearray]]:
    """htslib decodes in a process of its own, which takes a second core and keeps its globals."""
    options = [f"--input-fmt-option={option}" for option in _CRAM_OPTIONS if kind == "CRAM"]
    command = [sys.executable, "-P", "-c", _CONVERT, *options, str(path.absolute())]
    offline = os.environ | {"REF_PATH": os.devnull, "REF_CACHE": os.devnull}
    with (
        tempfile.TemporaryFile("w+", errors="replace") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, env=offline) as process,
    ):
        assert isinstance(process.stdout, BufferedReader)
        fault = None
        try:
            yield from inflate(path, process.stdout, 1)
        except SpliceqlError as error:
            fault = error
        process.stdout.close()
        process.wait()
        log.seek(0)
        said = log.read(1 << 20)
    if loss := _LOSSES.search(said):
        raise damaged(path, loss[0])
    if process.returncode or fault:
        raise damaged(path, " ".join(re.sub(r"\[[\w:]+\]", "", said).split())[:300])


def _with_header(path: Path, kind: str, pieces: Iterator[list[bytearray]]) -> Bam:
    waiting = bytearray()

    def take(size: int) -> bytearray:
        while len(waiting) < size:
            if (blocks := next(pieces, None)) is None:
                raise damaged(path, "its header is cut short")
            waiting.extend(b"".join(blocks))
        taken = waiting[:size]
        del waiting[:size]
        return taken

    def number() -> int:
        return int.from_bytes(take(4), "little")

    take(4)
    first_line = take(number()).partition(b"\n")[0]
    contigs = [(take(number())[:-1].decode(errors="replace"), number()) for _ in range(number())]
    return Bam(kind, contigs, b"\tSO:coordinate" in first_line, chain([[waiting]], pieces))
