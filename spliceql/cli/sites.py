"""maxent."""

from pathlib import Path
from typing import Annotated

import typer

from spliceql import output
from spliceql.cli.common import FormatOption, Output
from spliceql.project.sites import stream_sites

commands = typer.Typer()


@commands.command()
def maxent(
    sequences: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="9-mers (donors) and 23-mers (acceptors): a list, FASTA, or a table with a "
            "column named sequence; - for a pipe.",
        ),
    ],
    form: FormatOption = None,
    file: Output = None,
) -> None:
    """Score splice sites by MaxEnt. Needs no project."""
    if str(sequences) == "-":
        sequences = Path("/dev/stdin")
    output.check(file, form, sequences)
    output.write(stream_sites(sequences), file, form)
