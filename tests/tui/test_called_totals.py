"""One rule for the players' own dice: all that is owed is asked for in the form, together."""

import hypothesis
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.effort import EFFORT
from tests.games import DOCKS, FORD, Game, ford
from tests.tui.seat import seated
from tracker.storage import settings
from tracker.tui.forms.attack import AttackForm
from tracker.tui.forms.rehearsal import FormContext

RATS_TURN = ("next", "next", "next")


def last_line(game):
    return game.history.events[-1].line


async def test_a_total_on_the_main_screen_is_the_attack_or_the_defense_that_is_owed():
    game = ford()
    async with seated(game) as gm:
        assert "Type Ada's roll to attack Chief" in gm.text
        await gm.press("17 enter")
        assert last_line(game) == "attack Ada Chief weapon=Sword roll=17"
        await gm.press("n n 17 /b enter")
    assert last_line(game) == "attack Chief Bo weapon=Axe defense=17"


async def test_a_total_before_the_fight_is_the_first_players_initiative():
    async with seated(game := Game(FORD)) as gm:
        await gm.press("17 enter 9 enter")
    assert last_line(game) == "start Ada=17 Bo=9"


async def test_a_digit_keeps_the_action_that_the_gm_gave_it():
    settings.path().parent.mkdir(parents=True, exist_ok=True)
    settings.path().write_text('[keys]\nnext = "1"')
    async with seated(game := ford()) as gm:
        await gm.press("1")
        assert not gm.modal and game.now[1] == "Bo"


async def test_fourteen_mooks_against_real_dice_take_one_form_and_42_keys():
    game = ford("set Rat count=14 attack=1", *RATS_TURN)
    ada, bo = "20 19 18 17 16 15 14", "17 16 15 14 13 12 13"
    async with seated(game) as gm:
        await gm.press(f"'{ada}' enter")
        assert "7 rolls of 4d6" in gm.row("Ada defense") and "their 7 totals" in gm.row("▶ Bo")
        await gm.press(" enter ".join(bo.split()) + " enter")
        assert not gm.modal
    assert len(ada) + len(bo) + 2 == 42
    assert last_line(game).endswith("defense=20/17/19/16/18/15/17/14/16/13/15/12/14/13")


async def test_a_wound_halfway_asks_for_the_stale_totals_again_and_armor_comes_last():
    game = ford("set Rat count=6 attack=9", "set Ada hp=900 hp_now=451", "set Bo hp=900")
    async with seated(game, (100, 36)) as gm:
        await gm.press("s '5 6 7'")
        assert "armor" not in gm.text
        await gm.press("enter")
        assert "After 5, the dice are 5d6, keep worst 4" in gm.text
        await gm.press("'11 12' enter '8 9 10' enter")
        assert "3 rolls of 1d6" in gm.row("▶ Bo armor")
        await gm.press("'1 2 3' enter")
    assert last_line(game).endswith("defense=5/8/11/9/12/10 armor=/1//2//3")


async def test_half_a_total_does_not_change_what_the_others_owe():
    async with seated(ford("set Rat count=6 attack=9", "set Ada hp=1", *RATS_TURN)) as gm:
        await gm.press("1")
        assert "3 rolls" in gm.row("Ada defense") and "3 rolls" in gm.row("Bo defense")


async def test_a_line_that_is_left_empty_is_rolled_and_an_extra_total_is_queried():
    game = ford("set Rat count=4 attack=1", *RATS_TURN)
    async with seated(game) as gm:
        await gm.press("a tab '12 13 14' enter")
        assert "This needs 2 totals, not 3" in gm.text
        await gm.press("enter enter")
    assert last_line(game).endswith("defense=/12//13")


async def test_leaving_one_line_empty_does_not_roll_the_rest_of_another_unasked():
    game = ford("set Rat count=4 attack=1", *RATS_TURN)
    async with seated(game) as gm:
        await gm.press("20 tab enter")
        assert "▶ Ada defense" in gm.text
        await gm.press("21 enter enter")
    assert last_line(game).endswith("defense=20//21")


async def test_the_others_are_asked_again_when_a_roll_left_to_the_tracker_fells_someone():
    game = ford("set Rat count=4 attack=9", "set Ada hp=900", "set Bo hp=1", *RATS_TURN)
    async with seated(game) as gm:
        await gm.press("'20 21' enter '4 5' enter enter")
        assert "this player faces more" in gm.text and "3 rolls" in gm.row("▶ Ada defense")
        await gm.press("22 enter enter")
        assert not gm.modal
    assert last_line(game).endswith("defense=20/4/21/22")


@pytest.mark.slow
@hypothesis.settings(max_examples=25 * EFFORT)
@given(st.lists(st.integers(3, 17), min_size=3, max_size=3), st.integers(0, 50))
def test_the_armor_that_is_asked_for_is_the_armor_that_is_used(totals, seed):
    """Ada's line is left to the tracker, whose dice must not change the attacks on Bo."""
    game = ford("set Rat count=6 attack=3", "set Ada,Bo hp=900", *RATS_TURN, seed=seed)
    play = game.session.play
    form = AttackForm(FormContext(play, game.fight, 0, lambda *_: ""), play.verbs["attack"])
    names = {field.label: field.name for field in form.fields}
    form.set(names["Bo defense"], " ".join(map(str, totals)))
    owed = [(name, it) for name, it in form.lines.items() if it.owed and it.calls[0].later]
    for name, line in owed:
        form.set(name, "1 " * len(line.calls))
    details = game.session.do(form.rehearsal.with_rolls())[0].details
    on_bo = [line for line in details if "→ Bo" in line and "armor" in line]
    assert len(on_bo) == sum(len(line.calls) for _, line in owed)
    assert all("armor 1 (called" in line for line in on_bo)


async def test_a_foes_blast_shows_its_roll_and_asks_each_player():
    game = ford("next", "next")
    async with seated(game) as gm:
        await gm.press("B /a /b")
        assert "rolled" in gm.row("Attack  ") and "▶ Ada defense" in gm.text
        await gm.press("23 enter 17 enter")
    assert last_line(game) == "blast Chief Ada,Bo weapon=Axe defense=23/17"


async def test_a_vnv_blast_asks_for_one_die_and_one_damage_roll():
    game = Game(DOCKS, "start Ace=10")
    async with seated(game) as gm:
        await gm.press("a /b /c 1 enter")
        assert "their total " in gm.row("▶ Ace damage")
        await gm.press("7 enter")
    assert last_line(game) == "blast Ace Brute,Goon weapon=Beam roll=1 damage=7"


async def test_the_gm_can_say_once_that_the_tracker_rolls_for_everyone():
    game = ford("inflict Bo burning")
    async with seated(game) as gm:
        await gm.press("ctrl+p 'who rolls' enter n")
        assert not gm.modal and game["Bo"].hp < 20
        await gm.press("n a /b 17 enter")
        assert not gm.modal and last_line(game) == "attack Chief Bo weapon=Axe roll=17"
    assert "players_roll = false" in settings.path().read_text("utf-8")


async def test_two_keys_play_everyone_who_is_not_a_player():
    game = ford("add Dog hp=9 side=heroes initiative_roll=7", "set Ada,Bo hp=900", "next")
    async with seated(game) as gm:
        await gm.press("A")
        assert "Everyone who is not a player" in gm.text and "Bo's turn ends" in gm.text
        await gm.press("enter")
    attackers = {line.split()[0] for line in game.history.events[-1].log[1].details if "→" in line}
    assert game.now == (2, "Ada") and attackers == {"Chief", "Dog", "Rat"}


async def test_quick_resolve_takes_the_totals_that_it_asked_for():
    game = ford("set Rat count=6 attack=1", "set Chief attack=1", "next", "next")
    async with seated(game) as gm:
        await gm.press("A " + "14 enter " * 7)
        assert not gm.modal
    assert last_line(game) == "auto npcs defense=" + "/".join(["14"] * 7)


@pytest.mark.parametrize(
    ("commands", "keys", "line"),
    [
        (["next"] * 2, "B /a /b 23 enter 9 /a enter enter", "blast Chief Bo weapon=Axe defense=9"),
        (["set Rat count=2", *RATS_TURN], "a tab 12 /b enter enter", "Bo weapon=Teeth defense=12"),
        (["set Rat count=2", *RATS_TURN], "12 /b enter enter", "Bo weapon=Teeth defense=12"),
        (
            [
                "add Dog hp=90 side=heroes initiative_roll=2",
                "attack Chief Dog free",
                "next",
                "next",
            ],
            "17 /a enter",
            "attack Chief Ada weapon=Axe defense=17",
        ),
    ],
)
async def test_a_total_stays_with_its_player_when_the_targets_change(commands, keys, line):
    async with seated(game := ford("set Chief attack=1", "set Rat attack=1", *commands)) as gm:
        await gm.press(keys)
    assert any(event.line.endswith(line) for event in game.history.events[-2:])


@pytest.mark.parametrize(
    ("commands", "keys"), [(["start Ace=1 Brute=20"], "a down down x"), ([], "+ up /1")]
)
async def test_a_typo_leaves_the_form_open(commands, keys):
    async with seated(Game(DOCKS, *commands)) as gm:
        await gm.press(keys)
        assert gm.modal and gm.app.is_running


def test_with_no_player_able_to_act_the_others_play_one_round():
    game = ford("add Dog hp=900 side=heroes initiative_roll=2", "inflict Ada,Bo asleep")
    assert game.do("set Ada,Bo armor=99", "auto npcs").fight.round == 2


@pytest.mark.parametrize("opening", ["s", "A"])
async def test_one_total_of_many_is_corrected_in_seven_keys(opening):
    game = ford("set Rat count=3 attack=1", "remove Bo", "next", "next")
    async with seated(game) as gm:
        await gm.press(f"{opening} '14 16 12' enter")
        await gm.press("l 16 enter 18 enter")
    assert game.history.step(6).line.endswith("defense=14/18/12")


async def test_a_swarm_too_long_to_try_out_says_so():
    game = ford("set Rat count=5000 attack=1", "set Ada,Bo hp=9000", *RATS_TURN)
    async with seated(game) as gm:
        await gm.press("a")
        assert "too many attacks to ask" in gm.text


async def test_a_dominated_friend_is_not_the_target_on_offer():
    async with seated(ford("inflict Bo dominated by=Chief")) as gm:
        assert "Type Ada's roll to attack Chief" in gm.text


def test_one_players_answer_does_not_change_the_blows_on_the_others():
    heroes = "set Ace hp=900", "add Kit player=yes side=heroes hp=900 endurance=30"
    game = Game(DOCKS, *heroes, "set Goon count=30", "start Goon=10 Ace=1 Kit=1 Brute=1")

    def blows(*answers):
        command = game.session.play.parse("force swarm Goon Ace Kit")
        for index, answer in enumerate(answers):
            command = command.with_roll(("roll_with", index), answer)
        dice = dict(game.session.play.work_out(command).event.dice)
        return {slot: it for slot, it in dice.items() if slot[0] != "knockout"}, len(dice)

    (usual, fewer), (unsoftened, more) = blows(), blows(*[0] * 15)
    assert usual == unsoftened and fewer < more


async def test_a_choice_that_is_too_high_is_refused_before_any_attack_is_made():
    game = Game(DOCKS, "set Ace hp=900", "set Goon count=30", "start Goon=30 Ace=1 Brute=1")
    async with seated(game, (120, 40)) as gm:
        await gm.press("/c s '1 7'")
        asked = len(gm.modal.form.lines[gm.modal.form.focus].calls)
        await gm.press("backspace 99")
        assert len(gm.modal.form.lines[gm.modal.form.focus].calls) == asked > 2
        await gm.press("enter")
        assert "not 99. Type that or less." in gm.text and game.history.cursor == 3
