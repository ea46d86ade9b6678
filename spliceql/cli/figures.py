"""report and plot."""

from pathlib import Path
from typing import Annotated

import typer

from spliceql.cli.common import Output, Snapshot, project, say

commands = typer.Typer()

Tissue = Annotated[
    str | None, typer.Option(metavar="NAME", help="For figures that show one tissue.")
]
Exon = Annotated[
    str | None, typer.Option(metavar="EXON_ID", help="For the sashimi plot and saturation map.")
]
Variant = Annotated[
    str | None, typer.Option(metavar="ID", help="To explain: chrom:pos:ref:alt, or an rsID.")
]


@commands.command()
def report(
    context: typer.Context,
    file: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="By default report.html.")
    ] = Path("report.html"),
    tissue: Tissue = None,
    exon: Exon = None,
    variant: Variant = None,
    snapshot: Snapshot = None,
) -> None:
    """Write the study's findings, figures and tables as one self-contained page."""
    project(context, snapshot).report(file, tissue=tissue, exon=exon, variant=variant)
    say(f"Wrote {file}.")


@commands.command()
def plot(
    context: typer.Context,
    kind: Annotated[str | None, typer.Argument(help="With none, list the kinds.")] = None,
    file: Output = None,
    tissue: Tissue = None,
    exon: Exon = None,
    variant: Variant = None,
    snapshot: Snapshot = None,
) -> None:
    """Write one figure of the report as SVG, PNG or PDF; by default to KIND.svg."""
    if kind is None:
        from spliceql.report.panels import PANELS

        print(*PANELS, sep="\n")
        return
    file = file or Path(f"{kind}.svg")
    project(context, snapshot).plot(kind, file, tissue=tissue, exon=exon, variant=variant)
    say(f"Wrote {file}.")
