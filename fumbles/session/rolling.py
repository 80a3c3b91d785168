"""A roll, from its words to its record."""

from collections.abc import Sequence
from contextlib import closing
from itertools import islice
from typing import NamedTuple

from fumbles import limits
from fumbles.errors import UsageError
from fumbles.model import TARGET, WHO, Table
from fumbles.resolve.situation import Situation, chosen_columns, has_defaults, read_changes
from fumbles.resolve.words import Words
from fumbles.session.on_demand import StoreOnDemand
from fumbles.session.questions import Attempt, roll_asking
from fumbles.session.requests import Request, Session


class RollOptions(NamedTuple):
    """The options of `fumble roll` that are about the roll. `times` is `--count`."""

    rolled: Sequence[str] = ()
    who: str | None = None
    target: str | None = None
    modifier: int = 0
    confirm: int | None = None
    seed: int | None = None
    times: int | None = None


NO_OPTIONS = RollOptions()


class Nameless(NamedTuple):
    """A roll that was not recorded, as it was nobody's."""

    table: Table
    attempt: Attempt


def roll(session: Session, request: Request, options: RollOptions = NO_OPTIONS) -> Nameless | None:
    """Resolve a fumble and show it. If it is someone's it is recorded, and otherwise returned."""
    game_master = session.game_master
    seed = session.seed_unless(options.seed)
    with closing(StoreOnDemand(session)) as store:
        table, request = session.one_table(request, known=store.names)
        situation = _situation(table, request, options, store)
        _check_count(options.times, situation)
        if situation.who:
            # A roll with no name is spared the modules that record one.
            from fumbles.session.named_roll import roll_for_someone

            roll_for_someone(table, situation, seed, store.visit, game_master)
            return None
        recall = None
        if game_master.is_at_the_prompt or _needs_the_scene(table, situation):
            recall = store.recall(table)
    attempts = roll_asking(table, situation, seed, game_master, recall)
    for attempt in islice(attempts, options.times or 1):
        game_master.show_fumble(table, attempt.fumble)
    return Nameless(table, attempt)


def _situation(
    table: Table, request: Request, options: RollOptions, store: StoreOnDemand
) -> Situation:
    words = Words(table, known=store.names)
    try:
        request.read_into(words)
    except UsageError:
        store.explain_unknown_names()
        raise
    if options.who is not None:
        words.name(WHO, options.who, said=f"--who {options.who}")
    if options.target is not None:
        words.name(TARGET, options.target, said=f"--target {options.target}")
    words.rolled_by_hand(options.rolled)
    changes = read_changes(options.modifier, request.source.die, confirm=options.confirm)
    return words.situation(changes)


def _needs_the_scene(table: Table, situation: Situation) -> bool:
    """Whether a roll with no name could be wrong without the scene, which takes time to find.

    An open fact cannot make it wrong, since the answer shows each of its cases.
    """
    lacks_a_choice = len(chosen_columns(table, situation)) > 1
    return lacks_a_choice or has_defaults(table)


def _check_count(count: int | None, situation: Situation) -> None:
    if count is None:
        return
    if not 1 <= count <= limits.COUNT:
        limit = f"the limit of {limits.COUNT:,}"
        raise UsageError(f"--count goes from 1 to {limit}; pick a number there")
    if situation.typed or situation.who:
        raise UsageError("--count rolls its own dice and records nothing; drop the number or name")
