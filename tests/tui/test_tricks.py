"""Whatever the players try, in a few keys. Enter counts as one."""

import pytest

from tests.games import FORD, Game, ford
from tests.tui.seat import seated
from tracker.storage import library
from tracker.tui.screens.builder import BuilderScreen
from tracker.tui.screens.start import StartScreen


def count(keys):
    return sum(1 if word in ("enter", "down") else len(word) for word in keys.split())


@pytest.mark.parametrize(
    ("keys", "most", "line"),
    [
        ("a e g 17 enter", 8, "attack Ada Chief weapon=Sword roll=17 effect=grappled"),
        ("a 17 e g enter", 8, "attack Ada Chief weapon=Sword roll=17 effect=grappled"),
        ("c bu enter", 5, "inflict Ada burning"),
        ("c /c /e bu enter", 9, 'inflict Chief,"Imp 1" burning'),
        ("c bu /c /e enter", 9, 'inflict Chief,"Imp 1" burning'),
        ("c hex/c enter", 7, "condition Ada hex/c"),
        ("B /c /e /f 17 enter", 11, 'blast Ada Chief,"Imp 1","Imp 2" weapon=Sword roll=17'),
        ("X 5 enter", 4, "flee Rat 5"),
        ("/c g /b enter", 8, "give Chief Bo Axe"),
        ("c /b do enter", 9, "inflict Bo dominated"),
        ("r enter", 2, "rest Ada Bo"),
        ("c hexed enter", 7, "condition Ada hexed"),
        ("d /a /b 2d6 a enter enter", 11, "damage Ada,Bo 2d6 armored"),
        ("t /c 12 enter", 6, "check Ada Soldier vs=Chief roll=12"),
    ],
)
async def test_a_task_takes_few_keys(keys, most, line):
    game = ford("add Imp hp=30 count=2 initiative_roll=2")
    wanted = game.session.play.parse(line)
    async with seated(game) as gm:
        await gm.press(keys)
        assert "Esc cancel" not in gm.text
    assert count(keys) <= most and game.history.events[-1].command == wanted


async def test_the_form_shows_the_effect_and_its_chance_and_the_held_are_offered_an_escape():
    game = ford()
    async with seated(game) as gm:
        await gm.press("a e g")
        await gm.finish_work()
        assert "74% grappled" in gm.text
        await gm.press("23 enter n n")
        assert "z Chief tries to break free" in gm.text and "held by Ada" in gm.text
        await gm.press("z up 17 enter 9 enter")
        assert "Chief broke free of Ada" in gm.text


async def test_a_player_is_asked_for_the_roll_that_a_burn_owes():
    game = ford("inflict Bo burning")
    async with seated(game) as gm:
        assert "burning 1d6 · 3 turns" in gm.text
        await gm.press("n 5 enter")
    assert (game["Bo"].hp, game.now[1]) == (15, "Bo")


async def test_the_gm_is_asked_before_anyone_arrives_or_breaks():
    game = ford("add Wave count=2 arrives=2", "set Rat breaks_at=9", "next", "next", "next")
    async with seated(game) as gm:
        await gm.press("n")
        assert "Bring them in" in gm.text and game.fight.round == 1
        await gm.press("o /d d9 enter")
        assert (game["Wave"].arrives, game["Rat"].standing) == (3, 10)
        await gm.press("enter nnn y")
    assert (game["Rat"].status, game["Wave"].waiting) == ("fled", False)


async def test_a_crowd_that_is_due_is_counted_and_not_all_named():
    crowd = [f"add Latecomer{letter} count=2 arrives=2" for letter in "ABCDEFGHIJKLMNO"]
    async with seated(ford(*crowd, "next", "next", "next")) as gm:
        await gm.press("n")
        assert "Bring them in" in gm.text and "LatecomerL and 3 more" in gm.text


async def test_another_encounter_joins_from_the_palette():
    game = ford()
    async with seated(game) as gm:
        await gm.press("ctrl+p joins enter duel enter enter")
    assert game["Oskar"].side == "foes" and len(game.fight.combatants) == 5


async def test_saving_a_foe_again_offers_to_replace_it():
    async with seated(Game().do("start Chief=30")) as gm:
        keep = "ctrl+p 'save to the lib' enter"
        await gm.press(f"{keep} : 'set Chief hp=50' enter {keep} r")
    assert [
        foe["hp"] for foe in library.foes("broken-moon") if foe["name"].startswith("Chief")
    ] == [50]


async def test_a_new_encounter_offers_ganging_up():
    async with seated(StartScreen()) as gm:
        await gm.press("n down down down ' ' enter")
        assert gm.app.main_screen.history.fight.rules.ganging_up


async def test_the_effects_own_key_goes_through_them():
    async with seated(game := ford()) as gm:
        await gm.press("a e e e 17 enter")
    assert "effect=grappled" in game.history.step(2).line


async def test_the_loot_on_offer_is_not_that_of_someone_who_fled():
    game = ford("add Imp hp=1 weapons=knife", "flee Chief", "damage Imp 1")
    async with seated(game) as gm:
        await gm.press("/a g enter")
    assert game.history.step(5).line == "give Imp Ada Knife"


async def test_a_form_names_its_field_and_not_the_key_of_a_file():
    async with seated(ford()) as gm:
        await gm.press("e pagedown pagedown pagedown pagedown")
        assert "▶ Weapon 1" in gm.text
        await gm.press("naginata")
        assert 'Weapons: "naginata" is not' in gm.text
        await gm.press("enter")
        assert '✕ Weapons: "naginata" is not' in gm.text
        await gm.press("pageup")
        assert "▶ Trait 1" in gm.text


async def test_a_long_order_shows_who_comes_next():
    async with seated(Game(FORD, "add Imp hp=2 count=45", "damage Imp* 1", "start")) as gm:
        last = next(row for row in gm.rows if " more " in row and row[0] == "╰")
        await gm.press("n" * (gm.rows.index(last) - 4))
        assert "▶" in gm.rows[4]


async def test_a_crowded_order_still_shows_who_is_hidden_or_held():
    crowd = ("add Imp hp=9 count=12", "set Bo hidden=true", "inflict Bo,Ada grappled by=Chief")
    async with seated(Game(FORD, *crowd, "start Ada=24 Bo=18")) as gm:
        order = "\n".join(row[:49] for row in gm.rows[2:15])
        assert "hidden, grappled (-1)" in order and order.count("grappled") == 2


async def test_a_box_with_the_focus_has_a_mark_only_when_it_is_ticked():
    async with seated(ford()) as gm:
        await gm.press("d down down")
        assert "▶ Brawling [ ]" in gm.text
        await gm.press("' '")
        assert "▶ Brawling [x]" in gm.text


async def test_a_foe_whose_turn_it_is_is_the_one_on_offer_to_flee():
    async with seated(game := ford("next", "next")) as gm:
        await gm.press("X enter")
    assert game["Chief"].state == "fled"


async def test_a_character_that_was_left_half_made_can_be_started_afresh():
    async with seated(BuilderScreen(Game().session)) as gm:
        await gm.press("c Zelda escape c")
        assert "Zelda" in gm.text and "start afresh" in gm.text
        await gm.press("ctrl+r")
        assert "Zelda" not in gm.text


async def test_the_palette_offers_a_group_a_breaking_point_at_half():
    game = ford("set Rat count=10")
    async with seated(game) as gm:
        await gm.press("/d ctrl+p morale enter enter")
        assert "Change to Rat: breaks with 5 left." in gm.text
    assert game["Rat"].breaks_at == 5


async def test_on_a_hazards_turn_the_damage_form_asks_who_is_hurt():
    game = ford("add Flood hazard=true initiative_roll=14", "next")
    async with seated(game) as gm:
        await gm.press("d 3 enter")
        assert "▶ Who" in gm.text and game["Flood"].fighting
        await gm.press("/a /b enter")
    assert (game["Ada"].hp, game["Bo"].hp, game["Flood"].fighting) == (27, 17, True)


@pytest.mark.parametrize(("magic", "weapon"), [(2, "Bolt"), (0, "Knife")])
async def test_a_blast_offers_a_spell_while_there_is_magic_for_one(magic, weapon):
    game = ford(
        'set Ada traits="Soldier 4 combat, Sorcery 4 magic" weapons="knife, Bolt 2 spell"',
        f"set Ada magic=2 magic_now={magic}",
    )
    async with seated(game) as gm:
        await gm.press("B /c 17 enter")
    assert f"weapon={weapon} " in game.history.events[-1].line


async def test_secret_after_an_effects_name_hides_the_real_effect():
    async with seated(game := ford()) as gm:
        await gm.press("c 'burning (secret)' enter")
    [condition] = game["Ada"].conditions
    assert (condition.text, condition.secret, condition.turns) == ("burning", True, 3)


async def test_an_effect_brings_the_harmless_box_into_view():
    async with seated(ford()) as gm:
        await gm.press("a")
        assert "Harmless" not in gm.text
        await gm.press("e g")
        assert "Harmless" in gm.text


async def test_the_palette_calls_in_a_whole_wave_chooses_targets_and_kills():
    async with seated(game := ford("add Guard count=4 hp=9 waiting=yes")) as gm:
        await gm.press("ctrl+p 'call in' enter enter")
        assert not any(who.waiting for who in game.fight)
        await gm.press("/c ctrl+p 'choose targets' enter Bo enter /b ctrl+p dies enter")
        await gm.press("/c ctrl+p defect enter enter")
    assert game["Chief"].side == "heroes"
    assert game["Chief"].targets == ("Bo",) and game["Bo"].status == "out-of-game"


@pytest.mark.parametrize(("answer", "status"), [("y", "fled"), ("o", "ok")])
async def test_the_palette_gives_copies_their_morale_and_the_gm_is_asked(answer, status):
    game = ford("add Thug count=4 hp=8", 'damage "Thug 4" 30')
    async with seated(game) as gm:
        await gm.press("/e ctrl+p morale enter enter d 30 enter")
        assert "Thug (down to 2)" in gm.text
        await gm.press(f"{answer} n")
        assert not gm.modal
    assert [game[f"Thug {it}"].status for it in (2, 3)] == [status] * 2


async def test_the_palette_sends_a_front_to_all_the_copies():
    game = ford("add Thug count=4 hp=8")
    async with seated(game) as gm:
        await gm.press("/e ctrl+p 'limit the front' enter 2 enter")
    assert [who.front for who in game.fight.find_all("Thug*")] == [2] * 4


async def test_all_the_copies_are_one_key_to_the_left_of_the_first():
    game = ford("add Imp count=15 hp=5 hidden=yes")
    async with seated(game) as gm:
        await gm.press("! left enter")
        assert "Imp 1 and 14 more appeared." in gm.text


async def test_a_swarm_is_not_offered_a_hidden_foe():
    game = ford("add Guard count=6 side=allies", "set Chief hidden=yes")
    async with seated(game, (120, 40)) as gm:
        await gm.press("/e s")
        assert "Rat" in gm.row("Targets") and "Chief" not in gm.row("Targets")
