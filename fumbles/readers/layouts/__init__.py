"""The ways in which people set out a table.

Each layout is a module with one function, `propose(sheet: Sheet) -> Proposal | None`, which reads
the sheet as if it were set out that way, or declines. `registry` lists them.
"""

from fumbles.readers.layouts.registry import LAYOUTS

__all__ = ["LAYOUTS"]
