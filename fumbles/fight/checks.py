"""Checks the type of each value that is read from the store, and raises `TypeError` if wrong."""

from collections.abc import Mapping
from typing import Any, TypeVar

Value = TypeVar("Value")


def as_type(kind: type[Value], value: object) -> Value:
    """`value`, which must be of that kind."""
    if not isinstance(value, kind):
        raise TypeError(f"{value!r} is no {getattr(kind, '__name__', kind)}")
    return value


def maybe(kind: type[Value], value: object) -> Value | None:
    """`value`, which must be of that kind or None."""
    if value is None:
        return None
    return as_type(kind, value)


def mapping_of(kind: type[Value], values: Mapping[str, Any]) -> dict[str, Value]:
    """A mapping, whose values must all be of that kind."""
    return {name: as_type(kind, value) for name, value in values.items()}


def strings(values: object) -> tuple[str, ...]:
    """A list, which must hold only strings."""
    return tuple(as_type(str, value) for value in as_type(list, values))
