"""Works the steps since the last roll into it, so that a correction undoes none of them."""

from collections.abc import Mapping
from typing import NamedTuple

from fumbles.answer.names import is_one_of
from fumbles.errors import FightError
from fumbles.fight import events
from fumbles.fight.events import Event, Member, Rolled, parts_of
from fumbles.fight.recipes import Recipe
from fumbles.fight.state import LastRoll
from fumbles.hints import Command
from fumbles.model import Facts, Table
from fumbles.model.fallbacks import all_hold
from fumbles.resolve.words import read_remembered
from fumbles.spans import Text
from fumbles.text import fold


class Hindsight(NamedTuple):
    """A roll's `recipe`, and each word that it `learned` with whose it is, as they stand now.

    `has_left` says whether the one who fumbled has been removed, and `went_out` whether they
    were taken out of the fight.
    """

    recipe: Recipe
    learned: Mapping[str, str]
    has_left: bool = False
    went_out: bool = False

    def learned_of(self, name: str) -> list[str]:
        """The words that were learned of the person or the weapon of that name."""
        return [word for word, keeper in self.learned.items() if fold(keeper) == fold(name)]

    def is_about(self, name: str | None) -> bool:
        """Whether `name` is that of the one who fumbled, or of a weapon of theirs."""
        return is_one_of(name or "", [self.recipe.said.person or ""])


def recipe_of(roll: Rolled) -> Recipe:
    """The recipe of `roll`. It is an error if it was recorded without one."""
    if roll.recipe is None:
        cause = "the last roll was recorded without its dice, so it cannot be made again"
        raise FightError(Text(f"{cause}; use '", Command("fight undo"), "', and roll anew"))
    return roll.recipe


def in_hindsight(last: LastRoll, table: Table) -> Hindsight:
    """What the steps since the last roll, which was made on `table`, have changed about it."""
    learned = {word: change.name for change in last.roll.changes for word in change.learned}
    seen = Hindsight(recipe_of(last.roll), learned, went_out=last.roll.stays_out)
    for step in last.since:
        for event in parts_of(step):
            seen = _after(seen, event, last.roll, table)
    return seen


def _after(seen: Hindsight, event: Event, roll: Rolled, table: Table) -> Hindsight:
    match event:
        case events.Renamed(old, new):
            return _renamed(seen, old, new)
        case events.Settled(who, facts) if seen.is_about(who):
            its_own = {name: holds for name, holds in facts.items() if name in roll.usual}
            return _with_facts(seen, its_own)
        case events.Cleared(who, effect, only_one=False):
            return _with_cleared(seen, roll, who, effect)
        case events.Joined(members):
            return _with_words_of(seen, members, table)
        case events.Removed(names):
            return _without(seen, names)
        case events.WentOut(names) if any(map(seen.is_about, names)):
            return seen._replace(went_out=True)
        case _:
            return seen


def _renamed(seen: Hindsight, old: str, new: str) -> Hindsight:
    theirs = dict.fromkeys(seen.learned_of(old), new)
    return seen._replace(recipe=seen.recipe.renamed(old, new), learned={**seen.learned, **theirs})


def _with_facts(seen: Hindsight, facts: Facts) -> Hindsight:
    said = seen.recipe.said
    said = said._replace(facts={**said.facts, **facts})
    return seen._replace(recipe=seen.recipe._replace(said=said))


def _with_cleared(seen: Hindsight, roll: Rolled, who: str, effect: str | None) -> Hindsight:
    lifted = list(seen.recipe.cleared)
    for gain in roll.gains:
        if gain.person:
            is_theirs = fold(gain.person) == fold(who)
        else:
            is_theirs = fold(who) in map(fold, [roll.who, seen.recipe.said.person or ""])
        # An effect of a case that did not lead was never seen, so nobody can have dealt with it.
        was_shown = all_hold(gain.conditions, roll.usual)
        if is_theirs and (effect == gain.name or (effect is None and was_shown)):
            lifted.append(gain.name)
    return seen._replace(recipe=seen.recipe._replace(cleared=tuple(lifted)))


def _with_words_of(seen: Hindsight, members: tuple[Member, ...], table: Table) -> Hindsight:
    """A word that the roll learned, and that the party has since replaced, is dropped."""
    for member in members:
        theirs = seen.learned_of(member.name)
        replaced = [word for word in theirs if word not in member.words]
        said = seen.recipe.said.without(read_remembered(table, replaced).inputs_given)
        kept = {word: keeper for word, keeper in seen.learned.items() if word not in replaced}
        has_left = seen.has_left and not seen.is_about(member.name)
        seen = Hindsight(seen.recipe._replace(said=said), kept, has_left, seen.went_out)
    return seen


def _without(seen: Hindsight, names: tuple[str, ...]) -> Hindsight:
    if is_one_of(seen.recipe.said.who or "", names):
        return seen._replace(has_left=True)
    return seen
