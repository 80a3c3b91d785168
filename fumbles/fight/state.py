"""Who is there and what they suffer, and each way in which that can change.

These types are what the store holds, so a new field needs a default. The methods take names that
have been checked already, and refuse nothing: the rules of each step are in `steps.py`,
`party.py` and `rolls.py`.
"""

from collections.abc import Collection, Iterable
from copy import copy
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from fumbles.fight import codec
from fumbles.fight.effects import (
    Effects,
    Lingering,
    combined,
    names_of,
    totals_of,
    with_effect,
    without_one,
)
from fumbles.fight.recipes import Recipe
from fumbles.marks import Name, Text
from fumbles.model.effects import Facts
from fumbles.resolve.answer import Json, without_empty
from fumbles.resolve.names import full_name, owner_of, weapon_in
from fumbles.text import fold

PARTY = "party"
"""The side that outlasts a fight."""

FOES = "foes"
"""The usual name of the other side."""

LONGEST_BREAK = 6 * 60 * 60
"""The seconds without a step after which an evening is taken to be over."""

TOO_LATE = {
    "next": "the fight has moved to another round",
    "rest": "time has passed",
    "end": "the fight has ended",
}
"""The steps after which no roll can be put right, and why."""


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
        raise NotImplementedError

    @property
    def shown(self) -> Effects:
        """The effects of each fumble's usual case, without those that have faded."""
        return combined(each.given(each.usual) for each in self.effects if not each.faded)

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


class LastRoll(Struct, omit_defaults=True):
    """What `but` needs of the last recorded roll, for as long as that can be put right.

    Attributes:
        who: The one who fumbled.
        recipe: How to make it again, if it can be.
        upshot: Its column and its results, which a correction may leave as they were.
        open_facts: The facts that its cases hang on.
        people: Everyone, as they would be without it. Each later step changes them too.
        learned: Each word that it taught, with whose that is.
        left: Each effect that it left, after its bearer.
        cleared: Those of them that have been lifted since, and so must not come back.
        kept: The effects that `keep` has made of it.
    """

    who: Text
    recipe: Recipe | None = None
    upshot: tuple[str, ...] = ()
    open_facts: tuple[str, ...] = ()
    people: list[Person] = []
    learned: dict[str, Text] = {}
    left: tuple[tuple[Text, str], ...] = ()
    cleared: tuple[tuple[Text, str], ...] = ()
    kept: tuple[tuple[Text, str], ...] = ()


class Fight(Struct, omit_defaults=True):
    """The party and the fight at one moment.

    Attributes:
        number: How many fights have begun.
        round: The round, or None between fights.
        scene: The words that hold for everyone.
        played_at: The time of this fight's latest step in play.
        too_late: Why there is no `last_roll` any more.
        knows_of_keep: Whether a roll in this fight has hinted at `keep`.
    """

    number: int = 0
    round: int | None = None
    people: list[Person] = []
    scene: tuple[str, ...] = ()
    played_at: int | None = None
    last_roll: LastRoll | None = None
    too_late: str = ""
    knows_of_keep: bool = False

    # How it stands.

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

    @property
    def moment(self) -> tuple[int, int]:
        """The number of the fight, and of the round, that a roll would fall in."""
        return (self.number, self.round) if self.round else (self.number + 1, 1)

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

    def copy(self) -> "Fight":
        """The same fight, for a step to change."""
        last = self.last_roll and replace(self.last_roll, people=_copied(self.last_roll.people))
        return replace(self, people=_copied(self.people), last_roll=last)

    def without_the_last_roll(self) -> "Fight":
        """The fight before the last roll, with all that has been done since."""
        return (
            replace(self, people=self.last_roll.people, last_roll=None) if self.last_roll else self
        )

    def lessons(self) -> dict[str, str]:
        """Each word that the last roll taught and that is still remembered, with whose it is."""
        learned = self.last_roll.learned if self.last_roll else {}
        return {
            word: str(name) for word, name in learned.items() if word in self.bearer(name).words
        }

    def to_json(self) -> Json:
        """The fight as `fight --json` prints it."""
        body = {"round": self.round, "combatants": [each.to_json() for each in self.affected]}
        return body | without_empty(scene=list(self.scene), out=self.out)

    # A roll, and its correction.

    def start(self) -> None:
        self.number, self.round = self.moment

    def enlist(self, name: str) -> Bearer:
        """The person or the weapon of that name, which is known from now on."""
        person, bearer = self.person(name), self.bearer(name)
        if not self.find(person.name):
            self.people.append(person)
        if isinstance(bearer, Weapon) and bearer not in person.weapons:
            person.weapons.append(bearer)
        return bearer if weapon_in(name) else person

    def attack(self, roll: LastRoll, weapon: str | None, earlier: "Fight | None") -> None:
        """Begin a roll, which shows who is in the fight and ends what lasted until their attack."""
        self.start()
        self.last_roll, self.too_late = roll, ""
        roll.people = _copied(self.people)
        if earlier and earlier.last_roll:
            roll.cleared = earlier.last_roll.cleared
        used = self.enlist(weapon or str(roll.who))
        person = self.person(roll.who)
        person.is_out = False
        used.last_used = 1 + max(each.last_used for each in person.bearers)
        for each in (person, used):
            each.effects = tuple(effect for effect in each.effects if effect.until != "next-attack")

    def leave(self, name: str, effect: Lingering) -> None:
        """Let the roll that was begun leave an effect on someone."""
        assert self.last_roll
        bearer = self.enlist(name)
        left = Name(bearer.full_name), effect.name
        if left not in self.last_roll.cleared:
            bearer.effects = with_effect(bearer.effects, effect)
            self.last_roll.left += (left,)

    def rewind(self) -> "Fight":
        """Go back to how it would be without the last roll, and return how it was with it."""
        with_it = self.copy()
        self.people = self.without_the_last_roll().people
        return with_it

    def carry_over(self, earlier: "Fight") -> None:
        """After a correction, do again what was done about the `earlier` fight's last roll."""
        old, new = earlier.last_roll, self.last_roll
        assert old
        assert new
        if old.who != new.who:
            return
        self.person(new.who).is_out = earlier.person(old.who).is_out
        if old.upshot == new.upshot:
            for name, kept in old.kept:
                for effect in earlier.bearer(name).effects:
                    if effect.name == kept:
                        self.keep(str(name), effect, befallen=[whose for whose, _ in new.left])

    # The steps that a correction leaves done.

    def versions_of(self, name: str) -> list[Bearer]:
        """The person or the weapon of that name, as they are and as without the last roll."""
        return [fight.enlist(name) for fight in self._with_and_without()]

    def versions_of_owner(self, name: str) -> list[Person]:
        """The same for a person, or for a weapon's owner."""
        return [each for each in self.versions_of(owner_of(name)) if isinstance(each, Person)]

    def give(self, name: str, effect: Lingering) -> None:
        if not effect.outlasts_the_fight:
            self.start()
        for bearer in self.versions_of(name):
            bearer.effects = with_effect(bearer.effects, effect)

    def keep(self, name: str, effect: Lingering, befallen: Iterable[str] = ()) -> None:
        """Pin the last roll on someone, in place of its like on them and on those `befallen`."""
        bearer = self.enlist(name)
        for each in (bearer, *map(self.bearer, befallen)):
            each.effects = tuple(old for old in each.effects if not old.gives_way_to(effect))
        bearer.effects += (effect,)
        if self.last_roll:
            self.last_roll.kept += ((Name(bearer.full_name), effect.name),)

    def clear(self, name: str, effect: str | None) -> None:
        """Lift one of someone's effects, or all."""
        # Nobody can have dealt with the effect of a case that was never shown.
        seen = [effect] if effect else names_of(self.bearer(name).shown)
        if last := self.last_roll:
            last.cleared += tuple(each for each in last.left if each[0] == name and each[1] in seen)
        for bearer in self.versions_of(name):
            bearer.lift([effect] if effect else names_of(bearer.effects))

    def clear_one(self, name: str, effect: str) -> None:
        """Lift one of a stack."""
        for bearer in self.versions_of(name):
            bearer.effects = without_one(bearer.effects, effect)

    def settle(self, name: str, facts: Facts) -> None:
        """Say which case of someone's fumbles applied."""
        for bearer in self.versions_of(name):
            bearer.effects = combined(effect.given(facts) for effect in bearer.effects)
        last = self.last_roll
        if last and last.recipe and last.who == name:
            its_own = {fact: holds for fact, holds in facts.items() if fact in last.open_facts}
            last.recipe = last.recipe | {"facts": last.recipe["facts"] | its_own}

    def move(self, name: str, out: bool) -> None:
        """Take someone `out` of the fight, or bring them back."""
        self.start()
        for person in self.versions_of_owner(name):
            person.is_out = out

    def remove(self, name: str) -> None:
        """Remove a weapon, or someone with theirs."""
        for fight in self._with_and_without():
            fight._drop(name)

    def rename(self, old: str, new: str) -> dict[str, str]:
        """Rename a weapon, or someone with theirs. Return each new full name by the old one."""
        names = {old: new}
        if not weapon_in(old):
            for weapon in self.person(old).weapons:
                names[weapon.full_name] = full_name(owner_of(new), weapon.name)
        for fight in self._with_and_without():
            fight._rename(old, new)
        mentioned = codec.renamed(self, {fold(name): now for name, now in names.items()})
        self.people, self.last_roll = mentioned.people, mentioned.last_roll
        return names

    # The steps after which it is too late for one.

    def next_round(self) -> None:
        _, this_round = self.moment
        self.start()
        self.round = this_round + 1
        for bearer in self.affected:
            bearer.effects = combined(effect.in_round(self.round) for effect in bearer.effects)
        self.last_roll, self.too_late = None, TOO_LATE["next"]

    def rest(self, minutes: int) -> None:
        for bearer in self.affected:
            bearer.effects = combined(effect.after_a_rest(minutes) for effect in bearer.effects)
        self.last_roll, self.too_late = None, TOO_LATE["rest"]

    def end(self) -> None:
        """End the fight. Only what outlasts one stays, and whoever is just a name is forgotten."""
        for bearer in self.bearers:
            bearer.effects = tuple(each for each in bearer.effects if each.outlasts_the_fight)
            bearer.last_used = 0
        for person in self.people:
            person.is_out = False
            person.weapons = list(filter(_matters, person.weapons))
        self.people = [one for one in self.people if one.weapons or _matters(one)]
        self.round, self.scene, self.played_at, self.knows_of_keep = None, (), None, False
        self.last_roll, self.too_late = None, TOO_LATE["end"]

    def _with_and_without(self) -> list["Fight"]:
        return [self, self.without_the_last_roll()] if self.last_roll else [self]

    def _drop(self, name: str) -> None:
        match self.find(name):
            case Person() as person:
                self.people.remove(person)
            case Weapon() as weapon:
                self.person(name).weapons.remove(weapon)

    def _rename(self, old: str, new: str) -> None:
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
            self._drop(old)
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


def _copied(people: Iterable[Person]) -> list[Person]:
    """A step gives a field a new value and never changes the old, so that can be shared."""
    return [replace(person, weapons=list(map(copy, person.weapons))) for person in people]


def _matters(bearer: Bearer) -> bool:
    return bool(bearer.is_a_member or bearer.words or bearer.effects)
