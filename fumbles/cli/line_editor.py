"""The line editor of `fumble play`: completion, history, and the bar with the fight."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from click.shell_completion import ShellComplete
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from rich.text import Text

from fumbles.catalog import campaigns
from fumbles.catalog.names import home
from fumbles.cli import terminal
from fumbles.cli.drawing import console
from fumbles.cli.prompt import Prompt, split
from fumbles.errors import NoHomeError, StoreError
from fumbles.model.tables import Table
from fumbles.text import as_typed, printable, starting
from fumbles.wording.fights import summary

_BAR_LINES = 3
_MENU_LINES = 4


def typed_lines(prompt: Prompt) -> Iterator[str]:
    """Each line that is typed, until Ctrl-D. Ctrl-C only drops the line."""
    prompt.screen.say("Type words to roll, or 'help'. Tab completes, and Ctrl-D leaves.")
    editor: PromptSession[str] = PromptSession(
        history=_history(),
        completer=_Completer(prompt),
        complete_while_typing=False,
        reserve_space_for_menu=_MENU_LINES,
    )
    while True:
        try:
            yield editor.prompt(_lead(prompt), bottom_toolbar=_bar(prompt))
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def _lead(prompt: Prompt) -> str:
    """Such as `keep · wall> `. Someone who has never started a campaign is not shown one."""
    table = _in_use(prompt.table) if prompt.table else "fumble"
    if prompt.campaign is None or {prompt.campaign, *campaigns.known()} == {campaigns.DEFAULT}:
        return f"{table}> "
    return f"{prompt.campaign} · {table}> "


def _in_use(table: Table) -> str:
    """A table's name, and the part of its file where one was picked. A title beats a number."""
    picked = table.source and table.source.table
    part = table.title if picked and picked.isdecimal() and table.title != table.name else picked
    return f"{table.name}#{part}" if part else table.name


def _bar(prompt: Prompt) -> str:
    try:
        fight = prompt.tracker().fight()
    except StoreError:
        return "no fight can be read; 'status' says why"
    width = terminal.width() - 1
    lines = [line.plain for line in Text(summary(fight)).wrap(console(width), width)]
    if len(lines) > _BAR_LINES:
        lines = [*lines[: _BAR_LINES - 1], "... 'status' shows the rest"]
    return "\n".join(lines)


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
    """Offers what a shell would for the command that the line stands for."""

    def __init__(self, prompt: Prompt) -> None:
        self._prompt = prompt

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        line, _, partial = document.text_before_cursor.rpartition(" ")
        earlier = split(line)
        command, arguments = self._prompt.in_a_shell([*earlier, partial] if earlier else [])
        shell = ShellComplete(command, {"obj": self._prompt}, "fumble", "")
        items = shell.get_completions(arguments[:-1] if earlier else arguments, partial)
        words = [item.value for item in items if item.type == "plain"]
        words += [] if earlier else starting(self._prompt.first_words, partial)
        for word in dict.fromkeys(words):
            yield Completion(as_typed(word), start_position=-len(partial))
