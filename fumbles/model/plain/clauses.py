"""Cuts a row into sentences and clauses, and finds how long each says that something lasts."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from fumbles.dice.expressions import Expression
from fumbles.dice.notation import parse_expression, with_sides
from fumbles.errors import NotationError
from fumbles.model.plain.phrases import DATA, compiled, grammar, has_a_cue
from fumbles.model.prose import Role
from fumbles.model.times import parse_time


class Ending(NamedTuple):
    """The `keys` of an effect that say when it ends, as they were `written`.

    `whose` is the word for the one whose turn that is. It `is_clear` unless it is a bare
    "2 rounds", which could be how long something takes.
    """

    keys: Mapping[str, Any]
    written: str
    whose: str
    is_clear: bool


class Clause(NamedTuple):
    """A clause in the `words` of the phrases, those `without_ending`, and the `joint` before it."""

    joint: str
    words: str
    without_ending: str
    ending: Ending | None


class Sentence(NamedTuple):
    """A sentence as it was `written`, and its clauses."""

    written: str
    clauses: Sequence[Clause]

    @property
    def words(self) -> str:
        """All of it, in the words of the phrases."""
        return "".join(clause.joint + clause.words for clause in self.clauses)


def sentences_in(row: str, roles: Sequence[Role], amounts: Collection[str]) -> list[Sentence]:
    """Cut up a row that speaks of people by its table's `roles`, and may name its `amounts`."""
    sentences = []
    for written in filter(None, grammar("sentence_end").split(row)):
        text = written.rstrip(".!?; ")
        for role in roles:
            text = text.replace(role.phrase, DATA["roles"].get(role.key, DATA["roles"]["other"]))
        sentences.append(Sentence(written, list(_clauses(text, amounts))))
    return sentences


def _clauses(sentence: str, amounts: Collection[str]) -> Iterator[Clause]:
    pieces = grammar("clause_end").split(_rewritten(sentence, DATA["rewrites"]["of_a_sentence"]))
    for joint, written in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        ending = _ending_in(written, amounts)
        words = _in_our_words(written)
        without_ending = words
        if ending:
            without_ending = _in_our_words(written.replace(ending.written, ""))
        if ending and ending.written.lower().startswith(("until", "till")):
            # What ends an effect is not itself something that happens.
            words = without_ending
        if words or ending:
            yield Clause(joint.lower(), words, without_ending, ending)


def _in_our_words(written: str) -> str:
    return _rewritten(" ".join(written.lower().split()), DATA["rewrites"]["of_a_clause"])


def _rewritten(text: str, rewrites: Sequence[Sequence[str]]) -> str:
    for cues, source, replacement in rewrites:
        if has_a_cue(text.lower(), cues):
            text = compiled(source).sub(replacement, text)
    return text


def _ending_in(written: str, amounts: Collection[str]) -> Ending | None:
    for entry in DATA["endings"]:
        if not has_a_cue(written.lower(), entry["cues"]):
            continue
        match = compiled(entry["says"], re.IGNORECASE).search(written)
        if match is None:
            continue
        try:
            keys = _keys(entry, match, amounts)
        except NotationError:
            continue
        found = match.groupdict("")
        is_clear = found.get("lead") != ""
        return Ending(keys, match[0], found.get("whose", "").lower(), is_clear)
    return None


def _keys(
    entry: Mapping[str, Any], match: re.Match[str], amounts: Collection[str]
) -> dict[str, Any]:
    found = match.groupdict()
    until = entry["until"]
    keys: dict[str, Any] = {"until": until, "ends_when": None}
    if "ends_when" in entry:
        keys["ends_when"] = match.expand(entry["ends_when"]).replace("[", "").replace("]", "")
    if until != "cleared" or "fades" in entry:
        keys["fades"] = entry.get("fades", False)
    if until == "rounds":
        keys["rounds"] = _count(found.get("count", "0"), amounts)
    if until == "time":
        keys["lasts"] = _count(found["count"], amounts)
        keys["unit"] = parse_time(f"1 {found['unit']}").unit
    return keys


def _count(written: str, amounts: Collection[str]) -> Expression:
    text = written.strip("[]").lower()
    number = DATA["numbers"].get(text, text)
    return parse_expression(with_sides(str(number)), amounts)
