"""Finds the phrase that fits each clause of a row, for as long as the row is certain."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from fumbles.model.effects import WEAPON, WHO
from fumbles.model.plain.cast import Cast, Said
from fumbles.model.plain.clauses import Clause, Ending, Sentence
from fumbles.model.plain.phrases import DATA, compiled, grammar, has_a_cue

Phrase = Mapping[str, Any]
"""One of the data's `phrases`."""

_OWN_WORDS: Phrase = {"in_its_own_words": True}
"""Stands for the phrase of a clause that has a clear duration, but nothing else that we know."""


class _Fit(NamedTuple):
    phrase: Phrase
    found: Mapping[str, str]
    said: Said


@dataclass
class Finding:
    """A `phrase` that fits what is `said` in a `sentence`, with the groups that it `found`."""

    phrase: Phrase
    found: Mapping[str, str]
    said: Said
    ending: Ending | None
    sentence: str


def findings_in(sentences: Sequence[Sentence], cast: Cast) -> list[Finding]:
    """List what the clauses do, up to the first that hangs on a save, a chance or a case."""
    if grammar("doubts_the_row").search(". ".join(each.words for each in sentences)):
        return []
    findings: list[Finding] = []
    for sentence in sentences:
        if grammar("doubts_the_sentence").search(sentence.words):
            break
        certain = list(_certain_clauses(sentence))
        findings += _in_a_sentence(certain, sentence.written, cast, earlier=findings)
        doubted = sentence.clauses[len(certain) :]
        if any(grammar("doubts_what_follows").search(clause.words) for clause in doubted):
            break
    return findings


def _certain_clauses(sentence: Sentence) -> Iterator[Clause]:
    for clause in sentence.clauses:
        if any(
            grammar(name).search(clause.words) for name in ("doubts_what_follows", "alternative")
        ):
            return
        yield clause


def _in_a_sentence(
    clauses: Sequence[Clause], sentence: str, cast: Cast, earlier: Sequence[Finding]
) -> list[Finding]:
    """The findings of one sentence. A duration that stands alone may be for `earlier` ones."""
    findings: list[Finding] = []
    opening = None
    has_a_stray_duration = False
    for clause in clauses:
        # An effect starts with its roll, so it cannot wait for another to end.
        if "then" in clause.joint and clause.ending and any(each.ending for each in findings):
            break
        statements = cast.hears(clause)
        so_far = [*earlier, *findings]
        fitting = _fitting(clause._replace(ending=clause.ending or opening), statements, cast)
        if clause.ending and _only_says_how_long(clause, fitting, so_far):
            opening = clause.ending
            _share(clause.ending, so_far)
            if so_far and not so_far[-1].ending:
                so_far[-1].ending = clause.ending
            continue
        for phrase, found, said in fitting:
            ending = clause.ending or opening
            if ending and ending.keys["until"] != "next-attack":
                _share(ending, [each for each in findings if each.said.bearer == said.bearer])
            findings.append(Finding(phrase, found, said, ending, sentence))
        has_a_stray_duration = has_a_stray_duration or _has_a_stray_duration(clause, fitting)
    if has_a_stray_duration:
        # It may or may not be that of a finding which has none.
        return [each for each in findings if each.ending or not each.phrase.get("timed")]
    return findings


def _has_a_stray_duration(clause: Clause, fitting: Sequence[_Fit]) -> bool:
    """Whether it has a duration that nothing took, or speaks of one that could not be read."""
    if clause.ending:
        return not fitting and "OTHER" not in clause.words
    return bool(grammar("speaks_of_time").search(clause.words))


def _only_says_how_long(
    clause: Clause, fitting: Sequence[_Fit], earlier: Sequence[Finding]
) -> bool:
    """That is "Lasts 2 rounds", or after a weapon is stuck, "and cannot be used for 2 rounds"."""
    if grammar("only_a_duration").fullmatch(clause.without_ending):
        return True
    if not earlier or earlier[-1].ending or earlier[-1].phrase.get("on") != WEAPON:
        return False
    is_of_the_weapon = any(fit.said.gear and fit.phrase is _OWN_WORDS for fit in fitting)
    return is_of_the_weapon or bool(grammar("out_of_use").search(clause.words))


def _share(ending: Ending, findings: Sequence[Finding]) -> None:
    for finding in findings:
        if finding.phrase.get("timed") and not finding.ending:
            finding.ending = ending


def _fitting(clause: Clause, statements: Sequence[Said], cast: Cast) -> list[_Fit]:
    """The first phrase that fits, with its groups, for each bearer whom it is said of."""
    # What is said of a weapon starts with that word, even where the clause goes on without it.
    words = f"{statements[0].gear} {clause.words}"
    for phrase in DATA["phrases"]:
        if phrase.get("needs_an_end") and not clause.ending:
            continue
        if not has_a_cue(words, phrase.get("cues", "")):
            continue
        if "says" in phrase:
            fits = list(_said_of_a_subject(phrase, statements))
        else:
            fits = list(_said_anywhere(phrase, clause, statements[0], cast))
        if fits:
            return [_Fit(phrase, found, said) for found, said in fits if said.bearer]
    said = statements[-1]
    if clause.ending and said.bearer and _is_worth_keeping(clause, clause.ending, said):
        return [_Fit(_OWN_WORDS, {}, said)]
    return []


def _said_of_a_subject(
    phrase: Phrase, statements: Sequence[Said]
) -> Iterator[tuple[Mapping[str, str], Said]]:
    for said in statements:
        if match := compiled(phrase["says"]).match(said.words):
            yield match.groupdict(""), said


def _said_anywhere(
    phrase: Phrase, clause: Clause, subject: Said, cast: Cast
) -> Iterator[tuple[Mapping[str, str], Said]]:
    match = compiled(phrase["anywhere"]).search(clause.words)
    if match is None or grammar("negation").search(clause.words, 0, match.end()):
        return
    whom = match.groupdict().get("whom") or "you"
    # "You have advantage against FOE" is no opening for anyone else.
    is_the_rollers_bonus = subject.bearer == WHO or grammar("you").search(clause.words)
    if whom == "you" or grammar("any_attack").match(clause.words) or not is_the_rollers_bonus:
        yield {}, Said(cast.person(whom), clause.words)


def _is_worth_keeping(clause: Clause, ending: Ending, said: Said) -> bool:
    """Whether the duration is clear, and is clearly that of something that the bearer suffers."""
    if not ending.is_clear or "OTHER" in said.words or grammar("negation").search(clause.words):
        return False
    if ending.keys["until"] == "cleared" or str(ending.keys.get("rounds")) == "0":
        return bool(grammar("lasting_state").match(said.words))
    return said.named or bool(grammar("about_a_person").match(clause.without_ending))
