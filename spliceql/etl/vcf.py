"""VCF and BCF, as chunks of whole text lines. Only a line's first eight fields are looked at."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from spliceql.bases import Indices, offsets_of
from spliceql.errors import SpliceqlError
from spliceql.etl.text import LONGEST_LINE, damaged, open_bytes, whole_lines
from spliceql.jit import kernel

CHUNK_LINES, CHUNK_BYTES = 1 << 15, 1 << 24
"""A chunk ends at about whichever comes first."""
COLUMNS = ("#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO")
CHROM, POS, ID, REF, ALT, INFO = 0, 1, 2, 3, 4, 7
TAB, NEWLINE, RETURN, SPACE, HASH = b"\t\n\r #"
_TYPED_LINES = 100
"""A file this short may have been typed, and its last line end forgotten."""
_WHOLE_FIELD = re.compile(rb"\t(\.|[\d.][|/][\d.])$")


@dataclass(frozen=True)
class Chunk:
    """Whole lines of a VCF. Its records are numbered from 0, leaving out blanks and comments."""

    path: Path
    text: NDArray[np.uint8]
    fields: Indices
    """[record, 8, 2]: where each of the fixed fields starts and ends."""
    ends: Indices
    """Where each record's line break is."""
    line_numbers: Indices

    def describe(self, record: int) -> str:
        return f"{self.path}, line {self.line_numbers[record]:,},"

    def line(self, record: int) -> bytes:
        return self.text[self.fields[record, CHROM, 0] : self.ends[record]].tobytes()

    @property
    def format_starts(self) -> Indices:
        return np.minimum(self.fields[:, INFO, 1] + 1, self.ends)

    @property
    def alt_counts(self) -> Indices:
        return np.bincount(self.alleles["line"].to_numpy(), minlength=len(self.ends))

    def pieces(self, cuts: Indices) -> pa.Array:
        """The text between each offset and the next, without copying it."""
        buffers = [None, pa.py_buffer(cuts.astype(np.int32)), pa.py_buffer(self.text)]
        return pa.Array.from_buffers(pa.binary(), len(cuts) - 1, buffers)

    def column(self, field: int) -> pa.Array:
        between = self.pieces(np.append(self.fields[:, field].ravel(), len(self.text)))
        try:
            return between.take(np.arange(0, len(between), 2)).cast(pa.string())
        except pa.ArrowInvalid as error:
            raise SpliceqlError(
                f"{self.describe(0)} or a later one, has a {COLUMNS[field]} that is not UTF-8 "
                "text. Save the file as UTF-8."
            ) from error

    @cached_property
    def alleles(self) -> pa.Table:
        """One row per ALT: its record (`line`), its `number` there from 1, and its fields."""
        alts = pc.split_pattern(self.column(ALT), ",")
        counts = pc.list_value_length(alts).to_numpy()
        line = np.repeat(np.arange(len(counts)), counts)
        ids, alt = self.column(ID), alts.values
        # What is not made of letters may name a contig or a kind of variant, and keeps its case.
        alt = pc.if_else(pc.ascii_is_alpha(alt), pc.ascii_upper(alt), alt)
        return pa.table(
            {
                "line": line,
                "number": np.arange(len(line)) - offsets_of(counts)[line] + 1,
                "chrom": self.column(CHROM).take(line),
                "pos": self._positions().take(line),
                "id": pc.if_else(pc.equal(ids, "."), None, ids).take(line),
                "ref": pc.ascii_upper(self.column(REF)).take(line),
                "alt": alt,
            }
        )

    def _positions(self) -> pa.Array:
        written = self.column(POS)
        short = pc.less_equal(pc.binary_length(written), 10)
        positions = pc.if_else(pc.and_(pc.ascii_is_decimal(written), short), written, "-1")
        numbers = positions.cast(pa.int64()).to_numpy()
        for record in np.flatnonzero((numbers < 0) | (numbers >= 2**31))[:1]:
            raise SpliceqlError(
                f"{self.describe(record)} has the POS {written[record].as_py()[:30]!r}, but a "
                "position is a whole number under 2^31, in plain digits. Correct that line."
            )
        return pa.array(numbers, pa.int32())


class Vcf:
    """An open file: its header, then its records, once."""

    def __init__(self, path: Path, header: list[bytes], blocks: Iterator[bytes]) -> None:
        self.path = path
        self.header = header
        """Its lines as they were written, the #CHROM line last."""
        self._blocks = blocks
        line = header[-1].decode(errors="replace").rstrip()
        names = line.split("\t")
        if tuple(name.upper() for name in names[:8]) != COLUMNS:
            raise SpliceqlError(
                f"{path}: the header line starts {line[:60]!r}, but a VCF has "
                f"the columns {' '.join(COLUMNS)}, with tabs between. Correct the file."
            )
        self._width = len(names)
        self.people = names[9:]
        contig = r"^##contig=<(?=(?:.*,)?ID=([^,>]+))(?=(?:.*,)?length=(\d+))"
        declared = re.findall(contig, b"".join(self.header).decode(errors="replace"), re.MULTILINE)
        self.lengths = {name: int(length) for name, length in declared}

    def chunks(self) -> Iterator[Chunk]:
        lines_before, last = len(self.header), None
        for block in self._blocks:
            text = np.frombuffer(block, np.uint8)
            ends = np.flatnonzero(text == NEWLINE)
            if not block.endswith(b"\n"):
                ends = np.append(ends, len(text))
            fields, found = np.empty((len(ends), 8, 2), np.int64), np.empty(len(ends), np.int64)
            _find_fields(text, ends, fields, found)
            kept = np.flatnonzero(found)
            chunk = Chunk(self.path, text, fields[kept], ends[kept], lines_before + 1 + kept)
            lines_before += len(ends)
            for record in np.flatnonzero(found[kept] < 8)[:1]:
                raise self._too_few_fields(chunk, record)
            if len(kept):
                last = chunk
                yield chunk
        if last:
            self._require_whole(last)

    def _require_whole(self, chunk: Chunk) -> None:
        """Plain text can show that it was cut short only in its last line."""
        line, is_ended = chunk.line(-1), chunk.ends[-1] < len(chunk.text)
        if (line if is_ended else line.rstrip()).count(b"\t") + 1 < self._width:
            raise self._too_few_fields(chunk, -1)
        if not (is_ended or chunk.line_numbers[-1] <= _TYPED_LINES or _WHOLE_FIELD.search(line)):
            raise damaged(self.path, "its last line has no line end")

    def _too_few_fields(self, chunk: Chunk, record: int) -> SpliceqlError:
        fields = chunk.line(record).rstrip().split(b"\t")
        return SpliceqlError(
            f"{chunk.describe(record)} has {len(fields)} tab-separated fields, but the header has "
            f"{self._width}. Is the file truncated? Correct it, or copy it again."
        )


def listed_vcf(name: str, variants: Iterable[tuple[str, int, str | None, str, str]]) -> Vcf:
    """Variants that are in no file, as (chrom, pos, id, ref, alt), to be read as if they were."""
    lines = (f"{c}\t{pos}\t{id_ or '.'}\t{r}\t{a}\t.\t.\t.\n" for c, pos, id_, r, a in variants)
    blocks = iter(lambda: "".join(islice(lines, CHUNK_LINES)).encode(), b"")
    return Vcf(Path(name), [b"##fileformat=VCFv4.2\n", "\t".join(COLUMNS).encode() + b"\n"], blocks)


@contextmanager
def open_vcf(path: Path) -> Iterator[Vcf]:
    """VCF, plain or compressed, or BCF, whatever the file is called."""
    with open_bytes(path) as file:
        if file.peek(4).startswith(b"BCF\x02"):
            blocks = _bcf_blocks(path)
            yield Vcf(path, next(blocks).splitlines(keepends=True), blocks)
        else:
            yield Vcf(path, _header(path, file), _text_blocks(path, file))


def _header(path: Path, file: io.BufferedReader) -> list[bytes]:
    lines: list[bytes] = []
    while line := file.readline(LONGEST_LINE).removeprefix(b"\xef\xbb\xbf"):
        if line.strip() and not line.startswith(b"#"):
            raise SpliceqlError(
                f"{path} is not a VCF or BCF: it has {line[:40].decode(errors='replace')!r} "
                "before any #CHROM header line. Give a VCF with its header."
            )
        lines.append(line)
        if line.upper().startswith(b"#CHROM"):
            return lines
    raise damaged(path, "it has no #CHROM header line")


def _text_blocks(path: Path, file: io.BufferedReader) -> Iterator[bytes]:
    size = 16 * CHUNK_LINES
    while block := next(whole_lines(path, file, size), None):
        yield block
        sample = block[: 1 << 18]
        size = min(CHUNK_BYTES, CHUNK_LINES * len(sample) // (sample.count(b"\n") + 1))


def _bcf_blocks(path: Path) -> Iterator[bytes]:
    """The header, then the records, as text."""
    import pysam

    if not path.is_file():
        raise SpliceqlError(f"{path} is BCF, which cannot be read from a pipe. Pipe it as VCF.")
    pysam.set_verbosity(0)
    try:
        # Given a name, htslib would take some for addresses.
        with path.open("rb") as source, pysam.VariantFile(source) as file:
            yield str(file.header).encode()
            block = bytearray()
            for number, record in enumerate(file, 1):
                if len(block) >= CHUNK_BYTES or number % CHUNK_LINES == 0:
                    yield bytes(block)
                    block.clear()
                block += str(record).encode()
            yield bytes(block) or b"\n"
    except (OSError, ValueError) as error:
        raise damaged(path, error) from error


@kernel
def _find_fields(text: NDArray[np.uint8], ends: Indices, fields: Indices, found: Indices) -> None:
    """Fill in each line's first eight fields, and how many it has: none if it is not a record."""
    for line in range(len(ends)):
        at, end = ends[line - 1] + 1 if line else 0, ends[line]
        while end > at and (text[end - 1] == RETURN or text[end - 1] == SPACE):
            end -= 1
        count = filled = 0
        while count < 8 and at <= end:
            fields[line, count, 0] = at
            while at < end and text[at] != TAB:
                at += 1
            fields[line, count, 1] = at
            filled += at - fields[line, count, 0]
            count, at = count + 1, at + 1
        found[line] = count if filled and text[fields[line, 0, 0]] != HASH else 0
