"""snapshot create, list, diff, verify, export and delete."""

from pathlib import Path
from typing import Annotated

import typer

from spliceql import output
from spliceql.cli.common import FormatOption, Output, project, say

snapshot = typer.Typer(
    no_args_is_help=True, help="Freeze the project, and work with what is frozen."
)
commands = typer.Typer()
commands.add_typer(snapshot, name="snapshot")

Name = Annotated[str, typer.Argument(help="The snapshot's name.")]
NameOrCurrent = Annotated[
    str | None, typer.Argument(help="A snapshot; by default the current state.")
]


@snapshot.command()
def create(context: typer.Context, name: Name) -> None:
    """Freeze every relation and model as last refreshed. Nothing is copied."""
    project(context).snapshot(name)
    say(f"Created snapshot {name} from the last refresh.")


@snapshot.command("list")
def list_(context: typer.Context, file: Output = None, form: FormatOption = None) -> None:
    """List the snapshots."""
    output.write(project(context).snapshots(), file, form)


@snapshot.command()
def diff(
    context: typer.Context,
    old: Name,
    new: NameOrCurrent = None,
    file: Output = None,
    form: FormatOption = None,
) -> None:
    """Show which inputs, settings and relations differ, and by how many rows."""
    found = project(context).diff(old, new)
    output.write(found, file, form)
    if found.empty:
        say("Nothing differs.")


@snapshot.command()
def verify(
    context: typer.Context,
    name: NameOrCurrent = None,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Also build it again from its inputs, and compare.")
    ] = False,
) -> None:
    """Check that the stored bytes are intact."""
    from spliceql.cli.progress import Lines

    files = project(context).verify(name, rebuild=rebuild, watcher=Lines())
    say(f"All {files} stored files are intact{', and a rebuild gives the same rows' * rebuild}.")


@snapshot.command()
def export(
    context: typer.Context,
    name: Name,
    directory: Annotated[Path | None, typer.Argument(metavar="DIR", help="A new folder.")] = None,
    option: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DIR", help="The same as DIR.")
    ] = None,
) -> None:
    """Write one portable folder: a Parquet file per relation, and a catalog."""
    target = directory or option or Path(name)
    for view in project(context).export(name, target):
        say(f"{view} is too large for a file of its own; query it in the catalog.")
    say(f"Exported {name} to {target}.")


@snapshot.command()
def delete(context: typer.Context, name: Name) -> None:
    """Forget a snapshot, and delete the files that only it needed."""
    say(f"Deleted snapshot {name}, freeing {project(context).delete_snapshot(name):,} bytes.")


@commands.command()
def clean(context: typer.Context) -> None:
    """Delete the stored files that no snapshot, current state or running reader needs."""
    say(f"Freed {project(context).clean():,} bytes.")
