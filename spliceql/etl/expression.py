"""An expression table: genes by tissues. GTEx's median TPM file is one."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa

from spliceql.errors import Note, SpliceqlError
from spliceql.etl.tables import Table, read_table

_NAMES = ("gene_id", "gene_name", "gene", "description")
_NOT_TISSUES = ("chr", "chrom", "start", "end", "strand", "length", "entrez_id")
_TOTALS = ("total", "grand total", "sum")
_ALIASES = {
    **dict.fromkeys(["id", "ensembl_gene_id", "ensembl_id", "ensembl"], "gene_id"),
    **dict.fromkeys(["symbol", "gene_symbol", "hgnc_symbol", "external_gene_name"], "gene_name"),
    "name": "gene",
}
_ENSEMBL = re.compile(r"(ENS[A-Z]*G\d+)(\.\d\w*)?")

Gene = tuple[str | None, str | None]
"""Its id and its symbol."""


def read_expression(path: Path, symbols: Mapping[str, str], note: Note) -> pa.Table:
    """Rows of gene_id, gene_name, tissue and value. Rows of one gene are added up.

    `symbols` are the annotation's, by unversioned id. They fill in whichever the table lacks.
    """
    table = read_table(path, (), (*_NAMES, *_NOT_TISSUES), aliases=_ALIASES, row_names="gene")
    tissues = table.numeric_others(note)
    values = np.column_stack([table.numbers(name, low=0) for name in tissues])
    genes = _genes(table, symbols, note)
    distinct = sorted(set(genes) - {(None, None)}, key=lambda gene: (gene[1] or "", gene[0] or ""))
    if not any(name for _, name in distinct):
        raise SpliceqlError(
            f"{path} has no gene symbols, and no annotation gives them for its ids, but splicing "
            "factors are matched by symbol. Add a column gene_name."
        )
    numbers = {gene: number for number, gene in enumerate(distinct)}
    rows = np.array([numbers.get(gene, -1) for gene in genes])
    if unnamed := np.count_nonzero(rows < 0):
        note(f"{path.name}: skipped {unnamed:,} rows that name no gene.")
    # Sorted, and without exact repeats, so that the sums do not depend on the order of rows.
    entries = np.unique(np.column_stack([rows, np.nan_to_num(values, nan=-1)])[rows >= 0], axis=0)
    if extra := len(entries) - len(distinct):
        note(f"{path.name}: added {extra:,} rows to others of the same gene.")
    firsts = np.searchsorted(entries[:, 0], np.arange(len(distinct)))
    sums = np.add.reduceat(np.maximum(entries[:, 1:], 0), firsts)
    gene, tissue = np.nonzero(np.maximum.reduceat(entries[:, 1:], firsts) >= 0)
    ids, names = (
        pa.array(labels, pa.string()).take(gene) for labels in zip(*distinct, strict=True)
    )
    return pa.table(
        [ids, names, pa.array(tissues).take(tissue), sums[gene, tissue]],
        ["gene_id", "gene_name", "tissue", "value"],
    )


def _genes(table: Table, symbols: Mapping[str, str], note: Note) -> list[Gene]:
    ids = {name: gene_id for gene_id, name in sorted(symbols.items(), reverse=True)}

    def gene(gene_id: str | None, name: str | None, either: str | None, about: str | None) -> Gene:
        if either and (either in symbols or _ENSEMBL.fullmatch(either)):
            is_symbol = about and " " not in about  # as in a GCT
            gene_id, name = gene_id or either, name or (about if is_symbol else None)
        else:
            name = name or either
        if (gene_id or name or "").lower() in _TOTALS:
            return None, None
        if gene_id and (versioned := _ENSEMBL.fullmatch(gene_id)):
            gene_id = versioned[1]
        elif gene_id and gene_id not in symbols and not name and not gene_id.isdecimal():
            gene_id, name = None, gene_id
        return gene_id or ids.get(name or ""), name or symbols.get(gene_id or "")

    # Entrez ids are numbers, as dates can be.
    has_names = "gene_name" in table or "gene" in table
    columns = [
        (
            table.text(name) if name == "gene_id" and has_names else table.symbols(name, note)
        ).to_pylist()
        for name in _NAMES
    ]
    return list(map(gene, *columns))
