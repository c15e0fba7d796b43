"""The GM's seat: Pilot, with keys written as words and the screen read as text."""

import asyncio
import shlex
from contextlib import asynccontextmanager, suppress
from unittest import mock

from rich.cells import cell_len
from textual import events
from textual._context import visible_screen_stack

from tracker.model.refusal import Refusal
from tracker.tui.app import Tracker
from tracker.tui.bindings import key_name
from tracker.tui.modals.base import Modal
from tracker.tui.screens.fight import FightScreen

NAMED = {
    "enter",
    "escape",
    "tab",
    "up",
    "down",
    "left",
    "right",
    "home",
    "end",
    "pageup",
    "pagedown",
    "backspace",
    "delete",
}


class Seat:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    def send(self, key):
        self.app.post_message(events.Key(key_name(key), key if len(key) == 1 else None))

    async def press(self, keys):
        """Named keys, and text to type."""
        words = shlex.split(keys)
        pressed = [
            key
            for word in words
            for key in ([word] if word in NAMED or word.startswith("ctrl+") else word)
        ]
        for key in pressed:
            self.send(key)
        await self.settle()

    async def settle(self):
        # Once for the keys, once for the layout that they asked for, and once for the screen
        # behind a modal, which follows the modal's size.
        for _ in range(3):
            await self.caught_up()
            await self.pilot.pause(0)

    async def caught_up(self):
        """The app takes its messages in order, so this one comes after every key."""
        reached = asyncio.Event()
        if self.app.call_later(reached.set):
            while self.app.is_running and not reached.is_set():
                await asyncio.sleep(0.002)
        if self.app.is_running:
            await self.app.type_ahead.wait_until_done()

    async def finish_work(self):
        while self.workers:
            await asyncio.sleep(0.005)
        await self.settle()

    @property
    def workers(self):
        return [it for it in self.app.workers if it.group != "keyboard" and not it.is_finished]

    @property
    def modal(self):
        return self.app.screen if isinstance(self.app.screen, Modal) else None

    async def click_on(self, words):
        y, row = next((y, row) for y, row in enumerate(self.rows) if words in row)
        await self.pilot.click(offset=(row.index(words), y))
        await self.settle()

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.settle()

    async def wheel_over(self, words, notches):
        """Down for a number above 0, and up for one below."""
        x, y = self.place_of(words)
        turn = events.MouseScrollDown if notches > 0 else events.MouseScrollUp
        for _ in range(abs(notches)):
            self.app.post_message(turn(None, x, y, 0, 0, 0, False, False, False))
        await self.settle()

    def place_of(self, words):
        y, row = next((y, row) for y, row in enumerate(self.rows) if words in row)
        return cell_len(row[: row.index(words)]), y

    def style_of(self, words, cells_on=0):
        """Where the words begin, or so many cells to the right of that."""
        x, y = self.place_of(words)
        return self.app.screen.get_style_at(x + cells_on, y)

    @property
    def rows(self):
        return [strip.text for strip in self.strips]

    @property
    def strips(self):
        """With a modal open, the screen behind it shows through, as it does on a terminal."""
        visible_screen_stack.set(self.app._background_screens)
        return self.app.screen._compositor.render_strips()

    @property
    def text(self):
        return "\n".join(self.rows)

    def row(self, words):
        return next(row for row in self.rows[2:] if words in row and row[0] == "│")


def forms_of(screen):
    """Each verb, with the form that it opens but without its modal."""
    forms = []
    with mock.patch.object(screen, "open_form", lambda form, submit: forms.append((verb, form))):
        for verb in screen.verbs.values():
            if verb.params and verb.name not in ("join", "amend", "next", "hold"):
                with suppress(Refusal):
                    screen.start_verb(verb)
    return forms


@asynccontextmanager
async def seated(page, size=(80, 24)):
    """`page` may also be a game, to be shown on the fight screen."""
    async with Tracker(FightScreen(page.session) if hasattr(page, "saved") else page).run_test(
        size=size
    ) as pilot:
        seat = Seat(pilot)
        await seat.settle()
        yield seat
