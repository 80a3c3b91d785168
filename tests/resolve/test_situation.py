import pytest

import fumbles
from fumbles.resolve.situation import Candidate
from fumbles.resolve.words import read_words


def situation(line, system="wall"):
    return read_words(fumbles.load(system), line.split())


def test_words_come_in_any_order_and_case():
    read = situation("13 NO-SHIELD @Bran Crowded near=Odo:2,Orc attack=ARMED damage=1D8 target=Odo")
    assert read.choices == {"attack": "armed", "situation": "crowded"}
    assert read.facts == {"shield": False, "near": True}
    assert read.names == {"near": (Candidate("Odo", 2), Candidate("Orc", 1))}
    assert read.typed == (13,)
    assert read.who == "Bran"
    assert read.target == "Odo"
    assert str(read.amounts["damage"]) == "d8"


def test_saying_a_thing_twice_is_no_contradiction():
    assert situation("ac armed magic magic=yes @Bran @bran").facts == {"magic": True}


def test_ally_equals_no_is_not_someone_called_no():
    assert situation("ally=no").facts == {"ally": False}


@pytest.mark.parametrize(
    "line",
    [
        "missile armed",
        "mc ai",
        "magic no-magic",
        "no-ally ally=Odo",
        "damage=d4 damage=d6",
        "@A @B",
    ],
)
def test_contradictions(line):
    with pytest.raises(fumbles.UsageError, match="contradict"):
        situation(line)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("crowdd", "did you mean 'crowded'"),
        ("crowd", "did you mean 'crowded'"),
        ("damge=d6", "did you mean 'damage='"),
        ("damage", "did you mean 'damage='"),
        ("attack=misile", "did you mean 'missile'"),
        ("+2", "modifier=2"),
        ("damage=lots", "not dice"),
        ("ally=Odo,", "no space between"),
        ("near=Odo:0", "1 or more"),
        ("magic=very", "takes no value"),
        ("@", "names nobody"),
    ],
)
def test_mistakes_name_the_fix(line, advice):
    with pytest.raises(fumbles.UsageError, match=advice):
        situation(line)


def test_a_missing_choice_lists_the_options():
    with pytest.raises(fumbles.MissingChoiceError, match="isolated or crowded") as caught:
        fumbles.roll("wall", "armed")
    assert caught.value.name == "situation"
    assert caught.value.options == ("isolated", "crowded")
