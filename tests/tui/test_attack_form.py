"""One form makes every attack, and one adds anyone. Who is in it decides the command."""

import pytest

from tests.games import CELLAR, DOCKS, FORD, Game, ford
from tests.tui.seat import seated
from tracker.tui.screens.builder import BuilderScreen

ATTACKS = [
    ("a #3 enter '14 9 12' enter", "flurry Ada Chief 3 weapon=Sword roll=14/9/12"),
    ("F enter 14 enter 9 enter", "flurry Ada Chief 2 weapon=Sword roll=14/9"),
    ("14 /c /d enter 9 enter", "flurry Ada Chief,Rat 2 weapon=Sword roll=14/9"),
    ("n 14 /c /d enter", "blast Bo Chief,Rat weapon=Hex roll=14"),
    ("a /d a #4 enter 14 enter", "blast Ada Rat 4 weapon=Sword roll=14"),
    ("nnn a enter", "swarm Rat Ada,Bo weapon=Teeth"),
    ("nnn a /a #4 enter enter", "swarm Rat Ada count=4 weapon=Teeth"),
    ("nnn a /a #1 enter 22 enter", "attack Rat Ada weapon=Teeth defense=22"),
    ("nnn a /a #4 enter enter a /b enter", "swarm Rat Bo count=6 weapon=Teeth"),
]


async def test_who_is_in_the_form_decides_the_command():
    game = ford("set Chief hp=900")
    async with seated(game) as gm:
        for keys, line in ATTACKS:
            await gm.press(keys)
            assert not gm.modal and game.history.events[-1].command == game.session.play.parse(line)
            await gm.press("u" * (game.history.cursor - 2))


@pytest.mark.parametrize(
    ("text", "keys", "seen"),
    [
        (FORD, "a F #2 enter enter", "Free is only for a single attack"),
        (FORD, "B /c #2 enter", "A blast is one attack"),
        (DOCKS, "a #2 enter", "In this game an action is one attack"),
    ],
)
async def test_a_value_that_the_command_cannot_take_is_refused(text, keys, seen):
    game = Game(text, "start Ada=30" if text == FORD else "start Ace=10")
    async with seated(game) as gm:
        await gm.press(f"{keys} enter")
        assert f"✕ {seen}" in gm.text and game.history.cursor == 1


async def test_a_plug_in_has_the_same_form(install):
    install()
    game = Game(CELLAR, "start")
    async with seated(game) as gm:
        await gm.press("19 enter enter")
    assert game.history.step(2).command.rolls["roll", 0] == 19


@pytest.mark.parametrize(
    ("keys", "name", "facts"),
    [
        ("+ Oskar enter 26 enter", "Oskar", {"hp": 26, "player": False}),
        (
            "+ up right down Cy enter 27 enter 'Archer 4' enter sword enter 2 enter",
            "Cy",
            {"hp": 27, "player": True, "side": "heroes"},
        ),
        ("+ up 'a foe fr' down cable enter", "Cable Rat", {"player": False}),
        ("+ Door up 'an o' enter", "Door", {"hp": 20, "object": True}),
        (
            "+ Cy up 'a new' enter Archer enter Thief enter Cook enter Greedy enter enter",
            "Cy",
            {"player": True, "experience": 1},
        ),
    ],
)
async def test_one_form_adds_anyone(keys, name, facts):
    game = Game(FORD)
    async with seated(BuilderScreen(game.session)) as gm:
        await gm.press(keys)
        assert not gm.modal
    assert {fact: getattr(game[name], fact) for fact in facts} == facts
