"""At the prompt, any start of a name or of a table's word will do, if it can mean only one."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence

from fumbles.errors import UsageError
from fumbles.model import TARGET, WHO, Table
from fumbles.resolve.words import YES_OR_NO, meanings, understood
from fumbles.text import fold, listed, quoted

_DIGITS = "0123456789"
_BETWEEN_WORDS = r"[\s_-]+"


def whole_words(
    table: Table, words: Iterable[str], known: Callable[[], Collection[str]] = tuple
) -> list[str]:
    """The words of a roll, each written out. One that starts nothing is left as it is.

    `known` gives the names, and is called only for a word that could be one.
    """
    return [_whole_word(table, word, known) for word in words]


def whole_name(typed: str, people: Collection[str]) -> str:
    """The one of `people` whom `typed` means, or else `typed`."""
    if _is_known(typed, people):
        return typed
    return only_one(typed, names_started(typed, people))


def whole_or_new_name(typed: str, people: Collection[str]) -> str:
    """The same, where a name may be new.

    It is taken for new if it has a capital, or if it is `orc` and the known one is `orc1`.
    """
    if not typed.islower():
        return typed
    others = [name for name in people if not _is_numbered(name, stem=typed)]
    return whole_name(typed, others)


def names_started(typed: str, people: Collection[str]) -> list[str]:
    """The names that `typed` is a start of, or a start of one of the words of."""
    owner, slash, weapon = typed.partition("/")
    if slash:
        owners = dict.fromkeys(map(_owner_of, people))
        return [name + slash + weapon for name in names_started(owner, owners)]
    started = [name for name in people if starting_with(typed, _endings_of(name))]
    # Where `Bran` fits, `Bran/pistol` is no rival to him.
    return [name for name in started if "/" not in name or _owner_of(name) not in started]


def starting_with(typed: str, words: Iterable[str]) -> list[str]:
    """Those of `words` that `typed` is a start of."""
    start = fold(typed)
    return [word for word in words if start and fold(word).startswith(start)]


def only_one(typed: str, meant: Sequence[str]) -> str:
    """The one word that `typed` can have meant, or `typed` if there is none."""
    if len(meant) > 1:
        raise UsageError(f"{quoted(typed)} could be {listed(meant)}; type more of it")
    return next(iter(meant), typed)


def _whole_word(table: Table, word: str, known: Callable[[], Collection[str]]) -> str:
    if word.startswith("@"):
        return "@" + whole_or_new_name(word.removeprefix("@"), known())
    if "=" in word:
        return _whole_setting(table, word, known)
    if understood(table, word) is not None or _is_known(word, known()):
        return word
    meant = _table_words_started(table, word) + names_started(word, known())
    if meant:
        return only_one(word, meant)
    # A word may run into its number, as in `c18`.
    stem = word.rstrip(_DIGITS)
    return only_one(stem, _table_words_started(table, stem)) + word.removeprefix(stem)


def _whole_setting(table: Table, word: str, known: Callable[[], Collection[str]]) -> str:
    """A word such as `dam=1d8` or `t=orc1`."""
    name, _, value = word.partition("=")
    taking_values = [each.name for each in table.inputs.values() if each.kind != "fact"]
    aliases = [alias for each in table.inputs.values() for alias in each.aliases]
    if fold(name) not in (*table.inputs, *aliases, WHO, TARGET):
        name = only_one(name, starting_with(name, [*taking_values, WHO, TARGET]))

    wanted = table.inputs.get(fold(name))
    if wanted is None and fold(name) in (WHO, TARGET):
        value = whole_or_new_name(value, known())
    elif wanted and wanted.kind == "names" and fold(value) not in YES_OR_NO:
        value = ",".join(_whole_candidate(entry, known()) for entry in value.split(","))
    return f"{name}={value}"


def _whole_candidate(entry: str, people: Collection[str]) -> str:
    name, colon, weight = entry.partition(":")
    return whole_or_new_name(name, people) + colon + weight


def _table_words_started(table: Table, typed: str) -> list[str]:
    """The words that `typed` is a start of. Of several that mean the same, only the first."""
    words = meanings(table)
    by_meaning: dict[object, str] = {}
    for word in starting_with(typed, words):
        by_meaning.setdefault(tuple(words[word].items()), word)
    return list(by_meaning.values())


def _endings_of(name: str) -> list[str]:
    """`Sister Wren`, and `Wren`."""
    starts = [gap.end() for gap in re.finditer(_BETWEEN_WORDS, name)]
    return [name[start:] for start in (0, *starts)]


def _is_known(typed: str, people: Collection[str]) -> bool:
    return not {fold(typed), fold(_owner_of(typed))}.isdisjoint(map(fold, people))


def _owner_of(name: str) -> str:
    owner, _, _ = name.partition("/")
    return owner


def _is_numbered(name: str, stem: str) -> bool:
    return fold(name) != fold(stem) and fold(name).rstrip(_DIGITS + " ") == fold(stem)
