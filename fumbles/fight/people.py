"""Who is there: people and their weapons, with the words and the effects of each.

These types are what the store holds, so a new field needs a default.
"""

from collections.abc import Collection, Iterable
from copy import copy
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from fumbles.fight.effects import Effects, combined, totals_of
from fumbles.model.effects import Facts
from fumbles.resolve.answer import Json
from fumbles.resolve.names import full_name, owner_of, weapon_in
from fumbles.text import fold

PARTY = "party"
"""The side that outlasts a fight."""

FOES = "foes"
"""The usual name of the other side."""


class Bearer(Struct, omit_defaults=True):
    """A person or a weapon, with the words that are remembered of them and their effects.

    A word may be `only_for` one kind of attack, which is given by its words. Of someone and their
    weapons, the one that was `last_used` has the highest number.
    """

    name: str
    words: tuple[str, ...] = ()
    only_for: dict[str, tuple[str, ...]] = {}
    effects: Effects = ()
    last_used: int = 0

    @property
    def full_name(self) -> str:
        return self.name

    @property
    def is_a_member(self) -> bool:
        """Whether they were added to the party or the fight, and not only named in a roll."""
        return False

    @property
    def shown(self) -> Effects:
        """The effects of each fumble's usual case, without those that have faded."""
        return combined(each.given(each.usual) for each in self.effects if not each.faded)

    @property
    def matters(self) -> bool:
        """Whether there is more to know of them than their name."""
        return bool(self.is_a_member or self.words or self.effects)

    def remember(self, words: Iterable[str]) -> None:
        """Remember these words, and no others."""
        self.words = tuple(dict.fromkeys(words))
        self.only_for = {word: kind for word, kind in self.only_for.items() if word in self.words}

    def lift(self, names: Collection[str]) -> None:
        self.effects = tuple(effect for effect in self.effects if effect.name not in names)

    def pass_the_save(self, name: str, case: Facts) -> None:
        """End the effect of that name in one `case`, as far as a save can end it."""
        self.effects = tuple(
            effect
            for effect in self.effects
            if not (effect.save and effect.name == name and effect.conditions == case)
        )

    def to_json(self) -> Json:
        """Their effects as `fight --json` prints them, where a stack of two stands twice."""
        effects = [effect.to_json() for effect in self.effects for _ in range(effect.height)]
        return {"name": self.full_name, "totals": totals_of(self.effects), "effects": effects}


class Weapon(Bearer):
    """A weapon. Unless it `was_added`, it was only ever named in a roll."""

    owner: str = ""
    was_added: bool = False

    @property
    def full_name(self) -> str:
        return full_name(self.owner, self.name)

    @property
    def is_a_member(self) -> bool:
        return self.was_added


class Person(Bearer):
    """Someone whom the fight knows. `joined` is the time when they were last added or changed.

    `side` is None for someone who was only ever named in a roll.
    """

    side: str | None = None
    weapons: list[Weapon] = []
    joined: int | None = None
    is_out: bool = False

    @property
    def is_a_member(self) -> bool:
        return self.side is not None

    @property
    def is_a_foe(self) -> bool:
        return self.side not in (None, PARTY)

    @property
    def bearers(self) -> list[Bearer]:
        """They, and then their weapons."""
        return [self, *self.weapons]


class Member(NamedTuple):
    """A person or a weapon, as `party --json` prints them."""

    name: str
    side: str | None
    words: tuple[str, ...]


class Roster(Struct, omit_defaults=True):
    """Everyone who is known. A name is a person's, or a weapon's full name such as `Bran/bow`."""

    people: list[Person] = []

    @property
    def bearers(self) -> list[Bearer]:
        """Everyone, each followed by their weapons."""
        return [bearer for person in self.people for bearer in person.bearers]

    @property
    def affected(self) -> list[Bearer]:
        """Each person and weapon that has an effect."""
        return [bearer for bearer in self.bearers if bearer.effects]

    @property
    def names(self) -> list[str]:
        return [bearer.full_name for bearer in self.bearers]

    @property
    def out(self) -> list[str]:
        return [person.name for person in self.people if person.is_out]

    @property
    def members(self) -> list[Member]:
        """Every person or weapon that was added, or of which something is remembered."""
        return [
            Member(bearer.full_name, person.side, bearer.words)
            for person in self.people
            for bearer in person.bearers
            if bearer.is_a_member or bearer.words
        ]

    def find(self, name: str) -> Bearer | None:
        """The person or the weapon of that name, however it is capitalised."""
        owner, folded = fold(owner_of(name)), fold(name)
        theirs = (each for one in self.people if fold(one.name) == owner for each in one.bearers)
        return next((each for each in theirs if fold(each.full_name) == folded), None)

    def person(self, name: str) -> Person:
        """The one of that name, or that weapon's owner. Of a stranger, nothing is known."""
        found = self.find(owner_of(name))
        return found if isinstance(found, Person) else Person(owner_of(name))

    def bearer(self, name: str) -> Bearer:
        """The person or the weapon of that name, known or not."""
        person, weapon = self.person(name), weapon_in(name)
        return (self.find(name) or Weapon(weapon, owner=person.name)) if weapon else person

    def copy_of_the_people(self) -> list[Person]:
        """Copies for a step to change. It must replace a bearer's dict, and never edit it."""
        return [replace(each, weapons=list(map(copy, each.weapons))) for each in self.people]

    def enlist(self, name: str) -> Bearer:
        """The person or the weapon of that name, which is known from now on."""
        person, bearer = self.person(name), self.bearer(name)
        if not self.find(person.name):
            self.people.append(person)
        if isinstance(bearer, Weapon) and bearer not in person.weapons:
            person.weapons.append(bearer)
        return bearer if weapon_in(name) else person

    def enlist_owner(self, name: str) -> Person:
        """The one of that name, or that weapon's owner, who is known from now on."""
        self.enlist(owner_of(name))
        return self.person(name)

    def drop(self, name: str) -> None:
        """Remove a weapon, or someone with theirs."""
        match self.find(name):
            case Person() as person:
                self.people.remove(person)
            case Weapon() as weapon:
                self.person(name).weapons.remove(weapon)

    def rename_one(self, old: str, new: str) -> None:
        """Give a bearer another name. If that is taken, the two become one."""
        bearer = self.find(old)
        if bearer is None:
            return
        is_free = self.find(new) in (None, bearer)
        if isinstance(bearer, Person) and is_free and not weapon_in(new):
            bearer.name = new
            for weapon in bearer.weapons:
                weapon.owner = new
        elif isinstance(bearer, Weapon) and is_free and bearer.owner == owner_of(new):
            bearer.name = weapon_in(new) or bearer.name
        else:
            self.drop(old)
            self.merge(bearer, new)

    def merge(self, other: Bearer, name: str) -> None:
        """Make `other` one with the bearer of that name, as when a slip is given its spelling."""
        main = self.enlist(name)
        first, last = other, main
        if isinstance(other, Person) and isinstance(main, Person):
            if other.side and not main.side:
                first, last = main, other
                main.side, main.joined = other.side, other.joined
            main.is_out |= other.is_out
        if isinstance(other, Person):
            for weapon in other.weapons:
                self.merge(weapon, full_name(owner_of(name), weapon.name))
        elif isinstance(other, Weapon) and isinstance(main, Weapon):
            main.was_added |= other.was_added
        main.only_for = first.only_for | last.only_for
        main.effects = combined(last.effects + first.effects)
        main.remember(first.words + last.words)
