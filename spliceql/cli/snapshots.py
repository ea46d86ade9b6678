"""snapshots"""

import typer

commands = typer.Typer()
