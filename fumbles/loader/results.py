"""Reads results and their clauses."""

import re
from collections.abc import Collection

from fumbles import limits
from fumbles.loader import keys
from fumbles.loader.checker import Checker, Fields
from fumbles.loader.durations import rolled_apart
from fumbles.loader.effects import Effects
from fumbles.loader.follow_ups import read_follow_up
from fumbles.loader.inputs import Inputs
from fumbles.loader.nodes import Items, Node, Pairs, Scalar, items_in
from fumbles.model.read_only import NOTHING, ReadOnly
from fumbles.model.results import Clause, FollowUp, Result
from fumbles.text import listed, one_line, quoted, suggestion

# One word with no stop after it, which is more likely a misspelt id than a result's text.
_LONE_WORD = r"\w[\w-]*"


class Results:
    """Reads the results of one table: those under its `results` at once, and then each cell's.

    `named` holds the first kind, by id. The rest is gathered for the checks at the end: the
    `effects` that results leave, the `pick_labels` of their rolls, and in `with_fallbacks`, each
    result that has an `as`, with its node.
    """

    def __init__(
        self, checker: Checker, inputs: Inputs, node: Node | None, subtable_names: Collection[str]
    ) -> None:
        self.effects = Effects(checker, inputs)
        self.pick_labels: dict[str, None] = {}
        self.with_fallbacks: list[tuple[Result, Node]] = []
        self._checker = checker
        self._inputs = inputs
        self._prose = inputs.prose
        self._subtable_names = subtable_names

        # A result may fall back on a later one, so every id is known before any is read.
        nodes = checker.by_name(node, "'results'")
        self._ids = nodes.keys()
        self.named = ReadOnly((name, self._result(value, name)) for name, value in nodes.items())

    def cell(self, node: Node, own_id: str) -> Result:
        """Read what a row holds: the id of a named result, a whole result, or just its text.

        The last two take `own_id` as their id.
        """
        if self.named and isinstance(node, Scalar):
            text = one_line(node.text)
            if text in self.named:
                return self.named[text]
            if re.fullmatch(_LONE_WORD, text):
                unknown = f"{quoted(text)} is not the id of a result{suggestion(text, self._ids)}"
                advice = f"use {listed(self._ids)}, or write {{text: {text}}} if it is the text"
                self._checker.problem(node, f"{unknown}; {advice}")
        return self._result(node, own_id)

    def _result(self, node: Node, result_id: str) -> Result:
        if not isinstance(node, Pairs):
            return Result(result_id, title=None, clauses=(self._plain_clause(node),))
        title, clauses = self._title_and_clauses(node)
        result = Result(result_id, title, tuple(clauses))
        if any(clause.fallback for clause in clauses):
            self.with_fallbacks.append((result, node))
        return result

    def _title_and_clauses(self, node: Pairs) -> tuple[str | None, list[Clause]]:
        """A result's title, and its list of `clauses` or else the one clause that it is."""
        checker = self._checker
        fields = checker.fields(node, "a result", keys.RESULT)
        if not node.pairs:
            checker.problem(node, "this result is empty; give it a 'text'")
        title = checker.title(fields.pop("title", None))
        clauses = fields.pop("clauses", None)
        if clauses is None:
            return title, [self._clause(fields)]
        for key, value in fields.items():
            checker.problem(value, f"'{key}' stands beside 'clauses'; move it into a clause")
        if isinstance(clauses, Items) and not clauses.items:
            checker.problem(clauses, "there are no clauses here; add one")
        return title, [self._listed_clause(item) for item in items_in(clauses)]

    def _listed_clause(self, node: Node) -> Clause:
        if isinstance(node, Pairs):
            return self._clause(self._checker.fields(node, "a clause", keys.CLAUSE))
        return self._plain_clause(node)

    def _plain_clause(self, node: Node) -> Clause:
        """A clause that is written as just its text."""
        text = self._prose.read(node)
        self._prose.note_bare_dice(text, node)
        return Clause(conditions=NOTHING, text=text)

    def _clause(self, fields: Fields) -> Clause:
        checker = self._checker
        rolls = self._rolls(fields.get("rolls"))
        labels = [roll.label for roll in rolls]
        text = self._prose.read(fields.get("text"), labels)
        if not rolls:
            self._prose.note_bare_dice(text, fields.get("text"))
        is_ruling, ruling_text = self._prose.ruling(fields.get("ruling"), labels)
        kinds = [checker.word(item) for item in items_in(fields.get("kind"))]
        checker.check_partner(fields, "skip", partner="again")
        effects = items_in(fields.get("effect"))
        ends, target_ends = self.effects.ended(fields.get("ends"))
        clause = Clause(
            conditions=self._inputs.facts(fields.get("if")),
            text=text,
            kinds=tuple(dict.fromkeys(kinds)),
            fallback=checker.one_of(fields.get("as"), self._ids, "the id of a result"),
            ruling=is_ruling,
            ruling_text=ruling_text,
            rolls=rolls,
            effects=tuple(self.effects.read(effect, labels) for effect in effects),
            leaves_nothing="effect" in fields and not effects,
            ends=ends,
            target_ends=target_ends,
            again=self._again(fields.get("again")),
            subtable=checker.one_of(fields.get("table"), self._subtable_names, "a subtable"),
            skip=checker.totals(fields.get("skip")),
            title=checker.title(fields.get("title")),
        )
        if effects and (doubt := rolled_apart(clause)):
            checker.remark(fields["effect"], doubt)
        return clause

    def _rolls(self, node: Node | None) -> tuple[FollowUp, ...]:
        rolls = []
        for item in items_in(node):
            roll = read_follow_up(self._checker, self._inputs, item)
            rolls.append(roll)
            if roll.pick:
                self.pick_labels[roll.label] = None
        return tuple(rolls)

    def _again(self, node: Node | None) -> int:
        times = self._checker.integer(node)
        if node is None or times is None:
            return 0
        if not 1 <= times <= limits.CHAINED_ROLLS:
            limit = f"the limit of {limits.CHAINED_ROLLS} chained rolls"
            self._checker.problem(node, f"cannot roll {times} more times; go from 1 to {limit}")
        return times
