"""Writes out the names and words that were cut short in a step at the prompt."""

from collections.abc import Sequence
from itertools import takewhile

from fumbles.answer.names import owner_of
from fumbles.fight.state import Fight
from fumbles.model import LIFETIMES, Table
from fumbles.resolve.words import understood
from fumbles.session import offers
from fumbles.session.abbreviations import (
    Abbreviations,
    names_started,
    only_one,
    starting_with,
    whole_name,
    whole_or_new_name,
)
from fumbles.session.effect_words import LINKING_WORDS, TIME_WORDS
from fumbles.session.requests import Session, tables_with_words
from fumbles.text import fold

_STEPS_WITH_WORDS = (
    "add",
    "remove",
    "rename",
    "clear",
    "effect",
    "keep",
    "settle",
    "scene",
    "out",
    "back",
)


def whole_arguments(arguments: Sequence[str], table: Table | None, session: Session) -> list[str]:
    """A shell's `arguments` for a line, with the words that stand before any option written out."""
    match arguments:
        case ["party", "add", "--side", side, name, *words]:
            return ["party", "add", "--side", side, name, *_words_to_keep(words, table, session)]
        case ["fight" | "party" as group, step, *rest] if step in _STEPS_WITH_WORDS:
            words = list(takewhile(lambda word: not word.startswith("-"), rest))
            whole = _step_words(step, words, table, session)
            return [group, step, *whole, *rest[len(words) :]]
        case _:
            return list(arguments)


def _step_words(
    step: str, words: Sequence[str], table: Table | None, session: Session
) -> Sequence[str]:
    if not words:
        return words
    if step == "scene":
        return _words_to_keep(words, table, session)
    fight = offers.known_fight(session)
    if step == "keep":
        return [_lifetime_or_name(word, fight, session) for word in words]
    first, *rest = words
    name = first.removeprefix("@")
    # A script that adds someone must get the name that it gave.
    if step in ("add", "effect") and rest and session.game_master.can_be_asked:
        first = whole_or_new_name(name, fight.names)
    match step:
        case "add":
            return [first, *_words_to_keep(rest, table, session)]
        case "remove" | "rename":
            return [whole_name(name, fight.names), *rest]
        case "out" | "back":
            return [whole_name(word.removeprefix("@"), fight.names) for word in words]
        case "clear" if not rest:
            return [_person_or_effect(name, fight)]
        case "clear" | "settle":
            name = whole_name(name, fight.names)
            return [name, *(_one_of(word, offers.after_a_name(step, name, fight)) for word in rest)]
        case _:
            return [first, *rest]


def _words_to_keep(words: Sequence[str], table: Table | None, session: Session) -> list[str]:
    """A word of another table is whole as it is."""
    if table is None or not words:
        return list(words)
    tables = tables_with_words(session.default)
    short = Abbreviations(table, known=tuple, with_new_names=False)
    whole = []
    for word in words:
        if any(understood(each, word) is not None for each in tables):
            whole.append(word)
        else:
            whole.append(short.whole(word))
    return whole


def _lifetime_or_name(typed: str, fight: Fight, session: Session) -> str:
    if fight.knows(typed) or not typed[:1].islower() or typed in (*TIME_WORDS, *LINKING_WORDS):
        return typed
    meant = starting_with(typed, LIFETIMES)
    # A script that adds someone must get the name that it gave.
    if (
        session.game_master.can_be_asked
        and (name := whole_or_new_name(typed, fight.names)) != typed
    ):
        meant.append(name)
    return only_one(typed, meant)


def _person_or_effect(typed: str, fight: Fight) -> str:
    if fight.knows(typed):
        return typed
    bearers = fight.as_usual().affected
    effects = dict.fromkeys(name for bearer in bearers for name in bearer.effect_names)
    if fold(typed) in effects:
        return typed
    owners = [owner_of(bearer.name) for bearer in bearers]
    people = names_started(typed, list(dict.fromkeys(owners + [each.name for each in bearers])))
    meant = people + starting_with(typed, effects)
    return only_one(typed, meant or names_started(typed, fight.names))


def _one_of(typed: str, words: Sequence[str]) -> str:
    if fold(typed) in words:
        return typed
    return only_one(typed, starting_with(typed, words))
