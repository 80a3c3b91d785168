"""What a line typed at the prompt means. Each becomes a command line, and runs as one."""

import re
from collections.abc import Iterable
from random import Random

import click

from fumbles.answer import marks
from fumbles.answer.marks import mark
from fumbles.cli import app, completion, options, screen, session
from fumbles.cli.session import INTERRUPTED, Session, Source
from fumbles.errors import MissingChoiceError, UsageError
from fumbles.model import Table
from fumbles.resolve.situation import Situation, chosen_column
from fumbles.resolve.words import meanings, vocabulary_summary
from fumbles.text import fold, printable
from fumbles.wording import Line

HELP = {
    "bran 18": "roll for Bran, with the die that was rolled",
    "ac9, or Enter": "roll with no name",
    "party Bran shield": "add someone, or change their words",
    "foes orc1-6 armed": "add the other side",
    "party": "list everyone; also: rename, remove",
    "n, or next": "start the next round",
    "status": "show everyone's effects",
    "clear prone": "lift an effect; or: clear Bran prone",
    "effect Bran dazed": "add one by hand, with --rounds 2 or attack=-1",
    "settle Bran shield": "say which case applied",
    "undo": "take back the last step",
    "log, recap, end": "list the rolls, write them up, end the fight",
    "table, odds": "show the chart, or the odds",
    "use SYSTEM": "change the table",
    "roll WORDS": "roll, where a word is also a command",
    "quit": "leave; so does Ctrl-D",
}
_COMMANDS = {
    "status": ["fight"],
    "table": ["show-table"],
    **{step: ["fight", step] for step in ("next", "clear", "undo", "log", "end")},
    **{name: [name] for name in ("roll", "show-table", "odds", "fight", "list", "check")},
    **{name: [name] for name in ("import", "export")},
}
# These give way to a word of the table that is spelt the same.
_YIELDING = {
    "n": ["fight", "next"],
    "foes": ["party", "add", "--side", "foes"],
    **{step: ["fight", step] for step in ("effect", "settle", "recap")},
    **{step: ["party", step] for step in ("rename", "remove")},
    **{name: [name] for name in ("party", "new", "edit")},
}

FIRST_WORDS = [*_COMMANDS, *_YIELDING, "use", "help", "quit"]

# A single quote opens only at the start of a word or a value, so O'Brien needs no escaping.
_QUOTED = r"""(?:"([^"]*)"|(?<![^\s@=,])'([^']*)')"""
_WORD = re.compile(rf"(?:{_QUOTED}|\S)+")


class Game:
    """What the prompt keeps from line to line: the table, and never the column."""

    def __init__(self, seed: int | None) -> None:
        self.table: Table | None = None
        self._source = Source()
        self._seeds = None if seed is None else Random(seed)
        self._waiting: list[str] = []

    def use(self, source: Source) -> None:
        self.table = source.load()
        self._source = source

    def play(self, lines: Iterable[str]) -> None:
        for line in lines:
            self._waiting.append(line)
            while self._waiting:
                words = split(self._waiting.pop(0))
                if words and fold(words[0]) in ("quit", "exit"):
                    return
                self._answer(words)

    def command_line(self, words: list[str]) -> list[str]:
        """What `words` would be in a shell, after `fumble`."""
        first, rest = fold(words[0]) if words else "", words[1:]
        is_taken = self.table and first in _YIELDING and first in meanings(self.table)
        start = None if is_taken else _COMMANDS.get(first) or _YIELDING.get(first)
        if start is None:
            return ["roll", *words]
        if first == "foes" and not rest:
            return ["party"]
        is_name = rest and rest[0] not in ("add", "remove", "rename") and rest[0][:1] != "-"
        return [*start, *(["add"] if first == "party" and is_name else []), *rest]

    def _answer(self, words: list[str]) -> None:
        before = session.current.set(Session(self._source, None, self._takes_line))
        try:
            status = session.guarded(lambda: self._run(words))
        finally:
            session.current.reset(before)
        if status == INTERRUPTED and not screen.is_interactive():
            raise KeyboardInterrupt

    def _run(self, words: list[str]) -> int:
        first = fold(words[0]) if words else ""
        if first in ("help", "?"):
            self._help()
        elif first == "use":
            self._change_table(words[1:])
        else:
            if not words:
                self._check_enter()
            seed = int(self._seeds.random() * 2**53) if self._seeds else None
            session.current.set(session.session()._replace(seed=seed))
            return app.run(self.command_line(words))
        return 0

    def _takes_line(self, line: str) -> bool:
        words = split(line)
        starts = {*FIRST_WORDS, *map(fold, completion.stored_fight().names)}
        is_line = len(words) > 1 or bool(words and fold(words[0].removeprefix("@")) in starts)
        is_line |= bool(self.table and fold(line).rstrip("0123456789") in meanings(self.table))
        self._waiting += [line] if is_line else []
        return is_line

    def _check_enter(self) -> None:
        if self.table is None:
            raise UsageError("no system is in use; pick one, like: use sw")
        try:
            chosen_column(self.table, Situation())
        except MissingChoiceError as missing:
            raise UsageError(f"Enter rolls nothing here: {missing}") from None

    def _change_table(self, words: list[str]) -> None:
        use = click.command()(click.argument("system")(options.source_options(self.use)))
        try:
            use.main(words, "use", standalone_mode=False)
        except click.UsageError:
            raise UsageError("'use' takes one system; write it like: use murphy") from None
        screen.say(f"Using {self.table and self.table.title}.")

    def _help(self) -> None:
        entries = dict(HELP)
        if self.table and (words := vocabulary_summary(self.table)):
            entries["the table's words"] = " ".join(words)
        size = max(map(len, entries)) + 2
        screen.show(Line(text, mark(marks.KEY, name.ljust(size))) for name, text in entries.items())


def split(line: str) -> list[str]:
    """Words, with quotes around any that hold a space. A backslash is just a backslash."""
    return [re.sub(_QUOTED, r"\1\2", match[0]) for match in _WORD.finditer(printable(line))]
