"""Starts a table among the user's own: a blank one, one that extends another, or an example."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from fumbles.catalog import names
from fumbles.catalog.loading import load_table
from fumbles.catalog.names import user_folder
from fumbles.catalog.saving import exists_error, save
from fumbles.catalog.table_files import draft_at, with_bases
from fumbles.errors import FileError, MissingChoiceError, UsageError
from fumbles.exports import our_yaml
from fumbles.loader.nodes import Node, Pairs, Scalar, items_in, pairs_in, text_of, value_in
from fumbles.marks import Command, Option, Text
from fumbles.model.tables import Source, Table
from fumbles.readers.pipeline import read
from fumbles.resolve.situation import NO_CHANGES, Changes, Situation, confirming_roll, low_rolls_hit
from fumbles.text import capitalised, fold, quoted

# Letters, digits and hyphens, but not a number, which would be taken for a roll.
_NAME = r"(?![0-9]+$)\w[\w-]{0,99}"

_BLANK = """\
# Each row is a number or a range, and what happens. Dice in [[ ]] are rolled for you.
format: 1
title: {title}
die: d6

# In a roll with a name, these words give way to the names.
roles: {{who: the attacker, target: the target}}

rows:
  1-3: The attacker misses, and nothing more happens.
  # A kind tells the odds what sort of harm a row does.
  4:
    text: The attacker's weapon lands [[1d6]] feet away.
    kind: dropped
  5:
    text: The target may strike the attacker once, for free.
    kind: opening
  # A row can also have a title, and an effect for the fight to track.
  6:
    title: Dazed
    text: The attacker is at -2 to hit for [[1d4]] rounds.
    kind: penalty
    effect: {{name: dazed, rounds: 1d4, totals: {{attack: -2}}}}
"""
_EXTENDING = """\
# This table is {base}, but for what you write here. 'fumble export {base}' prints all of that.
format: 1
title: {title}
extends: {base}
{trigger}
# An entry under results, inputs or subtables replaces the one of that name, or adds a new one.
# Rows replace just those rows. Any other key replaces the whole of that key.
# Give a result a kind for the odds to count, and an effect for the fight to track.
# For example, take the # off the lines below, and change them.
#
{example}"""
_ANY_RESULT = """\
rows:
  1:
    text: The attacker is at -2 to hit for [[1d4]] rounds.
    kind: penalty
    effect: {name: dazed, rounds: 1d4, totals: {attack: -2}}
"""
_TRIGGER = "\ntrigger:\n"


def place_for(name: str, overwrite: bool, flag: str = "") -> Path:
    """Where the user's table of that name goes. `flag` is what they would give another with."""
    if name in names.bundled():
        raise UsageError(f"{name} is a bundled table's name; pick another, like {flag}my-{name}")
    if not re.fullmatch(_NAME, name):
        advice = f"use letters, digits and hyphens, like {flag}our-fumbles"
        raise UsageError(f"{quoted(name)} cannot be typed as a table's name; {advice}")
    taken = names.known().get(name)
    if taken is None:
        return user_folder() / f"{name}.yaml"
    if not overwrite:
        raise exists_error(taken)
    return taken


def start(name: str, base: str | None, remedies: Changes = NO_CHANGES) -> Path:
    """Write a new table: a blank one, one that extends `base`, or a copy of that example."""
    name = fold(name)
    if name in names.users():
        advice = Text("change it with '", Command(f"edit {name}"), "', or pick another name")
        raise FileError(Text(f"you have a table called {name} already; ", advice))
    path = place_for(name, overwrite=False)
    as_it_is = _table_in(path, _first_lines(name, base, remedies={}))
    text = our_yaml.with_schema(_first_lines(name, base, _lines_for(remedies, as_it_is)))
    table = _table_in(path, text)
    for column in table.columns:
        # This refuses a number to confirm that the attack's die cannot show, if that is known.
        with suppress(MissingChoiceError):
            confirming_roll(table, column, Situation(changes=remedies))
    save(path, text, overwrite=False)
    return path


def _table_in(path: Path, text: str) -> Table:
    return with_bases(read(path, text.encode(), Source()))[0].table()


def _first_lines(name: str, base: str | None, remedies: Mapping[str, str]) -> str:
    """The text of a new table that starts from `base`, with `remedies` in its trigger."""
    title = json.dumps(capitalised(name), ensure_ascii=False)
    if base is None:
        return _with_remedies(_BLANK.format(title=title), remedies)
    example = names.examples().get(fold(base))
    if example and names.named(base) == example:
        return _with_remedies(example.read_text(encoding="utf-8"), remedies)
    if names.is_path(base):
        advice = Text("to start from a file, use '", Command(f"import {base}"), "'")
        raise UsageError(Text(Option("from"), " takes a table's name; ", advice))
    # A base that does not load is refused now, and not at the first roll.
    load_table(Source(base))
    root = with_bases(draft_at(Source(base)))[0].root
    return _EXTENDING.format(
        title=title,
        base=fold(base),
        trigger=_trigger_over(root, base, remedies),
        example="".join(f"# {line}\n" for line in _one_result_of(root).splitlines()),
    )


def _lines_for(remedies: Changes, table: Table) -> dict[str, str]:
    """The lines of a trigger for each remedy, by its key."""
    lines = {}
    if remedies.confirm is not None:
        attacks = (column for column in table.columns if column.trigger)
        ways = {low_rolls_hit(table, column, Situation()) for column in attacks}
        if len(ways) > 1:
            advice = Text("drop ", Option("confirm"), ", and give each 'trigger' its own 'confirm'")
            raise UsageError(Text("low rolls hit in only some of its columns; ", advice))
        hits = f"{remedies.confirm} or less" if any(ways) else f"{remedies.confirm}+"
        lines["confirm"] = (
            "  # Roll the attack's die again. A pass is just a miss.\n"
            f"  confirm: {{pass: {hits}}}\n"
        )
    if remedies.first_only:
        lines["first-only"] = "  # Only a round's first attack can fumble.\n  first-only: yes\n"
    return lines


def _with_remedies(text: str, remedies: Mapping[str, str]) -> str:
    """One of our own texts, in which any trigger is a block of lines."""
    lines = "".join(line for key, line in remedies.items() if f"  {key}:" not in text)
    if not lines:
        return text
    if _TRIGGER in text:
        return text.replace(_TRIGGER, _TRIGGER + lines)
    return text + _TRIGGER + lines


def _trigger_over(base: Node, name: str, lines: Mapping[str, str]) -> str:
    """A trigger replaces the base's whole, so it has to repeat all that stays of that."""
    if not lines:
        return ""
    trigger = value_in(base, "trigger")
    of_columns = [value_in(column, "trigger") for column in items_in(value_in(base, "columns"))]
    is_overruled = any(value_in(each, key) for each in of_columns for key in lines)
    if is_overruled or isinstance(trigger, Scalar):
        advice = Text("copy it with '", Command(f"export {name}"), "', and change each 'trigger'")
        raise UsageError(Text(f"{name} has its triggers column by column; ", advice))
    kept = [(key, value) for key, value in pairs_in(trigger) if text_of(key) not in lines]
    start = _TRIGGER
    if kept:
        start = "\n" + _dumped_under("trigger", Pairs(kept))
    return start + "".join(lines.values())


def _one_result_of(base: Node) -> str:
    """The base's shortest result that has a kind and an effect, to show what a change is like."""
    examples = [
        _dumped_under("results", Pairs([(name, result)]))
        for name, result in pairs_in(value_in(base, "results"))
        if value_in(result, "kind") and value_in(result, "effect")
    ]
    return min(examples, key=len, default=_ANY_RESULT)


def _dumped_under(key: str, node: Node) -> str:
    return our_yaml.dumped(Pairs([(Scalar(key), node)]))
