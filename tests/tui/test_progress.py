"""Long work shows its progress, and can be stopped."""

import asyncio
import threading

from textual.app import App
from textual.widget import Widget

from tests.games import DOCKS, Game
from tests.tui.seat import seated
from tracker.model.refusal import Refusal
from tracker.tui import base_screen
from tracker.tui.jobs import Jobs

ARMIES = """
[[combatant]]
name = "Reds"
side = "red"
count = {0}
factor = 3

[[combatant]]
name = "Blues"
count = {0}
factor = 3
"""


async def test_escape_cancels_a_long_command_with_nothing_changed(monkeypatch):
    monkeypatch.setattr(base_screen, "SECONDS_BEFORE_PROGRESS", 0.01)
    game = Game(
        ARMIES.format(10_000),
        "set Blues factor=0",
        "add Wall hp=1000000",
        "set Reds targets=Wall",
        "start",
    )
    async with seated(game) as seat:
        await seat.press(":auto enter")
        while "rolls so far" not in seat.text:
            assert "Working" in seat.text
            await seat.settle()
        await seat.press("escape")
        assert "Working" not in seat.text
    assert game.history.cursor == 4


async def test_a_command_that_took_long_ends_as_a_quick_one_would(monkeypatch):
    monkeypatch.setattr(base_screen, "SECONDS_BEFORE_PROGRESS", -1)
    game = Game(ARMIES.format(20))
    async with seated(game) as seat:
        await seat.press("A A enter")
        await seat.finish_work()
        assert "One side is left standing" in seat.text
    assert game.fight == Game(ARMIES.format(20), "auto").fight


async def test_quitting_does_not_wait_for_the_odds(monkeypatch):
    workers, released = [], threading.Event()

    def endless(*_):
        workers.append(threading.current_thread())
        released.wait()
        raise Refusal("Too late.")

    monkeypatch.setattr("tracker.rules.odds.attack_odds", endless)
    async with seated(Game(DOCKS, "start Ace=9")) as seat:
        await seat.press("a")
        while not workers:
            await seat.settle()
    assert workers[0].is_alive() and workers[0].daemon
    released.set()


async def test_a_job_that_ends_while_the_app_is_closing_redraws_nothing():
    released, redraws = threading.Event(), []

    class SlowToClose(Widget):
        async def on_unmount(self):
            released.set()
            await asyncio.sleep(0.3)

    async with (app := App()).run_test():
        await app.mount(SlowToClose())
        jobs = Jobs(app.screen, lambda: redraws.append(released.is_set()))
        job = jobs.run("odds", lambda _: [released.wait()])
    assert job.value and not any(redraws)
