"""A fumble as the few lines that the game master reads aloud."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from fumbles.marks import Aside, CaseLabel, joined
from fumbles.model.hits import speaks_of_hits
from fumbles.model.tables import CRITICAL_HIT, Table
from fumbles.resolve.answer import Fumble, OtherWay
from fumbles.resolve.names import as_spoken
from fumbles.resolve.situation import matching_columns
from fumbles.text import as_typed, capitalised, fold, listed, one_line, sentence, shortened
from fumbles.wording.cases import every_case, other_cases, roll_text, usual_case
from fumbles.wording.phrases import (
    RULED,
    SKIPPED_CONFIRMING,
    Line,
    bracketed,
    confirming_text,
    foot,
    letter,
    totals_text,
)

ROOM_IN_80_COLUMNS = 76
_LONGEST_BRIEF = 240
_LONGEST_UNTITLED = 45


def header(table: Table, fumble: Fumble) -> list[str]:
    """What stands above an answer: who, which table, which column, and the roll."""
    people = joined(
        as_spoken(fumble.wielded or fumble.who or ""), fumble.target and f"vs {fumble.target}"
    )
    column = column_text(table, fumble.column, fumble.critical)
    row = fumble.roll and joined(roll_text(fumble.roll), bracketed(letter(fumble.result.id)))
    picked = table.reading and table.reading.picked
    return [part for part in (people, table.title, column, picked, row) if part]


def column_text(table: Table, when: Mapping[str, str], critical: bool) -> str:
    """The column with those choices, unless it is taken for granted. A critical hit never is."""
    [column, *others] = matching_columns(table, when)
    text = (replace(column, when=when, title=None) if others else column).heading
    if table.are_defaults(when) and not table.is_a_pair:
        text = ""
    if critical and not speaks_of_hits([text] if table.is_a_pair else [table.title, text]):
        return joined(CRITICAL_HIT, text, between=", ")
    return text


def body(
    table: Table,
    fumble: Fumble,
    width: int = ROOM_IN_80_COLUMNS,
    full: bool = False,
    can_be_corrected: bool = False,
    other_ways: Sequence[OtherWay] = (),
) -> list[Line]:
    """The usual case and a line of about `width` for each other, or in `full` every case whole.

    Where the roll `can_be_corrected`, each other case shows the `but` that picks it.
    """
    advice = _how_to_pick_a_column(table, fumble)
    if full:
        lines = every_case(table, fumble).lines
        either = ", and ".join(f"{name} or no-{name}" for name in fumble.usual)
        how = "use 'but' with" if can_be_corrected else "add"
        advice = advice or (either and f"To settle it, {how} {either}.")
    else:
        lines = usual_case(table, fumble).lines
        for case in other_cases(table, fumble):
            tail = f"but {case.word}" if can_be_corrected else case.word
            lines.append(Line(Aside(case.fitted(width, beside=tail)), tail=CaseLabel(tail)))
    for guess, words in _guesses(table, fumble, other_ways):
        lines.append(Line(Aside(guess), tail=CaseLabel(f"but {words}")))
    return lines + foot(*_notes(table, fumble, full), advice)


def brief(table: Table, fumble: Fumble, full: bool = False) -> str:
    """The answer as one plain line, with as much of the other cases as a short one can hold."""
    account = every_case(table, fumble) if full else usual_case(table, fumble)
    texts = [one_line(line.text) for line in account.lines]
    sentences = [text if text.endswith(RULED) else sentence(text) for text in texts]
    heading = " · ".join(header(table, fumble))
    start = joined(f"{heading}:", *sentences, *_notes(table, fumble, full))
    if full:
        return start
    cases = other_cases(table, fumble)
    drawn = (picked.only_name for picked in fumble.picked if picked.among)
    draws = [f"{name} was picked at random." for name in drawn if name]
    words = ", ".join(case.word for case in cases)
    named = words and f"Other case{'s' if cases[1:] else ''}: {words}."
    fuller_first = [
        joined(start, *draws, *(case.told_as(sentence(case.text)) for case in cases)),
        joined(start, *draws, *(case.told_as(case.title or sentence(case.text)) for case in cases)),
        joined(start, *draws, named),
    ]
    return next(
        (line for line in fuller_first if len(line) <= _LONGEST_BRIEF), joined(start, named)
    )


def _guesses(table: Table, fumble: Fumble, ways: Sequence[OtherWay]) -> Iterator[tuple[str, str]]:
    """What memory guessed, each with the words for `but` that put it right."""
    for picked in fumble.picked:
        # The sides know nothing of who stands where.
        if picked.among:
            who = picked.only_name or "one of them"
            yield f"Is {who} too far away?", f"not {as_typed(picked.only_name or 'NAME')}"
    by_result: dict[str, list[OtherWay]] = {}
    for way in ways:
        if not way.is_broken:
            by_result.setdefault(_in_short(table, way, fumble), []).append(way)
    for result, alike in by_result.items():
        asked = listed(f"with the {way.word}" if way.is_a_weapon else way.word for way in alike)
        yield f"{capitalised(asked)}? {result}", as_typed(alike[0].word)
    for way in ways:
        if way.is_broken:
            yield f"The {way.word} was taken to be out of use.", as_typed(way.word)


def _in_short(table: Table, way: OtherWay, shown: Fumble) -> str:
    """The title of what happens that `way`, or else its first words."""
    if way.fumble is None:
        return f"That depends on the {way.needs}." if way.needs else "It may be another result."
    headline, paragraphs = usual_case(table, way.fumble)
    if headline.title and headline.title == usual_case(table, shown)[0].title:
        return "It turns out otherwise."
    return sentence(headline.title or shortened(one_line(paragraphs[0].text), _LONGEST_UNTITLED))


def _notes(table: Table, fumble: Fumble, full: bool) -> Iterator[str]:
    """All that went into the answer unseen."""
    if fumble.confirm and fumble.confirm.confirmed:
        yield str(confirming_text(fumble.confirm))
    if fumble.confirm_skipped:
        yield SKIPPED_CONFIRMING
    if fumble.roll and fumble.roll.clamped:
        yield f"{fumble.roll.total} is past the end of the table, so the end row applies."
    added, whole_roll = table.reading.added if table.reading else ("", "")
    if added in fumble.defaulted:
        yield f"The roll is {whole_roll}. To add that, give it like {added}=2."
    elif fumble.defaulted:
        defaults = [_default_word(table, name) for name in fumble.defaulted]
        yield "Assumed " + joined(*defaults, between=", ") + "."
    # The header shows a remembered choice, and each roll shows its dice. That leaves the facts.
    facts = {name for name, given in table.inputs.items() if given.is_fact}
    # Nobody needs telling that a bow is not thrown.
    facts -= {word.removeprefix("no-") for word in table.weapons.get(fold(fumble.weapon or ""), ())}
    sources = {"Remembered": fumble.remembered, "From the scene": fumble.scene}
    for source, words in (sources | {"From an effect": fumble.implied}).items():
        if shown := [word for word in words if full or word.removeprefix("no-") in facts]:
            yield f"{source}: {', '.join(shown)}."
    if fumble.counted:
        yield f"That includes {totals_text(fumble.counted)}."
    if fumble.in_hand:
        weapon = f"the {fumble.weapon}" if fumble.weapon else "a weapon"
        yield f"{fumble.person} had {weapon} again, so {_earlier(fumble.in_hand)} over."
    if fumble.overruled:
        yield capitalised(f"{_earlier(fumble.overruled)} over.")


def _earlier(effects: Sequence[str]) -> str:
    names = listed(effects, "and")
    return f"the old effects ({names}) are" if effects[1:] else f"the old effect ({names}) is"


def _default_word(table: Table, name: str) -> str:
    """The default as the word that would give it, which shows how to give another value."""
    word = f"{name}={table.default_amounts[name]}"
    return joined(word, RULED) if table.inputs[name].ruling_text else word


def _how_to_pick_a_column(table: Table, fumble: Fumble) -> str:
    if not any(outcome.heading for outcome in fumble.outcomes):
        return ""
    choices = (
        each for column in matching_columns(table, fumble.column) for each in column.when.items()
    )
    words = (word for name, word in choices if name not in fumble.column)
    return f"To pick one column, add {listed(dict.fromkeys(words))}."
