"""An evening at the prompt, and what each line there stands for in a shell."""

import re
from collections import deque
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

import click

from fumbles.catalog import campaigns
from fumbles.catalog.loading import load_table
from fumbles.cli import completion, hurried, options, terminal
from fumbles.cli.abbreviations import Abbreviations
from fumbles.cli.prompt_help import help_lines
from fumbles.cli.shell import FAILED, Shell
from fumbles.dice.source import DiceSource
from fumbles.errors import (
    FumbleError,
    MissingChoiceError,
    NoHomeError,
    Problem,
    StoreError,
    UsageError,
)
from fumbles.fight.corrections import NOT, Correctable
from fumbles.marks import for_prompt
from fumbles.model.tables import Source, Table
from fumbles.resolve.situation import Situation, chosen_column
from fumbles.resolve.words import meanings, stem_of
from fumbles.text import fold, listed, printable, quoted

_SHORTHANDS = {
    "n": ["fight", "next"],
    "status": ["fight"],
    "table": ["show-table"],
    "foes": ["party", "add", "--side", "foes"],
}
_QUIT = ("quit", "exit")
_ONLY_HERE = ("use", "help", *_QUIT)
# A single quote opens only at the start of a word or a value, so O'Brien needs no escaping.
_QUOTED = r"""(?:"([^"]*)"|(?<![^\s@=,])'([^']*)')"""
_WORD = re.compile(rf"(?:{_QUOTED}|\S)+")


def split(line: str) -> list[str]:
    """The words of a line, where quotes hold a space. A backslash is just a backslash."""
    return [re.sub(_QUOTED, r"\1\2", word.group()) for word in _WORD.finditer(printable(line))]


def first_words(ctx: click.Context) -> dict[str, list[str]]:
    """Each word that starts a command at the prompt, with what it stands for in a shell."""
    root = ctx.find_root().command
    assert isinstance(root, click.Group)
    words = {name: [name] for name in (*root.list_commands(ctx), *_ONLY_HERE) if name != "play"}
    for group in ("fight", "party"):
        steps = root.get_command(ctx, group)
        assert isinstance(steps, click.Group)
        words |= {step: [group, step] for step in steps.commands if step != "add"}
    return words | _SHORTHANDS


@click.command()
@click.argument("system", metavar="TABLE", shell_complete=completion.systems)
@options.source_options
@click.pass_obj
def use(prompt: "Prompt", source: Source) -> None:
    """Change the table."""
    prompt.screen.say(f"Using {prompt.use(source).title}.")


class Prompt(Shell):
    """The prompt, which keeps its campaign and its table from line to line."""

    is_the_prompt = True

    def __init__(self, commands: click.Command, seed: int | None = None) -> None:
        super().__init__(for_prompt)
        with suppress(NoHomeError):
            self.campaign = campaigns.current()
        self.default = Source()
        self.table: Table | None = None
        self.first_words = first_words(click.Context(commands))
        self._commands = commands
        self._seeds = None if seed is None else DiceSource(seed)
        self._waiting: deque[str] = deque()
        self._warned_of: set[Problem] = set()
        self._status = 0

    def play(self, lines: Iterable[str]) -> int:
        """Run `lines` until they end or one says to quit. Piped ones fail if the store did."""
        for line in lines:
            self._waiting.append(line)
            while self._waiting:
                words = split(self._waiting.popleft())
                if words and fold(words[0]) in _QUIT:
                    return self._status
                # At a terminal, Ctrl-C drops only the line. Piped lines have no other way to stop.
                if self._obey(words) == terminal.INTERRUPTED and not self.can_ask:
                    raise KeyboardInterrupt
        return self._status

    def in_a_shell(self, words: Sequence[str]) -> tuple[click.Command, list[str]]:
        """The command and arguments that `words` stand for. A word of the table starts a roll."""
        first, rest = (fold(words[0]), list(words[1:])) if words else ("", [])
        if first == "use":
            return use, rest
        its_own = meanings(self.table).keys() - {"fight", "roll"} if self.table else ()
        if first in its_own or first not in self.first_words:
            return self._commands, ["roll", *words]
        if first == "party" and rest and not rest[0].startswith("-"):
            is_a_step = rest[0] == "add" or self.first_words.get(rest[0]) == ["party", rest[0]]
            rest = rest if is_a_step else ["add", *rest]
        return self._commands, self.first_words[first] + rest

    def use(self, source: Source) -> Table:
        """Make that the table for the lines that name none."""
        self.table, self.default = load_table(source), source
        return self.table

    def enter(self, campaign: str) -> None:
        """Go on in that campaign, with its usual table if it has one."""
        self.campaign = campaign
        if system := campaigns.system_of(campaign):
            self.use(Source(system))

    def fail(self, error: FumbleError) -> None:
        """Report an error. A script must learn of a step that was lost."""
        super().fail(error)
        if isinstance(error, StoreError) and not self.can_ask:
            self._status = FAILED

    def warn(self, problems: Iterable[Problem]) -> None:
        """Give each of a table's warnings only once."""
        new = [problem for problem in problems if problem not in self._warned_of]
        self._warned_of.update(new)
        super().warn(new)

    def written_out(
        self, table: Table, words: Sequence[str], last: Correctable | None = None
    ) -> Sequence[str]:
        """The words of a roll, or of a correction of the `last`, with none cut short."""
        people = last.people if last else self.known_fight().names
        if self.can_ask:
            words = hurried.with_a_target(words, table, people)
        if last is None:
            short = Abbreviations(table, people, with_new_names=self.can_ask)
            whole = [short.whole(word) for word in words]
            return self._mended(whole, table, people, self.first_words)
        short = Abbreviations(table, people, with_new_names=True, roller=last.recipe["who"])
        whole = []
        for word in words:
            # After `not`, names may stand with commas between them.
            parts = [word] if "=" in word or fold(word) in map(fold, people) else word.split(",")
            whole += [part if fold(part) == NOT else short.whole(part) for part in parts if part]
        return self._mended(whole, table, people)

    def _mended(
        self, words: list[str], table: Table, people: Sequence[str], commands: Collection[str] = ()
    ) -> list[str]:
        """Mend a slip for someone at the keyboard, and tell them. A script gets what it says."""
        if not self.can_ask:
            return words
        meant = [
            hurried.mended(word, table, people, () if place else commands)
            for place, word in enumerate(words)
        ]
        pairs = zip(words, meant, strict=True)
        if slips := [f"{quoted(word)} as {other}" for word, other in pairs if word != other]:
            self.screen.tell(f"Read {listed(slips, 'and')}.")
        return meant

    def takes_line(self, reply: str) -> bool:
        """Whether a reply that is no answer to its question is a new line, to be run next."""
        first, *rest = split(fold(reply)) or [""]
        known = [*self.first_words, *map(fold, self.known_fight().names)]
        is_a_line = rest or first.removeprefix("@") in known
        its_words = [*meanings(self.table), *self.table.weapons] if self.table else []
        if is_a_line or stem_of(first) in its_words:
            self._waiting.append(reply)
        return bool(self._waiting)

    def _obey(self, words: Sequence[str]) -> int:
        first = fold(words[0]) if words else ""
        if first in ("help", "?"):
            return self._help_with(list(map(fold, words[1:])))
        if not words and (cause := self._why_enter_rolls_nothing()):
            self.fail(UsageError(cause))
            return 0
        if words and self.can_ask and self.table:
            words = self._in_exact_words(words, self.table)
        is_only_foes = first == "foes" and not words[1:]
        command, arguments = self.in_a_shell(["party"] if is_only_foes else words)
        if self._seeds and command is not use:
            # Each roll or command takes the next seed, so that the whole evening can be repeated.
            self.seed = self._seeds.next_seed()
        return self.run(command, arguments)

    def _help_with(self, topic: list[str]) -> int:
        """Show a command's own help, or for any other topic all that can be typed."""
        if topic and topic[0] in self.first_words and topic[0] not in _ONLY_HERE:
            return self.run(self._commands, [*self.first_words[topic[0]], *topic[1:], "--help"])
        self.screen.show(help_lines(self.table, in_full=bool(topic)))
        return 0

    def _in_exact_words(self, words: Sequence[str], table: Table) -> Sequence[str]:
        words = hurried.with_denials(words)
        if fold(words[0]) in self.first_words.keys() - meanings(table).keys():
            return words
        return hurried.as_a_step(words, table, self.known_fight().names) or words

    def _why_enter_rolls_nothing(self) -> str:
        if self.table is None:
            return "no table is in use; pick one, like: use sw"
        try:
            chosen_column(self.table, Situation())
        except MissingChoiceError as missing:
            return "Enter rolls nothing here: " + missing.message
        return ""
