import re

import pytest

from tests.games import DOCKS, FORD, Game, ford
from tests.terminal import TRACKER, Terminal
from tests.tui.seat import seated
from tracker.storage import fight_loading


def crowd():
    return ford("add Imp count=16 hp=30 initiative_roll=3")


@pytest.mark.parametrize(
    ("keys", "seen"),
    [
        ("n", "NOW ▶ Bo"),
        ("u", "Undid: Imp 1 and 15 more joined"),
        ("d9 enter", "Ada took 9 damage"),
        ("a enter", "Chief with Sword"),
        ("a17 enter", "attack 17 (called"),
        ("a/t17 enter", "Imp 16 with Sword"),
        ("/td9 enter", "Imp 16 took 9 damage"),
        ("d/t9 enter", "Imp 16 took 9 damage"),
        ("s enter", "10 attacks"),
    ],
)
async def test_the_common_things_take_few_keys(keys, seen):
    async with seated(crowd()) as gm:
        await gm.press(keys)
        assert seen in gm.text
        assert "Esc cancel" not in gm.text


async def test_the_screen_is_complete_at_80_by_24():
    async with seated(
        ford("attack Ada Chief roll=14 defense=10", "damage Rat 9", "condition Bo lit rounds=2")
    ) as gm:
        assert "ROUND 1" in gm.rows[1] and "NOW ▶ Ada" in gm.rows[1] and "next: Bo" in gm.rows[1]
        assert "12/24 wounded" in gm.row("Chief")
        assert "○" in gm.row("Rat") and "9/10" in gm.row("Rat")
        for words in (
            "lit · 2 rounds",
            "magic 3",
            "Soldier 4d6",
            "margin 4 × 3 = 12",
            "n Next",
            "? Help",
            "saved",
        ):
            assert words in gm.text


async def test_initiative_takes_totals_in_any_order_and_rolls_the_blanks():
    game = Game(FORD)
    async with seated(game) as gm:
        await gm.press("n b17 a4 enter")
        assert (game.order[0], game.history.events[0].line) == ("Bo", "start Ada=4 Bo=17")
        assert "NOW ▶ Bo" in gm.text


async def test_an_initiative_total_is_retyped_after_a_visit_to_another():
    game = Game(FORD)
    async with seated(game) as gm:
        await gm.press("n b17 a b9 a4 enter")
        assert game.history.events[0].line == "start Ada=4 Bo=9"


async def test_a_foes_attack_waits_for_the_defense_and_asks_for_armor_only_on_a_hit():
    game = ford("next", "next")
    async with seated(game) as gm:
        await gm.press("a/b")
        assert "▶ Defense" in gm.text
        await gm.press("up 9 enter 15 enter")
        assert "Chief missed Bo" in gm.text
        await gm.press("a up 15 enter 9 enter")
        assert "▶ Armor" in gm.text and "for 18 before armor" in gm.text
        await gm.press("escape")
        assert game["Bo"].hp == 20
        await gm.press("a up 15 enter 9 enter 5 enter")
        assert "Chief hit Bo with Axe for 13" in gm.text


async def test_each_extra_die_is_one_key_and_shows_its_reason_and_the_odds():
    async with seated(ford("damage Ada 15")) as gm:
        await gm.press("abx")
        for words in (
            "5d6, keep best 4",
            "penalty die: wounded",
            "bonus die: GM",
            "bonus die: experience",
        ):
            assert words in gm.text
        await gm.finish_work()
        assert "86% to hit" in gm.text


async def test_an_enemys_card_shows_the_chance_to_hit_them():
    async with seated(ford()) as gm:
        await gm.press("/c")
        await gm.finish_work()
        assert "Sword: 74% to hit" in gm.text


async def test_all_sixes_ask_for_the_top_off_die_and_an_impossible_total_is_queried():
    async with seated(ford("set Chief hp=900")) as gm:
        await gm.press("a24 enter")
        assert "Type the top-off die" in gm.text
        await gm.press("6 enter 2 enter")
        assert "attack 32 (called" in gm.text
        await gm.press("a2 enter")
        assert "2 is impossible on 4d6" in gm.text
        await gm.press("enter")
        assert "attack 2 (called; unlikely" in gm.text


async def test_a_refused_key_says_where_force_can_be_typed():
    async with seated(ford("end")) as gm:
        await gm.press("n")
        assert "The fight has ended." in gm.text and "the : line" in gm.text


async def test_a_rules_refusal_shows_in_the_form_and_can_be_overridden():
    game = ford("attack Chief Ada guard=Bo", "next")
    async with seated(game) as gm:
        await gm.press("a enter")
        assert "Witch defended this round" in gm.text
        await gm.press("ctrl+f enter")
        assert "GM override" in gm.text


@pytest.mark.parametrize(
    ("commands", "keys", "seen"),
    [
        (["end"], "n", "Take that back with `undo` (u),"),
        (["end"], "a", "Take that back with `undo` (u),"),
        (["end"], "a enter", "Take that back with `undo` (u),"),
        ([], ":start enter", "Use `initiative` to roll again (ctrl+p)"),
    ],
)
async def test_a_cure_that_names_a_command_names_its_key_too(commands, keys, seen):
    async with seated(ford(*commands), size=(160, 45)) as gm:
        await gm.press(keys)
        assert seen in gm.text


async def test_a_swarm_offers_the_acting_group_and_marks_another_as_out_of_turn():
    async with seated(ford("next", "next", "next")) as gm:
        await gm.press("+ '5 Bats' enter a")
        assert "Rat" in gm.row("Attacker") and "out of turn" not in gm.text
        await gm.press("up up up up /e")
        assert "Bat" in gm.row("Attacker") and "out of turn" in gm.row("Attacker")


async def test_a_form_says_when_enter_only_moves_on():
    async with seated(ford()) as gm:
        await gm.press("tv hard")
        assert "Enter next" in gm.text
        await gm.press("enter 14")
        assert "Enter do it" in gm.text
        await gm.press("enter")
        assert "14 (called" in gm.text and not gm.modal


async def test_rest_shows_what_each_will_recover_first():
    game = ford("damage Ada 9")
    async with seated(game) as gm:
        await gm.press("r")
        assert "Ada recovered 5" in gm.text and game["Ada"].hp == 21
        await gm.press("enter")
        assert "26/30" in gm.row("Ada")


async def test_the_command_line_completes_recalls_and_keeps_a_refused_line():
    game = ford()
    async with seated(game) as gm:
        await gm.press(": dam tab ch tab 4 enter : up enter")
        assert game["Chief"].hp == 16
        await gm.press(": 'damage Cheif 1' enter")
        assert "Did you mean `Chief`" in gm.text and ": damage Cheif 1" in gm.text


async def test_add_edit_and_the_palette():
    game = ford()
    async with seated(game) as gm:
        await gm.press("+ '12 raiders' enter")
        assert "12/12" in gm.row("raiders") and "NOW ▶ Ada" in gm.text
        await gm.press("e7 enter ctrl+p surr enter")
        assert (game["Raiders"].standing, game["Raiders"].status) == (7, "surrendered")
        await gm.press("L ogre enter enter")
        assert "Two-Headed Ogre joined" in gm.text


async def test_every_command_has_a_key_or_a_palette_entry():
    for game in (ford(), Game(DOCKS)):
        async with seated(game) as gm:
            titles = {action.title for action in gm.app.main_screen.actions.values()}
            assert {verb.title for verb in game.session.play.verbs.values()} <= titles
            assert not gm.app.main_screen.key_faults()


async def test_a_victory_opens_no_dialog_and_offers_the_summary():
    game = ford("remove Rat")
    async with seated(game) as gm:
        await gm.press("/cd30 enter")
        assert "HEROES WIN" in gm.text and "S summary" in gm.text and not gm.modal
        await gm.press("S")
        assert "Fell: Chief." in gm.text and "Dealt" in gm.text
        await gm.press("escape u")
        assert game["Chief"].hp == 24


async def test_with_sixty_rows_the_acting_one_stays_in_view():
    game = ford("add Imp count=56 hp=5")
    async with seated(game) as gm:
        for _ in range(9):
            await gm.press("n" * 7)
            assert f" {game.now[1]} " in gm.row("▶")


async def test_a_group_of_one_and_a_group_of_none_look_different():
    async with seated(ford("set Rat count=40 standing=1")) as gm:
        assert "∷" in gm.row("Rat")
        await gm.press("/dd9 enter")
        assert "∷" not in gm.row("Rat") and "all down" in gm.row("Rat")


async def test_the_mouse_selects_and_presses_the_footer():
    async with seated(ford()) as gm:
        await gm.click_on("24/24")
        assert "Chief foes" in gm.text
        await gm.click_on("Next")
        assert "NOW ▶ Bo" in gm.text
        await gm.press("a")
        await gm.click_on("10/10")
        assert "Rat" in gm.row("Target")


async def test_the_forecast_fills_in_and_states_its_assumptions():
    async with seated(ford(), (80, 40)) as gm:
        await gm.press("f")
        await gm.finish_work()
        for words in (
            "Fall       ▲ Rat",
            "Wins",
            "±",
            "Goes down",
            "on average",
            "20,000 fights",
            "Left out: healing",
        ):
            assert words in gm.text


async def test_vnv_shows_phases_and_asks_the_player_at_each_step():
    game = Game(DOCKS, "start Ace=8 Brute=7 Goon=1")
    async with seated(game) as gm:
        assert "PHASE 32" in gm.text and "acts again" in gm.text
        await gm.press("3")
        assert re.search(r"1d20 · needs \d+ or less", gm.row("▶ To hit"))
        await gm.press("enter")
        assert "▶ Damage" in gm.text
        await gm.press("4 enter nn a1 enter 8 enter")
        await gm.press("escape nnnn")
        assert "+24 Agility" in gm.row("▶ a Ace")
        await gm.press("10 enter")
        assert "ROUND 2 · PHASE 34" in gm.text


async def test_a_selected_friend_is_not_offered_as_the_target():
    async with seated(ford()) as gm:
        await gm.press("/ba")
        assert "Chief" in gm.row("Target")


async def test_reveal_offers_the_hidden_before_an_alias():
    async with seated(ford("set Ada alias=Stranger", "add Bat count=3 waiting=true")) as gm:
        await gm.press("!")
        assert "Bat" in gm.row("Who")


async def test_esc_keeps_a_half_made_character():
    async with seated(ford()) as gm:
        await gm.press("ctrl+p 'new char' enter Zelda escape ctrl+p 'new char' enter")
        assert "Zelda" in gm.row("Name")


async def test_a_foes_roll_is_shown_while_the_player_defends_and_is_the_one_that_counts():
    game = ford("next", "next")
    async with seated(game) as gm:
        await gm.press("a")
        total = re.search(r"rolled (\d+)", gm.row("Attack "))[1]
        await gm.press("9 enter")
    assert f"= {total} · defense 9" in game.history.events[-1].log[0].working


async def test_traits_and_weapons_are_edited_item_by_item():
    game = ford()
    async with seated(game, (120, 60)) as gm:
        await gm.press("e")
        assert all(it in gm.text for it in ("Name", "▶ Hit points now", "Add condition"))
        assert "Trait 2" not in gm.text
        await gm.press("down down")
        assert "Climber 3 other" in gm.row("Trait 2")
        await gm.click_on("Trait 2")
        await gm.press("backspace 'Cook 2' down down down down 'Sling 1' enter")
    assert [each.name for each in game["Ada"].traits] == ["Soldier", "Cook"]
    assert [each.name for each in game["Ada"].weapons] == ["Sword", "Crossbow", "Sling"]


async def test_the_palette_finds_by_a_few_letters_and_waits_for_its_search():
    game = ford()
    async with seated(game) as gm:
        await gm.press("ctrl+p srndr enter n")
    assert (game["Ada"].status, game.now[1]) == ("surrendered", "Bo")


@pytest.mark.slow
def test_a_burst_works_a_hundred_times_through_a_real_terminal(tmp_path):
    game = ford("remove Bo", "remove Rat", "set Chief hp=9000", path=(path := tmp_path / "s.toml"))
    game.session.close()
    with Terminal(*TRACKER, path) as terminal:
        terminal.wait_for("NOW")
        for _ in range(100):
            terminal.send("a17\rnn")
            terminal.drain(0.005)
        terminal.wait_for("ROUND 101", seconds=90)
    lines = [event.line for event in fight_loading.load(path).history.events[4:]]
    assert lines == ["attack Ada Chief weapon=Sword roll=17", "next", "next"] * 100
