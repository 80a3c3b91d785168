"""At the prompt, any start of a name or of a table's word will do, if it can mean only one."""

import re
from collections.abc import Collection, Iterable, Sequence

from fumbles.errors import UsageError
from fumbles.model.effects import TARGET, WHO
from fumbles.model.tables import Table
from fumbles.resolve.names import is_one_of, owner_of, weapons_among
from fumbles.resolve.words import YES_OR_NO, meanings, stem_of, understood
from fumbles.text import fold, listed, quoted, starting


class Abbreviations:
    """Writes out the words of a roll on `table`. One that starts nothing is left as it is.

    A name that may be new, as after `who=`, is written out only `with_new_names`: a script must
    get whom it names. The weapons of the `roller` are words too. Unless it is given, that is the
    first of the `known` names to come.
    """

    def __init__(
        self,
        table: Table,
        known: Collection[str] = (),
        with_new_names: bool = False,
        roller: str | None = None,
    ) -> None:
        self._table = table
        self._known = known
        self._may_be_meant = known if with_new_names else ()
        self._roller = roller

    def whole(self, word: str) -> str:
        """The next `word` of the roll, written out."""
        whole = self._written_out(word)
        name = whole.removeprefix("@").removeprefix(f"{WHO}=")
        is_a_name = name != whole or fold(whole) not in meanings(self._table)
        if self._roller is None and is_a_name and is_one_of(name, self._known):
            self._roller = owner_of(name)
        return whole

    def _written_out(self, word: str) -> str:
        if word.startswith("@"):
            return "@" + self._name(word.removeprefix("@"))
        if "=" in word:
            return self._setting(word)
        table, known = self._table, [*self._known, *weapons_among(self._known)]
        names = names_started(word, self._known)
        # Where there is a Gunnar, `gun` is short for him.
        gives_way = names and fold(word) in table.weapons
        if is_one_of(word, known) or (understood(table, word) and not gives_way):
            return word
        if self._roller and (weapons := started(word, weapons_among(self._known, self._roller))):
            # After `bran`, a `b` is his bow and not Bran again.
            names = weapons + [name for name in names if fold(name) != fold(self._roller)]
        # The table's many weapons come last, so that `c` is still `crowded` and not a club.
        its_own = self._started(word, meanings(table)) + names
        if meant := its_own or self._started(word, table.weapons):
            return only_one(word, meant)
        # A word may run into its number, as in `c18`.
        stem = stem_of(word)
        return only_one(stem, self._started(stem, meanings(table))) + word.removeprefix(stem)

    def _setting(self, word: str) -> str:
        """A word such as `dam=1d8` or `t=orc1`."""
        inputs = self._table.inputs
        name, _, value = word.partition("=")
        aliases = [alias for each in inputs.values() for alias in each.aliases]
        if fold(name) not in (*inputs, *aliases, WHO, TARGET):
            taking_values = [each.name for each in inputs.values() if each.kind != "fact"]
            name = only_one(name, started(name, [*taking_values, WHO, TARGET]))
        wanted = inputs.get(fold(name))
        if wanted is None and fold(name) in (WHO, TARGET):
            value = self._name(value)
        elif wanted and wanted.kind == "names" and fold(value) not in YES_OR_NO:
            weighted = (entry.partition(":") for entry in value.split(","))
            value = ",".join(self._name(each) + colon + weight for each, colon, weight in weighted)
        return f"{name}={value}"

    def _name(self, typed: str) -> str:
        return only_one(typed, names_unless_new(typed, self._may_be_meant))

    def _started(self, typed: str, words: Iterable[str]) -> list[str]:
        """The words that `typed` is a start of. Of several that mean the same, only the first."""
        return one_of_each_meaning(self._table, started(typed, words))


def one_of_each_meaning(table: Table, words: Iterable[str]) -> list[str]:
    """`words`, with only the first of those that mean the same to `table`."""
    meant = meanings(table)
    by_meaning: dict[object, str] = {}
    for word in words:
        meaning = tuple(meant.get(word, {}).items()), table.weapons.get(word)
        by_meaning.setdefault(meaning if any(meaning) else word, word)
    return list(by_meaning.values())


def names_unless_new(typed: str, people: Collection[str]) -> list[str]:
    """Those of `people` whom `typed` may be short for, unless it looks like someone new.

    It does if it has a capital, or if it is `orc` and the known one is `orc1`.
    """
    if not typed.islower() or is_one_of(typed, people):
        return []
    return names_started(
        typed, [one for one in people if stem_of(fold(one)).strip() != fold(typed)]
    )


def names_started(typed: str, people: Collection[str]) -> list[str]:
    """The names that `typed` is a start of, or a start of one of the words of."""
    owner, slash, weapon = typed.partition("/")
    if slash:
        owners = dict.fromkeys(map(owner_of, people))
        return [name + slash + weapon for name in names_started(owner, owners)]
    a_start = rf"(?:^|[\s_-]){re.escape(fold(typed))}"
    names = [name for name in people if typed and re.search(a_start, fold(name))]
    # Where `Bran` fits, `Bran/pistol` is no rival to him.
    return [name for name in names if "/" not in name or owner_of(name) not in names]


def started(typed: str, words: Iterable[str]) -> list[str]:
    """Those of `words` that `typed` is short for. Nothing at all is short for none."""
    return starting(words, typed) if typed else []


def only_one(typed: str, meant: Sequence[str]) -> str:
    """The one word that `typed` can have meant, or `typed` if there is none."""
    if len(meant) > 1:
        raise UsageError(f"{quoted(typed)} could be {listed(meant)}; type more of it")
    return next(iter(meant), typed)
