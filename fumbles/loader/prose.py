"""Parses a table's text, once: its dice, places for rolls, and phrases for people."""

import re
from collections.abc import Collection, Iterator
from itertools import cycle, pairwise

from fumbles.dice.notation import DIE_LETTERS, bare_dice, parse_expression, parse_inline, with_sides
from fumbles.errors import NotationError
from fumbles.loader.checker import Checker
from fumbles.loader.nodes import Node, items_in
from fumbles.model.effects import TARGET, WHO
from fumbles.model.results import Inline, Part, Placed, Prose, Role, WeaponWord
from fumbles.text import fold, listed, one_line, quoted, suggestion

BRACKETED = re.compile(r"\[\[([^\[\]\n]{1,1000})\]\]")
"""Matches `[[…]]`, and captures what is inside."""

# The middle of "1d4" or "d%": a quick test of whether a text can have dice in it.
_TRACE_OF_DICE = re.compile(r"[dD][0-9%]")

# Few texts need the patterns below, so `re` is left to compile each on its first use.

# A die's letter in any language, and then its sides: "W6" or "d 20", but not the end of "and 2".
_LIKE_DICE = rf"(?i)(?<![^\W\d])[{DIE_LETTERS}z] ?[0-9%]"

_HYPHENATED_WORD = r"[\w-]+"

# What follows "the attacker" in "the attacker's weapon".
_THEIR_WEAPON = r"(?s)(['’]s )(weapon)(?![\w-])(.*)"

_LONGEST_SHOWN_IN_BRACKETS = 60


class ProseReader:
    """Reads the texts of one table that are told in an answer.

    `amounts` are the names of the table's dice and number inputs, and `roles` is its key of that
    name. Where a method takes `labels`, they are those of the rolls that the text may place.
    """

    def __init__(self, checker: Checker, amounts: Collection[str], roles: Node | None) -> None:
        self._checker = checker
        self._amounts = amounts
        self._role_keys: list[Node] = []
        self._roles_by_phrase: dict[str, str] = {}
        for key, phrases in checker.entries(roles, "'roles'"):
            self._role_keys.append(key)
            self._read_phrases(one_line(key.text), phrases)
        self._phrase_pattern = _pattern_for(self._roles_by_phrase)
        self._bare_dice: list[tuple[Node, str]] = []

    def read(self, node: Node | None, labels: Collection[str] = ()) -> str:
        """Read a node's text, and parse it."""
        return self.parsed(self._checker.prose(node), node, labels)

    def ruling(self, node: Node | None, labels: Collection[str] = ()) -> tuple[bool, str | None]:
        """Read a `ruling`: whether the whole thing is one, and otherwise its own parsed text."""
        is_whole, text = self._checker.ruling(node)
        if text:
            text = self.parsed(text, node, labels)
        return is_whole, text

    def parsed(self, text: str, node: Node | None, labels: Collection[str] = ()) -> str:
        """Parse text that was read from `node` into `Prose`, if it can hold more than words."""
        if node is None:
            return text
        if "[[" not in text and self._phrase_pattern is None:
            return text
        parts: list[Part] = []
        for piece, is_bracketed in _pieces(BRACKETED, text):
            if is_bracketed:
                parts.append(self._bracketed(piece, node, labels))
            else:
                parts += self._words_and_roles(piece)
        prose = Prose(text)
        prose.parts = tuple(
            part._replace(after=following)
            if isinstance(part, Inline) and isinstance(following, str)
            else part
            for part, following in pairwise([*filter(None, parts), ""])
        )
        return prose

    def note_bare_dice(self, text: str, node: Node | None) -> None:
        """Remember dice that stand outside `[[…]]`, for `remark_on_bare_dice`."""
        # The remark names the first, and says only whether there are more.
        if node is None or len(self._bare_dice) > 1:
            return
        if _TRACE_OF_DICE.search(text):
            self._bare_dice += [(node, written) for written, _ in bare_dice(text)]

    def remark_on_bare_dice(self) -> None:
        """Point out, once for the whole table, that dice outside `[[…]]` are not rolled."""
        if not self._bare_dice:
            return
        (node, written), *others = self._bare_dice
        unrolled = f"{written} is shown as it is written"
        if others:
            unrolled += ", and so are other dice below"
        self._checker.remark(
            node, f"{unrolled}; to have it rolled, write [[{with_sides(written)}]]"
        )

    def check_roles(self, own_roles: Collection[str]) -> None:
        """Check each key of the table's `roles`, as `check_role` does."""
        for key in self._role_keys:
            self.check_role(key, own_roles)

    def check_role(self, node: Node, own_roles: Collection[str]) -> None:
        """Check that `node` names a role that every table has, or one of `own_roles`."""
        role = self._checker.line(node)
        roles = dict.fromkeys([WHO, TARGET, *own_roles])
        if role and role not in roles:
            unknown = f"{quoted(role)} is not a role or a pick's label{suggestion(role, roles)}"
            self._checker.problem(node, f"{unknown}; use {listed(roles)}")

    def _read_phrases(self, role: str, node: Node) -> None:
        for item in items_in(node):
            phrase = self._checker.line(item).lower()
            if not phrase:
                continue
            first_role = self._roles_by_phrase.setdefault(phrase, role)
            if first_role != role:
                self._checker.problem(item, f"{quoted(phrase)} stands for two people; reword one")

    def _words_and_roles(self, text: str) -> Iterator[Part]:
        if self._phrase_pattern is None:
            yield text
            return
        role_before = None
        for piece, is_phrase in _pieces(self._phrase_pattern, text):
            role = self._roles_by_phrase.get(piece.lower())
            if is_phrase and role:
                yield Role(key=role, phrase=piece)
            elif role_before == WHO:
                yield from _with_their_weapon_marked(piece)
            else:
                yield piece
            role_before = role

    def _bracketed(self, inside: str, node: Node, labels: Collection[str]) -> Part:
        """What `[[inside]]` is: the place for a roll, dice, or else just text."""
        for label in labels:
            if fold(label) == fold(one_line(inside)):
                return Placed(label)
        try:
            expression = parse_inline(inside, self._amounts)
        except NotationError as error:
            self._checker.problem(node, error.message)
            expression = None
        if expression:
            return Inline(written=inside.strip(), expression=expression)
        if self._looks_like_dice(inside):
            shown = inside[:_LONGEST_SHOWN_IN_BRACKETS]
            unrolled = f"[[{shown}]] looks like dice, but will not be rolled; "
            self._checker.remark(node, unrolled + self._how_to_have_rolled(inside))
        return f"[[{inside}]]"

    def _looks_like_dice(self, text: str) -> bool:
        if re.search(_LIKE_DICE, text):
            return True
        return any(word in self._amounts for word in re.findall(_HYPHENATED_WORD, fold(text)))

    def _how_to_have_rolled(self, text: str) -> str:
        try:
            return f"write it as [[{parse_expression(text, self._amounts)}]]"
        except NotationError as error:
            return error.message


def _with_their_weapon_marked(words: str) -> list[str]:
    """The `words` that follow a phrase for the one who fumbled, in parts."""
    match = re.fullmatch(_THEIR_WEAPON, words)
    if match is None:
        return [words]
    possessive, weapon, rest = match.groups()
    return [possessive, WeaponWord(weapon), rest]


def _pattern_for(phrases: Collection[str]) -> re.Pattern[str] | None:
    """A pattern that captures any of `phrases` as whole words, in any case."""
    if not phrases:
        return None
    longest_first = sorted(phrases, key=len, reverse=True)
    any_phrase = "|".join(map(re.escape, longest_first))
    return re.compile(rf"(?i)(?<![\w-])({any_phrase})(?![\w-])")


def _pieces(pattern: re.Pattern[str], text: str) -> Iterator[tuple[str, bool]]:
    """Split `text` by a pattern with one group, and say of each piece whether it was captured."""
    return zip(pattern.split(text), cycle([False, True]))
