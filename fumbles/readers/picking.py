"""Picks the table that was asked for, by its name or its number, among those of one file."""

from collections.abc import Sequence

from fumbles.errors import Problem, TableError, UsageError
from fumbles.hints import Option
from fumbles.readers.blocks import Candidate
from fumbles.readers.found import Doubt
from fumbles.readers.headers import without_dice
from fumbles.spans import Text
from fumbles.text import quoted, slug, suggestion

_MOST_LISTED = 40
_MOST_DIGITS = 9
_NO_TABLE = (
    "no table was found; write one result a line, or give each row a number or a range "
    "and then its text, such as '1-3: You slip'"
)


def pick(
    candidates: Sequence[Candidate], selector: str | None, file: str, unread: Sequence[Problem]
) -> Candidate:
    """Pick the table that `selector` means. If that is not clear, the error lists the choices.

    `unread` are the places that may hold one more, which an error names too.
    """
    if unread and not candidates:
        raise TableError(unread)
    try:
        return _the_one_meant(candidates, selector, file)
    except UsageError as error:
        places = ("\n" + problem.placed for problem in unread)
        raise UsageError(Text(error.message, *places)) from None


def _the_one_meant(candidates: Sequence[Candidate], selector: str | None, file: str) -> Candidate:
    tables = _surest(candidates)
    if not tables:
        raise TableError.at(file, _NO_TABLE)
    if selector is None and len(tables) == 1:
        return tables[0]
    if selector is None:
        raise _menu(f"{file} holds {len(tables)} tables", shown=tables, numbered=tables)
    is_a_number = selector.isdecimal() and len(selector) <= _MOST_DIGITS
    if is_a_number and 1 <= int(selector) <= len(tables):
        return tables[int(selector) - 1]

    matching = _named(candidates, selector)
    if len(matching) == 1:
        return matching[0]
    if matching:
        cause = f"{quoted(selector)} fits {len(matching)} tables in {file}"
        raise _menu(cause, shown=matching, numbered=tables)
    near = suggestion(selector, (table.name for table in tables))
    raise _menu(f"{file} has no table {quoted(selector)}{near}", shown=tables, numbered=tables)


def _surest(candidates: Sequence[Candidate]) -> list[Candidate]:
    least = min((table.doubt for table in candidates), default=Doubt.NONE)
    return [table for table in candidates if table.doubt is least]


def _named(candidates: Sequence[Candidate], selector: str) -> list[Candidate]:
    """The tables that a name fits best. Those with no numbers are tried last."""
    wanted = _WantedName(selector)
    if not wanted.slug:
        return []
    numbered = [table for table in candidates if table.doubt is not Doubt.UNNUMBERED]
    for fits in (wanted.is_name, wanted.is_a_heading, wanted.is_in_name, wanted.is_in_headings):
        matching = [table for table in numbered or candidates if fits(table)]
        if matching:
            return _surest(matching)
    unnumbered = [table for table in candidates if wanted.is_in_name(table)]
    exact = [table for table in unnumbered if slug(without_dice(table.name)) == wanted.slug]
    return (exact or unnumbered)[:1]


class _WantedName:
    """The ways in which a name can fit a table, from the surest to the loosest."""

    def __init__(self, selector: str) -> None:
        self.slug = slug(selector)
        self._is_a_number = selector.isdecimal()

    def is_name(self, table: Candidate) -> bool:
        return self._is_all_of(table.name)

    def is_a_heading(self, table: Candidate) -> bool:
        return any(map(self._is_all_of, table.headings))

    def is_in_name(self, table: Candidate) -> bool:
        return self._is_part_of(table.name)

    def is_in_headings(self, table: Candidate) -> bool:
        return self._is_part_of(" ".join(table.headings))

    def _is_all_of(self, heading: str) -> bool:
        # The key `meleeFumbles` is listed as `melee fumbles`, and either picks it.
        spellings = [slug(heading), slug(without_dice(heading)), slug(heading).replace("-", "")]
        return self.slug in spellings

    def _is_part_of(self, heading: str) -> bool:
        return not self._is_a_number and self.slug in slug(heading)


def _menu(cause: str, *, shown: Sequence[Candidate], numbered: Sequence[Candidate]) -> UsageError:
    """An error that lists the tables to pick from. Only the surest can be picked by number."""
    numbers = {table: str(number) for number, table in enumerate(numbered, 1)}
    lines = []
    for table in shown[:_MOST_LISTED]:
        name = " > ".join(table.headings[-2:]) or "untitled"
        lines.append(f"\n  {numbers.get(table, '-')}  {name} (line {table.line})")
    if len(shown) > _MOST_LISTED:
        lines.append("\n  ...")
    advice = Text("pick one by name or number, like ", Option("table", "1"))
    return UsageError(Text(f"{cause}; ", advice, *lines))
