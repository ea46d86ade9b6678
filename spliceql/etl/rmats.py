"""rMATS's JC and JCEC files, of all five event types and of old and new releases."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spliceql.errors import SpliceqlError
from spliceql.etl.inclusion import strands_of
from spliceql.etl.tables import Table, read_table

_REQUIRED = ("chr", "strand", "IJC_SAMPLE_1", "SJC_SAMPLE_1", "IncFormLen", "SkipFormLen")
_OPTIONAL = (
    "GeneID", "geneSymbol", "IJC_SAMPLE_2", "SJC_SAMPLE_2", "upstreamEE", "downstreamES",
    "exonStart_0base", "exonEnd", "riExonStart_0base", "riExonEnd",
    "1stExonStart_0base", "1stExonEnd", "2ndExonStart_0base", "2ndExonEnd",
    "longExonStart_0base", "longExonEnd", "shortES", "shortEE", "flankingES", "flankingEE",
)  # fmt: skip
_OLD_NAMES = {f"{form}C_SAMPLE_{n}": f"{form}JC_SAMPLE_{n}" for form in "IS" for n in "12"}
_SITES = ("chrom_start", "chrom_end", "other_start", "other_end", "left_end", "right_start")


def run_of(path: Path) -> str:
    """What the files of one rMATS run have in common: the folder, and the name up to the type."""
    name = re.split(r"(?<![A-Za-z])(?:SE|A5SS|A3SS|MXE|RI)(?![A-Za-z])", path.name)[0]
    return name.strip("._-") or path.parent.name


def read_rmats(path: Path, tissues: Sequence[str]) -> tuple[pa.Table, pa.Table]:
    """The events, and their counts by `line` and sample. The two groups are these tissues."""
    table = read_table(path, _REQUIRED, _OPTIONAL, aliases=_OLD_NAMES)
    strands = strands_of(table)
    events = pa.table(
        {
            "line": table.lines,
            "chrom": table.text("chr", filled=True),
            "strand": strands,
            "gene_id": table.text("GeneID"),
            "gene_name": table.text("geneSymbol"),
            **_shape(table, pc.equal(strands, "+")),
            "inclusion_length": table.numbers("IncFormLen", low=0, filled=True),
            "exclusion_length": table.numbers("SkipFormLen", low=0, filled=True),
        }
    )
    counts = [_counts(table, group, tissue) for group, tissue in enumerate(tissues, 1)]
    if not any(map(len, counts)):
        raise SpliceqlError(f"{path} has no counts in IJC_SAMPLE_1. Use rMATS's JC or JCEC file.")
    return events, pa.concat_tables(counts)


def _shape(table: Table, is_plus: pa.Array) -> dict[str, pa.Array]:
    """The columns of `events` that place an event. rMATS's upstream is left on both strands."""

    def sites(*names: str) -> list[pa.Array]:
        if missing := [name for name in names if name not in table]:
            raise SpliceqlError(
                f"{table.path} has no column {missing[0]}. Use the file as rMATS wrote it."
            )
        return [table.integers(name, filled=True) for name in names]

    no_other = [pa.nulls(len(table), pa.int64())] * 2
    if "longExonStart_0base" in table:
        exon, other = sites("longExonStart_0base", "longExonEnd"), sites("shortES", "shortEE")
        flank = sites("flankingES", "flankingEE")
        is_left = pc.less(exon[0], flank[0])
        kinds = pc.if_else(pc.equal(is_left, is_plus), "alt5", "alt3")
        flanks = [pc.if_else(is_left, other[1], flank[1]), pc.if_else(is_left, flank[0], other[0])]
    else:
        if "1stExonStart_0base" in table:
            left = sites("1stExonStart_0base", "1stExonEnd")
            right = sites("2ndExonStart_0base", "2ndExonEnd")
            # The inclusion form holds the exon that comes first in the transcript.
            exon = [pc.if_else(is_plus, a, b) for a, b in zip(left, right, strict=True)]
            other = [pc.if_else(is_plus, b, a) for a, b in zip(left, right, strict=True)]
            kind = "mutually_exclusive"
        elif "riExonStart_0base" in table:
            exon, other, kind = sites("riExonStart_0base", "riExonEnd"), no_other, "retained_intron"
        else:
            exon, other, kind = sites("exonStart_0base", "exonEnd"), no_other, "cassette"
        kinds, flanks = pa.repeat(kind, len(table)), sites("upstreamEE", "downstreamES")
    return {"event_type": kinds, **dict(zip(_SITES, exon + other + flanks, strict=True))}


def _counts(table: Table, group: int, tissue: str) -> pa.Table:
    """One row per event and replicate of a group; none if the group is empty."""
    names = [f"{form}JC_SAMPLE_{group}" for form in "IS"]
    lists = [pc.split_pattern(table.text(name), ",") for name in names]
    replicates = pc.max(pc.list_value_length(lists[0])).as_py() or 0
    columns = {}
    for form, name, cells in zip(("inclusion", "exclusion"), names, lists, strict=True):
        is_counts = pc.match_substring_regex(table.text(name), r"^((\d{1,12}|NA)(,|$))+$")
        is_whole = pc.equal(pc.list_value_length(cells), replicates)
        table.refuse(
            pc.invert(pc.and_(is_counts, is_whole)),
            name,
            f"must be {replicates} counts joined by commas, which a spreadsheet may have changed",
        )
        values = pc.list_flatten(cells)
        columns[form] = pc.if_else(pc.equal(values, "NA"), None, values).cast(pa.int64())
    table.refuse(
        pc.xor(*(cells.is_null() for cells in lists)), names[1], f"must pair with {names[0]}"
    )
    rows = pc.list_parent_indices(lists[0]).to_numpy()
    samples = pa.array([f"{tissue}_{n + 1}" for n in range(replicates)], pa.string())
    return pa.table(
        {
            "line": table.lines[rows],
            "sample": samples.take(np.arange(len(rows)) % max(replicates, 1)),
            "tissue": pa.repeat(tissue, len(rows)),
            **columns,
        }
    )
