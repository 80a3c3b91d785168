"""Turns a table, a situation and a source of dice into an answer. Nothing here reads or writes."""

from fumbles.resolve.fumbles import roll_fumbles

__all__ = ["roll_fumbles"]
