"""Results, with their clauses, follow-up rolls and effects."""

import re
from collections.abc import Collection

from fumbles import limits
from fumbles.dice import parse_die
from fumbles.loader import keys
from fumbles.loader.inputs import Inputs
from fumbles.loader.nodes import Items, Node, Pairs, Text
from fumbles.loader.reader import Fields, Reader
from fumbles.model import LIFETIMES, Clause, Effect, Facts, FollowUp, Result
from fumbles.text import listed, one_line, quoted, suggestion

_LONE_WORD = re.compile(r"\w[\w-]*")
_ALWAYS: Facts = {}


class Results:
    def __init__(
        self, reader: Reader, inputs: Inputs, node: Node | None, subtables: Collection[str]
    ) -> None:
        self._reader = reader
        self._inputs = inputs
        self._subtables = subtables
        self._effects: dict[str, None] = {}
        self._effect_mentions: list[Node] = []
        self.with_fallbacks: list[tuple[Result, Node]] = []
        entries = {
            one_line(reader.text(key)): value for key, value in reader.entries(node, "'results'")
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
                self._reader.problem(node, f"{unknown}; {advice}")
        return self._result(node, own_id)

    def effect_name(self, node: Node) -> str:
        """A mention of an effect, to be checked once every effect has been read."""
        self._effect_mentions.append(node)
        return self._reader.word(node)

    def check_effect_names(self) -> None:
        for node in self._effect_mentions:
            self._reader.one_of(node, self._effects, "an effect that this table leaves")

    def _result(self, node: Node, result_id: str) -> Result:
        reader = self._reader
        if not isinstance(node, Pairs):
            return Result(result_id, None, (Clause(_ALWAYS, reader.prose(node)),))
        fields = reader.fields(node, "a result", keys.RESULT)
        if not node.pairs:
            reader.problem(node, "this result is empty; give it a 'text'")
        title = reader.title(fields.pop("title", None))
        if listed_clauses := fields.pop("clauses", None):
            for name, value in fields.items():
                reader.problem(value, f"'{name}' stands beside 'clauses'; move it into a clause")
            if isinstance(listed_clauses, Items) and not listed_clauses.items:
                reader.problem(listed_clauses, "there are no clauses here; add one")
            clauses = tuple(map(self._listed_clause, reader.items(listed_clauses)))
        else:
            clauses = (self._clause(fields),)
        result = Result(result_id, title, clauses)
        if any(clause.fallback for clause in clauses):
            self.with_fallbacks.append((result, node))
        return result

    def _listed_clause(self, node: Node) -> Clause:
        if not isinstance(node, Pairs):
            return Clause(_ALWAYS, self._reader.prose(node))
        return self._clause(self._reader.fields(node, "a clause", keys.CLAUSE))

    def _clause(self, fields: Fields) -> Clause:
        reader = self._reader
        ruling, ruling_text = reader.ruling(fields.get("ruling"))
        return Clause(
            conditions=self._inputs.facts(fields.get("if")),
            text=reader.prose(fields.get("text")),
            kind=reader.word(fields.get("kind")) or None,
            fallback=reader.one_of(fields.get("as"), self._ids, "the id of a result"),
            ruling=ruling,
            ruling_text=ruling_text,
            rolls=tuple(map(self._follow_up, reader.items(fields.get("rolls")))),
            effects=tuple(map(self._effect, reader.items(fields.get("effect")))),
            ends=tuple(map(self.effect_name, reader.items(fields.get("ends")))),
            again=self._again(fields.get("again")),
            subtable=reader.one_of(fields.get("table"), self._subtables, "a subtable"),
        )

    def _again(self, node: Node | None) -> int:
        times = self._reader.integer(node)
        if node and times is not None and not 1 <= times <= limits.CHAINED_ROLLS:
            limit = f"the limit of {limits.CHAINED_ROLLS} chained rolls"
            self._reader.problem(node, f"cannot roll {times} more times; go from 1 to {limit}")
        return times or 0

    def _follow_up(self, node: Node) -> FollowUp:
        reader = self._reader
        fields = reader.fields(node, "a roll", keys.ROLL, required=["label"])
        if isinstance(node, Pairs) and len(fields.keys() & {"dice", "pick", "step"}) != 1:
            reader.problem(node, "a roll needs exactly one of dice, pick or step; give it one")
        for extra, partner in (("half", "dice"), ("ladder", "step")):
            if extra in fields and partner not in fields:
                reader.problem(fields[extra], f"'{extra}' goes only with '{partner}'; remove it")
        rungs = [reader.parsed(rung, parse_die) for rung in reader.items(fields.get("ladder"))]
        if "step" in fields and not rungs:
            reader.problem(node, "'step' needs a 'ladder'; add one like [d4, d6, d8]")
        return FollowUp(
            label=reader.title(fields.get("label")) or "",
            dice=self._inputs.dice(fields.get("dice")),
            half=reader.flag(fields.get("half")),
            pick=self._inputs.names_input(fields.get("pick")),
            step=self._inputs.dice_input(fields.get("step")),
            ladder=tuple(rung for rung in rungs if rung),
        )

    def _effect(self, node: Node) -> Effect:
        reader = self._reader
        fields = reader.fields(node, "an effect", keys.EFFECT, required=["name"])
        name = reader.word(fields.get("name"))
        if name.startswith("no-"):
            reader.problem(fields["name"], "'no-' is how an effect is denied; name it without")
        self._effects[name] = None
        until = reader.one_of(fields.get("until"), LIFETIMES, "a lifetime")
        totals = reader.entries(fields.get("totals"), "'totals'")
        return Effect(
            name=name,
            until=until if until in LIFETIMES else "cleared",
            totals={one_line(reader.text(key)): reader.integer(n) or 0 for key, n in totals},
            stacks=reader.flag(fields.get("stacks")),
            per_target=bool(reader.one_of(fields.get("per"), ["target"], "what 'per' takes")),
            implies=self._inputs.facts(fields.get("implies")),
            note=reader.title(fields.get("note")),
        )
