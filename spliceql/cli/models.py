"""models"""

import typer

commands = typer.Typer()
