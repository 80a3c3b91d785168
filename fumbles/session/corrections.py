"""`but`: makes the last roll again with the same dice and new words, and puts it in its place."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from fumbles import catalog
from fumbles.answer import Fumble
from fumbles.errors import FightError, FumbleError
from fumbles.fight import events
from fumbles.fight.recipes import Recipe
from fumbles.fight.state import LastRoll
from fumbles.fight.steps import too_late
from fumbles.fight.store import Visit
from fumbles.hints import Command
from fumbles.model import Table
from fumbles.resolve.situation import read_changes
from fumbles.session.amendments import Amended, amended, whole_correction
from fumbles.session.game_master import GameMaster
from fumbles.session.named_roll import record_and_show, roll_for_someone, roll_in
from fumbles.session.offers import known_fight
from fumbles.session.questions import Attempt, roll_asking
from fumbles.session.recording import roll_event
from fumbles.session.requests import Session
from fumbles.spans import Text
from fumbles.text import fold


class Correction(NamedTuple):
    """What was different about the last roll. `seed` is for any die that has not fallen yet."""

    words: Sequence[str]
    modifier: int | None = None
    seed: int | None = None

    @property
    def is_empty(self) -> bool:
        """Whether it says nothing, and so only asks to see the roll again."""
        return not self.words and self.modifier is None


class Unrecorded(NamedTuple):
    """A roll with no name, which only the prompt keeps.

    `moment` is the fight and the round that it fell in, and `words` are its corrections so far.
    """

    recipe: Recipe
    moment: tuple[int, int]
    words: Sequence[str] = ()

    @classmethod
    def of(
        cls, session: Session, table: Table, attempt: Attempt, words: Sequence[str] = ()
    ) -> "Unrecorded | None":
        """What to keep of a roll that was just made."""
        recipe = Recipe.of(table, attempt.situation, attempt.fumble)
        if recipe is None:
            return None
        return cls(recipe, known_fight(session).moment, words)


def correct_recorded(store: Visit, correction: Correction, game_master: GameMaster) -> Fumble:
    """Put the last recorded roll right, show the new answer, and record it as one step."""
    last = store.last_roll()
    recipe = _up_to_date(last)
    table = _unchanged_table(recipe)
    situation, words = _amended(table, recipe, correction, last.without.names, game_master)
    attempt = roll_in(last.without, table, situation, correction.seed, game_master)
    if correction.is_empty and attempt.fumble.to_json() == last.roll.record:
        game_master.show_fumble(table, attempt.fumble)
        return attempt.fumble

    def event(now: LastRoll) -> events.Corrected:
        if now.roll != last.roll:
            cause = "another terminal has changed the last roll meanwhile"
            raise FightError(Text(f"{cause}; see '", Command("fight log"), "', and try again"))
        told_of_them = [*last.roll.learned, *words, *attempt.answers]
        return events.Corrected(**vars(roll_event(now.without, table, attempt, told_of_them)))

    record_and_show(lambda: store.take_correction(event), table, attempt.fumble, game_master)
    return attempt.fumble


def correct_unrecorded(
    session: Session, last: Unrecorded, correction: Correction
) -> Unrecorded | None:
    """Put a roll with no name right. If that gives it a name, it is recorded and not returned."""
    game_master = session.game_master
    fight = known_fight(session)
    if fight.moment != last.moment:
        raise too_late("the fight has moved to another round since the last roll")
    table = _unchanged_table(last.recipe)
    situation, new_words = _amended(table, last.recipe, correction, fight.names, game_master)
    words = [*last.words, *new_words]
    if situation.who:
        with session.store().visit() as store:
            roll_for_someone(table, situation, correction.seed, lambda: store, game_master, words)
        return None
    attempt = next(roll_asking(table, situation, correction.seed, game_master))
    game_master.show_fumble(table, attempt.fumble)
    return Unrecorded.of(session, table, attempt, words)


def _up_to_date(last: LastRoll) -> Recipe:
    """The roll's recipe, with what later steps have said of its people and its facts."""
    recipe = last.roll.recipe
    if recipe is None:
        cause = "the last roll was recorded without its dice, as an older fumble did"
        raise FightError(Text(f"{cause}; use '", Command("fight undo"), "', and roll it again"))
    for event in last.since:
        match event:
            case events.Renamed(old, new):
                recipe = recipe.renamed(old, new)
            case events.Settled(who, facts) if fold(who) == fold(recipe.said.who or ""):
                its_own = {name: holds for name, holds in facts.items() if name in last.roll.usual}
                said = recipe.said._replace(facts={**recipe.said.facts, **its_own})
                recipe = recipe._replace(said=said)
    return recipe


def _unchanged_table(recipe: Recipe) -> Table:
    system, options, checksum = recipe.table
    try:
        table = catalog.load(system, **options)
    except FumbleError:
        table = None
    if table and table.provenance and table.provenance.checksum == checksum:
        return table
    cause = f"the table {system} has changed or moved since that roll, so nothing was changed"
    if recipe.said.who is None:
        raise FightError(f"{cause}; roll it again")
    raise FightError(Text(f"{cause}; use '", Command("fight undo"), "', and roll it again"))


def _amended(
    table: Table,
    recipe: Recipe,
    correction: Correction,
    known: Collection[str],
    game_master: GameMaster,
) -> Amended:
    words = correction.words
    if game_master.may_abbreviate:
        words = whole_correction(table, recipe, words, known)
    situation, words = amended(table, recipe, words, known)
    if correction.modifier is not None:
        modifier = read_changes(correction.modifier).modifier
        situation = situation._replace(changes=situation.changes._replace(modifier=modifier))
    return Amended(situation, words)
