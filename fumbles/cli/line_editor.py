"""The line editor of `fumble play`: completion, history, and the bar with the fight."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from rich.text import Text

from fumbles.catalog import campaigns, names
from fumbles.catalog.folders import home
from fumbles.cli import terminal
from fumbles.cli.drawing import console
from fumbles.cli.game import Game
from fumbles.errors import NoHomeError, StoreError
from fumbles.fight.state import Fight
from fumbles.session import grammar, offers
from fumbles.text import fold, printable, starting
from fumbles.wording.fights import summary
from fumbles.wording.phrases import as_typed

_BAR_LINES = 3
_MENU_LINES = 4


def typed_lines(game: Game) -> Iterator[str]:
    """Each line that is typed, until Ctrl-D. Ctrl-C only drops the line."""
    game.seat().screen.say("Type words to roll, or 'help'. Tab completes, and Ctrl-D leaves.")
    editor: PromptSession[str] = PromptSession(
        history=_history(), complete_while_typing=False, reserve_space_for_menu=_MENU_LINES
    )
    while True:
        try:
            fight, bar = _fight_and_bar(game)
            completer = _Completer(game, fight)
            yield editor.prompt(_prompt(game), completer=completer, bottom_toolbar=bar)
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def _prompt(game: Game) -> str:
    """Such as `keep · wall> `. Someone who has never started a campaign is not shown one."""
    table = game.table.name if game.table else "fumble"
    if game.campaign is None or {game.campaign, *campaigns.known()} == {campaigns.DEFAULT}:
        return f"{table}> "
    return f"{game.campaign} · {table}> "


def _fight_and_bar(game: Game) -> tuple[Fight, str]:
    try:
        with game.seat().session.store().visit() as visit:
            fight = visit.fight()
    except StoreError:
        return Fight(), "no fight can be read; 'status' says why"
    width = terminal.width() - 1
    lines = [line.plain for line in Text(summary(fight)).wrap(console(width), width)]
    if len(lines) > _BAR_LINES:
        lines = [*lines[: _BAR_LINES - 1], "... 'status' shows the rest"]
    return fight, "\n".join(lines)


def _history() -> History:
    try:
        return _History(home() / "history")
    except NoHomeError:
        return InMemoryHistory()


class _History(FileHistory):
    """History is a comfort, so a disk that refuses it must not stop the game."""

    def load_history_strings(self) -> Iterable[str]:
        """The lines of earlier evenings, if they can be read."""
        try:
            return super().load_history_strings()
        except OSError:
            return []

    def store_string(self, string: str) -> None:
        """Keep a line for later evenings, if it can be written."""
        with suppress(OSError):
            home().mkdir(parents=True, exist_ok=True)
            super().store_string(printable(string))


class _Completer(Completer):
    """Offers what can come next in a line, from the table in use and the fight as it stands."""

    def __init__(self, game: Game, fight: Fight) -> None:
        self._game = game
        self._fight = fight

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        """The words that the one before the cursor is the start of."""
        *earlier, partial = document.text_before_cursor.split(" ")
        options = self._options([word for word in earlier if word], partial)
        for word in starting(dict.fromkeys(options), partial):
            yield Completion(as_typed(word), start_position=-len(partial))

    def _options(self, earlier: Sequence[str], partial: str) -> list[str]:
        if earlier and fold(earlier[0]) == "use":
            return list(names.known())
        if earlier and fold(earlier[0]) == "campaign":
            return offers.campaign_names()
        table = self._game.table
        step = grammar.step_being_typed(earlier, table)
        if step:
            words = offers.for_a_step(step.name, step.words, self._fight, self._game.seat().session)
            return offers.like(partial, words)
        options = offers.for_a_roll(table, self._fight.names, partial)
        if not earlier:
            options += grammar.FIRST_WORDS
        if table is None:
            options += names.known()
        return options
