"""A result in words, before any roll: what a chart on screen or in another tool says of it."""

from collections.abc import Sequence
from typing import NamedTuple

from fumbles.answer import marks
from fumbles.answer.marks import mark
from fumbles.dice import Dice
from fumbles.dice.expressions import Amounts, Expression
from fumbles.dice.notation import bare_dice
from fumbles.dice.ranges import range_text
from fumbles.model import Clause, Effect, Facts, FollowUp, Result, Table
from fumbles.model.fallbacks import follow, still_unknown
from fumbles.model.prose import Inline, Part, Placed, Role, parts_of
from fumbles.text import capitalised, sentence
from fumbles.wording import cases
from fumbles.wording.cases import joined
from fumbles.wording.effects import effect_text


class Case(NamedTuple):
    """A clause in words. `label` is empty for one that always applies."""

    label: str
    text: str


def paragraphs(title: str | None, found: Sequence[Case]) -> list[str]:
    """The title and the cases, with a new paragraph at each label."""
    lines = [cases.as_title(title)] if title else []
    for index, case in enumerate(found):
        if lines and not case.label and not (index and found[index - 1].label):
            lines[-1] = joined(lines[-1], case.text)
        else:
            lines.append(case.text)
    return [line for line in lines if line] or [cases.NOTHING_HAPPENS]


class Describer:
    """`amounts` are the dice and numbers that were given. Any other input is left as its name."""

    def __init__(self, table: Table, amounts: Amounts) -> None:
        self._table = table
        self._amounts = amounts
        self._shown = {**table.default_amounts, **amounts}

    def followed(self, result: Result, facts: Facts) -> list[Case]:
        """The cases of `result` with every fallback followed, so that they stand alone."""
        found = []
        for branch in follow(self._table.results, result, facts):
            source = cases.lettered(branch.result.id, branch.result.title) if branch.via else ""
            title = branch.clause.title or source
            text = joined(cases.as_title(title), self._said(branch.clause, branch.texts, result))
            rulings = [self._prose(each, branch.clause) for each in branch.ruling_texts]
            found.append(self._case(branch.unknown, branch.ruling, text, rulings))
        return found

    def as_written(self, result: Result, facts: Facts) -> list[Case]:
        """The cases of `result` as a legend has them, where a fallback points at another entry."""
        found = []
        for clause in result.clauses:
            if (unknown := still_unknown(clause.conditions, facts)) is not None:
                other = clause.fallback and self._table.results[clause.fallback]
                pointer = other and f"As {cases.letter(other.id) or other.title or other.id}."
                text = joined(self._said(clause, [clause.text], result), pointer or "")
                rulings = [self._prose(clause.ruling_text or "", clause)]
                found.append(self._case(unknown, clause.ruling, text, rulings))
        return found

    def opening_words(self, result: Result) -> str:
        clause = result.clauses[0]
        return self._prose(clause.text, clause)

    def dice(self, expression: Expression, written: str = "") -> str:
        """Dice that another tool could roll are marked. A formula that lacks an input is not."""
        dice = expression.given(self._amounts)
        if dice is None or dice.is_number:
            return str(dice or expression)
        return mark(marks.DICE, written if written and dice is expression else dice)

    def _case(self, conditions: Facts, is_ruling: bool, text: str, rulings: list[str]) -> Case:
        label = cases.case_label(self._table, conditions) if conditions else ""
        ruling = joined(*rulings)
        text = text or (cases.NOTHING_HAPPENS if label else "")
        opening = cases.opening(label, is_ruling)
        return Case(label, joined(opening, text, ruling and f"{cases.RULING} {ruling}"))

    def _said(self, clause: Clause, texts: Sequence[str], result: Result) -> str:
        text = cases.beyond_title(joined(*(self._prose(t, clause) for t in texts)), result.title)
        parts = [part for each in texts for part in parts_of(each)]
        placed = {part[0] for part in parts if isinstance(part, Placed | Role)}
        further = []
        for wanted in clause.rolls:
            if written := _written_in(text, wanted):
                live = mark(marks.DICE, written) + wanted.label.removeprefix(written)
                text = text.replace(wanted.label, live, 1)
            elif wanted.passes or wanted.label not in placed:
                further.append(self._follow_up(wanted))
        further += [self._effect(effect, text, clause) for effect in clause.effects]
        more = joined(*further, *_chained(clause, text))
        return joined(sentence(text) if text and more else text, more)

    def _prose(self, text: str, clause: Clause) -> str:
        return "".join(self._part(part, clause) for part in parts_of(text))

    def _part(self, part: Part, clause: Clause) -> str:
        if isinstance(part, Inline):
            dice = self.dice(part.expression, part.written)
            return dice if part.expression.given(self._amounts) else f"({part.written})"
        if isinstance(part, Placed):
            wanted = next(each for each in clause.rolls if each.label == part.label)
            is_known = wanted.dice and wanted.dice.given(self._amounts)
            return wanted.otherwise if wanted.otherwise and not is_known else self._how(wanted)
        return part.phrase if isinstance(part, Role) else part

    def _follow_up(self, wanted: FollowUp) -> str:
        how = self._how(wanted)
        if wanted.passes:
            return f"{capitalised(wanted.label)}: {how}, needing {range_text(wanted.passes)}."
        return f"Roll {how}." if wanted.label in how else f"{capitalised(wanted.label)}: {how}."

    def _how(self, wanted: FollowUp) -> str:
        if wanted.dice:
            return ("half of " if wanted.half else "") + self.dice(wanted.dice)
        if not wanted.step:
            return "someone at random"
        start, ladder = wanted.step.given(self._shown), wanted.ladder
        if start in ladder[:-1]:
            return f"{ladder[ladder.index(start) + 1]} in place of a {start}"
        return f"die one step {'down' if wanted.descends else 'up'}"

    def _effect(self, effect: Effect, text: str, clause: Clause) -> str:
        rounds = self.dice(effect.rounds) if effect.rounds else ""
        bearer = f"The {effect.on}" if effect.on else ""
        return effect_text(
            effect, text, rounds, bearer, self._prose(effect.each_round or "", clause)
        )


def _written_in(text: str, wanted: FollowUp) -> str:
    """The dice that open a label such as `1d4 rounds`, where the text has that label in it."""
    if not isinstance(wanted.dice, Dice) or wanted.half or wanted.passes:
        return ""
    written = next((written for written, _ in bare_dice(wanted.label)), "")
    return written if wanted.label in text and wanted.label.startswith(written) else ""


def _chained(clause: Clause, text: str) -> list[str]:
    said, sentences = text.lower(), []
    if clause.again and not ("roll" in said and any(w in said for w in ("again", "twice", "more"))):
        times = {1: "again", 2: "twice more"}.get(clause.again, f"{clause.again} more times")
        sentences.append(f"Roll {times}.")
    if clause.skip and not any(word in said for word in ("ignor", "reroll", "re-roll")):
        sentences.append(f"Reroll any {range_text(clause.skip)}.")
    if clause.subtable:
        sentences.append(f"Roll on {mark(marks.SUBTABLE, clause.subtable)}.")
    return sentences
