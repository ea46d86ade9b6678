"""score and explain."""

from pathlib import Path
from typing import Annotated, Any

import typer

from spliceql import output
from spliceql.cli.common import FormatOption, Jobs, Output, Scheduler, Snapshot, project, say
from spliceql.errors import SpliceqlError

commands = typer.Typer()


@commands.command()
def score(
    context: typer.Context,
    variants: Annotated[
        list[str] | None,
        typer.Argument(help="A VCF or BCF file (- for a pipe), or chrom:pos:ref:alt or rsIDs."),
    ] = None,
    sequences: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Score a table of sequences instead, with no project."),
    ] = None,
    saturate: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Score every single-base change of an exon or gene."),
    ] = None,
    haplotypes: Annotated[
        bool, typer.Option("--haplotypes", help="Score each person's phased haplotypes.")
    ] = False,
    tissues: Annotated[
        list[str] | None,
        typer.Option("--tissue", metavar="NAME", help="Only this tissue; may be repeated."),
    ] = None,
    unscored: Annotated[
        bool, typer.Option("--unscored", help="Add a status, and rows for alleles not scored.")
    ] = False,
    file: Output = None,
    form: FormatOption = None,
    snapshot: Snapshot = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Score variants' effects on exon inclusion. -o NAME.vcf or NAME.vcf.gz annotates the VCF."""
    from spliceql.etl.vcf_writer import is_vcf_name

    if sum(map(bool, (variants, sequences, saturate))) != 1:
        raise SpliceqlError("Give one of: variants to score, --sequences FILE, or --saturate NAME.")
    to_vcf = file is not None and is_vcf_name(file)
    if to_vcf and (haplotypes or sequences or form):
        raise SpliceqlError(f"{file} would be a VCF, but these options make a table. Name a .tsv.")
    if file and not to_vcf and not form:
        output.format_of(file)
    if file and file.resolve() in [
        Path(name).resolve() for name in [*(variants or []), sequences or ""]
    ]:
        raise SpliceqlError(f"{file} is the input. Give -o another name.")
    if sequences:
        from spliceql.project.sequences import stream_scores

        if haplotypes or tissues or snapshot or scheduler:
            raise SpliceqlError("--sequences uses no project, so it takes only -o and --format.")
        output.write(stream_scores(sequences, say), file, form)
        return
    given = variants[0] if variants and len(variants) == 1 else variants
    options: dict[str, Any] = {
        "saturate": saturate,
        "tissues": tissues or (),
        "jobs": jobs,
        "scheduler": scheduler,
    }
    study = project(context, snapshot)
    if file and to_vcf:
        study.annotate(given, file, **options)
    else:
        with study.scores(given, haplotypes=haplotypes, unscored=unscored, **options) as rows:
            output.write(rows, file, form)
