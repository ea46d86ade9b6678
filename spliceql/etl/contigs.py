"""The one place where a file's contig names become the project's."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from spliceql.data import CONTIG_ALIASES
from spliceql.errors import Note, SpliceqlError

_MINOR = re.compile(
    r"_(alt|random|fix|decoy|hap\d+|patch)$|^chrUn|^(chr)?EBV$|^NC_007605|^hs3\dd\d$|^HLA-"
    r"|^(CHR_)?(HSCHR|HG\d+_)|^(GL|JH|KB|KE|KI|KN|KQ|KV|KZ|ML|MU)\d{6}\.\d$",
    re.IGNORECASE,
)


@cache
def _aliases() -> dict[str, str]:
    rows = [line.split() for line in CONTIG_ALIASES.read_text().splitlines()[1:]]
    return {alias: row[0] for row in rows for alias in row[1:]}


def standard_name(name: str) -> str:
    """chr1 for 1, Chr1 and NC_000001.11; any other contig keeps its name."""
    bare = name.upper().removeprefix("CHR")
    if re.fullmatch(r"\d{1,2}[LRAB]?|[XYZWM]|[IVX]+", bare):
        return f"chr{bare}"
    return _aliases().get(bare.partition(".")[0], name)


def main_contigs(names: Iterable[str]) -> list[str]:
    """Those that are not alt, random, patch or decoy contigs; all of them if none is."""
    names = list(names)
    # RefSeq's NT_ and NW_ are whole chromosomes in some species, but not in human or mouse.
    is_refseq = any(name.startswith("NC_") and standard_name(name) != name for name in names)
    scaffolds = ("NT_", "NW_") if is_refseq else ()
    return [n for n in names if not _MINOR.search(n) and not n.startswith(scaffolds)] or names


def counts_of(chroms: pa.Array | pa.ChunkedArray) -> dict[str, int]:
    """How many rows each contig has, for `Contigs.tally`."""
    return {row["values"]: row["counts"] for row in pc.value_counts(chroms).to_pylist()}


def some(names: Iterable[str], most: int = 4) -> str:
    """The first few names, for a message."""
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" * (len(names) > most))


@dataclass(frozen=True)
class Contigs:
    """The project's contigs: the genome's, else the annotation's.

    With neither there are none, and every file's names resolve to their standard spelling.
    """

    lengths: Mapping[str, int | None] = field(default_factory=dict)
    """By name. Only a genome gives lengths."""

    @classmethod
    def of(cls, rows: Iterable[tuple[str, int | None]]) -> Self:
        return cls(dict(rows))

    @property
    def source(self) -> str:
        return "the genome" if any(self.lengths.values()) else "the annotation"

    def resolve(self, name: str) -> str | None:
        """The project's name for a contig; None for one to skip and count."""
        if not self.lengths:
            return None if _MINOR.search(name) else standard_name(name)
        return name if name in self.lengths else self._by_alias.get(_alias_key(name))

    def resolve_all(self, names: pa.Array | pa.ChunkedArray) -> pa.Array:
        """`resolve` for a column."""
        distinct = pc.unique(names).drop_null()
        resolved = pa.array([self.resolve(name) for name in distinct.to_pylist()], pa.string())
        column = resolved.take(pc.index_in(names, distinct))
        return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column

    def check(self, path: Path, lengths: Mapping[str, int | None] | Iterable[str]) -> None:
        """Stop unless a file fits. Give the contigs on which it holds data, with any lengths."""
        theirs = lengths if isinstance(lengths, Mapping) else dict.fromkeys(lengths)
        shared = {name: own for name in theirs if (own := self.resolve(name))}
        if theirs and not shared:
            ours = (
                f"{self.source} has {some(self.lengths)}"
                if self.lengths
                else "alt, random and decoy contigs are skipped"
            )
            raise SpliceqlError(
                f"{path} shares no contig with the project: it has {some(theirs)}, but {ours}. "
                "Use files that were made for the same genome."
            )
        for name, own in shared.items():
            if theirs[name] and self.lengths.get(own) not in (None, theirs[name]):
                raise SpliceqlError(
                    f"{path} does not match the genome: {name} has {theirs[name]:,} bases in the "
                    f"file, but {self.lengths[own]:,} in the genome. Is it on another assembly?"
                )

    def tally(self, path: Path, counts: Mapping[str, int], what: str, note: Note) -> None:
        """Check a file's names, and report how many of its `what` lie on skipped contigs."""
        self.check(path, list(counts))
        if skipped := {name: n for name, n in counts.items() if self.resolve(name) is None}:
            lacking = f", or not in {self.source}" if self.lengths else ""
            note(
                f"{path.name}: skipped {sum(skipped.values()):,} of {sum(counts.values()):,} "
                f"{what}, on contigs that are alt, random or decoy{lacking} ({some(skipped)})."
            )

    def rename(self, path: Path, rows: pa.Table, what: str, note: Note) -> pa.Table:
        """The rows with the project's names in `chrom`, less those that `tally` reports."""
        self.tally(path, counts_of(rows["chrom"]), what, note)
        chroms = self.resolve_all(rows["chrom"])
        rows = rows.set_column(rows.column_names.index("chrom"), "chrom", chroms)
        return rows.filter(chroms.is_valid())

    @cached_property
    def _by_alias(self) -> dict[str, str]:
        return {_alias_key(name): name for name in reversed(list(self.lengths))}


def _alias_key(name: str) -> str:
    return standard_name(name).upper().removeprefix("CHR")
