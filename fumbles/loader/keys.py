"""The keys that each part of a table may have, in the order that a message lists them.

A new key is listed here, and read in the module for its part. Tests hold the JSON Schema and the
docs to these lists.
"""

FORMAT = 1
"""The version of the table format that has these keys."""

TABLE = (
    "format",
    "extends",
    "title",
    "credit",
    "notes",
    "roles",
    "trigger",
    "die",
    "modifier",
    "inputs",
    "columns",
    "rows",
    "results",
    "subtables",
)

TRIGGER = ("die", "range", "by", "confirm", "first-only")

CONFIRM = ("dice", "pass", "naturals", "range")

INPUT = (
    "choices",
    "fact",
    "names",
    "dice",
    "number",
    "aliases",
    "default",
    "usual",
    "ruling",
    "says",
    "keep",
    "from",
    "of",
)

COLUMN = (
    "when",
    "short",
    "title",
    "die",
    "modifier",
    "rows",
    "result",
    "assume",
    "usual",
    "trigger",
    "needs",
    "ruling",
    "softer",
)

SUBTABLE = ("die", "rows")

CLAUSE = (
    "title",
    "if",
    "text",
    "kind",
    "as",
    "ruling",
    "rolls",
    "effect",
    "ends",
    "again",
    "skip",
    "table",
)

RESULT = ("clauses", *CLAUSE)

ROLL = ("label", "dice", "half", "pass", "naturals", "sets", "pick", "step", "ladder", "otherwise")

EFFECT = (
    "name",
    "reminder",
    "until",
    "rounds",
    "lasts",
    "save",
    "ends-when",
    "totals",
    "stacks",
    "per",
    "on",
    "implies",
    "note",
    "each-round",
    "fades",
)

SAVE = ("dice", "pass", "naturals")

END = ("name", "on")

FLAGS = frozenset(
    ["usual", "keep", "half", "naturals", "first-only", "stacks", "fades", "softer", "ruling"]
)
"""The keys that take yes or no, in whichever part. A `ruling` may have its own text instead."""
