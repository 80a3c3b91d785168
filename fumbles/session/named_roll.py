"""A roll for someone: what the fight knows of them goes in, and what befalls them is recorded."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from fumbles.answer import Fumble
from fumbles.answer.names import weapon_in
from fumbles.errors import StoreError, UsageError
from fumbles.fight.events import LONGEST_BREAK
from fumbles.fight.memory import with_memory
from fumbles.fight.naming import is_a_group, names_in, near_name
from fumbles.fight.state import Fight, Step
from fumbles.fight.store import Visit
from fumbles.hints import Command
from fumbles.model import Table
from fumbles.resolve.situation import Situation
from fumbles.session.game_master import GameMaster, yes_or_no
from fumbles.session.new_names import warn_if_mistyped
from fumbles.session.questions import Attempt, roll_asking
from fumbles.session.recording import roll_event
from fumbles.spans import Text
from fumbles.text import counted, quoted
from fumbles.wording.news import after_a_roll

_HOUR = 60 * 60
_DAY = 24 * _HOUR


def roll_for_someone(
    table: Table,
    situation: Situation,
    seed: int | None,
    open_store: Callable[[], Visit],
    game_master: GameMaster,
    told_of_them: Sequence[str] = (),
) -> Fumble:
    """Roll for the one whom `situation` names, show the answer, and record it in the fight.

    The store is read once, before the dice fall, and written once, after the last question. If it
    fails, the answer is shown all the same. `told_of_them` are words to remember of the roller.
    """
    try:
        store = open_store()
        fight = store.fight()
    except StoreError as trouble:
        attempt = next(roll_asking(table, situation, seed, game_master))
        game_master.show_fumble(table, attempt.fumble)
        raise _not_recorded(trouble) from None

    _warn_if_forgotten(fight, game_master)
    attempt = roll_in(fight, table, situation, seed, game_master)
    words = [*told_of_them, *attempt.answers]

    def write() -> Step:
        return store.take(lambda now: roll_event(now, table, attempt, words))

    record_and_show(write, table, attempt.fumble, game_master)
    return attempt.fumble


def roll_in(
    fight: Fight, table: Table, situation: Situation, seed: int | None, game_master: GameMaster
) -> Attempt:
    """Roll for the one whom `situation` names, with all that `fight` knows of them."""
    situation = _with_names_checked(situation, fight, game_master)
    recall = partial(with_memory, fight, table)
    return next(roll_asking(table, situation, seed, game_master, recall))


def record_and_show(
    write: Callable[[], Step], table: Table, fumble: Fumble, game_master: GameMaster
) -> None:
    """The record comes first, so that a refusal shows no answer and a closed pipe loses no roll."""
    try:
        step = write()
    except StoreError as trouble:
        game_master.show_fumble(table, fumble)
        raise _not_recorded(trouble) from None
    game_master.show_fumble(table, fumble)
    game_master.show_aftermath(after_a_roll(fumble, step))


def _warn_if_forgotten(fight: Fight, game_master: GameMaster) -> None:
    """A fight that has stood still for hours was probably never ended."""
    if not (fight.round and fight.last_step):
        return
    idle = int(time.time()) - fight.last_step
    if idle > LONGEST_BREAK:
        news = f"The last step of this fight was {_age(idle)} ago."
        steps = Text("'", Command("fight undo"), "' and '", Command("fight end"), "'")
        game_master.tell(Text(f"{news} For a new one, use ", steps, ", and roll again."))


def _age(seconds: int) -> str:
    if seconds < 2 * _DAY:
        return counted(seconds // _HOUR, "hour")
    return counted(seconds // _DAY, "day")


def _with_names_checked(situation: Situation, fight: Fight, game_master: GameMaster) -> Situation:
    who = _meant(situation.who, fight, game_master)
    target = _meant(situation.target, fight, game_master)
    weapon = weapon_in(who or "") or situation.weapon
    return situation._replace(who=who, weapon=weapon, target=target)


def _meant(name: str | None, fight: Fight, game_master: GameMaster) -> str | None:
    """`name`, or the known one that the game master says it was a slip for."""
    if name is None:
        return None
    if is_a_group(fight, name) and any(map(fight.knows, names_in(fight, name))):
        first, *_ = names_in(fight, name)
        raise UsageError(f"{quoted(name)} stands for several people; name one, like {first}")
    if not game_master.is_asked_about_slips:
        warn_if_mistyped(name, fight.names, game_master)
        return name
    near = near_name(name, fight.names)
    if near is None:
        return name
    question = yes_or_no(f"Nobody is called {name}. Did you mean {near}?")
    if game_master.answer(question):
        return near
    return name


def _not_recorded(trouble: StoreError) -> StoreError:
    return StoreError("this roll was not recorded; " + trouble.message)
