"""The fight at one moment, and the changes to it that the steps and the migration share.

The methods take names that have been checked already, and refuse nothing: the rules of each step
are in `steps.py`, `party.py` and `rolls.py`. The store holds these types, so a new field needs a
default.

`but` makes the last roll again, and must leave done what was done since. To that end the fight has
a second roster, of everyone as they would be without that roll. A step that tells what was so all
along changes both `rosters`, so that the corrected roll knows of it. One that follows from the
roll is noted in `LastRoll`, and `carry_over` does it again afterwards. Any other step needs
neither, since a `Deed` makes it `too_late` for `but` unless it says otherwise.
"""

from collections.abc import Iterable

from msgspec import Struct, field
from msgspec.structs import replace

from fumbles.fight import codec
from fumbles.fight.effects import Lingering, combined, names_of, with_effect, without_one
from fumbles.fight.people import Roster
from fumbles.fight.recipes import Recipe
from fumbles.marks import Name, Text
from fumbles.model.effects import Facts
from fumbles.resolve.answer import Json, without_empty
from fumbles.resolve.names import full_name, owner_of, weapon_in
from fumbles.text import fold

LONGEST_BREAK = 6 * 60 * 60
"""The seconds without a step after which an evening is taken to be over."""

OnSomeone = tuple[Text, str]
"""The full name of a bearer, and the name of an effect."""


class LastRoll(Struct, omit_defaults=True):
    """What `but` needs of the last recorded roll, for as long as that can be put right.

    Attributes:
        who: The one who fumbled.
        recipe: How to make it again, if it can be.
        came_to: Its column and its results, which a correction may leave as they were.
        open_facts: The facts that its cases hang on.
        without_it: Everyone, as they would be had it not been made.
        learned: Each word that it taught, with whose that is.
        left: The effects that it left.
        cleared: Those of them that have been lifted since, and so must not come back.
        kept: The effects that `keep` has made of it.
        given: Those that have been given by hand since, each after its bearer.
    """

    who: Text
    recipe: Recipe | None = None
    came_to: tuple[str, ...] = ()
    open_facts: tuple[str, ...] = ()
    without_it: Roster = field(default_factory=Roster)
    learned: dict[str, Text] = {}
    left: tuple[OnSomeone, ...] = ()
    cleared: tuple[OnSomeone, ...] = ()
    kept: tuple[OnSomeone, ...] = ()
    given: tuple[tuple[Text, Lingering], ...] = ()


class Fight(Roster):
    """The party and the fight at one moment.

    Attributes:
        number: How many fights have begun.
        round: The round, or None between fights.
        scene: The words that hold for everyone.
        played_at: The time of this fight's latest step in play.
        too_late: Why there is no `last_roll` any more.
        has_hinted_at_keep: Whether a roll in this fight has said how to use `keep`.
    """

    number: int = 0
    round: int | None = None
    scene: tuple[str, ...] = ()
    played_at: int | None = None
    last_roll: LastRoll | None = None
    too_late: str = ""
    has_hinted_at_keep: bool = False

    @property
    def moment(self) -> tuple[int, int]:
        """The number of the fight, and of the round, that a roll would fall in."""
        return (self.number, self.round) if self.round else (self.number + 1, 1)

    @property
    def rosters(self) -> list[Roster]:
        """Everyone as they are, and as they would be without the last roll."""
        return [self, self.last_roll.without_it] if self.last_roll else [self]

    def copy(self) -> "Fight":
        """The same fight, for a step to change."""
        last = self.last_roll
        if last:
            last = replace(last, without_it=Roster(last.without_it.copy_of_the_people()))
        return replace(self, people=self.copy_of_the_people(), last_roll=last)

    def without_the_last_roll(self) -> "Fight":
        """The fight before the last roll, with all that has been done since."""
        return replace(self, people=self.rosters[-1].people, last_roll=None)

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

    # Time.

    def start(self) -> None:
        """Begin a fight, unless one is on."""
        self.number, self.round = self.moment

    def next_round(self) -> None:
        self.start()
        self.round = self.moment[1] + 1
        for bearer in self.affected:
            bearer.effects = combined(effect.in_round(self.round) for effect in bearer.effects)

    def rest(self, minutes: int) -> None:
        for bearer in self.affected:
            bearer.effects = combined(effect.after_a_rest(minutes) for effect in bearer.effects)

    def end(self) -> None:
        """End the fight. Only what outlasts one stays, and whoever is just a name is forgotten."""
        for bearer in self.bearers:
            bearer.effects = tuple(each for each in bearer.effects if each.outlasts_the_fight)
            bearer.last_used = 0
        for person in self.people:
            person.is_out = False
            person.weapons = [weapon for weapon in person.weapons if weapon.matters]
        self.people = [person for person in self.people if person.weapons or person.matters]
        self.round, self.scene, self.played_at, self.has_hinted_at_keep = None, (), None, False

    # The steps that a correction leaves done.

    def give(self, name: str, effect: Lingering) -> None:
        if not effect.outlasts_the_fight:
            self.start()
        bearer = self.enlist(name)
        bearer.effects = with_effect(bearer.effects, effect)
        if self.last_roll:
            self.last_roll.without_it.enlist(name)
            self.last_roll.given += ((Name(bearer.full_name), effect),)

    def clear(self, name: str, effect: str | None) -> None:
        """Lift one of someone's effects, or all."""
        # Nobody can have dealt with the effect of a case that was never shown.
        seen = [effect] if effect else names_of(self.bearer(name).shown)
        if last := self.last_roll:
            last.cleared += tuple(each for each in last.left if each[0] == name and each[1] in seen)
            last.given = tuple(
                (whose, each)
                for whose, each in last.given
                if whose != name or effect not in (None, each.name)
            )
        for roster in self.rosters:
            bearer = roster.enlist(name)
            bearer.lift([effect] if effect else names_of(bearer.effects))

    def clear_one(self, name: str, effect: str) -> None:
        """Lift one of a stack."""
        for roster in self.rosters:
            bearer = roster.enlist(name)
            bearer.effects = without_one(bearer.effects, effect)

    def settle(self, name: str, facts: Facts) -> None:
        """Say which case of someone's fumbles applied."""
        for roster in self.rosters:
            bearer = roster.enlist(name)
            bearer.effects = combined(effect.given(facts) for effect in bearer.effects)
        last = self.last_roll
        if last and last.recipe and last.who == name:
            its_own = {fact: holds for fact, holds in facts.items() if fact in last.open_facts}
            last.recipe = last.recipe | {"facts": last.recipe["facts"] | its_own}

    def set_out(self, name: str, is_out: bool) -> None:
        """Take someone out of the fight, or bring them back."""
        self.start()
        for roster in self.rosters:
            roster.enlist_owner(name).is_out = is_out

    def remove(self, name: str) -> None:
        for roster in self.rosters:
            roster.drop(name)
        if last := self.last_roll:
            last.given = tuple(each for each in last.given if self.find(each[0]))

    def rename(self, old: str, new: str) -> dict[str, str]:
        """Rename a weapon, or someone with theirs. Return each new full name by the old one."""
        names = {old: new}
        if not weapon_in(old):
            for weapon in self.person(old).weapons:
                names[weapon.full_name] = full_name(owner_of(new), weapon.name)
        for roster in self.rosters:
            roster.rename_one(old, new)
        mentioned = codec.renamed(self, {fold(name): now for name, now in names.items()})
        self.people, self.last_roll = mentioned.people, mentioned.last_roll
        return names

    # The last roll: making it, keeping it, and putting it right.

    def begin_roll(self, roll: LastRoll, weapon: str | None, uncorrected: "Fight | None") -> None:
        """A roll shows who is in the fight, and ends what lasted until their attack."""
        self.start()
        self.last_roll, self.too_late = roll, ""
        roll.without_it = Roster(self.copy_of_the_people())
        if uncorrected and uncorrected.last_roll:
            roll.cleared = uncorrected.last_roll.cleared
        used = self.enlist(weapon or str(roll.who))
        person = self.person(roll.who)
        person.is_out = False
        used.last_used = 1 + max(each.last_used for each in person.bearers)
        for each in (person, used):
            each.effects = tuple(effect for effect in each.effects if effect.until != "next-attack")

    def inflict(self, name: str, effect: Lingering) -> None:
        """Let the roll that was begun leave an effect on someone."""
        assert self.last_roll
        bearer = self.enlist(name)
        left = Name(bearer.full_name), effect.name
        if left not in self.last_roll.cleared:
            bearer.effects = with_effect(bearer.effects, effect)
            self.last_roll.left += (left,)

    def keep(self, name: str, effect: Lingering, others: Iterable[str] = ()) -> None:
        """Pin the last roll on someone, in place of its like on them and on the `others`."""
        bearer = self.enlist(name)
        for each in (bearer, *map(self.bearer, others)):
            each.effects = tuple(old for old in each.effects if not old.gives_way_to(effect))
        bearer.effects += (effect,)
        if self.last_roll:
            self.last_roll.kept += ((Name(bearer.full_name), effect.name),)

    def rewind(self) -> "Fight":
        """Go back to how it would be without the last roll, and return how it was with it."""
        uncorrected = self.copy()
        self.people = self.rosters[-1].people
        return uncorrected

    def carry_over(self, uncorrected: "Fight") -> None:
        """After a correction, give again what was given since the roll.

        If the same person rolled, they are still out, and the same result is still kept.
        """
        old, new = uncorrected.last_roll, self.last_roll
        assert old
        assert new
        for name, effect in old.given:
            self.give(str(name), effect)
        if old.who != new.who:
            return
        self.person(new.who).is_out = uncorrected.person(old.who).is_out
        for name, kept in old.kept if old.came_to == new.came_to else ():
            for effect in uncorrected.bearer(name).effects:
                if effect.name == kept:
                    self.keep(str(name), effect, others=[whose for whose, _ in new.left])
