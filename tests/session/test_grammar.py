"""What a line at the prompt means."""

import pytest

import fumbles
from fumbles.session.grammar import (
    Help,
    Roll,
    ShellCommand,
    StepSoFar,
    Use,
    is_a_line_of_its_own,
    parse,
    split,
    step_being_typed,
)


@pytest.mark.parametrize(
    ("line", "order"),
    [
        ("bran 18", Roll(["bran", "18"])),
        ("roll status", Roll(["status"])),
        ('"Big Orc" O\'Brien', Roll(["Big Orc", "O'Brien"])),
        ("ac --json", ShellCommand(["roll", "ac", "--json"])),
        ("N", ShellCommand(["fight", "next"])),
        ("party", ShellCommand(["party"])),
        ("foes", ShellCommand(["party"])),
        ("party Bran shield", ShellCommand(["party", "add", "Bran", "shield"])),
        ("party remove Bran", ShellCommand(["party", "remove", "Bran"])),
        ("foes orc", ShellCommand(["party", "add", "--side", "foes", "orc"])),
        ("use sw", Use(["sw"])),
        ("?", Help()),
    ],
)
def test_what_a_line_asks_for(line, order):
    assert parse(split(line), fumbles.load("wall")) == order


def test_enter_rolls_only_where_nothing_is_left_to_choose():
    assert parse([], fumbles.load("sw")) == Roll([])
    with pytest.raises(fumbles.UsageError, match="Enter rolls nothing here: wall needs"):
        parse([], fumbles.load("wall"))
    with pytest.raises(fumbles.UsageError, match="no system is in use"):
        parse([], None)


@pytest.mark.parametrize(
    ("line", "step"),
    [
        ("clear Bran", StepSoFar("clear", ["Bran"])),
        ("party", StepSoFar("add", [])),
        ("foes orc", StepSoFar("add", ["orc"])),
        ("fight", None),
        ("bran", None),
        ("", None),
    ],
)
def test_which_step_is_being_typed(line, step):
    assert step_being_typed(split(line), fumbles.load("wall")) == step


@pytest.mark.parametrize("reply", ["bran 18", "undo", "@bran", "ac9"])
def test_a_reply_that_is_a_line_of_its_own(reply):
    assert is_a_line_of_its_own(reply, fumbles.load("wall"), ["Bran"])


@pytest.mark.parametrize("reply", ["", "maybe", "18"])
def test_a_reply_that_is_only_a_wrong_answer(reply):
    assert not is_a_line_of_its_own(reply, fumbles.load("wall"), ["Bran"])
