"""The command line: parse, call the Python API, print."""

import gc
import io
import os
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from spliceql.cli import (
    building,
    demo,
    downloads,
    figures,
    models,
    patterns,
    querying,
    scoring,
    sites,
    snapshots,
)
from spliceql.cli.common import say
from spliceql.errors import SpliceqlError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
# In the order of a study's work.
for topic in (
    demo, downloads, building, querying, scoring, models, patterns, figures, snapshots, sites
):  # fmt: skip
    app.add_typer(topic.commands)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"spliceql {version('spliceql')}")
        raise typer.Exit


@app.callback()
def options(
    context: typer.Context,
    directory: Annotated[
        Path | None,
        typer.Option("-C", metavar="DIR", help="The project's folder; by default the current one."),
    ] = None,
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """A splicing study as one SQL database: inclusion, features, models and variant effects."""
    context.obj = directory


def main() -> None:
    # Imports make millions of objects that live to the end; searching them for garbage is waste.
    gc.set_threshold(200_000, 50, 100)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as in files, whatever the locale
    try:
        try:
            app(prog_name="spliceql")
        finally:
            gc.freeze()
            sys.stdout.flush()
    except SpliceqlError as error:
        say(f"error: {error}")
        sys.exit(1)
    except BrokenPipeError:
        os._exit(0)  # the reader has what it wanted, as with `| head`
    except OSError as error:
        say(f"error: {error.filename or 'the system says'}: {error.strerror or error}.")
        sys.exit(1)
    except SystemExit as stop:
        if isinstance(stop.__context__, BrokenPipeError):  # Typer calls that a failure
            os._exit(0)
        if stop.code == 128 + signal.SIGINT:
            os._exit(stop.code)  # without waiting for running tasks: the store is safe to abandon
        raise
