"""score and explain."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from spliceql import output
from spliceql.cli.common import FormatOption, Jobs, Output, Scheduler, Snapshot, project
from spliceql.errors import SpliceqlError
from spliceql.project.scoring import file_named

commands = typer.Typer()

_PLACES = {
    "exon": "at base {} from its nearer edge",
    "up": "at -{} in the intron before it",
    "down": "at +{} in the intron after it",
}
_BY_TISSUE = [
    "tissue",
    "ref_psi",
    "is_measured",
    "delta_psi",
    "p_disrupt",
    "p_high_ref",
    "p_high_alt",
]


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
    if file and file.suffix.lower() == ".bcf":
        raise SpliceqlError(
            f"{file}: score writes no BCF. Name a .vcf.gz, which bcftools converts."
        )
    output.check(file, "vcf" if to_vcf else form, sequences)
    if sequences:
        from spliceql.project.sequences import stream_scores

        if haplotypes or tissues or snapshot or scheduler:
            raise SpliceqlError("--sequences uses no project, so it takes only -o and --format.")
        output.write(stream_scores(sequences, output.say), file, form)
        return
    given = variants[0] if variants and len(variants) == 1 else variants
    output.spare_inputs(file, file_named(given))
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


@commands.command()
def explain(
    context: typer.Context,
    variant: Annotated[
        str, typer.Argument(help="chrom:pos:ref:alt, or an rsID of the variants or the panel.")
    ],
    snapshot: Snapshot = None,
) -> None:
    """Show the sites and motifs that a variant changes, and its effect in each tissue."""
    found = project(context, snapshot).explain(variant)
    for variant_id, reason in found.unscored.items():
        print(f"{variant_id} is not scored: {reason}.")
    by_exon = found.effects.groupby(["variant_id", "exon_id"], sort=False)
    for number, ((variant_id, exon_id), effects) in enumerate(by_exon):
        causes = found.causes_of(variant_id, exon_id)
        print("\n" * bool(number) + _headline(effects.iloc[0].dropna()), end="\n\n")
        if len(causes):
            _print_columns(causes.drop(columns=["variant_id", "exon_id"]))
        else:
            print("Nothing that the model reads has changed.")
        print()
        _print_columns(effects[_BY_TISSUE].dropna(axis=1, how="all"))


def _headline(row: Any) -> str:
    rsid = f" ({row['id']})" if "id" in row else ""
    gene = f"{row['gene_name']} " if "gene_name" in row else ""
    return (
        f"{row['variant_id']}{rsid}: {gene}exon {row['exon_id']}, "
        f"{_PLACES[row['region']].format(row['distance'])}.\n"
        f"The logit of inclusion changes by {row['delta_logit']:+z.2f}."
    )


def _print_columns(table: Any) -> None:
    # Replacing zeros takes the sign off those that were rounded from below.
    shown = table.round(3).replace(0.0, 0.0).astype(object).where(table.notna(), None)
    output.print_table(list(table.columns), shown.to_numpy().tolist(), sys.stdout, None)
