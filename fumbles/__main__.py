"""Lets the command be run as `python -m fumbles`."""

from fumbles.cli import main

main()
