"""Turns a fumble into the event that a fight keeps of it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from fumbles.answer import JUST_A_MISS, Fumble, Outcome
from fumbles.answer.names import owner_of, weapon_in
from fumbles.fight.attacks import Attack
from fumbles.fight.effects import Lingering
from fumbles.fight.events import Change, Rolled, Told
from fumbles.fight.learning import lessons
from fumbles.fight.memory import check_needs
from fumbles.fight.recipes import Recipe
from fumbles.fight.state import Fight
from fumbles.fight.weapons import tracks_weapons
from fumbles.model import WEAPON, Facts, Table, fact_words
from fumbles.model.fallbacks import distinct
from fumbles.resolve.situation import matching_columns
from fumbles.session.questions import Attempt
from fumbles.text import fold
from fumbles.wording.outcomes import for_the_log
from fumbles.wording.phrases import fact_labels


def roll_event(fight: Fight, table: Table, attempt: Attempt, words: Sequence[str]) -> Rolled:
    """The event for a roll in `fight`. Those `words` that belong to someone are remembered."""
    fumble, situation, _ = attempt
    changes = [Change(each.bearer, ends=(each.effect,)) for each in situation.known.outdated]
    if words:
        changes += lessons(words, Attack.in_fight(fight, table, situation))
    event = allowed_event(fight, table, fumble, changes)
    return replace(event, recipe=Recipe.of(table, situation, fumble))


def allowed_event(fight: Fight, table: Table, fumble: Fumble, more: Iterable[Change]) -> Rolled:
    """The event for `fumble`, with `more` changes, unless the effects in `fight` rule it out."""
    check_needs(fight, table, fumble)
    event = as_event(table, fumble, fight.spelt(fumble.who or ""))
    own, *others = _merged([*event.changes, *more])
    # That an effect of theirs ends is no reason to make a stranger known.
    others = [change for change in others if fight.knows(change.name) or change.learned]
    return replace(event, changes=(own, *others))


def as_event(table: Table, fumble: Fumble, who: str) -> Rolled:
    """All that a fight keeps of a fumble, so that it never needs the table again."""
    fumble = replace(fumble, who=who)
    column, *_ = matching_columns(table, fumble.column)
    is_a_miss = fumble.result is JUST_A_MISS
    gains = [gain for outcome in fumble.outcomes for gain in _gains(table, fumble, outcome)]
    return Rolled(
        who=owner_of(who),
        weapon=fumble.wielded,
        target=fumble.target,
        gains=tuple(gains),
        changes=_merged(_endings(table, fumble, owner_of(who))),
        record=fumble.to_json(),
        told=tuple(_told(table, outcome) for outcome in fumble.outcomes),
        usual=fumble.usual,
        is_a_fumble=column.trigger is not None and not is_a_miss,
        is_keepable=table.is_plain and not (is_a_miss or fumble.effects),
    )


def _gains(table: Table, fumble: Fumble, outcome: Outcome) -> list[Lingering]:
    labels = fact_labels(table, outcome.conditions)
    effects = [effect for effect in outcome.effects if not effect.lacks_a_bearer]
    if weapon_in(fumble.who or "") and not tracks_weapons(table):
        # On such a table, only rolling for `Bran/pistol` can give a weapon an effect.
        effects = [replace(each, person=each.person or fumble.wielded) for each in effects]
    return [Lingering.of(effect, outcome.conditions, labels, fumble.usual) for effect in effects]


def _endings(table: Table, fumble: Fumble, person: str) -> list[Change]:
    """An effect that only may have ended stays, for the game master to clear."""
    changes = [Change(person)]
    for outcome in fumble.outcomes:
        if not _is_taken_for_certain(outcome.conditions, fumble):
            continue
        if outcome.ends:
            changes.append(Change(person, _the_persons(outcome.ends, table, fumble)))
        if outcome.ends and fumble.wielded:
            changes.append(Change(fumble.wielded, outcome.ends))
        if outcome.target_ends and fumble.target:
            # The same state may have been given to the target as a word.
            ends = outcome.target_ends
            changes.append(Change(owner_of(fumble.target), ends, unlearned=ends))
    return changes


def _is_taken_for_certain(conditions: Facts, fumble: Fumble) -> bool:
    """Whether `conditions` hang on nothing but what an effect implies."""
    return all(word in fumble.implied for word in fact_words(conditions))


def _the_persons(names: Sequence[str], table: Table, fumble: Fumble) -> tuple[str, ...]:
    """To repair a weapon that has a name leaves the one that has none as it is."""
    if not fumble.wielded:
        return tuple(names)
    return tuple(name for name in names if table.effects[name].on != WEAPON)


def _merged(changes: Iterable[Change]) -> tuple[Change, ...]:
    """One change for each person or weapon, in the order in which they first come up."""
    merged: dict[str, Change] = {}
    for change in changes:
        earlier = merged.get(fold(change.name), Change(change.name))
        merged[fold(change.name)] = earlier._replace(
            ends=distinct(*earlier.ends, *change.ends),
            learned=earlier.learned + change.learned,
            unlearned=earlier.unlearned + change.unlearned,
            only_for={**earlier.only_for, **change.only_for},
        )
    return tuple(merged.values())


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
