"""A result in words, before any roll: what a chart on screen or in another tool says of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from fumbles.dice.dice import Dice
from fumbles.dice.notation import Amounts, Expression, bare_dice
from fumbles.dice.ranges import range_text
from fumbles.marks import Link, LiveDice, Text, joined, parts_in
from fumbles.model.effects import Effect, Facts
from fumbles.model.fallbacks import follow, still_unknown
from fumbles.model.results import Clause, FollowUp, Inline, Part, Placed, Result, Role, parts_of
from fumbles.model.tables import Table
from fumbles.text import capitalised, sentence
from fumbles.wording import effects, phrases, saves

_ROLL_AGAIN = {1: "Roll again.", 2: "Roll twice more."}
_WORDS_FOR_AGAIN = ("again", "twice", "more")
_WORDS_FOR_SKIPPING = ("ignor", "reroll", "re-roll")


class Case(NamedTuple):
    """A clause in words. `label` is empty for one that always applies."""

    label: str
    text: str


def paragraphs(title: str | None, cases: Sequence[Case]) -> list[str]:
    """The title and the cases, where each case that has a label is a paragraph of its own."""
    lines: list[str] = [phrases.as_title(title)]
    follows_a_label = False
    for case in cases:
        if case.label or follows_a_label:
            lines.append(case.text)
        else:
            lines[-1] = joined(lines[-1], case.text)
        follows_a_label = bool(case.label)
    return [line for line in lines if line] or [phrases.NOTHING_HAPPENS]


class Describer:
    """Words the results of one table.

    `amounts` are the dice and numbers that were given. Any other input is left as its name.
    """

    def __init__(self, table: Table, amounts: Amounts) -> None:
        self._table = table
        self._amounts = amounts
        self._with_defaults = {**table.default_amounts, **amounts}

    def followed(self, result: Result, facts: Facts) -> list[Case]:
        """The cases of `result` with every fallback followed, so that they stand alone."""
        cases = []
        for branch in follow(self._table.results, result, facts):
            title = branch.clause.title
            if branch.via and not title:
                title = phrases.lettered(branch.result.id, branch.result.title)
            text = joined(phrases.as_title(title), self._said(branch.clause, branch.texts, result))
            reason = joined(*(self._prose(each, branch.clause) for each in branch.ruling_texts))
            cases.append(self._case(branch.unknown, text, branch.ruling, reason))
        return cases

    def as_written(self, result: Result, facts: Facts) -> list[Case]:
        """The cases of `result` as a legend has them, where a fallback points at another entry."""
        cases = []
        for clause in result.clauses:
            unknown = still_unknown(clause.conditions, facts)
            if unknown is None:
                continue
            text = joined(self._said(clause, [clause.text], result), self._pointer(clause))
            reason = self._prose(clause.ruling_text or "", clause)
            cases.append(self._case(unknown, text, clause.ruling, reason))
        return cases

    def opening_words(self, result: Result) -> Text:
        """The text of the first clause, to stand for a result that has no title."""
        clause = result.clauses[0]
        return self._prose(clause.text, clause)

    def _case(self, conditions: Facts, text: str, is_ruling: bool, reason: str) -> Case:
        label = phrases.case_label(self._table, conditions)
        if label and not text:
            text = phrases.NOTHING_HAPPENS
        text = joined(phrases.opening(label, is_ruling), text)
        if reason:
            text = joined(text, phrases.ruling_line(reason))
        return Case(label, text)

    def _pointer(self, clause: Clause) -> str:
        if not clause.fallback:
            return ""
        other = self._table.results[clause.fallback]
        return f"As {phrases.letter(other.id) or other.title or other.id}."

    def _said(self, clause: Clause, texts: Sequence[str], result: Result) -> Text:
        """The clause's texts, and then its rolls and effects that they leave unsaid."""
        text: str = joined(*(self._prose(each, clause) for each in texts))
        text = phrases.beyond_title(text, result.title)
        placed = _labels_placed_in(texts)
        further: list[str] = []
        for wanted in clause.rolls:
            written = _dice_written_in(text, wanted)
            if written:
                text = _with_live_dice(text, wanted.label, written)
            elif wanted.passes or wanted.label not in placed:
                further.append(self._follow_up(wanted))
        further += [self._effect(effect, text, clause) for effect in clause.effects]
        further += chained_rolls(clause, text)
        if text and any(further):
            text = sentence(text)
        return joined(text, *further)

    def _prose(self, text: str, clause: Clause) -> Text:
        return Text(*(self._part(part, clause) for part in parts_of(text)))

    def _part(self, part: Part, clause: Clause) -> str:
        if isinstance(part, Role):
            return part.phrase
        if isinstance(part, Inline):
            if not self._can_roll(part.expression):
                return f"({part.written})"
            return self._dice(part.expression, part.written)
        if isinstance(part, Placed):
            wanted = next(each for each in clause.rolls if each.label == part.label)
            if wanted.otherwise and not self._can_roll(wanted.dice):
                return wanted.otherwise
            return self._how(wanted)
        return part

    def _can_roll(self, expression: Expression | None) -> bool:
        return expression is not None and expression.given(self._amounts) is not None

    def _dice(self, expression: Expression, written: str = "") -> str:
        """Dice that another tool could roll are live. A formula that lacks an input is not."""
        dice = expression.given(self._amounts)
        if dice is None or dice.is_number:
            return str(dice or expression)
        if dice is expression:
            return LiveDice(dice, written)
        return LiveDice(dice)

    def _follow_up(self, wanted: FollowUp) -> Text:
        how = self._how(wanted)
        label = capitalised(wanted.label)
        if wanted.passes:
            needing = saves.needing(wanted.dice, wanted.goal, self._amounts)
            return Text(f"{label}: ", how, f", {needing}.")
        if wanted.label in how:
            return Text("Roll ", how, ".")
        return Text(f"{label}: ", how, ".")

    def _how(self, wanted: FollowUp) -> str:
        """What is rolled for a follow-up."""
        if wanted.dice and wanted.half:
            return Text("half of ", self._dice(wanted.dice))
        if wanted.dice:
            return self._dice(wanted.dice)
        if not wanted.step:
            return "someone at random"
        start = wanted.step.given(self._with_defaults)
        if start in wanted.ladder[:-1]:
            stepped = wanted.ladder[wanted.ladder.index(start) + 1]
            return f"{stepped} in place of a {start}"
        if wanted.descends:
            return "die one step down"
        return "die one step up"

    def _effect(self, effect: Effect, text: str, clause: Clause) -> Text:
        effect = replace(effect, ends_when=self._prose(effect.ends_when or "", clause))
        each_round = effects.each_round_sentence(self._prose(effect.each_round or "", clause))
        if effects.is_told_in(text, effect):
            return each_round
        number = effect.rounds or effect.lasts
        length = self._dice(number) if number else ""
        return joined(effects.effect_sentence(effect, length), each_round)


def _labels_placed_in(texts: Sequence[str]) -> set[str]:
    """The labels of the follow-ups that `texts` have a place for."""
    labels = set()
    for text in texts:
        for part in parts_of(text):
            if isinstance(part, Placed):
                labels.add(part.label)
            elif isinstance(part, Role):
                labels.add(part.key)
    return labels


def _dice_written_in(text: str, wanted: FollowUp) -> LiveDice | None:
    """The dice that open a label such as `1d4 rounds`, where the text has that label in it."""
    if not isinstance(wanted.dice, Dice) or wanted.half or wanted.passes:
        return None
    if not any(wanted.label in part for part in parts_in(text)):
        return None
    first = next(bare_dice(wanted.label), None)
    if first is None:
        return None
    written, dice = first
    if not wanted.label.startswith(written):
        return None
    return LiveDice(dice, written)


def _with_live_dice(text: str, label: str, dice: LiveDice) -> Text:
    """`text`, with `dice` at the start of the first `label` in it, unless that is live already."""
    parts = list(parts_in(text))
    index = next(index for index, part in enumerate(parts) if label in part)
    if not isinstance(parts[index], Text):
        before, _, after = parts[index].partition(label)
        parts[index] = Text(before, dice, label.removeprefix(dice), after)
    return Text(*parts)


def chained_rolls(clause: Clause, text: str) -> Iterator[str]:
    """A sentence for each further roll on a chart, unless `text` has asked for it."""
    said = text.lower()
    says_again = "roll" in said and any(word in said for word in _WORDS_FOR_AGAIN)
    if clause.again and not says_again:
        yield _ROLL_AGAIN.get(clause.again, f"Roll {clause.again} more times.")
    says_to_skip = any(word in said for word in _WORDS_FOR_SKIPPING)
    if clause.skip and not says_to_skip:
        yield f"Reroll any {range_text(clause.skip)}."
    if clause.subtable:
        yield Text("Roll on ", Link(target=clause.subtable, label=clause.subtable), ".")
