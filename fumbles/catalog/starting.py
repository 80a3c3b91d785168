"""Gives a new table its place among the user's own, and writes its first lines."""

import json
import re
from pathlib import Path

from fumbles.catalog import load, names
from fumbles.catalog.reading import draft_of
from fumbles.catalog.saving import exists_error, save
from fumbles.errors import FileError, UsageError, command, option
from fumbles.exports import our_yaml
from fumbles.loader.nodes import Pairs, Text
from fumbles.readers.draft import Options
from fumbles.text import capitalised, fold, quoted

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
  4: The attacker's weapon lands [[1d6]] feet away.
  5: The target may strike the attacker once, for free.
  # A row can also have a title, a kind for the odds, and an effect for the fight to track.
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

# An entry under results, inputs or subtables replaces the one of that name, or adds a new one.
# Any other key, such as rows, replaces the whole of that key.
"""


def place_for(name: str, overwrite: bool, flag: str = "") -> Path:
    """Where the user's table of that name goes. `flag` is what they would give another with."""
    if name in names.bundled():
        raise UsageError(f"{name} is a bundled table's name; pick another, like {flag}my-{name}")
    if not re.fullmatch(_NAME, name):
        advice = f"use letters, digits and hyphens, like {flag}our-fumbles"
        raise UsageError(f"{quoted(name)} cannot be typed as a table's name; {advice}")
    taken = names.known().get(name)
    if taken and not overwrite:
        raise exists_error(taken)
    return taken or names.user_folder() / f"{name}.yaml"


def start(name: str, base: str | None) -> Path:
    """Write a new table: a blank one, one that extends `base`, or a copy of that example."""
    name = fold(name)
    if name in names.users():
        advice = f"change it with '{command(f'edit {name}')}', or pick another name"
        raise FileError(f"you have a table called {name} already; {advice}")
    path, title = place_for(name, False), json.dumps(capitalised(name), ensure_ascii=False)
    if base is None:
        text = _BLANK.format(title=title)
    elif names.named(base) is None and fold(base) in names.examples():
        text = names.examples()[fold(base)].read_text(encoding="utf-8")
    elif names.is_path(base):
        advice = f"to start from a file, use '{command(f'import {base}')}'"
        raise UsageError(f"{option('from')} takes a table's name; {advice}")
    else:
        load(base)
        text = _EXTENDING.format(title=title, base=fold(base)) + _one_result_of(base)
    save(path, our_yaml.with_schema(text), overwrite=False)
    return path


def _one_result_of(base: str) -> str:
    """The base's first result as a comment, to show what a change looks like."""
    root = draft_of(*names.locate(base), Options()).root
    results = root.get("results") if isinstance(root, Pairs) else None
    if not (isinstance(results, Pairs) and results.pairs):
        return ""
    shortest = min(results.pairs, key=lambda pair: len(our_yaml.dumped(Pairs([pair]))))
    example = our_yaml.dumped(Pairs([(Text("results"), Pairs([shortest]))]))
    lines = ["For example, take the # off the lines below, and change them.", ""]
    return "".join(f"# {line}".rstrip() + "\n" for line in [*lines, *example.splitlines()])
