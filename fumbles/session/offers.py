"""The words that Tab offers, in a shell and at the prompt."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from fumbles import catalog
from fumbles.answer.names import owner_of, weapons_among
from fumbles.catalog import campaigns
from fumbles.errors import FumbleError
from fumbles.fight.lifting import bearers_called, settling_words
from fumbles.fight.state import Fight
from fumbles.model import LIFETIMES, TARGET, WHO, Table
from fumbles.resolve.words import vocabulary
from fumbles.session.requests import Session, tables_with_words


def known_fight(session: Session) -> Fight:
    """The stored fight, or an empty one if it cannot be read: Tab is no place for an error."""
    try:
        with session.store().visit() as visit:
            return visit.fight()
    except FumbleError:
        return Fight()


def campaign_names() -> list[str]:
    """The campaigns, or none if they cannot be read."""
    try:
        return campaigns.known()
    except FumbleError:
        return []


def table_of_the_last_roll(session: Session) -> Table | None:
    """The table that a correction would use, if there can be one."""
    with suppress(FumbleError), session.store().visit() as visit:
        recipe = visit.last_roll().roll.recipe
        if recipe:
            return catalog.load(recipe.table.system, **recipe.table.options)
    return None


def for_a_roll(table: Table | None, people: Sequence[str], partial: str) -> list[str]:
    """The words that a roll takes, where `partial` has been typed of the next one."""
    if "=" in partial:
        end_of_the_last_name = max(partial.rfind("="), partial.rfind(","))
        start = partial[: end_of_the_last_name + 1]
        return [start + name for name in people]
    words = vocabulary(table) if table else []
    return [*words, *like(partial, people), *weapons_among(people), f"{WHO}=", f"{TARGET}="]


def for_a_step(step: str, earlier: Sequence[str], fight: Fight, session: Session) -> list[str]:
    """The words that a step such as `clear` or `rename` takes after the `earlier` ones."""
    if step == "scene" or (step == "add" and earlier):
        return _words_of_every_table(session)
    if step == "out":
        return [person.name for person in fight.people if not person.is_out]
    if step == "keep":
        return [*LIFETIMES, *fight.names]
    if step == "rest":
        return []
    if step == "back":
        return fight.out
    if not earlier and step == "clear":
        bearers = fight.as_usual().affected
        people = [name for bearer in bearers for name in (owner_of(bearer.name), bearer.name)]
        effects = [name for bearer in bearers for name in bearer.effect_names]
        return list(dict.fromkeys(people + effects))
    if not earlier:
        return fight.names
    return after_a_name(step, earlier[0], fight) if len(earlier) == 1 else []


def after_a_name(step: str, name: str, fight: Fight) -> list[str]:
    """The effects that `clear`, or the facts that `settle`, takes for someone."""
    try:
        bearers = bearers_called(fight, name.removeprefix("@"))
    except FumbleError:
        return []
    if step == "settle":
        return list(settling_words(bearers))
    if step == "clear":
        effects = (effect for bearer in bearers for effect in bearer.as_usual().effect_names)
        return list(dict.fromkeys(effects))
    return []


def like(partial: str, people: Iterable[str]) -> list[str]:
    """`people`, each after an `@` if that is how `partial` starts."""
    if partial.startswith("@"):
        return [f"@{name}" for name in people]
    return list(people)


def _words_of_every_table(session: Session) -> list[str]:
    try:
        tables = tables_with_words(session.default)
    except FumbleError:
        return []
    return list(dict.fromkeys(word for table in tables for word in vocabulary(table)))
