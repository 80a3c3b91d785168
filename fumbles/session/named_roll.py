"""A roll for someone: what the fight knows of them goes in, and what befalls them is recorded."""

import time
from collections.abc import Callable, Iterable, Sequence

from fumbles.answer import Fumble, Outcome
from fumbles.dice.source import DiceSource
from fumbles.errors import StoreError
from fumbles.fight import steps
from fumbles.fight.effects import Lingering
from fumbles.fight.events import Rolled, Told
from fumbles.fight.memory import check_needs, with_memory
from fumbles.fight.party import near_name
from fumbles.fight.state import Fight, Step
from fumbles.fight.store import Visit
from fumbles.hints import Command
from fumbles.model import Table
from fumbles.resolve.situation import Situation
from fumbles.resolve.words import read_words
from fumbles.session.game_master import GameMaster, yes_or_no
from fumbles.session.questions import (
    Attempt,
    ask_for_lacking,
    ask_which_case,
    deciding_facts,
    roll_asking,
)
from fumbles.spans import Text
from fumbles.text import counted, quoted
from fumbles.wording.fights import after_a_roll
from fumbles.wording.outcomes import for_the_log
from fumbles.wording.phrases import fact_labels

_HOUR = 60 * 60
_DAY = 24 * _HOUR
_IDLE_UNTIL_FORGOTTEN = 6 * _HOUR


def roll_for_someone(
    table: Table,
    situation: Situation,
    seed: int | None,
    open_store: Callable[[], Visit],
    game_master: GameMaster,
) -> Fumble:
    """Roll for the one whom `situation` names, show the answer, and record it in the fight.

    The store is read once, before the dice fall, and written once, after the last question. If it
    fails, the answer is shown all the same.
    """
    try:
        store = open_store()
        fight = _current_fight(store, game_master)
    except StoreError as trouble:
        attempt = next(roll_asking(table, situation, seed, game_master))
        game_master.show_fumble(table, attempt.fumble)
        raise _not_recorded(trouble) from None

    situation = _with_names_checked(situation, fight, game_master)
    roller = fight.combatant(situation.who or "")
    situation = with_memory(fight, roller, table, situation)
    if seed is None:
        # An answer to a question must not change the dice that were rolled before it.
        seed = DiceSource().next_seed()

    attempt = next(roll_asking(table, situation, seed, game_master))
    if roller.side and game_master.takes_optional_questions:
        attempt = ask_for_lacking(table, attempt, seed, fight.names, game_master)
    check_needs(roller, table, attempt.fumble)

    if game_master.takes_optional_questions and deciding_facts(table, attempt.fumble):
        # A question about an answer needs that answer in view.
        game_master.show_fumble(table, attempt.fumble)
        attempt = _settle_or_drop(table, attempt, game_master)
        step = _record_attempt(store, table, attempt)
    else:
        step = _record_and_then_show(store, table, attempt, game_master)
    game_master.show_aftermath(after_a_roll(attempt.fumble, step))
    return attempt.fumble


def record(store: Visit, table: Table, fumble: Fumble, learned: Sequence[str] = ()) -> Step:
    """Store a fumble as the fight's next step. `learned` are words to remember of the roller."""

    def event(fight: Fight) -> Rolled:
        roller = fight.combatant(fumble.who or "")
        # Another terminal may have changed the fight since the roll was made.
        check_needs(roller, table, fumble)
        return as_event(table, fumble, roller.name, learned)

    return store.take(event)


def as_event(table: Table, fumble: Fumble, who: str, learned: Sequence[str] = ()) -> Rolled:
    """All that a fight keeps of a fumble, so that it never needs the table again."""
    gains: list[Lingering] = []
    ends: list[str] = []
    for outcome in fumble.outcomes:
        gains += _gains(table, outcome)
        # An effect that only may have ended stays, for the game master to clear.
        if not outcome.conditions:
            ends += outcome.ends
    return Rolled(
        who=who,
        target=fumble.target,
        gains=tuple(gains),
        ends=tuple(ends),
        record={**fumble.to_json(), "who": who},
        told=tuple(_told(table, outcome) for outcome in fumble.outcomes),
        learned=tuple(learned),
    )


def warn_if_mistyped(name: str, known: Iterable[str], game_master: GameMaster) -> None:
    """Say so if a new name is one slip away from a known one, and how to mend that."""
    near = near_name(name, known)
    if near:
        doubt = f"{quoted(name)} is new (did you mean {quoted(near)}?)"
        mend = Command(f"party rename {name} {near}")
        game_master.complain(Text(f"{doubt}; if so, use '", mend, "'"))


def _current_fight(store: Visit, game_master: GameMaster) -> Fight:
    """The stored fight. One that has stood still for hours was probably never ended."""
    fight = store.fight()
    if not (fight.round and fight.last_step):
        return fight
    now = int(time.time())
    idle = now - fight.last_step
    if idle <= _IDLE_UNTIL_FORGOTTEN:
        return fight
    news = f"The last step of this fight was {_age(idle)} ago."
    if not game_master.takes_optional_questions:
        game_master.tell(Text(f"{news} For a new one: '", Command("fight undo"), "', then end it."))
        return fight
    if not game_master.answer(yes_or_no(f"{news} End it first?", default=False)):
        return fight
    tonight = now - _IDLE_UNTIL_FORGOTTEN
    return store.take(lambda old: steps.ended(old, sparing_since=tonight)).after


def _age(seconds: int) -> str:
    if seconds < 2 * _DAY:
        return counted(seconds // _HOUR, "hour")
    return counted(seconds // _DAY, "day")


def _with_names_checked(situation: Situation, fight: Fight, game_master: GameMaster) -> Situation:
    who = _meant(situation.who, fight, game_master)
    target = _meant(situation.target, fight, game_master)
    return situation._replace(who=who, target=target)


def _meant(name: str | None, fight: Fight, game_master: GameMaster) -> str | None:
    """`name`, or the known one that the game master says it was a slip for."""
    if name is None:
        return None
    if not game_master.takes_optional_questions:
        warn_if_mistyped(name, fight.names, game_master)
        return name
    near = near_name(name, fight.names)
    if near is None:
        return name
    question = yes_or_no(f"Nobody is called {name}. Did you mean {near}?", default=True)
    if game_master.answer(question):
        return near
    return name


def _settle_or_drop(table: Table, attempt: Attempt, game_master: GameMaster) -> Attempt:
    try:
        return ask_which_case(table, attempt, game_master)
    except KeyboardInterrupt:
        game_master.tell("This roll was not recorded.")
        raise


def _record_and_then_show(
    store: Visit, table: Table, attempt: Attempt, game_master: GameMaster
) -> Step:
    """The record comes first, so that a refusal shows no answer and a closed pipe loses no roll."""
    try:
        step = _record_attempt(store, table, attempt)
    except StoreError:
        game_master.show_fumble(table, attempt.fumble)
        raise
    game_master.show_fumble(table, attempt.fumble)
    return step


def _record_attempt(store: Visit, table: Table, attempt: Attempt) -> Step:
    try:
        return record(store, table, attempt.fumble, _worth_remembering(table, attempt.answers))
    except StoreError as trouble:
        raise _not_recorded(trouble) from None


def _worth_remembering(table: Table, answers: Iterable[str]) -> list[str]:
    """The answers that belong to the person, and not just to this roll."""
    words = []
    for word in answers:
        inputs = read_words(table, [word]).inputs_given
        if any(table.inputs[name].keep for name in inputs):
            words.append(word)
    return words


def _gains(table: Table, outcome: Outcome) -> list[Lingering]:
    labels = fact_labels(table, outcome.conditions)
    trackable = [effect for effect in outcome.effects if not effect.lacks_a_bearer]
    return [Lingering.of(effect, outcome.conditions, labels) for effect in trackable]


def _told(table: Table, outcome: Outcome) -> Told:
    return Told(
        text=for_the_log(outcome),
        labels=fact_labels(table, outcome.conditions),
        chained=outcome.telling.cause is not None,
    )


def _not_recorded(trouble: StoreError) -> StoreError:
    return StoreError("this roll was not recorded; " + trouble.message)
