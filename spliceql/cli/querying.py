"""sql and describe."""

import sys
from typing import Annotated

import typer

from spliceql import output
from spliceql.cli.common import FormatOption, Output, Snapshot, project

commands = typer.Typer()


@commands.command()
def sql(
    context: typer.Context,
    query: Annotated[
        str | None, typer.Argument(help="With none, a prompt, or standard input if that is piped.")
    ] = None,
    form: FormatOption = None,
    snapshot: Snapshot = None,
    file: Output = None,
) -> None:
    """Run a read-only query, or open a prompt."""
    study = project(context, snapshot)
    if query is None and file is None and sys.stdin.isatty():
        from spliceql.cli.prompt import converse

        converse(study, form)
    elif (result := study.sql(sys.stdin.read() if query is None else query)) is not None:
        output.write(result, file, form, study._reader().connection)


@commands.command()
def describe(
    context: typer.Context,
    relation: Annotated[str | None, typer.Argument(help="With none, list them all.")] = None,
    snapshot: Snapshot = None,
) -> None:
    """List the relations, or show one's columns, lineage and SQL."""
    print(project(context, snapshot).description(relation))
