"""A fumble as the few lines that the game master reads aloud."""

from collections.abc import Iterable, Iterator, Sequence

from fumbles.answer.fumble import Fumble, OtherWay
from fumbles.answer.names import as_spoken
from fumbles.answer.rolls import Picked
from fumbles.marks import Aside, CaseLabel, joined
from fumbles.model.results import fact_words
from fumbles.model.tables import Table
from fumbles.text import as_typed, capitalised, listed, one_line, sentence, shortened
from fumbles.wording import phrases
from fumbles.wording.cases import every_case, roll_text, usual_case
from fumbles.wording.effects import totals_text
from fumbles.wording.other_cases import OtherCase, other_cases
from fumbles.wording.phrases import Line
from fumbles.wording.saves import SKIPPED_CONFIRMING, confirming_text

ROOM_IN_80_COLUMNS = 76
_LONGEST_BRIEF = 240
_LONGEST_UNTITLED = 45
_POOLS = {
    "allies": "{who}'s whole side",
    "enemies": "the whole other side",
    "anyone": "all sides, near or far",
}


def header(table: Table, fumble: Fumble) -> list[str]:
    """What stands above an answer: who, which table, which column, and the roll."""
    picked = table.reading and table.reading.picked
    parts = [_people(fumble), table.title, _column_heading(table, fumble), picked, _row(fumble)]
    return [part for part in parts if part]


def body(
    table: Table, fumble: Fumble, width: int = ROOM_IN_80_COLUMNS, can_be_corrected: bool = False
) -> list[Line]:
    """The usual case, a line of about `width` for each other one, and a foot.

    Where the roll `can_be_corrected`, each other case shows the `but` that picks it.
    """
    lines = usual_case(table, fumble).lines
    lines += [case.line(width, can_be_corrected) for case in other_cases(table, fumble)]
    lines += _guesses(table, fumble)
    return lines + _foot(*_short_notes(table, fumble), _how_to_pick_a_column(table, fumble))


def full_body(table: Table, fumble: Fumble, can_be_corrected: bool = False) -> list[Line]:
    """Every case whole, and a foot with all that was assumed or is still open."""
    advice = _how_to_pick_a_column(table, fumble) or _how_to_settle(fumble, can_be_corrected)
    lines = every_case(table, fumble).lines
    lines += _guesses(table, fumble)
    return lines + _foot(*_full_notes(table, fumble), advice)


def brief(table: Table, fumble: Fumble) -> str:
    """The answer as one plain line, with as much of the other cases as a short one can hold."""
    start = _as_one_line(
        table, fumble, usual_case(table, fumble).lines, _short_notes(table, fumble)
    )
    *fuller_endings, shortest_ending = _ever_shorter_endings(table, fumble)
    for ending in fuller_endings:
        if len(joined(start, ending)) <= _LONGEST_BRIEF:
            return joined(start, ending)
    return joined(start, shortest_ending)


def full_brief(table: Table, fumble: Fumble) -> str:
    """Every case whole, as one plain line."""
    return _as_one_line(table, fumble, every_case(table, fumble).lines, _full_notes(table, fumble))


# The header.


def _people(fumble: Fumble) -> str:
    attacker = as_spoken(fumble.wielded or fumble.who or "")
    if fumble.target:
        return joined(attacker, "vs", fumble.target)
    return attacker


def _column_heading(table: Table, fumble: Fumble) -> str:
    if table.are_defaults(fumble.column):
        return ""
    for column in table.columns:
        if column.when == fumble.column:
            return column.heading
    return ", ".join(fumble.column.values())


def _row(fumble: Fumble) -> str:
    if fumble.roll is None:
        return ""
    letter = phrases.letter(fumble.result.id)
    if letter:
        return f"{roll_text(fumble.roll)} ({letter})"
    return roll_text(fumble.roll)


# What memory guessed, and the word that puts it right.


def _guesses(table: Table, fumble: Fumble) -> list[Line]:
    lines = [_drawn_line(each, fumble) for each in _from_the_sides(fumble)]
    by_result: dict[str, list[OtherWay]] = {}
    for way in fumble.other_ways:
        by_result.setdefault(_in_short(table, way, fumble), []).append(way)
    for result, ways in by_result.items():
        asked = listed(f"with the {way.word}" if way.is_a_weapon else way.word for way in ways)
        lines.append(_or_with(f"{capitalised(asked)}? {result}", ways[0].word))
    if fumble.broken and all(way.word != fumble.broken for way in fumble.other_ways):
        lines.append(_or_with(f"The {fumble.broken} was taken to be out of use.", fumble.broken))
    return lines


def _or_with(guess: str, word: str) -> Line:
    return Line(Aside(guess), tail=CaseLabel(f"but {as_typed(word)}"))


def _in_short(table: Table, way: OtherWay, shown: Fumble) -> str:
    """The title of what happens that `way`, or else its first words."""
    if way.fumble is None:
        return f"That depends on the {way.needs}." if way.needs else "It may be another result."
    headline, paragraphs = usual_case(table, way.fumble)
    if headline.title and headline.title == usual_case(table, shown)[0].title:
        return "It turns out otherwise."
    return sentence(headline.title or shortened(one_line(paragraphs[0].text), _LONGEST_UNTITLED))


def _from_the_sides(fumble: Fumble) -> list[Picked]:
    """The sides know nothing of who stands where."""
    return [picked for picked in fumble.picked if picked.among]


def _drawn(picked: Picked, fumble: Fumble) -> str:
    pool = _POOLS[picked.among or ""].format(who=fumble.person)
    if picked.only_name:
        return f"{picked.only_name} was drawn from {pool}."
    return f"Those names come from {pool}."


def _drawn_line(picked: Picked, fumble: Fumble) -> Line:
    name = as_typed(picked.only_name or "NAME")
    return Line(Aside(_drawn(picked, fumble)), tail=CaseLabel(f"but not {name}"))


# The foot.


def _foot(*sentences: str) -> list[Line]:
    foot = joined(*sentences)
    if not foot:
        return []
    return [Line(Aside(foot))]


def _short_notes(table: Table, fumble: Fumble) -> list[str]:
    """The header shows a remembered choice, and each roll shows its dice. That leaves the facts."""
    facts = [name for name, given in table.inputs.items() if given.is_fact]
    words = {*facts, *fact_words(dict.fromkeys(facts, False))}
    remembered = [word for word in fumble.remembered if word in words]
    scene = [word for word in fumble.scene if word in words]
    return list(_notes(table, fumble, remembered, scene))


def _full_notes(table: Table, fumble: Fumble) -> list[str]:
    return list(_notes(table, fumble, fumble.remembered, fumble.scene))


def _notes(
    table: Table, fumble: Fumble, remembered: Sequence[str], scene: Sequence[str]
) -> Iterator[str]:
    yield from _notes_on_the_roll(fumble)
    added, whole_roll = table.reading.added if table.reading else ("", "")
    if added in fumble.defaulted:
        yield f"The roll is {whole_roll}. To add that, give it like {added}=2."
    elif fumble.defaulted:
        defaults = [default_word(table, name) for name in fumble.defaulted]
        yield "Assumed " + joined(*defaults, between=", ") + "."
    if remembered:
        yield f"Remembered: {', '.join(remembered)}."
    if scene:
        yield f"From the scene: {', '.join(scene)}."
    if fumble.implied:
        yield f"From an effect: {', '.join(fumble.implied)}."
    if fumble.counted:
        yield f"That includes {totals_text(fumble.counted)}."
    if fumble.in_hand:
        weapon = f"the {fumble.weapon}" if fumble.weapon else "a weapon"
        earlier = listed(fumble.in_hand, "and")
        yield f"{fumble.person} had {weapon} in hand, which ends the earlier {earlier}."
    if fumble.overruled:
        yield f"That ends the earlier {listed(fumble.overruled, 'and')}."


def _notes_on_the_roll(fumble: Fumble) -> Iterator[str]:
    if fumble.confirm and fumble.confirm.confirmed:
        yield str(confirming_text(fumble.confirm))
    if fumble.confirm_skipped:
        yield SKIPPED_CONFIRMING
    if fumble.roll and fumble.roll.clamped:
        yield f"{fumble.roll.total} is past the end of the table, so the end row applies."


def default_word(table: Table, name: str) -> str:
    """The default as the word that would give it, which shows how to give another value."""
    word = f"{name}={table.default_amounts[name]}"
    if table.inputs[name].ruling_text:
        return joined(word, phrases.RULED)
    return word


def _how_to_pick_a_column(table: Table, fumble: Fumble) -> str:
    if not any(outcome.telling.heading for outcome in fumble.outcomes):
        return ""
    words = (word for column in table.columns for word in column.when.values())
    return f"To pick one column, add {listed(dict.fromkeys(words))}."


def _how_to_settle(fumble: Fumble, can_be_corrected: bool) -> str:
    if not fumble.open_facts:
        return ""
    either = ", and ".join(f"{name} or no-{name}" for name in fumble.open_facts)
    if can_be_corrected:
        return f"To settle it, use 'but' with {either}."
    return f"To settle it, add {either}."


# One line.


def _as_one_line(table: Table, fumble: Fumble, lines: Iterable[Line], notes: Iterable[str]) -> str:
    heading = " · ".join(header(table, fumble))
    sentences = [_as_a_sentence(line) for line in lines]
    return f"{heading}: {joined(*sentences, *notes)}"


def _as_a_sentence(line: Line) -> str:
    text = one_line(line.text)
    if text.endswith(phrases.RULED):
        return text
    return sentence(text)


def _ever_shorter_endings(table: Table, fumble: Fumble) -> list[str]:
    """Ways to end a brief answer: the other cases whole, by their titles, or by their words."""
    cases = other_cases(table, fumble)
    draws = joined(*(_drawn(each, fumble) for each in _from_the_sides(fumble)))
    whole = joined(*(case.told_as(sentence(case.text)) for case in cases))
    titled = joined(*(case.told_as(case.title or sentence(case.text)) for case in cases))
    named = _only_their_words(cases)
    return [joined(draws, whole), joined(draws, titled), joined(draws, named), named]


def _only_their_words(cases: Sequence[OtherCase]) -> str:
    words = ", ".join(case.word for case in cases)
    if len(cases) > 1:
        return f"Other cases: {words}."
    if cases:
        return f"Other case: {words}."
    return ""
