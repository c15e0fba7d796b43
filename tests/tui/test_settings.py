"""settings.toml, and the keys in force."""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.games import DOCKS, Game, ford
from tests.tui.seat import seated
from tracker.tui.app import all_action_ids
from tracker.tui.bindings import key_label
from tracker.tui.theme import styles_of


@pytest.fixture
def settings(home):
    home.mkdir()
    return home / "settings.toml"


async def test_keys_and_the_theme_are_the_gms_own_everywhere(settings):
    settings.write_bytes(
        '\ufeffTheme = "Nord"\r\n[Keys]\r\nnext = "Space"\r\nundo = ["z", "F2"]\r\n'.encode()
    )
    game = ford()
    async with seated(game) as gm:
        assert gm.app.theme == "nord" and "Space Next" in gm.text
        await gm.press("n ' ' ' ' z")
        assert game.now == (1, "Bo")
        await gm.press(":end enter escape ' '")
        assert "`undo` (z)" in gm.text
        await gm.press("?")
        assert gm.row("Roll initiative").startswith("│ Space")


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        ('atack = "y"', "Did you mean `attack`?"),
        ('attack = "spacebar"', "is not a key"),
        ('attack = "y"\nheal = "y"', "both have y"),
        ("attack = 5", "double quotes"),
    ],
)
async def test_a_bad_entry_is_named_and_the_rest_work(settings, bad, words):
    settings.write_text(f'theme = "nrod"\n[keys]\n{bad}\nnext = "g"')
    game = ford()
    async with seated(game, (200, 24)) as gm:
        said = " ".join(gm.text.replace("│", " ").split())
        assert all(word in said for word in words.split())
        assert "`nord`" in said
        await gm.press("escape g")
    assert game.now == (1, "Bo")


async def test_the_palette_changes_both_and_keeps_the_gms_comments(settings):
    settings.write_text("# mine\n")
    async with seated(ford()) as gm:
        await gm.press("ctrl+p 'choose a theme' enter gruv enter")
        await gm.press("ctrl+p 'change a key' enter 'next turn' enter g enter g")
        assert "g Next" in gm.text and "NOW ▶ Bo" in gm.text
    assert settings.read_text().split() == [
        "#",
        "mine",
        "theme",
        "=",
        '"gruvbox"',
        "[keys]",
        "next",
        "=",
        '"g"',
    ]


async def test_every_theme_can_be_drawn():
    async with seated(ford()) as gm:
        for name in gm.app.available_themes:
            look = styles_of(
                SimpleNamespace(
                    theme=name, current_theme=gm.app.get_theme(name), console=gm.app.console
                )
            )
            assert (
                len({look.style("paper", role).color for role in ("good", "warn", "bad")}) == 3
            ), name


async def test_the_manual_has_every_key_of_a_fight_and_every_id():
    page = (Path(__file__).parents[2] / "docs/keys.md").read_text("utf-8")
    fight = page.split("## In a fight")[1].split("\n## ")[0]
    written = set(re.findall(r"^\| (.*?) \| `(\w+)` \|", fight, re.MULTILINE))
    bound = set()
    for game in ford(), Game(DOCKS):
        async with seated(game) as gm:
            bound |= {
                (" ".join(f"`{key_label(key)}`" for key in action.keys), action.id)
                for action in gm.app.main_screen.actions.values()
                if action.keys
            }
    assert written == bound
    page += (Path(__file__).parents[2] / "docs/commands.md").read_text("utf-8")
    assert [id for id in all_action_ids() if f"`{id}" not in page] == []


async def test_a_key_can_be_taken_away_given_to_the_palette_and_taken_from_another(settings):
    settings.write_text('[keys]\nremove = []\nsurrender = "d"\nnext = ","\nto_end = "e"')
    game = ford()
    async with seated(game) as gm:
        assert not gm.modal and "Damage" not in gm.rows[-1] and ", Next" in gm.rows[-1]
        await gm.press("x d , ctrl+p damage enter 3 enter")
    assert (game["Ada"].status, game["Bo"].hp) == ("surrendered", 17)
