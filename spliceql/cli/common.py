"""Options and helpers that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import spliceql
from spliceql.output import say as say
from spliceql.output import spare_inputs


class Format(StrEnum):
    table = "table"
    tsv = "tsv"
    csv = "csv"
    json = "json"


Output = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="Write to this file; its ending picks the format."
    ),
]
FormatOption = Annotated[
    Format | None,
    typer.Option("--format", help="By default a table on a terminal, and TSV otherwise."),
]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", min=1, help="Cores to use; by default all.")
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Run the tasks on this dask.distributed scheduler."),
]
Snapshot = Annotated[
    str | None, typer.Option(metavar="NAME", help="Read this snapshot, not the current state.")
]


def project(context: typer.Context, snapshot: str | None = None) -> spliceql.Project:
    """The project that -C names, whose inputs the command's -o must not replace."""
    opened = spliceql.open(context.find_root().obj or ".", snapshot)
    if file := context.params.get("file"):
        spare_inputs(Path(file), *opened._input_files())
    return opened
