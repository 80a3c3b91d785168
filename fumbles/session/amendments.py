"""What the words after `but` change about a roll."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from fumbles.answer.names import weapon_in
from fumbles.errors import UsageError
from fumbles.fight.kinds import Kind, inputs_of_the_kind
from fumbles.fight.naming import is_a_group, present
from fumbles.fight.recipes import Recipe
from fumbles.fight.state import Fight
from fumbles.fight.weapons import Holder
from fumbles.model import WHO, Table
from fumbles.resolve.situation import Situation
from fumbles.resolve.words import Words, are_dice, meanings
from fumbles.session.abbreviations import Abbreviations
from fumbles.text import fold, listed, one_line, quoted, suggestion

NOT = "not"
"""The word before someone whom a pick should not have fallen on."""


class Amended(NamedTuple):
    """A roll's situation after a correction, and the `words` of it that are the table's."""

    situation: Situation
    words: Sequence[str]


def whole_correction(
    table: Table, recipe: Recipe, words: Iterable[str], known: Collection[str]
) -> list[str]:
    """The words of a correction, with any that was cut short written out."""
    people = _people_in(recipe, known)
    short = Abbreviations(
        table, known=lambda: people, with_new_names=True, roller=recipe.said.person
    )
    whole = []
    for word in words:
        if fold(word) == NOT:
            whole.append(word)
        elif "=" in word or fold(word) in map(fold, people):
            whole.append(short.whole(word))
        else:
            # After `not`, names may stand with commas between them.
            whole += map(short.whole, filter(None, word.split(",")))
    return whole


def amended(table: Table, recipe: Recipe, words: Sequence[str], fight: Fight) -> Amended:
    """Lay `words` over what was said of a roll in `fight`."""
    known = fight.names
    people = _people_in(recipe, known)
    words = [each for word in map(one_line, words) for each in _each_of(word, fight)]
    plain, not_them = _apart_from_not(table, recipe, words, people)
    new = Words(table, known=lambda: known).read(plain).situation()

    old = _with_the_attacker_of(new, recipe.said, table, fight)
    who = old.person
    target = new.target or old.target
    if fold(who or "") == fold(target or ""):
        target = None
    for name in not_them:
        if fold(name) == fold(who or ""):
            raise UsageError(f"{who} is the one who fumbled; say who it was, with but {WHO}=NAME")

    named_anew = {fold(each.name) for candidates in new.names.values() for each in candidates}
    still_passed_over = [name for name in old.passed_over if fold(name) not in named_anew]
    situation = old.also(new)._replace(
        typed=new.typed,
        target=target,
        passed_over=tuple(dict.fromkeys([*still_passed_over, *not_them])),
    )
    return Amended(situation, plain)


def _with_the_attacker_of(new: Situation, old: Situation, table: Table, fight: Fight) -> Situation:
    """`old`, with whoever fumbled and their weapon as the `new` words have them."""
    if new.who and (new.weapon or fold(new.who) != fold(old.person or "")):
        old = old._replace(who=new.who, weapon=None)
    if old.person is None:
        return old._replace(weapon=new.weapon)
    if new.weapon:
        return _with_the_weapon(new.weapon, old, table, fight)
    # `but missile` cannot be about the sword, though `but magic` is about whatever was used.
    if old.weapon and _wielded_in(old, table, fight).kind.clashes_with(Kind.of(table, new)):
        return old._replace(who=old.person, weapon=None)
    return old


def _with_the_weapon(name: str, old: Situation, table: Table, fight: Fight) -> Situation:
    """What was typed of the earlier weapon gives way to what is known of this one."""
    if fold(name) == fold(old.weapon or ""):
        return old
    old = old._replace(weapon=name)
    if weapon_in(old.who or ""):
        old = old._replace(who=old.wielded)
    weapon = _wielded_in(old, table, fight)
    if weapon.kind.clashes_with(Kind.of(table, old)):
        old = old.without(inputs_of_the_kind(table))
    return old.without(weapon.words.inputs_given)


def _wielded_in(said: Situation, table: Table, fight: Fight) -> Holder:
    owner = Holder.of(table, fight.person(said.person or ""))
    weapon = Holder.of(table, fight.combatant(said.wielded or ""))
    return weapon.as_used_by(owner, Kind(choices={}))


def _each_of(word: str, fight: Fight) -> list[str]:
    """The names that a word such as `rat1-3` stands for. Any other word stands for itself."""
    if "=" in word or are_dice(word) or not is_a_group(fight, word):
        return [word]
    return [each.name for each in present(fight, word)]


def _people_in(recipe: Recipe, known: Collection[str]) -> list[str]:
    """Everyone whom a correction can speak of: those who are `known`, or were named in the roll."""
    typed = [each.name for candidates in recipe.said.names.values() for each in candidates]
    by_folded_name = {fold(name): name for name in (*typed, *known)}
    return list(by_folded_name.values())


def _apart_from_not(
    table: Table, recipe: Recipe, words: list[str], people: Collection[str]
) -> tuple[list[str], list[str]]:
    """The words that a roll takes, and the people who stand after a `not`."""
    plain = []
    not_them: list[str] = []
    while words:
        word = words.pop(0)
        if fold(word) != NOT:
            plain.append(word)
        elif not words:
            not_them += _whoever_was_picked(recipe)
        elif f"no-{fold(words[0])}" in meanings(table):
            plain.append(f"no-{words.pop(0)}")
        else:
            not_them += [_person(name, people) for name in _names_at_the_start(words, people)]
    return plain, not_them


def _names_at_the_start(words: list[str], people: Collection[str]) -> list[str]:
    """Take the first of `words`, which may be several names, and each name that follows it."""
    known = set(map(fold, people))
    first = words.pop(0)
    names = [first]
    if fold(first) not in known:
        names = [name.strip() for name in first.split(",") if name.strip()]
    while words and fold(words[0]) in known:
        names.append(words.pop(0))
    return names


def _whoever_was_picked(recipe: Recipe) -> Sequence[str]:
    if not recipe.picked:
        raise UsageError(f"that roll picked no one person; after '{NOT}', put a name or a fact")
    return recipe.picked


def _person(typed: str, people: Collection[str]) -> str:
    name = typed.removeprefix("@")
    for person in people:
        if fold(person) == fold(name):
            return person
    unknown = f"nobody is called {quoted(name)}{suggestion(name, people)}"
    if not people:
        raise UsageError(f"{unknown}; after '{NOT}', put someone whom the roll could pick")
    raise UsageError(f"{unknown}; use {listed(people)}")
