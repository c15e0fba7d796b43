"""Villains & Vigilantes sheets, as fans print them."""

import pytest

from tests.notes.reading import VILLAIN, fight, read, refusal, tables, unknown
from tracker.views.gm import status


def test_a_sheet_loads_whole():
    found = fight(VILLAIN)
    [who] = found
    wanted = {
        **{"strength": 14, "endurance": 16, "agility": 18, "intelligence": 13, "charisma": 15},
        **{"alignment": "evil", "sex": "F", "level": 4, "experience": 9250, "training": "Agility"},
        **{"weight": 1130, "basic_hits": 23, "hit_points": 1014, "power": 66, "heal": 1.5},
        **{"damage_mod": 0, "accuracy": 4, "reaction": 3, "carry": 2820, "hth": "1d12"},
        **{"move": 50, "other_rates": {"Flying": 1320}, "detect_hidden": 11, "detect_danger": 15},
        **{"inventing": 40, "inventing_points": 5.2, "cash": 1200, "armor": None},
        "weakness": "Water - takes double damage, and hates it",
    }
    sheet = status.sheet_json(found, who)
    assert {name: sheet.get(name) for name in wanted} == wanted
    [ray] = who.weapons
    assert (ray.dice, ray.range, ray.cost, ray.bonus, ray.attack_type) == (
        "2d8",
        24,
        4,
        2,
        "lightning",
    )
    assert [(it.name, it.text) for it in who.powers[1:4]] == [
        ("Flight", "300 mph, PR = 1 per hour."),
        ("Heightened Strength B", "+2d10"),
        ("Armor", "ADR 60"),
    ]
    assert unknown(VILLAIN) == ["Identity: Vera Oltman", "Age: 30s", "Hit Points (20 when wet)"]


@pytest.mark.parametrize("gap", [" ", "\t", ", ", " | ", "\n"])
def test_any_gap_can_come_between_values(gap):
    text = gap.join(
        ["Name: Captain Comet", "Real Name: Jo Park", "Side: Good", "STR: 14", "Det. Danger: 14%"]
    )
    [table] = tables(text)
    assert table == {
        "name": "Captain Comet",
        "alignment": "good",
        "strength": 14,
        "detect_danger": "14%",
        "notes": "Real Name: Jo Park",
    }


def test_sheets_in_two_styles_follow_each_other_and_a_section_is_no_villain():
    text = f"Name: Slag\nSide: Evil\n\nVital Signs\nSTR: 20\n\n{VILLAIN}"
    assert [(who.name, who.strength) for who in fight(text)] == [("Slag", 20), ("MADAME VOLT", 14)]


@pytest.mark.parametrize(
    "rates", ['65" (ground), 130" (leaping)', 'Ground 65", Leaping 130"', '65" / 130" leaping']
)
def test_several_movement_rates(rates):
    [who] = fight(f"Name: Jack\nSTR: 12\nMovement: {rates}")
    assert (who.printed_move, [(it.name, it.move) for it in who.powers]) == (
        "65",
        [("Leaping", 130)],
    )


@pytest.mark.parametrize(("side", "printed"), [("Good", "-2"), ("Evil", "2"), ("Neutral", "")])
def test_the_reaction_is_that_from_their_own_side(side, printed):
    [who] = fight(f"Name: Jack\nReaction Modifier: -2 good/+2 evil\nSide: {side}")
    assert (who.printed_reaction, "+2 from evil" in who.notes) == (printed, not printed)


def test_a_sheet_with_blanks_to_fill_in_and_one_on_a_line():
    maiden, bolt = fight(
        "Maiden\nSTR 24  END 20\nHIT POINTS (48): ____\nPowers: Zap (2d8)\n\n"
        "Bolt, S 12 E 14 A 20, 160 lbs"
    )
    assert (maiden.max_hp, maiden.weapons[0].dice, bolt.agility, bolt.weight) == (
        48,
        "2d8",
        20,
        160,
    )


def test_a_power_that_sounds_like_a_rule_is_said_to_be_only_text():
    assert any("keeps Armor only as text" in it for it in read(VILLAIN).load(0, "").warnings)


def test_a_secret_identity_is_not_shown_to_the_players():
    [who] = fight("Name: Jack\nAlias: Jo Park\nSTR: 12")
    assert (who.alias, who.notes) == ("", "Alias: Jo Park")


@pytest.mark.parametrize(
    "words",
    ["to hit 12 PR 3", "at 12 PR=3", "at 12 (3 Power)", "12 (3 Power)", "needs 12 cost 3"],
)
def test_an_attack_in_words_keeps_its_numbers_apart(words):
    [flare] = fight(f"Blaze: 9 hp, Flare 2d8 {words}", game="vnv").find("Blaze").weapons
    assert (flare.to_hit, flare.cost) == (12, 3)


def test_an_attack_with_a_number_that_could_be_anything_is_refused():
    assert "12" in refusal("Name: Blaze\nHP: 9\nAttack: Flare (2d8, 12, 3)", game="vnv")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("1d8+2 +3 to hit", ("1d8+2", 5, 3)),
        ("1d8 -1 to hit", ("1d8", 5, -1)),
        ("1d8+2 to hit 9", ("1d8+2", 9, 0)),
        ("1d8 14 to hit", ("1d8", 14, 0)),
        ("1d8 14 or less", ("1d8", 14, 0)),
        ("1d8 hit 10", ("1d8", 10, 0)),
    ],
)
def test_a_number_to_hit_is_no_part_of_the_damage(words, expected):
    [sword] = fight(f"Ace: 20 hp, sword {words}", game="vnv").find("Ace").weapons
    assert (sword.dice, sword.to_hit, sword.bonus) == expected


def test_a_stray_number_after_the_dice_is_refused():
    assert "10 could be anything" in refusal("Ace: 20 hp, sword 1d8 roll 10", game="vnv")


def test_values_with_no_commas_are_no_part_of_a_name():
    goon = fight("5 goons S14 E12 5hp pistols 1d8", game="vnv").find("goons 1")
    assert (goon.hp, goon.strength, goon.weapons[0].name) == (5, 14, "pistols")
