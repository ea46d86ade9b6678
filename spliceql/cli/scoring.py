"""scoring"""

import typer

commands = typer.Typer()
