"""The command line: arguments in, drawing out. click, rich and prompt_toolkit live only here."""

from fumbles.cli.app import main

__all__ = ["main"]
