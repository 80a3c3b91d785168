"""Makes effects and kinds of harm of the phrases that a row has."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from fumbles.model.effects import HARMLESS, TARGET, WEAPON, WHO, Effect, Understood
from fumbles.model.plain.cast import Cast
from fumbles.model.plain.clauses import Clause, Ending, Sentence, sentences_in
from fumbles.model.plain.findings import Finding, findings_in
from fumbles.model.plain.phrases import DATA, compiled, grammar
from fumbles.model.prose import Role, parts_of
from fumbles.model.read_only import ReadOnly
from fumbles.text import name_from, shortened

_KEYS_OF_A_PHRASE = ("name", "ends_when", "fades", "stacks")
_LONGEST_ROW = 1000
_LONGEST_NOTE = 200


def understand(
    text: str, title: str | None = None, sufferer: str | None = WHO, amounts: Collection[str] = ()
) -> Understood:
    """Find the effects and the kinds of harm that a row clearly has.

    A row that names nobody is about the `sufferer`, and a duration may name any of `amounts`.
    """
    row = text.replace("’", "'")
    if len(row) > _LONGEST_ROW:
        return Understood()
    if title is None:
        title, row = _title_and_rest(row)
    if title and grammar("names_a_case").fullmatch(title):
        return Understood()
    roles = [part for part in parts_of(text) if isinstance(part, Role)]
    sentences = sentences_in(row, roles, amounts)
    cast = Cast(row, sufferer)
    findings = findings_in(sentences, cast)
    label = grammar("label").match(row)
    effects = _effects(findings, name_from(title or (label["label"] if label else "")), cast)
    if title and not effects and _only_illustrates_its_title(sentences):
        lasting = (clause.ending.written for clause in _clauses_in(sentences) if clause.ending)
        headline = sentences_in(" ".join([title, *lasting]), roles, amounts)
        findings = findings_in(headline, Cast(row, sufferer)) + findings
        effects = _effects(findings, name_from(title), cast)
    if not findings and _is_harmless(sentences):
        return Understood(kinds=(HARMLESS,))
    return Understood(effects, _kinds(findings, sufferer or WHO))


def _title_and_rest(row: str) -> tuple[str | None, str]:
    """A title such as "Off Your Feet!" is often a figure of speech, so it is set apart."""
    title = grammar("title").match(row)
    if title is None:
        return None, row
    return title["title"], row[title.end() :]


def _only_illustrates_its_title(sentences: Sequence[Sentence]) -> bool:
    """Whether a row has nothing that could qualify a title such as "Disarmed"."""
    for clause in _clauses_in(sentences):
        if clause.ending and not grammar("only_a_duration").fullmatch(clause.without_ending):
            return False
    words = ". ".join(sentence.words for sentence in sentences)
    qualifiers = ("doubts_the_row", "doubts_the_sentence", "doubts_what_follows", "negation")
    return not any(grammar(name).search(words) for name in (*qualifiers, "qualifies_a_title"))


def _is_harmless(sentences: Sequence[Sentence]) -> bool:
    clauses = _clauses_in(sentences)
    return bool(clauses) and all(grammar("harmless").fullmatch(each.words) for each in clauses)


def _clauses_in(sentences: Sequence[Sentence]) -> list[Clause]:
    return [clause for sentence in sentences for clause in sentence.clauses]


def _kinds(findings: Sequence[Finding], sufferer: str) -> tuple[str, ...]:
    """Neither a bonus nor what befalls the other side is a harm of this table's."""
    kinds = []
    for finding in findings:
        is_a_bonus = finding.found.get("amount", "").startswith("+")
        if "kind" in finding.phrase and finding.said.bearer == sufferer and not is_a_bonus:
            kinds.append(finding.phrase["kind"])
    return tuple(dict.fromkeys(kinds))


def _effects(findings: Sequence[Finding], row_name: str, cast: Cast) -> tuple[Effect, ...]:
    """One effect for each name and bearer. The first that needs a name takes the row's."""
    effects: dict[tuple[str, str | None], Effect] = {}
    for finding in findings:
        effect = _effect(finding, row_name, cast)
        earlier = effect and effects.get((effect.name, effect.on))
        if effect and earlier:
            effect = _beside(earlier, effect, finding, cast)
        if effect:
            effects[effect.name, effect.on] = effect
    return tuple(effects.values())


def _beside(earlier: Effect, effect: Effect, finding: Finding, cast: Cast) -> Effect | None:
    """What to keep of a finding whose `effect` has the name of an `earlier` one."""
    end_together = (earlier.until, earlier.rounds) == (effect.until, effect.rounds)
    if effect.totals and end_together:
        return replace(earlier, totals=ReadOnly({**earlier.totals, **effect.totals}))
    if effect.totals or "in_its_own_words" in finding.phrase:
        return _effect(finding, row_name="", cast=cast)
    # "Stunned! You are stunned for 2 rounds" says it better the second time.
    return effect if finding.ending else None


def _effect(finding: Finding, row_name: str, cast: Cast) -> Effect | None:
    phrase = finding.phrase
    keys: dict[str, Any] = {key: phrase[key] for key in _KEYS_OF_A_PHRASE if key in phrase}
    keys |= _name_and_totals(finding, row_name)
    name = keys.pop("name", "")
    if not name[:1].isalpha():
        return None
    if name.startswith("no-"):
        # In a column's `needs`, that would read as the denial of another effect.
        name = name.replace("no-", "without-", 1)
    if finding.said.bearer == TARGET:
        keys["on"] = TARGET
    elif WEAPON in (phrase.get("on"), finding.said.gear):
        keys["on"] = WEAPON
    if "ends_when" not in phrase:
        words = finding.sentence.replace("[[", "").replace("]]", "")
        keys["note"] = shortened(words, _LONGEST_NOTE)
    keys["until"] = "cleared"
    if finding.ending:
        keys |= _keys_of(finding.ending, finding, cast)
    return Effect(name, **keys)


def _name_and_totals(finding: Finding, row_name: str) -> dict[str, Any]:
    found = finding.found
    if "name" in found:
        return {"name": found["name"]}
    if "in_its_own_words" in finding.phrase and finding.ending:
        words = finding.said.words.replace(finding.ending.written.lower(), "")
        return {"name": row_name or name_from(grammar("needless_in_a_name").sub("", words))}
    if "stats" not in found:
        return {}
    amount = int(found.get("amount") or f"-{found['loss']}")
    names = [name for name, says in DATA["totals"].items() if compiled(says).search(found["stats"])]
    # A bonus with no duration is for this blow alone.
    if not names or (amount >= 0 and not finding.ending):
        return {}
    totals = ReadOnly(dict.fromkeys(names, amount))
    if row_name:
        return {"name": row_name, "totals": totals}
    # Other rows come to this name too, and different effects add up.
    what = "bonus" if amount > 0 else "penalty"
    return {"name": f"{names[0]}-{what}", "totals": totals, "stacks": True}


def _keys_of(ending: Ending, finding: Finding, cast: Cast) -> dict[str, Any]:
    """With no initiative, someone else's next turn or attack can only be taken as next round."""
    keys = dict(ending.keys)
    is_anothers_turn = ending.whose and not cast.is_whose_turn(ending.whose, finding.said.bearer)
    is_anothers_attack = keys["until"] == "next-attack" and "anywhere" in finding.phrase
    if is_anothers_turn or is_anothers_attack:
        keys["until"] = "next-round"
    return keys
