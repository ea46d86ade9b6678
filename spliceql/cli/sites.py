"""sites"""

import typer

commands = typer.Typer()
