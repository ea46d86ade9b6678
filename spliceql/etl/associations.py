"""The GWAS Catalog, or a plain list of SNPs: one association for each SNP that a row names."""

import math
import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spliceql.errors import SpliceqlError
from spliceql.etl.chromosomes import plink_chromosomes
from spliceql.etl.contigs import Contigs, some
from spliceql.etl.tables import MOST_COLUMNS, Table, read_batches
from spliceql.etl.text import open_text

# Each value comes from the first of its columns that is filled. The Catalog's names come first.
_COLUMNS = {
    "snp": ("SNPS", "snp", "rsid", "rsids", "lead_snp", "lead", "snp_id", "variant_id", "variant",
            "marker_name", "marker", "id"),
    "location": ("locations", "location"),
    "current": ("SNP_ID_CURRENT",),
    "chrom": ("CHR_ID", "chrom", "chr", "chromosome"),
    "pos": ("CHR_POS", "pos", "position", "bp", "base_pair_location"),
    "ref": ("ref",),
    "alt": ("alt",),
    "risk": ("STRONGEST SNP-RISK ALLELE", "risk_allele", "effect_allele"),
    "trait": ("DISEASE/TRAIT", "trait", "trait_name", "phenotype", "disease"),
    "mapped_trait": ("MAPPED_TRAIT", "efo_traits"),
    "pubmed_id": ("PUBMEDID",),
    "p": ("P-VALUE", "p", "pval"),
    "mlog": ("PVALUE_MLOG",),
    "size": ("OR or BETA",),
    "odds": ("odds_ratio", "OR"),
    "beta": ("beta",),
    "interval": ("95% CI (TEXT)",),
}  # fmt: skip
_HEADLESS = [f"cell {number}" for number in range(MOST_COLUMNS)]
_BETWEEN_SNPS = re.compile(r"\s*;\s*|\s+x\s+|,\s+|[,:/](?=rs\d)", re.IGNORECASE)
_RSID = re.compile(r"rs ?(\d+)(?![\d ]*\d)", re.IGNORECASE)
_PLACE = re.compile(
    r"(?P<chrom>[\w.]+(?=:\s?\d)|(?:chr)?(?:\d\d?|[XY]|MT?)(?!\.)|chr\w\w?)"
    r"[:_. ]\s?(?P<pos>\d[\d,]{0,12})(?!\d)"
    r"(?:[:_](?P<ref>[ACGT]+)[:_/>](?P<alt>[ACGT]+))?",
    re.IGNORECASE,
)
_ALLELE = re.compile(r"(?:[^-]*-+)?\s*([ACGT]+|[ID])(?![A-Z_/:])", re.IGNORECASE)
_GROUPING = re.compile(r"[,.\s](?=\d{3}\b)|\.0$")
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"


class Snp(NamedTuple):
    row: int
    snp: str | None
    snp_id: str | None
    current_id: str | None
    chrom: str | None
    pos: int | None
    position_source: str | None
    ref: str | None
    alt: str | None
    risk_allele: str | None


_TYPES = {"row": pa.int64(), "pos": pa.int32()}


def read_associations(path: Path, contigs: Contigs) -> Iterator[pa.Table]:
    optional = [name for names in _COLUMNS.values() for name in names]
    rows = associations = 0
    for table in read_batches(path, (), optional, headless=_HEADLESS, quoted=_is_quoted(path)):
        cells = _cells(table)
        source = "catalog" if "CHR_POS" in table else "typed"
        texts = (cells[name].to_pylist() for name in ("snp", "current", "chrom", "pos", "risk"))
        snps = [s for row in enumerate(zip(*texts, strict=True)) for s in _snps(source, *row)]
        columns = {
            name: pa.array(values, _TYPES.get(name, pa.string()))
            for name, values in zip(Snp._fields, zip(*snps, strict=True), strict=True)
        }
        row = columns["row"].to_numpy()
        columns |= {name: column.take(row) for name, column in _findings(cells).items()}
        columns["chrom"] = plink_chromosomes(columns["chrom"], contigs)
        numbers = associations + 1 + np.arange(len(row))
        yield pa.table({"association_id": numbers, "source_row": rows + 1 + row, **columns})
        rows, associations = rows + len(table), associations + len(row)


def _is_quoted(path: Path) -> bool:
    """The Catalog's own TSV has no quoting, and stray quotation marks."""
    if path.suffix.lower().startswith(".xls"):
        return True
    with open_text(path) as file:
        return "\tSNPS\t" not in file.read(4096)


def _cells(table: Table) -> dict[str, pa.Array]:
    cells = {key: pc.coalesce(*map(table.text, names)) for key, names in _COLUMNS.items()}
    if _HEADLESS[0] in table:
        rows = zip(*(column.to_pylist() for column in table.cells.columns), strict=True)
        cells["snp"] = pa.array([_typed(table.separator.join(row)) for row in rows], pa.string())
        return cells
    if not any(name in table for key in ("snp", "pos", "location") for name in _COLUMNS[key]):
        raise SpliceqlError(
            f"{table.path} names no SNP: its columns are {some(table.cells.column_names, 8)}. "
            "Name one of them rsid, or two of them chrom and pos."
        )
    if "CHR_POS" not in table:
        named = next((name for name in _COLUMNS["pos"] if name in table), "pos")
        cells["pos"] = table.integers(named, 1).cast(pa.string())
    # The Catalog's website exports a SNP only with its risk allele, and its place as 7:100.
    in_risk = pc.extract_regex(cells["risk"], r"^(?P<snp>rs\d+)").flatten()[0]
    spelt = pc.binary_join_element_wise(*(cells[k] for k in ("chrom", "pos", "ref", "alt")), ":")
    cells["snp"] = pc.coalesce(cells["snp"], in_risk, cells["location"], spelt)
    place = pc.extract_regex(cells["location"], r"^(?P<chrom>\w+):(?P<pos>\d+)$").flatten()
    for name, part in zip(("chrom", "pos"), place, strict=True):
        cells[name] = pc.coalesce(cells[name], part)
    return cells


def _typed(line: str) -> str:
    """The SNPs on a line of a list with no header, as the Catalog would write them."""
    words = re.findall(r"[^\s,;|]+:\d{1,3}(?:,\d{3})+\b|[^\s,;|]+", line) or [line]
    names = [w for w in words if _RSID.match(w)] or [w for w in words if _PLACE.match(w)]
    if len(words) == 2 and names == words[:1] and re.fullmatch("[ACGT]+", words[1]):
        return "-".join(words)
    if not names and len(words) > 1 and words[1].isdecimal():
        return f"{words[0]}:{words[1]}"
    return "; ".join(names) or line


def _snps(source: str, row: int, cells: tuple[str | None, ...]) -> Iterator[Snp]:
    """At least one for any row. Lists in its other cells count only if they match the SNPs'."""
    names, currents, chroms, positions, risks = (_split(cell) for cell in cells)
    size = max(len(names), 1)
    currents, chroms, positions = (
        c if len(c) == size else [] for c in (currents, chroms, positions)
    )
    for name, current, chrom, pos in zip_longest(names or [""], currents, chroms, positions):
        rsid = _RSID.match(name)
        place = None if rsid else _PLACE.match(name)
        snp_id = f"rs{rsid[1]}" if rsid else None if place else name or None
        position, origin = _position(pos) if chrom else None, source
        if position is None and place:
            chrom, position, origin = place["chrom"], _position(place["pos"]), "typed"
        ref, alt = (place and place[end] and place[end].upper() for end in ("ref", "alt"))
        yield Snp(
            row,
            name or (f"{chrom}:{position}" if position else None),
            snp_id,
            f"rs{current}" if current and current.isdecimal() else None,
            chrom.removesuffix(".0") if chrom and position else None,
            position,
            origin if position else None,
            ref,
            alt,
            _risk_allele(name, risks, size),
        )


def _split(cell: str | None) -> list[str]:
    if cell is None or cell.isalnum():
        return [cell] if cell else []
    return [part for part in _BETWEEN_SNPS.split(cell.strip('"')) if part]


def _position(text: str | None) -> int | None:
    """None for the Catalog's odd cells. A spreadsheet may have grouped the digits, or added .0."""
    digits = _GROUPING.sub("", text or "")
    return int(digits) if digits.isdecimal() and len(digits) < 11 and int(digits) < 2**31 else None


def _risk_allele(name: str, risks: list[str], snps: int) -> str | None:
    """The allele after the hyphen. Where a row has several SNPs, each finds its own by name."""
    if snps > 1 or len(risks) > 1:
        risks = [risk for risk in risks if risk.partition("-")[0].strip() == name]
    written = risks[0] if risks else name if "-" in name else ""
    allele = _ALLELE.match(written)
    return allele[1].upper() if allele else None


def _findings(cells: dict[str, pa.Array]) -> dict[str, pa.Array]:
    """What a row says of its trait. The Catalog has text among its numbers, which reads as NULL."""
    stated = _numbers(cells["mlog"]).to_numpy(zero_copy_only=False, writable=True)
    for row in np.flatnonzero(~(stated >= 0)):
        stated[row] = _minus_log10(cells["p"][row].as_py())
    wording = pc.utf8_lower(cells["interval"])
    lowers = pc.match_substring_regex(wording, "decrease|lower|shorter")
    raises = pc.match_substring_regex(wording, "increase|higher|taller")
    # The Catalog gives the direction in words. Summary statistics sign it, and their effect allele
    # may well be the protective one.
    odds, beta = _numbers(cells["odds"]), _numbers(cells["beta"])
    signed = pc.coalesce(pc.subtract(odds, 1), beta)
    lowers = pc.coalesce(lowers, pc.less(signed, 0))
    raises = pc.coalesce(raises, pc.greater(signed, 0))
    return {
        "trait": pc.replace_substring_regex(cells["trait"], '^"(.*,.*)"$', r"\1"),
        "mapped_trait": pc.replace_substring_regex(cells["mapped_trait"], '^"(.*,.*)"$', r"\1"),
        "pubmed_id": cells["pubmed_id"],
        "mlog10_p": pa.array(stated, from_pandas=True),
        "effect_size": pc.coalesce(_numbers(cells["size"]), odds, beta),
        "trait_change": pc.if_else(lowers, "decrease", pc.if_else(raises, "increase", None)),
    }


def _numbers(cells: pa.Array) -> pa.Array:
    cells = pc.replace_substring(cells, ",", ".")
    return pc.if_else(pc.match_substring_regex(cells, _NUMBER), cells, None).cast(pa.float64())


def _minus_log10(text: str | None) -> float:
    """From the digits, since p-values go far below the smallest float."""
    written = re.fullmatch(
        r"(\d*[.,]?\d+)(?:\s*(?:e|x ?10)\^?([+-]?\d{1,9}))?", (text or "").lower()
    )
    if not written or not (digits := float(written[1].replace(",", "."))):
        return math.nan
    value = -math.log10(digits) - int(written[2] or 0)
    return value if value >= 0 else math.nan
