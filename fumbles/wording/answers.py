"""A fumble as the few lines that the game master reads aloud."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from fumbles.answer import JUST_A_MISS, Fumble, Link, Outcome, Roll, RolledEffect, TableRoll, marks
from fumbles.answer.marks import END, ROLLED, mark, unmarked
from fumbles.model import WHO, Input, Result, Table
from fumbles.model.fallbacks import distinct
from fumbles.model.prose import Role, parts_of
from fumbles.text import after_one, capitalised, counted, listed, one_line, sentence
from fumbles.wording import Line, cases
from fumbles.wording.cases import joined

CHAINED = "↳ "

# A rolled number, and the words that go with it: "9 damage", "17 to hit".
_ROLLED_PHRASE = rf"{ROLLED}([^{END}]*){END}(?:(?! and | or |[.,;:!?](?: |$)| \()[^{ROLLED}\n])*"


def header(table: Table, fumble: Fumble) -> list[str]:
    """Who, which table, which column, and the roll."""
    who = fumble.who or ""
    roll = roll_text(fumble.roll) if fumble.roll else ""
    letter = cases.letter(fumble.result.id)
    parts = [
        f"{who} vs {fumble.target}".strip() if fumble.target else who,
        table.title,
        _column_heading(table, fumble),
        f"{roll} ({letter})" if roll and letter else roll,
    ]
    return [part for part in parts if part]


def roll_text(roll: TableRoll) -> str:
    if roll.natural == roll.total and not roll.modifier:
        return f"{roll.die} = {roll.total}"
    modifier = f", modifier {roll.modifier:+}" if roll.modifier else ""
    return f"{roll.die} rolled {roll.natural}{modifier}, total {roll.total}"


def body(table: Table, fumble: Fumble) -> list[Line]:
    """The headline, what happens, and a foot that says what was assumed or is still open."""
    foot = joined(_assumed(fumble), _still_open(table, fumble))
    return [*_Teller(table, fumble).lines(), *([Line(mark(marks.ASIDE, foot))] if foot else [])]


def brief(table: Table, fumble: Fumble) -> str:
    """The whole answer as one plain line."""
    said = [sentence(one_line(line.text)) for line in _Teller(table, fumble).lines()]
    return f"{' · '.join(header(table, fumble))}: {joined(*said, _assumed(fumble))}"


def told(outcome: Outcome) -> str:
    """One outcome on its own, as a log keeps it."""
    said = _said(outcome, outcome.title)
    return joined(cases.opening("", outcome.ruling), said) if said else ""


def question(given: Input, who: str | None) -> str:
    """What an input is about, with the name of the one who fumbled in it."""
    parts = [
        part if not isinstance(part, Role) else who if who and part.key == WHO else part.phrase
        for part in parts_of(given.about)
    ]
    about = "".join(part if isinstance(part, str) else part[0] for part in parts).rstrip(".?")
    return f"{about} ({given.name})" if about else given.name


def what_happened(result: Result, titles: Iterable[str | None]) -> tuple[str | None, str]:
    """The title of what came of `result`, and the author's own where that is another.

    `titles` are those of its outcomes that are certain.
    """
    different = set(titles)
    if len(different) == 1 and (title := different.pop()) and title != result.title:
        return title, cases.lettered(result.id, result.title)
    return result.title, ""


def headline(title: str | None, authors: str) -> str:
    instead = mark(marks.ASIDE, f" · instead of {authors}") if authors else ""
    return mark(marks.TITLE, title or "") + instead


def _certain_titles(outcomes: Sequence[Outcome]) -> list[str | None]:
    return [outcome.title for outcome in outcomes if not outcome.conditions]


class _Teller:
    def __init__(self, table: Table, fumble: Fumble) -> None:
        self._table = table
        self._fumble = fumble
        self._by_link: dict[int | None, list[Outcome]] = {}
        for outcome in fumble.outcomes:
            link = outcome.telling.link
            self._by_link.setdefault(link and link.number, []).append(outcome)

    def lines(self) -> list[Line]:
        result, outcomes = self._fumble.result, self._by_link.get(None, [])
        title, authors = what_happened(result, _certain_titles(outcomes))
        top = [Line(headline(title, authors))] if title else []
        if result is JUST_A_MISS:
            return [*top, Line(_confirming(self._fumble))]
        return [*top, *self._cases(outcomes, title, "")] or [Line(cases.NOTHING_HAPPENS)]

    def _cases(self, outcomes: Sequence[Outcome], title: str | None, lead: str) -> Iterator[Line]:
        """A paragraph for each run of outcomes with the same label, and then its rulings."""
        if not outcomes and title:
            yield Line(cases.NOTHING_HAPPENS, lead)
        for (label, is_ruling), group in groupby(outcomes, key=self._label):
            run = list(group)
            titles = [title, *(each.title for each in run)]
            said = joined(*map(_said, run, titles))
            if said or label:
                text = joined(cases.opening(label, is_ruling), said or cases.NOTHING_HAPPENS)
                yield Line(text, lead)
            for ruling in distinct(*(each.telling.ruling_text for each in run)):
                yield Line(f"{cases.RULING} {ruling}", f"{lead}  " if label else lead)
            for link in (link for each in run for link in each.telling.links):
                yield from self._chained(link, run[0], lead)

    def _label(self, outcome: Outcome) -> tuple[str, bool]:
        conditions = outcome.conditions
        label = cases.case_label(self._table, conditions) if conditions else ""
        return capitalised(outcome.telling.heading) or label, outcome.ruling

    def _chained(self, link: Link, cause: Outcome, lead: str) -> Iterator[Line]:
        # What the cause's own label says is not said again under it.
        outcomes = [
            replace(each, conditions=dict(each.conditions.items() - cause.conditions.items()))
            for each in self._by_link.get(link.number, [])
        ]
        title, _ = what_happened(link.result, _certain_titles(outcomes))
        where = f"{capitalised(link.subtable)}, " if link.subtable else ""
        start = joined(mark(marks.ASIDE, f"{where}{roll_text(link.roll)}:"), cases.as_title(title))
        inner = lead + " " * (len(CHAINED) + 2)
        lines = list(self._cases(outcomes, title, inner))
        if lines and lines[0].lead == inner and not (outcomes and outcomes[0].conditions):
            start = joined(start, lines.pop(0).text)
        yield Line(start, f"{lead}  {CHAINED}")
        yield from lines


def _said(outcome: Outcome, title_so_far: str | None) -> str:
    telling = outcome.telling
    text = cases.beyond_title(telling.text, outcome.title)
    notes = [note for each in outcome.effects if (note := _rolled_note(each))]
    beside = [
        roll for roll in telling.beside if roll.detail or not _holds(" ".join(notes), roll.value)
    ]
    bare = [roll for roll in beside if _is_written_in(outcome.text, roll)]
    return joined(
        cases.as_title(outcome.title) if outcome.title != title_so_far else "",
        _with_details(
            sentence(text) if text and (beside or outcome.effects) else text, telling.placed
        ),
        _bare_dice_sentence(bare),
        *(_roll_sentence(roll) for roll in beside if roll.label != "rounds" and roll not in bare),
        *(_unrolled_sentence(*each) for each in telling.unrolled),
        *(_effect_sentence(each, outcome) for each in outcome.effects),
        *notes,
    )


def _is_written_in(text: str, roll: Roll) -> bool:
    """Whether `roll` is for dice that the text has in so many words, such as `1d4 rounds`."""
    is_dice = roll.label in text and re.match(r"\d*[^\W\d][\d%]", roll.label)
    return bool(is_dice and not roll.against)


def _bare_dice_sentence(rolls: Sequence[Roll]) -> str:
    said = []
    for roll in rolls:
        dice, *unit = re.split(r"(?= [^\W\d]{2})", roll.label, maxsplit=1)
        words = after_one("".join(unit)) if roll.value == 1 else "".join(unit)
        said.append(f"{mark(ROLLED, roll.value)}{words}{_detail(dice, roll)}")
    return f"Rolled: {', '.join(said)}." if said else ""


def _holds(text: str, value: object) -> bool:
    return mark(ROLLED, value) in text


def _rolled_note(effect: RolledEffect) -> str:
    note = effect.marked_note or ""
    return sentence(capitalised(note)) if ROLLED in note and not effect.inferred else ""


def _effect_sentence(effect: RolledEffect, outcome: Outcome) -> str:
    if effect.inferred:
        return mark(marks.ASIDE, f"This is tracked for {counted(effect.rounds or 0, 'round')}.")
    text, is_plain = outcome.text, not (effect.on or effect.each_round)
    if text and is_plain and effect.until not in ("rounds", "mended"):
        return ""
    from fumbles.wording.effects import effect_text

    # A duration that was rolled is always told, unless the text has that very roll.
    if any(roll.label == "rounds" for roll in outcome.telling.beside):
        text = "."
    bearer = mark(marks.NAME, effect.person or "") or (effect.on and f"The {effect.on}") or ""
    return effect_text(effect, text, str(effect.rounds), bearer, effect.each_round or "")


def _with_details(text: str, placed: Sequence[Roll]) -> str:
    """`text` with the dice after each number that they gave: `9 damage (d8+3)`."""
    waiting = list(placed)

    def with_detail(phrase: re.Match[str]) -> str:
        roll = next((each for each in waiting if str(each.value) == phrase[1]), None)
        if roll is None:
            return phrase[0]
        waiting.remove(roll)
        return phrase[0] + _detail(roll.detail or roll.label, roll)

    return re.sub(_ROLLED_PHRASE, with_detail, text) if placed else text


def _detail(detail: str, roll: Roll) -> str:
    return mark(marks.ASIDE, f" ({detail})") if detail not in ("", str(roll.value)) else ""


def _roll_sentence(roll: Roll) -> str:
    label = roll.label if re.match(r"d[0-9%]", roll.label) else capitalised(roll.label)
    against = f" against {roll.against}" if roll.against else ""
    verdict = {True: ", a success", False: ", a failure", None: ""}[roll.passed]
    return f"{label}: {mark(ROLLED, roll.value)}{_detail(roll.detail, roll)}{against}{verdict}."


def _unrolled_sentence(label: str, formula: str) -> str:
    return f"Roll {formula}." if label in formula else f"{capitalised(label)}: roll {formula}."


def _column_heading(table: Table, fumble: Fumble) -> str:
    if table.are_defaults(fumble.column):
        return ""
    headings = (column.heading for column in table.columns if column.when == fumble.column)
    return next(headings, ", ".join(fumble.column.values()))


def _confirming(fumble: Fumble) -> str:
    assert fumble.confirm
    dice, _, total, against, _ = fumble.confirm
    return f"The confirming roll is {mark(ROLLED, total)} ({dice}), and a fumble needs {against}."


def _assumed(fumble: Fumble) -> str:
    roll, confirm = fumble.roll, fumble.confirm
    return joined(
        unmarked(_confirming(fumble)) if confirm and confirm.confirmed else "",
        f"{roll.total} is past the end of the table, so the end row applies."
        if roll and roll.clamped
        else "",
        f"Remembered: {', '.join(fumble.remembered)}." if fumble.remembered else "",
        f"From an effect: {', '.join(fumble.implied)}." if fumble.implied else "",
    )


def _still_open(table: Table, fumble: Fumble) -> str:
    if any(outcome.telling.heading for outcome in fumble.outcomes):
        words = (word for column in table.columns for word in column.when.values())
        return f"To pick one column, add {listed(dict.fromkeys(words))}."
    facts = dict.fromkeys(name for outcome in fumble.outcomes for name in outcome.conditions)
    either = ", and ".join(f"{name} or no-{name}" for name in facts)
    return f"To settle it, add {either}." if facts else ""
