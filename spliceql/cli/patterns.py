"""patterns"""

import typer

commands = typer.Typer()
