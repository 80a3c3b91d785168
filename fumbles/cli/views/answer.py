"""A fumble, as the few lines that answer "what happens?"."""

from collections.abc import Sequence

from fumbles.answer import Fumble, Outcome, Roll, TableRoll
from fumbles.cli.views import layout
from fumbles.cli.views.layout import Line, Piece, hanging, length, paragraph
from fumbles.model import Column, Table
from fumbles.wording import cases as describe
from fumbles.wording.cases import Case, source_name


def heading(table: Table, column: Column, fumble: Fumble, width: int) -> list[Line]:
    is_default = all(table.inputs[name].default == word for name, word in column.when.items())
    who = fumble.who or ""
    parts = [
        f"{who} vs {fumble.target}".strip() if fumble.target else who,
        table.title,
        "" if is_default else column.heading,
        roll_text(fumble.roll) if fumble.roll else "",
    ]
    lines: list[str] = []
    for part in filter(None, parts):
        fits = lines and length(f"{lines[-1]} · {part}") <= width
        lines.append(f"{lines.pop()} · {part}" if fits else part)
    return [line for text in lines for line in paragraph([Piece(text, "bold")], width)]


def roll_text(roll: TableRoll) -> str:
    if roll.natural == roll.total and not roll.modifier:
        return f"{roll.die} = {roll.total}"
    modifier = f", modifier {roll.modifier:+}" if roll.modifier else ""
    return f"{roll.die} rolled {roll.natural}{modifier}, total {roll.total}"


def body(fumble: Fumble, width: int) -> list[Line]:
    result = fumble.result
    entries = [case_entry(_case(outcome), outcome.rolls) for outcome in fumble.outcomes]
    entries = entries or [([], [[Piece("Nothing more happens.")]])]
    key = [Piece(result.id, layout.KEY)]
    if result.title or entries[0][0]:
        lines = hanging([(key, [[Piece(result.title or "", "bold")]])], width)
    else:
        lines = hanging([(key, entries.pop(0)[1])], width)
    lines += hanging(entries, width)
    if fumble.roll and fumble.roll.clamped:
        note = f"{fumble.roll.total} is past the end of the table, so the end row applies."
        lines += paragraph([Piece(note, "dim")], width)
    return lines


def case_entry(case: Case, rolls: Sequence[Roll] = ()) -> tuple[Line, list[Line]]:
    """A case's condition, and the paragraphs that go beside it."""
    text = [Piece(f"{describe.RULING} ", layout.RULING)] if case.ruling else []
    if case.source:
        text.append(Piece(case.source + (": " if case.text else ""), "bold"))
    paragraphs = [[*text, Piece(case.text)]] if text or case.text else []
    if case.ruling_text:
        paragraphs.append([Piece(f"{describe.RULING} ", layout.RULING), Piece(case.ruling_text)])
    if rolls:
        paragraphs.append([piece for roll in rolls for piece in _roll(roll)][1:])
    return [Piece(case.condition, layout.CONDITION)] if case.conditions else [], paragraphs


def _case(outcome: Outcome) -> Case:
    source = source_name(outcome.id, outcome.title) if outcome.via else ""
    return Case(outcome.conditions, outcome.ruling, source, outcome.text, outcome.ruling_text)


def _roll(roll: Roll) -> Line:
    return [
        Piece(" · ", "dim"),
        Piece(f"{roll.label}: "),
        Piece(str(roll.value), layout.ROLLED),
        Piece(f" ({roll.detail})" if roll.detail else "", "dim"),
    ]
