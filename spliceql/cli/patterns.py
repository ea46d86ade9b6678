"""patterns."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from spliceql import output
from spliceql.cli.common import FormatOption, Output, Snapshot, project, say
from spliceql.errors import SpliceqlError
from spliceql.project.patterns import (
    as_relation,
    check_exports,
    export,
    files_among,
    is_query,
    sequence_patterns,
)

commands = typer.Typer()

# The rest does not fit a terminal.
_SHOWN = (
    "event_type, region, pattern_class, pattern, direction, positives, negatives, contrast, "
    "held_out_contrast, p_value, factors"
)


def _option(explanation: str, metavar: str = "N") -> Any:
    return typer.Option(help=explanation, metavar=metavar, show_default=False)


@commands.command()
def patterns(
    context: typer.Context,
    positive: Annotated[
        str | None,
        _option("A FASTA file, or in a project a query that gives exon_id or event_id.", "SET"),
    ] = None,
    negative: Annotated[
        str | None, _option("The same; in a project, by default constitutive exons.", "SET")
    ] = None,
    region: Annotated[str | None, _option("Search only this region of a query.", "NAME")] = None,
    classes: Annotated[
        str | None,
        _option(
            "Some of mismatch,degenerate,alphabet,numerical,composite; by default all.", "LIST"
        ),
    ] = None,
    min_length: Annotated[int | None, _option("The shortest word (4).")] = None,
    max_length: Annotated[int | None, _option("The longest word (6), up to 8.")] = None,
    mismatches: Annotated[int | None, _option("The most mismatches (1).")] = None,
    degeneracy: Annotated[int | None, _option("The most words per degenerate pattern (4).")] = None,
    direction: Annotated[str | None, _option("enriched, depleted or (both).", "WHICH")] = None,
    score: Annotated[str | None, _option("(presence), or frequency per base.", "WHICH")] = None,
    leaders: Annotated[int | None, _option("Patterns kept per class and length (3).")] = None,
    seed: Annotated[int | None, _option("Decides what is held out (0).")] = None,
    memory_gb: Annotated[float | None, _option("Refuse a search that needs more (2).")] = None,
    paper: Annotated[
        bool, typer.Option("--paper", help="Rank by contrast alone: no matching and no test.")
    ] = False,
    meme: Annotated[Path | None, _option("Also write the findings as MEME motifs.", "FILE")] = None,
    motif_table: Annotated[
        Path | None, _option("Also write them as a table for `init --motifs`.", "FILE")
    ] = None,
    form: FormatOption = None,
    snapshot: Snapshot = None,
    file: Output = None,
) -> None:
    """Find the patterns that tell two sets apart; with no sets, show the project's own."""
    asked = {
        "classes": classes and classes.replace(",", " ").split(),
        "min_length": min_length,
        "max_length": max_length,
        "mismatches": mismatches,
        "degeneracy": degeneracy,
        "direction": direction,
        "score": score,
        "leaders": leaders,
        "seed": seed,
        "memory_gb": memory_gb,
        "matched": False if paper else None,
    }
    settings = {key: value for key, value in asked.items() if value is not None}
    only_meme = file is not None and file.suffix.lower() == ".meme"
    if only_meme:
        meme, file = file, None
    output.check(file, form, *files_among(positive, negative))
    check_exports(meme, motif_table, positive, negative)
    written = [path.resolve() for path in (file, meme, motif_table) if path]
    if len(set(written)) < len(written):
        raise SpliceqlError("-o, --meme and --motif-table must each name a file of its own.")
    has_query = is_query(positive) or is_query(negative)
    if positive and not has_query and not negative and not context.find_root().obj:
        raise SpliceqlError(
            "There is nothing to compare the positives with. Give --negative FILE, or name a "
            "project with -C DIR to use its constitutive exons."
        )
    if positive and negative and not has_query:
        if region:
            raise SpliceqlError("FASTA files have no regions. Leave out --region, or give a query.")
        rows = sequence_patterns(positive, negative, settings, say)
    else:
        study = project(context, snapshot)
        check_exports(meme, motif_table, *study._input_files())
        rows = study.pattern_rows(positive, negative, region, settings, say)
    export(rows, meme, motif_table, say)
    if not only_meme:
        result = as_relation(rows)
        if form == "table" or (not (form or file) and sys.stdout.isatty()):
            result = result.filter("is_leading").select(_SHOWN)
        output.write(result, file, form)
