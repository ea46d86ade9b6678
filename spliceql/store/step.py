"""How Python code joins the graph."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spliceql.store.job import Job

Outputs = Iterable[tuple[str, Any]]
"""(relation, rows), any number of times per relation.

Rows are an Arrow table, batch or reader, a DuckDB relation, a DataFrame or a dict of columns;
they are cast to the declared columns. A string is a relation file's text: it makes a view.
"""


@dataclass(frozen=True)
class Step:
    """A function that fills relations: a source if it has inputs, else a step.

    Its job can reach only what is declared here, so the fingerprint misses nothing.
    """

    run: Callable[["Job"], Outputs]
    outputs: tuple[str, ...]
    version: int = 1
    """Raised whenever the same inputs would give other rows."""
    inputs: tuple[str, ...] = ()
    """Keys of [inputs] whose files it reads."""
    reads: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    """Those of its inputs, reads and applies that it can do without."""
    applies: tuple[str, ...] = ()
    """Queries that it runs on batches of its own, through `Job.apply`."""
    tagged: str | None = None
    """It also reads every relation that has this directive."""
    settings: tuple[str, ...] = ()
    """Whole sections, or single `section.key`s."""
    data: tuple[Path, ...] = ()
    """Shipped files that it reads."""
    each: str | None = None
    """One task per row of this query, or per file of this input.

    The query's `key` column names the partition. A `path` column is a file to fingerprint,
    relative to the input `beside`. With no rows, the outputs are absent because `when_none`.
    """
    beside: str | None = None
    when_none: str = "there is nothing to read"
    by: str | None = None
    """What the keys are. A task sees only its own part of relations that are split the same way."""

    @property
    def name(self) -> str:
        return self.outputs[0]


def step(*outputs: str, **declared: Any) -> Callable[[Callable[["Job"], Outputs]], Step]:
    """Declare a function as a step; the keywords are the fields of `Step`."""
    return lambda run: Step(run, outputs, **declared)
