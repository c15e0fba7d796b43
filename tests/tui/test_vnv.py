import re

import pytest

from tests.games import DOCKS, FORD, Game
from tests.tui.seat import forms_of, seated
from tracker.tui.screens.builder import BuilderScreen

SHEET = "Name: Comet\nSTR: 10\tEND: 10\nWeight: 190 lbs\nHit Points: 4\nIdentity: Jo Park"


async def test_a_pasted_sheet_fills_the_form_and_the_other_rounding_is_offered():
    game = Game(DOCKS)
    async with seated(BuilderScreen(game.session)) as gm:
        await gm.press("c")
        await gm.paste(SHEET)
        assert "kept in the notes: Identity: Jo Park" in gm.text
        await gm.press("enter")
        assert "Switch to: basic hits round up" in gm.text
        await gm.press("y")
    assert (game["Comet"].weight, game["Comet"].player, game.fight.rules.basic_hits_round) == (
        190,
        True,
        "up",
    )


async def test_the_player_sees_the_powers_and_discards_one():
    game = Game(DOCKS)
    async with seated(BuilderScreen(game.session)) as gm:
        await gm.press("c Zed pagedown k enter")
        first, second = re.findall(r"[12]\. (.+?):", gm.text)
        await gm.press("1 enter")
    assert game["Zed"].powers[0].name == second != first


async def test_the_books_cells_are_entered_once_for_all_fights():
    game = Game(DOCKS)
    async with seated(game) as gm:
        await gm.press("ctrl+p 'attack against'")
        await gm.finish_work()
        await gm.press("enter")
        await gm.finish_work()
        await gm.press("enter Ice down 14 down 6 up up up up 'size 9' enter")
    for fight in game.fight, Game(DOCKS).fight:
        assert fight.rules.to_hit["ice"] == {"none": 14, "armor": 6, "size": 9}


async def test_a_helpless_target_is_marked_and_a_player_is_asked_about_a_fall():
    game = Game(DOCKS, "start Ace=10", "set Brute status=unconscious")
    async with seated(game) as gm:
        await gm.press("a/b")
        assert "HELPLESS" in gm.row("Target")
        await gm.press("escape d9b enter")
        assert "▶ Rolls with" in gm.text
        await gm.press("3 enter")
    assert game["Ace"].power == 67


@pytest.mark.parametrize("text", [DOCKS, FORD])
async def test_no_form_has_two_fields_of_one_name_and_vnv_has_its_own_words(text):
    game = Game(text, "start")
    async with seated(game) as gm:
        screen = gm.app.main_screen
        shown = [words for _, words in (*screen.TASKS, *screen.TIPS)]
        shown += [it.title + it.binding.tooltip for it in screen.actions.values()]
        forms = forms_of(screen)
    assert len(forms) > 20
    for _, form in forms:
        labels = [field.label.casefold() for field in form.fields]
        assert sorted(labels) == sorted(set(labels)), form.title
        shown += [f"{field.label} {field.hint} {field.section}" for field in form.fields]
    assert bool(re.findall("(?i)brawl|botch|magic|spell", " ".join(shown))) == (text == FORD)


async def test_a_preview_that_grows_leaves_the_focused_field_in_view():
    async with seated(Game(DOCKS)) as gm:
        await gm.press("e")
        while "▶ Endurance" not in gm.text:
            await gm.press("down")
        await gm.press("30")
        assert "Change to Ace" in gm.text and "▶ Endurance" in gm.text


async def test_the_prompt_for_damage_says_whether_it_wants_the_weapons_plus():
    game = Game(DOCKS, 'set Ace weapons="Chill 1d10+2 11"', "start Ace=10")
    async with seated(game, (120, 40)) as gm:
        await gm.press("2 enter")
        assert "Type the total of 1d10+2" in gm.text and "their total" in gm.text
