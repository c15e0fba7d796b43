"""Retakes every picture from the real app, in a real pseudo-terminal.

python -m screenshots.take    (needs the `dev` extra, and the DejaVu Sans Mono font)
"""

import asyncio
import os
import subprocess
import tempfile
from io import BytesIO
from pathlib import Path
from unittest import mock

from PIL import Image, ImageDraw, ImageFont

from tests.games import FORD, Game
from tests.terminal import ROOT, TRACKER, Terminal
from tests.web.phones import table_with_phones
from tests.web.served import chromium, served

WIDE, TALL = 12, 24
FONTS = [ImageFont.truetype(f"DejaVuSansMono{weight}.ttf", 20) for weight in ("", "-Bold")]
# Blocks are drawn as rectangles, as terminals do, so that they meet: the top and bottom of each.
BLOCKS = {"▀": (0, 4), **{block: (7 - eighths, 8) for eighths, block in enumerate("▁▂▃▄▅▆▇█")}}

AMBUSH = """
start Maren=17 Ghurn=13 Tolliver=11 Captain=14 Tollman=8 Sniper=5
attack Maren Tollman roll=16
next
attack Captain Tolliver roll=17 defense=11 armor=2
next
attack Ghurn Captain roll=15 defense=11 armor=2
next
attack Tolliver Tollman roll=13 defense=5
next
swarm Tollman Maren Ghurn
next
attack Sniper Ghurn range=18 roll=14 defense=10
condition Ghurn pinned rounds=2
next
"""
BLOW = "attack Maren Captain roll=21 defense=12 armor=3"
HORDE = "start Ash=15 Maren=14 Tolliver=9 Ghurn=12\nauto rounds=2"
SIEGE = "start Maren=14 Ghurn=11 Tolliver=9\n" + "auto battle\nnext\nnext\nnext\n" * 2
HEIST = "start Halcyon=9\nattack Halcyon Doctor roll=7\nnext\nauto rounds=1"
PIN = "NThe party owes the ferryman 20 silver\t \r"
NOTES = """# Trouble at the Ford
- 8 goblins with knives
- 3x Wolf, hp 9, bite, arrives round 3
- Tarn, good, axe, ally
- 4 cable rats
Gorlak: HP 28, Brute 4d6, Whip x2, armor 1d6, hidden, fears fire"""

# Each picture's sample, the commands already played, the call, the size, the keys, and a last word.
SHOTS = {
    "start": ("ambush", AMBUSH, [], (80, 24), "j", "Samples"),
    "attack": ("ambush", AMBUSH, ["SAVE"], (100, 30), "17/db", "to hit"),
    "fight": ("ambush", f"{AMBUSH}{BLOW}", ["SAVE"], (132, 40), "n14", "to hit"),
    "light": ("ambush", AMBUSH, ["SAVE"], (80, 24), "T", "NOW"),
    "swarm": ("horde", HORDE, ["SAVE"], (120, 40), "s\rs9 14 ", "to hit"),
    "battle": ("siege", f"{SIEGE}auto battle", ["SAVE"], (132, 44), "", "heroes win"),
    "forecast": ("horde", HORDE, ["SAVE"], (100, 34), "f", "at random"),
    "watch": ("ambush", AMBUSH, ["watch", "SAVE"], (150, 44), "", "NOW"),
    "replay": ("duel", "", ["replay", "ambush-replay"], (120, 42), "]]]]]x", "REPLAY"),
    "builder": ("duel", "", [], (100, 28), "kkke", "heroes win"),
    "notes": ("duel", "", ["salt-road"], (120, 40), f"\x1b[200~{NOTES}\x1b[201~", "entries"),
    "campaign": ("duel", "", ["salt-road"], (120, 32), f"{PIN}\rAA\r|>cA\r|e|s", "Previously"),
    "rule": ("ambush", AMBUSH, ["SAVE"], (100, 30), "\x06actions", "WaRP"),
    "vnv": ("heist", HEIST, ["SAVE"], (120, 40), "a", "to hit ·"),
}


def picture(screen):
    image = Image.new("RGB", (screen.columns * WIDE, screen.lines * TALL))
    pen = ImageDraw.Draw(image)
    for row in range(screen.lines):
        for column in range(screen.columns):
            cell, x, y = screen.buffer[row][column], column * WIDE, row * TALL
            ink, paper = (
                f"#{each}" for each in ((cell.bg, cell.fg) if cell.reverse else (cell.fg, cell.bg))
            )
            pen.rectangle((x, y, x + WIDE - 1, y + TALL - 1), paper)
            if cell.data in BLOCKS:
                top, bottom = (y + edge * TALL // 8 for edge in BLOCKS[cell.data])
                pen.rectangle((x, top, x + WIDE - 1, bottom - 1), ink)
            elif cell.data.strip():
                pen.text((x, y), cell.data, ink, FONTS[cell.bold])
    return image.quantize(255, dither=Image.Dither.NONE)


def take(name, sample, script, call, size, keys, last_word):
    with tempfile.TemporaryDirectory(prefix="gm-") as home:
        save = Path(home, "saves", f"{sample}.toml")
        run = [*TRACKER, "run", sample, "--seed", "5", "--save", save]
        subprocess.run(
            run, input=script, text=True, check=True, stdout=subprocess.DEVNULL, cwd=ROOT
        )
        call = [save if word == "SAVE" else word for word in call]
        with Terminal(*TRACKER, *call, size=size, TRACKER_HOME=home) as terminal:
            terminal.wait_for("Help")
            for burst in keys.split("|"):  # a bar waits for a slow command to finish
                terminal.send(burst)
                terminal.drain(2)
            terminal.wait_for(last_word)
            terminal.drain(3)
            terminal.text()
            picture(terminal.screen).save(Path(__file__).with_name(f"{name}.png"), optimize=True)


def take_browser():
    """A television at half its size, beside a phone."""
    with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, TRACKER_HOME=home):
        save, both = Path(home, "ambush.toml"), Image.new("RGB", (1284, 540), "#566080")
        run = [*TRACKER, "run", "ambush", "--seed", "5", "--save", save]
        subprocess.run(run, input=AMBUSH, text=True, check=True, stdout=subprocess.DEVNULL)
        with served(save) as url, chromium() as browser:
            for left, wide, tall, me in ((0, 1920, 1080, ""), (980, 360, 640, "Maren")):
                page = browser.new_page(viewport={"width": wide, "height": tall})
                page.goto(url)
                page.select_option("#me", me)
                shot = Image.open(BytesIO(page.screenshot()))
                both.paste(shot.resize((round(wide * 540 / tall), 540), Image.LANCZOS), (left, 0))
    both.save(Path(__file__).with_name("browser.png"), optimize=True)


async def take_phones(home):
    """A phone that is asked for a defense, queries a total, and offers an attack."""
    lines = "start Ada=16 Bo=12 Chief=9 Rat=20", "set Rat count=6", "rename Rat Raiders"
    three, places = Image.new("RGB", (1120, 640)), iter(range(0, 1120, 380))
    async with table_with_phones(Game(FORD, *lines, path=Path(home, "ford.toml"))) as table:
        ada = await table.phone("Ada", (360, 640))

        async def paste():
            three.paste(Image.open(BytesIO(await ada.page.screenshot())), (next(places), 0))

        await table.gm.press("a P")
        await ada.shows("penalty die")
        await ada.type("14")
        await paste()
        await ada.send("1")
        await paste()
        await table.gm.press("escape n")
        await ada.tap("Attack")
        await ada.type("17")
        await paste()
    three.save(Path(__file__).with_name("phones.png"), optimize=True)


def take_sheets():
    """The top of a page of each game, side by side."""
    both = Image.new("RGB", (1720, 800))
    with chromium() as browser:
        for left, sample, name in ((0, "salt-road", "Sefa"), (860, "heist", "Halcyon")):
            call = [*TRACKER, "sheet", sample, name, "--html"]
            page = browser.new_page(viewport={"width": 860, "height": 800})
            page.set_content(subprocess.check_output(call, text=True, cwd=ROOT))
            both.paste(Image.open(BytesIO(page.screenshot())), (left, 0))
    both.quantize(64).save(Path(__file__).with_name("sheets.png"), optimize=True)


if __name__ == "__main__":
    take_browser()
    take_sheets()
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, TRACKER_HOME=folder):
        asyncio.run(take_phones(folder))
    for name, shot in SHOTS.items():
        take(name, *shot)
