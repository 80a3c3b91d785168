"""A roll for someone: what the fight knows of them goes in, and what befalls them is recorded."""

import time
from collections.abc import Callable, Iterable, Sequence

from fumbles.answer import Fumble, Outcome
from fumbles.errors import StoreError
from fumbles.fight.effects import Lingering
from fumbles.fight.events import LONGEST_BREAK, Rolled, Told
from fumbles.fight.memory import check_needs, with_memory
from fumbles.fight.party import near_name
from fumbles.fight.state import Fight, Step
from fumbles.fight.store import Visit
from fumbles.hints import Command
from fumbles.model import Facts, Table
from fumbles.resolve.situation import Situation
from fumbles.resolve.words import read_words
from fumbles.session.game_master import GameMaster, yes_or_no
from fumbles.session.questions import Attempt, roll_asking
from fumbles.spans import Text
from fumbles.text import counted, quoted
from fumbles.wording.fights import after_a_roll
from fumbles.wording.outcomes import for_the_log
from fumbles.wording.phrases import fact_labels

_HOUR = 60 * 60
_DAY = 24 * _HOUR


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
        fight = store.fight()
    except StoreError as trouble:
        attempt = next(roll_asking(table, situation, seed, game_master))
        game_master.show_fumble(table, attempt.fumble)
        raise _not_recorded(trouble) from None

    _warn_if_forgotten(fight, game_master)
    situation = _with_names_checked(situation, fight, game_master)
    roller = fight.combatant(situation.who or "")
    situation = with_memory(fight, roller, table, situation)
    attempt = next(roll_asking(table, situation, seed, game_master))
    step = _record_and_then_show(store, table, attempt, game_master)
    game_master.show_aftermath(after_a_roll(attempt.fumble, step))
    return attempt.fumble


def record(store: Visit, table: Table, fumble: Fumble, learned: Sequence[str] = ()) -> Step:
    """Store a fumble as the fight's next step. `learned` are words to remember of the roller."""

    def event(fight: Fight) -> Rolled:
        roller = fight.combatant(fumble.who or "")
        check_needs(roller, table, fumble)
        return as_event(table, fumble, roller.name, learned)

    return store.take(event)


def as_event(table: Table, fumble: Fumble, who: str, learned: Sequence[str] = ()) -> Rolled:
    """All that a fight keeps of a fumble, so that it never needs the table again."""
    gains: list[Lingering] = []
    ends: list[str] = []
    for outcome in fumble.outcomes:
        gains += _gains(table, outcome, fumble.usual)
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
        usual=fumble.usual,
    )


def warn_if_mistyped(name: str, known: Iterable[str], game_master: GameMaster) -> None:
    """Say so if a new name is one slip away from a known one, and how to mend that."""
    near = near_name(name, known)
    if near:
        doubt = f"{quoted(name)} is new (did you mean {quoted(near)}?)"
        mend = Command(f"party rename {name} {near}")
        game_master.complain(Text(f"{doubt}; if so, use '", mend, "'"))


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
    return situation._replace(who=who, target=target)


def _meant(name: str | None, fight: Fight, game_master: GameMaster) -> str | None:
    """`name`, or the known one that the game master says it was a slip for."""
    if name is None:
        return None
    if not game_master.is_asked_about_slips:
        warn_if_mistyped(name, fight.names, game_master)
        return name
    near = near_name(name, fight.names)
    if near is None:
        return name
    question = yes_or_no(f"Nobody is called {name}. Did you mean {near}?", default=True)
    if game_master.answer(question):
        return near
    return name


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


def _gains(table: Table, outcome: Outcome, usual: Facts) -> list[Lingering]:
    labels = fact_labels(table, outcome.conditions)
    trackable = [effect for effect in outcome.effects if not effect.lacks_a_bearer]
    return [Lingering.of(effect, outcome.conditions, labels, usual) for effect in trackable]


def _told(table: Table, outcome: Outcome) -> Told:
    return Told(
        text=for_the_log(outcome),
        labels=fact_labels(table, outcome.conditions),
        chained=outcome.telling.cause is not None,
    )


def _not_recorded(trouble: StoreError) -> StoreError:
    return StoreError("this roll was not recorded; " + trouble.message)
