"""init, refresh and status."""

from pathlib import Path
from typing import Annotated, Any

import typer

import spliceql
from spliceql import output
from spliceql.cli.common import FormatOption, Jobs, Output, Scheduler, project, say

commands = typer.Typer()


def _file(text: str) -> Any:
    return typer.Option(metavar="FILE", help=text)


@commands.command()
def init(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="The new project's folder.")],
    genome: Annotated[str | None, _file("FASTA.")] = None,
    annotation: Annotated[str | None, _file("GTF, GFF3 or genePred.")] = None,
    samples: Annotated[str | None, _file("Sample sheet: sample, tissue, path.")] = None,
    junctions: Annotated[str | None, _file("GTEx junction GCT.")] = None,
    attributes: Annotated[str | None, _file("GTEx sample attributes, for the GCT.")] = None,
    psi: Annotated[list[str] | None, _file("Inclusion table; repeatable.")] = None,
    expression: Annotated[str | None, _file("Table of genes by tissues.")] = None,
    conservation: Annotated[list[str] | None, _file("Conservation track; repeatable.")] = None,
    motifs: Annotated[list[str] | None, _file("More motifs; repeatable.")] = None,
    variants: Annotated[list[str] | None, _file("VCF or BCF to score; repeatable.")] = None,
    gwas: Annotated[str | None, _file("GWAS Catalog, or a list of SNPs.")] = None,
    panel: Annotated[list[str] | None, _file("Reference panel; repeatable.")] = None,
    people: Annotated[str | None, _file("The panel's people to keep.")] = None,
    ld: Annotated[list[str] | None, _file("PLINK .ld or .vcor, in place of a panel.")] = None,
) -> None:
    """Start a project by writing its spliceql.toml. Every input is optional."""
    inputs = {key: value for key, value in locals().items() if key != "directory"}
    spliceql.init(directory, **inputs)
    say(f"Wrote {directory / 'spliceql.toml'}. Next: spliceql -C {directory} refresh")


@commands.command()
def refresh(
    context: typer.Context,
    relations: Annotated[
        list[str] | None, typer.Argument(help="Only these, and what they need.")
    ] = None,
    jobs: Jobs = None,
    memory: Annotated[
        str | None,
        typer.Option(metavar="SIZE", help="What SQL may use before it spills to disk, as in 8GB."),
    ] = None,
    scheduler: Scheduler = None,
) -> None:
    """Rebuild whatever is stale."""
    from spliceql.cli.progress import watching

    with watching() as watcher:
        project(context).refresh(
            *relations or [], jobs=jobs, memory=memory, scheduler=scheduler, watcher=watcher
        )


@commands.command()
def status(context: typer.Context, file: Output = None, form: FormatOption = None) -> None:
    """Show which relations are fresh, stale or absent, and why."""
    output.write(project(context).status(), file, form)
