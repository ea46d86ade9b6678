"""demo."""

from pathlib import Path
from typing import Annotated

import typer

import spliceql
from spliceql import output
from spliceql.cli.common import say

commands = typer.Typer()

QUESTIONS: dict[str, str] = {}


@commands.command()
def demo(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")] = Path("demo"),
) -> None:
    """Simulate a small study, build it, and answer a few questions about it."""
    from spliceql.cli.progress import watching

    say(f"Simulating a study of eight tissues in {directory}.")
    with watching() as watcher:
        project = spliceql.demo(directory, watcher)
    print("All of this data is simulated.")
    for question, query in QUESTIONS.items():
        print(f"\n-- {question}\n{query.strip()};\n")
        output.write(project.sql(query), form="table")
