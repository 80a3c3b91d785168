"""The line editor of `fumble play`: completion, history, and the bar with the fight."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from rich.text import Text

from fumbles.catalog import names
from fumbles.catalog.home import home
from fumbles.cli import completion, screen
from fumbles.cli.drawing import console
from fumbles.cli.game import FIRST_WORDS, Game
from fumbles.cli.tracking import tracker
from fumbles.cli.views.fight import bar
from fumbles.errors import NoHomeError, StoreError
from fumbles.fight.state import Fight
from fumbles.text import fold, printable

_BAR_LINES = 3


def prompted_lines(game: Game) -> Iterator[str]:
    """Each line that is typed, until Ctrl-D. Ctrl-C only drops the line."""
    screen.say("Type words to roll, or 'help'. Tab completes, and Ctrl-D leaves.")
    session: PromptSession[str] = PromptSession(
        history=_history(), complete_while_typing=False, reserve_space_for_menu=4
    )
    while True:
        try:
            fight, status = _fight_and_bar()
            yield session.prompt(
                f"{game.table.name if game.table else 'fumble'}> ",
                completer=_Completer(game, fight),
                bottom_toolbar=status,
            )
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def _fight_and_bar() -> tuple[Fight, str]:
    try:
        fight = tracker().fight()
    except StoreError:
        return Fight(), "no fight can be read; 'status' says why"
    width = screen.width() - 1
    lines = [line.plain for line in Text(" · ".join(bar(fight))).wrap(console(width), width)]
    if len(lines) > _BAR_LINES:
        lines[_BAR_LINES - 1 :] = ["... 'status' shows the rest"]
    return fight, "\n".join(lines)


def _history() -> History:
    try:
        return _History(home() / "history")
    except NoHomeError:
        return InMemoryHistory()


class _History(FileHistory):
    """History is a comfort, so a disk that refuses it must not stop the game."""

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError):
            return super().load_history_strings()
        return []

    def store_string(self, string: str) -> None:
        with suppress(OSError):
            home().mkdir(parents=True, exist_ok=True)
            super().store_string(printable(string))


class _Completer(Completer):
    def __init__(self, game: Game, fight: Fight) -> None:
        self._game = game
        self._fight = fight

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        *earlier, partial = document.text_before_cursor.split(" ")
        options = self._options([word for word in earlier if word], partial)
        for word in completion.starting(dict.fromkeys(options), partial):
            yield Completion(f'"{word}"' if " " in word else word, -len(partial))

    def _options(self, earlier: list[str], partial: str) -> list[str]:
        if earlier and fold(earlier[0]) == "use":
            return list(names.known())
        command, *rest = self._game.command_line([*earlier, "x"])[:-1]
        if command in ("fight", "party") and rest:
            words = [word for word in rest[1:] if word not in ("--side", "foes")]
            found = completion.for_a_step(rest[0], words, self._fight)
            return [("@" if partial.startswith("@") else "") + word for word in found]
        table = self._game.table
        for_a_roll = completion.for_a_roll(table, self._fight, partial)
        return [*for_a_roll, *([] if earlier else FIRST_WORDS), *([] if table else names.known())]
