"""Words every way that a result can go, with the same code that words a roll in a terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from fumbles.answer.fumble import JUST_A_MISS, Fumble, Outcome, without_empty
from fumbles.answer.rolls import ChainedRoll, ConfirmingRoll, Json
from fumbles.dice.checks import Goal
from fumbles.exports.page import terms
from fumbles.exports.page.fields import Fields, without_defaults
from fumbles.exports.page.forks import Way, tree_of
from fumbles.exports.page.rehearsal import Keys, Rehearsal
from fumbles.exports.page.terms import Blank
from fumbles.exports.page.texts import as_pieces
from fumbles.marks import Aside, CaseLabel, joined
from fumbles.model.effects import Effect, Facts
from fumbles.model.fallbacks import all_hold
from fumbles.model.results import Clause, Result, dice_in
from fumbles.model.tables import Chart, Column, Table, Trigger
from fumbles.resolve.outcomes import Applied, Outcomes
from fumbles.resolve.situation import Situation
from fumbles.text import distinct, sentence, uncapitalised
from fumbles.wording import phrases, tables
from fumbles.wording.answers import ROOM_IN_80_COLUMNS
from fumbles.wording.cases import Account, Headline, usual_case
from fumbles.wording.other_cases import OtherCase, other_cases
from fumbles.wording.phrases import Line
from fumbles.wording.results import Describer, chained_rolls, paragraphs
from fumbles.wording.saves import confirming_text

_LEFT_TO_THE_READER = Aside(
    "This result has too many cases for the page, so roll its dice yourself."
)


class Setting(NamedTuple):
    """The column that a result is rolled in, and the facts that are settled there."""

    column: Column
    facts: Facts

    @property
    def key(self) -> object:
        """All of it that can change an answer's words."""
        return tuple(self.facts.items()), self.column.ruling, self.column.ruling_text


class Answers:
    """Gathers the tree of each result in `trees`, where equal ones stand only once."""

    def __init__(self, table: Table, fields: Fields) -> None:
        self._table = without_defaults(table)
        self._fields = fields
        self.trees: list[Json] = []
        self._by_result: dict[tuple[int, object], int] = {}
        self._by_tree: dict[str, int] = {}

    def index_of(self, result: Result, setting: Setting) -> int:
        """Where the tree of `result` stands in `trees`."""
        key = id(result), setting.key
        if key not in self._by_result:
            tree = self._tree(result, setting)
            self._by_result[key] = self._by_tree.setdefault(repr(tree), len(self.trees))
            if self._by_result[key] == len(self.trees):
                self.trees.append(tree)
        return self._by_result[key]

    def confirming(self, column: Column) -> Json | None:
        """The tree of the roll that decides whether there is a fumble, if `column` has one."""
        if column.trigger is None or column.trigger.confirm is None:
            return None
        in_words = {"note": as_pieces(joined(*tables.trigger_notes([column])))}
        return tree_of(partial(self._confirmed, column.trigger, in_words), lambda: in_words)

    def _tree(self, result: Result, setting: Setting) -> Json:
        leaf = partial(self._leaf, result, setting, Keys())
        return tree_of(leaf, partial(self._as_the_chart_has_it, result, setting.facts))

    def _leaf(self, result: Result, setting: Setting, keys: Keys, way: Way) -> Json:
        """The answer for one way through `result`, with a line for each other case."""
        column, facts = setting
        situation = Situation(choices=column.when, amounts=self._fields.fixed)
        scene = Rehearsal(facts, self._fields, way, keys)
        outcomes = Outcomes(self._table, column, situation, facts)
        applied = outcomes.of(result, scene, chain=_left_to_the_script)
        open_facts = [name for each in applied for name in each.outcome.conditions]
        leading = {name: way.whether(terms.holds(name)) for name in open_facts}
        happening = [each for each in applied if all_hold(each.outcome.conditions, leading)]
        chains = list(_chains(happening, keys))

        fumble = _fumble(result, [each.outcome for each in applied], leading)
        headline, lines = usual_case(self._table, fumble)
        if chains and lines == [Line(phrases.NOTHING_HAPPENS)]:
            lines = []
        lines += self._numbers_for_later(happening, way)

        with_chains_told = _fumble(result, list(map(_with_its_chains_told, applied)), leading)
        others = [self._other(case) for case in other_cases(self._table, with_chains_told)]
        told = _as_json(result, Account(headline, lines))
        return told | without_empty(others=others, chains=chains)

    def _numbers_for_later(self, happening: Sequence[Applied], way: Way) -> Iterator[Line]:
        """What an effect rolls each round shows a field only by its name, so these give it."""
        effects = (effect for each in happening for effect in each.branch.clause.effects)
        names = (name for effect in effects for name in _inputs_rolled_later(effect))
        for name in distinct(*names):
            if self._table.inputs[name].kind == "number" and self._fields.is_filled(name, way):
                yield Line(Aside(f"Here {name} is ", Blank(terms.field(name)), "."))

    def _other(self, case: OtherCase) -> Json:
        [(fact, holds)] = case.facts.items()
        case = case._replace(question=CaseLabel(case.question))
        return {
            "fact": fact,
            "holds": holds,
            "label": uncapitalised(phrases.case_label(self._table, case.facts)),
            "line": as_pieces(case.fitted(ROOM_IN_80_COLUMNS, beside=case.word)),
        }

    def _as_the_chart_has_it(self, result: Result, facts: Facts) -> Json:
        cases = Describer(self._table, self._fields.fixed).followed(result, facts)
        lines = [Line(text) for text in [*paragraphs(None, cases), _LEFT_TO_THE_READER]]
        return _as_json(result, Account(Headline(result.title), lines))

    def _confirmed(self, trigger: Trigger, in_words: Json, way: Way) -> Json:
        """A `note` where the fumble goes on, and otherwise the answer that it is a `miss`."""
        confirm = trigger.confirm
        assert confirm is not None
        goal = confirm.goal or Goal(confirm.spans)
        scene = Rehearsal({}, self._fields, way, Keys())
        rehearsed = scene.rehearsed(confirm.dice or trigger.die, place="", label="")
        if rehearsed is None or scene.lacks_its_number(goal):
            return in_words
        verdict = scene.verdict(rehearsed, goal)
        averts = confirm.goal is not None
        roll = ConfirmingRoll(
            dice=rehearsed.name,
            natural=verdict.natural or 0,
            total=rehearsed.total,
            against=verdict.against,
            confirmed=verdict.passed != averts,
            averts=averts,
            by_the_natural=verdict.natural is not None,
        )
        if roll.confirmed:
            return {"note": as_pieces(confirming_text(roll))}
        miss = replace(_fumble(JUST_A_MISS, [], {}), confirm=roll)
        return {"miss": _as_json(JUST_A_MISS, usual_case(self._table, miss))}


def _fumble(result: Result, outcomes: Sequence[Outcome], leading: Facts) -> Fumble:
    """A fumble that leads with the case in which the facts are as in `leading`."""
    marked = [replace(each, usual=all_hold(each.conditions, leading)) for each in outcomes]
    return Fumble("", {}, None, result, tuple(marked), who=None, target=None, usual=leading)


def _as_json(result: Result, account: Account) -> Json:
    return without_empty(
        letter=phrases.letter(result.id),
        title=account.headline.title,
        insteadOf=account.headline.instead_of,
        lines=[as_pieces(line.text) for line in account.paragraphs],
    )


def _with_its_chains_told(applied: Applied) -> Outcome:
    """The page makes a case's chained rolls only once that is opened, so its line names them."""
    outcome = applied.outcome
    to_roll = joined(*chained_rolls(applied.branch.clause, outcome.text))
    if not to_roll:
        return outcome
    text = joined(outcome.telling.text and sentence(outcome.telling.text), to_roll)
    return replace(outcome, text=str(text), telling=outcome.telling._replace(text=text))


def _inputs_rolled_later(effect: Effect) -> Iterator[str]:
    if effect.save:
        yield from effect.save.goal.inputs
    for inline in dice_in(effect.each_round or ""):
        yield from inline.expression.inputs


def _left_to_the_script(_clause: Clause, _chart: Chart | None, _place: str) -> list[ChainedRoll]:
    return []


def _chains(happening: Sequence[Applied], keys: Keys) -> Iterator[Json]:
    """The chained rolls that the script makes, each with the facts settled on the way to it."""
    saves: dict[str, bool] = {}
    for outcome, rolls, branch in happening:
        saves.update(rolls.saves)
        settled = list({**outcome.conditions, **saves}.items())
        for number, roll in enumerate(_rolls_on_charts(branch.clause)):
            key = keys.of((rolls.place, number))
            yield {"key": key, **roll, **without_empty(settled=settled, isRuling=outcome.ruling)}


def _rolls_on_charts(clause: Clause) -> list[Json]:
    rolls = [without_empty(skip=clause.skip)] * clause.again
    if clause.subtable:
        rolls.append({"subtable": clause.subtable})
    return rolls
