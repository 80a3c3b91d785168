"""Text with marks, and the hints in messages."""

import copy
import doctest
import pickle

import pytest

from fumbles import marks
from fumbles.dice.notation import parse_dice
from fumbles.marks import (
    Aside,
    Command,
    Link,
    LiveDice,
    Name,
    Option,
    RolledValue,
    Text,
    for_prompt,
    for_shell,
    joined,
    replaced,
    runs,
)


def shape(text):
    return [(words, [type(mark).__name__ for mark in around]) for words, around in runs(text)]


def test_the_example_in_the_module_is_right():
    outcome = doctest.testmod(marks)
    assert outcome.attempted
    assert not outcome.failed


def test_plain_neighbours_become_one_run_and_empty_spans_vanish():
    assert shape(Text("a", Name(""), Text("b", "c"))) == [("abc", [])]


def test_adding_and_joining_keep_the_spans():
    expected = [("Hit ", []), ("Odo", ["Name"]), (" !", [])]
    assert shape("Hit " + Name("Odo") + " !") == expected
    assert shape(joined("Hit", None, Name("Odo"), "", "!")) == expected


def test_a_span_is_replaced_however_deep_it_stands():
    text = Text("Odo ", Aside("(by ", Name("Odo"), ")"))
    renamed = replaced(text, Name, lambda _: Name("Pim"))
    assert renamed == "Odo (by Pim)"
    assert ("Pim", ["Aside", "Name"]) in shape(renamed)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_keeps_what_each_span_holds(duplicate):
    dice = parse_dice("1d4")
    text = Text(LiveDice(dice, "1d4"), Link("wounds", "this"), RolledValue(3, "d6"))
    live, link, rolled = duplicate(text).parts
    assert live.dice == dice
    assert link.target == "wounds"
    assert rolled.origin == "d6"


@pytest.mark.parametrize(
    ("hint", "in_a_program", "in_a_shell", "at_the_prompt"),
    [
        (Option("die", "2d6"), "die='2d6'", "--die 2d6", "--die 2d6"),
        (Option("modifier", 1), "modifier=1", "--modifier 1", "--modifier 1"),
        (Option("first-only", True), "first_only=True", "--first-only", "--first-only"),
        (Option("layout"), "layout=", "--layout", "--layout"),
        (Command("fight undo"), "fumble fight undo", "fumble fight undo", "undo"),
        (Command("fight"), "fumble fight", "fumble fight", "status"),
        (Command("show-table sw"), "fumble show-table sw", "fumble show-table sw", "table sw"),
    ],
)
def test_a_hint_is_spelt_for_its_reader(hint, in_a_program, in_a_shell, at_the_prompt):
    message = Text("try ", hint)
    assert message == f"try {in_a_program}"
    assert for_shell(message) == f"try {in_a_shell}"
    assert for_prompt(message) == f"try {at_the_prompt}"
