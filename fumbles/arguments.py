"""The library's door, which refuses an argument that is not of the type that it is annotated with.

Nothing behind the door checks a type again.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from inspect import signature
from types import UnionType
from typing import Any, ParamSpec, TypeVar, get_args, get_origin

from fumbles.errors import UsageError

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

_LONGEST_SHOWN = 60
_IN_WORDS = {
    "str": "text",
    "int": "a whole number",
    "bool": "True or False",
    "PathLike": "a path",
    "Table": "a table from load()",
    "Iterable": "several",
    "Mapping": "a mapping from {} to {}",
}


def checked(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    @wraps(function)
    def checking(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned:
        call = signature(function).bind(*arguments, **keywords)
        for name, given in call.arguments.items():
            parameter = call.signature.parameters[name]
            are_several = parameter.kind is parameter.VAR_POSITIONAL
            for value in given if are_several else [given]:
                if name != "self" and not _fits(value, parameter.annotation):
                    what = f"each of {name}" if are_several else name
                    wanted = _in_words(parameter.annotation)
                    shown = repr(value)[:_LONGEST_SHOWN]
                    raise UsageError(f"{what} should be {wanted}, not {shown}")
        return function(*arguments, **keywords)

    return checking


def _fits(value: Any, annotation: Any) -> bool:
    kind, parts = get_origin(annotation) or annotation, get_args(annotation)
    if kind is UnionType:
        return any(_fits(value, part) for part in parts)
    # To Python, True is a number; here it is not.
    if not isinstance(value, kind) or (isinstance(value, bool) and kind is not bool):
        return False
    if kind is Mapping:
        return all(_fits(key, parts[0]) and _fits(value[key], parts[1]) for key in value)
    # To look into an iterator would use it up.
    if kind is Iterable and not isinstance(value, Iterator):
        return all(_fits(each, parts[0]) for each in value)
    return True


def _in_words(annotation: Any) -> str:
    kind, parts = get_origin(annotation) or annotation, map(_in_words, get_args(annotation))
    if kind is UnionType:
        return " or ".join(filter(None, parts))
    return _IN_WORDS.get(kind.__name__, "").format(*parts)
