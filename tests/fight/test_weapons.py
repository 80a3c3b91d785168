"""Which weapon a roll takes, what befalls it, and whose damage is rolled."""

import pytest

import fumbles
from fumbles.catalog.names import examples
from fumbles.wording.fights import summary
from tests.support import effects_in, process, usual_ids, words_of, write

pytestmark = pytest.mark.usefixtures("band")

HEROIC = examples()["heroic"].as_posix()


def weapon(cli, words):
    return cli(f"roll {words} --json").json.get("weapon")


def damage_dice(cli, words):
    [outcome] = cli(f"roll {words} --json").json["outcomes"]
    return next((roll["detail"] for roll in outcome["rolls"] if "damage" in roll["label"]), None)


# Which weapon.


def test_the_magic_sword_is_dropped_and_stays_down_while_the_bow_breaks(cli, band):
    assert "Bran's sword falls to the ground." in cli("roll wall bran sword crowded 18").out
    shown = cli("roll wall bran bow isolated 18").out
    assert shown.startswith("Bran's bow · Wall · missile")
    assert "Bran's bow breaks." in shown
    assert summary(band.fight()) == "round 1 · Bran: sword disarmed, bow weapon-broken"


def test_the_only_weapon_that_fits_the_words_is_taken(cli, band):
    cli("roll wall bran missile isolated 17")
    assert summary(band.fight()) == "round 1 · Bran: bow string-snapped"


def test_a_fact_can_tell_two_weapons_of_one_kind_apart(cli):
    cli("party add Bran/dagger missile thrown")
    assert weapon(cli, "wall bran thrown crowded 20") == "dagger"
    assert weapon(cli, "wall bran missile no-thrown crowded 20") == "bow"


def test_else_the_one_last_used_in_this_fight_and_else_the_first(cli):
    assert weapon(cli, "wall bran crowded 20") == "sword"
    cli("roll wall bran bow crowded 20")
    assert weapon(cli, "wall bran uc 20") is None
    assert weapon(cli, "sw bran 5") == "bow"
    cli("fight end")
    assert weapon(cli, "wall bran crowded 20") == "sword"


def test_a_broken_weapon_is_passed_over_unless_it_is_named_or_the_only_one_that_fits(cli):
    cli("roll wall bran bow crowded 18")
    assert "The bow was taken to be out of use.  but bow" in cli("roll wall bran crowded 20").out
    assert weapon(cli, "wall bran crowded 20") == "sword"
    assert weapon(cli, "wall bran mc 18") == "bow"
    assert weapon(cli, "wall bran bow crowded 20") == "bow"
    assert effects_in(cli) == {}


def test_a_dropped_or_notched_weapon_is_not_passed_over(cli):
    cli(f"roll {HEROIC} bran bow melee 1")
    cli("roll wall bran bow crowded 11")
    assert weapon(cli, "wall bran crowded 20") == "bow"


def test_someone_whose_own_words_are_another_way_to_fight_keeps_it_first(cli):
    cli("party add Li/sling missile 1d4")
    assert weapon(cli, "wall li crowded 20") is None
    assert weapon(cli, "wall li mc 20") == "sling"
    assert weapon(cli, "wall li crowded 20") == "sling"
    cli("roll wall li uc 20")
    assert weapon(cli, "wall li crowded 20") is None


def test_sw_tells_a_shot_from_a_blow_by_the_weapons_words(cli):
    cli("party add Li/sling missile 1d4")
    assert usual_ids(cli, "sw li sling 1") == ["1"]
    assert weapon(cli, "sw bran missile 5") == "bow"
    assert cli("but armed --json").json["weapon"] == "sword"
    assert weapon(cli, "sw li armed 5") is None
    assert damage_dice(cli, "sw gil missile 6 no-ally") is None
    assert "takes half damage" in cli("but --full").out


def test_a_guess_is_pointed_out_on_just_those_faces_where_the_other_weapon_differs(cli):
    cli("party add Wren/bow missile")
    cli("party add Wren/sword armed")
    for face in range(1, 21):
        bow, sword = (
            fumbles.roll("wall", column, face).leading[0].title for column in ("mc", "ac")
        )
        offers = [
            line
            for line in cli(f"roll wall wren crowded {face}").out.splitlines()
            if "sword" in line
        ]
        assert offers == ([] if bow == sword else [f"With the sword? {sword}.  but sword"])
        cli("fight undo")


def test_the_other_weapons_own_words_count_in_what_it_would_come_to(cli):
    assert "With the bow? Break weapon.  but bow" in cli("roll wall bran crowded 18").out


@pytest.mark.parametrize("words", ["sword crowded", "ac"])
def test_what_was_typed_is_no_guess(cli, words):
    assert "bow" not in cli(f"roll wall bran {words} 18").out


def test_a_guess_is_still_one_after_a_correction_that_names_no_weapon(cli):
    cli("roll wall bran crowded 5")
    assert "but bow" in cli("but 18").out
    assert "but bow" not in cli("but sword").out


def test_bare_hands_and_a_remembered_situation_are_offered_too(cli):
    cli("party add Li/sling missile")
    cli("roll wall li sling crowded 20")
    assert "Unarmed? Lose next attack.  but unarmed" in cli("roll wall li crowded 11").out
    cli("party add Gil isolated")
    cli("fight scene crowded")
    assert "Isolated? Never mind.  but isolated" in cli("roll wall gil 3").out


def test_a_guess_is_pointed_out_where_the_dice_do_not_say_what_else_it_would_be(cli):
    write("""
        inputs: {size: {choices: [light, heavy], of: weapon}}
        columns:
          - {when: {size: light}, die: d2, rows: {1-2: It slips.}}
          - {when: {size: heavy}, die: d4, rows: {1-4: It drags you down.}}
    """)
    cli("party add Kay/knife light --system table.yaml")
    cli("party add Kay/maul heavy --system table.yaml")
    assert "With the maul? It may be another result." in cli("roll table.yaml kay").out
    assert "With the maul? It drags you down." in cli("roll table.yaml kay 2").out


def test_a_weapon_that_no_word_ties_to_a_kind_of_attack_is_pointed_out(cli):
    assert "Is that weapon missile, armed or unarmed?" in cli("party add Kay/ladle 1d8").out
    assert "Kay's sword counts as armed." in cli("party add Kay/sword 1d8").out
    assert cli("party add Kay/rifle ranged").out.endswith("rifle: ranged\n")


@pytest.mark.parametrize("words", ["unarmed 1d2", "1d2"])
def test_claws_can_have_a_name_and_are_never_dropped(cli, words):
    cli(f"party add rat1-3/claws {words}")
    assert damage_dice(cli, "wall rat2 crowded 1") == "d2"
    assert usual_ids(cli, "wall rat2 claws crowded 11") == ["D"]
    assert usual_ids(cli, "sw rat2 claws 1") == ["multi"]
    cli("fight scene armed")
    assert weapon(cli, "wall rat2 crowded 11") is None


def test_a_weapon_that_is_named_like_a_column_picks_it(cli):
    write("""
        die: d1
        inputs: {weapon: {choices: [sword, bow]}}
        columns: [{when: {weapon: sword}}, {when: {weapon: bow}}]
        rows: {1: [It bends., It twangs.]}
    """)
    assert weapon(cli, "table.yaml bran bow") == "bow"
    assert "It bends." in cli("roll table.yaml who=Bran/sword").out


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        ("tess ladle mc", "Tess has no 'ladle'; add it with 'fumble party add Tess/ladle'"),
        ("ladle mc", "'ladle' is a weapon; say whose"),
        ("tess axe sling crowded", "contradict"),
        ("bran bow sword", "contradict"),
        ("bran swrod", "did you mean 'sword'"),
        ("bran plank", "bran/plank names a new weapon"),
    ],
)
def test_a_weapon_that_cannot_be_meant(cli, words, phrase):
    cli("party add Kay/ladle")
    assert phrase in cli(f"roll wall {words}").err


def test_a_new_weapon_is_never_invented_in_silence(cli):
    assert "A new weapon: Bran's axe." in cli("roll wall Bran/axe ac 20").out
    assert "did you mean 'Bran/sword'" in cli("roll wall Bran/swrod ac 20").err


def test_at_the_prompt_a_start_of_the_rollers_weapon_will_do():
    played = process("play wall", stdin="b b c 20\nbut sw\nb s c 20\n")
    assert [line.split(" · ")[0] for line in played.out.splitlines() if " · " in line] == [
        "Bran's bow",
        "Bran's sword",
    ]
    assert "could be shield or sword" in played.err


# Putting it right.


def test_but_names_another_weapon_whose_kind_then_holds(cli):
    cli("roll wall bran mc 18")
    assert cli("but sword --json").json["column"] == {"attack": "armed", "situation": "crowded"}
    assert effects_in(cli) == {"Bran/sword": ["disarmed"]}
    assert cli("but missile --json").json["weapon"] == "bow"
    assert "weapon" not in cli("but who=Gil --json").json


def test_but_keeps_the_weapon_and_remembers_its_words_of_it_alone(cli):
    cli("roll wall bran bow crowded 20")
    cli("roll wall bran crowded 18")
    assert "Remembered for Bran's bow: magic." in cli("but magic no-item").out
    assert words_of(cli, "Bran") == ["shield", "no-item"]
    assert "Forgotten for Bran's bow: magic." in cli("but sword").out


def test_but_follows_a_weapon_that_was_renamed_since(cli):
    cli("roll wall bran bow crowded 18")
    cli("party rename Bran/bow longbow")
    cli("party rename Bran Brand")
    assert "Brand's longbow falls" in cli("but magic").out
    assert effects_in(cli) == {"Brand/longbow": ["disarmed"]}


def test_clear_and_settle_reach_someones_weapons(cli):
    cli("roll wall bran bow crowded 18")
    cli("fight settle Bran magic")
    assert effects_in(cli) == {"Bran/bow": ["disarmed"]}
    assert cli("fight clear Bran disarmed").out == "Cleared disarmed on Bran's bow.\n"
    cli("roll wall bran sword crowded 11")
    cli("roll wall bran sword crowded 9")
    cli("roll wall bran bow crowded 17")
    cli("fight clear Bran")
    assert effects_in(cli) == {}


# In hand.


def test_a_thief_who_dropped_her_dagger_still_has_a_bow_to_break(cli):
    cli("roll wall tess ac 11")
    assert "Tess's weapon breaks." in cli("roll wall tess mi 18").out


@pytest.mark.parametrize("words", ["wall gil crowded 11", "sw gil 1 no-spare"])
def test_whoever_attacks_with_a_weapon_has_it_in_hand(cli, words):
    first = usual_ids(cli, words)
    assert (
        "Gil had a weapon again, so the old effect (disarmed) is over." in cli(f"roll {words}").out
    )
    assert cli("fight log --json").objects[-1]["outcomes"][0]["id"] == first[0]


def test_an_attack_ends_a_broken_weapon_but_a_punch_does_not(cli):
    cli("roll wall gil crowded 18 no-magic")
    cli("roll wall gil uc 20")
    assert effects_in(cli) == {"Gil": ["weapon-broken"]}
    assert cli("roll wall gil crowded 20 --json").json["ended"] == ["weapon-broken"]
    assert effects_in(cli) == {}


def test_where_only_the_default_says_that_there_is_a_weapon_the_other_case_is_shown(cli):
    cli("roll sw who=Odo 1")
    shown = cli("roll sw odo 1").out
    assert "\nWeapon dropped\n" in shown
    assert "but no-weapon" in shown


def test_a_table_with_no_fact_for_the_weapon_has_it_picked_up_too(cli):
    cli(f"roll {HEROIC} bran sword melee 6")
    cli(f"roll {HEROIC} bran bow ranged 13")
    assert effects_in(cli) == {"Bran/sword": ["disarmed"]}
    cli(f"roll {HEROIC} bran sword melee 13")
    assert effects_in(cli) == {}


@pytest.mark.parametrize("words", ["li", "rat1", "li standard", "gil unarmed", "bran unarmed=yes"])
def test_sw_knows_that_the_unarmed_have_no_weapon(cli, words):
    assert usual_ids(cli, f"sw {words} 1") == ["multi"]


def test_what_a_chosen_column_says_beats_what_is_remembered(cli):
    cli("party add Odo no-weapon")
    assert usual_ids(cli, "wall odo ac 11") == ["I"]
    assert usual_ids(cli, "wall gil crowded 11 no-weapon") == ["D"]


# Damage.


@pytest.mark.parametrize(
    ("words", "dice"),
    [
        ("wall gil uc 1", None),
        ("wall gil mi 1", None),
        ("wall gil isolated 1", "d8+3"),
        ("wall li crowded 1", "d6"),
        ("wall li ac 1", None),
        ("wall bran uc 1", None),
        ("wall bran mi 1", "d6"),
        ("wall bran sword mi 1", "d8+3"),
        ("sw tess unarmed 6 no-ally", None),
    ],
)
def test_damage_is_used_only_for_its_own_kind_of_attack(cli, words, dice):
    assert damage_dice(cli, words) == dice


def test_a_weapon_of_another_kind_takes_neither_damage_nor_magic_from_its_owner(cli):
    cli("party add Gil magic")
    cli("party add Gil/sling missile")
    assert damage_dice(cli, "wall gil sling crowded 1") is None
    assert usual_ids(cli, "wall gil sling crowded 18") == ["N"]


def test_damage_that_was_learned_in_one_kind_of_attack_stays_with_that(cli):
    cli("roll wall who=Odo ac 1")
    cli("but 1d8")
    assert damage_dice(cli, "wall odo uc 1") is None
    assert damage_dice(cli, "wall odo ai 1") == "d8"
    assert "Odo: damage=1d8 (for armed attacks)" in cli("party").out


def test_what_was_learned_of_a_weapon_with_no_name_is_not_a_new_weapons(cli):
    cli("roll wall tess crowded 17")
    cli("but thrown")
    cli("party add Tess/crossbow missile")
    assert usual_ids(cli, "wall tess crossbow crowded 17") == ["M"]
    assert effects_in(cli)["Tess"] == ["disarmed"]


def test_the_damage_of_a_punch_does_not_replace_the_swords(cli):
    cli("roll wall gil uc 1")
    cli("but 1d2")
    assert words_of(cli, "Gil") == ["armed", "damage=1d8+3"]


def test_a_live_damage_total_counts(cli):
    cli("roll sw gil 2")
    shown = cli("roll sw gil 6 5 no-ally").out
    assert "Gil takes 3 damage (d8+2 = 7, halved)." in shown
    assert "That includes damage -1." in shown


def test_a_notch_counts_only_for_the_weapon_that_has_it(cli):
    cli(f"roll {HEROIC} bran bow melee 1 no-magic")
    cli(f"roll {HEROIC} gil melee 1 no-magic")
    assert damage_dice(cli, "wall bran bow crowded 1") == "d6-1"
    assert damage_dice(cli, "wall bran sword crowded 1") == "d8+3"
    assert damage_dice(cli, "wall gil crowded 1") == "d8+2"
    assert damage_dice(cli, "wall gil uc 1 1d2") == "d2"


# Weapons go with their owners.


def test_a_weapon_is_never_picked(cli):
    rolls = (cli(f"roll wall gil crowded 3 --seed {n} --json").json for n in range(20))
    assert {each["outcomes"][0]["rolls"][0]["value"] for each in rolls} == {"Bran", "Tess", "Li"}


def test_a_jam_follows_a_rename_and_one_undo_takes_that_back(cli):
    cli("roll murphy ranged who=Bran/gun")
    assert cli("party rename Bran Brand").out == "Renamed Bran to Brand.\n"
    assert cli("fight log --json").json["who"] == "Brand/gun"
    assert "Brand's gun is no longer jammed." in cli("roll murphy repair who=Brand/gun 5").out
    cli("fight undo")
    cli("fight undo")
    assert effects_in(cli) == {"Bran/gun": ["jammed"]}


@pytest.mark.parametrize("step", ["party remove rat1", "fight end"])
def test_weapons_leave_with_their_owner(cli, band, step):
    cli("party add rat1/pin armed")
    cli("fight effect rat1/tail bent --until mended")
    cli(step)
    assert [name for name in band.fight().names if name.startswith("rat1")] == []


def test_a_weapon_for_someone_new_adds_them_and_says_so(cli):
    assert "Odo is new." in cli("party add Odo/bow missile").out
    assert weapon(cli, "wall odo crowded 20") == "bow"


# Murphy's Law, and tables that know nothing of weapons.


def test_the_json_for_a_named_pistol_is_as_it_was(cli):
    assert cli("roll murphy ranged who=Bran/pistol --json").json["who"] == "Bran/pistol"
    jammed = {"name": "jammed", "until": "cleared", "target": None, "if": {}}
    pistol = {"name": "Bran/pistol", "totals": {}, "effects": [jammed]}
    assert cli("fight --json").json == {"round": 1, "combatants": [pistol]}


def test_a_repair_finds_the_jam_and_a_shot_the_gun_that_works(cli):
    cli("party add Odo/rifle ranged")
    cli("party add Odo/pistol ranged")
    assert weapon(cli, "murphy odo") == "rifle"
    assert weapon(cli, "murphy odo repair 1") == "rifle"
    assert weapon(cli, "murphy odo") == "pistol"
    assert weapon(cli, "murphy odo feat") is None
    assert "Odo's rifle is wrecked" in cli("roll murphy odo rifle").err


def test_a_wrecked_weapon_with_no_name_does_not_rule_out_one_that_has_one(cli):
    cli("roll murphy gil ranged")
    cli("roll murphy gil repair 1")
    assert cli("roll murphy ranged who=Gil/pistol").status == 0


def test_on_a_table_that_marks_no_effect_as_a_weapons_the_full_name_bears_them_all(cli):
    write("die: d1\nrows: {1: {effect: {name: stuck}}}")
    cli("roll table.yaml who=Bran/bow")
    cli("roll table.yaml bran sword")
    assert effects_in(cli) == {"Bran": ["stuck"], "Bran/bow": ["stuck"]}


def test_a_guessed_weapon_is_never_why_a_roll_is_refused(cli):
    cli("roll murphy ranged who=Odo/pistol")
    cli("roll murphy repair who=Odo/pistol 1")
    assert "The pistol was taken to be out of use." in cli("roll murphy ranged who=Odo").out
    assert effects_in(cli) == {"Odo": ["jammed"], "Odo/pistol": ["wrecked"]}


def test_what_a_roll_for_a_weapon_left_on_its_owner_is_cleared_by_the_same_name(cli):
    cli("roll sw 2 who=Bran/bow")
    assert cli("fight clear Bran/bow strained").out == "Cleared strained on Bran.\n"


def test_under_sw_a_second_weapon_does_not_hide_someones_own(cli):
    cli("party add Gil/bow missile")
    assert damage_dice(cli, "sw gil 6 no-ally 5") == "d8+3 = 8, halved"
    assert damage_dice(cli, "sw gil bow 6 no-ally") is None


def test_what_was_cleared_from_one_weapon_is_still_left_on_another(cli):
    cli("roll wall bran sword crowded 11")
    cli("fight clear Bran")
    cli("but bow")
    assert effects_in(cli) == {"Bran/bow": ["disarmed"]}


def test_a_weapon_that_is_handed_over_takes_its_effects_but_not_its_past(cli):
    cli("roll wall bran sword crowded 11")
    cli("party rename Bran/sword Tess/sword")
    assert effects_in(cli) == {"Tess/sword": ["disarmed"]}
    assert "Bran's sword  Drop weapon" in cli("fight log").out
    assert "no slash" in cli("party rename Bran Bran/x").err


def test_a_penalty_takes_no_damage_below_nothing(cli):
    cli("fight effect Gil weak damage=-9")
    assert "take 0 damage (d8-6)" in cli("roll wall gil crowded 1 10 2").out


def test_no_weapon_is_offered_that_but_would_refuse(cli):
    for line in ("party add Kit/rifle ranged", "party add Kit/knife melee"):
        cli(line)
    assert "rifle jammed" in cli("roll murphy kit rifle").out
    cli("roll murphy kit repair 1")
    shown = cli("roll murphy kit").out
    assert shown.startswith("Kit's knife")
    assert "With the rifle?" not in shown


def test_another_weapon_that_needs_a_word_says_which(cli):
    for line in ("party add Kit/sword armed", "party add Kit/bow missile"):
        cli(line)
    assert "With the bow? That depends on the situation.  but bow" in cli("roll wall kit 6").out


def test_another_result_of_the_same_title_is_not_passed_off_as_the_same(cli):
    cli("new percentile --from percentile")
    for line in ("party add Kit/sword skill=90", "party add Kit/club skill=10"):
        cli(line)
    assert "With the club? It turns out otherwise." in cli("roll percentile kit 55 50").out
