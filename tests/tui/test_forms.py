"""Forms are Textual's own modals and widgets, and a burst of keys loses nothing on the way in."""

import pytest
from textual.screen import ModalScreen
from textual.widgets import Checkbox, Input, Select

from tests.games import CELLAR, DOCKS, EXAMPLE, Game, ford
from tests.tui.seat import seated
from tracker.campaign import writing
from tracker.tui.screens.campaign import CampaignScreen


async def test_each_field_is_a_widget_in_a_modal():
    async with seated(ford()) as gm:
        await gm.press("d")
        assert isinstance(gm.modal, ModalScreen) and isinstance(gm.app.focused, Input)
        assert [len(gm.modal.query(kind)) for kind in (Select, Input, Checkbox)] == [1, 1, 2]
        await gm.press("tab")
        assert isinstance(gm.app.focused, Checkbox)
        await gm.press("up up")
        assert isinstance(gm.app.focused, Select)


async def test_a_burst_that_opens_and_closes_forms_loses_nothing():
    game = ford()
    async with seated(game) as gm:
        await gm.press("d9 enter d2 enter n u")
    assert (game["Ada"].hp, game.now[1], game.history.cursor) == (19, "Ada", 3)


async def test_space_opens_a_list_of_choices_which_then_has_the_keys():
    game = ford()
    async with seated(game) as gm:
        await gm.press("a up ' ' down escape")
        assert "Sword" in gm.row("▶ Weapon")
        await gm.press("' ' down enter")
        assert "Crossbow" in gm.row("▶ Weapon") and game.history.cursor == 1
        await gm.press("17 enter")
    assert game.history.step(2).line == "attack Ada Chief weapon=Crossbow roll=17"


async def test_the_mouse_moves_the_focus_ticks_a_box_and_presses_enter():
    game = ford()
    async with seated(game) as gm:
        await gm.press("d 4")
        x, y = gm.place_of("Brawling")
        await gm.pilot.click(offset=(x + len("Brawling ["), y))
        await gm.settle()
        assert "▶ Brawling [x]" in gm.text
        await gm.click_on("do it")
    assert game.history.step(2).line == "damage Ada 4 brawling"


async def test_a_reused_form_starts_clean_and_follows_the_theme():
    async with seated(ford()) as gm:
        await gm.press("d 5 a")
        first, dark = gm.modal, gm.style_of("Enter").bgcolor
        await gm.press("escape T /b d")
        assert gm.modal is first and "Bo" in gm.row("Who") and "[x]" not in gm.text
        assert gm.app.focused.value == "" and gm.style_of("Enter").bgcolor != dark


async def test_a_roll_that_cannot_be_read_is_marked_as_it_is_typed():
    async with seated(ford()) as gm:
        await gm.press("a 17")
        assert gm.app.focused.is_valid
        await gm.press("..")
        assert not gm.app.focused.is_valid


async def test_enter_after_a_slash_only_gives_up_on_the_tag():
    game = ford()
    async with seated(game) as gm:
        await gm.press("a / enter")
        assert gm.modal and game.history.cursor == 1


async def test_a_full_row_keeps_the_last_digit_of_its_power():
    async with seated(Game(DOCKS, 'rename Brute "Doctor Verdigris the Third"', "start")) as gm:
        row = gm.row(" Ace ").partition("││")[0]
        assert len(row.rstrip()) == len(row) - 1 and row.split()[-1] == str(
            gm.app.main_screen.fight.find("Ace").power
        )


async def test_a_plug_ins_verb_that_needs_a_combatant_opens_its_form(install):
    install()
    game = Game(CELLAR, "start")
    target = list(game.fight)[-1]
    async with seated(game) as gm:
        await gm.press(f"F /{target.tag} 3 enter")
        assert "Shaken" in gm.text
    assert game[target.name].shaken


async def test_a_plug_ins_campaign_opens(install, tmp_path):
    install()
    writing.create(tmp_path / "c", "Cellars", "d20", {}, None)
    async with seated(CampaignScreen.for_folder(tmp_path / "c")) as gm:
        assert "Cellars" in gm.rows[0] and "+ adds heroes" in gm.text
        await gm.press("?")
        assert "Add a hero" in gm.text


@pytest.mark.parametrize(("key", "owner"), [("a", "attack"), ("f", "forecast")])
async def test_a_plug_ins_key_that_is_taken_is_named_at_launch(install, key, owner):
    install(EXAMPLE.replace('key="F"', f'key="{key}"'))
    async with seated(Game(CELLAR, "start"), (160, 24)) as gm:
        assert f"`frighten` and `{owner}` both have the key {key}" in gm.text
        await gm.press("escape ctrl+p frighten enter")
        assert gm.modal.heading == "Frighten"
