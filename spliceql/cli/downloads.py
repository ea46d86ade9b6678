"""download."""

from typing import Annotated

import typer

import spliceql
from spliceql import output

commands = typer.Typer()


@commands.command()
def download(
    names: Annotated[list[str] | None, typer.Argument(help="With none, list them.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the sizes.")] = False,
) -> None:
    """List or fetch public references. `init` then takes their names in place of files."""
    if not names:
        output.write(spliceql.references())
        return
    for path in spliceql.download(*names, dry_run=dry_run):
        print(path)
