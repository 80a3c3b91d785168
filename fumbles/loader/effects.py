"""Reads effects, and checks each mention of one.

To add a key to an effect, list it in `keys.EFFECT` and give it a line in `Effects.read`.
"""

from collections.abc import Collection

from fumbles.loader import keys
from fumbles.loader.checker import Checker, Fields
from fumbles.loader.inputs import Inputs
from fumbles.loader.nodes import Node, Pairs, Scalar, text_of
from fumbles.loader.prose import duration_in
from fumbles.model import LIFETIMES, TARGET, WEAPON, WHO, Effect, Lifetime
from fumbles.model.read_only import ReadOnly
from fumbles.text import fold, quoted

_NO_TURNS = (
    "fumble counts rounds, not each person's turn; the nearest is next-round, which "
    "lasts to the end of the whole next round, so a little past that person's turn"
)


class Effects:
    """Reads the effects of one table. `by_name` has the first effect of each name."""

    def __init__(self, checker: Checker, inputs: Inputs) -> None:
        self.by_name: dict[str, Effect] = {}
        self._checker = checker
        self._inputs = inputs
        self._prose = inputs.prose
        self._mentions: list[Node] = []
        self._mentions_of_the_targets: list[Node] = []
        self._bearers: list[Node] = []

    def read(self, node: Node, labels: Collection[str]) -> Effect:
        """Read one effect. `labels` are those of its clause's rolls, which its text may place."""
        checker = self._checker
        fields = checker.fields(node, "an effect", keys.EFFECT, required=["name"])
        name = self._name(fields.get("name"))
        totals = checker.entries(fields.get("totals"), "'totals'")
        effect = Effect(
            name=name,
            on=self._bearer(fields.get("on")),
            until=self._lifetime(fields),
            totals=self._totals(totals),
            stacks=checker.flag(fields.get("stacks")),
            per_target=self._is_per_target(fields.get("per")),
            implies=self._inputs.facts(fields.get("implies")),
            note=self._note(fields.get("note"), labels),
            rounds=self._inputs.expression(fields.get("rounds")),
            each_round=self._prose.read(fields.get("each-round"), labels) or None,
            ends_when=checker.title(fields.get("ends-when")),
            fades=checker.flag(fields.get("fades")),
        )
        self._check_rounds(effect, fields)
        if effect.fades and effect.until == "mended":
            checker.problem(fields["fades"], "what lasts until it is mended cannot fade; keep one")
        self.by_name.setdefault(name, effect)
        return effect

    def suggested_by(self, text: str, title: str | None, result_id: str) -> Effect | None:
        """Make the effect that a clause's text suggests, with words such as "for 3 rounds"."""
        duration = duration_in(text, title, result_id, self._inputs.amounts)
        if duration is None:
            return None
        return Effect(name=duration.name, until="rounds", note=text, rounds=duration.rounds)

    def mention(self, node: Node) -> str:
        """Read the name of an effect, which `check_references` will look for."""
        self._mentions.append(node)
        return self._checker.word(node)

    def ended(self, node: Node | None) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Read a clause's `ends`: the effects of the one who fumbled, and then the target's."""
        checker = self._checker
        own = []
        the_targets = []
        for item in checker.items(node):
            if not isinstance(item, Pairs):
                own.append(self.mention(item))
                continue
            fields = checker.fields(item, "an effect to end", keys.END, required=["name"])
            role = checker.one_of(fields.get("on"), (WHO, WEAPON, TARGET), "what 'on' takes here")
            if "name" not in fields:
                continue
            if role == TARGET:
                self._mentions_of_the_targets.append(fields["name"])
                the_targets.append(checker.word(fields["name"]))
            else:
                own.append(self.mention(fields["name"]))
        return tuple(own), tuple(the_targets)

    def check_references(self, pick_labels: Collection[str]) -> None:
        """Check each effect that was mentioned, and each role that an effect falls on.

        Call this once every result has been read.
        """
        for node in self._mentions:
            self._checker.one_of(node, self.by_name, "an effect that this table leaves")
        inputs = self._inputs.by_name.values()
        states = [*self.by_name, *(each.name for each in inputs if each.is_fact)]
        for node in self._mentions_of_the_targets:
            self._checker.one_of(node, states, "an effect or a fact of this table")
        for node in self._bearers:
            self._prose.check_role(node, [WEAPON, *pick_labels])

    def _name(self, node: Node | None) -> str:
        name = self._checker.word(node)
        if node and name.startswith("no-"):
            denied = name.removeprefix("no-")
            meaning = f"'needs: {name}' would mean that there is no effect {quoted(denied)}"
            fault = f"an effect cannot start with 'no-', as {meaning}"
            self._checker.problem(node, f"{fault}; name it like out-of-{denied} or {denied}-lost")
        return name

    def _bearer(self, node: Node | None) -> str | None:
        """The role that an effect falls on, or None for the one who fumbled."""
        if node is None:
            return None
        self._bearers.append(node)
        role = self._checker.line(node)
        if not role or role == WHO:
            return None
        return role

    def _lifetime(self, fields: Fields) -> Lifetime:
        node = fields.get("until")
        written = fold(text_of(node))
        if "rounds" in fields:
            if node and written != "rounds":
                self._checker.problem(node, "'rounds' already says when this ends; keep one")
            return "rounds"
        if node and "turn" in written:
            self._checker.problem(node, _NO_TURNS)
            return "next-round"
        until = self._checker.one_of(node, LIFETIMES, "a lifetime")
        if until in LIFETIMES:
            return until
        return "cleared"

    def _totals(self, entries: list[tuple[Scalar, Node]]) -> ReadOnly[str, int]:
        totals = {}
        for key, value in entries:
            name = self._checker.line(key)
            totals[name] = self._checker.integer(value) or 0
        return ReadOnly(totals)

    def _is_per_target(self, node: Node | None) -> bool:
        return self._checker.one_of(node, [TARGET], "what 'per' takes") == TARGET

    def _note(self, node: Node | None, labels: Collection[str]) -> str | None:
        note = self._checker.title(node)
        if note is None:
            return None
        return self._prose.parsed(note, node, labels)

    def _check_rounds(self, effect: Effect, fields: Fields) -> None:
        if effect.rounds is None:
            return
        rounds = effect.rounds.given({})
        if rounds and rounds.highest < 0:
            message = f"nothing lasts {rounds} rounds; write 0 or more"
            self._checker.problem(fields["rounds"], message)
