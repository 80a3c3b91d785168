"""What `help` lists at the prompt, with examples that work on the table in use."""

from fumbles.dice.dice import Dice
from fumbles.marks import Key, joined
from fumbles.model.results import fact_words
from fumbles.model.tables import Table
from fumbles.resolve.words import vocabulary_summary
from fumbles.wording.phrases import Line

_GAP = 2


def help_lines(table: Table | None) -> list[Line]:
    """What can be typed, each with what it does."""
    entries = _entries(table)
    width = max(map(len, entries)) + _GAP
    return [Line(meaning, lead=Key(typed.ljust(width))) for typed, meaning in entries.items()]


def _entries(table: Table | None) -> dict[str, str]:
    if table is None:
        return {"use SYSTEM": "pick a table; 'list' shows them", **_for_any_table("dazed")}
    column = _column_words(table)
    roll = joined(column, _a_face(table))
    entries = {
        joined("bran", roll): "roll for Bran; any unique start of a word will do",
        roll or "Enter": "roll with no name",
        joined("but", _a_correction(table)): "put the last roll right, with the same dice",
        "but who=odo": "say who fumbled; 'but not odo' picks someone else",
        "but --full": "show every case of the last roll",
        joined("party Bran", _a_word_to_keep(table)): "add someone, or change their words",
        "party Bran/bow": "give someone a weapon, which a roll then takes as: bran bow",
        "foes orc1-6": "add the other side",
        "scene WORDS": "say what holds for everyone in this fight",
        **_for_any_table(next(iter(table.effects), "dazed")),
        "use SYSTEM": "change the table",
    }
    if vocabulary_summary(table):
        entries["the table's words"] = " ".join(vocabulary_summary(table))
    return entries


def _for_any_table(effect: str) -> dict[str, str]:
    return {
        "party": "list everyone; also: rename, remove",
        "n, or next": "start the next round",
        "status": "show everyone's effects",
        f"clear {effect}": "lift an effect; put a name first if several have it",
        "effect Bran dazed": "add one by hand, with --rounds 2 or attack=-1",
        "keep, keep 2": "make the last roll last; also: keep fight, keep orc1",
        "rest short, rest 8h": "let time pass; also: rest long",
        "settle NAME FACT": "say which case of an earlier roll applied",
        "out orc1, back orc1": "take someone out of the fight, or bring them back",
        "undo": "take back the last step",
        "log, end": "list the fight's rolls, or end it",
        "recap": "write the fight up; also: recap --evening",
        "table, odds": "show the chart, or the odds",
        "campaign NAME": "start or switch to a campaign",
        "roll WORDS": "roll, where a word is also a command",
        "quit": "leave; so does Ctrl-D",
    }


def _column_words(table: Table) -> str:
    column = table.columns[0]
    if table.are_defaults(column.when):
        return ""
    return column.short or " ".join(column.when.values())


def _a_face(table: Table) -> str:
    chart = table.columns[0].chart
    if chart is None or not isinstance(chart.die, Dice):
        return ""
    faces = chart.die.naturals
    return str(faces[len(faces) // 2])


def _a_correction(table: Table) -> str:
    """A word for a case that is not the usual one, or else a misheard die."""
    column = table.columns[0]
    for name, holds in table.usual_in(column).items():
        if name not in column.assume and name not in table.set_by_saves:
            [word] = fact_words({name: not holds})
            return word
    return _a_face(table) or "WORDS"


def _a_word_to_keep(table: Table) -> str:
    for given in table.inputs.values():
        if not given.keep:
            continue
        if given.is_amount:
            return given.example
        return next(iter(given.choices), given.name)
    return ""
