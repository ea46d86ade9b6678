"""Opens an input whatever its compression. A damaged file is an error, never a shorter one."""

import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

import pyarrow as pa

from spliceql.errors import SpliceqlError

BLOCK = 1 << 23
LONGEST_LINE = 1 << 24
BGZF_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")
_ARROW_CODECS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\x28\xb5\x2f\xfd": "zstd"}
_DAMAGE = (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile)


def damaged(path: Path, cause: object) -> SpliceqlError:
    return SpliceqlError(f"{path} is truncated or damaged ({cause}). Copy or download it again.")


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader]:
    """The bytes of a plain, gzip, bgzip, bzip2, zstd or xz file, or of a zip of one file."""
    with ExitStack() as stack:
        try:
            file = stack.enter_context(path.open("rb"))
        except OSError as error:
            raise SpliceqlError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
        try:
            stream = stack.enter_context(_unpacked(path, file))
        except _DAMAGE as error:
            raise damaged(path, error) from error
        yield io.BufferedReader(_Guarded(path, stream), 1 << 16)


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """As `open_bytes`, decoded as UTF-8, with no byte-order mark and every line end a newline."""
    with open_bytes(path) as file, _as_utf8(path):
        yield io.TextIOWrapper(file, encoding="utf-8-sig")


def whole_lines(path: Path, file: Any, size: int = BLOCK) -> Iterator[Any]:
    """The rest of an open file, text or bytes, in blocks that end where a line does."""
    with _as_utf8(path):
        while block := file.read(size):
            rest = file.readline(LONGEST_LINE)
            if len(rest) == LONGEST_LINE:
                raise SpliceqlError(
                    f"{path} has a line of over {LONGEST_LINE:,} characters, which is the limit. "
                    "Check that it is the right file."
                )
            yield block + rest


@contextmanager
def _as_utf8(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        raise SpliceqlError(
            f"{path} is not UTF-8 text (it holds the byte {error.object[error.start]:#x}). "
            "Check that it is the right file, and save it with the encoding UTF-8."
        ) from error


def _unpacked(path: Path, file: io.BufferedReader) -> Any:
    head = file.peek(16)
    if head[:4] == BGZF_END[:4] and head[12:14] == b"BC" and file.seekable():
        # Cut between two blocks, a bgzip file is still valid gzip.
        file.seek(-len(BGZF_END), os.SEEK_END)
        if file.read() != BGZF_END:
            raise EOFError("bgzip's end marker is missing")
        file.seek(0)
    for magic, codec in _ARROW_CODECS.items():
        if head.startswith(magic):
            return pa.CompressedInputStream(file, codec)
    if head.startswith(b"\xfd7zXZ"):
        return lzma.LZMAFile(file)
    if head.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(file)
        names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
        if len(names) != 1:
            raise SpliceqlError(
                f"{path} is a zip of {len(names)} files, but must hold one. Unpack it; or if it "
                "is a spreadsheet, save it as .xlsx or .csv."
            )
        return archive.open(names[0])
    return file


class _Guarded(io.RawIOBase):
    """Blames the file for errors in reading it, and for no others."""

    def __init__(self, path: Path, stream: Any) -> None:
        self._path, self._stream = path, stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return int(self._stream.readinto(buffer))
        except _DAMAGE as error:
            raise damaged(self._path, error) from error
