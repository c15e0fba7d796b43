"""The app stands on Textual's public API."""

import ast
import asyncio
import importlib
import inspect
from pathlib import Path
from unittest import mock

from textual.app import App
from textual.command import CommandPalette
from textual.containers import VerticalScroll
from textual.widgets import Checkbox, Footer, Input, OptionList, Static, TextArea

import tracker
from tests.games import ford
from tests.tui.seat import seated

ROOT = Path(tracker.__file__).parent.parent
SOURCES = sorted(ROOT.glob("tracker/tui/**/*.py"))


def is_private(name):
    return name.startswith("_") and not name.startswith("__")


async def test_only_two_private_names_of_textual_are_used_or_overridden():
    theirs = set()
    async with (app := App()).run_test():
        for each in (
            app,
            app.screen,
            CommandPalette(),
            VerticalScroll(),
            Footer(),
            Input(),
            OptionList(),
            Checkbox(),
            Static(),
            TextArea(),
        ):
            theirs |= set(filter(is_private, dir(each)))
    found = set()
    for path in SOURCES:
        tree = ast.parse(path.read_text("utf-8"))
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("textual"):
                found |= set(
                    filter(is_private, [*node.module.split("."), *(it.name for it in node.names)])
                )
        module = importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
        for kind in (node for node in tree.body if isinstance(node, ast.ClassDef)):
            bases = inspect.getmro(getattr(module, kind.name))
            if any(base.__module__.startswith("textual") for base in bases):
                names = {
                    getattr(it, "attr", None) or getattr(it, "name", None) for it in ast.walk(kind)
                }
                found |= {f"{kind.name}.{name}" for name in names & theirs}
    # A crash in a real terminal tests the first, and every key of a verb tests the second.
    assert found == {"TerminalApp._exception", "BaseCommandScreen._bindings"}


async def test_a_key_repaints_every_panel_in_one_frame():
    async with seated(ford(), (120, 40)) as gm:
        await gm.finish_work()
        compositor, frames = gm.app.screen._compositor, []
        update = compositor.update_widgets

        def record(widgets):
            frames.append({widget.id for widget in widgets})
            update(widgets)

        await asyncio.sleep(0.1)  # a screen at rest paints as soon as one panel asks
        with mock.patch.object(compositor, "update_widgets", record):
            await gm.press("n")
            while not any("log" in frame for frame in frames):
                await asyncio.sleep(0.01)
        assert next(frame for frame in frames if "log" in frame) >= {"banner", "order", "card"}
