"""Reads results: their clauses, the further rolls that those call for, and their effects."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import partial

from fumbles import limits
from fumbles.dice.dice import Dice
from fumbles.dice.notation import Expression, parse_die, parse_expression
from fumbles.errors import NotationError
from fumbles.loader.checker import Checker, Keys
from fumbles.loader.inputs import Inputs
from fumbles.loader.nodes import Node, Pairs, Scalar, items_in, pairs_in, text_of, value_in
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
from fumbles.model.prose import dice_in
from fumbles.model.read_only import ReadOnly
from fumbles.model.results import Clause, FollowUp, Result
from fumbles.text import distinct, fold, listed, one_line, quoted, short_title, slug, suggestion

# One word with no stop after it, which is more likely a misspelt id than a result's text.
_LONE_WORD = r"\w[\w-]*"
# The dice at the start of a label such as `1d8 + 2 fire` or `3d`, up to its first word.
_OPENING_DICE = r"(?=\d*[^\W\d][\d%]|\d+[dD](?![^\Wx])).*?(?= [^\W\d]{2}|$)"
_STARTS_WITH_A_UNIT = (
    r"(?i) ?(?:more |full |extra )?(?:round|turn|second|minute|hour|day|week|month)s?\b"
)

_KEYS_THAT_COUNT: dict[str, Lifetime] = {"rounds": "rounds", "lasts": "time"}
"""The keys that say how long an effect lasts in place of `until`, each with its lifetime."""


class Results:
    """Reads the results of one table: those under its `results` at once, and then each cell's.

    `named` holds the first kind, by id. The rest is gathered for the checks at the end: the first
    of each name among the `effects` that results leave, and in `with_fallbacks`, each result that
    has an `as`, with its node.
    """

    def __init__(self, checker: Checker, inputs: Inputs, table: Node) -> None:
        self.effects: dict[str, Effect] = {}
        self.with_fallbacks: list[tuple[Result, Node]] = []
        self._checker = checker
        self._inputs = inputs
        self._prose = inputs.prose
        self._picks: dict[str, None] = {}
        self._mentions: list[Node] = []
        self._mentions_of_the_targets: list[Node] = []
        self._bearers: list[Node] = []
        self._subtables = checker.by_name(value_in(table, "subtables"), "'subtables'")
        # A result may fall back on a later one, so every id is known before any is read.
        self._ids = checker.by_name(value_in(table, "results"), "'results'")
        self.named = ReadOnly((name, self._result(node, name)) for name, node in self._ids.items())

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

    def mention(self, node: Node) -> str:
        """Read the name of an effect, which `check_references` will look for."""
        self._mentions.append(node)
        return self._checker.word(node)

    def check_references(self, roles: Node | None) -> None:
        """Check each effect and role that was named. Any cell can bring one in, so this is last."""
        checker = self._checker
        for node in self._mentions:
            checker.one_of(self.effects, "an effect that this table leaves", node)
        states = self.effects | self._inputs.of_kind("fact", "names")
        for node in self._mentions_of_the_targets:
            checker.one_of(states, "an effect or a fact of this table", node)
        for node in self._bearers:
            self._check_role(node, [WEAPON, *self._picks])
        for key, _ in checker.entries(roles, "'roles'"):
            self._check_role(key, [*self._picks, *self._inputs.of_kind("names")])

    def _check_role(self, node: Node, own_roles: Iterable[str]) -> None:
        role, roles = self._checker.line(node), distinct(WHO, TARGET, *own_roles)
        if role and role not in roles:
            unknown = f"{quoted(role)} is not a role or a pick's label{suggestion(role, roles)}"
            self._checker.problem(node, f"{unknown}; use {listed(roles)}")

    # Clauses.

    def _result(self, node: Node, result_id: str) -> Result:
        """A result has a list of `clauses`, or else it is its one clause."""
        checker = self._checker
        if isinstance(node, Pairs) and not node.pairs:
            checker.problem(node, "this result is empty; give it a 'text'")
        own = self._clause(node, "a result", clauses=None)
        clauses = [replace(own, title=None) if own.title else own]
        if several := value_in(node, "clauses"):
            for key, value in pairs_in(node):
                if text_of(key) in self._clause_keys().keys() - {"title"}:
                    beside = f"'{text_of(key)}' stands beside 'clauses'"
                    checker.problem(value, f"{beside}; move it into a clause")
            if not items_in(several):
                checker.problem(several, "there are no clauses here; add one")
            clauses = [self._clause(item, "a clause") for item in items_in(several)]
        result = Result(result_id, own.title, tuple(clauses))
        if any(clause.fallback for clause in clauses):
            self.with_fallbacks.append((result, node))
        return result

    def _clause_keys(self, labels: Collection[str] = (), text: str = "") -> Keys:
        checker = self._checker
        return {
            "title": self._prose.title,
            "if": (self._inputs.facts, "conditions"),
            "text": partial(self._prose.text, labels=labels),
            "kind": (lambda node: distinct(*map(checker.word, items_in(node))), "kinds"),
            "as": (partial(checker.one_of, self._ids, "the id of a result"), "fallback"),
            "ruling": (partial(self._prose.ruling, labels=labels), "ruling", "ruling_text"),
            "rolls": lambda node: tuple(self._follow_up(item, text) for item in items_in(node)),
            "effect": (partial(self._effects, labels), "effects", "leaves_nothing"),
            "ends": (self._ended, "ends", "target_ends"),
            "again": self._again,
            "skip": checker.totals,
            "table": (partial(checker.one_of, self._subtables, "a subtable"), "subtable"),
            "told": checker.flag,
        }

    def _clause(self, node: Node, what: str, **more_keys: None) -> Clause:
        checker = self._checker
        if isinstance(node, Pairs):
            labels = (value_in(roll, "label") for roll in items_in(node.get("rolls")))
            keys = self._clause_keys(
                [one_line(text_of(label)) for label in labels], text_of(node.get("text"))
            )
            clause = Clause(**checker.read(node, what, {**more_keys, **keys}))
            checker.check_partner(node, "skip", partner="again")
            checker.check_partner(node, "told", partner="text")
        else:
            clause = Clause(text=self._prose.text(node))
        if not clause.rolls:
            self._prose.note_bare_dice(clause.text, value_in(node, "text") or node)
        if clause.effects and (doubt := _rolled_apart(clause)):
            checker.remark(value_in(node, "effect") or node, doubt)
        return clause

    def _again(self, node: Node) -> int:
        times = self._checker.integer(node)
        if times is not None and not 1 <= times <= limits.CHAINED_ROLLS:
            limit = f"the limit of {limits.CHAINED_ROLLS} chained rolls"
            self._checker.problem(node, f"cannot roll {times} more times; go from 1 to {limit}")
        return times or 0

    def _ended(self, node: Node) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Read `ends`: the effects of the one who fumbled, and then the target's."""
        checker = self._checker
        keys = {
            "name": None,
            "on": partial(checker.one_of, [WHO, WEAPON, TARGET], "what 'on' takes here"),
        }
        own, the_targets = [], []
        for item in items_in(node):
            name, fields = value_in(item, "name"), {}
            if isinstance(item, Pairs):
                fields = checker.read(item, "an effect to end", keys, required=["name"])
            else:
                name = item
            if name and fields.get("on") == TARGET:
                self._mentions_of_the_targets.append(name)
                the_targets.append(checker.word(name))
            elif name:
                own.append(self.mention(name))
        return tuple(own), tuple(the_targets)

    # Further rolls.

    def _follow_up(self, node: Node, text: str) -> FollowUp:
        checker, inputs = self._checker, self._inputs
        keys: Keys = {
            "label": lambda label: checker.title(label) or "",
            "dice": inputs.expression,
            "half": checker.flag,
            "pass": None,
            "naturals": None,
            "sets": inputs.fact,
            "pick": lambda name: checker.one_of(inputs.of_kind("names"), "a names input", name),
            "step": self._dice_input,
            "ladder": self._ladder,
            "otherwise": checker.title,
        }
        fields = checker.read(node, "a roll", keys, required=["label"])
        roll = FollowUp(**fields, goal=inputs.goal(node, fields.get("dice")))
        if isinstance(node, Pairs) and len(fields.keys() & {"dice", "pick", "step"}) != 1:
            checker.problem(node, "a roll needs exactly one of dice, pick or step; give it one")
        partners = {"half": "dice", "pass": "dice", "sets": "pass", "ladder": "step"}
        for key, partner in partners.items():
            checker.check_partner(node, key, partner)
        if roll.half and roll.goal and roll.goal.naturals:
            message = "a roll that is halved has no naturals; keep one"
            checker.problem(value_in(node, "naturals") or node, message)
        if "step" in fields and not items_in(value_in(node, "ladder")):
            checker.problem(node, "'step' needs a 'ladder'; add one like [d4, d6, d8]")
        if roll.pick:
            self._picks[roll.label] = None
        dice = re.match(_OPENING_DICE, roll.label)
        if dice and roll.label in text and roll.dice and not (roll.goal or roll.half):
            return replace(roll, quoted=dice[0])
        return roll

    def _dice_input(self, node: Node) -> Expression | None:
        name = self._checker.one_of(self._inputs.of_kind("dice"), "a dice input", node)
        return parse_expression(name, [name]) if name else None

    def _ladder(self, node: Node) -> tuple[Dice, ...]:
        rungs = (self._checker.parsed(parse_die, rung) for rung in items_in(node))
        return tuple(filter(None, rungs))

    # Effects.

    def _effects(self, labels: Collection[str], node: Node) -> tuple[tuple[Effect, ...], bool]:
        """The effects under `node`, and whether that says that there are none."""
        effects = tuple(self._effect(item, labels) for item in items_in(node))
        return effects, not effects

    def _effect(self, node: Node, labels: Collection[str]) -> Effect:
        checker, inputs = self._checker, self._inputs
        keys: Keys = {
            "name": self._effect_name,
            "reminder": checker.title,
            "until": None,
            "rounds": (inputs.expression, "length"),
            "lasts": (self._time, "length", "unit"),
            "save": self._ending_save,
            "ends-when": partial(self._prose.line, labels=labels),
            "totals": self._totals,
            "stacks": checker.flag,
            "per": partial(checker.one_of, [TARGET], "what 'per' takes"),
            "on": self._bearer,
            "implies": inputs.facts,
            "note": partial(self._prose.line, labels=labels),
            "each-round": partial(self._prose.text, labels=labels),
            "fades": checker.flag,
        }
        required = [] if value_in(node, "reminder") else ["name"]
        fields = checker.read(node, "an effect", keys, required)
        fields.setdefault("name", slug(short_title(fields.get("reminder"), "")))
        effect = Effect(**fields, until=self._lifetime(node))
        length = value_in(node, "rounds") or value_in(node, "lasts")
        dice = effect.length and effect.length.given({})
        if length and dice and dice.highest < 0:
            checker.problem(length, f"nothing lasts {dice} {effect.unit}; write 0 or more")
        if effect.fades and effect.outlasts_the_fight:
            message = "what outlasts the fight cannot fade; keep one"
            checker.problem(value_in(node, "fades") or node, message)
        if not effect.reminder:
            self.effects.setdefault(effect.name, effect)
        return effect

    def _effect_name(self, node: Node) -> str:
        name = self._checker.word(node)
        if name.startswith("no-"):
            denied = name.removeprefix("no-")
            meaning = f"'needs: {name}' would mean that there is no effect {quoted(denied)}"
            fault = f"an effect cannot start with 'no-', as {meaning}"
            self._checker.problem(node, f"{fault}; name it like out-of-{denied} or {denied}-lost")
        return name

    def _lifetime(self, effect: Node) -> Lifetime:
        until = value_in(effect, "until")
        counting = [key for key in _KEYS_THAT_COUNT if value_in(effect, key)]
        if not counting:
            word = until and self._checker.one_of(LIFETIMES, "a lifetime", until)
            return word if word in LIFETIMES else "cleared"
        key, *others = counting
        if fold(text_of(until)) != _KEYS_THAT_COUNT[key]:
            others.append("until")
        for other in others:
            if rival := value_in(effect, other):
                self._checker.problem(rival, f"'{key}' already says when this ends; keep one")
        return _KEYS_THAT_COUNT[key]

    def _time(self, node: Node) -> tuple[Expression | None, str]:
        def parse(text: str) -> Time:
            if "round" in fold(text):
                advice = "count rounds like rounds: 1d4"
                raise NotationError(f"'lasts' is for minutes or longer; {advice}")
            time = parse_time(text, self._inputs.amounts)
            # This raises if the defaults make it something that cannot be rolled.
            self._inputs.by_default(time.number)
            return time

        return self._checker.parsed(parse, node) or (None, "")

    def _ending_save(self, node: Node) -> EndingSave | None:
        keys = {"dice": self._inputs.die, "pass": None, "naturals": None}
        dice = self._checker.read(node, "a save", keys, required=["dice", "pass"]).get("dice")
        goal = self._inputs.goal(node, dice)
        return EndingSave(dice, goal) if dice and goal else None

    def _totals(self, node: Node) -> Mapping[str, int]:
        totals = self._checker.by_name(node, "'totals'")
        return ReadOnly((name, self._checker.integer(each) or 0) for name, each in totals.items())

    def _bearer(self, node: Node) -> str | None:
        """The role that an effect falls on, or None for the one who fumbled."""
        self._bearers.append(node)
        role = self._checker.line(node)
        return None if role in ("", WHO) else role


def _rolled_apart(clause: Clause) -> str | None:
    """Say what is doubtful, if the text rolls a duration that none of the effects has."""
    endings = {each.expression: effect for effect in clause.effects for each in effect.timers}
    counted = {each.counts for effect in clause.effects for each in effect.timers} - {""}
    in_the_text = dice_in(clause.text)
    own = [dice for dice in endings if all(each.expression != dice for each in in_the_text)]
    for inline in in_the_text:
        is_a_duration = re.match(_STARTS_WITH_A_UNIT, inline.after) or inline.counts in counted
        if is_a_duration and own and inline.expression not in endings:
            return (
                f"the text's [[{inline.written}]] and the {own[0]} of {endings[own[0]].name} are "
                "rolled apart, so they can disagree; if they are one duration, write the same "
                "dice in both, with 'lasts' for minutes or longer"
            )
    return None
