"""MaxEnt scores of sequences. It needs no project."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from spliceql.errors import Note, SpliceqlError
from spliceql.output import say

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

__all__ = ["maxent"]


def maxent(sequences: Iterable[str] | str | os.PathLike[str]) -> "pd.DataFrame":
    """Score donors (9 bases) and acceptors (23 bases): the columns `sequence` and `score`.

    Give one sequence or many, or the path of a list, table or FASTA file. A sequence with a letter
    other than ACGT or U scores NaN.
    """
    import pyarrow as pa

    from spliceql.etl.sites import checked_sites

    if isinstance(sequences, str) and re.fullmatch("(?i)[ACGTUN]{9,}", sequences):
        sequences = [sequences]
    if isinstance(sequences, str | os.PathLike):
        return stream_sites(Path(sequences).expanduser()).read_pandas()
    try:
        column = pa.array(list(sequences), pa.string(), from_pandas=True)
    except (TypeError, pa.ArrowException) as error:
        raise SpliceqlError(f"maxent takes a path or a list of strings ({error}).") from error
    return _scored(checked_sites(column, lambda row: f"Item {row + 1}")).to_pandas()


def stream_sites(path: Path, note: Note = say) -> "pa.RecordBatchReader":
    """The scores of a file's sequences, in its order."""
    import pyarrow as pa

    from spliceql.etl.sites import read_sites

    def batches() -> Iterator[pa.RecordBatch]:
        unscored = 0
        for column in read_sites(path):
            batch = _scored(column)
            unscored += batch["score"].null_count
            yield batch
        if unscored:
            note(f"{unscored:,} sequences have a letter other than ACGT, and so no score.")

    schema = pa.schema({"sequence": pa.string(), "score": pa.float64()})
    return pa.RecordBatchReader.from_batches(schema, batches())


def _scored(column: "pa.Array") -> "pa.RecordBatch":
    import numpy as np
    import pyarrow as pa

    from spliceql.features.maxent import DONOR_LENGTH, acceptor_scores, donor_scores
    from spliceql.features.placement import sequences_of

    sites = sequences_of(column)
    scores = np.where(sites.lengths == DONOR_LENGTH, donor_scores(sites), acceptor_scores(sites))
    return pa.record_batch({"sequence": column, "score": pa.array(scores, from_pandas=True)})
