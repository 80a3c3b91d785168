"""Finds the table that a name or a path stands for, and looks after the user's own folder."""

from fumbles.catalog.loading import every_table, load, narrowed

__all__ = ["every_table", "load", "narrowed"]
