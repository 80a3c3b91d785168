"""Parses a table's text, once: the dice in it, the places for rolls, and the phrases for people."""

import re
from collections.abc import Collection, Iterator

from fumbles.dice.expressions import Expression
from fumbles.dice.notation import DIE_LETTERS, bare_dice, parse_expression, parse_inline
from fumbles.errors import NotationError
from fumbles.loader.checker import Checker
from fumbles.loader.nodes import Node
from fumbles.model import TARGET, WHO
from fumbles.model.prose import Inline, Part, Placed, Prose, Role
from fumbles.text import fold, listed, one_line, quoted, slug, suggestion

BRACKETED = re.compile(r"\[\[([^\[\]\n]{1,1000})\]\]")

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_FILLERS = ("you", "youre", "your", "the", "a", "an")
_DURATION = (
    r"(?i)\b(?:for|duration:|lasts) (?:the next |another )?"
    r"(?:\[\[([^\[\]]{1,100})\]\]|(\w{1,9}(?: ?[+-] ?\w{1,9})?)) (?:more |full |combat )?rounds?\b"
)
_LIKE_DICE = rf"(?i)(?<![^\W\d])[{DIE_LETTERS}z] ?[0-9%]"


class Texts:
    """`amounts` are the names of the table's dice and number inputs, and `node` is its `roles`."""

    def __init__(self, checker: Checker, amounts: Collection[str], node: Node | None) -> None:
        self._checker = checker
        self._amounts = amounts
        self._roles = checker.entries(node, "'roles'")
        self._phrases: dict[str, str] = {}
        self._bare: list[tuple[Node, str]] = []
        for key, value in self._roles:
            for item in checker.items(value):
                role, phrase = one_line(key.text), one_line(checker.text(item)).lower()
                if phrase and self._phrases.setdefault(phrase, role) != role:
                    checker.problem(item, f"{quoted(phrase)} stands for two people; reword one")
        longest_first = sorted(self._phrases, key=len, reverse=True)
        pattern = rf"(?i)(?<![\w-])({'|'.join(map(re.escape, longest_first))})(?![\w-])"
        self._role_pattern = re.compile(pattern) if longest_first else None

    def prose(self, node: Node | None, labels: Collection[str] = ()) -> str:
        """Text that is told in an answer. `labels` are those of the rolls that it may place."""
        return self.parsed(self._checker.prose(node), node, labels)

    def ruling(self, node: Node | None, labels: Collection[str] = ()) -> tuple[bool, str | None]:
        whole, text = self._checker.ruling(node)
        return whole, text and self.parsed(text, node, labels)

    def parsed(self, text: str, node: Node | None, labels: Collection[str] = ()) -> str:
        if node is None or not ("[[" in text or self._role_pattern):
            return text
        parts: list[Part] = []
        for index, piece in enumerate(BRACKETED.split(text)):
            parts += [self._bracketed(piece, node, labels)] if index % 2 else self._people(piece)
        prose = Prose(text)
        prose.parts = tuple(part for part in parts if part != "")
        return prose

    def note_bare_dice(self, text: str, node: Node | None) -> None:
        if node and len(self._bare) < 2 and re.search(r"[dD][0-9%]", text):
            self._bare += [(node, written) for written, _ in bare_dice(text)]

    def check_role(self, node: Node, labels: Collection[str]) -> None:
        role, roles = one_line(self._checker.text(node)), dict.fromkeys([WHO, TARGET, *labels])
        if role and role not in roles:
            unknown = f"{quoted(role)} is not a role or a pick's label{suggestion(role, roles)}"
            self._checker.problem(node, f"{unknown}; use {listed(roles)}")

    def finish(self, picks: Collection[str], names_inputs: Collection[str]) -> None:
        """Check what could only be checked once every result had been read."""
        for key, _ in self._roles:
            self.check_role(key, [*picks, *names_inputs])
        for node, written in self._bare[:1]:
            more = ", and so are other dice below" if len(self._bare) > 1 else ""
            advice = f"to have it rolled, write [[{written}]]"
            self._checker.remark(node, f"{written} is shown as it is written{more}; {advice}")

    def _bracketed(self, inside: str, node: Node, labels: Collection[str]) -> Part:
        for label in labels:
            if fold(label) == fold(one_line(inside)):
                return Placed(label)
        try:
            if expression := parse_inline(inside, self._amounts):
                return Inline(inside.strip(), expression)
        except NotationError as error:
            self._checker.problem(node, str(error))
        words = set(re.findall(r"[\w-]+", fold(inside)))
        if re.search(_LIKE_DICE, inside) or not words.isdisjoint(self._amounts):
            unrolled = f"[[{inside[:60]}]] looks like dice, but will not be rolled"
            self._checker.remark(node, f"{unrolled}; {self._why_not(inside)}")
        return f"[[{inside}]]"

    def _why_not(self, inside: str) -> str:
        try:
            return f"write it as [[{parse_expression(inside, self._amounts)}]]"
        except NotationError as error:
            return str(error)

    def _people(self, text: str) -> Iterator[Part]:
        pieces = self._role_pattern.split(text) if self._role_pattern else [text]
        for index, piece in enumerate(pieces):
            role = self._phrases.get(piece.lower()) if index % 2 else None
            yield Role(role, piece) if role else piece


def duration_in(
    text: str, title: str | None, row: str, amounts: Collection[str] = ()
) -> tuple[str, Expression] | None:
    """The effect that words such as "dazed for 1d4 rounds" speak of: its name, and its rounds."""
    match = re.search(_DURATION, text) if "round" in text.lower() else None
    if not match:
        return None
    count = fold(match[1] or match[2])
    count = "1" if count == "a" else str(_NUMBERS.index(count) + 1) if count in _NUMBERS else count
    try:
        rounds = parse_expression(count, amounts)
    except NotationError:
        return None
    name = slug(title or "") or _name_in(text[: match.start()]) or f"row-{slug(row)}"
    return (name if name[0].isalpha() and not name.startswith("no-") else f"has-{name}"), rounds


def _name_in(lead: str) -> str:
    """`dazed` from "You are dazed", but `ally-is-blinded` where it befalls someone else."""
    clause = re.split(r"(?i)[.!?;,] |\b(?:and|but) ", BRACKETED.sub("", lead[-200:]).strip(" ."))[
        -1
    ]
    words = [word for word in slug(clause).split("-") if word and word not in _FILLERS]
    while words[:1] in (["is"], ["are"], ["attacker"]):
        words.pop(0)
    return "-".join(words[-4:])
