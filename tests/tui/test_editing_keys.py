"""Editing keys, paste, the wheel and the paging keys, judged by what the screen then shows."""

from tests.games import ford
from tests.tui.seat import seated
from tracker.tui.screens.replay import ReplayScreen
from tracker.tui.screens.start import StartScreen

# Keys that end in Enter, and the note that they must leave in the log.
EDITS = {
    "bats left left o enter": "baots",
    "cats left left left right o enter": "caots",
    "wig home t end s enter": "twigs",
    "flame left backspace home delete enter": "lae",
    "'red door' ctrl+w gate enter": "red gate",
    "'old oak tree' left left left left ctrl+w 'elm ' enter": "old elm tree",
    "wrong ctrl+u mended enter": "mended",
}


async def test_the_editing_keys_work_in_a_form():
    async with seated(ford()) as gm:
        for keys, note in EDITS.items():
            await gm.press(f"N {keys}")
            assert f" {note} " in gm.text and "Esc cancel" not in gm.text


async def test_the_command_line_can_be_corrected_and_history_gives_back_a_half_typed_line():
    async with seated(ford()) as gm:
        await gm.press(": 'damage Ada' ctrl+w 'Chief 12' left left delete enter")
        assert "22/24" in gm.row("Chief")
        await gm.press(": 'damage Ada' up")
        assert ": damage Chief 2" in gm.text
        await gm.press("down ' 4' enter")
        assert "26/30" in gm.row("Ada")


async def test_the_arrows_turn_a_choice_opposite_ways():
    async with seated(ford("add Imp hp=5 initiative_roll=2")) as gm:
        await gm.press("/d a up up up right")
        assert "Imp" in gm.row("Target")
        await gm.press("left left")
        assert "Chief" in gm.row("Target")


async def test_a_paste_goes_where_the_cursor_is_and_is_never_taken_for_keys():
    async with seated(ford()) as gm:
        await gm.paste("nd9")
        assert "NOW ▶ Ada" in gm.text and gm.modal.form.text("name") == "nd9"
        await gm.press("escape : 'damage  3' left left")
        await gm.paste("Chief")
        await gm.press("enter")
        assert "21/24" in gm.row("Chief")
        await gm.press("d")
        await gm.paste("12")
        await gm.press("enter N")
        assert "Ada took 12 damage" in gm.text
        await gm.paste("Zoë hides")
        await gm.press("enter ctrl+p")
        await gm.paste("surrender")
        await gm.press("enter")
        assert "Zoë hides" in gm.text and "Ada surrendered" in gm.text


async def test_the_wheel_moves_whatever_is_under_the_pointer():
    async with seated(ford()) as gm:
        await gm.wheel_over("10/10", 2)
        assert "Chief foes" in gm.text
        await gm.wheel_over("10/10", -1)
        assert "Bo heroes" in gm.text
        await gm.press("?")
        assert "Roll initiative; after" in gm.text
        await gm.wheel_over("Roll initiative; after", 3)
        assert "Roll initiative; after" not in gm.text and "Esc close" in gm.text


async def test_the_log_scrolls_by_wheel_and_by_page():
    async with seated(ford(*(f"note Bell {n:02}" for n in range(1, 31)))) as gm:
        await gm.wheel_over("Bell", -2)
        assert "Bell 30" not in gm.text and "newer lines" in gm.text
        await gm.wheel_over("Bell", 2)
        assert "Bell 30" in gm.text and "Bell 20" not in gm.text
        await gm.press("pageup")
        assert "Bell 20" in gm.text and "Bell 30" not in gm.text
        await gm.press("pagedown")
        assert "Bell 30" in gm.text
        await gm.press("home")
        assert "Bell 01" in gm.text
        await gm.press("end")
        assert "Bell 30" in gm.text


async def test_the_wheel_and_the_arrows_step_a_replay_both_ways():
    async with seated(ReplayScreen(ford("next", "next", "next").saved)) as gm:
        await gm.wheel_over("paused", 3)
        assert "command 3 of 4" in gm.text
        await gm.press("left")
        assert "command 2 of 4" in gm.text
        await gm.wheel_over("paused", -1)
        assert "command 1 of 4" in gm.text


async def test_a_click_selects_on_the_start_screen_and_a_second_opens():
    async with seated(StartScreen()) as gm:
        await gm.click_on("Duel on")
        assert "Oskar" in gm.text and "Enter play" in gm.text
        await gm.click_on("  Duel on")
        assert "NOT STARTED" in gm.text


async def test_a_field_has_textuals_selection_word_keys_and_clicks():
    async with seated(ford()) as gm:
        await gm.press("N 'old oak tree' ctrl+left ctrl+shift+left 'elm ' ctrl+k")
        x, y = gm.place_of("old elm")
        await gm.pilot.click(offset=(x + 1, y))
        await gm.press("X enter")
        assert "Note: oXld elm " in gm.text


async def test_a_text_of_several_lines_is_edited_in_place():
    game = ford()
    async with seated(game) as gm:
        await gm.press("N one ctrl+n twx backspace o enter")
    assert game.history.events[-1].command.text("text") == "one\ntwo"


async def test_capital_k_and_j_move_a_row_up_and_down_the_order():
    game = ford()
    async with seated(game) as gm:
        await gm.press("/c K")
        assert game.order == ["Ada", "Chief", "Bo", "Rat"]
        await gm.press("/b J")
        assert game.order == ["Ada", "Chief", "Rat", "Bo"]
