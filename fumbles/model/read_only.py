"""Keeps a table's mappings from being changed, since every roll on it shares the one table."""

from typing import Any, NoReturn, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class ReadOnly(dict[Key, Value]):
    """Acts as a dict that refuses every change.

    Unlike `MappingProxyType`, it can be copied, pickled and written as JSON.
    """

    __slots__ = ()

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("a loaded table cannot be changed; copy this with dict() first")

    __setitem__ = _refuse
    __delitem__ = _refuse
    __ior__ = _refuse
    clear = _refuse
    pop = _refuse
    popitem = _refuse
    setdefault = _refuse
    update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        # A dict is otherwise rebuilt by setting its items one by one, which this one refuses.
        return ReadOnly, (dict(self),)


NOTHING: ReadOnly[Any, Any] = ReadOnly()
"""The empty mapping, which is safe to share as a default."""
