"""An evening at the prompt: runs each line that is typed, and keeps the table between them."""

from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress

import click

from fumbles.catalog import campaigns
from fumbles.cli import options, parsing, terminal
from fumbles.cli.seat import Seat
from fumbles.dice.source import DiceSource
from fumbles.errors import NoHomeError, Problem, UsageError
from fumbles.model import Table
from fumbles.session import grammar, offers
from fumbles.session.corrections import Unrecorded
from fumbles.session.prompt_help import help_entries
from fumbles.session.requests import Request, Source
from fumbles.session.rolling import Nameless
from fumbles.session.short_steps import whole_arguments
from fumbles.spans import Key
from fumbles.wording import Line

_GAP = 2


class Game:
    """What the prompt keeps from line to line: the campaign, the table, and a roll with no name.

    `commands` parses any line that is not a plain roll.
    """

    def __init__(self, commands: click.Command, seed: int | None) -> None:
        self.campaign: str | None = None
        with suppress(NoHomeError):
            self.campaign = campaigns.current()
        self.table: Table | None = None
        self.unrecorded: Unrecorded | None = None
        self.warned_of: set[Problem] = set()
        self._source = Source()
        self._commands = commands
        self._seeds: DiceSource | None = None
        if seed is not None:
            self._seeds = DiceSource(seed)
        self._waiting: deque[str] = deque()

    def use(self, source: Source) -> Table:
        """Make that the table for the lines that name none."""
        self.table = source.load()
        self._source = source
        return self.table

    def enter(self, campaign: str) -> None:
        """Go on in that campaign, with its usual table if it has one."""
        self.campaign = campaign
        self.unrecorded = None
        system = campaigns.system_of(campaign)
        if system:
            self.use(Source(system))

    def seat(self, seed: int | None = None) -> Seat:
        """A seat for one line."""
        return Seat.at_the_prompt(self, self._source, seed, self.campaign)

    def play(self, lines: Iterable[str]) -> None:
        """Run each of `lines`, until they end or one says to quit."""
        for line in lines:
            self._waiting.append(line)
            while self._waiting:
                words = grammar.split(self._waiting.popleft())
                if grammar.is_quit(words):
                    return
                self._run(words)

    def keep(self, nameless: Nameless | None) -> None:
        """Note the roll that was just made, which is None if it was recorded."""
        self.unrecorded = None
        if nameless:
            self.unrecorded = Unrecorded.of(self.seat().session, nameless.table, nameless.attempt)

    def takes_back_a_correction(self) -> bool:
        """Take back the correction of a roll with no name, if that was the last step."""
        last = self.unrecorded
        if last is None or not last.is_the_last_step(offers.known_fight(self.seat().session)):
            return False
        self.unrecorded = last.earlier
        return True

    def takes_line(self, reply: str) -> bool:
        """Whether a reply that is no answer to its question is a new line, to be run next."""
        people = offers.known_fight(self.seat().session).names
        if not grammar.is_a_line_of_its_own(reply, self.table, people):
            return False
        self._waiting.append(reply)
        return True

    def _run(self, words: Sequence[str]) -> None:
        status = self.seat().run(lambda: self._obey(grammar.parse(words, self.table)))
        # At a terminal, Ctrl-C drops only the line. Piped lines have no other way to be stopped.
        if status == terminal.INTERRUPTED and not terminal.is_interactive():
            raise KeyboardInterrupt

    def _obey(self, order: grammar.Order) -> int:
        match order:
            case grammar.Roll(words):
                self._roll(words)
            case grammar.ShellCommand(arguments):
                seat = self._seat_with_a_seed()
                whole = whole_arguments(arguments, self.table, seat.session)
                return parsing.run(self._commands, whole, seat)
            case grammar.Use(arguments):
                self._change_table(arguments)
            case grammar.Help():
                self._help()
        return 0

    def _seat_with_a_seed(self) -> Seat:
        """Each roll or command takes the next seed, so that the whole evening can be repeated."""
        if self._seeds is None:
            return self.seat()
        return self.seat(self._seeds.next_seed())

    def _roll(self, words: Sequence[str]) -> None:
        seat = self._seat_with_a_seed()
        try:
            seat.roll(Request(words))
        except (EOFError, KeyboardInterrupt):
            # A blank line sets a dropped roll off from the next prompt, as for any other command.
            seat.tell("")
            raise

    def _change_table(self, arguments: Sequence[str]) -> None:
        @click.command()
        @click.argument("system")
        @options.source_options
        def use(source: Source) -> None:
            self.seat().screen.say(f"Using {self.use(source).title}.")

        try:
            use.main(arguments, "use", standalone_mode=False)
        except click.UsageError:
            raise UsageError("'use' takes one system; write it like: use murphy") from None

    def _help(self) -> None:
        entries = help_entries(self.table)
        width = max(map(len, entries)) + _GAP
        lines = [Line(meaning, lead=Key(typed.ljust(width))) for typed, meaning in entries.items()]
        self.seat().screen.show(lines)
