"""Reads effects, and checks each mention of one.

To add a key to an effect, list it in `keys.EFFECT` and give it a line in `Effects.read`.
"""

from collections.abc import Collection

from fumbles.dice.notation import Expression
from fumbles.errors import NotationError
from fumbles.loader import keys
from fumbles.loader.checker import Checker, Fields
from fumbles.loader.goals import read_goal
from fumbles.loader.inputs import Inputs
from fumbles.loader.nodes import Node, Pairs, Scalar, items_in, text_of, value_in
from fumbles.model.effects import (
    LIFETIMES,
    TARGET,
    WEAPON,
    WHO,
    Effect,
    EndingSave,
    Lifetime,
    Time,
    parse_time,
)
from fumbles.model.read_only import ReadOnly
from fumbles.text import fold, quoted, short_title, slug

_KEYS_THAT_COUNT: dict[str, Lifetime] = {"rounds": "rounds", "lasts": "time"}
"""The keys that say how long an effect lasts in place of `until`, each with its lifetime."""


class Effects:
    """Reads the effects of one table. `by_name` has the first of each name, but no reminder."""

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
        is_a_reminder = value_in(node, "reminder") is not None
        fields = checker.fields(node, "an effect", keys.EFFECT, [] if is_a_reminder else ["name"])
        reminder = checker.title(fields.get("reminder"))
        name = self._name(fields.get("name")) or slug(short_title(reminder, ""))
        totals = checker.entries(fields.get("totals"), "'totals'")
        lasts, unit = checker.parsed(fields.get("lasts"), self._time) or (None, None)
        effect = Effect(
            name=name,
            on=self._bearer(fields.get("on")),
            until=self._lifetime(fields),
            totals=self._totals(totals),
            stacks=checker.flag(fields.get("stacks")),
            per_target=self._is_per_target(fields.get("per")),
            implies=self._inputs.facts(fields.get("implies")),
            note=self._line_of_prose(fields.get("note"), labels),
            rounds=self._inputs.expression(fields.get("rounds")),
            each_round=self._prose.read(fields.get("each-round"), labels) or None,
            ends_when=self._line_of_prose(fields.get("ends-when"), labels),
            fades=checker.flag(fields.get("fades")),
            lasts=lasts,
            unit=unit,
            save=self._save(fields.get("save")),
            reminder=reminder,
        )
        self._check_length(effect.rounds, "rounds", fields.get("rounds"))
        self._check_length(effect.lasts, effect.unit, fields.get("lasts"))
        if effect.fades and effect.outlasts_the_fight:
            checker.problem(fields["fades"], "what outlasts the fight cannot fade; keep one")
        if not reminder:
            self.by_name.setdefault(name, effect)
        return effect

    def mention(self, node: Node) -> str:
        """Read the name of an effect, which `check_references` will look for."""
        self._mentions.append(node)
        return self._checker.word(node)

    def ended(self, node: Node | None) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Read a clause's `ends`: the effects of the one who fumbled, and then the target's."""
        checker = self._checker
        own = []
        the_targets = []
        for item in items_in(node):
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
        counting = [key for key in _KEYS_THAT_COUNT if key in fields]
        if not counting:
            until = self._checker.one_of(node, LIFETIMES, "a lifetime")
            return until if until in LIFETIMES else "cleared"
        key, *others = counting
        lifetime = _KEYS_THAT_COUNT[key]
        rivals = [fields[other] for other in others]
        if node and fold(text_of(node)) != lifetime:
            rivals.append(node)
        for rival in rivals:
            self._checker.problem(rival, f"'{key}' already says when this ends; keep one")
        return lifetime

    def _time(self, text: str) -> Time:
        if "round" in fold(text):
            raise NotationError("'lasts' is for minutes or longer; count rounds like rounds: 1d4")
        time = parse_time(text, self._inputs.amounts)
        # This raises if the defaults make it something that cannot be rolled.
        self._inputs.by_default(time.number)
        return time

    def _save(self, node: Node | None) -> EndingSave | None:
        if node is None:
            return None
        fields = self._checker.fields(node, "a save", keys.SAVE, required=["dice", "pass"])
        dice = self._inputs.die(fields.get("dice"))
        goal = read_goal(self._checker, self._inputs, fields, dice)
        if dice is None:
            return None
        return EndingSave(dice, goal)

    def _totals(self, entries: list[tuple[Scalar, Node]]) -> ReadOnly[str, int]:
        totals = {}
        for key, value in entries:
            name = self._checker.line(key)
            totals[name] = self._checker.integer(value) or 0
        return ReadOnly(totals)

    def _is_per_target(self, node: Node | None) -> bool:
        return self._checker.one_of(node, [TARGET], "what 'per' takes") == TARGET

    def _line_of_prose(self, node: Node | None, labels: Collection[str]) -> str | None:
        text = self._checker.title(node)
        if text is None:
            return None
        return self._prose.parsed(text, node, labels)

    def _check_length(self, number: Expression | None, unit: str | None, node: Node | None) -> None:
        dice = number and number.given({})
        if node and dice and dice.highest < 0:
            self._checker.problem(node, f"nothing lasts {dice} {unit}; write 0 or more")
