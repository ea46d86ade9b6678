"""GTF and GFF3: the same nine columns, with attributes spelt two ways."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from spliceql.bases import Indices
from spliceql.errors import SpliceqlError
from spliceql.etl.rows import distinct_rows
from spliceql.etl.text import open_bytes, whole_lines
from spliceql.etl.transcripts import Transcripts

REMARKS = ("#", "track ", "browser ")
_COLUMNS = ["chrom", "source", "kind", "start", "end", "score", "strand", "frame", "attributes"]
_TYPES = dict.fromkeys(["chrom", "kind", "strand", "attributes"], pa.string()) | dict.fromkeys(
    ["start", "end"], pa.int64()
)
_NAME_KEYS = ("gene_name", "gene", "ref_gene_name", "gene_symbol")
_TYPE_KEY = "(?:gene_type|gene_biotype|biotype)"

Parsed = TypeVar("Parsed")


def read_gtf(path: Path, threads: int) -> Transcripts:
    blocks, symbols = zip(*_parsed_blocks(path, _gtf_block, threads), strict=True)
    found, named = Transcripts.concatenate(blocks), pa.concat_tables(symbols).drop_null()
    rows = pc.index_in(found.labels["gene_id"], named["gene_id"])
    return found.labelled("gene_name", pc.coalesce(found.labels["gene_name"], named[1].take(rows)))


def read_gff3(path: Path, threads: int) -> Transcripts:
    """An exon's parent is its transcript, whose own parent, if it has one, is its gene."""
    features = pa.concat_tables(_parsed_blocks(path, _gff3_features, threads)).combine_chunks()
    is_exon = pc.equal(features["kind"], "exon")
    exons, parents = features.filter(is_exon), features.filter(pc.invert(is_exon))
    listed = pc.split_pattern(pc.coalesce(exons["parent"], exons["id"], ""), ",")
    exons = exons.take(pc.list_parent_indices(listed))
    parent_ids = pc.list_flatten(listed)

    def rows_of(chroms: pa.Array, ids: pa.Array) -> pa.Table:
        keys = pc.binary_join_element_wise(parents["chrom"], parents["id"], "\t")
        found = pc.index_in(pc.binary_join_element_wise(chroms, ids, "\t"), keys, skip_nulls=True)
        return parents.take(found)

    transcript = rows_of(exons["chrom"], parent_ids)
    is_gene = pc.ends_with(transcript["kind"], "gene")
    gene_ids = pc.coalesce(transcript["parent"], pc.if_else(is_gene, transcript["id"], None))
    gene = rows_of(exons["chrom"], gene_ids)
    labels = {
        "transcript_id": [transcript["transcript_id"], _unprefixed(parent_ids)],
        "gene_id": [
            gene["gene_id"],
            transcript["gene_id"],
            _unprefixed(gene_ids),
            exons["gene_id"],
        ],
        "gene_name": [gene["gene_name"], gene["name"], transcript["gene_name"], exons["gene_name"]],
        "gene_type": [gene["gene_type"], transcript["gene_type"]],
    }
    columns = {name: _unescaped(pc.coalesce(*choices)) for name, choices in labels.items()}
    return _transcripts(exons, columns, np.arange(len(exons)), np.arange(len(exons)))


def _parsed_blocks(
    path: Path, parse: Callable[[pa.Table], Parsed], threads: int
) -> Iterator[Parsed]:
    """Unpacks on this thread while others parse, with few blocks in memory."""
    waiting: deque[Future[Parsed]] = deque()
    with open_bytes(path) as file, ThreadPoolExecutor(threads) as pool:
        for block in whole_lines(path, file):
            lines, has_sequences, _ = (
                block.partition(b"\n##FASTA") if b"#" in block else (block, b"", b"")
            )
            if not has_sequences and not lines.endswith(b"\n"):
                _require_whole(path, lines.rpartition(b"\n")[2])
            waiting.append(pool.submit(lambda text: parse(_columns(path, text)), lines))
            if len(waiting) > threads:
                yield waiting.popleft().result()
            if has_sequences:
                break
        yield from (future.result() for future in waiting)


def _require_whole(path: Path, last_line: bytes) -> None:
    """A last line with no line end is whole if it has every column and closes its attribute."""
    attributes = b"".join(last_line.split(b"\t")[8:]).strip()
    is_closed = attributes.count(b'"') % 2 == 0 and attributes.endswith((b";", b'"'))
    if last_line.strip(b" \r")[:1] not in (b"", b"#") and not (is_closed or b"=" in attributes):
        raise SpliceqlError(
            f"{path} is truncated: it ends in the middle of a line "
            f"({last_line[-60:].decode(errors='replace')!r}). Copy or download it again."
        )


def _columns(path: Path, lines: bytes) -> pa.Table:
    def on_ragged(row: pa.csv.InvalidRow) -> str:
        is_remark = row.text.startswith(REMARKS) or not row.text.strip()
        return "skip" if is_remark else "error"

    try:
        table = pa.csv.read_csv(
            pa.BufferReader(lines),
            pa.csv.ReadOptions(column_names=_COLUMNS, use_threads=False, block_size=len(lines) + 1),
            pa.csv.ParseOptions(delimiter="\t", quote_char=False, invalid_row_handler=on_ragged),
            pa.csv.ConvertOptions(column_types=_TYPES, include_columns=[*_TYPES], null_values=[]),
        )
    except pa.ArrowInvalid as error:
        cause = str(error).rpartition("Row #")[2].partition(": ")[2] or str(error)
        raise SpliceqlError(
            f"{path} has a line that is not GTF or GFF3 ({cause[:160]}). Each needs nine columns "
            "parted by tabs, with whole numbers in the fourth and fifth. Correct that line."
        ) from error
    return table.filter(pc.invert(pc.starts_with(table["chrom"], "#"))) if b"#" in lines else table


def _transcripts(
    exons: pa.Table, labels: dict[str, pa.Array], firsts: Indices, owner: Indices
) -> Transcripts:
    places = {name: exons[name].take(firsts) for name in ("chrom", "strand")}
    starts, ends = (exons[name].to_numpy() for name in ("start", "end"))
    return Transcripts(pa.table(places | labels), owner, starts - 1, ends)


def _gtf_block(lines: pa.Table) -> tuple[Transcripts, pa.Table]:
    """Its transcripts; and if some lack a symbol, those on other lines, as gffcompare has them."""
    found = _gtf_transcripts(lines)
    is_named = len(found.labels) and not found.labels["gene_name"].null_count
    heads = lines[:0] if is_named else lines
    heads = heads.filter(pc.is_in(heads["kind"], pa.array(["gene", "transcript"])))["attributes"]
    symbols = [_gtf_attribute(heads, "gene_id"), _gtf_attribute(heads, *_NAME_KEYS)]
    return found, pa.table(symbols, ["gene_id", "gene_name"])


def _gtf_transcripts(lines: pa.Table) -> Transcripts:
    exons = lines.filter(pc.equal(lines["kind"], "exon"))
    ids = _transcript_ids(exons["attributes"])
    # Other attributes are the same on each line of a transcript, so one line is searched. But
    # NCBI's stand-ins for a transcript id recur from gene to gene.
    has_own_id = pc.invert(pc.starts_with(ids, "unknown_transcript")).fill_null(False)
    keys = pc.if_else(has_own_id, ids, exons["attributes"])
    firsts, owner = distinct_rows(exons.select(["chrom", "strand"]).append_column("key", keys))
    once = exons["attributes"].take(firsts)
    labels = {
        "transcript_id": ids.take(firsts),
        "gene_id": _gtf_attribute(once, "gene_id"),
        "gene_name": _gtf_attribute(once, *_NAME_KEYS),
        "gene_type": _gtf_attribute(once, _TYPE_KEY),
    }
    return _transcripts(exons, labels, firsts, owner)


def _transcript_ids(attributes: pa.Array) -> pa.Array:
    """Most files have the id second on every line, where it is cut out faster than searched for."""
    pieces = pc.split_pattern(attributes, '"', max_splits=4)
    if pc.all(pc.equal(pc.list_value_length(pieces), 5)).as_py():
        keys, ids = pc.list_element(pieces, 2), pc.list_element(pieces, 3)
        if pc.all(pc.and_(pc.equal(keys, "; transcript_id "), pc.not_equal(ids, ""))).as_py():
            return ids
    return _gtf_attribute(attributes, "transcript_id")


def _gff3_features(lines: pa.Table) -> pa.Table:
    is_part = pc.match_substring_regex(lines["kind"], "CDS|UTR|codon|region|match|intron")
    lines = lines.filter(pc.invert(is_part))
    labels = {
        "id": ("ID",),
        "parent": ("Parent",),
        "name": ("Name",),
        "transcript_id": ("transcript_id",),
        "gene_id": ("gene_id", "geneID"),
        "gene_name": _NAME_KEYS,
        "gene_type": (_TYPE_KEY,),
    }
    for name, keys in labels.items():
        values = _attribute(lines["attributes"], r"(?:^|; ?){}=(?P<value>[^;]+)", keys)
        lines = lines.append_column(name, values)
    return lines.drop_columns("attributes")


def _gtf_attribute(attributes: pa.Array, *keys: str) -> pa.Array:
    pattern = r'(?:^|;) *{} +(?P<value>"[^"]+"|[^"; ]+) *(?:;|$)'
    return pc.ascii_trim(_attribute(attributes, pattern, keys), '"')


def _attribute(attributes: pa.Array, pattern: str, keys: tuple[str, ...]) -> pa.Array:
    """The value of the first of these keys that each line has."""
    values = pa.nulls(len(attributes), pa.string())
    for key in keys:
        if values.null_count:
            found = pc.extract_regex(attributes, pattern.format(key))
            values = pc.coalesce(values, pc.struct_field(found, "value"))
    return values


def _unprefixed(ids: pa.Array) -> pa.Array:
    """Without the prefix that Ensembl and NCBI add in GFF3 alone."""
    return pc.replace_substring_regex(ids, "^(transcript:|gene:|rna-|gene-)", "")


def _unescaped(values: pa.ChunkedArray) -> pa.Array:
    if not pc.any(pc.match_substring(values, "%")).as_py():
        return values
    return pa.array([value and unquote(value) for value in values.to_pylist()], pa.string())
