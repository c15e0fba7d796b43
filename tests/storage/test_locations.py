"""Paths as people give them, and files whose surroundings change."""

import errno
import os
import stat
import sys

import pytest

from tests.games import FORD, ford
from tests.tui.seat import seated
from tracker.model.refusal import Refusal
from tracker.storage import fight_loading, files, locations, recent
from tracker.storage.session import Session
from tracker.tui.screens.start import StartScreen

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such thing")


@pytest.fixture
def user(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def game(tmp_path):
    game = ford(path=tmp_path / "fights" / "save.toml")
    yield game
    game.session.close()
    game.session.discard_fallback_save()


@pytest.mark.parametrize(
    "typed",
    [
        "~/Al's (1).toml",
        '"~/Al\'s (1).toml" ',
        r"'~/Al'\''s (1).toml'",
        pytest.param(r"~/Al\'s\ \(1\).toml ", marks=posix),
    ],
)
def test_a_quoted_or_escaped_path_is_unquoted(tracker, user, typed):
    assert tracker("run", "duel", f"--save={typed}", script="start")[0] == 0
    assert tracker("check", typed)[0] == tracker("run", "ambush", "--party", typed)[0] == 0
    assert "exists already" in tracker("new", "Al", "--system=vnv", f"--out={typed}")[2]
    assert [path.name for path in user.glob("[!.]*")] == ["Al's (1).toml"]


@pytest.mark.parametrize("typed", ["Al's-and-Bo's.toml", "'tis late.toml", "my fight.toml"])
def test_a_name_that_no_terminal_quoted_is_left_as_typed(user, typed):
    assert locations.parse_user_path(typed).name == typed


def test_a_file_that_has_quotes_in_its_name_is_found(user):
    (user / "'a'").touch()
    assert locations.locate("'a'").name == "'a'"


@posix
@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("loop", "levels of symbolic links"),
        ("loop/a.toml", "levels of symbolic links"),
        ("x" * 300, "too long"),
        ("a\0b", "null"),
        ("~nobody-at-all/a.toml", "no user"),
        ("''", "empty"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_a_path_that_cannot_be_used_gets_its_cause(tracker, user, typed, cause):
    (user / "loop").symlink_to("loop")
    for call in ("run duel --save", "new Al --out", "run duel --party", "check", "watch"):
        status, _, errors = tracker(*call.split(), typed)
        assert (status, cause in errors) == (2, True)


@posix
def test_a_loop_of_links_among_the_saves_is_passed_over(home):
    (home / "saves").mkdir(parents=True)
    (home / "saves/loop.toml").symlink_to("loop.toml")
    assert recent.saves() == []


async def test_a_pasted_path_opens_from_the_start_screen(user):
    (user / "the ford.toml").write_text(FORD)
    async with seated(StartScreen()) as seat:
        await seat.press("o")
        await seat.paste("'~/the ford.toml' ")
        await seat.press("enter")
        assert "NOT STARTED" in seat.text


@posix
@pytest.mark.parametrize("length", [250, 300])
async def test_save_as_refuses_a_long_name_in_its_form(game, length):
    async with seated(game) as seat:
        await seat.press("ctrl+p 'save as' enter")
        await seat.paste("x" * (length - 5))
        await seat.press("enter")
        assert "too long" in seat.modal.error
        await seat.press("escape n")
    assert fight_loading.load(game.session.path).history.cursor == 2


@posix
def test_a_save_and_its_copies_keep_its_mode(game):
    save = game.session.path
    save.chmod(0o600)
    save.write_bytes(save.read_bytes() + b"# mine\n")
    game.do("next")
    kept = save, save.with_name("save-edited.toml"), files.back_up(save)
    assert [stat.S_IMODE(path.stat().st_mode) for path in kept] == [0o600] * 3


def test_a_read_only_save_is_not_saved_and_a_fallback_save_holds_the_play(game):
    save = game.session.path
    save.chmod(0o444)
    assert "read-only" in game.do("next", "next").session.save_error
    [spare] = locations.toml_files(locations.folder("saves"))
    assert [fight_loading.load(path).history.cursor for path in (save, spare)] == [1, 3]
    assert str(spare) in " ".join(Session.messages_after_crash())
    save.chmod(0o644)
    assert (game.do("next").session.save_error, spare.exists()) == ("", False)


def test_a_fallback_save_that_was_played_on_is_left_alone(game):
    game.session.path.chmod(0o444)
    game.do("next")
    [spare] = locations.toml_files(locations.folder("saves"))
    with Session.resume(spare) as other:
        other.do(other.play.parse("damage Ada 7"))
    game.do("next").session.discard_fallback_save()
    assert fight_loading.load(spare).history.fight.find("Ada").hp == 23


def test_with_no_data_folder_the_fallback_save_is_a_temporary_file(
    game, home, tmp_path, monkeypatch
):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    home.touch()
    game.session.path.chmod(0o444)
    game.do("next", "next")
    [spare] = tmp_path.glob("tracker-unsaved-*")
    assert fight_loading.load(spare).history.cursor == 3


def test_with_nowhere_to_write_a_crash_does_not_claim_a_save(game, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    game.do("next")
    assert f"The latest play is missing from {game.session.path}." in Session.messages_after_crash()


async def test_leaving_on_purpose_leaves_no_fallback_save(game):
    game.session.path.chmod(0o444)
    async with seated(game) as seat:
        await seat.press("n")
        assert "NOT SAVED" in seat.text
        await seat.press("q l")
    assert recent.summarize_folder(locations.folder("saves")) == []


@posix
def test_a_folder_that_was_moved_is_not_made_again(game, tmp_path):
    folder = game.session.path.parent
    folder.rename(tmp_path / "moved")
    assert "its folder is gone" in game.do("next").session.save_error
    assert not folder.exists()
    (tmp_path / "moved").rename(folder)
    assert game.do("next").session.save_error == ""
    with pytest.raises(Refusal, match="another tracker"):
        Session.resume(game.session.path)


@posix
def test_the_folder_is_synced_after_the_rename(tmp_path, monkeypatch):
    path, synced = tmp_path / "a.toml", []
    monkeypatch.setattr(
        os, "fsync", lambda each: synced.append((os.fstat(each).st_ino, path.exists()))
    )
    files.write_atomically(path, b"a")
    assert synced == [(path.stat().st_ino, False), (tmp_path.stat().st_ino, True)]


@posix
@pytest.mark.parametrize("share", [False, True])
def test_macos_syncs_past_the_drives_cache(tmp_path, monkeypatch, share):
    import fcntl

    def full_sync(descriptor, request):
        if share:
            raise OSError(errno.ENOTSUP, "Operation not supported")
        calls.append(request)

    calls = []
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", "full", raising=False)
    monkeypatch.setattr(fcntl, "fcntl", full_sync)
    monkeypatch.setattr(os, "fsync", lambda _: calls.append("plain"))
    files.write_atomically(tmp_path / "a.toml", b"a")
    assert calls == ["plain" if share else "full"] * 2


@posix
def test_macos_has_one_data_folder_unless_there_is_an_older_one(user, monkeypatch):
    from platformdirs.macos import MacOS

    monkeypatch.delenv("TRACKER_HOME")
    monkeypatch.setenv("XDG_DATA_HOME", str(user / "xdg"))
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr("platformdirs.user_data_dir", lambda name: MacOS(name).user_data_dir)
    assert locations.data_folder() == user / "Library/Application Support/tracker"
    (user / "xdg/tracker").mkdir(parents=True)
    assert locations.data_folder() == user / "xdg/tracker"


@posix
@pytest.mark.parametrize("answer", ["ENOLCK", "EOPNOTSUPP", "ENOSYS"])
def test_a_share_with_no_locks_saves_and_warns_once(tracker, tmp_path, monkeypatch, answer):
    def flock(*_):
        raise OSError(getattr(errno, answer), "No locks")

    monkeypatch.setattr("fcntl.flock", flock)
    (ford_file := tmp_path / "ford.toml").write_text(FORD)
    assert tracker("campaign", tmp_path / "weekly", "--party", ford_file)[0] == 0
    for where, save in (("--save", "a.toml"), ("--campaign", "weekly")):
        script = "damage Ada 3\ndamage Ada 4"
        status, _, err = tracker("run", ford_file, where, tmp_path / save, script=script)
        assert (status, err.count("no file locks")) == (0, 1)
        assert "23/30" in tracker("status", tmp_path / save)[1]
