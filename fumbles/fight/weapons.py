"""Which of someone's ways to fight an attack is made in: with which weapon, or with none."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from fumbles.fight.effects import Lingering, certain, names_of
from fumbles.fight.layers import said_by_the_column
from fumbles.fight.state import Bearer, Weapon
from fumbles.model.effects import TARGET, WEAPON
from fumbles.model.results import Result, fact_words
from fumbles.model.tables import Column, Table
from fumbles.resolve.situation import Situation, assumed_by_all, chosen_columns, matching_columns
from fumbles.resolve.words import read_remembered


class Kind(NamedTuple):
    """The kind of an attack, such as a shot or a punch: its `choices`, and if it `has_a_weapon`."""

    choices: Mapping[str, str]
    has_a_weapon: bool | None = None

    @classmethod
    def of(cls, table: Table, words: Situation) -> "Kind":
        """The kind that `words` tell of."""
        telling = inputs_of_the_kind(table)
        choices = {name: choice for name, choice in words.choices.items() if name in telling}
        facts = {**said_by_the_column(table, choices), **words.facts}
        # In a table with no column for each, `armed` and `missile` can be aliases of one fact.
        word = words.stated_by.get(WEAPON)
        if word and word in table.inputs[WEAPON].aliases:
            choices[WEAPON] = word
        return cls(choices, facts.get(WEAPON))

    @classmethod
    def by_default(cls, table: Table) -> "Kind":
        """What the table takes an attack for where nothing is said or known."""
        return cls({}, assumed_by_all(chosen_columns(table, Situation())).get(WEAPON))

    @property
    def words(self) -> tuple[str, ...]:
        """The words that tell of it, of which there are none if nothing is known."""
        if self.choices or self.has_a_weapon is None:
            return tuple(self.choices.values())
        return tuple(fact_words({WEAPON: self.has_a_weapon}))

    def clashes_with(self, other: "Kind") -> bool:
        """Whether no attack can be of both kinds."""
        if {self.has_a_weapon, other.has_a_weapon} == {True, False}:
            return True
        return any(other.choices.get(name, own) != own for name, own in self.choices.items())

    def over(self, other: "Kind") -> "Kind":
        """This kind, with whatever it leaves open taken from `other`."""
        has_a_weapon = other.has_a_weapon if self.has_a_weapon is None else self.has_a_weapon
        return Kind({**other.choices, **self.choices}, has_a_weapon)


class Way(NamedTuple):
    """A way to fight: a weapon or the person, with the `words` that a table reads of them."""

    bearer: Bearer
    words: Situation
    kind: Kind

    @classmethod
    def of(cls, table: Table, bearer: Bearer) -> "Way":
        """What `table` makes of `bearer`. A weapon's own name is one of its words."""
        own_name = [bearer.name] if isinstance(bearer, Weapon) else []
        for_any_kind = [word for word in bearer.words if word not in bearer.only_for]
        words = read_remembered(table, own_name + for_any_kind).without(table.inputs_of(TARGET))
        return cls(bearer, words, Kind.of(table, words))

    def with_weapon(self, table: Table, weapon: Bearer, typed: Kind) -> "Way":
        """A weapon is one, unless its words say otherwise or it is a claw of someone `unarmed`."""
        way = Way.of(table, weapon)
        is_a_claw = self.kind.has_a_weapon is False and not typed.has_a_weapon
        return way._replace(kind=way.kind.over(Kind({}, has_a_weapon=not is_a_claw)))


def inputs_of_the_kind(table: Table) -> list[str]:
    """The inputs that say which kind of attack it is. If none is marked, any choice may."""
    names = table.inputs_of(WEAPON) or table.inputs
    return [*(name for name in names if table.inputs[name].kind == "choices"), WEAPON]


def is_a_weapons(effect: Lingering, table: Table) -> bool:
    """Whether `effect` is one that befalls a weapon. For one added by hand, `table` says."""
    return WEAPON in (effect.on, table.effects.get(effect.name, effect).on)


def tracks_weapons(table: Table) -> bool:
    """Whether the table tells a weapon's effects from its owner's."""
    return table.is_plain or any(effect.on == WEAPON for effect in table.effects.values())


def likeliest(
    table: Table, person: Way, weapons: list[Way], said: Situation, kind: Kind
) -> tuple[Way, Way]:
    """The way for an attack of that `kind`, and the one that it would be if all were whole."""
    columns = matching_columns(table, said.choices)
    # A repair needs a jam, and so finds the weapon that has one.
    ways = [
        way for way in (person, *weapons) if _all_need(columns, names_of(way.bearer.effects), True)
    ]
    ways = ways or _of_that_kind(kind, person, weapons, table, columns) or [person]
    typed = _values_in(said)
    ways = _preferring(ways, lambda way: way.words.also(said).facts == said.also(way.words).facts)
    ways = _preferring(ways, lambda way: any(value in typed for value in _values_in(way.words)))
    # A guess must never be why a roll is refused, as it would be for a wrecked gun.
    allowed = [way for way in ways if not _is_ruled_out(way, table, said)] or [person]
    whole = _preferring(allowed, lambda way: not _is_broken(way.bearer, table))
    return _last_used_or_first(whole), _last_used_or_first(ways)


def _of_that_kind(
    kind: Kind, person: Way, weapons: list[Way], table: Table, columns: Sequence[Column]
) -> list[Way]:
    """The ways that an attack of that `kind` could be made in, in the order of preference."""
    if not (tracks_weapons(table) and any(map(_may_befall_a_weapon, columns))):
        # A weapon then matters only for its words, so a failed feat is not put down to a pistol.
        weapons = [way for way in weapons if way.words.inputs_given]
    if all(person.kind.clashes_with(way.kind) for way in weapons):
        # Someone who is `unarmed` but has a sling has a way of their own, which comes first.
        weapons = [person, *weapons]
    return [way for way in weapons if not way.kind.clashes_with(kind)]


def _may_befall_a_weapon(column: Column) -> bool:
    if not isinstance(column.source, Result):
        return True
    return any(each.on == WEAPON for clause in column.source.clauses for each in clause.effects)


def _is_ruled_out(way: Way, table: Table, said: Situation) -> bool:
    columns = matching_columns(table, way.words.also(said).choices)
    return _all_need(columns, names_of(certain(way.bearer.effects)), False)


def _all_need(columns: Iterable[Column], effects: Sequence[str], present: bool) -> bool:
    """Whether each of `columns` needs one of those effects to be `present`, or not to be."""
    return all(present in map(column.needs.get, effects) for column in columns)


def _is_broken(bearer: Bearer, table: Table) -> bool:
    """One that was only dropped is soon picked up, and one with a penalty is still used."""
    return any(
        is_a_weapons(each, table) for each in bearer.shown if not (each.fades or each.totals)
    )


def _values_in(words: Situation) -> list[object]:
    return [*words.choices.items(), *words.facts.items(), *words.amounts.items()]


def _preferring(ways: list[Way], is_better: Callable[[Way], bool]) -> list[Way]:
    return list(filter(is_better, ways)) or ways


def _last_used_or_first(ways: list[Way]) -> Way:
    # Of several that are equal, `max` takes the first.
    return max(ways, key=lambda way: way.bearer.last_used)
