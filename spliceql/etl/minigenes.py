"""Reads variants given as sequence: an exon in its flanks, and one edit of the three joined."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spliceql.bases import IUPAC
from spliceql.errors import SpliceqlError
from spliceql.etl.tables import Table, read_batches

SEQUENCE = ("upstream_intron", "exon", "downstream_intron")
REQUIRED = ("variant_id", *SEQUENCE, "offset", "ref", "alt")
LEVEL = "ref_psi"


def read_minigenes(path: Path) -> Iterator[Table]:
    return read_batches(path, REQUIRED, [LEVEL])


def minigenes_in(frame: Any) -> Table:
    """A DataFrame's rows, to be checked as a file's are."""
    if missing := [name for name in REQUIRED if name not in frame]:
        raise SpliceqlError(f"The DataFrame has no column named {', '.join(missing)}. Add it.")
    text = frame[[name for name in (*REQUIRED, LEVEL) if name in frame]].astype("string").fillna("")
    cells = pa.table({name: pa.array(text[name].str.strip(), pa.string()) for name in text})
    return Table(Path("The DataFrame"), cells, np.arange(len(frame)) + 1, (), ",")


def checked(table: Table) -> pa.Table:
    """The REQUIRED columns and LEVEL. A flank or allele that is left out, or is '-', is empty."""
    columns = {
        "variant_id": table.cells["variant_id"],
        "offset": table.integers("offset", -(2**31), filled=True),
        LEVEL: table.numbers(LEVEL, 0, 1),
    }
    for name in (*SEQUENCE, "ref", "alt"):
        text = table.text(name, filled=name == "exon").fill_null("")
        columns[name] = text if name == "exon" else pc.if_else(pc.equal(text, "-"), "", text)
    for name in SEQUENCE:
        is_dna = pc.match_substring_regex(columns[name], f"(?i)^[{''.join(IUPAC)}U]*$")
        table.refuse(pc.invert(is_dna), name, "must hold only bases or IUPAC letters")
    return pa.table(columns)
