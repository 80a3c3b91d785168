"""Everything that a game master can do to the party and the fight."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

from fumbles.answer import Fumble
from fumbles.answer.names import weapon_in
from fumbles.catalog import narrowed
from fumbles.chances import Odds
from fumbles.chances.counting import table_odds
from fumbles.dice.source import DiceSource
from fumbles.errors import FightError, UsageError, check_argument
from fumbles.exports.recap import recap
from fumbles.fight import lifting, party, steps
from fumbles.fight.events import Added, Change, Event, Kept, Rolled
from fumbles.fight.history import PastFight, history, last_evening
from fumbles.fight.memory import for_the_odds
from fumbles.fight.new_words import NewWords
from fumbles.fight.state import Fight, Step
from fumbles.fight.store import Store
from fumbles.model import Table
from fumbles.model.times import minutes_in
from fumbles.resolve.situation import Situation, matching_columns
from fumbles.resolve.words import Words, check_words
from fumbles.session import keeping, named_roll
from fumbles.session.corrections import Correction, correct_recorded
from fumbles.session.game_master import GameMaster
from fumbles.session.recording import allowed_event
from fumbles.session.requests import Session, tables_with_words
from fumbles.wording.fights import save_told, under_its_conditions


class Tracker:
    """The stored party and fight. Each step is checked and written in one transaction.

    A step returns the fight `before` and `after` it. `tables` gives the tables whose words may be
    remembered of someone.
    """

    def __init__(self, store: Store, tables: Callable[[], Sequence[Table]] = tuple) -> None:
        self._store = store
        self.tables = tables

    def fight(self) -> Fight:
        """Read the party and the fight as they stand."""
        with self._store.visit() as visit:
            return visit.fight()

    def roll(self, table: Table, *words: str | int, seed: int | None = None) -> Fumble:
        """Roll for someone, with all that is known of them, and record it. Nothing is asked."""
        with self._store.visit() as visit:
            table, situation = _said_of_someone(table, words, visit.fight())
            return named_roll.roll_for_someone(table, situation, seed, lambda: visit, GameMaster())

    def but(
        self, *words: str | int, seed: int | None = None, modifier: int | None = None
    ) -> Fumble:
        """Put the last roll right with the same dice, as one step. Nothing is asked."""
        check_words(words)
        check_argument("modifier", modifier, (int, type(None)), "a whole number")
        correction = Correction([str(word) for word in words], modifier, seed)
        with self._store.visit() as visit:
            return correct_recorded(visit, correction, GameMaster())

    def odds(self, table: Table, *words: str, attacks: int = 1, rounds: int = 1) -> list[Odds]:
        """Count the exact odds for someone, with all that is known of them."""
        check_argument("attacks", attacks, int, "a whole number")
        check_argument("rounds", rounds, int, "a whole number")
        fight = self.fight()
        table, said = _said_of_someone(table, words, fight)
        situation = for_the_odds(fight, table, said)
        return table_odds(table, situation, [attacks], rounds)

    def record(self, table: Table, fumble: Fumble, learned: Sequence[str] = ()) -> Step:
        """Record a fumble that was rolled already. `learned` are words to remember with it."""
        check_argument("table", table, Table, "a table from load()")
        check_argument("fumble", fumble, Fumble, "a fumble from roll()")
        check_argument("learned", learned, Iterable, "a list of words")
        learned = tuple(learned)
        _check_each("learned", learned)
        lesson = Change(fumble.person or "", learned=learned)
        return self._take(lambda fight: allowed_event(fight, table, fumble, [lesson]))

    def add(self, name: str, *words: str, side: str | None = None) -> Step:
        """Add someone, a weapon such as `Bran/bow` or a group such as `orc1-6`, or their words."""
        _check_texts(name=name)
        check_argument("side", side, (str, type(None)), "text")
        new_words = self._new_words(words, owner="" if weapon_in(name) else name)
        return self._take(lambda fight: party.joined(fight, name, side, new_words))

    def remove(self, name: str) -> Step:
        """Remove someone or a group, with their weapons and effects. The log keeps their rolls."""
        _check_texts(name=name)
        return self._take(lambda fight: party.removed(fight, name))

    def rename(self, old: str, new: str) -> Step:
        """Rename someone with their weapons, in everyone's effects and in the log too."""
        _check_texts(old=old, new=new)
        return self._take(lambda fight: party.renamed(fight, old, new))

    def next_round(self, seed: int | None = None) -> Step:
        """Start the next round: end the effects that have run out, and roll what is due."""
        wording = steps.Wording(each_round=under_its_conditions, save=save_told)
        return self._take(lambda fight: steps.next_round(fight, DiceSource(seed), wording))

    def clear(self, who: str, effect: str | None = None, *, one: bool = False) -> Step:
        """Lift one of someone's effects, or all, or just `one` of a stack.

        `who` may be an effect that only one person has.
        """
        _check_texts(who=who)
        check_argument("effect", effect, (str, type(None)), "text")
        return self._take(lambda fight: lifting.cleared(fight, who, effect, only_one=one))

    def effect(
        self,
        who: str,
        name: str,
        totals: Mapping[str, int] | None = None,
        rounds: int | None = None,
        until: str | None = None,
        lasts: str | int | None = None,
    ) -> Step:
        """Give someone an effect by hand.

        It holds for some `rounds`, `until` an end, for the time that it `lasts`, or until cleared.
        """
        _check_texts(who=who, name=name)
        ending = _ending(rounds, until, lasts)
        effect = steps.by_hand(name, _checked_totals(totals), ending)
        if ending == steps.Ending():
            effect = steps.as_tables_have_it(effect, self.tables())
        return self._take(lambda fight: steps.added(fight, who, effect))

    def keep(
        self,
        who: str | None = None,
        totals: Mapping[str, int] | None = None,
        rounds: int | None = None,
        until: str | None = None,
        lasts: str | int | None = None,
        *,
        unrecorded: Rolled | None = None,
    ) -> Step:
        """Pin the last roll on the one who fumbled, or on `who`. It ends as an `effect` does.

        At the prompt, the last roll may be one that is `unrecorded`.
        """
        check_argument("who", who, (str, type(None)), "text")
        ending = _ending(rounds, until, lasts)
        roll = unrecorded or keeping.last_roll_of(self.log())
        effect = steps.by_hand(keeping.name_for(roll), _checked_totals(totals), ending)
        effect = keeping.with_its_words(effect, roll)
        kind = Added if unrecorded else Kept
        return self._take(lambda fight: steps.added(fight, who or roll.who, effect, kind))

    def rest(self, time: str | int) -> Step:
        """Let a `time` such as `8h`, or that many minutes, pass. That ends what does not last."""
        event = steps.rested(_minutes("time", time))
        return self._take(lambda _: event)

    def settle(self, who: str, fact: str) -> Step:
        """Say which case of someone's fumble applied, with a word such as `no-shield`."""
        _check_texts(who=who, fact=fact)
        return self._take(lambda fight: lifting.settled(fight, who, fact))

    def scene(self, *words: str) -> Step:
        """Make `words` hold for everyone until the fight ends. With none, the scene is over."""
        new_words = self._new_words(words)
        return self._take(lambda fight: steps.scene_set(fight, new_words))

    def out(self, *names: str) -> Step:
        """Take people who are dead, fled or senseless out of every pick, and remember them."""
        _check_each("names", names)
        return self._take(lambda fight: steps.went_out(fight, names))

    def back(self, *names: str) -> Step:
        """Bring people who are out back into the fight."""
        _check_each("names", names)
        return self._take(lambda fight: steps.came_back(fight, names))

    def end(self, sparing_since: int | None = None) -> Step:
        """End the fight. The foes leave with it, but for any added since that time."""
        check_argument("sparing_since", sparing_since, (int, float, type(None)), "a Unix time")
        return self._take(lambda fight: steps.ended(fight, sparing_since))

    def undo(self) -> Step:
        """Take back the last step. `after` is the fight without it."""
        with self._store.visit() as visit:
            return visit.take_back()

    def log(self, every: bool = False) -> list[PastFight]:
        """List the rolls of the latest fight, or of `every` one."""
        with self._store.visit() as visit:
            return history(visit.steps(every))

    def recap(self, with_tally: bool = False, evening: bool = False) -> str:
        """Write up the latest fight as Markdown, or each of the last `evening` with their tally.

        `with_tally` adds a tally by person over all fights.
        """
        fights = self.log(every=with_tally or evening)
        if not fights:
            raise FightError("there has been no fight; a roll with a name starts one")
        written_up = fights[-1:]
        tallied = []
        if evening:
            written_up = last_evening(fights)
            tallied = written_up
        if with_tally:
            tallied = fights
        tables = cache(self.tables)
        return recap(written_up, self.fight(), tallied, lambda roll: _is_a_fumble(roll, tables))

    def _new_words(self, words: Sequence[str], owner: str = "") -> NewWords:
        _check_each("words", words)
        if not words:
            return NewWords((), tables=())
        return NewWords(words, self.tables(), owner)

    def _take(self, choose: Callable[[Fight], Event]) -> Step:
        with self._store.visit() as visit:
            return visit.take(choose)


def tracker_for(session: Session, system: str | None = None) -> Tracker:
    """The tracker for one command, which also knows the words of the table `system`."""
    return Tracker(session.store(), cache(lambda: tables_with_words(session.default, system)))


def _said_of_someone(
    table: Table, words: Sequence[str | int], fight: Fight
) -> tuple[Table, Situation]:
    check_argument("table", table, Table, "a table from load()")
    check_words(words)
    names = fight.names
    table = narrowed(table, words, known=lambda: names)
    situation = Words(table, known=lambda: names).read(words).situation()
    if situation.who is None:
        raise UsageError("nobody is named; add a known name, or who=NAME")
    return table, situation


def _is_a_fumble(roll: Rolled, tables: Callable[[], Sequence[Table]]) -> bool:
    """Whether a tally counts `roll`. For one from before store format 3, look in its table."""
    if roll.is_a_fumble is not None:
        return roll.is_a_fumble
    record = roll.record
    if record.get("confirm") and not record["confirm"]["confirmed"]:
        return False
    for table in tables():
        if table.name == record["system"]:
            columns = matching_columns(table, record["column"])
            return not columns or any(column.trigger for column in columns)
    return True


def _ending(rounds: int | None, until: str | None, lasts: str | int | None) -> steps.Ending:
    check_argument("rounds", rounds, (int, type(None)), "a whole number")
    check_argument("until", until, (str, type(None)), "text")
    if lasts is None:
        return steps.Ending(rounds, until)
    return steps.Ending(rounds, until, _minutes("lasts", lasts))


def _minutes(argument: str, time: str | int) -> int:
    check_argument(argument, time, (str, int), "a time such as '10m', or a number of minutes")
    if isinstance(time, int):
        return time
    return minutes_in(time, DiceSource())


def _checked_totals(totals: Mapping[str, int] | None) -> Mapping[str, int]:
    check_argument("totals", totals, (Mapping, type(None)), "like {'attack': -1}")
    amounts = totals or {}
    for total, amount in amounts.items():
        check_argument("each name in totals", total, str, "text")
        check_argument("each of totals", amount, int, "a whole number")
    return amounts


def _check_each(name: str, texts: Sequence[object]) -> None:
    for index, text in enumerate(texts):
        check_argument(f"{name}[{index}]", text, str, "text")


def _check_texts(**texts: object) -> None:
    for name, text in texts.items():
        check_argument(name, text, str, "text")
