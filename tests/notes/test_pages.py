"""Where one combatant ends and the next begins, on a page of notes."""

import re

import pytest

from tests.games import FORD, ROOT, Game
from tests.notes.reading import PAGE, fight, read, refusal, tables, unknown
from tracker.storage import importing


def summary(found):
    return [
        (who.name.lower(), who.side, who.player, who.max_hp, who.count, who.hidden)
        for who in found
        if who.name.lower() != "tarn"
    ]


def test_a_page_has_a_title_sides_lines_and_blocks():
    found = fight(PAGE)
    assert found.title == "Trouble at the Ford"
    assert summary(found) == [
        ("ada", "heroes", True, 24, 0, False),
        ("bo", "heroes", True, 18, 0, False),
        ("goblins", "foes", False, 0, 8, False),
        *((f"wolf {n}", "foes", False, 9, 0, False) for n in (1, 2, 3)),
        ("gorlak", "foes", False, 28, 0, True),
    ]
    gorlak, tarn = found.find("Gorlak"), found.find("Tarn")
    assert [(it.name, it.factor) for it in gorlak.weapons] == [("Whip", 2)]
    assert (gorlak.notes, tarn.side, tarn.player) == (
        "wants the ferry, and a sword",
        "heroes",
        False,
    )
    assert (
        unknown(PAGE)
        == [found.find("goblins").notes]
        == ["The ferry is late, and the reeds are too quiet."]
    )


@pytest.mark.parametrize(
    "respell",
    [
        str.upper,
        str.lower,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace(", ", "; "),
        lambda text: text.replace(", ", "\t"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: "\ufeff" + text,
        lambda text: "For Friday\n\n" + text,
        lambda text: re.sub(r"#+ |- |\*\*", "", text),
        lambda text: re.sub(r"(?m)^- ", "1. ", text),
    ],
)
def test_another_spelling_gives_the_same_combatants(respell):
    found, clean = fight(respell(PAGE)), fight(PAGE)
    assert summary(found) == summary(clean)
    for ours, theirs in zip(found, clean, strict=True):
        assert [it.factor for it in ours.weapons] == [it.factor for it in theirs.weapons]
        assert [it.dice for it in ours.traits] == [it.dice for it in theirs.traits]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Friday\nWolf x3", ["Wolf"]),
        ("Gorlak\nTentacle x2\nHP 28", ["Gorlak"]),
        ("Gorlak\nHP 28\nTentacle x2\nhates elves", ["Gorlak"]),
        ("Gorlak\nHP 28\n\nWolf x3", ["Gorlak", "Wolf"]),
        ("Gorlak\nHP 28\nTarn, 20 hp", ["Gorlak", "Tarn"]),
        ("- Gorlak, 28 hp\n  - Tail x2\n- Wolf x3", ["Gorlak", "Wolf"]),
        ("Orc 1, hp 9\nOrc 2, hp 9", ["Orc 1", "Orc 2"]),
        ("Orc 1\nHP 9\n\nOrc 2\nHP 7", ["Orc 1", "Orc 2"]),
        ("Orc, hp 9\nOrc, hp 7", ["Orc", "Orc 2"]),
        ("Foes: 6 bandits\nAllies: Tarn, 20 hp", ["bandits", "Tarn"]),
        ("Raider Chief\nPit Champion", ["Raider Chief", "Pit Champion"]),
        ("6 bandits\n\nLoot:\n- 30 gold pieces", ["bandits"]),
        ("6 bandits\n\n3 days later, the ferry comes back.", ["bandits"]),
        ("5 goblins, 8 hp\nthey run if below 3hp", ["goblins"]),
        ("5 wolves\n30 feet of rope\n2 swords", ["wolves"]),
        ("4 raiders attacking the villagers", ["raiders"]),
        ("12 pirates led by Captain Flint (30 hp, cutlass)", ["pirates", "Captain Flint"]),
        ("Party: Kira 28hp, Thokk 35hp", ["Kira", "Thokk"]),
        ("Grukk 30hp and his 4 bodyguards", ["Grukk", "bodyguards"]),
        (
            "Room 4: 2 ghouls, 15 hp\nBOSS: Grukk hp32\nWave 2 (round 3): 4 raiders",
            ["ghouls", "Grukk", "raiders"],
        ),
        ("Korgan (played by Dave)\nBarbarian 4, Riding 3\nHP 28", ["Korgan"]),
        ("Korgan, 28 hp\nBarbarian 4, Riding 3", ["Korgan"]),
        ("Loot:\n30 gold\n2 potions\n\n4 orcs\n2 swords on the wall", ["orcs"]),
        ("Rat\nHP: 10\nTraits\nSneaking, 3 dice", ["Rat"]),
        ("4x Goblin (7hp) + 1x Hobgoblin (18hp)", ["Goblin", "Hobgoblin"]),
        (
            "4 guards\n\nplayers - Dara 22hp, Finn 25hp\nGus cant make it this week",
            ["guards", "Dara", "Finn"],
        ),
        ("PCs: Korga (30 hp), Lysa (18 hp)", ["Korga", "Lysa"]),
        ("### Sister Verdigris\n*Leader of the cult*\n- HP: 24", ["Sister Verdigris"]),
        ("## The bridge\n\nGorlak\nHP 28", ["Gorlak"]),
        ("Ogre\nHP: 40\n\nCultist (6)\nAttack: 2 dice\nHP: 12", ["Ogre", "Cultist"]),
        (
            "Friday: 3 wolves (9 hp), a dire wolf with 20 hp and a shaman (12 hp)",
            ["wolves", "dire wolf", "shaman"],
        ),
        ("## Enemies\n- Golem, 45 hp\n\n## Terrain\n- 2 steam vents", ["Golem"]),
        ("Ash - leader of the cult. 26 HP", ["Ash"]),
        ("6 bandits\nThey wait in the reeds, hidden.", ["bandits"]),
    ],
)
def test_a_line_begins_a_combatant_or_says_more_of_one(text, names):
    assert [it["name"] for it in tables(text)] == names


def test_a_block_as_the_book_prints_it():
    [rat] = fight(
        "RAT-MAN\nAttack: 2 dice, X3 damage\nArmor: 1 die (thick hide)\nHit Points: 10\nTraits\n"
        "Sneaking, 3 dice - Moves softly. (Padded feet)\nFear of fire, penalty die - Flinches.\n"
        "Brute (4d6), Digger (2d6)"
    )
    assert [(it.name, it.dice, it.sign) for it in rat.traits] == [
        ("Sneaking", 3, "Padded feet"),
        ("Brute", 4, ""),
        ("Digger", 2, ""),
    ]
    assert (rat.flaws[0].name, rat.weapons[0].factor, str(rat.armor)) == ("Fear of fire", 3, "1d6")
    assert "Sneaking: Moves softly." in rat.notes


def test_things_that_are_counted_on_a_later_line_arm_nobody():
    assert not fight("5 wolves\n2 swords").find("wolves").weapons


def test_a_round_before_a_group_is_when_it_arrives():
    for text in ("Round 3: 6 more guards arrive", "Reinforcements (round 3)\n6 guards"):
        [guards] = fight(text)
        assert (guards.name, guards.arrives, guards.waiting) == ("guards", 3, True)


def test_a_heading_that_names_no_side_ends_the_party():
    found = fight("## Party\n### Ada\nHP 24\n\n## The bridge\nOgre, 30 hp")
    assert [who.player for who in found] == [True, False]
    assert "The bridge" in found.find("Ogre").notes


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Party\nAda, 24 hp\n\n6 bandits", 'line 4, "bandits": A group under the party'),
        ("Gorlak\nHP 28\n3 potions", "could be more combatants, or a remark"),
        ("Gorlak\nHP 28\nTarn\nHP 20", "put a blank line and their name"),
        ("Gorlak, 28 hp\nOgre", 'line 2, "Ogre": It needs'),
        ("2 statues flank the door.", "could be combatants, or a remark"),
        ("6 bandits, Dara 22hp", "could be another combatant"),
        ("Hydra: 5 heads, 60 hp", "could be more combatants, or a remark"),
        ("HP 28\nsword", "It has no name"),
        ("It was a dark and stormy night.", "It names no combatant"),
    ],
)
def test_a_fault_names_its_line_and_its_cure(text, words):
    assert words in refusal(text)


def test_every_fault_is_reported_at_once():
    assert re.findall(r"line (\d)", refusal("A, 28\nB, sword\nC, hp 3, armor: bone")) == [
        "1",
        "3",
        "2",
    ]


@pytest.mark.parametrize(
    ("text", "game"),
    [
        ("Ada, 24 hp, Strength 4, Agility 3", "broken-moon"),
        ("Ada, 24 hp, grumpy", "broken-moon"),
        ("Shark\nHP: 35\nAttack: 4 dice\nDefense: 2 dice\nsmells", "broken-moon"),
        ("Ada: STR 14, AGL 12", "vnv"),
        ("Game: V&V\nAda, 24 hp", "vnv"),
        ("system: Villains and Vigilantes\nAda, 24 hp", "vnv"),
    ],
)
def test_the_game_is_the_one_that_is_named_or_fits_best(text, game):
    assert read(text).start.system.name == game


def test_notes_that_name_another_game_are_refused():
    assert "These notes are for Villains" in refusal("Game: vnv\n6 thugs", game="broken-moon")


def test_the_examples_in_the_manual_are_understood_whole():
    manual = (ROOT / "docs/notes.md").read_text("utf-8")
    examples = re.findall(r"```(?:markdown|csv)\n(.*?)```", manual, re.DOTALL)
    assert [(len(tables(it)), unknown(it)) for it in examples] == [(6, []), (2, [])]


@pytest.mark.parametrize(
    ("between", "sides"),
    [
        ("Neutral", ["foes", "neutral"]),
        ("## neutral", ["foes", "neutral"]),
        ("neutral", ["neutral", "foes"]),
        ("- Neutral", ["neutral", "foes"]),
    ],
)
def test_neutral_is_a_heading_or_a_value_by_how_it_is_set_out(between, sides):
    text = f"Foes\n20 mercenaries\n{between}\n40 villagers"
    assert [who.side for who in importing.read(text).load(0, "").fight] == sides


SIDES = (
    "Party\nAda, 20 hp\nAllies\n6 guards, side: Militia\nFoes\nOgre, 30 hp\n4 thugs, side: hired"
)


def test_a_side_below_a_heading_fights_with_that_heading():
    added = Game(FORD)
    added.session.do(added.session.play.command("add", name=SIDES.partition("hp\n")[2]))
    for teams in (fight(SIDES).teams, added.history.fight.teams):
        assert teams.together("militia", "heroes") and teams.together("hired", "foes")


def test_a_side_below_two_headings_is_refused():
    assert "also under another heading" in refusal(SIDES.replace("hired", "militia"))


def test_a_side_that_says_its_role_wins_over_the_heading():
    teams = fight("Party\nAda, 20 hp\nAllies\n6 guards\n4 spies, side: enemies").teams
    assert all(teams.hostile(it, "heroes") for it in ("foes", "enemies"))


@pytest.mark.parametrize("title", ["The Old Mill", "# The Old Mill"])
@pytest.mark.parametrize(
    "line", ["thug 3d, 12 hp", "axe, 12 hp", "ugly, 12 hp", "3d, 12 hp\nBo: 9 hp"]
)
def test_a_title_does_not_swallow_the_line_below_it(title, line):
    assert tables(f"{title}\nGrub: {line}")[0]["name"] == "Grub"


def test_a_line_with_a_trait_of_its_own_is_no_part_of_the_title():
    assert '"Grub": It needs `hp`' in refusal("The Old Mill\nGrub: thug 3d, axe")


def test_a_trait_below_a_name_is_still_theirs():
    assert tables("Gorlak\nSoldier: 4d, 20 hp")[0]["name"] == "Gorlak"


def test_a_number_alone_is_nobody():
    assert "15 is no name" in refusal("15")


@pytest.mark.parametrize(
    "line", ["Grik, bandit chief: 22 hp, two daggers. Gives up", "Grik 22hp regenerates 3 a round"]
)
def test_hit_points_count_beside_words_that_are_not_understood(line):
    assert [(it["name"], it.get("hp")) for it in tables(f"6 thugs\n{line}")][1] == ("Grik", 22)


def test_morale_can_be_said_in_words():
    assert tables("6 thugs, run when half are down")[0]["breaks_at"] == "half"


def test_what_follows_a_count_is_no_part_of_the_name():
    [archers] = tables("Archers x8 longbows")
    assert (archers["name"], archers["count"], len(archers["weapons"])) == ("Archers", 8, 1)


@pytest.mark.parametrize(("last", "key"), [("dagger", "weapons"), ("armor 1", "armor")])
def test_a_full_stop_ends_a_value_before_a_label(last, key):
    [vex] = tables(f"Vex 22 hp, {last}. Secret: he is a spy")
    assert key in vex and vex["notes"] == "Secret: he is a spy"
