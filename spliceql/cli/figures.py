"""figures"""

import typer

commands = typer.Typer()
