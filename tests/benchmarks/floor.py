"""The least that a click, YAML and rich program can do. Start-up is measured against this."""

import sys

import click
import yaml
from rich.console import Console
from rich.panel import Panel

with click.open_file(sys.argv[1], "rb") as file:
    table = yaml.load(file, Loader=yaml.CSafeLoader)
Console().print(Panel(table["title"]))
