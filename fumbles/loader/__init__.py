"""Turns nodes into a checked `Table`. Every format ends here, and only here is its text parsed.

On the way in, `files` gives a file's text, `yaml_nodes` or a reader makes `nodes` of it, and
`extending` adds what it inherits. Then `tables.build_table` lists the steps of loading. Each part
of a table has a module that reads it: `inputs`, `results`, `follow_ups`, `effects`, `texts`,
`charts`, `columns` and `triggers`. These accept what `keys` lists, and share one `checker`, which
collects their problems. Last, `loops` looks for what would never end.
"""

from fumbles.loader.tables import build_table

__all__ = ["build_table"]
