"""Rolls how long a clause's effects last, and names the people whom they fall on."""

from dataclasses import replace

from fumbles.answer.fumble import RolledEffect
from fumbles.dice.checks import AT_MOST
from fumbles.dice.notation import Expression
from fumbles.model.effects import TARGET, Effect, EndingSave
from fumbles.model.results import dice_in
from fumbles.model.tables import Table
from fumbles.resolve.follow_ups import ClauseRolls


def rolled_effect(effect: Effect, rolls: ClauseRolls, table: Table) -> RolledEffect:
    """One of a clause's effects, with all that can be rolled along with the clause."""
    values = dict(vars(effect))
    if effect.rounds:
        values["rounds"] = _length(effect.rounds, "rounds", rolls)
        if values["rounds"] is None:
            values["until"] = "cleared"
    if effect.lasts and effect.unit:
        values |= _keys_for_a_time(_length(effect.lasts, effect.unit, rolls))
    if effect.note:
        values["note"] = rolls.with_the_same_dice(effect.note)
    if effect.each_round:
        values["each_round"] = rolls.with_live_dice(effect.each_round)
    if effect.ends_when and not has_dice_in_its_ending(effect):
        values["ends_when"] = rolls.with_live_dice(effect.ends_when)
    if effect.on:
        values["person"] = rolls.scene.people.get(effect.on)
    if effect.save:
        values["save"] = _with_numbers(effect, effect.save, rolls, table)
    return RolledEffect(**values, inferred=bool(effect.reminder))


def has_dice_in_its_ending(effect: Effect) -> bool:
    """Whether its `ends-when` has dice that are still to be rolled."""
    return bool(effect.ends_when and dice_in(effect.ends_when))


def with_its_ending_rolled(effect: RolledEffect, rolls: ClauseRolls) -> RolledEffect:
    """`effect`, with any dice in its `ends-when` rolled."""
    if not (effect.ends_when and has_dice_in_its_ending(effect)):
        return effect
    return replace(effect, ends_when=rolls.with_the_same_dice(effect.ends_when, is_a_duration=True))


def _length(number: Expression, unit: str, rolls: ClauseRolls) -> int | None:
    roll = rolls.duration(number, label=unit, purpose=unit)
    if roll is None:
        return None
    return rolls.scene.length(roll)


def _keys_for_a_time(length: int | None) -> dict[str, object]:
    if length is None:
        return {"until": "mended", "lasts": None}
    if length == 0:
        return {"until": "rounds", "rounds": 0, "lasts": None, "unit": None}
    return {"lasts": length}


def _with_numbers(effect: Effect, save: EndingSave, rolls: ClauseRolls, table: Table) -> EndingSave:
    """Someone else saves against this roll's number, but not with the attacker's bonus."""
    of_the_target = set(table.inputs_of(TARGET))
    known = dict(rolls.scene.amounts)
    own = set(save.inputs) - of_the_target
    if effect.is_on_someone_else:
        given_for_them = of_the_target if effect.on == TARGET else set()
        own = _of_whoever_saves(save) | given_for_them
        for name in own - given_for_them:
            known.pop(name, None)
    known = {**table.default_amounts, **known}
    return save._replace(
        numbers={name: known[name] for name in save.inputs if name in known},
        fixed=tuple(name for name in save.inputs if name not in own),
    )


def _of_whoever_saves(save: EndingSave) -> set[str]:
    """A bonus is the saver's own, and so is a number to roll under."""
    if save.goal.totals == AT_MOST:
        return set(save.inputs)
    return set(save.dice.inputs)
