"""Keeps a table's mappings from being changed, since every roll on it shares the one table."""

from typing import Any, NoReturn, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class ReadOnly(dict[K, V]):
    """Acts as a dict that refuses every change.

    Unlike `MappingProxyType`, it can be copied, pickled and written as JSON.
    """

    __slots__ = ()

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("a loaded table cannot be changed; copy this with dict() first")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self))

    def __reduce__(self) -> tuple[Any, ...]:
        # A dict is otherwise rebuilt by setting its items one by one, which this one refuses.
        return ReadOnly, (dict(self),)


NOTHING: ReadOnly[Any, Any] = ReadOnly()
"""The empty mapping, which is safe to share as a default."""
