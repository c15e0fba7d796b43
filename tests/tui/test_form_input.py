"""What is typed into a form is read, or refused."""

from functools import partial
from random import Random

import pytest
from textual.widgets import OptionList

from tests.games import DOCKS, FORD, START, Game, ford
from tests.tui.seat import forms_of, seated
from tracker.model.refusal import Refusal
from tracker.tui.forms.form import FieldType


@pytest.mark.parametrize(
    ("typed", "left"), [("5+3", 22), ("2d6 down down 9", 21), ("2.5", 30), ("1b7", 30)]
)
async def test_the_damage_form_drops_no_character(typed, left):
    game = ford()
    async with seated(game) as seat:
        await seat.press(f"d {typed} enter")
        assert game["Ada"].hp == left
        assert ("is not an amount" in seat.text) == (left == 30)


async def test_a_hotkey_works_on_either_side_of_a_total_but_not_inside():
    game = ford()
    async with seated(game) as seat:
        await seat.press("a 12+5")
        assert "bonus ×" not in seat.text
        await seat.press("b")
        assert "bonus ×1" in seat.text
        await seat.press("enter")
        assert (
            "attack 17 (called; Soldier; bonus die: GM)" in game.history.events[-1].log[0].working
        )


async def test_a_check_shows_what_it_understood():
    async with seated(ford()) as seat:
        await seat.press("t v e")
        assert "Against 4 · easy" in seat.text
        await seat.press("backspace /c")
        assert "Chief opposing roll" in seat.text


async def test_the_attack_form_says_that_it_is_a_second_action_and_one_key_makes_it_free():
    game = ford("attack Ada Chief roll=5 defense=9")
    async with seated(game) as seat:
        await seat.press("a")
        assert "(a second action)" in seat.text and "5d6, keep worst 4" in seat.text
        assert "F Make it a free attack" in seat.text
        await seat.press("F")
        assert "(free)" in seat.text and "keep worst" not in seat.text
        await seat.press("5 enter")
    assert (game["Ada"].actions, game["Ada"].acted, game.history.cursor) == (1, 1, 3)


async def test_the_attack_form_asks_when_two_traits_could_fit_a_weapon():
    game = ford('set Ada traits="Sneak 4 physical, Slinger 3 combat"')
    async with seated(game) as seat:
        await seat.press("a")
        assert "4d6 · Sneak" in seat.text and "t Or does Slinger 3d6 fit?" in seat.text
        await seat.press("t")
        assert "3d6 · Slinger" in seat.text


async def test_a_top_off_die_of_17_is_queried():
    game = ford()
    async with seated(game) as seat:
        await seat.press("a 24 enter 17 enter")
        assert "A top-off die cannot show 17" in seat.text and game.history.cursor == 1


async def test_the_attack_form_shows_a_better_defense_and_its_price():
    game = ford('set Chief traits="Sorcery 5 magic" magic=4 defense=2 weapons="Bolt 2 spell"')
    async with seated(game, (120, 40)) as seat:
        await seat.press("/c")
        assert "5d6 attack, 2d6 def" in seat.text
        await seat.press("a")
        await seat.finish_work()
        assert "defends better, for 1 magic and no attack with it" in seat.text
        assert "round: 22% to hit" in seat.text
        await seat.press("d 9 enter")
    assert game["Chief"].magic == 3


async def test_an_experience_die_on_initiative():
    game = Game()
    async with seated(game) as seat:
        await seat.press("n *")
        assert "5d6, keep best 4" in seat.text


def type_and_submit(game, form, text):
    """What the modal does with each character, when the field's text starts out selected."""
    for index, character in enumerate(text):
        if form.handles(character):
            form.press(character, mid_number=index > 0)
        else:
            form.set(form.focus, (form.text(form.focus) if index else "") + character)
    game.session.do(form.result())


def outcome(act, game):
    before = game.history.cursor
    try:
        act()
    except Refusal:
        return None
    fight = game.fight if game.history.cursor > before else None
    game.history.go_to(before)
    return fight


@pytest.mark.slow
@pytest.mark.parametrize(("text", "start"), [(FORD, START), (DOCKS, "start")])
async def test_every_field_reads_as_the_command_line_does_or_refuses(text, start):
    game, random, alike = Game(text.replace("player = true", ""), start), Random(1), 0
    async with seated(game) as seat:
        screen = seat.app.main_screen
        typing = (FieldType.TEXT, FieldType.NUMBER)
        fields = [
            (screen.form_for(verb), field.name)
            for verb, blank in forms_of(screen)
            for field in blank.fields
            if field.type in typing and (verb.name == "attack" or not verb.aims)
        ]
    for form, name in fields:
        # It begins and ends with a digit, since a hotkey at either end is a hotkey.
        middle = "".join(random.choices("0123d+-.,'bx é%", k=random.randrange(3)))
        typed = f"{random.randrange(1, 4)}{middle}{random.randrange(1, 7)}"
        key, _, index = name.removeprefix("key:").partition("/")
        if (key == "initiative" and index) or key == "number":
            continue  # in one, a letter is a jump to another row; the other chooses the command
        if name.startswith("key:"):
            line = f'{form.rehearsal.phrase} {key}="{typed}"'
        else:
            line = str(form.rehearsal.phrase.with_values(**{key: typed}))
        form.move_to(name)
        if by_form := outcome(partial(type_and_submit, game, form, typed), game):
            assert by_form == outcome(partial(game.do, line), game), line
            alike += 1
    assert alike > 12


@pytest.mark.parametrize("keys", ["e /b /c 5 enter", "e up up /b /c tab tab 5 enter"])
async def test_a_tag_in_the_edit_form_picks_one_sheet(keys):
    game = ford()
    before = {who.tag: who.life for who in game.fight}
    async with seated(game) as seat:
        await seat.press(keys)
    assert {who.tag: who.life for who in game.fight} == before | {"c": 5}


async def test_a_slash_is_text_in_a_field_of_the_edit_form_that_was_chosen():
    async with seated(ford()) as seat:
        await seat.press("e up /b")
        assert "/b" in seat.row("Name") and "Ada" in seat.row("Who ")


async def test_an_edit_of_several_combatants_can_be_corrected():
    game = ford("set Ada,Bo hp_now=9")
    async with seated(game) as seat:
        await seat.press("l enter 7 enter")
    assert game["Ada"].hp == game["Bo"].hp == 7


async def test_the_odds_of_a_blast_count_the_typed_total():
    async with seated(ford()) as seat:
        await seat.press("a /c 5")
        await seat.finish_work()
        odds = seat.row("to hit ·").strip("│ ")
        await seat.press("escape B /c 5")
        await seat.finish_work()
        assert odds in seat.text


async def test_a_rare_field_keeps_its_place_when_it_is_filled():
    async with seated(ford()) as seat:
        await seat.press("a e")
        above = seat.rows[seat.place_of("▶ Effect")[1] - 1][:12]
        await seat.press("gr")
        assert seat.rows[seat.place_of("▶ Effect")[1] - 1][:12] == above


async def test_a_long_refusal_leaves_the_focused_field_in_view_and_the_next_form_at_its_top():
    hero = "Cy tab tab Archer tab tab Thief tab tab Cook tab tab tab Greedy tab"
    async with seated(ford()) as seat:
        await seat.press(f"ctrl+p 'new char' enter {hero} bazooka")
        await seat.press("ctrl+s")
        await seat.pilot.pause(0.05)
        assert "✕" in seat.text and "▶ Weapons" in seat.text
        await seat.press("ctrl+u sword ctrl+s")
        await seat.press("ctrl+p 'new char' enter")
        assert "Who they are" in seat.text


@pytest.mark.parametrize("opening", ["g ' '", "L", "ctrl+p"])
async def test_a_page_key_waits_for_the_list_that_it_pages(opening):
    async with seated(ford("add Imp count=16 hp=5")) as seat:
        await seat.press(f"{opening} pagedown")
        shown = next(it for it in seat.app.screen.query(OptionList) if it.size)
        assert shown.highlighted > 1
