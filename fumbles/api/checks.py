"""Refuses an argument of the wrong type at the library's door, by the annotation that it has."""

from collections.abc import Callable, Mapping
from functools import wraps
from inspect import signature
from typing import ParamSpec, TypeVar, get_args

from fumbles.errors import check_argument
from fumbles.model import Table

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

_WANTED = {str: "text", int: "a whole number", Table: "a table from load()"}


def checked(method: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """Check each text, number and table among the arguments of `method`."""

    @wraps(method)
    def checking(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned:
        call = signature(method).bind(*arguments, **keywords)
        for name, value in call.arguments.items():
            parameter = call.signature.parameters[name]
            kinds = get_args(parameter.annotation) or (parameter.annotation,)
            wanted = " or ".join(_WANTED[kind] for kind in kinds if kind in _WANTED)
            if wanted and parameter.kind is parameter.VAR_POSITIONAL:
                for each in value:
                    check_argument(f"each of {name}", each, kinds, wanted)
            elif wanted:
                check_argument(name, value, kinds, wanted)
        return method(*arguments, **keywords)

    return checking


def checked_totals(totals: Mapping[str, int] | None) -> dict[str, int]:
    """`totals`, which must map names to whole numbers."""
    check_argument("totals", totals, (Mapping, type(None)), "like {'attack': -1}")
    for total, amount in (totals or {}).items():
        check_argument("each name in totals", total, str, "text")
        check_argument("each of totals", amount, int, "a whole number")
    return dict(totals or {})
