"""Results, with their clauses, follow-up rolls and effects."""

import re
from collections.abc import Collection

from fumbles import limits
from fumbles.dice import parse_die
from fumbles.loader import keys
from fumbles.loader.checker import Checker, Fields
from fumbles.loader.inputs import Inputs
from fumbles.loader.nodes import Items, Node, Pairs, Text
from fumbles.model import LIFETIMES, Clause, Effect, Facts, FollowUp, Result
from fumbles.text import listed, one_line, quoted, suggestion

_LONE_WORD = re.compile(r"\w[\w-]*")
_ALWAYS: Facts = {}


class Results:
    def __init__(
        self, checker: Checker, inputs: Inputs, node: Node | None, subtables: Collection[str]
    ) -> None:
        self._checker = checker
        self._inputs = inputs
        self._subtables = subtables
        self._effects: dict[str, None] = {}
        self._effect_mentions: list[Node] = []
        self.with_fallbacks: list[tuple[Result, Node]] = []
        entries = {
            one_line(checker.text(key)): value for key, value in checker.entries(node, "'results'")
        }
        self._ids = entries.keys()
        self.named = {name: self._result(value, name) for name, value in entries.items()}

    def cell(self, node: Node, own_id: str) -> Result:
        """What a row holds: the id of a named result, a whole result, or just its text."""
        if self.named and isinstance(node, Text):
            text = one_line(node.text)
            if text in self.named:
                return self.named[text]
            if _LONE_WORD.fullmatch(text):
                unknown = f"{quoted(text)} is not the id of a result{suggestion(text, self._ids)}"
                advice = f"use {listed(self._ids)}, or write {{text: {text}}} if it is the text"
                self._checker.problem(node, f"{unknown}; {advice}")
        return self._result(node, own_id)

    def effect_name(self, node: Node) -> str:
        """A mention of an effect, to be checked once every effect has been read."""
        self._effect_mentions.append(node)
        return self._checker.word(node)

    def check_effect_names(self) -> None:
        for node in self._effect_mentions:
            self._checker.one_of(node, self._effects, "an effect that this table leaves")

    def _result(self, node: Node, result_id: str) -> Result:
        checker = self._checker
        if not isinstance(node, Pairs):
            return Result(result_id, None, (Clause(_ALWAYS, checker.prose(node)),))
        fields = checker.fields(node, "a result", keys.RESULT)
        if not node.pairs:
            checker.problem(node, "this result is empty; give it a 'text'")
        title = checker.title(fields.pop("title", None))
        if listed_clauses := fields.pop("clauses", None):
            for name, value in fields.items():
                checker.problem(value, f"'{name}' stands beside 'clauses'; move it into a clause")
            if isinstance(listed_clauses, Items) and not listed_clauses.items:
                checker.problem(listed_clauses, "there are no clauses here; add one")
            clauses = tuple(map(self._listed_clause, checker.items(listed_clauses)))
        else:
            clauses = (self._clause(fields),)
        result = Result(result_id, title, clauses)
        if any(clause.fallback for clause in clauses):
            self.with_fallbacks.append((result, node))
        return result

    def _listed_clause(self, node: Node) -> Clause:
        if not isinstance(node, Pairs):
            return Clause(_ALWAYS, self._checker.prose(node))
        return self._clause(self._checker.fields(node, "a clause", keys.CLAUSE))

    def _clause(self, fields: Fields) -> Clause:
        checker = self._checker
        ruling, ruling_text = checker.ruling(fields.get("ruling"))
        return Clause(
            conditions=self._inputs.facts(fields.get("if")),
            text=checker.prose(fields.get("text")),
            kind=checker.word(fields.get("kind")) or None,
            fallback=checker.one_of(fields.get("as"), self._ids, "the id of a result"),
            ruling=ruling,
            ruling_text=ruling_text,
            rolls=tuple(map(self._follow_up, checker.items(fields.get("rolls")))),
            effects=tuple(map(self._effect, checker.items(fields.get("effect")))),
            ends=tuple(map(self.effect_name, checker.items(fields.get("ends")))),
            again=self._again(fields.get("again")),
            subtable=checker.one_of(fields.get("table"), self._subtables, "a subtable"),
        )

    def _again(self, node: Node | None) -> int:
        times = self._checker.integer(node)
        if node and times is not None and not 1 <= times <= limits.CHAINED_ROLLS:
            limit = f"the limit of {limits.CHAINED_ROLLS} chained rolls"
            self._checker.problem(node, f"cannot roll {times} more times; go from 1 to {limit}")
        return times or 0

    def _follow_up(self, node: Node) -> FollowUp:
        checker = self._checker
        fields = checker.fields(node, "a roll", keys.ROLL, required=["label"])
        if isinstance(node, Pairs) and len(fields.keys() & {"dice", "pick", "step"}) != 1:
            checker.problem(node, "a roll needs exactly one of dice, pick or step; give it one")
        for extra, partner in (("half", "dice"), ("ladder", "step")):
            if extra in fields and partner not in fields:
                checker.problem(fields[extra], f"'{extra}' goes only with '{partner}'; remove it")
        rungs = [checker.parsed(rung, parse_die) for rung in checker.items(fields.get("ladder"))]
        if "step" in fields and not rungs:
            checker.problem(node, "'step' needs a 'ladder'; add one like [d4, d6, d8]")
        return FollowUp(
            label=checker.title(fields.get("label")) or "",
            dice=self._inputs.dice(fields.get("dice")),
            half=checker.flag(fields.get("half")),
            pick=self._inputs.names_input(fields.get("pick")),
            step=self._inputs.dice_input(fields.get("step")),
            ladder=tuple(rung for rung in rungs if rung),
        )

    def _effect(self, node: Node) -> Effect:
        checker = self._checker
        fields = checker.fields(node, "an effect", keys.EFFECT, required=["name"])
        name = checker.word(fields.get("name"))
        if name.startswith("no-"):
            checker.problem(fields["name"], "'no-' is how an effect is denied; name it without")
        self._effects[name] = None
        until = checker.one_of(fields.get("until"), LIFETIMES, "a lifetime")
        totals = checker.entries(fields.get("totals"), "'totals'")
        return Effect(
            name=name,
            until=until if until in LIFETIMES else "cleared",
            totals={one_line(checker.text(key)): checker.integer(n) or 0 for key, n in totals},
            stacks=checker.flag(fields.get("stacks")),
            per_target=bool(checker.one_of(fields.get("per"), ["target"], "what 'per' takes")),
            implies=self._inputs.facts(fields.get("implies")),
            note=checker.title(fields.get("note")),
        )
