"""Finds the equal rows of an Arrow table, keeping their order."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spliceql.bases import Indices


def distinct_rows(table: pa.Table) -> tuple[Indices, Indices]:
    """The first row of each kind, and for every row the number of its kind. NULL equals ''."""
    texts = [column.cast(pa.string()) for column in table.columns]
    keys = pc.binary_join_element_wise(*texts, "\t", null_handling="replace")
    kinds = pc.dictionary_encode(keys.combine_chunks()).indices.to_numpy().astype(np.int64)
    # Kinds are numbered as they appear, so each first raises the running maximum.
    return np.flatnonzero(np.diff(np.maximum.accumulate(kinds), prepend=-1)), kinds
