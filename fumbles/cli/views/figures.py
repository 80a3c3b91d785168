"""Chances as percentages with bars, and the words that go with them."""

from collections.abc import Mapping, Sequence

from fumbles.chances import Chance, Odds, Risk
from fumbles.cli.views.layout import Line, Piece, paragraph
from fumbles.text import counted

INDEPENDENT = "Attacks are taken as independent, with none lost to an earlier fumble."

Chances = Mapping[str, Chance | None]

_LONGEST_BAR = 20
_EIGHTHS = " ▏▎▍▌▋▊▉"
_HEIGHTS = " ▁▂▃▄▅▆▇█"


def chances_in(risks: Mapping[str, Risk], once: bool) -> Chances:
    return {name: risk.at_least_once if once else risk.each for name, risk in risks.items()}


def span_text(odds: Odds) -> str:
    return f"at least once in {counted(odds.rounds, 'round')} of {counted(odds.attacks, 'attack')}"


def footer(notes: Sequence[str], width: int) -> list[Line]:
    return [line for note in notes if note for line in paragraph([Piece(note, "dim")], width)]


def bar_columns(columns: Sequence[Sequence[Chance | None]], room: int) -> list[list[Line]]:
    """Percentages with bars to one scale, as precise and as long as `room` cells allow."""
    chances = [figure.chance for column in columns for figure in column if figure]
    are_whole = all(percent(chance, 2).endswith(".00%") for chance in chances)
    decimals = 2 if room > 13 else 1 if room > 8 and not are_whole else 0
    size = max(len(percent(chance, decimals)) for chance in chances)
    bar, top = min(_LONGEST_BAR, room - size - 2), max(chances)

    def cell(chance: float) -> Line:
        number = Piece(percent(chance, decimals).rjust(size), "" if chance else "dim")
        return [number, Piece(f" {_bar(chance / top, bar)}" if chance and bar > 0 else "", "red")]

    return [[cell(figure.chance) if figure else [] for figure in column] for column in columns]


def tiny_cell(figure: Chance | None) -> Line:
    if figure is None or not figure.chance:
        return [Piece(" 0%" if figure else "  -", "dim")]
    height = _HEIGHTS[max(1, round(figure.chance * 8))]
    return [Piece(percent(figure.chance, 0).rjust(3)), Piece(height, "red")]


def percent(chance: float, decimals: int) -> str:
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
