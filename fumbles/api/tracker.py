"""Everything that a game master can do to the party and the fight."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from fumbles.api import rolling
from fumbles.api.rolling import Answer, Request
from fumbles.arguments import checked
from fumbles.catalog.loading import every_table, load_table, narrowed
from fumbles.chances.odds import Odds, table_odds
from fumbles.dice.source import DiceSource
from fumbles.errors import (
    FightError,
    FumbleError,
    MissingChoiceError,
    StoreError,
    UsageError,
)
from fumbles.exports.recap import recap
from fumbles.fight import party, rolls, steps
from fumbles.fight.corrections import Correctable, nameless_recipe, recorded_recipe
from fumbles.fight.deeds import Deed, Ended, Rolled, Step
from fumbles.fight.entries import Entry
from fumbles.fight.log import PastFight, history, last_evening
from fumbles.fight.names import as_meant
from fumbles.fight.party import NewWords
from fumbles.fight.recipes import Recipe, keep_nameless, note_a_lost_roll, said_in
from fumbles.fight.state import Fight
from fumbles.fight.steps import Ending, effect_by_hand, minutes_of_a_rest
from fumbles.fight.store import Store
from fumbles.marks import Command, Text
from fumbles.model.effects import WHO
from fumbles.model.tables import Source, Table
from fumbles.resolve.answer import Fumble
from fumbles.resolve.names import weapon_in
from fumbles.resolve.situation import Changes, Situation
from fumbles.resolve.words import read_words, without_a_roll
from fumbles.text import slug
from fumbles.wording import log, news


class Tracker:
    """The stored party and fight. Each step is checked and written in one transaction.

    A step returns the fight `before` and `after` it. `tables` gives those whose words may be
    remembered, and `on_wait` is called if the file is locked.
    """

    def __init__(
        self,
        path: Path,
        tables: Callable[[], Sequence[Table]] = every_table,
        on_wait: Callable[[Path], object] | None = None,
    ) -> None:
        self._store = Store(path, tables, on_wait)
        self._tables = tables

    # Looking.

    def fight(self) -> Fight:
        """Read the party and the fight as they stand."""
        return self._store.fight()

    def log(self, every: bool = False) -> list[PastFight]:
        """List the rolls of the latest fight, or of `every` one."""
        return history(self._store.deeds(every))

    def recap(self, with_tally: bool = False, evening: bool = False) -> str:
        """Write up the latest fight as Markdown, or each of the last `evening` with their tally.

        `with_tally` adds a tally by person over all fights.
        """
        fights = self.log(every=with_tally or evening)
        if not fights:
            raise FightError("there has been no fight; a roll with a name starts one")
        tonight = last_evening(fights) if evening else []
        return recap(tonight or fights[-1:], self.fight(), fights if with_tally else tonight)

    @checked
    def odds(self, table: Table, *words: str, attacks: int = 1, rounds: int = 1) -> list[Odds]:
        """Count the exact odds for someone, with all that is known of them."""
        fight = self.fight()
        table, said = _about_someone(table, Request(words), fight)
        return table_odds(table, rolls.for_the_odds(fight, table, said), [attacks], rounds)

    def situation(self, table: Table, words: Sequence[str], changes: Changes) -> Situation:
        """What `words` say for the odds, as if all that is known of anyone named were said too."""
        fight = self.fight()
        said = read_words(table, words, changes, fight.names)
        return rolls.for_the_odds(fight, table, said) if said.who else without_a_roll(said)

    # Rolling.

    @checked
    def roll(self, table: Table, *words: str | int, seed: int | None = None) -> Fumble:
        """Roll for someone, with all that is known of them, and record it. Nothing is asked."""
        request = Request(words, seed=seed)
        fight = self.fight()
        table, said = _about_someone(table, request, fight)
        return _recorded(self._record(fight, table, said, request))

    @checked
    def but(
        self, *words: str | int, seed: int | None = None, modifier: int | None = None
    ) -> Fumble:
        """Put the last roll right with the same dice, as one step. Nothing is asked."""
        return _recorded(self.correct(self.last_roll(), Request(words, seed=seed), modifier))

    def resolve(self, table: Table, request: Request) -> Answer:
        """Roll as the command does: record a roll that has a name, and keep one that has none."""
        fight = self.fight()
        table, said = rolling.read(table, request, fight.names)
        if said.who is None:
            return rolling.with_no_name(self._store.path, fight.scene, table, said, request)
        answer = self._record(fight, table, said, request)
        if answer.failure:
            note_a_lost_roll(self._store.path)
        return answer

    def last_roll(self) -> Correctable:
        """The roll that `but` means. It is an error if that can no longer be put right."""
        fight = self.fight()
        nameless, since = self._store.nameless()
        recipe = nameless_recipe(nameless[-1], since) if nameless else recorded_recipe(fight)
        return Correctable(fight, _unchanged_table(recipe), recipe, nameless)

    def correct(self, last: Correctable, request: Request, modifier: int | None) -> Answer:
        """Make the `last` roll again with new words. With none, it is only shown again."""
        typed = [*request.answers, *map(str, request.words)]
        table = narrowed(last.table, typed, last.fight.names)
        said, words = last._replace(table=table).amended(typed, modifier)
        if modifier is None and not request.words:
            return self._shown_again(last.before, table, said, request)
        request = request._replace(answers=words)
        if said.who is None:
            path, earlier = self._store.path, last.nameless
            return rolling.with_no_name(path, last.fight.scene, table, said, request, earlier)
        return self._record(last.fight, table, said, request, is_a_correction=not last.nameless)

    # The party's steps.

    @checked
    def add(self, name: str, *words: str, side: str | None = None) -> Step:
        """Add someone, a weapon such as `Bran/bow` or a group such as `orc1-6`, or their words."""
        new = NewWords(words, self._tables() if words else (), "" if weapon_in(name) else name)
        return self._store.take(lambda fight: party.add(fight, name, new, side))

    @checked
    def remove(self, name: str) -> Step:
        """Remove someone or a group, with their weapons and effects. The log keeps their rolls."""
        return self._store.take(lambda fight: party.remove(fight, name))

    @checked
    def rename(self, old: str, new: str) -> Step:
        """Rename someone with their weapons, in everyone's effects and in the log too."""
        return self._store.take(lambda fight: party.rename(fight, old, new))

    # The fight's steps.

    @checked
    def next_round(self, seed: int | None = None) -> Step:
        """Start the next round: end the effects that have run out, and roll what is due."""
        return self._store.take(lambda fight: steps.next_round(fight, DiceSource(seed)))

    @checked
    def clear(self, who: str, effect: str | None = None, *, one: bool = False) -> Step:
        """Lift one of someone's effects, or all, or just `one` of a stack.

        `who` may be an effect that only one person has.
        """
        return self._store.take(lambda fight: steps.clear(fight, who, effect, one))

    @checked
    def effect(
        self,
        who: str,
        name: str,
        totals: Mapping[str, int] | None = None,
        rounds: int | str | None = None,
        until: str | None = None,
        lasts: str | int | None = None,
        *,
        seed: int | None = None,
    ) -> Step:
        """Give someone an effect by hand.

        It holds for some `rounds`, `until` an end, for the time that it `lasts`, or until cleared.
        """
        ending = Ending(rounds, until, lasts)
        effect, length = effect_by_hand(name, totals or {}, ending, DiceSource(seed))
        if ending == Ending():
            alike = filter(None, (table.effects.get(effect.name) for table in self._tables()))
            effect = replace(effect, fades=any(each.fades for each in alike))
        return self._store.take(lambda fight: steps.give(fight, who, effect, length))

    @checked
    def keep(
        self,
        who: str | None = None,
        totals: Mapping[str, int] | None = None,
        rounds: int | str | None = None,
        until: str | None = None,
        lasts: str | int | None = None,
        *,
        seed: int | None = None,
    ) -> Step:
        """Make the last roll a reminder that lasts, on whoever it befell or on `who`.

        It ends as an `effect` does. With no lifetime, it outlasts the fight if its row says so.
        """
        entry = self._last_entry()
        bearer = who or (entry.affected[0] if len(entry.affected) == 1 else str(entry.who))
        if not bearer:
            advice = Text("say whom to keep it on, like '", Command("fight keep Bran"), "'")
            raise MissingChoiceError("the last roll had no name; " + advice, WHO)
        title, words, its_own = log.for_keeping(entry)
        ending = Ending(rounds, until, lasts)
        totals = {**its_own, **(totals or {})}
        effect, length = effect_by_hand(slug(title), totals, ending, DiceSource(seed))
        kept = replace(effect, reminder=title, note=words or None)

        def step(fight: Fight) -> Deed:
            lasting = steps.in_place_of_its_like(fight, kept, entry, has_an_end=ending != Ending())
            return steps.give(fight, bearer, lasting, length, entry)

        return self._store.take(step)

    @checked
    def rest(self, time: str | int, *, seed: int | None = None) -> Step:
        """Let time pass: a `short` or `long` rest, a time such as `8h`, or so many minutes."""
        minutes = minutes_of_a_rest(time, DiceSource(seed))
        return self._store.take(lambda fight: steps.rest(fight, minutes))

    @checked
    def settle(self, who: str, fact: str) -> Step:
        """Say which case of someone's fumble applied, with a word such as `no-shield`."""
        return self._store.take(lambda fight: steps.settle(fight, who, fact))

    @checked
    def scene(self, *words: str) -> Step:
        """Make `words` hold for everyone until the fight ends. With none, the scene is over."""
        scene = NewWords(words, self._tables()).over(())
        return self._store.take(lambda fight: steps.set_the_scene(fight, scene))

    @checked
    def out(self, *names: str) -> Step:
        """Take people who are dead, fled or senseless out of every pick, and remember them."""
        return self._store.take(lambda fight: steps.set_out(fight, names, out=True))

    @checked
    def back(self, *names: str) -> Step:
        """Bring people who are out back into the fight."""
        return self._store.take(lambda fight: steps.set_out(fight, names, out=False))

    def end(self) -> Step:
        """End the fight. The foes leave with it."""
        return self._store.take(steps.end)

    def undo(self, *, counts_every_roll: bool = False) -> Step:
        """Take back the last step. `after` is the fight without it.

        Any correction is a step. A roll with no name is one only if this `counts_every_roll`.
        """
        try:
            nameless, since = self._store.nameless()
        except FightError:
            return self._store.take_back()
        is_the_latest = nameless and not (since and since[0].follows == nameless[-1]["id"])
        is_corrected = len(nameless) > 1
        if is_the_latest and (is_corrected or counts_every_roll):
            keep_nameless(self._store.path, nameless[:-1])
            fight = self.fight()
            return Step(Rolled(is_a_correction=is_corrected), fight, fight)
        return self._store.take_back()

    def _record(
        self,
        seen: Fight,
        table: Table,
        said: Situation,
        request: Request,
        is_a_correction: bool = False,
    ) -> Answer:
        """Roll in the fight that was `seen`, and record it in the fight as it is by then.

        That comes before the answer is shown, so that a refusal shows none and a closed pipe loses
        no roll.
        """
        said, slips = as_meant(seen, said, request.meant)
        before = seen.without_the_last_roll() if is_a_correction else seen
        fumble, other_ways = rolls.roll(before, table, said, request.seed)
        entry = _entry_for(table, fumble)

        def step(fight: Fight) -> Deed:
            if is_a_correction and fight != seen:
                cause = "another terminal has changed the fight meanwhile"
                raise FightError(Text(f"{cause}; see '", Command("fight log"), "', and try again"))
            return rolls.record(fight, table, said, fumble, entry, request.answers, is_a_correction)

        answer = Answer(table, fumble, other_ways, warnings=news.doubts(seen, slips))
        try:
            return answer._replace(is_kept=True, step=self._store.take(step))
        except StoreError as trouble:
            return answer.without_the_store(trouble)

    def _shown_again(self, fight: Fight, table: Table, said: Situation, request: Request) -> Answer:
        if said.who is None:
            return rolling.unkept(table, said, request, fight.scene)._replace(is_kept=True)
        answer = Answer(table, *rolls.roll(fight, table, said, request.seed), is_kept=True)
        if answer.fumble.to_json()["outcomes"] == self._last_entry().to_json()["outcomes"]:
            return answer
        warning = "that is the roll with all that is known now. The fight is unchanged."
        return answer._replace(warnings=[warning])

    def _last_entry(self) -> Entry:
        """The last roll of this fight, as the log has it or would have it."""
        nameless, since = self._store.nameless()
        if nameless:
            last = nameless[-1]
            if not any(isinstance(deed, Ended) for deed in since):
                table = _unchanged_table(last["recipe"])
                again = rolling.unkept(table, said_in(last["recipe"]), Request(), last["scene"])
                return _entry_for(table, again.fumble)
        else:
            for fight in self.log():
                if fight.entries and not fight.is_over:
                    return fight.entries[-1].entry
        advice = Text("make one, or use '", Command("fight effect"), "'")
        raise FightError("this fight has no roll to keep; " + advice)


def _about_someone(table: Table, request: Request, fight: Fight) -> tuple[Table, Situation]:
    table, said = rolling.read(table, request, fight.names)
    if said.who is None:
        raise UsageError("nobody is named; add a known name, or who=NAME")
    return table, said


def _entry_for(table: Table, fumble: Fumble) -> Entry:
    return rolls.entry_for(table, fumble, log.tellings_of(table, fumble))


def _recorded(answer: Answer) -> Fumble:
    if answer.failure:
        raise answer.failure
    return answer.fumble


def _unchanged_table(recipe: Recipe) -> Table:
    with suppress(FumbleError):
        table = load_table(Source(recipe["system"], **recipe["options"]))
        if table.checksum == recipe["checksum"]:
            return table
    cause = f"the table {recipe['system']} has changed or moved since that roll"
    first = Text("use '", Command("fight undo"), "', and ") if recipe["who"] else ""
    raise FightError(Text(f"{cause}, so nothing was changed; ", first, "roll it again"))
