"""compare, why and network."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from spliceql import output
from spliceql.cli.common import FormatOption, Jobs, Output, Scheduler, Snapshot, project

commands = typer.Typer()

ON_SCREEN = {
    "tissue": "tissue", "model": "model", "roc_auc": "roc_auc", "tp_rate": "tp_rate",
    "fp_rate": "fp_rate", "precision": "precision", "f_measure": "f_measure", "mcc": "mcc",
    "accuracy": "accuracy", "true_positives": "TP", "false_negatives": "FN",
    "false_positives": "FP", "true_negatives": "TN", "status": "status",
}  # fmt: skip
"""The thesis's metrics, which fit a terminal. A file or a pipe gets every column."""


@commands.command()
def compare(
    context: typer.Context,
    file: Output = None,
    form: FormatOption = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    snapshot: Snapshot = None,
) -> None:
    """Cross-validate the thesis's models and their variants beside the default, per tissue."""
    from spliceql.cli.progress import watching

    output.check(file, form)
    with watching() as watcher:
        metrics = project(context, snapshot).compare(
            jobs=jobs, scheduler=scheduler, watcher=watcher
        )
    if form == "table" or (not (file or form) and sys.stdout.isatty()):
        metrics = metrics[list(ON_SCREEN)].rename(columns=ON_SCREEN).round(3)
    output.write(metrics, file, form)


@commands.command()
def why(
    context: typer.Context,
    exon: Annotated[str, typer.Argument(help="An exon_id of inclusion_predictions.")],
    tissue: Annotated[str | None, typer.Option(help="Only this tissue.")] = None,
    file: Output = None,
    form: FormatOption = None,
    snapshot: Snapshot = None,
) -> None:
    """List the features behind the default model's predictions for an exon."""
    output.write(project(context, snapshot).why(exon, tissue), file, form)


@commands.command()
def network(
    context: typer.Context,
    tissue: Annotated[str, typer.Argument(help="A tissue that has a model.")],
    file: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The .bif file to write.")
    ],
    model: Annotated[str, typer.Option(help="Or bayes10 and the like, after compare.")] = "bayes1",
    snapshot: Snapshot = None,
) -> None:
    """Export a tissue's Bayesian network as BIF."""
    project(context, snapshot).write_network(file, tissue, model)
