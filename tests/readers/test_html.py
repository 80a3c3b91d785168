import pytest

import fumbles
from tests.support import load, problems, rows, write


def test_a_page_with_two_tables():
    write(
        """
        <title>Rules</title><script>"<table><tr><td>1<td>x<tr><td>2<td>y</table>"</script>
        <h2>Crits</h2><table><tr><td>1</td><td>A</td></tr><tr><td>2</td><td>B</td></tr></table>
        <TABLE><caption>Fumbles</caption>
        <thead><tr><th><b>1d2</b>&nbsp;</th><th>Effect</th></tr></thead>
        <tr><td>1<td><p><b>Slip.</b> You
           fall &amp; slide.</p><p>Ow &lt;b&gt;.</p>
        <tr><td>2<td>One<br>two
        <tfoot><tr><td colspan=2>Made by us.</TABLE>
        """,
        "t.html",
    )
    expected = {"1": "<Slip> You fall & slide.\nOw <b>.", "2": "One\ntwo"}
    assert rows(fumbles.load("t.html#Fumbles")) == expected


def test_spans_never_shift_a_column():
    table = load(
        """
        <table><tr><th>d3<th>Melee<th>Ranged
        <tr><td>1<td rowspan=2>Down<td>A
        <tr><td>2<td>B
        <tr><td>3<td colspan="2">Both</table>
        """,
        "t.html",
    )
    assert rows(table, 0) == {"1": "Down", "2": "Down", "3": "Both"}
    assert rows(table, 1) == {"1": "A", "2": "B", "3": "Both"}


def test_a_problem_names_its_table_and_row():
    source = "<h1>Slips</h1><table><tr><th>d4<th>x<tr><td>1<td>A<tr><td>2_3<td>B</table>"
    assert str(problems(source, "t.html")[0]).startswith("t.html: table 'Slips', row 2: '2_3' is")


def test_a_bold_paragraph_names_a_table_and_a_hidden_sort_key_is_not_read():
    form = "<p><b>{0}</b></p><table><tr><td><span hidden>01</span>1-3<td>{0}<tr><td>4<td>B</table>"
    write(form.format("Crits") + form.format("Fumbles"), "t.html")
    assert rows(fumbles.load("t.html#fumbles")) == {"1-3": "Fumbles", "4": "B"}


@pytest.mark.parametrize(
    "secret",
    [
        "<span hidden>Cursed.</span>",
        '<b style="color: red; DISPLAY : none">Cursed.</b>',
        '<i style="visibility:hidden">Cursed.</i>',
        '<span class="note gm">Cursed.</span>',
        '<p id="plot">Cursed.</p>',
        '<u class="aside">Cursed.</u>',
        "<noscript>Cursed.</noscript>",
        "<!-- Cursed. -->",
        "<tr hidden><td>3<td>Cursed.",
    ],
)
def test_what_a_browser_hides_stays_hidden(secret):
    style = (
        "<style>/* Ours */ .gm, p#plot { display: none } @media print { .row { display: none } }"
    )
    style += "@media screen { td .aside { display: none } }"
    page = f"{style}</style><table><tr class=row><td>1<td>Slip.<tr><td>2<td>Fall.{secret}</table>"
    assert rows(load(page, "t.html")) == {"1": "Slip.", "2": "Fall."}


def test_a_later_rule_shows_a_tab_and_an_invisible_cell_keeps_its_place():
    style = "<style>.tab { display: none } .tab.on { display: block }</style>"
    page = "<table><tr><th>d2<th>Axe<th>Bow<tr><td>1<td style='visibility:hidden'>x<td>Jam."
    page += "<tr><td>2<td>Slip.<td>Snap."
    table = load(f"{style}<div class='tab on'>{page}</table></div>", "t.html")
    assert fumbles.roll(table, "bow", 1).outcomes[0].text == "Jam."


def test_an_empty_element_is_a_picture_only_if_it_says_so():
    cell = '<td><span class="c2">{}</span><span class="c2"></span>'.format
    page = f"<table><tr>{cell(1)}{cell('Slip.')}<tr>{cell(2)}{cell('Fall.')}</table>"
    assert rows(load(page, "t.html")) == {"1": "Slip.", "2": "Fall."}


@pytest.mark.parametrize("tag", ["<div>", "<span>"])
def test_tags_that_are_nested_too_deeply(tag):
    assert "nested too deeply" in problems(tag * 5000, "t.html")[0].message
