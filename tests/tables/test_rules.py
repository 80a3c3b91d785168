"""The bundled tables, against the rules as their authors give them."""

import pytest

import fumbles

WALL_COLUMNS = {
    "missile isolated": "A P P P D P P P H P I P P K P P M N P O",
    "missile crowded": "A C B C D C C C H P I P P K P P M N P O",
    "armed isolated": "A C P P D E P I G G I I J K K N N N N O",
    "armed crowded": "A C B C D E E F G G I I J K K L L N N O",
    "unarmed isolated": "A P P P D E P P G G I I J K K N N N N O",
    "unarmed crowded": "A C B C D E E F G G I I J K K L L N N O",
}

# The words, then each outcome as: id, kind, effect/lifetime, -ended effect, and ! for a ruling.
CASES = {
    "sw 1 no-spare": ["1 dropped disarmed/next-round"],
    "sw 1 spare": ["1 dropped"],
    "sw 1 no-weapon": ["multi lost-action lost-attack/next-round !"],
    "sw 2": ["2 penalty strained/fight"],
    "sw 3": ["3 penalty vision-blocked/cleared"],
    "sw 4": ["4 prone prone/cleared"],
    "sw 5": ["5 opening off-balance/next-round"],
    "sw 6 ally": ["6 stray-hit"],
    "sw 6 no-ally": ["6 self-harm"],
    "sw multi": ["multi lost-action lost-attack/next-round"],
    "wall ac 1": ["A self-harm"],
    "wall ac 3 ally": ["B stray-hit"],
    "wall ac 3 no-ally enemy": ["L opening"],
    "wall ac 3 no-ally no-enemy": ["L !"],
    "wall ac 2 near": ["C stray-hit"],
    "wall ac 2 no-near": ["C !"],
    "wall ac 5": ["D lost-action lost-attack/cleared"],
    "wall ac 6": ["E opening"],
    "wall ac 8 ally": ["F opening"],
    "wall ac 8 no-ally": ["F !"],
    "wall ac 9": ["G prone prone/cleared"],
    "wall mi 9 precarious no-hiding": ["H prone prone/cleared"],
    "wall mi 9 no-precarious hiding": ["H penalty revealed/cleared"],
    "wall mi 9 precarious hiding": ["H prone prone/cleared", "H penalty revealed/cleared"],
    "wall mi 9 no-precarious no-hiding": ["H"],
    "wall ac 11": ["I dropped disarmed/cleared"],
    "wall ui 11": ["D lost-action lost-attack/cleared !"],
    "wall ui 11 weapon": ["I dropped disarmed/cleared"],
    "wall ac 13 shield": ["J dropped shield-dropped/cleared"],
    "wall ac 13 no-shield": ["I dropped disarmed/cleared"],
    "wall uc 13 no-shield": ["D lost-action lost-attack/cleared !"],
    "wall ac 14 item": ["K dropped item-dropped/cleared"],
    "wall ac 14 no-item": ["I dropped disarmed/cleared"],
    "wall ac 16 enemy": ["L opening"],
    "wall ac 16 no-enemy": ["L !"],
    "wall mi 17 no-thrown": ["M broken string-snapped/cleared"],
    "wall mi 17 thrown": ["I dropped disarmed/cleared !"],
    "wall ac 18 no-magic": ["N broken weapon-broken/cleared"],
    "wall ac 18 magic": ["I dropped disarmed/cleared"],
    "wall uc 18": ["D lost-action lost-attack/cleared !"],
    "wall ac 20": ["O self-harm"],
    "wall mi 2": ["P"],
    "murphy ranged": ["jam broken jammed/cleared"],
    "murphy shoot 1": ["jam broken jammed/cleared"],
    "murphy shooting": ["jam broken jammed/cleared"],
    "murphy repair 2": ["fixed -jammed"],
    "murphy fix 12 skill=d12": ["fixed -jammed"],
    "murphy repair 1": ["wrecked broken wrecked/fight -jammed"],
    "murphy melee no-defender-fumbled no-reeling": ["whiff lost-action", "whiff opening"],
    "murphy close-combat defender-fumbled no-reeling": ["whiff lost-action", "whiff"],
    "murphy melee defender-fumbled reeling": ["whiff lost-action", "whiff", "whiff"],
    "murphy armour-penetration": ["glancing penalty"],
    "murphy armor-penetration": ["glancing penalty"],
    "murphy feat": ["failed lost-action"],
}


def roll(line, **options):
    return fumbles.roll(*line.split(), **options)


def summary(outcome):
    words = [outcome.id]
    if outcome.kind:
        words.append(outcome.kind)
    words += [f"{effect.name}/{effect.until}" for effect in outcome.effects]
    words += [f"-{name}" for name in outcome.ends]
    if outcome.ruling:
        words.append("!")
    return " ".join(words)


@pytest.mark.parametrize(("words", "cells"), WALL_COLUMNS.items())
def test_every_cell_of_the_matrix(words, cells):
    short = "".join(word[0] for word in words.split())
    for name in (words, short, words.replace("isolated", "one-on-one")):
        assert [roll(f"wall {name} {die}").result.id for die in range(1, 21)] == cells.split()


@pytest.mark.parametrize(("line", "expected"), CASES.items())
def test_every_case(line, expected):
    outcomes = roll(line).outcomes
    assert [summary(outcome) for outcome in outcomes] == expected
    assert not any(outcome.conditions for outcome in outcomes)


@pytest.mark.parametrize(
    "line", ["sw 6 ally", "sw 6 no-ally", "sw multi", "wall ac 3 ally", "murphy fix", "murphy pen"]
)
def test_a_ruling_stands_beside_the_authors_text(line):
    [outcome] = roll(line).outcomes
    assert outcome.ruling_text
    assert not outcome.ruling


def test_a_die_that_is_given_needs_no_ruling():
    assert roll("murphy repair skill=d6").outcomes[0].ruling_text is None


@pytest.mark.parametrize(("rolled", "half"), [(8, 3), (5, 2), (2, 1), (1, 1)])
def test_half_damage_rounds_down_to_at_least_one(rolled, half):
    [outcome] = roll(f"sw 6 {rolled} no-ally damage=1d8-1").outcomes
    [damage] = outcome.rolls
    assert damage.value == half
    assert damage.typed is True


def test_the_damage_is_rolled_once_whoever_takes_it():
    for seed in range(20):
        ally, alone = roll("sw 6 damage=d100", seed=seed).outcomes
        assert ally.rolls == alone.rolls
        assert ally.rolls != ()


def test_either_ally_can_be_hit():
    hit = {roll("sw 6 ally=Odo,Pim", seed=seed).outcomes[0].rolls[0].value for seed in range(30)}
    assert hit == {"Odo", "Pim"}


def test_typed_numbers_feed_the_follow_ups_in_order_and_a_pick_takes_none():
    [outcome] = roll("wall ac 3 17 4 ally=Odo damage=1d6+1").outcomes
    assert [each.label for each in outcome.rolls] == ["ally", "to hit", "damage"]
    assert [each.value for each in outcome.rolls] == ["Odo", 17, 5]


@pytest.mark.parametrize(
    ("given", "stepped"), [("", "d10"), ("reeling-die=d4", "d6"), ("reeling-die=d20", "d20")]
)
def test_the_reeling_die_is_one_factor_higher(given, stepped):
    assert roll(f"murphy pen {given}").outcomes[0].rolls[0].value == stepped


def test_the_credits():
    assert "Jimm Johnson" in fumbles.load("sw").credit
    assert "Daniel S. Wall" in fumbles.load("wall").credit
    assert "skirmish" in fumbles.load("murphy").credit
