"""Understands what a row does from its words alone, where they are plain English.

All the English is in `phrases.toml`. `clauses` cuts a row up, `cast` follows whom each clause is
about, `findings` keeps the phrases that are certain, and `understanding` makes effects of them.
"""

from fumbles.model.plain.understanding import understand, usual_sufferer

__all__ = ["understand", "usual_sufferer"]
