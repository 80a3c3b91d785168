"""Follows whom each clause of a row is about: the one who rolled, their target, or neither."""

import re
from typing import NamedTuple

from fumbles.model.effects import TARGET, WHO
from fumbles.model.plain.clauses import Clause
from fumbles.model.plain.phrases import grammar


class Said(NamedTuple):
    """What is said of a `bearer`, or of a piece of their `gear`. None is anyone else, or unknown.

    They are not `named` where a clause has no subject, as in "Dazed 2 rounds".
    """

    bearer: str | None
    words: str
    gear: str = ""
    named: bool = True


_NOBODY = Said(None, "")


class Cast:
    """Hears the clauses of one `row` in order. One that names nobody is about the `sufferer`."""

    def __init__(self, row: str, sufferer: str | None) -> None:
        self._usual = sufferer
        if sufferer == WHO and grammar("blow_that_lands").search(row):
            self._usual = None
        self._says_you = bool(grammar("you").search(row))
        self._mentioned: set[str] = set()
        self._subject = _NOBODY
        self._last_bearer: str | None = None
        self._last_words = ""

    def hears(self, clause: Clause) -> list[Said]:
        """What the next clause says of its subject, and of anyone whom that does something to."""
        self._mentioned.update(re.findall(r"\b(you|FOE|OTHER)r?\b", clause.words))
        if both := grammar("both").match(clause.words):
            self._subject = _NOBODY
            rest = clause.words[both.end() :]
            other = self.person("FOE") if "FOE" in self._mentioned else None
            return [_said(WHO, rest), _said(other, rest)]

        said = self._of_its_subject(clause.words) or self._without_a_subject(clause)
        self._last_bearer = said.bearer or self._last_bearer
        self._last_words = clause.words
        self._subject = said if _can_go_on(said, clause) else _NOBODY
        caused = self._caused_in(clause.words)
        if caused is None:
            return [said]
        # In "You knock FOE down and fall over", nobody can tell who falls.
        is_clear = self._subject.bearer in (None, caused.bearer)
        is_clear = is_clear and not clause.words.startswith("OTHER ")
        self._subject = caused if is_clear or self._subject.gear else _NOBODY
        return [said, caused]

    def person(self, word: str) -> str | None:
        """Whom a word such as `your`, `FOE` or `them` stands for."""
        if word in ("you", "your"):
            return WHO
        if "OTHER" in self._mentioned or word.startswith(("OTHER", "FOES")):
            return None
        if word.startswith("FOE"):
            return TARGET
        if "FOE" in self._mentioned:
            could_be_the_roller = "you" in self._mentioned and not self._says_you
            return None if could_be_the_roller else TARGET
        if self._says_you and self._usual == WHO:
            return None
        return self._usual

    def is_whose_turn(self, word: str, bearer: str | None) -> bool:
        """Whether "until `word` next turn" speaks of the bearer's own."""
        if word.endswith("'s"):
            return bool(grammar("the_rollers").match(word)) == (bearer == WHO)
        if word == "your":
            return bearer == WHO
        return bearer != WHO or not self._says_you

    def _of_its_subject(self, words: str) -> Said | None:
        subject = grammar("subject").match(words)
        if subject is None:
            return None
        rest = words[subject.end() :]
        if subject["gear"]:
            return _said(self._owner(subject["owner"]), rest, gear=subject["gear"])
        if subject["possessor"]:
            return Said(self.person(subject["possessor"]), f"own {rest}")
        if subject["person"] != "it":
            return _said(self.person(subject["person"]), rest)
        if self._subject.gear or self._subject.bearer == TARGET:
            return _said(self._subject.bearer, rest, gear=self._subject.gear)
        if self._usual == TARGET and grammar("of_a_creature").match(rest):
            return _said(self.person("it"), rest)
        return _NOBODY

    def _caused_in(self, words: str) -> Said | None:
        cause = grammar("causing").search(words)
        if cause is None or grammar("negation").search(words, 0, cause.start()):
            return None
        return self._of_its_subject(words[cause.end() :])

    def _owner(self, word: str | None) -> str | None:
        if word and word not in ("the", "this"):
            return self.person(word)
        if self._usual != WHO or self._last_bearer == TARGET or "OTHER" in self._mentioned:
            return None
        return WHO

    def _without_a_subject(self, clause: Clause) -> Said:
        start = clause.joint + clause.words
        pronoun = grammar("relative_pronoun").match(start)
        antecedent = pronoun and grammar("antecedent").search(self._last_words)
        if pronoun and antecedent:
            return self._of_its_subject(f"{antecedent[0]} {start[pronoun.end() :]}") or _NOBODY
        if grammar("relative").match(start):
            return _NOBODY
        if grammar("going_on").match(start):
            return self._going_on(clause.words)
        return _said(self._whom_a_fragment_is_about(clause), clause.words, named=False)

    def _going_on(self, words: str) -> Said:
        before = self._subject
        if before.gear and grammar("state_of_a_person").match(words):
            return _said(before.bearer, words, named=False)
        is_you = before.bearer == WHO and self._says_you and not before.gear
        if is_you and grammar("of_a_third_person").match(words):
            return _NOBODY
        return _said(before.bearer, words, before.gear, before.named)

    def _whom_a_fragment_is_about(self, clause: Clause) -> str | None:
        is_an_order = self._usual == WHO and grammar("imperative").match(clause.words)
        says_you = grammar("you").search(clause.words)
        if "OTHER" in self._mentioned and not (is_an_order and says_you):
            return None
        if is_an_order or says_you:
            return WHO
        if clause.joint and self._last_bearer == WHO and "FOE" in self._mentioned:
            # "You dent FOE's armour (-2 AC)" is clear only on a table of hits.
            return TARGET if self._usual == TARGET else None
        if clause.joint and self._last_bearer:
            return self._last_bearer
        if self._last_bearer == TARGET and self._usual != TARGET:
            return None
        return self._usual


def _can_go_on(said: Said, clause: Clause) -> bool:
    """Whether an "and" after `clause` would say more of the same bearer."""
    if said.words.startswith("own ") or grammar("negation").search(clause.words):
        return False
    if grammar("another_subject").search(clause.words):
        return False
    return said.named or bool(grammar("bare_verb").match(clause.words))


def _said(bearer: str | None, words: str, gear: str = "", named: bool = True) -> Said:
    """What `words` say, without the likes of "is now" at their start."""
    predicate = grammar("fillers").sub("", words)
    return Said(bearer, f"{gear} {predicate}".lstrip(), gear, named)
