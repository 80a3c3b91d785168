"""Gives a new table its place among the user's own, and writes its first lines."""

import json
import re
from pathlib import Path

from fumbles.catalog import names
from fumbles.catalog.folders import user_folder
from fumbles.catalog.loading import load
from fumbles.catalog.saving import exists_error, save
from fumbles.catalog.table_files import draft_at
from fumbles.errors import FileError, UsageError
from fumbles.exports import our_yaml
from fumbles.hints import Command, Option
from fumbles.loader import nodes
from fumbles.readers.draft import Options
from fumbles.spans import Text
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
    if taken is None:
        return user_folder() / f"{name}.yaml"
    if not overwrite:
        raise exists_error(Path(taken))
    return Path(taken)


def start(name: str, base: str | None) -> Path:
    """Write a new table: a blank one, one that extends `base`, or a copy of that example."""
    name = fold(name)
    if name in names.users():
        advice = Text("change it with '", Command(f"edit {name}"), "', or pick another name")
        raise FileError(Text(f"you have a table called {name} already; ", advice))
    path = place_for(name, overwrite=False)
    save(path, our_yaml.with_schema(_first_lines(name, base)), overwrite=False)
    return path


def _first_lines(name: str, base: str | None) -> str:
    title = json.dumps(capitalised(name), ensure_ascii=False)
    if base is None:
        return _BLANK.format(title=title)
    example = names.examples().get(fold(base))
    if example and names.named(base) is None:
        return Path(example).read_text(encoding="utf-8")
    if names.is_path(base):
        advice = Text("to start from a file, use '", Command(f"import {base}"), "'")
        raise UsageError(Text(Option("from"), " takes a table's name; ", advice))
    # A base that does not load is refused now, and not at the first roll.
    load(base)
    return _EXTENDING.format(title=title, base=fold(base)) + _one_result_of(base)


def _one_result_of(base: str) -> str:
    """The base's shortest result as a comment, to show what a change looks like."""
    root = draft_at(names.locate(base), Options()).root
    if not isinstance(root, nodes.Pairs):
        return ""
    results = root.get("results")
    if not isinstance(results, nodes.Pairs) or not results.pairs:
        return ""
    each_alone = [nodes.Pairs([pair]) for pair in results.pairs]
    shortest = min(each_alone, key=lambda result: len(our_yaml.dumped(result)))
    example = our_yaml.dumped(nodes.Pairs([(nodes.Scalar("results"), shortest)]))
    lines = ["For example, take the # off the lines below, and change them.", ""]
    lines += example.splitlines()
    return "".join(f"# {line}".rstrip() + "\n" for line in lines)
