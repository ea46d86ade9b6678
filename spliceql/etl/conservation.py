"""Reads a conservation track from bigWig, wiggle or bedGraph, only where it is needed."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spliceql.bases import Indices, ranges
from spliceql.errors import SpliceqlError
from spliceql.etl.contigs import Contigs
from spliceql.etl.text import damaged, open_bytes, whole_lines
from spliceql.etl.track import Track, Values

_BIGWIG = (b"\x26\xfc\x8f\x88", b"\x88\x8f\xfc\x26")
_NOT_DATA = r"^(fixedStep|variableStep|track(\s|$)|browser\s|#|\s*$)"
_LAYOUTS = {
    "fixedStep": "one number",
    "variableStep": "a position and a number",
    "bedGraph": "a contig, a start, an end and a number",
}


def read_track(paths: Sequence[Path], contigs: Contigs, track: Track) -> None:
    """Fill a track from one file, or from one for each contig."""
    track.values[:] = np.nan
    names: set[str] = set()
    for path in paths:
        with open_bytes(path) as file:
            is_bigwig = file.read(4) in _BIGWIG
        names |= _bigwig(path, contigs, track) if is_bigwig else _Text(path, contigs, track).read()
    contigs.check(paths[0], sorted(names))
    if np.isnan(np.fmax.reduce(track.values)):
        raise SpliceqlError(
            f"{paths[0]} has no value in or beside any exon. Is it on another assembly? "
            "Give a track that covers the exons, or none."
        )


def _bigwig(path: Path, contigs: Contigs, track: Track) -> set[str]:
    import pybigtools

    with path.open("rb") as raw:
        signature, version = raw.read(4), sum(raw.read(2))
        raw.seek(-len(signature), os.SEEK_END)
        if version >= 4 and raw.read() != signature:
            raise damaged(path, "bigWig's end marker is missing")
    try:
        # Given a path, pybigtools would go by its ending.
        with path.open("rb") as raw, pybigtools.open(raw) as file:
            lengths = {n: size for n, size in file.chroms().items() if any(file.records(n))}
            for name, length in lengths.items():
                if (chrom := contigs.resolve(name)) not in track.rows:
                    continue
                contigs.check(path, {name: length})
                for span in range(track.rows[chrom].start, track.rows[chrom].stop):
                    values = file.values(name, track.starts[span], track.ends[span], fillna=None)
                    kept = track.values[track.offsets[span] : track.offsets[span + 1]]
                    np.copyto(kept, values, where=np.isfinite(values))
    except (SpliceqlError, KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # a Rust panic is no Exception
        raise damaged(path, error) from error
    return set(lengths)


class _Text:
    """Wiggle and bedGraph. Of a fixedStep section, only the lines that are needed are parsed."""

    def __init__(self, path: Path, contigs: Contigs, track: Track) -> None:
        self._path, self._contigs, self._track = path, contigs, track
        self._reach: dict[str, int] = {}
        self._kind, self._chrom = "bedGraph", ""
        self._start, self._step, self._span = 0, 1, 1

    def read(self) -> set[str]:
        """Fill the track, and give the names of the file's contigs."""
        with open_bytes(self._path) as file:
            for block in whole_lines(self._path, file):
                for declaration, lines in _sections(block):
                    if declaration.startswith(("fixedStep", "variableStep")):
                        self._declare(declaration)
                    elif "bedGraph" in declaration and declaration.startswith("track"):
                        self._kind = "bedGraph"
                    if len(lines):
                        self._section(lines)
        if not self._reach:
            raise SpliceqlError(f"{self._path} holds no values. Check that it was saved whole.")
        for name, reach in self._reach.items():
            length = self._contigs.lengths.get(self._contigs.resolve(name) or "")
            if length and reach > length and self._contigs.resolve(name) in self._track.rows:
                raise SpliceqlError(
                    f"{self._path} does not match the genome: it has a value at {name}:{reach:,}, "
                    f"but that contig has {length:,} bases. Is it on another assembly?"
                )
        return set(self._reach)

    def _declare(self, line: str) -> None:
        self._kind = line.split()[0]
        fields = {"step": "1", "span": "1"} | dict(re.findall(r"(\w+)=(\S+)", line))
        start = fields.get("start", "" if self._kind == "fixedStep" else "1")
        numbers = start, fields["step"], fields["span"]
        if self._kind not in _LAYOUTS or "chrom" not in fields or not all(
            re.fullmatch(r"[1-9]\d{0,9}", number) for number in numbers
        ):  # fmt: skip
            raise SpliceqlError(
                f"{self._path}: {line[:80]!r} needs a chrom, and a start, step and span of 1 or "
                "more. Correct that line."
            )
        self._chrom = fields["chrom"]
        self._start, self._step, self._span = int(start) - 1, int(numbers[1]), int(numbers[2])

    def _section(self, lines: pa.Array) -> None:
        if self._kind == "fixedStep":
            self._fixed(lines)
        elif self._kind == "variableStep":
            positions, values = self._columns(lines, pa.int32(), pa.float32())
            starts = np.asarray(positions, np.int64) - 1
            self._fill(self._chrom, starts, starts + self._span, np.asarray(values))
        else:
            names, *rest = self._columns(lines, pa.string(), pa.int32(), pa.int32(), pa.float32())
            starts, ends, values = map(np.asarray, rest)
            for name in pc.unique(names).to_pylist():
                own = np.asarray(pc.equal(names, name))
                self._fill(name, starts[own], ends[own], values[own])

    def _fixed(self, lines: pa.Array) -> None:
        start, step, span, track = self._start, self._step, self._span, self._track
        self._start += step * len(lines)
        end = self._start - step + span
        self._reach[self._chrom] = max(self._reach.get(self._chrom, 0), end)
        rows = track.rows.get(self._contigs.resolve(self._chrom) or "", slice(0, 0))
        starts, ends = track.starts[rows], track.ends[rows]
        near = slice(ends.searchsorted(start, "right"), starts.searchsorted(end))
        if near.start < near.stop:
            first = np.clip((starts[near] - start - span) // step + 1, 0, len(lines))
            last = np.clip(-((start - ends[near]) // step), first, len(lines))
            needed = ranges(first, last - first)
            [values] = self._columns(lines.take(needed), pa.float32())
            at = start + step * needed
            self._fill(self._chrom, at, at + span, np.asarray(values))

    def _fill(self, name: str, starts: Indices, ends: Indices, values: Values) -> None:
        if (wrong := (starts < 0) | (ends < starts)).any():
            raise SpliceqlError(
                f"{self._path}: the interval {name}:{starts[wrong][0]}-{ends[wrong][0]} starts "
                "before the contig or after its own end. Correct that line."
            )
        self._reach[name] = max(self._reach.get(name, 0), int(ends.max(initial=0)))
        if (chrom := self._contigs.resolve(name)) in self._track.rows:
            finite = np.isfinite(values)
            self._track.fill(str(chrom), starts[finite], ends[finite], values[finite])

    def _columns(self, lines: pa.Array, *kinds: pa.DataType) -> list[pa.Array]:
        try:
            cells = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines.cast(pa.string())))
            if pc.all(pc.equal(pc.list_value_length(cells), len(kinds)), min_count=0).as_py():
                return [pc.list_element(cells, i).cast(kind) for i, kind in enumerate(kinds)]
        except pa.ArrowInvalid:
            pass
        if len(lines) > 1:  # halve until the line is found
            self._columns(lines[: len(lines) // 2], *kinds)
            self._columns(lines[len(lines) // 2 :], *kinds)
        line = lines[0].as_py().decode(errors="replace").strip()
        raise SpliceqlError(
            f"{self._path}: {line[:60]!r} is not a line of {self._kind}, which has "
            f"{_LAYOUTS[self._kind]}. Give a whole bigWig, wiggle or bedGraph file."
        )


def _sections(block: bytes) -> Iterator[tuple[str, pa.Array]]:
    """Each run of data lines, with the line before it that is not data ('' for the first)."""
    block = block.removeprefix(b"\xef\xbb\xbf")
    text = np.frombuffer(block, np.uint8)
    offsets = np.concatenate([[0], np.flatnonzero(text[:-1] == ord("\n")) + 1, [len(text)]])
    lines = pa.Array.from_buffers(
        pa.large_binary(), len(offsets) - 1, [None, pa.py_buffer(offsets), pa.py_buffer(block)]
    )
    # Nearly every line starts with a digit, a minus or the c of chr, and needs no closer look.
    heads = text[offsets[:-1]] if block else np.zeros(1, np.uint8)
    unusual = np.flatnonzero((heads - ord("0") > 9) & (heads != ord("-")) & (heads != ord("c")))
    marks = unusual[np.asarray(pc.match_substring_regex(lines.take(unusual), _NOT_DATA))]
    for mark, end in pairwise([-1, *marks.tolist(), len(lines)]):
        declaration = block[offsets[mark] : offsets[mark + 1]] if mark >= 0 else b""
        yield declaration.decode(errors="replace").strip(), lines[mark + 1 : end]
