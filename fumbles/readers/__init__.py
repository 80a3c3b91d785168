"""Reads a table file of any format into a draft for the loader. Start at `pipeline.read`."""
