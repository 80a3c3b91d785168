"""Chances as percentages with bars, and the words that every view of the odds shares."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from fumbles.answer.names import as_spoken
from fumbles.chances.odds import Chance, Odds, Risk
from fumbles.dice.ranges import range_text
from fumbles.marks import Aside, Bar, Key, joined
from fumbles.model.tables import Table
from fumbles.resolve.situation import Changes, Situation
from fumbles.text import capitalised, counted, listed, uncapitalised
from fumbles.wording.phrases import Line, case_label, lettered

INDEPENDENT = "Attacks are taken as independent, with none lost to an earlier fumble."

Chances = Mapping[str, Chance | None]

_LONGEST_BAR = 20
_EIGHTHS = " ▏▎▍▌▋▊▉"
_ROOM_FOR_TWO_DECIMALS = 16
_ROOM_FOR_ONE_DECIMAL = 9
_SMALL_CHANCE = 0.1
# Makes an exact half round up, where its nearest float lies just below it.
_NUDGE = 1e-9


def chance_of(risk: Risk | None, once: bool) -> Chance | None:
    """The chance of `risk` given a fumble, or else of meeting it at least `once` in the fight."""
    if risk is None:
        return None
    if once:
        return risk.at_least_once
    return risk.each


def chances_in(risks: Mapping[str, Risk], once: bool) -> Chances:
    """The chance of each of `risks`."""
    return {name: chance_of(risk, once) for name, risk in risks.items()}


def fight_text(odds: Odds) -> str:
    """The fight that some odds are over, as `at least once in 10 rounds of 2 attacks`."""
    return f"at least once in {counted(odds.rounds, 'round')} of {counted(odds.attacks, 'attack')}"


def title(*parts: str) -> Line:
    """The line above some figures."""
    return Line(Key(joined(*parts, between=" · ")))


def footer(notes: Iterable[str]) -> list[Line]:
    """The lines below some figures."""
    return [Line(Aside(note)) for note in notes]


def kindless_notes(table: Table, odds: Sequence[Odds], named: bool = False) -> Iterator[str]:
    """Which results have no kind, and what they count as. Among several tables, it is `named`."""
    where = f"In {table.title}, " if named else ""
    count = _number_unclassified(table, odds)
    if count:
        rows = "1 row is" if count == 1 else f"{count:,} rows are"
        yield f"{where}{rows} unclassified. That may be harm or not, and is not counted as harm."
    harmless = dict.fromkeys(name for each in odds for name in each.taken_for_harmless)
    if harmless:
        names = listed(_names_of(table, harmless), "and")
        yield capitalised(f"{where}these have no kind, and were taken for harmless: {names}.")


def _number_unclassified(table: Table, odds: Sequence[Odds]) -> int:
    """A named result is the same one in every column, but a row is each column's own."""
    found: set[object] = set()
    for each in odds:
        for name in each.unclassified:
            is_shared = name in table.results or name not in each.results
            found.add(name if is_shared else (name, *each.column.values()))
    return len(found)


def _names_of(table: Table, ids: Iterable[str]) -> Iterator[str]:
    """Each result by its title, unless it has none or the columns differ on that."""
    titles: dict[str, set[str | None]] = {}
    for column in table.columns:
        for result in column.results:
            titles.setdefault(result.id, set()).add(result.title)
    for name in ids:
        title, *others = titles.get(name, {None})
        yield lettered(name, title) if title and not others else name


def given_text(table: Table, situation: Situation) -> str:
    """The facts, amounts and changes to the rule that some odds were worked out with."""
    facts = uncapitalised(case_label(table, situation.facts))
    amounts = [f"{name} {dice}" for name, dice in situation.amounts.items()]
    who = as_spoken(situation.wielded or situation.who or "")
    return joined(who, facts, *amounts, *_changes_in_words(situation.changes), between=", ")


def bar_columns(
    columns: Sequence[Sequence[Chance | None]], room: int, top: float | None = None
) -> list[list[str]]:
    """Percentages with bars to one scale, as precise and as long as `room` cells allow.

    `top` is the chance that a bar of full length stands for. By default it is the highest.
    """
    chances = {figure.chance for column in columns for figure in column if figure} or {0.0}
    decimals = _decimals(chances, room, top)
    digits = max(len(percent(chance, decimals)) for chance in chances)
    length = min(_LONGEST_BAR, room - digits - 1)
    full = top or max(chances)

    def cell(figure: Chance | None) -> str:
        if figure is None:
            return ""
        number = percent(figure.chance, decimals).rjust(digits)
        if not figure.chance:
            return Aside(number)
        if length <= 0:
            return number
        return joined(number, _bar(figure.chance / full, length))

    return [list(map(cell, column)) for column in columns]


def percent(chance: float, decimals: int = 0) -> str:
    """A chance as a percentage. It is rounded, but never to a 0 or a 100 that it is not."""
    text = f"{chance * 100 + _NUDGE:.{decimals}f}"
    step = 10**-decimals
    if float(text) == 0 and chance > 0:
        return f"<{step:.{decimals}f}%"
    if float(text) == 100 and chance < 1:
        return f">{100 - step:.{decimals}f}%"
    return f"{text}%"


def _changes_in_words(changes: Changes) -> Iterator[str]:
    if changes.modifier:
        yield f"modifier {changes.modifier:+}"
    if changes.die:
        yield f"on {changes.die}"
    if changes.trigger:
        yield f"a fumble on {range_text(changes.trigger)}"
    if changes.trigger_die:
        yield f"attacks on {changes.trigger_die}"
    if changes.confirm is not None:
        yield f"confirmed under {changes.confirm}"
    if changes.first_only:
        yield "first attacks only"


def _decimals(chances: Iterable[float], room: int, top: float | None) -> int:
    if room >= _ROOM_FOR_TWO_DECIMALS:
        return 2
    are_whole = all(percent(chance, 2).endswith(".00%") for chance in chances)
    is_a_coarse_scale = top is not None and top >= _SMALL_CHANCE
    if room < _ROOM_FOR_ONE_DECIMAL or are_whole or is_a_coarse_scale:
        return 0
    return 1


def _bar(share: float, cells: int) -> Bar:
    """A bar that fills that share of `cells`. Even the smallest shows."""
    whole, eighths = divmod(max(1, round(share * cells * 8)), 8)
    return Bar(("█" * whole + _EIGHTHS[eighths]).rstrip())
