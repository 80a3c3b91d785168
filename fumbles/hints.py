"""The options and commands that a message names as its fix.

A program, a shell and the prompt each spell them differently. So a message holds them as spans,
which read as a program would write them until `for_shell` or `for_prompt` spells them anew.
"""

from typing import Self

from fumbles.spans import Text, replaced


class Option(Text):
    """An option: `die='2d6'` in a program, and `--die 2d6` on a command line.

    The `value` is True for a flag, and None where only the option's name is meant.
    """

    name: str
    value: str | int | None

    def __new__(cls, name: str, value: str | int | None = None) -> Self:
        argument = name.replace("-", "_") + "="
        if value is not None:
            argument += repr(value)
        span = super().__new__(cls, argument)
        span.name = name
        span.value = value
        return span

    def on_a_command_line(self) -> str:
        """The option as it is typed in a shell or at the prompt."""
        if self.value is None or self.value is True:
            return f"--{self.name}"
        return f"--{self.name} {self.value}"


class Command(Text):
    """A command: `fumble fight undo` in a shell, and just `undo` at the prompt."""

    words: str

    def __new__(cls, words: str) -> Self:
        span = super().__new__(cls, f"fumble {words}")
        span.words = words
        return span

    def at_the_prompt(self) -> str:
        """The command in the prompt's shorter words."""
        if self.words == "fight":
            return "status"
        return self.words.removeprefix("fight ").removeprefix("show-")


def for_shell(text: str) -> str:
    """`text`, with its hints as they are typed in a shell."""
    text = replaced(text, Option, Option.on_a_command_line)
    return replaced(text, Command, str)


def for_prompt(text: str) -> str:
    """`text`, with its hints as they are typed at the prompt."""
    text = replaced(text, Option, Option.on_a_command_line)
    return replaced(text, Command, Command.at_the_prompt)
