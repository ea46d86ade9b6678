"""UCSC's genePred: plain, extended, with a leading bin (refGene) or gene name (refFlat)."""

from collections import Counter
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

import numpy as np
import pyarrow as pa

from spliceql.errors import SpliceqlError
from spliceql.etl.text import open_text
from spliceql.etl.transcripts import LABELS, Transcripts


@dataclass
class _Transcript:
    transcript_id: str
    chrom: str
    strand: str
    starts: list[int]
    ends: list[int]
    gene_name: str | None
    gene_id: str | None = None
    gene_type: None = None


def strand_column(cells: list[str]) -> int | None:
    """Where a genePred line has its strand; None if it is no such line."""
    return next((at for at in (2, 3) if len(cells) >= at + 8 and cells[at] in ("+", "-")), None)


def read_genepred(path: Path) -> Transcripts:
    with open_text(path) as file:
        transcripts = [
            _transcript(path, number, line)
            for number, line in enumerate(file, 1)
            if line.strip() and not line.startswith("#")
        ]
    transcripts.sort(key=lambda t: (t.chrom, t.starts, t.ends, t.strand, t.transcript_id))
    _number_copies(transcripts)
    labels = {name: pa.array(map(attrgetter(name), transcripts), pa.string()) for name in LABELS}
    return Transcripts(
        pa.table(labels),
        np.repeat(np.arange(len(transcripts)), [len(t.starts) for t in transcripts]),
        np.array([start for t in transcripts for start in t.starts]),
        np.array([end for t in transcripts for end in t.ends]),
    )


def _transcript(path: Path, number: int, line: str) -> _Transcript:
    cells = line.rstrip("\n").split("\t")
    at = strand_column(cells) or len(cells)
    lists = [cell.rstrip(",").split(",") for cell in cells[at + 6 : at + 8]]
    if not lists or not all(
        str(len(items)) == cells[at + 5] and all(i.isdecimal() and len(i) < 11 for i in items)
        for items in lists
    ):
        raise SpliceqlError(
            f"{path}, line {number} is not genePred: {line[:60]!r}. It needs ten columns, with as "
            "many starts and ends as its exon count. Correct it; or if it is the last line, the "
            "file may be truncated."
        )
    gene_name = None
    if at == 3 and not cells[0].isdecimal():
        gene_name = cells[0]
    elif len(cells) > at + 9 and cells[at + 8].isdecimal():  # not knownGene's protein id
        gene_name = cells[at + 9] or None
    starts, ends = ([int(item) for item in items] for items in lists)
    return _Transcript(cells[at - 2], cells[at - 1], cells[at], starts, ends, gene_name)


def _number_copies(transcripts: list[_Transcript]) -> None:
    """genePred repeats a name wherever the sequence aligns; later copies on a contig get _2, _3."""
    copies: Counter[tuple[str, str, str]] = Counter()
    loci: dict[tuple[str, str, str], tuple[str, int]] = {}

    def next_copy(kind: str, chrom: str, name: str) -> str:
        copies[kind, chrom, name] += 1
        return name if (copy := copies[kind, chrom, name]) == 1 else f"{name}_{copy}"

    for t in transcripts:
        t.transcript_id = next_copy("transcript", t.chrom, t.transcript_id)
        if t.gene_name:
            t.gene_id, end = loci.get((t.chrom, t.strand, t.gene_name), ("", -1))
            if t.starts[0] >= end:
                t.gene_id = next_copy("gene", t.chrom, t.gene_name)
            loci[t.chrom, t.strand, t.gene_name] = t.gene_id, max(end, t.ends[-1])
