"""Columns of text: which are situations to choose from, and how the parts of a result join."""

from collections import Counter
from collections.abc import Mapping, Sequence

from fumbles.formats.grid.cells import Row, at, is_dash
from fumbles.formats.grid.headers import heads_name, heads_part, heads_prose, heads_rival
from fumbles.loader.nodes import Text
from fumbles.text import fold, sentence

Headers = Mapping[int, str]


def situations(headers: Headers) -> dict[int, list[int]]:
    """Each column that is a situation, with all the columns that make up its results.

    A part belongs to every situation, unless its header ties it to the one on its left.
    """
    repeats = Counter(map(fold, headers.values()))
    owners: dict[int, int] = {}
    choices: list[int] = []
    for index, name in headers.items():
        rest = fold(name).removeprefix(fold(headers[choices[-1]])) if choices else name
        if choices and heads_part(rest) and (rest != fold(name) or repeats[fold(name)] > 1):
            owners[index] = choices[-1]
        elif name and not heads_part(name):
            choices.append(index)
    others = [headers[index] for index in choices]
    choices += [i for i, name in headers.items() if i not in owners and heads_rival(name, others)]
    shared = headers.keys() - owners.keys() - set(choices)
    columns = {choice: [choice, *shared] for choice in sorted(choices)}
    for index, owner in owners.items():
        columns[owner].append(index)
    return {choice: sorted(own) for choice, own in columns.items()}


def entries(
    rows: Sequence[Row], roll: int, headers: Headers, choice: int | None = None
) -> list[tuple[Text, Text]]:
    """Each row's roll, and its parts as one text. A blank under `choice` stays blank, to fail."""
    labels = _labels(headers, choice)
    found: list[tuple[Text, Text]] = []
    for row in rows:
        key = at(row, roll)
        own = None if choice is None else at(row, choice)
        text = own if own and not own.text else _joined(row, labels)
        if found and found[-1][0] is key:
            earlier = found.pop()[1]
            text = earlier.reworded("\n".join(dict.fromkeys([earlier.text, text.text])))
        found.append((key, text))
    return found


def _labels(headers: Headers, choice: int | None) -> dict[int, str]:
    """The parts in reading order, each with the label that it needs to be understood."""
    order = sorted(headers, key=lambda index: not heads_name(headers[index]))
    unknown = [index for index in order if not heads_part(headers[index])]
    main = order[0] if unknown == order[:1] else choice
    own_name = "" if choice is None else fold(headers[choice])

    def needs_label(index: int) -> bool:
        name = fold(headers[index])
        return bool(name) and index != main and not heads_prose(name.removeprefix(own_name))

    return {index: f"{headers[index]}: " if needs_label(index) else "" for index in order}


def _joined(row: Row, labels: dict[int, str]) -> Text:
    first = at(row, next(iter(labels)))
    if len(labels) == 1:
        return first
    cells = {at(row, index): label for index, label in labels.items()}
    said = [(cell.text, label) for cell, label in cells.items() if cell.text]
    parts = [label + text for text, label in said if not is_dash(text)]
    return first.reworded(" ".join([*map(sentence, parts[:-1]), *parts[-1:]]) or first.text)
