"""The kind of an attack, such as a shot or a punch, as far as some words tell it."""

from collections.abc import Mapping
from typing import NamedTuple

from fumbles.model import WEAPON, Facts, Table, fact_words
from fumbles.resolve.situation import Situation, assumed_by_all, chosen_columns, matching_columns


class Kind(NamedTuple):
    """The `choices` that tell one kind of attack from another, and whether it `has_a_weapon`."""

    choices: Mapping[str, str]
    has_a_weapon: bool | None = None

    @classmethod
    def of(cls, table: Table, words: Situation) -> "Kind":
        """The kind that `words` tell of."""
        telling = _telling_choices(table)
        choices = {name: choice for name, choice in words.choices.items() if name in telling}
        facts = {**said_by_the_column(table, choices), **words.facts}
        # In a table with no column for each, `armed` and `missile` can be aliases of one fact.
        word = words.stated_by.get(WEAPON)
        if word and word in table.inputs[WEAPON].aliases:
            choices[WEAPON] = word
        return cls(choices, facts.get(WEAPON))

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
        choices = {**other.choices, **self.choices}
        if self.has_a_weapon is None:
            return Kind(choices, other.has_a_weapon)
        return Kind(choices, self.has_a_weapon)


def kind_by_default(table: Table) -> Kind:
    """What the table takes an attack for where nothing is said or known."""
    assumed = assumed_by_all(chosen_columns(table, Situation()))
    return Kind(choices={}, has_a_weapon=assumed.get(WEAPON))


def inputs_of_the_kind(table: Table) -> list[str]:
    """The inputs that say which kind of attack it is."""
    return [*_telling_choices(table), WEAPON]


def said_by_the_column(table: Table, choices: Mapping[str, str]) -> Facts:
    """What choosing a column says of the attack, as against what the table merely assumes.

    To choose an armed column says that there is a weapon. But what all columns assume is only the
    table's default, and so is what its default column assumes where no other says the opposite.
    """
    if not choices:
        return {}
    assumed = assumed_by_all(matching_columns(table, choices))
    everywhere = assumed_by_all(table.columns)
    said = {name: holds for name, holds in assumed.items() if name not in everywhere}
    if not table.are_defaults(choices):
        return said
    anywhere = {each for column in table.columns for each in column.assume.items()}
    return {name: holds for name, holds in said.items() if (name, not holds) in anywhere}


def _telling_choices(table: Table) -> list[str]:
    """The choices that are the weapon's. In a table that marks nothing so, any choice may be."""
    names = table.inputs_of(WEAPON) or list(table.inputs)
    return [name for name in names if table.inputs[name].kind == "choices"]
