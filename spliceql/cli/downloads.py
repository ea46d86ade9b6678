"""downloads"""

import typer

commands = typer.Typer()
