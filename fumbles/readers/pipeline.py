"""The route from a file's bytes to the draft that the loader checks.

| stage          | module       | what comes out                                            |
|----------------|--------------|-----------------------------------------------------------|
| decode         | decoding     | a `File`, with its text                                   |
| read the cells | sources/     | a `Grid` for each table, list or sheet                    |
| find tables    | blocks       | a `Block` for each table, with its header and its rows    |
| gather columns | gathering    | one table more, where several are its columns             |
| pick one       | picking      | the block that was asked for                              |
| interpret      | interpreting | a `FoundTable`, from the best of `layouts/`, with its die |
| translate      | translating  | a `Draft`, in the nodes of our own format                 |

A file that says with keys what is what, as Foundry's do, has no cells to make sense of. Its source
gives a `KeyedTable` in place of a grid, and that is picked and translated like any other.
`leftovers` warns of what may be a table but was not read.
"""

from pathlib import Path

from fumbles.readers.decoding import decode_file
from fumbles.readers.draft import Draft, Options


def read(path: Path, selector: str | None, data: bytes, options: Options) -> Draft:
    """Read the table in `data`. Where there are several, `selector` is its name or its number."""
    file = decode_file(path, data, options.encoding)
    if selector is None and file.own_table is not None:
        return Draft(file.name, file.own_table, source=file.text, warnings=file.warnings)

    # Our own YAML needs none of these, and they take some 10 ms to import.
    from fumbles.readers.blocks import find_tables
    from fumbles.readers.gathering import gathered
    from fumbles.readers.interpreting import interpret
    from fumbles.readers.leftovers import passed_over, unread_rows
    from fumbles.readers.picking import pick
    from fumbles.readers.sources.registry import read_source
    from fumbles.readers.translating import translate

    contents = list(read_source(file))
    candidates = gathered(find_tables(contents), file.name)
    unread = unread_rows(contents, file.name)
    picked = pick(candidates, selector, file.name, unread)
    table = interpret(picked, file.name, options)
    draft = translate(table, file.name, candidates, explicit=options.explicit)
    if options.column is not None:
        draft = draft.with_column_picked(options.column)
    if selector is None:
        draft = draft.warned([*unread, *passed_over(candidates, picked, file.name)])
    return draft.warned(file.warnings)
