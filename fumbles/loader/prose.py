"""Parses a table's text, once: its dice, places for rolls, and phrases for people."""

import re
from collections.abc import Collection

from fumbles.dice.notation import (
    Formula,
    as_die,
    bare_dice,
    parse_expression,
    parse_inline,
    with_sides,
)
from fumbles.errors import NotationError
from fumbles.loader.checker import Checker
from fumbles.loader.nodes import Node, items_in
from fumbles.model.effects import WHO
from fumbles.model.prose import Inline, Part, Placed, Prose, Role, WeaponWord
from fumbles.text import fold, one_line, quoted

BRACKETED = re.compile(r"\[\[([^\[\]\n]{1,1000})\]\]")
"""Matches `[[…]]`, and captures what is inside."""

# What follows "the attacker" in "the attacker's weapon".
_THEIR_WEAPON = r"(?s)(['’]s )(weapon)(?![\w-])(.*)"
_LONGEST_SHOWN = 60


class ProseReader:
    """Reads the texts of one table that are told in an answer.

    `amounts` are the names of the table's dice and number inputs, and `roles` is its key of that
    name. Where a method takes `labels`, they are those of the rolls that the text may place.
    """

    def __init__(self, checker: Checker, amounts: Collection[str], roles: Node | None) -> None:
        self._checker = checker
        self._amounts = amounts
        self._bare_dice: list[tuple[Node, str]] = []
        self._roles: dict[str, str] = {}
        for key, phrases in checker.entries(roles, "'roles'"):
            role = one_line(key.text)
            for item in items_in(phrases):
                phrase = checker.line(item).lower()
                if phrase and self._roles.setdefault(phrase, role) != role:
                    checker.problem(item, f"{quoted(phrase)} stands for two people; reword one")
        any_phrase = "|".join(map(re.escape, sorted(self._roles, key=len, reverse=True)))
        self._phrases = re.compile(rf"(?i)(?<![\w-])({any_phrase})(?![\w-])")

    def text(self, node: Node, labels: Collection[str] = ()) -> str:
        return self.parsed(self._checker.prose(node), node, labels) or ""

    def line(self, node: Node, labels: Collection[str]) -> str | None:
        return self.parsed(self._checker.title(node), node, labels)

    def title(self, node: Node) -> str | None:
        title = self._checker.title(node)
        if bracketed := BRACKETED.search(title or ""):
            shown = bracketed[1][:_LONGEST_SHOWN]
            self._checker.remark(node, f"[[{shown}]] will not be rolled; move it into the text")
        return title

    def ruling(self, node: Node, labels: Collection[str] = ()) -> tuple[bool, str | None]:
        is_whole, text = self._checker.ruling(node)
        return is_whole, self.parsed(text, node, labels)

    def parsed(self, text: str | None, node: Node, labels: Collection[str] = ()) -> str | None:
        """Parse text that was read from `node` into `Prose`, if it can hold more than words."""
        if not text or ("[[" not in text and not self._roles):
            return text
        first, *pieces = BRACKETED.split(text)
        parts = self._words_and_roles(first)
        for inside, words in zip(pieces[::2], pieces[1::2], strict=True):
            following = self._words_and_roles(words)
            parts += [self._bracketed(inside, str(following[0]), node, labels), *following]
        prose = Prose(text)
        prose.parts = tuple(filter(None, parts))
        return prose

    def note_bare_dice(self, text: str, node: Node) -> None:
        """Remember dice that stand outside `[[…]]`, for `remark_on_bare_dice`."""
        # The remark names the first, and says only whether there are more.
        if len(self._bare_dice) < 2:
            self._bare_dice += [(node, written) for written, _ in bare_dice(text)]

    def remark_on_bare_dice(self) -> None:
        """Point out, once for the whole table, that dice outside `[[…]]` are not rolled."""
        if self._bare_dice:
            (node, written), *others = self._bare_dice
            more = ", and so are other dice below" if others else ""
            advice = f"to have it rolled, write [[{with_sides(written)}]]"
            self._checker.remark(node, f"{written} is shown as it is written{more}; {advice}")

    def _words_and_roles(self, text: str) -> list[Part]:
        first, *pieces = self._phrases.split(text) if self._roles else [text]
        parts: list[Part] = [first]
        for phrase, words in zip(pieces[::2], pieces[1::2], strict=True):
            role = self._roles.get(phrase.lower())
            parts.append(Role(role, phrase) if role else phrase)
            theirs = re.fullmatch(_THEIR_WEAPON, words) if role == WHO else None
            parts += [theirs[1], WeaponWord(theirs[2]), theirs[3]] if theirs else [words]
        return parts

    def _bracketed(self, inside: str, after: str, node: Node, labels: Collection[str]) -> Part:
        """What `[[inside]]` is: the place for a roll, dice, or else just text."""
        for label in labels:
            if fold(label) == fold(one_line(inside)):
                return Placed(label, after)
        try:
            if expression := parse_inline(inside, self._amounts):
                return Inline(inside.strip(), expression, after)
        except NotationError as error:
            self._checker.problem(node, error.message)
        try:
            meant = parse_expression(inside, self._amounts)
            advice = f"write it as [[{meant if isinstance(meant, Formula) else as_die(meant)}]]"
        except NotationError as error:
            advice = error.message
        self._checker.remark(node, f"[[{inside[:_LONGEST_SHOWN]}]] will not be rolled; {advice}")
        return f"[[{inside}]]"
