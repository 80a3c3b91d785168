"""`fumble play`: each line becomes a command line, and runs as one."""

import re
import sys
from collections.abc import Iterator
from random import Random

import click

from fumbles import catalog
from fumbles.cli import INTERRUPTED, app, options, screen
from fumbles.cli.views.layout import KEY, Piece, hanging
from fumbles.errors import FumbleError, MissingChoiceError, UsageError
from fumbles.model import Table
from fumbles.resolve.situation import chosen_column, read_words, vocabulary_summary
from fumbles.text import fold

HELP = {
    "WORDS": "roll, such as: ac 13 @bran",
    "Enter": "roll a table that needs no choice",
    "next": "start the next round",
    "status": "show everyone's effects",
    "clear WHO [EFFECT]": "lift an effect, or all of them",
    "undo": "take back the last step",
    "log": "list the fight's rolls",
    "end": "end the fight",
    "table [WORDS]": "show the chart",
    "odds [WORDS]": "show the odds",
    "use SYSTEM": "change the table",
    "roll WORDS": "roll, where a word is also a command",
    "help": "show this",
    "quit": "leave; so does Ctrl-D",
}
SHORTHANDS = {
    "status": ["fight"],
    "table": ["show-table"],
    **{step: ["fight", step] for step in ("next", "clear", "undo", "log", "end")},
    **{name: [name] for name in app.COMMANDS if name != "play"},
}

# A single quote opens only at the start of a word or a value, so O'Brien needs no escaping.
_QUOTED = r"""(?:"([^"]*)"|(?<![^\s@=,])'([^']*)')"""
_WORD = re.compile(rf"(?:{_QUOTED}|\S)+")


@click.command(
    cls=options.Command,
    epilog="""
    fumble play wall
    fumble play notes/combat.md#Fumbles
    """,
)
@click.argument("name", required=False, metavar="[SYSTEM]", shell_complete=options.complete_systems)
@click.option("--system", metavar="NAME", help="The same as SYSTEM.")
@options.die_option
@options.seed_option
def play(name: str | None, system: str | None, die: str | None, seed: int | None) -> None:
    """Open a prompt for rolls and the fight. Type 'help' there. It also takes piped lines."""
    if name and system:
        raise UsageError("the system is given twice; keep one")
    game = Game(seed)
    if system := name or system or options.session().system:
        game.use(system, die)
    for line in _lines(game):
        if not game.answer(line):
            return


class Game:
    """What the prompt keeps: the system, and never the column."""

    def __init__(self, seed: int | None) -> None:
        self.table: Table | None = None
        self._session = options.Session(None)
        self._seeds = None if seed is None else Random(seed)

    def use(self, system: str, die: str | None = None) -> None:
        self.table = catalog.load(system, die=die)
        self._session = options.Session(system, die)

    def answer(self, line: str) -> bool:
        """Act on one line. False means that it asks to leave."""
        words = split(line)
        command = fold(words[0]) if words else ""
        if command in ("quit", "exit"):
            return False
        try:
            if command in ("help", "?"):
                self._help()
            elif command == "use":
                self._change_table(words[1:])
            elif command in SHORTHANDS:
                self._run([*SHORTHANDS[command], *words[1:]])
            else:
                self._roll(words)
        except FumbleError as error:
            screen.complain(error)
        screen.flush()
        return True

    def _roll(self, words: list[str]) -> None:
        if not words and self.table is None:
            raise UsageError("no system is in use; pick one, like: use sw")
        if not words and self.table:
            try:
                chosen_column(self.table, read_words(self.table, []))
            except MissingChoiceError as missing:
                raise UsageError(f"Enter rolls nothing here: {missing}") from None
        self._run(["roll", *words])

    def _run(self, args: list[str]) -> None:
        seed = int(self._seeds.random() * 2**53) if self._seeds else None
        status = app.run(args, self._session._replace(seed=seed))
        if status == INTERRUPTED and not screen.is_interactive():
            raise KeyboardInterrupt

    def _change_table(self, words: list[str]) -> None:
        match words:
            case [system]:
                self.use(system)
            case [system, "--die", die]:
                self.use(system, die)
            case _:
                raise UsageError("'use' takes one system; write it like: use murphy")
        screen.say(f"Using {self.table and self.table.title}.")

    def _help(self) -> None:
        entries = dict(HELP)
        if self.table and (words := vocabulary_summary(self.table)):
            entries[f"{self.table.name}'s words"] = " ".join(words)
        rows = [([Piece(name, KEY)], [[Piece(text)]]) for name, text in entries.items()]
        screen.show(hanging(rows, screen.width()))


def split(line: str) -> list[str]:
    """Words, with quotes around any that hold a space. A backslash is just a backslash."""
    return [re.sub(_QUOTED, r"\1\2", match[0]) for match in _WORD.finditer(line)]


def _lines(game: Game) -> Iterator[str]:
    if not screen.is_interactive():
        return iter(sys.stdin)
    from fumbles.cli.prompt import prompted_lines

    return prompted_lines(lambda: game.table, [*SHORTHANDS, "use", "help", "quit"])
