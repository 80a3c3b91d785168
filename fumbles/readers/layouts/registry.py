"""Every layout, by the name that the user can ask for it by."""

from collections.abc import Callable

from fumbles.errors import UsageError
from fumbles.readers.layouts.from_to import propose as from_to
from fumbles.readers.layouts.long_form import propose as long_form
from fumbles.readers.layouts.one_a_line import propose as one_a_line
from fumbles.readers.layouts.plain import propose as plain
from fumbles.readers.layouts.situation_ranges import propose as situation_ranges
from fumbles.readers.layouts.situations_across import propose as situations_across
from fumbles.readers.layouts.two_axes import propose as two_axes
from fumbles.readers.layouts.two_up import propose as two_up
from fumbles.readers.layouts.weights import propose as weights
from fumbles.readers.sheet import Proposal, Sheet
from fumbles.text import fold, listed, quoted, suggestion

LAYOUTS: dict[str, Callable[[Sheet], Proposal | None]] = {
    "plain": plain,
    "situations-across": situations_across,
    "from-to": from_to,
    "two-up": two_up,
    "situation-ranges": situation_ranges,
    "long-form": long_form,
    "two-axes": two_axes,
    "weights": weights,
    "one-a-line": one_a_line,
}
"""The plainest come first, which is how a tie is settled."""


def layout_named(text: str) -> str:
    """The full name of the one layout whose name starts with `text`."""
    matching = [name for name in LAYOUTS if name.startswith(fold(text))]
    if len(matching) != 1:
        unknown = f"{quoted(text)} is not a layout{suggestion(text, LAYOUTS)}"
        raise UsageError(f"{unknown}; use {listed(LAYOUTS)}")
    return matching[0]
