"""Which of someone's weapons an attack is made with, and which of their effects are a weapon's."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from fumbles.answer.names import full_name, weapon_in, weapons_among
from fumbles.errors import UsageError
from fumbles.fight.effects import Lingering
from fumbles.fight.kinds import Kind
from fumbles.fight.state import Combatant, Fight
from fumbles.hints import Command
from fumbles.model import TARGET, WEAPON, Column, Result, Table
from fumbles.resolve.situation import Situation, matching_columns
from fumbles.resolve.words import read_remembered
from fumbles.spans import Text
from fumbles.text import listed, quoted


class Holder(NamedTuple):
    """A person or a weapon, with the `words` that a table reads of them and their `kind`."""

    record: Combatant
    words: Situation
    kind: Kind

    @classmethod
    def of(cls, table: Table, record: Combatant) -> "Holder":
        """What `table` makes of `record`. A weapon's own name is one of its words."""
        weapon = weapon_in(record.name)
        for_any_kind = [word for word in record.words if word not in record.only_for]
        words = read_remembered(table, filter(None, [weapon, *for_any_kind]))
        words = words.without(table.inputs_of(TARGET))
        kind = Kind.of(table, words)
        return cls(record, words, kind)

    def as_used_by(self, owner: "Holder", typed: Kind) -> "Holder":
        """A weapon is one, unless its words say otherwise or it is a claw of someone `unarmed`."""
        is_a_claw = owner.kind.has_a_weapon is False and not typed.has_a_weapon
        return self._replace(kind=self.kind.over(Kind(choices={}, has_a_weapon=not is_a_claw)))


class Chosen(NamedTuple):
    """The weapon for an attack, which is None where the person's own words describe that.

    `broken` names one that was passed over for that reason, and `others` those that fit as well.
    """

    weapon: Holder | None = None
    broken: str | None = None
    others: tuple[str, ...] = ()


def named_weapon(fight: Fight, table: Table, owner: Holder, said: Situation) -> Holder:
    """The weapon that `said` names. It can be a new one only in the form `Bran/bow`."""
    person = owner.record.name
    name = fight.spelt(full_name(person, said.weapon))
    if fight.knows(name) or weapon_in(said.who or ""):
        return Holder.of(table, fight.combatant(name)).as_used_by(owner, Kind.of(table, said))
    theirs = weapons_among(fight.names, owner=person)
    advice = Text("add it with '", Command(f"party add {name}"), "'")
    if theirs:
        advice = Text(f"use {listed(theirs)}, or ", advice)
    raise UsageError(Text(f"{person} has no {quoted(said.weapon or '')}; ", advice))


def likeliest_weapon(
    fight: Fight, table: Table, person: Holder, said: Situation, kind: Kind
) -> Chosen:
    """The weapon for an attack of that `kind`, where none is named."""
    records = fight.weapons_of(person.record.name)
    weapons = [Holder.of(table, each).as_used_by(person, Kind.of(table, said)) for each in records]
    if not weapons:
        return Chosen()
    columns = matching_columns(table, said.choices)
    needed = [each for each in (person, *weapons) if _is_needed(each, columns)]
    candidates = needed or _of_that_kind(kind, person, weapons, table, columns)
    if not candidates:
        return Chosen()
    candidates = _preferring(candidates, lambda each: not _contradicts(each.words, said))
    candidates = _preferring(candidates, lambda each: _bears_out(each.words, said))
    expected = _last_used_or_first(candidates)
    # A guess must never be why a roll is refused, as it would be for a wrecked gun.
    allowed = [each for each in candidates if not _is_ruled_out(each, table, said)] or [person]
    whole = _preferring(allowed, lambda each: not _is_broken(each, table))
    chosen = _last_used_or_first(whole)
    alternatives = [each.record.name for each in whole if each is not chosen]
    return Chosen(
        weapon=None if chosen is person else chosen,
        broken=None if chosen is expected else weapon_in(expected.record.name),
        others=tuple(weapons_among(alternatives)),
    )


def is_a_weapons(effect: Lingering, table: Table) -> bool:
    """Whether `effect` is one that befalls a weapon. For one added by hand, `table` says."""
    as_the_table_has_it = table.effects.get(effect.name, effect)
    return WEAPON in (effect.on, as_the_table_has_it.on)


def tracks_weapons(table: Table) -> bool:
    """Whether the table tells a weapon's effects from its owner's."""
    return table.is_plain or any(effect.on == WEAPON for effect in table.effects.values())


def _of_that_kind(
    kind: Kind, person: Holder, weapons: list[Holder], table: Table, columns: Sequence[Column]
) -> list[Holder]:
    """The ways to fight that an attack of that `kind` could be, in the order of preference."""
    can_befall_one = tracks_weapons(table) and any(map(_may_befall_a_weapon, columns))
    if not can_befall_one:
        # A weapon then matters only for its words, so a failed feat is not put down to a pistol.
        weapons = [each for each in weapons if each.words.inputs_given]
    if all(person.kind.clashes_with(each.kind) for each in weapons):
        # Someone who is `unarmed` but has a sling has a way of their own, which comes first.
        weapons = [person, *weapons]
    return [each for each in weapons if not each.kind.clashes_with(kind)]


def _may_befall_a_weapon(column: Column) -> bool:
    if not isinstance(column.source, Result):
        return True
    effects = (effect for clause in column.source.clauses for effect in clause.effects)
    return any(effect.on == WEAPON for effect in effects)


def _is_needed(holder: Holder, columns: Sequence[Column]) -> bool:
    """Whether the roll needs an effect that it has, as a repair needs a jam."""
    return _all_need(columns, holder.record.effect_names, present=True)


def _is_ruled_out(holder: Holder, table: Table, said: Situation) -> bool:
    columns = matching_columns(table, {**holder.words.choices, **said.choices})
    return _all_need(columns, [effect.name for effect in holder.record.certain], present=False)


def _all_need(columns: Sequence[Column], effects: Sequence[str], present: bool) -> bool:
    """Whether each of `columns` needs one of those effects to be there, or not to be."""
    return all(present in map(column.needs.get, effects) for column in columns)


def _last_used_or_first(candidates: list[Holder]) -> Holder:
    # Of several that are equal, `max` takes the first.
    return max(candidates, key=lambda each: each.record.last_used)


def _preferring(candidates: list[Holder], is_better: Callable[[Holder], bool]) -> list[Holder]:
    return list(filter(is_better, candidates)) or candidates


def _contradicts(words: Situation, said: Situation) -> bool:
    return any(words.facts.get(name, holds) != holds for name, holds in said.facts.items())


def _bears_out(words: Situation, said: Situation) -> bool:
    """Whether a weapon has a word that was typed, such as `thrown`."""
    typed = [*said.choices.items(), *said.facts.items(), *said.amounts.items()]
    own = [*words.choices.items(), *words.facts.items(), *words.amounts.items()]
    return any(word in typed for word in own)


def _is_broken(holder: Holder, table: Table) -> bool:
    """One that was only dropped is soon picked up, and one with a penalty is still used."""
    for effect in holder.record.as_shown().effects:
        if is_a_weapons(effect, table) and not (effect.fades or effect.totals):
            return True
    return False
