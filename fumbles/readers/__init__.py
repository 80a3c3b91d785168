"""Reads a table file of any format into a draft for the loader. Start at `pipeline.read`."""

from fumbles.readers.pipeline import read

__all__ = ["read"]
