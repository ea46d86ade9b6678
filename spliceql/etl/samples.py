"""The sample sheet, and GTEx's table of sample attributes."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from spliceql.errors import Note
from spliceql.etl.tables import read_table

ALIGNMENT_ENDINGS = (".bam", ".cram", ".sam", ".sam.gz")
_ALIASES = {"sample_id": "sample", "sample_name": "sample", "file": "path", "bam": "path"}


def read_sheet(path: Path, note: Note) -> pa.Table:
    table = read_table(path, ("sample", "tissue", "path"), aliases=_ALIASES)
    samples, tissues, paths = (
        table.text(column, filled=True).to_pylist() for column in ("sample", "tissue", "path")
    )
    for column, names in (("sample", samples), ("tissue", tissues)):
        hidden = np.array([bool(re.search(r"[\x00-\x1f]", name)) for name in names])
        table.refuse(hidden, column, "must hold no control character")
    is_remark = np.array([sample.startswith("#") for sample in samples])
    table.refuse(is_remark, "sample", "must not start with #; a line to leave out starts with '# '")
    table.refuse(_repeated(samples), "sample", "an earlier line has that name")
    respelt = _repeated(map(_spelling, tissues)) & ~_repeated(tissues)
    table.refuse(respelt, "tissue", "an earlier line spells that tissue otherwise")
    is_url = np.array(["://" in listed for listed in paths])
    table.refuse(is_url, "path", "must be a file on this machine")
    again = _repeated(paths) & np.array([".gct" not in listed for listed in paths])
    if again.any():
        note(
            f"{path.name}: {again.sum():,} samples have the file of an earlier one, such as "
            f"{paths[again.argmax()]}. Its reads count for each of them."
        )
    kinds = ["alignments" if p.lower().endswith(ALIGNMENT_ENDINGS) else "junctions" for p in paths]
    return pa.table({"sample": samples, "tissue": tissues, "path": paths, "kind": kinds})


def read_attributes(path: Path) -> dict[str, str]:
    """The tissue of each sample that has one."""
    with_commas = ".csv" in path.suffixes  # GTEx's own file has stray quotation marks in its notes
    aliases = {"sample": "SAMPID", "tissue": "SMTSD"}
    table = read_table(path, ("SAMPID", "SMTSD"), aliases=aliases, quoted=with_commas)
    samples, tissues = (
        [(cell or "").strip('"') for cell in table.text(column).to_pylist()]
        for column in ("SAMPID", "SMTSD")
    )
    differs = _repeated(samples) & ~_repeated(zip(samples, tissues, strict=True))
    table.refuse(differs, "SAMPID", "an earlier line gives it another tissue")
    return {sample: tissue for sample, tissue in zip(samples, tissues, strict=True) if tissue}


def _spelling(tissue: str) -> str:
    """What slips of typing leave alone. Signs stay, because CD4+ is not CD4-."""
    return re.sub(r"[\s_]|\.$", "", unicodedata.normalize("NFKC", tissue).casefold())


def _repeated(values: Iterable[object]) -> NDArray[np.bool_]:
    firsts: dict[object, int] = {}
    return np.array([firsts.setdefault(value, i) != i for i, value in enumerate(values)])
