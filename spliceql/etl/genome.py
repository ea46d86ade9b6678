"""FASTA: a genome unpacked once for random access, and small files of sequences."""

import tempfile
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spliceql.bases import COMPLEMENT, IUPAC, Codes, Indices, N, Sequences, encode, offsets_of
from spliceql.errors import SpliceqlError
from spliceql.etl.text import LONGEST_LINE, damaged, open_bytes

MOST_BASES = 1 << 30
"""In a file of sequences, which is read whole."""
LONGEST_CONTIG = 2**31 - 1
_BLOCK = 1 << 22
_TYPED = 1 << 20
"""A larger file was written by a program, and those end their last line."""
_GAP = 1 << 13
"""Windows closer than this are fetched in one read."""
_SPELLING = dict.fromkeys([*IUPAC, *"X-.*"], "N") | dict(zip("ACGTU", "ACGTT", strict=True))
_LETTERS = bytes(ord(_SPELLING.get(chr(byte).upper(), "\0")) for byte in range(256))


def read_fasta(path: Path) -> tuple[list[str], Sequences]:
    """The first word of each header, and the sequences."""
    names, lengths, letters = [], [], bytearray()
    for piece in _pieces(path):
        if isinstance(piece, str):
            names.append(piece)
            lengths.append(0)
        else:
            letters += piece
            lengths[-1] += len(piece)
        if len(letters) > MOST_BASES:
            raise SpliceqlError(
                f"{path} has over {MOST_BASES:,} bases, which is the limit. Use fewer sequences."
            )
    return names, Sequences(encode(bytes(letters)), offsets_of(lengths))


def unpack_genome(path: Path, target: Path) -> pa.Table:
    """Write a genome as plain FASTA with one line of ACGTN per contig, and return its index."""
    offsets: dict[str, int] = {}
    lengths: dict[str, int] = {}
    with target.open("wb") as file:
        for piece in _pieces(path, is_genome=True):
            if isinstance(piece, bytes):
                lengths[next(reversed(lengths))] += file.write(piece)
                continue
            if piece in offsets:
                raise SpliceqlError(f"{path} has two sequences named {piece!r}. Remove one.")
            file.write(b"\n" * bool(offsets) + f">{piece}\n".encode())
            offsets[piece], lengths[piece] = file.tell(), 0
        file.write(b"\n")
    for name, length in lengths.items():
        if length == 0:
            raise damaged(path, f"{name} has no bases")
        if length > LONGEST_CONTIG:
            raise SpliceqlError(
                f"{path}: {name} has {length:,} bases, but the limit is {LONGEST_CONTIG:,}. "
                "Use an assembly in which it is split."
            )
    return pa.table(
        {"chrom": [*lengths], "length": [*lengths.values()], "file_offset": [*offsets.values()]}
    )


def _pieces(path: Path, *, is_genome: bool = False) -> Iterator[str | bytes]:
    """Each record's name, then its bases as ACGTN, in any number of pieces."""
    name, size, ends_line = None, 0, True
    with open_bytes(path) as file:
        while block := file.read(_BLOCK):
            block = block.replace(b"\r", b"\n")
            while block.rfind(b">") > max(block.rfind(b"\n"), len(block) - LONGEST_LINE) and (
                rest := file.readline(_BLOCK)  # of a header
            ):
                block += rest.replace(b"\r", b"\n")
            size, ends_line = size + len(block), block.endswith(b"\n")
            at = 3 if name is None and block.startswith(b"\xef\xbb\xbf") else 0
            while at < len(block):
                if block[at] == ord(">"):
                    end = block.find(b"\n", at) + 1 or len(block)
                    name = "".join(block[at + 1 : end].decode(errors="replace").split()[:1])
                    yield name
                else:
                    end = found if (found := block.find(b">", at)) >= 0 else len(block)
                    if letters := _letters(path, name, block[at:end]):
                        yield letters
                at = end
    if name is None:
        raise SpliceqlError(f"{path} is empty. Check that it is the right file.")
    if is_genome and size > _TYPED and not ends_line:
        raise SpliceqlError(
            f"{path} looks truncated: it stops in the middle of a line of {name}. Copy or download "
            "it again; or if it is whole, end its last line."
        )


def _letters(path: Path, name: str | None, lines: bytes) -> bytes:
    letters = lines.translate(_LETTERS, b" \t\n")
    if letters and name is None:
        raise SpliceqlError(
            f"{path} is not FASTA: it starts with {lines[:20].decode(errors='replace')!r}, not "
            "with > and a name. Check that it is the right file."
        )
    if b"\0" in letters:
        wrong = chr(lines.translate(None, b" \t\n")[letters.index(0)])
        raise SpliceqlError(
            f"{path}: {name} holds {wrong!r}, which is not a base or an IUPAC letter. "
            "Check that the file is DNA or RNA."
        )
    return letters


class Genome:
    """Windows of an unpacked genome. It reads only around them, so memory stays small."""

    def __init__(self, path: Path, index: pa.Table) -> None:
        from pyfaidx import Faidx

        rows = index.to_pylist()
        self.lengths: dict[str, int] = {row["chrom"]: row["length"] for row in rows}
        self._offsets = {row["chrom"]: row["file_offset"] for row in rows}
        self._path = path
        # pyfaidx takes an index only as a file, and would be slow to build its own.
        with tempfile.TemporaryDirectory() as folder:
            fai = Path(folder, "genome.fai")
            line = "{chrom}\t{length}\t{file_offset}\t{length}\t{}\n"
            fai.write_text("".join(line.format(row["length"] + 1, **row) for row in rows))
            self._fasta = Faidx(str(path), str(fai), as_raw=True, rebuild=False, build_index=False)

    def overruns(self, spans: pa.Table) -> Any:
        """Whether each row's chrom_end lies past the end of its chrom."""
        places = pc.index_in(spans["chrom"], pa.array(list(self.lengths))).to_numpy()
        return spans["chrom_end"].to_numpy() > np.array(list(self.lengths.values()))[places]

    def fetch(self, chrom: str, start: int, end: int) -> Codes:
        """One stretch of the forward strand, 0-based and half-open, with N outside the contig."""
        codes = np.full(end - start, N, np.uint8)
        first, last = max(start, 0), min(end, self.lengths.get(chrom, 0))
        if first < last:
            codes[first - start : last - start] = encode(self._fasta.fetch(chrom, first + 1, last))
        return codes

    def bases(self, chrom: str, positions: Indices) -> Codes:
        """Forward-strand bases at 0-based positions in any order, with N outside the contig."""
        codes = np.full(len(positions), N, np.uint8)
        inside = (positions >= 0) & (positions < self.lengths.get(chrom, 0))
        if inside.any():
            # Mapped for this call alone, so that the pages do not pile up in memory.
            letters = np.memmap(
                self._path, np.uint8, "r", self._offsets[chrom], self.lengths[chrom]
            )
            codes[inside] = encode(letters[positions[inside]].tobytes())
        return codes

    def bases_across(self, chroms: Sequence[str], numbers: Any, positions: Indices) -> Codes:
        """`bases` on many contigs: each position lies on `chroms[its number]`."""
        codes, order = np.empty(len(positions), np.uint8), np.argsort(numbers, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1):
            if len(rows):
                codes[rows] = self.bases(chroms[numbers[rows[0]]], positions[rows])
        return codes

    def windows(self, chroms: Any, starts: Any, ends: Any, strands: Any = None) -> Sequences:
        """Many stretches, in any order; those on strand '-' are reverse-complemented.

        The arguments are Arrow columns, NumPy arrays or lists.
        """
        starts = np.asarray(starts, np.int64)
        lengths = np.maximum(np.asarray(ends, np.int64) - starts, 0)
        offsets = offsets_of(lengths)
        codes = np.empty(offsets[-1], np.uint8)
        if len(codes) == 0:
            return Sequences(codes, offsets)
        named = pc.dictionary_encode(_text(chroms))
        names, contig = named.dictionary.to_pylist(), named.indices.to_numpy()
        is_minus = np.zeros(len(starts), bool)
        if strands is not None:
            is_minus = pc.equal(_text(strands), "-").fill_null(False).to_numpy(zero_copy_only=False)
        order = np.lexsort((starts, contig))
        for first, last in pairwise(_runs(contig[order], starts[order], lengths[order])):
            rows = order[first:last]
            begins, sizes = starts[rows], lengths[rows]
            stretch = self.fetch(
                names[contig[rows[0]]], int(begins[0]), int((begins + sizes).max())
            )
            _cut(stretch, begins - begins[0], sizes, is_minus[rows], offsets[rows], codes)
        return Sequences(codes, offsets)


def _text(column: Any) -> pa.Array:
    if isinstance(column, pa.ChunkedArray):
        column = column.combine_chunks()
    return (column if isinstance(column, pa.Array) else pa.array(column)).cast(pa.string())


def _runs(contig: Indices, starts: Indices, lengths: Indices) -> Indices:
    """Where sorted windows break into runs that are each worth one read of bounded size."""
    apart = (np.diff(contig) != 0) | (starts[1:] - (starts + lengths)[:-1] > _GAP)
    full = (np.diff(starts // _BLOCK) != 0) | (np.diff(np.cumsum(lengths) // _BLOCK) != 0)
    return np.concatenate([[0], np.flatnonzero(apart | full) + 1, [len(starts)]])


def _cut(
    stretch: Codes, starts: Indices, lengths: Indices, is_minus: Any, places: Indices, out: Codes
) -> None:
    for start, length, minus, place in zip(
        starts.tolist(), lengths.tolist(), is_minus.tolist(), places.tolist(), strict=True
    ):
        window = stretch[start : start + length]
        out[place : place + length] = COMPLEMENT[window[::-1]] if minus else window
