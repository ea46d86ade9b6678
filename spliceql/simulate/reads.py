"""Simulated RNA-seq reads, written as a real BAM in coordinate order."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal

import deflate
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from spliceql.bases import Codes, Indices, offsets_of, ranges

BLOCK_BYTES = 0xFF00
BLOCK_HEADER = bytes.fromhex("1f8b08040000000000ff060042430200")
RECORDS_AT_ONCE = 50_000
QUALITY_STRINGS = 1 << 14  # so many that a compressor seldom meets one twice
NAME_PREFIX, NAME_DIGITS = b"SIMULATED:1:", 10
FIELDS = np.dtype([
    ("size", "<i4"), ("contig", "<i4"), ("pos", "<i4"), ("name_size", "u1"), ("mapq", "u1"),
    ("bin", "<u2"), ("operations", "<u2"), ("flag", "<u2"), ("bases", "<i4"),
    ("mate_contig", "<i4"), ("mate_pos", "<i4"), ("fragment", "<i4"),
    ("prefix", f"S{len(NAME_PREFIX)}"), ("digits", "u1", NAME_DIGITS), ("nul", "u1"),
])  # fmt: skip
NIBBLE_OF_CODE = np.array([1, 2, 4, 8, 15], np.uint8)


@dataclass(frozen=True)
class Transcript:
    chrom: str
    strand: str
    exons: Sequence[tuple[int, int]]
    """0-based, half-open and ascending."""


@dataclass(frozen=True)
class Library:
    read_length: int = 75
    paired: bool = True
    fragment_length: int = 220
    """The mean, for paired reads."""
    strandedness: Literal["unstranded", "forward", "reverse"] = "unstranded"
    strand_tags: bool = True
    """Whether spliced reads carry XS."""
    mismatch_rate: float = 0.003
    """The mean per base. It rises along the read."""


USUAL_LIBRARY = Library()


def write_bam(
    path: Path,
    genome: Mapping[str, Codes],
    transcripts: Sequence[Transcript],
    abundances: ArrayLike,
    reads: int,
    library: Library = USUAL_LIBRARY,
    seed: int = 0,
) -> None:
    """Write `reads` records. Abundances count molecules, so a longer transcript gives more."""
    random = np.random.default_rng(seed)
    lengths = np.array([sum(end - start for start, end in t.exons) for t in transcripts])
    span = library.fragment_length if library.paired else library.read_length
    weights = np.asarray(abundances) * np.maximum(lengths - span + 1, 1)
    weights = weights * (lengths >= library.read_length)
    fragments = random.multinomial(reads // (1 + library.paired), weights / weights.sum())
    qualities = _qualities(library.read_length, random)
    chroms = np.array([transcript.chrom for transcript in transcripts])
    with path.open("wb") as file:
        _write_blocks(file, _header(genome))
        for number, (chrom, bases) in enumerate(genome.items()):
            here = np.flatnonzero((chroms == chrom) & (fragments > 0))
            if len(here):
                contig = _Contig(
                    number, bases, [transcripts[i] for i in here.tolist()], library, random
                )
                for records in contig.records(fragments[here], fragments[: here[0]].sum()):
                    _write_blocks(file, contig.encode(records, qualities))
        file.write(_block(b""))


class _Contig:
    """One contig's transcripts, spliced and laid end to end. A read is an offset into them."""

    def __init__(
        self,
        number: int,
        bases: Codes,
        transcripts: Sequence[Transcript],
        library: Library,
        random: np.random.Generator,
    ) -> None:
        self.number, self.library, self.random = number, library, random
        self.starts, self.ends = np.concatenate([t.exons for t in transcripts]).astype(np.int64).T
        self.offsets = offsets_of(self.ends - self.starts)
        self.bounds = self.offsets[offsets_of([len(t.exons) for t in transcripts])]
        self.minus = np.array([transcript.strand == "-" for transcript in transcripts])
        spliced = NIBBLE_OF_CODE[bases[ranges(self.starts, self.ends - self.starts)]]
        self.windows = sliding_window_view(spliced, library.read_length)

    def _exon(self, offset: Indices) -> Indices:
        return np.searchsorted(self.offsets, offset, "right") - 1

    def _position(self, offset: Indices) -> Indices:
        exon = self._exon(offset)
        return self.starts[exon] + offset - self.offsets[exon]

    def records(self, fragments: Indices, first_name: int) -> Iterator[dict[str, Indices]]:
        """So many fragments of each transcript, as columns of reads in coordinate order."""
        library, length = self.library, self.library.read_length
        source = np.repeat(np.arange(len(fragments)), fragments)
        count, room = len(source), np.diff(self.bounds)[source]
        drawn = self.random.normal(library.fragment_length, library.fragment_length / 8, count)
        size: Indices = np.clip(drawn.astype(np.int64), length, room if library.paired else length)
        left = self.bounds[source] + self.random.integers(room - size + 1)
        minus = self.minus[source]
        flipped = {  # whether the first read lies on the genome's reverse strand
            "unstranded": self.random.random(count) < 0.5,
            "forward": minus,
            "reverse": ~minus,
        }[library.strandedness]
        name, pos = first_name + np.arange(count), self._position(left)
        columns = {"offset": left, "pos": pos, "flag": 16 * flipped, "name": name, "minus": minus}
        columns |= {"mate_pos": np.full(count, -1), "fragment": np.zeros(count, np.int64)}
        if library.paired:
            right = left + size - length
            mate_pos, reach = self._position(right), self._position(left + size - 1) + 1 - pos
            columns |= {"flag": np.where(flipped, 163, 99), "mate_pos": mate_pos, "fragment": reach}
            mates = {"offset": right, "pos": mate_pos, "flag": np.where(flipped, 83, 147)}
            mates = columns | mates | {"mate_pos": pos, "fragment": -reach}
            columns = {key: np.concatenate([columns[key], mates[key]]) for key in columns}
        order = np.argsort(columns["pos"], kind="stable")
        for start in range(0, len(order), RECORDS_AT_ONCE):
            yield {
                key: each[order[start : start + RECORDS_AT_ONCE]] for key, each in columns.items()
            }

    def encode(self, reads: dict[str, Indices], qualities: NDArray[np.uint8]) -> bytes:
        """Lay the records out as rows of one width, then cut away what each does not use."""
        count, length = len(reads["pos"]), self.library.read_length
        cigars, operations = self._cigars(reads["offset"])
        reverse = reads["flag"] & 16 > 0
        tags = np.tile(np.frombuffer(b"NHC\1HIC\1ASC\0XSA+", np.uint8), (count, 1))
        tags[:, -1] = np.where(reads["minus"], ord("-"), ord("+"))
        bases, mismatches = self._bases(reads["offset"], reverse)
        tags[:, -5] = np.clip(length - 2 * mismatches, 0, 255)
        tagged = (operations > 1) & self.library.strand_tags
        fields = np.zeros(count, FIELDS)
        for key in ("pos", "flag", "mate_pos", "fragment"):
            fields[key] = reads[key]
        fields["contig"], fields["mapq"], fields["bases"] = self.number, 60, length
        fields["mate_contig"] = self.number if self.library.paired else -1
        fields["bin"] = _bin(reads["pos"], self._position(reads["offset"] + length - 1))
        fields["prefix"], fields["name_size"] = NAME_PREFIX, len(NAME_PREFIX) + NAME_DIGITS + 1
        # Multiplying by an odd number scrambles the names and keeps them distinct.
        name = (2_654_435_761 * reads["name"] + self.number).astype(np.uint32)[:, None]
        fields["digits"] = name // 10 ** np.arange(NAME_DIGITS, dtype=np.uint32) % 10 + ord("0")
        fields["operations"] = operations
        fixed = FIELDS.itemsize + bases.shape[1] + length + tags.shape[1] - 8
        fields["size"] = fixed + 4 * operations + 4 * tagged
        quality = qualities[reverse.astype(int), self.random.integers(QUALITY_STRINGS, size=count)]
        parts = [fields.view(np.uint8).reshape(count, -1), cigars.view(np.uint8), bases, quality]
        rows = np.hstack([*parts, tags])
        used = np.ones(rows.shape, bool)
        in_cigar = np.arange(4 * cigars.shape[1])
        used[:, FIELDS.itemsize :][:, : len(in_cigar)] = in_cigar < 4 * operations[:, None]
        used[:, -4:] = tagged[:, None]
        return rows[used].tobytes()

    def _cigars(self, offset: Indices) -> tuple[NDArray[np.uint32], Indices]:
        stop = offset + self.library.read_length
        first, last = self._exon(offset), self._exon(stop - 1)
        exons = np.minimum(first[:, None] + np.arange((last - first).max() + 1), last[:, None])
        block_starts = np.maximum(self.offsets[exons], offset[:, None])
        cigars = np.empty((len(offset), 2 * exons.shape[1] - 1), "<u4")
        cigars[:, ::2] = np.minimum(self.offsets[exons + 1], stop[:, None]) - block_starts << 4
        cigars[:, 1::2] = self.starts[exons[:, 1:]] - self.ends[exons[:, :-1]] << 4 | 3
        return cigars, 2 * (last - first) + 1

    def _bases(self, offset: Indices, reverse: NDArray[np.bool_]) -> tuple[Codes, Indices]:
        """Two bases to a byte, and how many of each read's were misread."""
        count, length = len(offset), self.library.read_length
        nibbles = np.zeros((count, length + length % 2), np.uint8)
        nibbles[:, :length] = self.windows[offset]
        errors = self.random.poisson(self.library.mismatch_rate * count * length)
        read = self.random.integers(count, size=errors)
        cycle = (np.sqrt(self.random.random(errors)) * length).astype(np.int64)
        column = np.where(reverse[read], length - 1 - cycle, cycle)
        nibbles[read, column] = np.array([1, 2, 4, 8])[
            (np.log2(nibbles[read, column]).astype(int) + self.random.integers(1, 4, errors)) % 4
        ]
        packed = (nibbles[:, ::2] << 4 | nibbles[:, 1::2]).astype(np.uint8, copy=False)
        return packed, np.bincount(read, minlength=count)


def _qualities(length: int, random: np.random.Generator) -> NDArray[np.uint8]:
    """Phred scores that wander and fall along the read, as a HiSeq's do: forwards and reversed."""
    shape = QUALITY_STRINGS, length
    falling = 41 - np.linspace(0, 1, length) ** 2 * random.exponential(6, (QUALITY_STRINGS, 1))
    dips = random.exponential(3, shape) * (random.random(shape) < 0.5)
    scores = np.clip(falling - dips, 2, 41).astype(np.uint8)
    return np.stack([scores, scores[:, ::-1]])


def _bin(first: Indices, last: Indices) -> Indices:
    """The smallest bin of the BAM index that holds both bases."""
    bins = np.zeros(len(first), np.int64)
    for shift, lowest in ((26, 1), (23, 9), (20, 73), (17, 585), (14, 4681)):
        bins = np.where(first >> shift == last >> shift, lowest + (first >> shift), bins)
    return bins


def _header(genome: Mapping[str, Codes]) -> bytes:
    lines = [f"@SQ\tSN:{name}\tLN:{len(bases)}\n" for name, bases in genome.items()]
    text = "".join(["@HD\tVN:1.6\tSO:coordinate\n", *lines, "@CO\tsimulated reads\n"]).encode()
    contigs = [
        struct.pack(f"<i{len(name) + 1}si", len(name) + 1, name.encode(), len(bases))
        for name, bases in genome.items()
    ]
    return struct.pack(f"<4si{len(text)}si", b"BAM\1", len(text), text, len(genome)) + b"".join(
        contigs
    )


def _write_blocks(file: BinaryIO, data: bytes) -> None:
    file.writelines(_block(data[i : i + BLOCK_BYTES]) for i in range(0, len(data), BLOCK_BYTES))


def _block(data: bytes) -> bytes:
    """One BGZF block, at the level that STAR compresses with. An empty one ends the file."""
    packed = deflate.deflate_compress(data, 1) if data else b"\3\0"
    trailer = struct.pack("<II", deflate.crc32(data), len(data))
    return BLOCK_HEADER + struct.pack("<H", len(packed) + 25) + packed + trailer
