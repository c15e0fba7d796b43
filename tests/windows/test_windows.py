"""Where Windows differs. These pass on any system; `run`, beside them, tries them under Wine."""

import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.games import FORD, Game, ford
from tracker.storage import fight_loading
from tracker.storage.follower import Follower
from tracker.storage.session import Session

ROOT = Path(__file__).parents[2]


def call(*arguments, script=""):
    done = subprocess.run(
        [sys.executable, "-m", "tracker", *map(str, arguments)],
        input=script.encode(),
        capture_output=True,
        cwd=ROOT,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert (done.returncode, done.stderr) == (0, b""), done.stderr.decode()
    return done.stdout


@pytest.fixture
def save(tmp_path):
    ford(path=tmp_path / "save.toml").session.close()
    return tmp_path / "save.toml"


@contextmanager
def following(save):
    follower, stop = Follower(save), threading.Event()

    def follow():
        while not stop.wait(0.002):
            follower.poll()

    thread = threading.Thread(target=follow)
    thread.start()
    try:
        yield follower
    finally:
        stop.set()
        thread.join()


def test_a_script_plays_to_its_end_with_a_reader_on_the_save(save):
    with following(save) as follower:
        call("run", save, script="next\n" * 60)
    follower.poll()
    assert follower.history.cursor == fight_loading.load(save).history.cursor == 61


def test_a_save_waits_for_a_reader_to_let_go(tmp_path):
    game = ford(path=tmp_path / "save.toml")
    letting_go = threading.Timer(0.2, game.session.path.open("rb").close)
    letting_go.start()
    game.do("next")
    letting_go.join()
    assert (game.session.save_error, fight_loading.load(game.session.path).history.cursor) == (
        "",
        2,
    )


def refuse(monkeypatch, method, times):
    """Windows' answer about a file that is in use, on any system."""
    real, left = getattr(Path, method), iter(range(times))

    def busy(*arguments, **options):
        if next(left, None) is not None:
            raise PermissionError(13, "Access is denied")
        return real(*arguments, **options)

    monkeypatch.setattr(Path, method, busy)


def test_a_refused_rename_is_tried_again(tmp_path, monkeypatch):
    game = ford(path=tmp_path / "save.toml")
    refuse(monkeypatch, "replace", times=3)
    assert game.do("next").session.save_error == ""


def test_a_follower_keeps_its_picture_and_reads_again_after_a_failed_read(tmp_path, monkeypatch):
    game = ford(path=tmp_path / "save.toml")
    follower = Follower(game.session.path)
    follower.poll()
    game.do("next")
    with monkeypatch.context() as patch:
        refuse(patch, "open", times=1000)
        assert (follower.poll(), follower.history.cursor) == (False, 1)
    assert (follower.poll(), follower.history.cursor) == (True, 2)


def test_redirected_output_is_utf_8(save, tmp_path):
    call("run", save, script="note Ada → 龍王")
    assert {"→", "龍"} <= set(call("log", save).decode())
    (tmp_path / "party.toml").write_bytes(call("new", "Zoë", "--system", "vnv"))
    assert call("sheet", tmp_path / "party.toml", "Zoë").decode().startswith("Zoë")


@pytest.mark.parametrize("title", ["Con", "AUX", "Nul", "prn", "Com1", "LPT9"])
def test_a_title_never_becomes_the_name_of_a_device(title):
    game = Game(FORD.replace("The Ford", title))
    with Session.begin(game.saved) as session:
        assert session.path.name == f"{title.lower()}-1.toml"
        assert fight_loading.load(session.path).history.fight.title == title


def test_a_paste_stays_text_and_a_quick_esc_is_kept(monkeypatch):
    from textual._xterm_parser import XTermParser

    from tracker.tui.terminal import windows

    parser = windows.FilteredParser(XTermParser())
    pieces = ["\x1b[200~a\x1b[3", "1mx\x1b[0m\x1bd9\r\x1b[201~", "\x1bn", "\x1b"]
    heard = [event for piece in pieces for event in parser.feed(piece)]
    monkeypatch.setattr(windows, "ESC_WAIT", 0)
    paste, *keys = *heard, *parser.tick()
    assert (paste.text, [each.key for each in keys]) == ("axd9\r", ["escape", "n", "escape"])
