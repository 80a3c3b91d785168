"""Rolls the fumbles for a situation, whether it picks one column or leaves several open."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fumbles.answer.fumble import Fumble, Outcome
from fumbles.answer.rolls import Face
from fumbles.dice.notation import Expression
from fumbles.dice.source import DiceSource
from fumbles.errors import UsageError
from fumbles.model.results import Result
from fumbles.model.tables import Column, Table
from fumbles.resolve.resolver import Resolver
from fumbles.resolve.situation import Situation, chosen_column, chosen_columns
from fumbles.resolve.throws import ON_THE_CHART


def roll_fumbles(table: Table, situation: Situation, seed: int | None) -> Iterator[Fumble]:
    """Roll one fumble after another. A choice may stay open only where no guess is needed."""
    source = DiceSource(seed, situation.typed)
    columns = chosen_columns(table, situation)
    is_open = len(columns) > 1
    if is_open and _are_side_by_side(table, columns):
        yield from _across(table, columns, situation, source)
    elif is_open and _all_agree(table, columns, situation):
        fumble = Resolver(table, columns[0], situation).fumble(source)
        yield replace(fumble, column=_shared_choices(columns))
    else:
        resolver = Resolver(table, chosen_column(table, situation), situation)
        while True:
            yield resolver.fumble(source)


def _are_side_by_side(table: Table, columns: Sequence[Column]) -> bool:
    """Whether the columns stand beside one die in their file, so that a roll can show them all."""
    if table.reading is None or not table.reading.side_by_side:
        return False
    return len({_die_of(column) for column in columns}) == 1


def _die_of(column: Column) -> Expression | None:
    if column.chart is None:
        return None
    return column.chart.die


def _all_agree(table: Table, columns: Sequence[Column], situation: Situation) -> bool:
    """Whether the die that someone in a fight rolled comes to the same in all of `columns`."""
    if situation.memory is None or not (situation.typed or situation.faces):
        return False
    if any(column.needs != columns[0].needs for column in columns):
        return False
    trials = []
    for column in columns:
        source = DiceSource(seed=0, typed=situation.typed)
        try:
            trials.append(Resolver(table, column, situation).fumble(source))
        except UsageError:
            return False
        if trials[-1].chained:
            return False
    return all(_comes_to_the_same(trial, trials[0]) for trial in trials)


def _comes_to_the_same(one: Fumble, other: Fumble) -> bool:
    return one.roll == other.roll and one.result == other.result and one.outcomes == other.outcomes


def _shared_choices(columns: Sequence[Column]) -> dict[str, str]:
    shared = {}
    for name, choice in columns[0].when.items():
        if all(column.when.get(name) == choice for column in columns):
            shared[name] = choice
    return shared


def _across(
    table: Table, columns: Sequence[Column], situation: Situation, source: DiceSource
) -> Iterator[Fumble]:
    """Each roll with every column of its row, since they may be parts of one result after all."""
    leader, *followers = [Resolver(table, column, situation) for column in columns]
    while True:
        first = leader.fumble(source)
        same_die = []
        if first.roll:
            same_die.append(first.roll.natural)
        others = [each.fumble(DiceSource(source.next_seed(), same_die)) for each in followers]
        outcomes = []
        for column, fumble in zip(columns, [first, *others], strict=True):
            outcomes += [_under_heading(column, outcome) for outcome in fumble.outcomes]
        untitled = Result(first.result.id, title=None, clauses=())
        faces = _faces_of(first, others)
        yield replace(first, column={}, result=untitled, outcomes=tuple(outcomes), faces=faces)


def _faces_of(first: Fumble, others: Sequence[Fumble]) -> tuple[Face, ...]:
    """The dice of every column, but the one for the row only once."""
    further = [face for fumble in others for face in fumble.faces if face.label != ON_THE_CHART]
    return tuple(dict.fromkeys([*first.faces, *further]))


def _under_heading(column: Column, outcome: Outcome) -> Outcome:
    """`outcome` as one of several that may be meant, so that it leaves no effect."""
    telling = outcome.telling._replace(heading=column.heading)
    return replace(outcome, effects=(), telling=telling)
