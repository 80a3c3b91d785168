"""The odds in words: a chance as a percentage, and what the figures were worked out with."""

from collections.abc import Iterator, Sequence

from fumbles.chances.odds import Odds, unweighed_saves
from fumbles.dice.ranges import range_text
from fumbles.marks import joined
from fumbles.model.results import fact_words
from fumbles.model.tables import Column, Table
from fumbles.resolve.names import as_spoken
from fumbles.resolve.situation import Situation, chosen_columns
from fumbles.text import counted, distinct, listed, uncapitalised
from fumbles.wording.phrases import case_label
from fumbles.wording.tables import first_only_text

INDEPENDENT = "Attacks are taken as independent, with none lost to an earlier result."
# Makes an exact half round up, where its nearest float lies just below it.
_NUDGE = 1e-9


def percent(chance: float, decimals: int = 0) -> str:
    """A chance as a percentage. It is rounded, but never to a 0 or a 100 that it is not."""
    text = f"{chance * 100 + _NUDGE:.{decimals}f}"
    step = 10**-decimals
    if float(text) == 0 and chance > 0:
        return f"<{step:.{decimals}f}%"
    if float(text) == 100 and chance < 1:
        return f">{100 - step:.{decimals}f}%"
    return f"{text}%"


def notes_on(
    table: Table, situation: Situation, odds: Sequence[Odds], over_attacks: bool
) -> Iterator[str]:
    """What the figures rest on, where `odds` are those of each column."""
    columns = chosen_columns(table, situation)
    if odds[0].kinds:
        yield " ".join(["Kinds can overlap.", *_assumptions(columns, odds)])
    else:
        yield f"There is no view by kind, since no result of {table.name} gives a 'kind'."
    yield from kindless_notes(table, odds)
    saves = [save for save in unweighed_saves(table, situation) if save.sets in odds[0].assumed]
    needed = {
        name for save in saves for part in (save.dice, save.goal) if part for name in part.inputs
    }
    for name in sorted(needed.difference(situation.amounts_in(table))):
        yield f"To weigh the saves, add {table.inputs[name].example}."
    for column in columns:
        if column.trigger is None:
            yield f"{column.heading or 'This table'} is no fumble, so it has no odds over attacks."
    chances = {percent(each.any_fumble.chance, decimals=2) for each in odds if each.any_fumble}
    if over_attacks:
        limited = (each for each in columns if each.trigger and each.trigger.first_only)
        yield from distinct(*(first_only_text(column.critical) for column in limited))
        yield INDEPENDENT
    elif len(chances) == 1:
        [chance] = chances
        if not all(column.critical for column in columns):
            hint = "see --attacks, --rounds and --remedies"
            yield f"One attack fumbles {chance} of the time; {hint}."
        if any(column.critical for column in columns):
            yield f"One attack is a critical hit {chance} of the time; see --attacks and --rounds."


def _assumptions(columns: Sequence[Column], odds: Sequence[Odds]) -> Iterator[str]:
    """What the first column assumed, and where the others differ."""
    usual = odds[0].assumed
    if not usual:
        return
    yield f"Assumed: {', '.join(fact_words(usual))}."
    differing: dict[str, list[str]] = {}
    for column, each in zip(columns, odds, strict=True):
        own = {name: holds for name, holds in each.assumed.items() if usual.get(name) != holds}
        if own:
            differing.setdefault(", ".join(fact_words(own)), []).append(f"'{column.heading}'")
    for words, where in differing.items():
        yield f"In {listed(where, 'and')}: {words}."


def fight_text(odds: Odds) -> str:
    return f"at least once in {counted(odds.rounds, 'round')} of {counted(odds.attacks, 'attack')}"


def given_text(table: Table, situation: Situation) -> str:
    """The facts, amounts and changes to the rule that some odds were worked out with."""
    modifier, die, trigger, trigger_die, confirm, first_only = situation.changes
    return joined(
        as_spoken(situation.wielded or situation.who or ""),
        uncapitalised(case_label(table, situation.facts)),
        *(f"{name} {dice}" for name, dice in situation.amounts.items()),
        f"modifier {modifier:+}" if modifier else "",
        f"on {die}" if die else "",
        f"triggered by {range_text(trigger)}" if trigger else "",
        f"attacks on {trigger_die}" if trigger_die else "",
        "" if confirm is None else f"confirmed where {confirm} hits",
        "first attacks only" if first_only else "",
        between=", ",
    )


def kindless_notes(table: Table, odds: Sequence[Odds], where: str = "") -> Iterator[str]:
    """Which results have no kind, and what they count as."""
    # A named result is the same one in every column, but a row is each column's own.
    unclassified = {
        name if name in table.results or name not in each.results else (name, *each.column.values())
        for each in odds
        for name in each.unclassified
    }
    if unclassified:
        rows = "1 row is" if len(unclassified) == 1 else f"{len(unclassified):,} rows are"
        yield f"{where}{rows} unclassified. That may be harm or not, and is not counted as harm."
