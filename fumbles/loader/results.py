"""Reads results and their clauses."""

import re
from collections.abc import Collection
from dataclasses import replace

from fumbles import limits
from fumbles.loader import keys
from fumbles.loader.checker import Checker, Fields
from fumbles.loader.effects import Effects
from fumbles.loader.follow_ups import read_follow_up
from fumbles.loader.inputs import Inputs
from fumbles.loader.nodes import Items, Node, Pairs, Text
from fumbles.loader.texts import duration_in
from fumbles.model import Clause, Effect, Result
from fumbles.model.read_only import NOTHING, ReadOnly
from fumbles.text import listed, one_line, quoted, suggestion

_LONE_WORD = re.compile(r"\w[\w-]*")


class Results:
    def __init__(
        self, checker: Checker, inputs: Inputs, node: Node | None, subtables: Collection[str]
    ) -> None:
        self._checker = checker
        self._inputs = inputs
        self._subtables = subtables
        self.effects = Effects(checker, inputs)
        self.picks: dict[str, None] = {}
        self.with_fallbacks: list[tuple[Result, Node]] = []
        entries = {
            one_line(checker.text(key)): value for key, value in checker.entries(node, "'results'")
        }
        self._ids = entries.keys()
        self.named = ReadOnly((name, self._result(value, name)) for name, value in entries.items())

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

    def _result(self, node: Node, result_id: str) -> Result:
        title, clauses = (
            self._parts(node) if isinstance(node, Pairs) else (None, [self._text(node)])
        )
        if not any(clause.effects or clause.ends for clause in clauses):
            clauses = [self._with_duration(clause, title, result_id) for clause in clauses]
        result = Result(result_id, title, tuple(clauses))
        if any(clause.fallback for clause in clauses):
            self.with_fallbacks.append((result, node))
        return result

    def _parts(self, node: Pairs) -> tuple[str | None, list[Clause]]:
        """A result's title, and its list of `clauses` or else the one clause that it is."""
        checker = self._checker
        fields = checker.fields(node, "a result", keys.RESULT)
        if not node.pairs:
            checker.problem(node, "this result is empty; give it a 'text'")
        title = checker.title(fields.pop("title", None))
        clauses = fields.pop("clauses", None)
        if clauses is None:
            return title, [self._clause(fields)]
        for name, value in fields.items():
            checker.problem(value, f"'{name}' stands beside 'clauses'; move it into a clause")
        if isinstance(clauses, Items) and not clauses.items:
            checker.problem(clauses, "there are no clauses here; add one")
        return title, [
            self._clause(checker.fields(each, "a clause", keys.CLAUSE))
            if isinstance(each, Pairs)
            else self._text(each)
            for each in checker.items(clauses)
        ]

    def _text(self, node: Node) -> Clause:
        text = self._inputs.texts.prose(node)
        self._inputs.texts.note_bare_dice(text, node)
        return Clause(NOTHING, text)

    def _clause(self, fields: Fields) -> Clause:
        checker, inputs = self._checker, self._inputs
        rolls = [
            read_follow_up(checker, inputs, each) for each in checker.items(fields.get("rolls"))
        ]
        labels = [wanted.label for wanted in rolls]
        self.picks |= {wanted.label: None for wanted in rolls if wanted.pick}
        text = inputs.texts.prose(fields.get("text"), labels)
        if not rolls:
            inputs.texts.note_bare_dice(text, fields.get("text"))
        ruling, ruling_text = inputs.texts.ruling(fields.get("ruling"), labels)
        kinds = list(dict.fromkeys(map(checker.word, checker.items(fields.get("kind")))))
        if "skip" in fields and "again" not in fields:
            checker.problem(fields["skip"], "'skip' goes only with 'again'; add that, or remove it")
        effects = checker.items(fields.get("effect"))
        return Clause(
            conditions=inputs.facts(fields.get("if")),
            text=text,
            kind=kinds[0] if kinds else None,
            fallback=checker.one_of(fields.get("as"), self._ids, "the id of a result"),
            ruling=ruling,
            ruling_text=ruling_text,
            rolls=tuple(rolls),
            effects=tuple(self.effects.read(each, labels) for each in effects),
            ends=tuple(map(self.effects.mention, checker.items(fields.get("ends")))),
            again=self._again(fields.get("again")),
            subtable=checker.one_of(fields.get("table"), self._subtables, "a subtable"),
            more_kinds=tuple(kinds[1:]),
            skip=checker.totals(fields.get("skip")),
            title=checker.title(fields.get("title")),
        )

    def _again(self, node: Node | None) -> int:
        times = self._checker.integer(node)
        if node and times is not None and not 1 <= times <= limits.CHAINED_ROLLS:
            limit = f"the limit of {limits.CHAINED_ROLLS} chained rolls"
            self._checker.problem(node, f"cannot roll {times} more times; go from 1 to {limit}")
        return times or 0

    def _with_duration(self, clause: Clause, title: str | None, result_id: str) -> Clause:
        """Most tables have no `effect` keys, but their text says how long something lasts."""
        found = duration_in(clause.text, title, result_id, self._inputs.amounts)
        if found is None or clause.fallback:
            return clause
        name, rounds = found
        lasts = Effect(name, "rounds", NOTHING, False, False, NOTHING, clause.text, rounds)
        return replace(clause, lasts=lasts)
