"""What a row leaves behind when it has only its words, and no `effect` key.

That is a reminder in those very words, which lasts as long as they say. Named effects take its
place only where the row ends in plain statements. The phrases are in `plain_rows.toml`.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from fumbles import limits
from fumbles.dice.dice import Dice
from fumbles.dice.notation import Expression, parse_expression, with_sides
from fumbles.errors import NotationError
from fumbles.model.effects import (
    HARMLESS,
    MINUTES_IN,
    TARGET,
    UNCLASSIFIED,
    WHO,
    Effect,
    Lifetime,
    length_of,
    parse_time,
)
from fumbles.model.hits import sufferers
from fumbles.model.read_only import ReadOnly
from fumbles.model.results import Clause, Result
from fumbles.model.tables import Column, Table
from fumbles.text import one_line, short_title, slug

_SELF_HARM = "self-harm"
_NAMED_WORDS = re.compile(r"(?<!\?P)<(\w+)>")


class Understood(NamedTuple):
    """The effects that a row leaves, and its kinds of harm."""

    effects: tuple[Effect, ...] = ()
    kinds: tuple[str, ...] = ()


class PlainRows:
    """Reads the rows of one table, each only when it is asked about."""

    def __init__(self, table: Table) -> None:
        self._table = table
        amounts = [name for name, each in table.inputs.items() if each.is_amount]
        self._read = cache(partial(read_row, amounts=amounts))

    @cached_property
    def _is_small(self) -> bool:
        return len(self._table.every_result()) <= limits.CELLS_UNDERSTOOD

    @cached_property
    def are_read_for_kinds(self) -> bool:
        """Whether the table has neither effects nor kinds, so that the odds go by its words."""
        table = self._table
        if not (table.is_plain and self._is_small):
            return False
        return not any(clause.kinds for clause in table.clauses())

    @cached_property
    def sufferers(self) -> Mapping[str, str | None]:
        """Whom the rows of each column are about, by its heading."""
        table = self._table
        marked = {column.heading: TARGET if column.critical else WHO for column in table.columns}
        if TARGET in marked.values():
            return marked
        return sufferers(table.title, table.reading, table.name, list(marked))

    def may_harm(self, result: Result, clause: Clause) -> bool:
        """Whether a clause tells of something that no key of it accounts for."""
        is_a_pass = any(clause.conditions.get(fact) for fact in self._table.set_by_saves)
        leads_on = clause.fallback or clause.chains or any(roll.sets for roll in clause.rolls)
        if is_a_pass or leads_on or clause.ends:
            return False
        said = filter(None, (clause.text, clause.title or result.title))
        return not (self._is_small and any(self._read(each).kinds == (HARMLESS,) for each in said))

    def understood(self, column: Column, result: Result, clause: Clause) -> Understood:
        """What the words of a clause do, where no key says so."""
        is_only_words = len(result.clauses) == 1 and not clause.does_something
        is_plain = self._table.is_plain or is_only_words
        if clause.fallback or result.has_effect_keys:
            return Understood()
        # Where the author gives effects, a row with other keys is read only if it counts rounds.
        if not (is_plain or re.search(r"(?i)\bround", clause.text)):
            return Understood()
        # A title says nothing of one case among several that has no words.
        title = clause.title or (result.title if clause.text or len(result.clauses) == 1 else None)
        found = self._read(clause.text, title, self.sufferers[column.heading], clause.chains)
        counts_rounds = any(effect.until == "rounds" for effect in found.effects)
        return found if is_plain or counts_rounds else Understood()


def read_row(
    text: str,
    title: str | None = None,
    sufferer: str | None = WHO,
    rolls_on: bool = False,
    amounts: Collection[str] = (),
) -> Understood:
    """Read a row about `sufferer`, whose durations may name the table's `amounts`."""
    words, heading = _normalised(text or title or ""), _normalised(title or "") if text else ""
    if not slug(words or heading) or (rolls_on and _pattern("<only_rolls_on>").match(words)):
        return Understood()
    nothing = _pattern("<nothing>").search(words)
    is_over = nothing is not None and not _has("<fork>", words)
    if nothing and is_over:
        words = words[: nothing.start()]

    is_short = len(words) <= limits.PLAIN_ROW
    statements = _plain_statements(words, heading, sufferer) if is_short else []
    kinds = tuple(dict.fromkeys(filter(None, (each.kind_for(sufferer) for each in statements))))
    if effects := _named_effects(statements, heading, text, amounts):
        return Understood(effects, kinds)
    on = TARGET if sufferer == TARGET else None
    # A reminder for the target may yet fall on the one who rolled, so no turn is surely its own.
    lifetimes = _lifetimes_in(words, None if on else WHO, amounts)
    if is_over and not lifetimes:
        return Understood((), kinds or (UNCLASSIFIED if _has("<cost>", words) else HARMLESS,))
    shown = short_title(title, text)
    fading = Effect(slug(shown), "cleared", reminder=shown, on=on, fades=True)
    lasting = [lifetime.given_to(fading) for lifetime in lifetimes]
    return Understood(_longest(lasting) or (fading,), kinds)


def _normalised(text: str) -> str:
    """In lower case, in the one spelling that the patterns know, and with no final stop."""
    words = text.lower()
    for variant, usual in _english().spellings.items():
        words = _pattern(variant).sub(usual, words)
    return words.rstrip(".! ")


# How long it lasts.


class _Lifetime(NamedTuple):
    """The fields of an `Effect` that say when it ends."""

    until: Lifetime
    ends_when: str | None = None
    stacks: bool = False
    length: Expression | None = None
    unit: str = "rounds"

    def given_to(self, effect: Effect) -> Effect:
        """`effect`, which now ends so, and does not fade sooner."""
        ending = self._replace(stacks=self.stacks or effect.stacks)
        return replace(effect, **ending._asdict(), fades=False)


def _lifetimes_in(
    words: str, bearer: str | None = None, amounts: Collection[str] = ()
) -> list[_Lifetime]:
    """Each lifetime that `words` speak of. Dice stand in the order in which they are written."""
    found = {}
    for says, lifetime in _english().lifetimes.items():
        pattern = _pattern(rf"(?<!\w)(?:{says})(?!\w)")
        for match in pattern.finditer(words):
            found[match.start()] = _as_said(lifetime, match.groupdict(), bearer, amounts)
        words = pattern.sub(lambda match: "_" * len(match[0]), words)
    return [found[place] for place in sorted(found)]


def _as_said(
    lifetime: _Lifetime, said: Mapping[str, str], bearer: str | None, amounts: Collection[str]
) -> _Lifetime:
    """`lifetime`, with the count and the unit that its words have."""
    theirs = {WHO: ["your"], TARGET: ["its", "their", "his", "her"]}.get(bearer or "", [])
    if said.get("whose") and said["whose"] not in theirs:
        # With no order of turns, someone else's next turn or attack is simply in the next round.
        return _Lifetime("next-round")
    try:
        if lifetime.until == "rounds":
            return lifetime._replace(length=_count(said.get("count") or "0", amounts))
        if lifetime.until == "time":
            unit = parse_time(f"1 {said['unit']}").unit
            return lifetime._replace(length=_count(said["count"], amounts), unit=unit)
    except NotationError:
        return _Lifetime("cleared")
    return lifetime


def _count(written: str, amounts: Collection[str]) -> Expression:
    """A number or dice, where `two` is 2 and `1-4` is a d4."""
    in_order = _english().words["one_to_ten"].split("|")
    numbers = {word: str(number) for number, word in enumerate(in_order, start=1)}
    text = (numbers | {"a": "1", "an": "1"}).get(written, written.strip("[]"))
    return parse_expression(with_sides(re.sub(r"^1-(?=\d+$)", "1d", text)), amounts)


def _longest(reminders: Sequence[Effect]) -> tuple[Effect, ...]:
    """The longest of `reminders`, and any whose length is rolled, for the fight to choose from."""
    rolled, lengths = [], {}
    for each in reminders:
        count = each.length
        if count is None:
            lengths[length_of(each.until, rounds=1, minutes=0)] = each
        elif isinstance(count, Dice) and count.is_number:
            minutes = count.bonus * MINUTES_IN.get(each.unit, 0)
            lengths[length_of(each.until, count.bonus, minutes)] = each
        elif each not in rolled:
            rolled.append(each)
    return (*rolled, lengths[max(lengths)]) if lengths else tuple(rolled)


# Plain statements.


class _Statement(NamedTuple):
    """A clause that has the `form` of one of the data's statements, and what stands `before` it.

    `match` is that of the form, and `how_long` are the words of any lifetime after it. `bearer` is
    whom it is about, as far as that is known.
    """

    before: str
    form: "_Form"
    match: re.Match[str]
    how_long: str
    bearer: str | None

    def kind_for(self, sufferer: str | None) -> str | None:
        """A chart's harm is what befalls its sufferer, and a target's wounds are no self-harm."""
        kind = self.form.kind
        is_theirs = self.bearer == (sufferer or WHO)
        return kind if is_theirs and (self.bearer, kind) != (TARGET, _SELF_HARM) else None

    def effect(self, label: str, amounts: Collection[str]) -> Effect:
        """The effect that it names. One with totals goes by the row's `label`, if there is one."""
        assert self.form.effect
        said = self.match.groupdict()
        effect = replace(self.form.effect, name=self.form.effect.name or said.get("name", ""))
        for lifetime in _lifetimes_in(self.how_long, self.bearer, amounts):
            effect = lifetime.given_to(effect)
        if self.bearer == TARGET:
            effect = replace(effect, on=TARGET)
        if "amount" not in said:
            return effect
        amount, words = int(said["amount"]), said["totals"] or self.how_long
        names = [name for name, says in _english().totals.items() if _has(says, words)]
        return replace(
            effect,
            name=label or f"{names[0]}-{'bonus' if amount > 0 else 'penalty'}",
            totals=ReadOnly(dict.fromkeys(names, amount)),
            # Different rows come to that last name, and different effects add up.
            stacks=not label,
        )


def _plain_statements(words: str, title: str, sufferer: str | None) -> list[_Statement]:
    """The statements that `words` end in, unless what stands before them leaves any doubt."""
    joints = list(_pattern("<joint>").finditer(words))
    starts = [0, *(joint.end() for joint in joints)]
    ends = [*(joint.start() for joint in joints), len(words)]
    last_first = map(partial(_statement, words), reversed(starts), reversed(ends))
    statements = list(filter(None, takewhile(bool, last_first)))[::-1]
    if not statements:
        return []
    lead = statements[0].before
    is_a_start = not lead or _pattern("<label>").fullmatch(lead)
    if not (is_a_start or _has("<fresh_start>", lead)):
        return []
    if _has("<fork>|<hedge>", f"{title}: {lead}" if title else lead) or _lifetimes_in(lead):
        return []
    first = sufferer if is_a_start else None
    if _has("<going_on>", lead) and _pattern("<your_verb>").match(words, len(lead)):
        first = WHO
    statements = list(_with_bearers(statements, first, title, sufferer))
    return statements if all(each.bearer for each in statements) else []


def _with_bearers(
    statements: Sequence[_Statement], bearer: str | None, title: str, sufferer: str | None
) -> Iterator[_Statement]:
    """One with no subject goes on about the last `bearer`, unless someone else could be meant."""
    for place, each in enumerate(statements):
        if place and bearer != sufferer and _has("<new_sentence>", each.before):
            bearer = None
        follows_the_target = place and bearer == TARGET
        if not follows_the_target and _has("<others>", f"{title} {each.before}"):
            bearer = None
        if not place and bearer == TARGET and _has("<you>", each.match.string):
            bearer = None
        bearer = each.bearer or bearer
        yield each._replace(bearer=bearer)


def _statement(words: str, start: int, end: int) -> _Statement | None:
    """The clause at that place in `words`, if all of it is a subject, a form and a lifetime."""
    clause = words[start:end]
    subject = _pattern("<subject>").match(clause)
    for form in _english().forms:
        about = form.about
        match = _pattern(form.says).match(clause, subject.end() if subject and not about else 0)
        if match is None:
            continue
        how_long = clause[match.end() :].strip()
        is_an_event = form.effect and form.effect.ends_when
        if is_an_event and how_long and not _pattern("<lasting>").match(how_long):
            return None
        lifetimes = (_pattern(says) for says in _english().lifetimes)
        if not how_long or any(each.fullmatch(how_long) for each in lifetimes):
            bearer = about or (subject and subject.lastgroup)
            return _Statement(words[:start], form, match, how_long, bearer)
    return None


def _named_effects(
    statements: Sequence[_Statement], title: str, text: str, amounts: Collection[str]
) -> tuple[Effect, ...]:
    """The effects of `statements`, unless they would leave out something that those say."""
    naming = [each for each in statements if each.form.effect]
    if not naming or any(each.how_long for each in statements if each not in naming):
        return ()
    lead = statements[0].before
    opening = _pattern("<label>").match(lead)
    label = slug(title or (opening[0] if opening else ""))
    effects = tuple(each.effect(label if label[:1].isalpha() else "", amounts) for each in naming)
    # In "dazed and blinded for 2 rounds", those rounds may or may not be for both.
    is_unclear = any(each.how_long for each in naming) and any(
        effect.until == "cleared" and not effect.ends_when for effect in effects
    )
    are_distinct = len({(effect.name, effect.on) for effect in effects}) == len(effects)
    if is_unclear or not are_distinct:
        return ()
    # Whatever else the row tells of stays in view, in the note of its first effect.
    says_more = lead != (opening[0] if opening else "") or any(each.form.noted for each in naming)
    note = one_line(re.sub(r"\[\[|\]\]", "", text)) if says_more else None
    return replace(effects[0], note=note), *effects[1:]


# The English.


class _Form(NamedTuple):
    """One of the file's `statements`, whose comment explains the fields."""

    says: str
    kind: str | None = None
    effect: Effect | None = None
    about: str | None = None
    noted: bool = False


class _English(NamedTuple):
    """The parts of `plain_rows.toml`. Each of the `lifetimes` stands under its pattern."""

    lifetimes: Mapping[str, _Lifetime]
    forms: Sequence[_Form]
    totals: Mapping[str, str]
    spellings: Mapping[str, str]
    words: Mapping[str, str]


@cache
def _english() -> _English:
    # A roll with no name is spared this.
    import tomllib

    parts = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    lifetimes = {each.pop("says"): _Lifetime(**each) for each in parts.pop("lifetimes")}
    forms = []
    for each in parts.pop("statements"):
        if "effect" in each:
            each["effect"] = Effect(**{"name": "", "until": "cleared", **each["effect"]})
        forms.append(_Form(**each))
    return _English(lifetimes, forms, **parts)


@cache
def _pattern(source: str) -> re.Pattern[str]:
    """`source` with each `<name>` in it written out, and its lines joined."""
    words = _english().words
    while _NAMED_WORDS.search(source):
        source = _NAMED_WORDS.sub(lambda named: f"(?:{words[named[1]]})", source)
    return re.compile(re.sub(r"\n *", "", source))


def _has(source: str, words: str) -> bool:
    return _pattern(source).search(words) is not None
