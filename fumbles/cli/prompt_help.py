"""What `help` lists at the prompt, with examples that work on the table in use."""

from textwrap import shorten

from fumbles.dice.dice import Dice
from fumbles.marks import Key, joined
from fumbles.model.results import fact_words
from fumbles.model.tables import Table
from fumbles.resolve.words import vocabulary_summary
from fumbles.wording.phrases import Line

_GAP = 2
_ROOM_FOR_WORDS = 220
"""How much of a table's words the short help has, so that it fits a screen of 24 lines."""

_MORE = {
    "but who=odo": "say who fumbled; 'but not odo' picks someone else",
    "but --full": "show every case of the last roll",
    "party Bran/bow": "give someone a weapon, and roll with it as: bran bow",
    "party": "list everyone; also: rename, remove",
    "scene WORDS": "say what holds for everyone in this fight",
    "out orc1, back orc1": "take someone out, or bring them back",
    "effect Bran dazed": "add an effect by hand, with --rounds 2 or attack=-1",
    "keep, keep 2": "make the last roll last; also: keep fight, keep orc1",
    "settle NAME FACT": "say which case of an earlier roll applied",
    "rest short, rest 8h": "let time pass; also: rest long",
    "log, recap": "list the fight's rolls, or write it up",
    "table, odds": "show the chart, or the odds",
    "use TABLE": "change the table; 'list' shows them",
    "campaign NAME": "start or switch to a campaign",
    "roll WORDS": "roll, where a word is also a command",
    "help keep": "show all about one command",
}


def help_lines(table: Table | None, in_full: bool) -> list[Line]:
    """What is typed in most fights, or `in_full` all that can be, each with what it does."""
    entries = _for_rolls(table) if table else {"use TABLE": "pick a table; 'list' shows them"}
    entries |= _for_a_fight(next(iter(table.effects if table else ()), "dazed"))
    entries |= _MORE if in_full else {"help all": "list the rest, such as weapons, scenes and odds"}
    entries["quit"] = "leave; so does Ctrl-D"
    if words := " ".join(vocabulary_summary(table) if table else ()):
        entries["the table's words"] = words if in_full else shorten(words, _ROOM_FOR_WORDS)
    width = max(map(len, entries)) + _GAP
    return [Line(meaning, lead=Key(typed.ljust(width))) for typed, meaning in entries.items()]


def _for_rolls(table: Table) -> dict[str, str]:
    face = _a_face(table)
    words = _column_words(table)
    roll = joined(words, face)
    in_short = joined(words and (table.columns[0].short or words), face)
    entries = {
        roll or "Enter": f"roll; without the {face}, fumble rolls the die" if face else "roll",
        joined("bran", in_short): "roll for Bran; the start of any word will do",
    }
    if table.is_a_pair:
        column = next(column for column in table.columns if column.critical)
        entries[joined("bran", *column.when.values(), "orc1")] = "roll Bran's critical hit on orc1"
    return entries | {
        joined("but", _a_correction(table)): "put the last roll right, with the same dice",
        joined("party Bran", _a_word_to_keep(table)): "add someone, or change their words",
        "foes orc1-6": "add the other side; 'orc1 dead' takes one out",
    }


def _for_a_fight(effect: str) -> dict[str, str]:
    return {
        "n, or next": "start the next round",
        "status": "show everyone's effects",
        f"clear {effect}": "lift an effect; put a name first if several have it",
        "undo": "take back the last step",
        "end": "end the fight",
    }


def _column_words(table: Table) -> str:
    column = table.columns[0]
    needed = [word for name, word in column.when.items() if not table.are_defaults({name: word})]
    return " ".join(needed)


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
