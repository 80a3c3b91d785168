"""Text that knows which of its words are a name, a roll, dice, a link or a ruling.

>>> text = Text(Name("Bran"), " takes ", RolledValue(9), " damage.")
>>> text
'Bran takes 9 damage.'
>>> [type(part).__name__ for part in text.parts]
['Name', 'str', 'RolledValue', 'str']

A mark says what its words are, and never how they look. Each kind of output has one renderer,
which walks the `runs` of a text and styles them in its own way.

As a string, a `Text` is its plain words, so JSON and pipes need no renderer, and any plain string
is a text with no marks. `Text(...)`, `+` and `joined` keep the marks. An f-string and the methods
of `str` give plain words.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple, Self, TypeVar

from fumbles.dice.dice import Dice
from fumbles.text import after_one, as_typed, shortened


class Text(str):
    """Plain words and marks, in order. Each subclass is one kind of mark."""

    parts: tuple[str, ...]

    def __new__(cls, *parts: str) -> Self:
        text = super().__new__(cls, "".join(parts))
        flat: list[str] = []
        for part in chain.from_iterable(map(parts_in, parts)):
            if flat and not isinstance(part, Text) and not isinstance(flat[-1], Text):
                flat[-1] += part
            else:
                flat.append(part)
        text.parts = tuple(flat)
        return text

    def __add__(self, other: str) -> "Text":
        return Text(self, other)

    def __radd__(self, other: str) -> "Text":
        return Text(other, self)

    def __reduce__(self) -> tuple[Any, ...]:
        # The kinds take different arguments, so a copy is made without calling any of them.
        return str.__new__, (type(self), str(self)), vars(self)


class Name(Text):
    """Someone's name, which follows them if they are renamed."""


class RolledValue(Text):
    """What a roll came to. `origin` says how, such as `d8+3`, where the text should show that."""

    origin: str

    def __new__(cls, value: int | str, origin: str = "") -> Self:
        mark = super().__new__(cls, str(value))
        mark.origin = origin
        return mark


class LiveDice(Text):
    """Dice that are still to be rolled, in the spelling that they were `written` in."""

    dice: Dice

    def __new__(cls, dice: Dice, written: str = "") -> Self:
        mark = super().__new__(cls, written or str(dice))
        mark.dice = dice
        return mark


class Link(Text):
    """Words that point at another table."""

    target: str

    def __new__(cls, target: str, label: str) -> Self:
        mark = super().__new__(cls, label)
        mark.target = target
        return mark


class Ruling(Text):
    """The words that mark something as our ruling, and not the author's rule."""


class Title(Text):
    """The title of a result, or a heading."""


class CaseLabel(Text):
    """The words that say when a case applies, such as "With no shield"."""


class Passed(Text):
    """The words that say that a save succeeded."""


class Failed(Text):
    """The words that say that it did not."""


class Aside(Text):
    """A detail that need not be read aloud."""


class Key(Text):
    """What a line or a row is looked up by."""


class Totals(Text):
    """What someone's effects add up to, such as "attack -2"."""


class Notice(Text):
    """News that must not be missed, such as that a step was taken back."""


class Bar(Text):
    """A chance, drawn as a bar."""


Mark = TypeVar("Mark", bound=Text)


class Run(NamedTuple):
    """Plain words, and the marks that they stand in, outermost first."""

    words: str
    marks: tuple[Text, ...]

    @property
    def innermost(self) -> Text | None:
        return self.marks[-1] if self.marks else None


def parts_in(text: str) -> tuple[str, ...]:
    """The plain words and the outermost marks of any text, in order."""
    if type(text) is Text:
        return text.parts
    if not text:
        return ()
    return (text if isinstance(text, Text) else str(text),)


def runs(text: str, around: tuple[Text, ...] = ()) -> Iterator[Run]:
    """Each stretch of `text` that has one look, for a renderer to style."""
    for part in parts_in(text):
        if isinstance(part, Text):
            for inner in part.parts:
                yield from runs(inner, (*around, part))
        else:
            yield Run(part, around)


def marks_of(kind: type[Mark], text: str) -> Iterator[Mark]:
    """Each mark of that kind in `text`, however deep it stands."""
    if isinstance(text, kind):
        yield text
    elif isinstance(text, Text):
        for part in text.parts:
            yield from marks_of(kind, part)


def replaced(text: str, kind: type[Mark], change: Callable[[Mark], str]) -> str:
    """`text`, with what `change` makes of each mark of that kind in its place."""
    if isinstance(text, kind):
        return change(text)
    if not isinstance(text, Text) or not any(marks_of(kind, text)):
        return text
    return type(text)(*(replaced(part, kind, change) for part in text.parts))


def without_asides(text: str) -> str:
    return replaced(text, Aside, lambda _: "")


def without_marks(value: Any) -> Any:
    """Dicts and lists as they are, but with a plain string for each text."""
    if isinstance(value, dict):
        return {key: without_marks(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(without_marks, value))
    return str(value) if isinstance(value, Text) else value


def joined(*texts: str | None, between: str = " ") -> Text:
    """The texts that are not empty, as one."""
    parts: list[str] = []
    for text in filter(None, texts):
        parts += [between, text]
    return Text(*parts[1:])


def on_one_line(text: str) -> Text:
    parts = parts_in(text)
    return Text(*(part if isinstance(part, Text) else re.sub(r"\s+", " ", part) for part in parts))


def cut_short(text: str, most: int) -> Text:
    """`text` cut down to `most` characters, with the marks that stand before the cut."""
    rest = shortened(str(text), most)
    whole_parts = []
    for part in parts_in(text):
        if not rest.startswith(part):
            break
        whole_parts.append(part)
        rest = rest.removeprefix(part)
    return Text(*whole_parts, rest)


def agreeing(parts: Iterable[str]) -> Text:
    """`parts` as one text, where a unit agrees with the roll before it: 1 round, but 2 rounds."""
    agreed = []
    for before, part in pairwise(["", *parts]):
        follows_a_one = isinstance(before, RolledValue) and before == "1"
        agreed.append(after_one(part) if follows_a_one and not isinstance(part, Text) else part)
    return Text(*agreed)


class Option(Text):
    """An option that a message names: `die='2d6'` in a program, and `--die 2d6` in a command.

    The `value` is True for a flag, and None where only the option's name is meant.
    """

    typed: str

    def __new__(cls, name: str, value: str | int | None = None) -> Self:
        argument = name.replace("-", "_") + "=" + ("" if value is None else repr(value))
        mark = super().__new__(cls, argument)
        mark.typed = "--" + name.replace("_", "-")
        if value is not None and value is not True:
            mark.typed += " " + as_typed(str(value))
        return mark


class Command(Text):
    """A command that a message names: `fumble fight undo`, or just `undo` at the prompt."""

    at_the_prompt: str

    def __new__(cls, words: str) -> Self:
        mark = super().__new__(cls, f"fumble {words}")
        short = words.removeprefix("fight ").removeprefix("show-")
        mark.at_the_prompt = "status" if words == "fight" else short
        return mark


def for_shell(text: str) -> str:
    """`text`, with its options and commands as they are typed in a shell."""
    return replaced(replaced(text, Option, lambda option: option.typed), Command, str)


def for_prompt(text: str) -> str:
    return for_shell(replaced(text, Command, lambda command: command.at_the_prompt))
