"""Writes the first lines of a new table: a blank one, one that extends another, or an example."""

import json
from pathlib import Path

from fumbles.catalog import names
from fumbles.catalog.loading import load
from fumbles.catalog.table_files import draft_at, with_bases
from fumbles.errors import UsageError
from fumbles.exports import our_yaml
from fumbles.hints import Command, Option
from fumbles.loader.nodes import Node, Pairs, Scalar, items_in, pairs_in, text_of, value_in
from fumbles.readers.draft import Options
from fumbles.resolve.situation import Changes
from fumbles.spans import Text
from fumbles.text import capitalised, fold

_BLANK = """\
# Each row is a number or a range, and what happens. Dice in [[ ]] are rolled for you.
format: 1
title: {title}
die: d6

# In a roll with a name, these words give way to the names.
roles: {{who: the attacker, target: the target}}

rows:
  1-3: The attacker misses, and nothing more happens.
  # Give a harmful row a kind, or the odds take it for harmless.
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
# Give a result a kind, or the odds take it for harmless, and an effect for the fight to track.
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


def first_lines(name: str, base: str | None, remedies: Changes) -> str:
    """The text of a new table that starts from `base`, with the `remedies` in its trigger."""
    title = json.dumps(capitalised(name), ensure_ascii=False)
    if base is None:
        return _with_remedies(_BLANK.format(title=title), remedies)
    example = names.examples().get(fold(base))
    if example and names.named(base) is None:
        return _with_remedies(Path(example).read_text(encoding="utf-8"), remedies)
    if names.is_path(base):
        advice = Text("to start from a file, use '", Command(f"import {base}"), "'")
        raise UsageError(Text(Option("from"), " takes a table's name; ", advice))
    # A base that does not load is refused now, and not at the first roll.
    load(base)
    root = with_bases(draft_at(names.locate(base), Options())).draft.root
    return _EXTENDING.format(
        title=title,
        base=fold(base),
        trigger=_trigger_over(root, base, remedies),
        example="".join(f"# {line}\n" for line in _one_result_of(root).splitlines()),
    )


def _lines_for(remedies: Changes) -> dict[str, str]:
    """The lines of a trigger for each remedy, by its key."""
    lines = {}
    if remedies.confirm is not None:
        lines["confirm"] = (
            "  # Roll the attack's die again. A pass is just a miss.\n"
            f"  confirm: {{pass: {remedies.confirm}+}}\n"
        )
    if remedies.first_only:
        lines["first-only"] = "  # Only a round's first attack can fumble.\n  first-only: yes\n"
    return lines


def _with_remedies(text: str, remedies: Changes) -> str:
    """One of our own texts, in which any trigger is a block of lines."""
    lines = "".join(_lines_for(remedies).values())
    if not lines:
        return text
    if _TRIGGER in text:
        return text.replace(_TRIGGER, _TRIGGER + lines)
    return text + _TRIGGER + lines


def _trigger_over(base: Node, name: str, remedies: Changes) -> str:
    """A trigger replaces the base's whole, so it has to repeat all that stays of that."""
    lines = _lines_for(remedies)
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
