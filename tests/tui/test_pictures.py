"""Every screen, small and large, against a picture that holds its layout and its colours.

After a change that was meant, look at the app, and then: RETAKE=1 pytest tests/tui/test_pictures.py
"""

import os
from pathlib import Path
from string import ascii_letters, digits

import pytest

from tests.games import DOCKS, FORD, Game, ford
from tests.tui.seat import seated
from tracker.campaign.writing import playable_folder
from tracker.storage import locations
from tracker.tui.screens.builder import BuilderScreen
from tracker.tui.screens.campaign import CampaignScreen
from tracker.tui.screens.replay import ReplayScreen
from tracker.tui.screens.start import StartScreen
from tracker.tui.screens.watch import WatchScreen

PICTURES = Path(__file__).with_name("pictures")
PLAYED = (
    "add Wolf count=30 side=beasts initiative_roll=3",
    "attack Ada Chief",
    "condition Rat scared rounds=2",
    "next",
    "set Bo side=foes",
    "attack Bo Ada roll=6,5,4 defense=9",
)


def watched(folder):
    ford(*PLAYED, path=folder / "save.toml").session.close()
    return WatchScreen(folder / "save.toml")


SCREENS = {
    "start": (lambda _: StartScreen(), ""),
    "fight": (lambda _: ford(*PLAYED), ""),
    "light": (lambda _: Game(DOCKS, "start", "attack Ace Brute roll=3"), "T"),
    "attack": (lambda _: ford(*PLAYED, "next"), "a"),
    "edit": (lambda _: ford(), "e"),
    "palette": (lambda _: ford(), "ctrl+p dam down"),
    "builder": (lambda _: BuilderScreen(Game(FORD, "remove Chief", "remove Rat").session), "c Zed"),
    "notes": (lambda _: StartScreen(), "'6 bandits with bows and drums' ctrl+n 'Gorlak, 28'"),
    "replay": (lambda _: ReplayScreen(ford(*PLAYED).saved), "end left"),
    "players": (watched, ""),
    "campaign": (
        lambda _: CampaignScreen.for_folder(playable_folder(locations.locate("salt-road"))),
        "ab A enter",
    ),
}


def picture(strips):
    """The text, then a letter for the style of each cell, then what each letter stands for."""
    letters, texts, styles = {}, [], []
    for strip in strips:
        texts.append(strip.text.rstrip())
        row = ""
        for segment in strip:
            style = segment.style
            look = (
                style.color.name if style.color else "",
                style.bgcolor.name,
                "bold" if style.bold else "",
                "reverse" if style.reverse else "",
            )
            if not segment.text.strip() and not style.reverse:
                look = ("", style.bgcolor.name)
            if look not in letters:
                letters[look] = f".{ascii_letters}{digits}"[len(letters)]
            row += letters[look] * segment.cell_length
        styles.append(row)
    legend = [f"{letter} {' '.join(filter(None, look))}" for look, letter in letters.items()]
    return "\n".join([*texts, "", *styles, "", *legend, ""])


@pytest.mark.parametrize(
    ("name", "size"),
    [*((name, size) for name in SCREENS for size in ((80, 24), (200, 55))), ("fight", (120, 40))],
    ids=str,
)
async def test_a_screen_looks_as_it_did(name, size, tmp_path, monkeypatch):
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr("tracker.tui.screens.start.__version__", "0.0.0")
    make, keys = SCREENS[name]
    async with seated(make(tmp_path), size) as gm:
        await gm.press(keys)
        await gm.finish_work()
        seen = picture(gm.strips)
    path = PICTURES / f"{name}-{size[0]}x{size[1]}.txt"
    if os.environ.get("RETAKE"):
        path.write_text(seen, "utf-8")
    assert seen == path.read_text("utf-8")
