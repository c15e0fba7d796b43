"""The screen against the stock baseline, through a pseudo-terminal at 120x40.

python -m tests.benchmarks.screen
"""

import compileall
import os
import shutil
import socket
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from operator import truediv
from pathlib import Path
from statistics import median, quantiles
from unittest import mock
from urllib.parse import urlsplit

import tracker
from tests.terminal import ESC, TRACKER, Terminal
from tests.web.served import served
from tracker.storage import fight_loading
from tracker.storage.session import Session

SIZE, LAUNCHES, KEYS, FORMS = (120, 40), 9, 12, 5
PAIRS = 41
STOCK = [sys.executable, "-m", "tests.benchmarks.stock"]
HANDSHAKE = (
    "GET {}live HTTP/1.1\r\nHost: here\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


def long_fight(folder, rows, commands):
    """A save in which everyone attacks and passes the turn, and nobody falls."""
    soldiers = (
        f'[[combatant]]\nname = "Soldier {row}"\nside = "side {row % 2}"\nhp = 900\nattack = 3\n'
        'armor = "1d6"\nweapons = ["sword"]\n'
        for row in range(rows)
    )
    encounter, save = folder / f"{rows}.toml", folder / f"{rows}-save.toml"
    encounter.write_text("".join(soldiers))
    session = Session(fight_loading.load(encounter, seed=1), None)
    session.do(session.play.parse("start"))
    while session.history.cursor < commands:
        acting = session.fight.acting
        attack = f'attack "{acting.name}" "Soldier {acting.id % rows}"'
        session.do(session.play.parse(attack if session.history.cursor % 2 else "next"))
    session.save_as(save)
    session.close()
    return save


@contextmanager
def pages_open(folder):
    """Twenty listeners, as cheap as can be: real ones would be on the players' own phones."""
    with (
        mock.patch.dict(os.environ, TRACKER_HOME=str(folder)),
        served() as url,
        ExitStack() as pages,
    ):
        address = urlsplit(url)
        for _ in range(20):
            page = pages.enter_context(socket.create_connection((address.hostname, address.port)))
            page.sendall(HANDSHAKE.format(address.path).encode())
            assert b" 101 " in page.recv(64)
        yield


def with_pages(folder, run):
    with pages_open(folder):
        return run()


def play(folder, command, ready, keys, size=SIZE):
    """The pause before each key is long enough for the live forecast to be at work."""
    with Terminal(*command, size=size, TRACKER_HOME=str(folder)) as terminal:
        terminal.wait_for(ready)
        launch = terminal.last_byte - terminal.launched
        terminal.drain(0.6)
        times = []
        for key in keys:
            terminal.drain(0.25)
            times.append(terminal.press(key, quiet=0.04))
        return launch, times, terminal.peak_megabytes()


def form(folder, command, openings):
    """Until the form's last line is painted. `openings` is a slice that picks the times to keep."""
    with Terminal(*command, size=SIZE, TRACKER_HOME=str(folder)) as terminal:
        terminal.wait_for("NOW")
        launch, times = terminal.last_byte - terminal.launched, []
        for _ in range(FORMS):
            terminal.drain(0.4)
            times.append(terminal.press_until("a", "cancel"))
            terminal.drain(0.2)
            terminal.send(ESC)
        return launch, times[openings], terminal.peak_megabytes()


def launch_seconds(folder, command):
    """Until the order is painted, and until the footer is, which both apps paint last."""
    with Terminal(*command, size=SIZE, TRACKER_HOME=str(folder)) as terminal:
        times = []
        for word in ("Soldier 12", "Next"):
            terminal.press_until("", word)
            times.append(terminal.last_byte - terminal.launched)
        return times


def launch_ratios(folder, save):
    """The machine's speed changes from second to second, so each launch has its own baseline."""
    pairs = (
        map(truediv, launch_seconds(folder, [*TRACKER, fresh(save)]), launch_seconds(folder, STOCK))
        for _ in range(PAIRS)
    )
    return zip(*map(list, pairs), strict=True)


def fresh(save):
    return shutil.copy(save, save.with_name("playing.toml"))


def percent_of_a_core(terminal, seconds=5):
    stat = Path(f"/proc/{terminal.process.pid}/stat")
    before = sum(map(int, stat.read_text().split()[13:15]))
    time.sleep(seconds)
    return (sum(map(int, stat.read_text().split()[13:15])) - before) / seconds


def at_rest(folder, sample):
    """The GM's screen, once the live forecast has its answer."""
    with Terminal(*TRACKER, sample, size=(200, 55), TRACKER_HOME=str(folder)) as terminal:
        terminal.wait_for("initiative")
        terminal.press("n")
        terminal.drain(5)
        return percent_of_a_core(terminal)


def watch_delay(folder, save):
    """From the GM's key to the end of the players' repaint, and their screen's CPU at rest."""
    home = {"TRACKER_HOME": str(folder)}
    with (
        Terminal(*TRACKER, fresh(save), size=SIZE, **home) as gm,
        Terminal(*TRACKER, "watch", size=SIZE, **home) as table,
    ):
        gm.wait_for("NOW")
        table.wait_for("NOW")
        delays = []
        for key in "nnnuu" * 4:
            table.drain(0.13)
            pressed = time.perf_counter()
            gm.send(key)
            table.press("", quiet=0.05)
            delays.append(table.last_byte - pressed)
            gm.drain(0)
        return max(delays), percent_of_a_core(table)


def main(folder):
    # As an install does: otherwise only our side could be timed compiling its source.
    compileall.compile_dir(tracker.__path__[0], quiet=1)
    small, large = long_fight(folder, 20, 300), long_fight(folder, 200, 3000)
    runs = {
        "stock": lambda: play(folder, STOCK, "Soldier 12", "n" * KEYS),
        "20 rows, 300 commands": lambda: play(folder, [*TRACKER, fresh(small)], "NOW", "n" * KEYS),
        "200 rows, 3,000 commands": lambda: play(
            folder, [*TRACKER, fresh(large)], "NOW", "n" * KEYS
        ),
        "20 rows, at 200x55": lambda: play(
            folder, [*TRACKER, fresh(small)], "NOW", "n" * KEYS, (200, 55)
        ),
        "20 rows, with 20 pages": lambda: with_pages(folder, runs["20 rows, 300 commands"]),
        "the attack form, at first": lambda: form(folder, [*TRACKER, fresh(small)], slice(1)),
        "the attack form, again": lambda: form(folder, [*TRACKER, fresh(small)], slice(1, None)),
        "replay of that, jumping": lambda: play(
            folder, [*TRACKER, "replay", large], "REPLAY", "G[[[g]]]]G"
        ),
    }
    # Interleaved, so that a slow moment of the machine falls on all alike.
    rounds = [{name: run() for name, run in runs.items()} for _ in range(LAUNCHES)]
    figures = []
    print(f"{'':26}{'launch ms':>10}{'key ms':>8}{'MB':>6}")
    for name in runs:
        launches, keys, memory = zip(*(each[name] for each in rounds), strict=True)
        figures.append((median(launches), median(key for each in keys for key in each)))
        print(
            f"{name:26}{figures[-1][0] * 1000:10.0f}{figures[-1][1] * 1000:8.1f}{max(memory):6.0f}"
        )
    stock, usual, big, wide, watched, first_form, later_form, replay = figures
    print(f"key / stock key:         {usual[1] / stock[1]:.2f} (aim: 0.25 or less)")
    print(f"200x55 key / stock key:  {wide[1] / stock[1]:.2f} (aim: 0.5 or less)")
    print(f"with pages / stock key:  {watched[1] / stock[1]:.2f} (aim: 0.25 or less)")
    print(f"form / stock key:        {later_form[1] / stock[1]:.2f} (aim: 1 or less)")
    print(f"first form / stock key:  {first_form[1] / stock[1]:.2f}")
    for until, ratios in zip(("order", "footer"), launch_ratios(folder, small), strict=True):
        low, middle, high = quantiles(ratios)
        print(f"launch to {until} / stock: {middle:.2f}, quartiles {low:.2f} and {high:.2f} (1.5)")
    print(f"large key / usual key:   {big[1] / usual[1]:.2f} (aim: 1.25 or less)")
    print(f"replay jump / stock key: {replay[1] / stock[1]:.2f}")
    print(f"the GM's screen at rest: {at_rest(folder, 'ambush'):.1f}% CPU")
    delay, cpu = watch_delay(folder, large)
    print(
        f"player view of the large fight: at worst {delay * 1000:.0f} ms behind; {cpu:.1f}% "
        "CPU at rest"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
