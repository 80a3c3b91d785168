"""A layout is one way of setting out a table. Each module's `propose` reads a sheet, or declines.

They are listed plainest first, which is how `choose` settles a tie.
"""

from collections.abc import Callable

from fumbles.readers.layouts import (
    from_to,
    long_form,
    one_a_line,
    plain,
    situation_ranges,
    situations_across,
    two_axes,
    two_up,
    weights,
)
from fumbles.readers.layouts.sheet import Proposal, Sheet

LAYOUTS: dict[str, Callable[[Sheet], Proposal | None]] = {
    "plain": plain.propose,
    "situations-across": situations_across.propose,
    "from-to": from_to.propose,
    "two-up": two_up.propose,
    "situation-ranges": situation_ranges.propose,
    "long-form": long_form.propose,
    "two-axes": two_axes.propose,
    "weights": weights.propose,
    "one-a-line": one_a_line.propose,
}
