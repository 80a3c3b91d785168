"""The way from one list in plain JSON or YAML to the rows of a grid.

`shapes` reads the list as records, `values` makes cells of what they hold, and `rows` finds their
rolls and lays them out.
"""
