"""Turns a fumble into the event that a fight keeps of it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from fumbles.answer import JUST_A_MISS, Fumble, Outcome
from fumbles.fight.effects import Lingering
from fumbles.fight.events import Rolled, Told
from fumbles.fight.memory import check_needs
from fumbles.fight.party import NewWords
from fumbles.fight.recipes import Recipe
from fumbles.fight.state import Fight
from fumbles.model import Facts, Table
from fumbles.resolve.situation import matching_columns
from fumbles.resolve.words import read_remembered
from fumbles.session.questions import Attempt
from fumbles.wording.outcomes import for_the_log
from fumbles.wording.phrases import fact_labels


def roll_event(fight: Fight, table: Table, attempt: Attempt, words: Sequence[str]) -> Rolled:
    """The event for a roll in `fight`. Those `words` that belong to the roller are remembered."""
    event = allowed_event(fight, table, attempt.fumble)
    known = fight.combatant(event.who).words
    learned: tuple[str, ...] = ()
    remembered = known
    for word in _worth_remembering(table, words):
        new = NewWords([word], [table])
        learned = new.over(learned)
        remembered = new.over(remembered)
    return replace(
        event,
        learned=learned,
        unlearned=tuple(word for word in known if word not in remembered),
        recipe=Recipe.of(table, attempt.situation, attempt.fumble),
    )


def allowed_event(fight: Fight, table: Table, fumble: Fumble) -> Rolled:
    """The event for `fumble`, unless the roller's effects in `fight` rule it out."""
    roller = fight.combatant(fumble.who or "")
    check_needs(roller, table, fumble)
    return as_event(table, fumble, roller.name)


def as_event(table: Table, fumble: Fumble, who: str) -> Rolled:
    """All that a fight keeps of a fumble, so that it never needs the table again."""
    gains: list[Lingering] = []
    ends: list[str] = []
    for outcome in fumble.outcomes:
        gains += _gains(table, outcome, fumble.usual)
        # An effect that only may have ended stays, for the game master to clear.
        if not outcome.conditions:
            ends += outcome.ends
    column, *_ = matching_columns(table, fumble.column)
    return Rolled(
        who=who,
        target=fumble.target,
        gains=tuple(gains),
        ends=tuple(ends),
        record={**fumble.to_json(), "who": who},
        told=tuple(_told(table, outcome) for outcome in fumble.outcomes),
        usual=fumble.usual,
        is_a_fumble=column.trigger is not None and fumble.result is not JUST_A_MISS,
    )


def _worth_remembering(table: Table, words: Iterable[str]) -> list[str]:
    """The words that belong to the person, and not just to this roll."""
    worthy = []
    for word in words:
        inputs = read_remembered(table, [word]).inputs_given
        if inputs and all(table.inputs[name].keep for name in inputs):
            worthy.append(word)
    return worthy


def _gains(table: Table, outcome: Outcome, usual: Facts) -> list[Lingering]:
    labels = fact_labels(table, outcome.conditions)
    trackable = [effect for effect in outcome.effects if not effect.lacks_a_bearer]
    return [Lingering.of(effect, outcome.conditions, labels, usual) for effect in trackable]


def _told(table: Table, outcome: Outcome) -> Told:
    told = Told(
        text=for_the_log(outcome),
        labels=fact_labels(table, outcome.conditions),
        chained=False,
        heading=outcome.telling.heading,
    )
    cause = outcome.telling.cause
    if cause is None:
        return told
    return told._replace(chained=True, cause=cause.number)
