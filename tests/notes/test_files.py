"""Guessed TOML, the kinds of file that are refused, and the ways that a file gets in."""

import json

import pytest

from tests.games import DOCKS, FORD, Game
from tests.notes.reading import PAGE, fight, refusal, unknown
from tracker.model import limits

GUESSES = [
    """
    [[hero]]
    name = "Ada"
    max_hp = 24
    traits = { Swordsman = 4 }
    weapon = "dagger"
    [[monster]]
    name = "Ogre"
    hp = 30""",
    """
    [heroes.Ada]
    HP = 24
    weapons = ["dagger"]
    [heroes.Ada.traits]
    Swordsman = 4
    [monsters.Ogre]
    hp = { max = 30 }""",
    """
    [encounter]
    name = "Ford"
    [[encounter.characters]]
    name = "Ada"
    type = "pc"
    health = 24
    skills = { Swordsman = 4 }
    gear = ["dagger"]
    [[encounter.characters]]
    name = "Ogre"
    hp = 30
    qty = 1""",
    """
    party = ["Ada: 24 hp, Swordsman 4, dagger"]
    foes = ["Ogre, 30 hp"]""",
    """
    [[combatant]]
    name = "Ada"
    player = true
    max_hp = 24
    traits = { Swordsman = 4 }
    weapon = "dagger"
    [[combatant]]
    name = "Ogre"
    hp = 30""",
]


@pytest.mark.parametrize("text", GUESSES)
def test_a_guess_at_the_toml_is_played(tracker, tmp_path, text):
    (path := tmp_path / "guess.toml").write_text(text)
    status, out, errors = tracker(
        "run", path, "--json", script="start\nattack Ada Ogre roll=4,3,2,2 defense=5"
    )
    ada, ogre = json.loads(out)["combatants"]
    assert (status, errors, ada["side"], ada["experience"], ogre["hp"]) == (0, "", "heroes", 1, 18)


def test_an_unknown_key_is_kept_in_a_guess_but_is_a_fault_in_our_own_layout(tracker, tmp_path):
    assert unknown('[[monster]]\nname = "Ogre"\nhp = 30\nhiden = true') == ["hiden: True"]
    (path := tmp_path / "ours.toml").write_text(
        '[[combatant]]\nname = "Ogre"\nhp = 30\nhiden = true'
    )
    assert "Did you mean `hidden`" in tracker("check", path)[2]


@pytest.mark.parametrize(
    "line",
    [
        'conditions = [{ text = "cursed", secrt = true }]',
        'weapons = [{ name = "Claw", factor = 2, damage = 3 }]',
    ],
)
@pytest.mark.parametrize("header", ["combatant", "monster"])
def test_a_misspelt_key_inside_a_list_is_a_fault(tracker, tmp_path, header, line):
    (path := tmp_path / "a.toml").write_text(f'[[{header}]]\nname = "Ogre"\nhp = 30\n{line}')
    assert "unknown key" in tracker("check", path)[2]


def test_a_party_file_says_what_was_not_understood(tracker, tmp_path):
    (party := tmp_path / "party.txt").write_text("Party\nAda: 24 hp, Swordsman 9")
    assert "Swordsman 9" in tracker("run", "duel", "--party", party)[2]
    assert "Swordsman 9" in tracker("campaign", tmp_path / "c", "--party", party)[2]


def test_a_guess_can_use_its_own_house_rules():
    text = '[rules.weapons]\nzapper = 5\n[[monster]]\nname = "Bot"\nhp = 9\nweapons = ["zapper"]'
    assert fight(text).find("Bot").weapons[0].factor == 5


@pytest.mark.parametrize(
    ("text", "suffix", "kind"),
    [
        ('[{"name": "Ogre"}]', "", "JSON"),
        ('{"foes": []}', ".toml", "JSON"),
        ("foes:\n  - name: Ogre\n    hp: 30", ".txt", "YAML"),
        ("foes:\n  Ogre:\n    hp: 30", "", "YAML"),
        ("name: Ogre", ".yml", "YAML"),
        ('<?xml version="1.0"?>\n<foes/>', "", "XML"),
    ],
)
def test_another_kind_is_named_with_an_example_that_can_be_read(text, suffix, kind):
    first, *example = refusal(text, suffix).split("\n")
    assert f"This is {kind}" in first and len(example) == 3
    for game in ("broken-moon", "vnv"):
        assert len(fight("\n".join(example), game=game).combatants) == 3


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.csv", "Name,HP\nZoë,3".encode("cp1252"), "line 2: This is not UTF-8"),
        ("a.txt", "6 bandits".encode("utf-16"), "with the encoding UTF-8"),
        ("a.txt", "6 bandits".encode("utf-16-le"), "with the encoding UTF-8"),
        ("a.xlsx", b"PK\x03\x04", "Save it as CSV UTF-8"),
        ("a.txt", b"", "It names no combatant"),
        ("a.txt", b"a" * (limits.ENCOUNTER_BYTES + 1), "limit of 2 MB"),
        ("a.txt", b"a" * 30_000, "limit of 20,000 characters"),
        ("a.txt", b"\n" * 60_000, "limit of 50,000 lines"),
        ("a.txt", b"6 rats\n" * 2_001, "limit of 2,000 combatants"),
        ("a.txt", b"6 rats\n" + b"hidden\n" * 1_001, "limit of 1,000 things"),
        ("a.txt", b"20000 rats", "limit of 10,000"),
    ],
    ids=lambda it: it[:20] if isinstance(it, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(tracker, tmp_path, name, data, words):
    (tmp_path / name).write_bytes(data)
    status, out, errors = tracker("import", tmp_path / name)
    assert (status, out) == (2, "") and words in errors and name in errors


def test_importing_and_opening_give_the_same_encounter(tracker, tmp_path):
    (notes := tmp_path / "ford.md").write_text(PAGE)
    status, _, errors = tracker("import", notes, "--out", out := tmp_path / "ford.toml")
    assert status == 0 and "not understood, and kept in the notes: The ferry is late" in errors
    assert tracker("sheet", out, "--json")[1] == tracker("sheet", notes, "--json")[1]
    assert tracker("import", "-", script=PAGE)[1] == out.read_text()
    assert "exists already" in tracker("import", notes, "--out", out)[2]
    assert json.loads(tracker("import", notes, "--json")[1])["not_understood"] == unknown(PAGE)


def test_a_file_of_notes_joins_a_fight_of_either_game(tmp_path):
    (notes := tmp_path / "more.txt").write_text("5 thugs, bored")
    for encounter in (FORD, DOCKS):
        game = Game(encounter, "start", f'join "{notes}"')
        assert game["thugs"].count == 5 and "kept in the notes: bored" in game.log


def test_a_party_of_four_lines_starts_a_campaign_whose_cast_the_notes_can_name(tracker, tmp_path):
    (party := tmp_path / "party.txt").write_text(
        "Party\n" + "".join(f"{it}, 20 hp\n" for it in "ABCD")
    )
    (foes := tmp_path / "foes.txt").write_text("6 bandits with swords\nVex")
    folder = tmp_path / "c"
    assert tracker("campaign", folder, "--party", party)[0] == 0
    tracker("run", folder, script='add "Vex: 30 hp, Sorcery 4"\ndamage Vex 7')
    found = json.loads(tracker("run", foes, "--campaign", folder, "--json")[1])["combatants"]
    assert {it["name"]: it.get("hp") for it in found} == dict.fromkeys("ABCD", 20) | {
        "bandits": None,
        "Vex": 23,
    }
