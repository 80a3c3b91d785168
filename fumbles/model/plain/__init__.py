"""Understands what a row does from its words alone, where they are plain English.

All the English is in `phrases.toml`. `sufferers` says whom a table is about, `clauses` cuts a row
up, `cast` follows whom each clause is about, `findings` keeps the phrases that are certain, and
`understanding` makes effects of them.
"""

from fumbles.model.plain.sufferers import Sufferers
from fumbles.model.plain.understanding import understand

__all__ = ["Sufferers", "understand"]
