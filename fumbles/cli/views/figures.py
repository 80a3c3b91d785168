"""Chances as percentages with bars, and the words that go with them."""

from collections.abc import Iterable, Mapping, Sequence

from fumbles.answer import marks
from fumbles.answer.marks import mark
from fumbles.chances import Chance, Odds, Risk
from fumbles.dice.ranges import range_text
from fumbles.model import Table
from fumbles.resolve.situation import Situation
from fumbles.text import counted
from fumbles.wording import Line
from fumbles.wording.cases import case_label

INDEPENDENT = "Attacks are taken as independent, with none lost to an earlier fumble."

Chances = Mapping[str, Chance | None]

_LONGEST_BAR = 20
_EIGHTHS = " ▏▎▍▌▋▊▉"


def chances_in(risks: Mapping[str, Risk], once: bool) -> Chances:
    return {name: risk.at_least_once if once else risk.each for name, risk in risks.items()}


def span_text(odds: Odds) -> str:
    return f"at least once in {counted(odds.rounds, 'round')} of {counted(odds.attacks, 'attack')}"


def title(*parts: str) -> Line:
    return Line(mark(marks.KEY, " · ".join(filter(None, parts))))


def footer(notes: Iterable[str]) -> list[Line]:
    return [Line(mark(marks.ASIDE, note)) for note in notes if note]


def given_text(table: Table, situation: Situation) -> str:
    """The facts, amounts and changes to the rule that some odds were worked out with."""
    changes = situation.changes
    label = case_label(table, situation.facts) if situation.facts else ""
    parts = [
        label[:1].lower() + label[1:],
        *(f"{name} {dice}" for name, dice in situation.amounts.items()),
        f"modifier {changes.modifier:+}" if changes.modifier else "",
        f"on {changes.die}" if changes.die else "",
        f"a fumble on {range_text(changes.trigger)}" if changes.trigger else "",
        f"attacks on {changes.trigger_die}" if changes.trigger_die else "",
        f"confirmed under {changes.confirm}" if changes.confirm is not None else "",
        "first attacks only" if changes.first_only else "",
    ]
    return ", ".join(filter(None, parts))


def bar_columns(
    columns: Sequence[Sequence[Chance | None]], room: int, top: float | None = None
) -> list[list[str]]:
    """Percentages with bars to one scale, as precise and as long as `room` cells allow."""
    chances = {figure.chance for column in columns for figure in column if figure} or {0.0}
    are_whole = all(percent(chance, 2).endswith(".00%") for chance in chances)
    is_fine = not are_whole and (top is None or top < 0.1)
    decimals = 2 if room > 15 else 1 if room > 8 and is_fine else 0
    size = max(len(percent(chance, decimals)) for chance in chances)
    length, longest = min(_LONGEST_BAR, room - size - 1), top or max(chances)

    def cell(chance: float) -> str:
        number = percent(chance, decimals).rjust(size)
        if not chance:
            return mark(marks.ASIDE, number)
        return (
            f"{number} {mark(marks.BAR, _bar(chance / longest, length))}" if length > 0 else number
        )

    cells = {chance: cell(chance) for chance in chances}
    return [[cells[figure.chance] if figure else "" for figure in column] for column in columns]


def percent(chance: float, decimals: int = 0) -> str:
    """Rounded, but never to a 0 or a 100 that it is not."""
    text = f"{chance * 100 + 1e-9:.{decimals}f}"
    step = 10**-decimals
    if float(text) == 0 and chance > 0:
        return f"<{step:.{decimals}f}%"
    if float(text) == 100 and chance < 1:
        return f">{100 - step:.{decimals}f}%"
    return f"{text}%"


def _bar(share: float, cells: int) -> str:
    whole, eighths = divmod(max(1, round(share * cells * 8)), 8)
    return ("█" * whole + _EIGHTHS[eighths]).rstrip()
