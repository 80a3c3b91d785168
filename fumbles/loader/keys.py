"""The keys of table format 1. A test holds the JSON Schema and the docs to these."""

FORMAT = 1

TABLE = (
    *("format", "title", "credit", "notes", "trigger", "die"),
    *("inputs", "columns", "rows", "results", "subtables"),
)
TRIGGER = ("die", "range")
INPUT = ("choices", "fact", "names", "dice", "aliases", "default", "usual", "ruling")
COLUMN = (
    *("when", "short", "title", "die", "rows", "result"),
    *("assume", "usual", "trigger", "needs", "ruling"),
)
SUBTABLE = ("die", "rows")
CLAUSE = ("if", "text", "kind", "as", "ruling", "rolls", "effect", "ends", "again", "table")
RESULT = ("title", "clauses", *CLAUSE)
ROLL = ("label", "dice", "half", "pick", "step", "ladder")
EFFECT = ("name", "until", "totals", "stacks", "per", "implies", "note")
