"""Text that knows which of its words are a name, a roll, dice, a link or a ruling.

>>> text = Text(Name("Bran"), " takes ", RolledValue(9), " damage.")
>>> text
'Bran takes 9 damage.'
>>> [type(part).__name__ for part in text.parts]
['Name', 'str', 'RolledValue', 'str']

A span says what its words are, and never how they look. Each kind of output has one renderer,
which walks the `runs` of a text and styles them in its own way.

As a string, a `Text` is its plain words, so JSON and pipes need no renderer, and any plain string
is a text with no spans. `Text(...)`, `+` and `joined` keep the spans. An f-string and the methods
of `str` give plain words.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, Self, TypeVar

from fumbles.dice import Dice
from fumbles.text import after_one, shortened


class Text(str):
    """Plain words and spans, in order. Each subclass is one kind of span."""

    parts: tuple[str, ...]

    def __new__(cls, *parts: str) -> Self:
        text = super().__new__(cls, "".join(parts))
        text.parts = _flattened(parts)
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
        span = super().__new__(cls, str(value))
        span.origin = origin
        return span


class LiveDice(Text):
    """Dice that are still to be rolled, in the spelling that they were `written` in."""

    dice: Dice

    def __new__(cls, dice: Dice, written: str = "") -> Self:
        span = super().__new__(cls, written or str(dice))
        span.dice = dice
        return span


class Link(Text):
    """Words that point at another table."""

    target: str

    def __new__(cls, target: str, label: str) -> Self:
        span = super().__new__(cls, label)
        span.target = target
        return span


class Ruling(Text):
    """The words that mark something as our ruling, and not the author's rule."""


class Title(Text):
    """The title of a result, or a heading."""


class CaseLabel(Text):
    """The words that say when a case applies, such as "With no shield"."""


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


Kind = TypeVar("Kind", bound=Text)


class Run(NamedTuple):
    """Plain words, and the spans that they stand in, outermost first."""

    words: str
    spans: tuple[Text, ...]

    @property
    def innermost(self) -> Text | None:
        """The span that the words directly stand in, if any."""
        if not self.spans:
            return None
        return self.spans[-1]


def parts_in(text: str) -> tuple[str, ...]:
    """The plain words and the outermost spans of any text, in order."""
    return _flattened([text])


def runs(text: str, around: tuple[Text, ...] = ()) -> Iterator[Run]:
    """Each stretch of `text` that has one look, for a renderer to style."""
    for part in parts_in(text):
        if isinstance(part, Text):
            for inner in part.parts:
                yield from runs(inner, (*around, part))
        else:
            yield Run(part, around)


def spans_of(kind: type[Kind], text: str) -> Iterator[Kind]:
    """Each span of that kind in `text`, however deep it stands."""
    if isinstance(text, kind):
        yield text
    elif isinstance(text, Text):
        for part in text.parts:
            yield from spans_of(kind, part)


def replaced(text: str, kind: type[Kind], change: Callable[[Kind], str]) -> str:
    """`text`, with what `change` makes of each span of that kind in its place."""
    if isinstance(text, kind):
        return change(text)
    if not isinstance(text, Text) or not any(spans_of(kind, text)):
        return text
    return type(text)(*(replaced(part, kind, change) for part in text.parts))


def joined(*texts: str | None, between: str = " ") -> Text:
    """The texts that are not empty, as one."""
    parts: list[str] = []
    for text in filter(None, texts):
        parts += [between, text]
    return Text(*parts[1:])


def on_one_line(text: str) -> Text:
    """`text` with single spaces between its plain words."""
    parts: list[str] = []
    for part in parts_in(text):
        if isinstance(part, Text):
            parts.append(part)
        else:
            parts.append(re.sub(r"\s+", " ", part))
    return Text(*parts)


def cut_short(text: str, most: int) -> Text:
    """`text` cut down to `most` characters, with the spans that stand before the cut."""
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
    follows_a_one = False
    for part in parts:
        if follows_a_one and not isinstance(part, Text):
            agreed.append(after_one(part))
        else:
            agreed.append(part)
        follows_a_one = isinstance(part, RolledValue) and part == "1"
    return Text(*agreed)


def _flattened(texts: Iterable[str]) -> tuple[str, ...]:
    """The parts of `texts`, with no empty one, and with plain neighbours as one string."""
    parts: list[str] = []
    for text in texts:
        if type(text) is Text:
            for part in text.parts:
                _append(parts, part)
        elif text:
            _append(parts, text)
    return tuple(parts)


def _append(parts: list[str], part: str) -> None:
    if isinstance(part, Text):
        parts.append(part)
    elif parts and not isinstance(parts[-1], Text):
        parts[-1] += part
    else:
        parts.append(str(part))
