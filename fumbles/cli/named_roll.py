"""A roll with a name: the questions that a terminal asks about it, and its place in the fight."""

import time
from contextlib import suppress
from random import getrandbits

from fumbles.answer import Fumble
from fumbles.cli import asking, rolling, screen
from fumbles.cli.tracking import tracker, warn_if_mistyped
from fumbles.cli.views import standing as view
from fumbles.errors import StoreError, command
from fumbles.fight import rolls
from fumbles.fight.state import Fight
from fumbles.model import TARGET, Table, fact_words
from fumbles.resolve.situation import Situation
from fumbles.resolve.words import Words
from fumbles.text import counted, fold


class NamedRoll:
    def __init__(self, table: Table, form: rolling.Form) -> None:
        self._table = table
        self._form = form
        self._may_ask = screen.is_interactive() and form == "card"
        self._learned: list[str] = []
        self._situation = Situation()

    def roll(self, situation: Situation, seed: int | None) -> None:
        try:
            fight = self._fresh(tracker().fight())
        except StoreError as error:
            self._show(next(rolling.completed(self._table, situation, seed)))
            raise _not_recorded(error) from None
        who, target = (
            name and self._meant(name, fight) for name in (situation.who, situation.target)
        )
        self._situation = rolls.in_fight(
            fight, self._table, situation._replace(who=who, target=target)
        )
        # An answer to a question must not change the dice that were rolled before it.
        fumble = self._rolled(fight, getrandbits(53) if seed is None else seed)
        rolls.check_needs(fight.combatant(fumble.who or ""), self._table, fumble)
        self._record(fumble)

    def _fresh(self, fight: Fight) -> Fight:
        """`fight`, or what follows it if it is old and the game master wants it ended."""
        now = int(time.time())
        hours = rolls.idle_hours(fight, now)
        if hours is None:
            return fight
        age = counted(hours, "hour") if hours < 48 else counted(hours // 24, "day")
        news = f"The last step of this fight was {age} ago."
        if self._may_ask and asking.yes_or_no(f"{news} End it first?", default=False):
            return tracker().end(sparing_since=now - rolls.STALE_SECONDS).after
        if not self._may_ask:
            screen.tell(f"{news} For a new one: '{command('fight undo')}', then end it.")
        return fight

    def _meant(self, name: str, fight: Fight) -> str:
        near = rolls.near_name(name, fight.names)
        if near and self._may_ask:
            question = f"Nobody is called {name}. Did you mean {near}?"
            return near if asking.yes_or_no(question, default=True) else name
        warn_if_mistyped(name, fight.names)
        return name

    def _rolled(self, fight: Fight, seed: int) -> Fumble:
        """The fumble, after asking what someone in the party still lacks for it."""
        fumble = next(rolling.completed(self._table, self._situation, seed, self._learn))
        if not (self._may_ask and fight.combatant(fumble.who or "").side):
            return fumble
        asked = self._situation
        with suppress(EOFError):
            for name in rolls.worth_asking(self._table, fumble):
                if name == TARGET:
                    self._ask_target(fight)
                elif word := asking.amount(self._table, self._table.inputs[name], fumble.who, True):
                    said = Words(self._table).read([word]).situation()
                    self._learn(word, self._situation.also(said))
        if self._situation is asked:
            return fumble
        return next(rolling.completed(self._table, self._situation, seed))

    def _ask_target(self, fight: Fight) -> None:
        names = {fold(name): name for name in fight.names}
        advice = "Type the start of a name that the fight knows, or just Enter to skip."
        read = asking.one_of({**names, "": None}, advice)
        target = asking.ask("Who was the target? [Enter to skip]", read)
        self._situation = self._situation._replace(target=target)

    def _learn(self, word: str, situation: Situation) -> None:
        self._situation = situation
        said = Words(self._table).read([word]).situation()
        if any(self._table.inputs[name].keep for name in said.inputs_given):
            self._learned.append(word)

    def _record(self, fumble: Fumble) -> None:
        # With nothing to ask, recording comes first: a refusal then shows no answer, and a closed
        # pipe loses no roll.
        asks = self._may_ask and bool(rolls.deciding_facts(self._table, fumble))
        if asks:
            self._show(fumble)
            fumble = self._settled(fumble)
        try:
            step = tracker().record(self._table, fumble, self._learned)
        except StoreError as error:
            if not asks:
                self._show(fumble)
            raise _not_recorded(error) from None
        if not asks:
            self._show(fumble)
        if self._form == "card":
            screen.show(view.after_roll(step, rolls.without_a_bearer(fumble)))

    def _settled(self, fumble: Fumble) -> Fumble:
        asked: set[str] = set()
        try:
            while names := [n for n in rolls.deciding_facts(self._table, fumble) if n not in asked]:
                asked.add(name := names[0])
                holds = asking.whether(self._table.inputs[name], fumble.who)
                if holds is not None:
                    fumble = fumble.given({name: holds})
                    self._learn(fact_words({name: holds})[0], self._situation)
        except EOFError:
            pass
        except KeyboardInterrupt:
            screen.tell("This roll was not recorded.")
            raise
        return fumble

    def _show(self, fumble: Fumble) -> None:
        rolling.show(self._table, fumble, self._form)


def _not_recorded(trouble: StoreError) -> StoreError:
    return StoreError(f"this roll was not recorded; {trouble}")
