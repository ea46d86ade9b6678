"""Writes a VCF again with INFO keys added. Every other byte stays as it was."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spliceql.bases import offsets_of
from spliceql.etl.vcf import INFO, Chunk

_COMPRESSED = (".vcf.gz", ".vcf.bgz")


def is_vcf_name(path: Path) -> bool:
    return path.name.lower().endswith((".vcf", *_COMPRESSED))


@dataclass(frozen=True)
class InfoKey:
    name: str
    number: str
    """A for a value per ALT, or . for any number of values."""
    kind: str
    description: str


class VcfWriter:
    """Values that an earlier run left under the same keys are replaced."""

    def __init__(self, file: Any, header: Sequence[bytes], keys: Sequence[InfoKey]) -> None:
        self._file, self._keys = file, keys
        names = "|".join(key.name for key in keys)
        kept = [line for line in header if not re.match(f"##INFO=<ID=({names}),".encode(), line)]
        self._old = f";({names})=[^;]*" if len(kept) < len(header) else None
        ending = "\r\n" if header[-1].endswith(b"\r\n") else "\n"
        added = "".join(
            f"##INFO=<ID={key.name},Number={key.number},Type={key.kind},"
            f'Description="{key.description}">{ending}'
            for key in keys
        )
        opening = [] if kept[0].startswith(b"##fileformat") else [b"##fileformat=VCFv4.2\n"]
        file.write(b"".join([*opening, *kept[:-1], added.encode(), kept[-1]]))

    def write(self, chunk: Chunk, values: Mapping[str, pa.Array]) -> None:
        """`values` has text for each key and ALT. A key is left off a line where all are NULL."""
        between = chunk.pieces(np.append(0, chunk.fields[:, INFO]))
        before, info = (between.take(np.arange(i, len(between), 2)) for i in (0, 1))
        if self._old:
            info = pc.replace_substring_regex(_glued(b";", info), self._old, "")
            info = pc.binary_replace_slice(info, 0, 1, b"")
        lines = offsets_of(chunk.alt_counts)
        added = [self._entries(key, values[key.name], lines) for key in self._keys]
        info = pc.if_else(pc.is_in(info, pa.array([b".", b""])), None, info)
        text = _glued(before, pc.binary_join_element_wise(info, *added, b";", null_handling="skip"))
        self._file.write(bytes(text.buffers()[2][: pc.sum(pc.binary_length(text)).as_py()]))
        self._file.write(chunk.text[chunk.fields[-1, INFO, 1] :].tobytes())

    @staticmethod
    def _entries(key: InfoKey, values: pa.Array, lines: Any) -> pa.Array:
        given = offsets_of(np.asarray(values.is_valid()))[lines]
        listed = (
            (lines, values.fill_null(".")) if key.number == "A" else (given, values.drop_null())
        )
        joined = pc.binary_join(pa.ListArray.from_arrays(*listed), ",").cast(pa.binary())
        return pc.if_else(np.diff(given) > 0, _glued(f"{key.name}=".encode(), joined), None)


def _glued(left: Any, right: Any) -> pa.Array:
    return pc.binary_join_element_wise(left, right, b"")


@contextmanager
def write_vcf(path: Path, header: Sequence[bytes], keys: Sequence[InfoKey]) -> Iterator[VcfWriter]:
    """Bgzipped if the name says so."""
    from pysam import BGZFile

    is_compressed = path.name.lower().endswith(_COMPRESSED)
    with BGZFile(str(path.absolute()), "wb", None) if is_compressed else path.open("wb") as file:
        yield VcfWriter(file, header, keys)
