"""At the prompt, any start of a name or of a table's word will do, if it can mean only one."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence

from fumbles.answer.names import is_one_of, owner_of, weapons_among
from fumbles.errors import UsageError
from fumbles.model import TARGET, WHO, Table
from fumbles.resolve.words import YES_OR_NO, meanings, stem_of, understood
from fumbles.text import fold, listed, quoted, starting

_DIGITS = "0123456789"
_BETWEEN_WORDS = r"[\s_-]+"


class Abbreviations:
    """Writes out the words of a roll on `table`. One that starts nothing is left as it is.

    `known` gives the names, and is called only for a word that could be one. A name that may be
    new, as after `who=`, is written out only `with_new_names`: a script must get whom it names.
    The weapons of the `roller` are words too. Unless it is given, that is the first name to come.
    """

    def __init__(
        self,
        table: Table,
        known: Callable[[], Collection[str]],
        with_new_names: bool,
        roller: str | None = None,
    ) -> None:
        self._table = table
        self._known = known
        self._with_new_names = with_new_names
        self._roller = roller

    def whole(self, word: str) -> str:
        """The next `word` of the roll, written out."""
        whole = self._written_out(word)
        name = whole.removeprefix("@").removeprefix(f"{WHO}=")
        is_a_name = name != whole or (understood(self._table, whole) is None)
        if self._roller is None and is_a_name and is_one_of(name, self._known()):
            self._roller = owner_of(name)
        return whole

    def _written_out(self, word: str) -> str:
        if word.startswith("@"):
            return "@" + self._name_that_may_be_new(word.removeprefix("@"))
        if "=" in word:
            return self._setting(word)
        if understood(self._table, word) is not None or is_one_of(word, self._known()):
            return word
        if fold(word) in map(fold, weapons_among(self._known())):
            return word
        meant = self._table_words_started(word) + self._names_and_weapons_started(word)
        if meant:
            return only_one(word, meant)
        # A word may run into its number, as in `c18`.
        stem = stem_of(word)
        return only_one(stem, self._table_words_started(stem)) + word.removeprefix(stem)

    def _names_and_weapons_started(self, typed: str) -> list[str]:
        """After `bran`, a `b` is his bow and not Bran again."""
        names = names_started(typed, self._known())
        if self._roller is None:
            return names
        weapons = starting_with(typed, weapons_among(self._known(), owner=self._roller))
        if not weapons:
            return names
        return weapons + [name for name in names if fold(name) != fold(self._roller)]

    def _setting(self, word: str) -> str:
        """A word such as `dam=1d8` or `t=orc1`."""
        inputs = self._table.inputs
        name, _, value = word.partition("=")
        taking_values = [each.name for each in inputs.values() if each.kind != "fact"]
        aliases = [alias for each in inputs.values() for alias in each.aliases]
        if fold(name) not in (*inputs, *aliases, WHO, TARGET):
            name = only_one(name, starting_with(name, [*taking_values, WHO, TARGET]))

        wanted = inputs.get(fold(name))
        if wanted is None and fold(name) in (WHO, TARGET):
            value = self._name_that_may_be_new(value)
        elif wanted and wanted.kind == "names" and fold(value) not in YES_OR_NO:
            value = ",".join(map(self._candidate, value.split(",")))
        return f"{name}={value}"

    def _candidate(self, entry: str) -> str:
        name, colon, weight = entry.partition(":")
        return self._name_that_may_be_new(name) + colon + weight

    def _name_that_may_be_new(self, typed: str) -> str:
        if not self._with_new_names:
            return typed
        return whole_or_new_name(typed, self._known())

    def _table_words_started(self, typed: str) -> list[str]:
        """The words that `typed` is a start of. Of several that mean the same, only the first."""
        words = meanings(self._table)
        by_meaning: dict[object, str] = {}
        for word in starting_with(typed, words):
            by_meaning.setdefault(tuple(words[word].items()), word)
        return list(by_meaning.values())


def whole_name(typed: str, people: Collection[str]) -> str:
    """The one of `people` whom `typed` means, or else `typed`."""
    if is_one_of(typed, people):
        return typed
    return only_one(typed, names_started(typed, people))


def whole_or_new_name(typed: str, people: Collection[str]) -> str:
    """The one of `people` whom `typed` means, unless it looks like the name of someone new.

    It does if it has a capital, or if it is `orc` and the known one is `orc1`.
    """
    if not typed.islower():
        return typed
    others = [name for name in people if not _is_numbered(name, stem=typed)]
    return whole_name(typed, others)


def names_started(typed: str, people: Collection[str]) -> list[str]:
    """The names that `typed` is a start of, or a start of one of the words of."""
    owner, slash, weapon = typed.partition("/")
    if slash:
        owners = dict.fromkeys(map(owner_of, people))
        return [name + slash + weapon for name in names_started(owner, owners)]
    started = [name for name in people if starting_with(typed, _endings_of(name))]
    # Where `Bran` fits, `Bran/pistol` is no rival to him.
    return [name for name in started if "/" not in name or owner_of(name) not in started]


def starting_with(typed: str, words: Iterable[str]) -> list[str]:
    """Those of `words` that `typed` is short for. Nothing at all is short for none."""
    if not typed:
        return []
    return starting(words, typed)


def only_one(typed: str, meant: Sequence[str]) -> str:
    """The one word that `typed` can have meant, or `typed` if there is none."""
    if len(meant) > 1:
        raise UsageError(f"{quoted(typed)} could be {listed(meant)}; type more of it")
    return next(iter(meant), typed)


def _endings_of(name: str) -> list[str]:
    """The name from each of its words on: `Sister Wren`, and `Wren`."""
    starts = [gap.end() for gap in re.finditer(_BETWEEN_WORDS, name)]
    return [name[start:] for start in (0, *starts)]


def _is_numbered(name: str, stem: str) -> bool:
    return fold(name) != fold(stem) and fold(name).rstrip(_DIGITS + " ") == fold(stem)
