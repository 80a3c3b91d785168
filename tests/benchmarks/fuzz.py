"""Fuzz one parser with atheris: python -m tests.benchmarks.fuzz TARGET -max_total_time=180

Any exception that is not one of our own errors is a finding.
"""

import io
import json
import sys
import tempfile
import zipfile
from contextlib import redirect_stdout, suppress
from pathlib import Path

import atheris
import openpyxl

with atheris.instrument_imports(include=["fumbles"]):
    import fumbles
    from fumbles.api.odds import Counted
    from fumbles.catalog.names import bundled, examples
    from fumbles.cli import tabular
    from fumbles.cli.prompt import split
    from fumbles.cli.screen import Screen
    from fumbles.cli.views import chart, odds
    from fumbles.dice.notation import parse_dice
    from fumbles.dice.ranges import parse_range, range_text
    from fumbles.dice.source import DiceSource
    from fumbles.exports import our_yaml
    from fumbles.exports.formats import EXPORTERS
    from fumbles.marks import for_shell
    from fumbles.model.tables import Source
    from fumbles.readers.pipeline import read

    pass
    from fumbles.readers.layouts import LAYOUTS
    from fumbles.resolve.situation import Situation
    from fumbles.wording import answers
    from fumbles.wording.charts import Selection

from tests.loader import test_problems
from tests.readers import test_grid, test_markdown, test_plain_data
from tests.resolve.test_resolver import CHAINED
from tests.support import CASES, word_paragraph, word_table, write_docx

HTML = "<h2>d3</h2><table><tr><th>d3<th>A<th>B<tr><td>1<td rowspan=2>x<td>y<tr><td>2<td>z<tr>"
FOUNDRY = '{"name":"A","formula":"1d4","results":[{"text":"[[/r 1d6]]{x}","range":[1,2]},'
SHEET = (
    '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>'
    + "".join(
        f'<row r="{n}"><c r="A{n}"><v>{n}</v></c><c r="B{n}"><v>9</v></c></row>' for n in (1, 2)
    )
    + '</sheetData><mergeCells><mergeCell ref="B1:B2"/></mergeCells></worksheet>'
)
SEEDS = {
    "dice": ["1d8+1d6-1", "d66", "1d4x10", "d%", "(2d20kl1+z10)/2"],
    "ranges": ["96-00", "-3 - -1", "1, 3, 5", "0 or less", "3-Jan"],
    "words": ["ac 13 no-shield @Bran near=Odo:2,Orc damage=1d8+2", "mc 3 target='A B'"],
    "yaml": [CHAINED, *(case[0] for case in test_problems.CASES.values())]
    + [Path(file).read_bytes() for file in (bundled() | examples()).values()],
    "csv": [*test_grid.SAME.values(), ',M,,N,\nd2,a,b,a,b\n1,A,B,A,B\n2,B,B,",A\n\nA,x\nB = y'],
    "md": [*test_markdown.SAME.values(), test_markdown.NOTES],
    "txt": list(test_markdown.SAME.values()),
    "html": [HTML + "<td>3<td colspan=2><p>w</p></table><p>A = b"],
    "json": [FOUNDRY + '{"name":"B","description":"@UUID[a.b]","weight":2,"range":[2,3]}]}']
    + [json.dumps(data) for data in test_plain_data.SAME.values()],
    "xlsx": [SHEET],
    "docx": [word_paragraph("Slips") + word_table([["d2", "x"], ["1", "A"], ["2", "B"]])],
}


def dice(data):
    found = parse_dice(data.decode(errors="replace"))
    again = parse_dice(str(found))
    assert again.lowest == found.lowest
    assert again.highest == found.highest
    if found.highest - found.lowest < 1000:
        assert again.ways() == found.ways()
    assert DiceSource(1).roll(found)[0] in found.naturals


def ranges(data):
    found = parse_range(data.decode(errors="replace"))
    assert parse_range(range_text(found)) == found


def words(data):
    fumble = fumbles.roll("wall", *split(data.decode(errors="replace")), seed=1)
    answers.body(fumbles.load("wall"), fumble)


def table_file(data, suffix):
    """Read it, then do with it all that the commands do."""
    table = read_and_imported(data, suffix)
    selection = Selection(table, Situation())
    for column in table.columns:
        answers.body(table, fumbles.roll(table, *column.when.values(), "@A", seed=1))
    counted = Counted(table, Situation(), fumbles.odds(table, attacks=[1, 2]))
    screen = Screen(for_shell)
    with redirect_stdout(io.StringIO()):
        tabular.show(screen, chart.chart(selection, in_full=True))
        tabular.show(screen, odds.report(counted, over_attacks=True))
    for exporter in EXPORTERS.values():
        exporter.write(selection)


def read_and_imported(data, suffix):
    """The table in `data`, which must come out the same once it is saved as our YAML."""
    size = len(data)
    source = options_for(size)._replace(table="1" if size % 2 and suffix != "yaml" else None)
    draft = read(Path(f"fuzz.{suffix}"), data, source, explicit=size % 3 == 0)
    saved = our_yaml.write(draft)
    table = draft.table()
    try:
        copy = read(Path("fuzz.yaml"), saved.encode(), Source()).table()
    except fumbles.FumbleError as error:
        raise AssertionError(f"its import does not load: {error}") from error
    assert [each.results for each in copy.columns] == [each.results for each in table.columns]
    return table


def options_for(size):
    """The input's size picks the options, so that the fuzzer varies those too."""
    layout = None
    if size % 5 == 0:
        layout = list(LAYOUTS)[size % len(LAYOUTS)]
    return Source(join=size % 7 == 0, upper_bounds=size % 11 == 0, layout=layout)


def workbook(sheet):
    """A sound workbook around a fuzzed sheet, since a fuzzed zip would rarely open at all."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in (BLANK_BOOK | {"xl/worksheets/sheet1.xml": sheet}).items():
            archive.writestr(name, content)
    table_file(packed.getvalue(), "xlsx")


def word_document(body):
    packed = write_docx(io.BytesIO(), body.decode(errors="replace"))
    table_file(packed.getvalue(), "docx")


def blank_book():
    packed = io.BytesIO()
    openpyxl.Workbook().save(packed)
    with zipfile.ZipFile(packed) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


BLANK_BOOK = blank_book()


def main():
    target = sys.argv[1]
    special = {
        "dice": dice,
        "ranges": ranges,
        "words": words,
        "xlsx": workbook,
        "docx": word_document,
    }
    parse = special.get(target, lambda data: table_file(data, target))

    def try_one(data):
        with suppress(fumbles.FumbleError):
            parse(data)

    corpus = Path(tempfile.mkdtemp(prefix=f"fuzz-{target}-"))
    cases = [path.read_bytes() for path in CASES.glob(f"*/*.{target}")]
    for number, seed in enumerate([*SEEDS[target], *cases]):
        if isinstance(seed, str):
            seed = seed.encode()
        (corpus / str(number)).write_bytes(seed)
    flags = [f"-artifact_prefix={corpus}-", "-timeout=10", *sys.argv[2:]]
    atheris.Setup([sys.argv[0], str(corpus), *flags], try_one)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
