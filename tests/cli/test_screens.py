"""Whole screens, kept as snapshots so that a change to a view shows in review.

After a change that is meant: pytest --snapshot-update -n0
"""

import time

import pytest

from tests.support import CASES, ROOT, write

EXAMPLES = ROOT / "tables" / "examples"


@pytest.mark.parametrize(
    ("line", "columns"),
    [
        ("show-table", 80),
        ("show-table wall", 140),
        ("show-table wall unarmed no-shield", 80),
        ("show-table wall mi", 80),
        ("show-table murphy", 45),
        ("show-table {examples}/heroic.yaml", 80),
        ("show-table {examples}/percentile.yaml", 80),
        ("show-table {examples}/luck.yaml", 80),
        ("odds", 80),
        ("odds", 45),
        ("odds sw wall no-ally --attacks 1", 80),
        ("odds wall", 80),
        ("odds wall ac magic --attacks 1,4 --rounds 10 --confirm 11", 80),
        ("odds murphy --attacks 2", 80),
        ("odds sw --remedies", 80),
        ("odds {cases}/rules/skill.yaml skill=20", 80),
        ("list", 80),
    ],
)
def test_a_screen(cli, monkeypatch, snapshot, line, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    run = cli(line.format(examples=EXAMPLES.as_posix(), cases=CASES.as_posix()))
    assert run.status == 0
    assert run.err == ""
    assert run.out == snapshot


def test_a_whole_fight(cli, monkeypatch, snapshot):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr("time.time", lambda: 1_000_036_800)
    monkeypatch.setattr("time.localtime", time.gmtime)
    write((CASES / "rules" / "timed.yaml").read_bytes(), "timed.yaml")
    lines = """
        party add Bran armed shield magic damage=1d8+3
        party add Odo missile no-shield
        party add orc1-3 armed no-shield --side foes
        party
        roll wall bran crowded 18
        roll wall bran crowded 11
        fight undo
        roll wall orc1 ac 14
        fight
        fight settle orc1 item
        roll timed.yaml odo 2
        roll timed.yaml odo 2
        roll timed.yaml odo 4 orc2
        roll timed.yaml bran 3
        fight effect orc3 dazed --rounds 1 attack=-1
        fight next --seed 1
        fight
        fight clear disarmed
        party rename Odo Otto
        fight next --seed 2
        party remove orc3
        fight log
        fight end
        fight
        fight recap --all
        fight undo
    """
    shown = [f"$ {line.strip()}\n{cli(line).out}" for line in lines.strip().splitlines()]
    assert "".join(shown) == snapshot


def test_many_columns_list_only_what_can_happen(cli):
    write(
        "\n".join(
            ",".join([roll, *(f"{text}{n}" for n in range(30))])
            for roll, text in [("d2", "way"), ("1", "A"), ("2", "A")]
        ),
        "wide.csv",
    )
    assert cli("odds wide.csv").out.splitlines()[1] == "way0: 1 50.0%; 2 50.0%"
