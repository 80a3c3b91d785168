"""Reads the table that a file is meant for: one chart, or its fumbles with its critical hits."""

from collections.abc import Sequence
from itertools import repeat
from pathlib import Path

from fumbles.errors import FumbleError, Problem
from fumbles.marks import Option, Text
from fumbles.model.effects import TARGET, WHO
from fumbles.model.hits import sufferers
from fumbles.model.tables import Source
from fumbles.readers.choosing import choose, hits_beside
from fumbles.readers.drafts import Draft, FileTable, FoundTable
from fumbles.readers.translating import translate
from fumbles.text import quoted


def draft_of(tables: Sequence[FileTable], file: str, source: Source, explicit: bool) -> Draft:
    """The one of `tables` that `source` means. A fault in the critical hits spoils no fumble."""
    chosen = choose(tables, source.table, file)
    found = chosen.read(source)
    if isinstance(found, Draft):
        return found
    # Each of these options speaks of one chart, and would be wrong for the other.
    is_alone = source.table or source.die or source.layout
    partners = [] if is_alone else hits_beside(chosen, tables)
    if len(partners) > 1:
        left_out = [_left_out(each, file) for each in partners]
        found = found._replace(remarks=(*found.remarks, *left_out))
    elif partners:
        [partner] = partners
        try:
            hits = partner.read(source)
            if isinstance(hits, FoundTable):
                parts = [found.about(repeat(WHO)), _as_the_second(hits, partner)]
                draft = translate(_title_over(chosen, partner, file), parts, file, tables, explicit)
                draft.table()
                return draft
        except FumbleError:
            found = found._replace(warnings=(*found.warnings, _left_out(partner, file)))
    return translate(found.title, [_as_it_is_named(found, file)], file, tables, explicit)


def _as_it_is_named(table: FoundTable, file: str) -> FoundTable:
    # Once it is loaded, an only column has no heading.
    headings = [chart.name.text for chart in table.columns] if table.columns[1:] else [""]
    by_heading = sufferers(table.title, table.reading, Path(file).stem, headings)
    return table.about(map(by_heading.get, headings))


def _as_the_second(hits: FoundTable, partner: FileTable) -> FoundTable:
    """A warning may advise an option such as `--die`, which works only on that chart alone."""
    where = Text("in the chart that ", Option("table", partner.name), " reads alone, ")
    warnings = tuple(each._replace(message=where + each.message) for each in hits.warnings)
    return hits.about(repeat(TARGET))._replace(warnings=warnings)


def _title_over(fumbles: FileTable, hits: FileTable, file: str) -> str:
    """The nearest heading that stands over both charts, or else the name of the file."""
    shared = [heading for heading in fumbles.headings[:-1] if heading in hits.headings[:-1]]
    return shared[-1] if shared else Path(file).stem


def _left_out(hits: FileTable, file: str) -> Problem:
    cause = f"{quoted(hits.name)} cannot be read together with the fumbles, and is left out"
    advice = Text("to read it alone, add ", Option("table", hits.name))
    return Problem(file, hits.line, 1 if hits.line else 0, Text(f"{cause}; ", advice))
