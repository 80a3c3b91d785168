"""Reads effects, and checks each mention of one."""

from collections.abc import Collection

from fumbles.loader import keys
from fumbles.loader.checker import Checker, Fields
from fumbles.loader.inputs import Inputs
from fumbles.loader.nodes import Node, Text
from fumbles.model import LIFETIMES, TARGET, WHO, Effect, Lifetime
from fumbles.model.read_only import ReadOnly
from fumbles.text import fold, one_line, quoted


class Effects:
    """`by_name` has the first effect of each name."""

    def __init__(self, checker: Checker, inputs: Inputs) -> None:
        self._checker = checker
        self._inputs = inputs
        self._mentions: list[Node] = []
        self._bearers: list[Node] = []
        self.by_name: dict[str, Effect] = {}

    def read(self, node: Node, labels: Collection[str]) -> Effect:
        checker, texts = self._checker, self._inputs.texts
        fields = checker.fields(node, "an effect", keys.EFFECT, required=["name"])
        name = checker.word(fields.get("name"))
        if name.startswith("no-"):
            meaning = f"'needs: {name}' would mean that there is no effect {quoted(name[3:])}"
            advice = f"name it like out-of-{name[3:]} or {name[3:]}-lost"
            checker.problem(
                fields["name"], f"an effect cannot start with 'no-', as {meaning}; {advice}"
            )
        totals = checker.entries(fields.get("totals"), "'totals'")
        self._bearers += [fields["on"]] if "on" in fields else []
        on, note = one_line(checker.text(fields.get("on"))), fields.get("note")
        effect = Effect(
            name=name,
            until=self._lifetime(fields),
            totals=ReadOnly(
                (one_line(checker.text(k)), checker.integer(n) or 0) for k, n in totals
            ),
            stacks=checker.flag(fields.get("stacks")),
            per_target=bool(checker.one_of(fields.get("per"), [TARGET], "what 'per' takes")),
            implies=self._inputs.facts(fields.get("implies")),
            note=texts.parsed(checker.title(note) or "", note, labels) or None,
            rounds=self._inputs.expression(fields.get("rounds")),
            on=None if on in ("", WHO) else on,
            each_round=texts.prose(fields.get("each-round"), labels) or None,
            ends_when=checker.title(fields.get("ends-when")),
        )
        rounds = effect.rounds and effect.rounds.given({})
        if rounds and rounds.highest < 0:
            checker.problem(fields["rounds"], f"nothing lasts {rounds} rounds; write 0 or more")
        self.by_name.setdefault(name, effect)
        return effect

    def mention(self, node: Node) -> str:
        """The name of an effect, to be checked once every effect has been read."""
        self._mentions.append(node)
        return self._checker.word(node)

    def finish(self, picks: Collection[str]) -> None:
        for node in self._mentions:
            self._checker.one_of(node, self.by_name, "an effect that this table leaves")
        for node in self._bearers:
            self._inputs.texts.check_role(node, picks)

    def _lifetime(self, fields: Fields) -> Lifetime:
        node = fields.get("until")
        if "rounds" in fields:
            if node and fold(_text(node)) != "rounds":
                self._checker.problem(node, "'rounds' already says when this ends; keep one")
            return "rounds"
        if node and "turn" in fold(_text(node)):
            self._checker.problem(
                node,
                "fumble counts rounds, not each person's turn; the nearest is next-round, which "
                "lasts to the end of the whole next round, so a little past that person's turn",
            )
            return "next-round"
        until = self._checker.one_of(node, LIFETIMES, "a lifetime")
        return until if until in LIFETIMES else "cleared"


def _text(node: Node) -> str:
    return node.text if isinstance(node, Text) else ""
