"""This package holds what a table says, once the loader has checked, completed and frozen it."""

from fumbles.model.results import (
    LIFETIMES,
    TARGET,
    WHO,
    Clause,
    Effect,
    Facts,
    FollowUp,
    Lifetime,
    Result,
    fact_words,
)
from fumbles.model.tables import (
    NATURAL_ONE,
    Chart,
    Column,
    Confirmation,
    Input,
    InputKind,
    Reading,
    Row,
    Table,
    Trigger,
)

__all__ = [
    "LIFETIMES",
    "NATURAL_ONE",
    "TARGET",
    "WHO",
    "Chart",
    "Clause",
    "Column",
    "Confirmation",
    "Effect",
    "Facts",
    "FollowUp",
    "Input",
    "InputKind",
    "Lifetime",
    "Reading",
    "Result",
    "Row",
    "Table",
    "Trigger",
    "fact_words",
]
