"""`but`: makes the last roll again with the same dice and new words, and puts it in its place."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from fumbles import catalog
from fumbles.answer import Fumble
from fumbles.errors import FightError, FumbleError, UsageError
from fumbles.fight.attacks import Attack
from fumbles.fight.events import Corrected, Rolled
from fumbles.fight.hindsight import Hindsight, in_hindsight, recipe_of
from fumbles.fight.learning import keeper_of
from fumbles.fight.memory import with_memory
from fumbles.fight.recipes import Recipe
from fumbles.fight.state import Fight, LastRoll
from fumbles.fight.steps import round_is_over, too_late
from fumbles.fight.store import Visit
from fumbles.hints import Command
from fumbles.model import WEAPON, Table
from fumbles.resolve.situation import read_changes
from fumbles.session.amendments import Amended, amended, whole_correction
from fumbles.session.game_master import GameMaster
from fumbles.session.named_roll import record_and_show, roll_for_someone, roll_in
from fumbles.session.offers import known_fight
from fumbles.session.questions import Attempt, roll_asking
from fumbles.session.recording import as_event, roll_event
from fumbles.session.requests import Session
from fumbles.spans import Text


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

    `fight` is how that stood at the time. If the roll was corrected, `words` are all that was said
    since, and `earlier` is the roll before the last correction.
    """

    recipe: Recipe
    table: Table
    fumble: Fumble
    fight: Fight
    words: Sequence[str] = ()
    earlier: "Unrecorded | None" = None

    @classmethod
    def of(cls, session: Session, table: Table, attempt: Attempt) -> "Unrecorded | None":
        """What to keep of a roll that was just made."""
        recipe = Recipe.of(table, attempt.situation, attempt.fumble)
        if recipe is None:
            return None
        return cls(recipe, table, attempt.fumble, known_fight(session))

    def to_keep_on(self, who: str | None) -> Rolled:
        """The roll as a fight would have it. It is an error if nobody is named to keep it on."""
        if who is None:
            advice = Text("say whom to keep it on, like '", Command("fight keep Bran"), "'")
            raise UsageError(Text("the last roll had no name; ", advice))
        return as_event(self.table, self.fumble, who)

    def is_the_last_step(self, now: Fight) -> bool:
        """Whether it is a correction after which nothing has happened, for an undo to take back."""
        return self.earlier is not None and now == self.fight


def correct_recorded(store: Visit, correction: Correction, game_master: GameMaster) -> Fumble:
    """Put the last recorded roll right, show the new answer, and record it as one step."""
    last = store.last_roll()
    table = _unchanged_table(recipe_of(last.roll))
    table = catalog.narrowed(table, correction.words, lambda: last.without.names)
    seen = in_hindsight(last, table)
    situation, words = _amended(table, seen.recipe, correction, last.without, game_master)
    if seen.has_left and seen.is_about(situation.who):
        raise too_late(f"{situation.person} has been removed since that roll")
    attempt = roll_in(last.without, table, situation, correction.seed, game_master)
    if correction.is_empty:
        _only_show(table, attempt.fumble, last, game_master)
        return attempt.fumble

    def event(now: LastRoll) -> Corrected:
        if now.roll != last.roll or now.since != last.since:
            cause = "another terminal has changed the fight meanwhile"
            raise FightError(Text(f"{cause}; see '", Command("fight log"), "', and try again"))
        return _corrected(last.without, table, attempt, words, seen)

    record_and_show(lambda: store.take_correction(event), table, attempt.fumble, game_master)
    return attempt.fumble


def correct_unrecorded(
    session: Session, last: Unrecorded, correction: Correction
) -> Unrecorded | None:
    """Put a roll with no name right. If that gives it a name, it is recorded and not returned."""
    game_master = session.game_master
    fight = known_fight(session)
    if fight.moment != last.fight.moment:
        raise round_is_over()
    table = _unchanged_table(last.recipe)
    table = catalog.narrowed(table, correction.words, lambda: fight.names)
    situation, new_words = _amended(table, last.recipe, correction, fight, game_master)
    words = [*last.words, *new_words]
    if situation.who:
        with session.store().visit() as store:
            roll_for_someone(table, situation, correction.seed, lambda: store, game_master, words)
        return None
    recall = partial(with_memory, fight, table)
    attempt = next(roll_asking(table, situation, correction.seed, game_master, recall))
    game_master.show_fumble(table, attempt.fumble)
    recipe = Recipe.of(table, attempt.situation, attempt.fumble)
    if recipe is None or correction.is_empty:
        return last
    return Unrecorded(recipe, table, attempt.fumble, fight, words, earlier=last)


def _corrected(
    fight: Fight, table: Table, attempt: Attempt, words: Sequence[str], seen: Hindsight
) -> Corrected:
    """The event for a correction. What was learned of one never passes to another."""
    attack = Attack.in_fight(fight, table, attempt.situation)
    still_theirs = []
    for word in seen.learned:
        keeper = keeper_of(word, attack)
        if keeper and word in seen.learned_of(keeper.name):
            still_theirs.append(word)
    roll = roll_event(fight, table, attempt, [*still_theirs, *words, *attempt.answers])
    if not seen.is_about(attempt.fumble.who):
        return Corrected(**vars(roll))
    cleared = seen.recipe.cleared
    if attempt.fumble.weapon != seen.recipe.said.weapon:
        # What was cleared from one weapon has not been dealt with on another.
        the_weapons = [gain.name for gain in roll.gains if gain.on == WEAPON]
        cleared = tuple(name for name in cleared if name not in the_weapons)
    return replace(
        Corrected(**vars(roll)),
        gains=tuple(gain for gain in roll.gains if gain.name not in cleared),
        recipe=recipe_of(roll)._replace(cleared=cleared),
        stays_out=seen.went_out,
    )


def _only_show(table: Table, fumble: Fumble, last: LastRoll, game_master: GameMaster) -> None:
    game_master.show_fumble(table, fumble)
    if fumble.to_json()["outcomes"] != last.roll.record["outcomes"]:
        game_master.tell("That is the roll with all that is known now. The fight is unchanged.")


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
    fight: Fight,
    game_master: GameMaster,
) -> Amended:
    words = correction.words
    if game_master.is_at_the_prompt:
        words = whole_correction(table, recipe, words, fight.names)
    situation, words = amended(table, recipe, words, fight)
    if correction.modifier is not None:
        modifier = read_changes(correction.modifier).modifier
        situation = situation._replace(changes=situation.changes._replace(modifier=modifier))
    return Amended(situation, words)
