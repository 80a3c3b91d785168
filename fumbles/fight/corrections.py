"""`but`: what its words change about what was said of the last roll."""

from collections import deque
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from fumbles.errors import FightError, UsageError
from fumbles.fight import codec
from fumbles.fight.deeds import Deed, Given, Renamed
from fumbles.fight.names import present
from fumbles.fight.recipes import Nameless, Recipe, said_in
from fumbles.fight.state import Fight
from fumbles.fight.weapons import Armament, AttackKind, inputs_of_the_kind
from fumbles.marks import Command, Text
from fumbles.model.effects import WHO
from fumbles.model.tables import Table
from fumbles.resolve.names import group_in, is_one_of, weapon_in
from fumbles.resolve.situation import Situation, read_changes
from fumbles.resolve.words import are_dice, meanings, read_remembered, read_words
from fumbles.text import distinct, fold, listed, one_line, quoted, suggestion

NOT = "not"
"""The word before someone whom a pick should not have fallen on."""


class Correctable(NamedTuple):
    """The last roll that was shown, and the `fight` as it stands.

    If the roll had no name, `nameless` has it and its corrections so far.
    """

    fight: Fight
    table: Table
    recipe: Recipe
    nameless: Sequence[Nameless]

    @property
    def before(self) -> Fight:
        """The fight in which it is made again."""
        return self.fight if self.nameless else self.fight.without_the_last_roll()

    @property
    def people(self) -> list[str]:
        """Everyone whom a correction can speak of: those who are known, or named in the roll."""
        names = (*_named_in(self.recipe), *self.before.names)
        return list({fold(name): name for name in names}.values())

    def amended(
        self, words: Iterable[str], modifier: int | None
    ) -> tuple[Situation, tuple[str, ...]]:
        """What was said of the roll with `words` laid over it, and the words to remember of it."""
        plain, not_them = self._apart_from_not(words)
        new = read_words(self.table, plain, known=self.before.names, roller=self.recipe["who"])
        said = corrected(self.before, self.table, self._still_said(), new)
        who = said.person
        for name in filter(None, (who, said.who)):
            if name in (self.recipe["who"], self.recipe["weapon"]) and not self.fight.find(name):
                raise _too_late(f"{name} has been removed since that roll")
        if who and is_one_of(who, not_them):
            raise UsageError(f"{who} is the one who fumbled; say who it was, with but {WHO}=NAME")
        if modifier is not None:
            changes = said.changes._replace(modifier=read_changes(modifier).modifier)
            said = said._replace(changes=changes)
        named_anew = [each.name for candidates in new.names.values() for each in candidates]
        passed_over = [name for name in said.passed_over if not is_one_of(name, named_anew)]
        earlier = self.nameless[-1]["words"] if self.nameless else ()
        return said._replace(passed_over=distinct(*passed_over, *not_them)), (*earlier, *plain)

    def _still_said(self) -> Situation:
        """A word that an earlier correction taught, and that the party has replaced, is dropped."""
        last = None if self.nameless else self.fight.last_roll
        replaced = last.learned.keys() - self.fight.lessons() if last else ()
        return said_in(self.recipe).without(read_remembered(self.table, replaced).inputs_given)

    def _apart_from_not(self, typed: Iterable[str]) -> tuple[list[str], list[str]]:
        """The words that a roll takes, and the people who stand after a `not`."""
        people = self.people
        words = deque(each for word in typed for each in _each_of(one_line(word), self.before))
        plain, not_them = [], []
        while words:
            word = words.popleft()
            if fold(word) != NOT:
                plain.append(word)
            elif not (words or self.recipe["picked"]):
                raise UsageError(
                    f"that roll picked no one person; after '{NOT}', put a name or a fact"
                )
            elif not words:
                not_them += self.recipe["picked"]
            elif f"no-{fold(words[0])}" in meanings(self.table):
                plain.append(f"no-{words.popleft()}")
            else:
                names = words.popleft()
                not_them += [names] if is_one_of(names, people) else filter(None, names.split(","))
                while words and is_one_of(words[0], people):
                    not_them.append(words.popleft())
        return plain, [_person(name, people) for name in not_them]


def nameless_recipe(roll: Nameless, since: Iterable[Deed]) -> Recipe:
    """The recipe of a `roll` with no name. It is an error if a step `since` has overtaken it."""
    recipe = roll["recipe"]
    for deed in since:
        if deed.too_late:
            raise _too_late(f"{deed.too_late} since the last roll")
        if isinstance(deed, Given) and deed.is_kept:
            raise _too_late(f"the last roll has been kept on {listed(deed.names, 'and')}")
        for name in _named_in(recipe):
            if isinstance(deed, Renamed) and is_one_of(name, deed.renamed):
                raise _too_late(f"{name} has been renamed since the last roll")
    return recipe


def recorded_recipe(fight: Fight) -> Recipe:
    """The recipe of the last recorded roll. It is an error if that cannot be put right."""
    if fight.too_late:
        raise _too_late(f"{fight.too_late} since the last roll")
    if fight.last_roll is None:
        raise FightError("there is no roll to put right; make one first")
    if fight.last_roll.recipe is None:
        cause = "the last roll was recorded without its dice, so it cannot be made again"
        raise FightError(Text(f"{cause}; use '", Command("fight undo"), "', and roll anew"))
    recipe: Recipe = codec.plain(fight.last_roll.recipe)
    return recipe


def corrected(fight: Fight, table: Table, old: Situation, new: Situation) -> Situation:
    """What was said of a roll, once the `new` words have replaced all that they contradict."""

    def wielded(said: Situation) -> Armament:
        owner = Armament.of(table, fight.person(said.who or ""))
        return owner.with_weapon(table, fight.bearer(said.wielded or ""), AttackKind({}))

    if new.who and (new.weapon or fold(new.who) != fold(old.person or "")):
        old = old._replace(who=new.who, weapon=None)
    if new.weapon and fold(new.weapon) != fold(old.weapon or ""):
        old = old._replace(weapon=new.weapon)
        if weapon_in(old.who or ""):
            old = old._replace(who=old.wielded)
        # What was typed of the earlier weapon gives way to what is known of this one.
        weapon = wielded(old)
        if weapon.kind.clashes_with(AttackKind.of(table, old)):
            old = old.without(inputs_of_the_kind(table))
        old = old.without(weapon.words.inputs_given)
    elif (
        old.wielded and not new.weapon and wielded(old).kind.clashes_with(AttackKind.of(table, new))
    ):
        # `but missile` cannot be about the sword, though `but magic` is about whatever was used.
        old = old._replace(who=old.person, weapon=None)
    target = new.target or old.target
    return old.also(new)._replace(
        typed=new.typed,
        target=None if fold(target or "") == fold(old.person or "") else target,
        is_guessed=old.is_guessed and not new.weapon,
    )


def _named_in(recipe: Recipe) -> list[str]:
    typed = [name for candidates in recipe["names"].values() for name, _ in candidates]
    return [*typed, recipe["target"]] if recipe["target"] else typed


def _too_late(cause: str) -> FightError:
    advice = Text("to put it right, first go back with '", Command("fight undo"), "'")
    return FightError(f"{cause}, so nothing was changed; " + advice)


def _each_of(word: str, fight: Fight) -> Sequence[str]:
    """The names that a word such as `rat1-3` stands for. Any other word stands for itself."""
    if "=" in word or are_dice(word) or not group_in(word):
        return [word]
    return [each.full_name for each in present(fight, word)]


def _person(typed: str, people: Collection[str]) -> str:
    name = typed.strip().removeprefix("@")
    for person in people:
        if fold(person) == fold(name):
            return person
    advice = f"use {listed(people)}" if people else f"after '{NOT}', put someone whom it could pick"
    raise UsageError(f"nobody is called {quoted(name)}{suggestion(name, people)}; {advice}")
