"""The line editor of `fumble play`: completion, history, and the bar with the fight."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory

from fumbles import catalog
from fumbles.catalog.home import home, store_path
from fumbles.cli import screen
from fumbles.cli.commands.fight import clear_words
from fumbles.cli.views.fight import brief
from fumbles.cli.views.layout import Piece, paragraph, plain
from fumbles.errors import StoreError
from fumbles.fight.state import Fight, state
from fumbles.fight.store import Store
from fumbles.model import Table
from fumbles.resolve.situation import vocabulary
from fumbles.text import fold, printable

_BAR_LINES = 3


def prompted_lines(table: Callable[[], Table | None], commands: Sequence[str]) -> Iterator[str]:
    """Each line that is typed, until Ctrl-D. Ctrl-C only drops the line."""
    screen.say("Type words to roll, or 'help'. Tab completes, and Ctrl-D leaves.")
    session: PromptSession[str] = PromptSession(
        history=_History(home() / "history"), complete_while_typing=False, reserve_space_for_menu=4
    )
    while True:
        current = table()
        fight, bar = _fight_and_bar()
        try:
            yield session.prompt(
                f"{current.name if current else 'fumble'}> ",
                completer=_Completer(current, fight, commands),
                bottom_toolbar=bar,
            )
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def _fight_and_bar() -> tuple[Fight, str]:
    try:
        fight = state(Store(store_path()).latest())
    except StoreError:
        return Fight(), "the stored fight cannot be read; 'status' says why"
    lines = [plain(line) for line in paragraph([Piece(brief(fight))], screen.width() - 1)]
    if len(lines) > _BAR_LINES:
        lines[_BAR_LINES - 1 :] = ["... 'status' shows the rest"]
    return fight, "\n".join(lines)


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
    def __init__(self, table: Table | None, fight: Fight, commands: Sequence[str]) -> None:
        self._commands = commands
        self._words = vocabulary(table) if table else list(catalog.known())
        self._names = [combatant.name for combatant in fight.combatants.values()]

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        *earlier, partial = document.text_before_cursor.split(" ")
        for word in self._options([word for word in earlier if word], partial):
            if fold(word).startswith(fold(partial)):
                yield Completion(f'"{word}"' if " " in word else word, -len(partial))

    def _options(self, earlier: list[str], partial: str) -> list[str]:
        command = fold(earlier[0]) if earlier else ""
        if command == "use":
            return list(catalog.known())
        if command == "clear":
            return ["@" * partial.startswith("@") + word for word in clear_words(earlier[1:])]
        if "=" in partial:
            start = partial[: max(partial.rfind("="), partial.rfind(",")) + 1]
            return [start + name for name in self._names]
        names = [f"@{name}" for name in self._names]
        return [*([] if earlier else self._commands), *self._words, *names, "target="]
