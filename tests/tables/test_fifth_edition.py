"""What the table `5e` promises of itself."""

import re

import pytest

import fumbles
from tests.support import effects_in

ATTACKS = ["melee", "ranged", "spell", "natural"]


def columns(critical=None, attack=None):
    every = fumbles.load("5e").columns
    return [
        each
        for each in every
        if critical in (None, each.critical) and attack in (None, each.when["attack"])
    ]


def clauses(**which):
    results = (result for column in columns(**which) for result in column.results)
    return [clause for result in results for clause in result.clauses]


def test_it_has_both_charts_for_each_attack_on_a_d20():
    found = [(each.critical, each.when["attack"], str(each.chart.die)) for each in columns()]
    assert found == [(critical, each, "d20") for critical in (False, True) for each in ATTACKS]


def test_no_two_results_share_a_title_or_a_text():
    titles = [result.title for column in columns() for result in column.results]
    texts = [clause.text for clause in clauses() if clause.text]
    assert (len(set(titles)), len(set(texts))) == (len(titles), len(texts))


def test_each_case_is_one_or_two_sentences_and_no_ruling():
    for clause in clauses():
        assert len(re.findall(r"[.!?](?: |$)", clause.text)) <= 2, clause.text
        assert (clause.ruling, clause.ruling_text) == (False, None)


def test_about_a_third_of_fumbles_cost_nothing():
    for odds in fumbles.odds("5e"):
        assert 0.3 < odds.kinds["harmless"].each.chance < 0.4
        assert odds.unclassified == ()


def test_only_a_rounds_first_attack_can_fumble_but_any_can_be_critical():
    [fumble] = fumbles.odds("5e", "melee", attacks=2)
    [hit] = fumbles.odds("5e", "crit", "melee", attacks=2)
    assert (str(fumble.any_fumble.exact), str(hit.any_fumble.exact)) == ("1/20", "39/400")


def test_no_fumble_kills_or_lasts_past_a_long_rest():
    for clause in clauses(critical=False):
        assert "]] damage" not in clause.text or "at least 1 hit point" in clause.text
        assert not {effect.until for effect in clause.effects} & {"mended", "time"}


@pytest.mark.parametrize("attack", ["spell", "natural"])
def test_a_spell_or_a_bite_has_no_weapon_to_lose(attack):
    for clause in clauses(attack=attack):
        assert not re.search(r"weapon|string|\bdrop", clause.text)
        assert all(effect.on != "weapon" for effect in clause.effects)


def test_whatever_lingers_has_its_key():
    lingering = r"until|next attack|\bprone|rounds"
    assert [
        each.text for each in clauses() if re.search(lingering, each.text) and not each.effects
    ] == []


def test_a_target_saves_each_round_with_their_own_bonus(cli):
    cli("party add ogre con=30 --side foes")
    cli("roll 5e crit spell 19 who=Wren con=-30 target=ogre")
    assert effects_in(cli) == {"ogre": ["blinded"]}
    assert "(d20+30) against 13+, a success" in cli("fight next").out
