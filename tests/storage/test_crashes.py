"""Nothing is lost, shown with real processes."""

import os
import random
import re
import resource
import shutil
import signal
import subprocess
import sys
import termios
import time
from pathlib import Path

import pytest

from tests.effort import EFFORT
from tests.games import FORD, ford
from tests.terminal import ENTER, ROOT, TRACKER, Terminal
from tracker.storage import fight_loading
from tracker.storage.session import Session

pytestmark = pytest.mark.slow

# Root ignores permissions, unless it gives up those capabilities.
UNPRIVILEGED = (
    ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
)
CRASHES_ON_DAMAGE = [
    sys.executable,
    "-c",
    "import sys; from tracker import cli; from tracker.commands import health;"
    "del health.effects; sys.exit(cli.main())",
]


@pytest.fixture
def save(tmp_path):
    path = tmp_path / "saves" / "save.toml"
    ford(path=path).session.close()
    return path


def commands_in(path):
    return fight_loading.load(path).history.cursor


def play_until_killed(path, report):
    try:
        session = Session.resume(path)
        while True:
            session.do(session.play.parse("next"))
            os.write(report, b".")
    finally:
        os._exit(1)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_kill_9_at_any_moment_loses_no_finished_command(save):
    moments, start = random.Random(1), save.read_bytes()
    for moment in range(25 * EFFORT):
        if moment % 4 == 0:  # a long save is slow to open; the lock and any litter stay
            save.write_bytes(start)
            before = 1
        reading, report = os.pipe()
        if not (child := os.fork()):
            play_until_killed(save, report)
        os.close(report)
        with os.fdopen(reading, "rb", buffering=0) as reports:
            assert reports.read(1) == b".", "a stale lock or some litter got in the way"
            time.sleep(moments.uniform(0, 0.008))
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            finished = 1 + len(reports.read())
        after = commands_in(save)
        assert after - before in (finished, finished + 1)
        before = after
    assert {path.name for path in save.parent.iterdir()} <= {
        "save.toml",
        ".save.toml.lock",
        ".save.toml.tmp",
    }


def test_kill_9_of_the_full_screen_app_keeps_whatever_it_has_called_saved(save):
    # Each launch takes most of a second, so the hundred moments above go without a screen.
    moments = random.Random(2)
    for _ in range(3):
        with Terminal(*TRACKER, save) as terminal:
            terminal.wait_for("NOW")
            for _ in range(moments.randrange(5, 15)):
                terminal.send("n")
                time.sleep(moments.uniform(0, 0.02))
            terminal.process.kill(signal.SIGKILL)
            terminal.drain()
            shown = max(map(int, re.findall(r"R(?:OUND|ound) (\d+)", terminal.text())))
            is_saved = "saved" in terminal.text().partition("\n")[0]
        # Only the last command, and only while the mark is away, can have yet to be written.
        assert fight_loading.load(save).history.fight.round >= shown - (not is_saved)
    assert commands_in(save) > 1


def test_a_closed_terminal_comes_back_to_the_same_turn_without_its_encounter_file(tmp_path):
    encounter = tmp_path / "an encounter.toml"
    encounter.write_text(FORD)
    with Terminal(*TRACKER, encounter) as terminal:
        terminal.wait_for("NOT STARTED")
        terminal.send("n16\r12\rd9\r")  # in one burst
        terminal.wait_for("took 9 damage")
        banner = terminal.text().split("\n")[1]
    encounter.unlink()
    with Terminal(*TRACKER) as terminal:
        terminal.wait_for("Resume")
        terminal.send(ENTER)
        terminal.wait_for("took 9 damage")
        assert terminal.text().split("\n")[1] == banner


def test_a_full_disk_shows_a_warning_and_the_next_command_tries_again(save):
    # The limit would also cut short the bytecode that Python keeps for later launches.
    with Terminal(*TRACKER, save, PYTHONDONTWRITEBYTECODE="1") as terminal:
        terminal.wait_for("NOW")
        # Past this limit a write fails midway, as it does on a full disk.
        resource.prlimit(terminal.process.pid, resource.RLIMIT_FSIZE, (500, -1))
        terminal.send("n")
        terminal.wait_for("NOT SAVED")
        assert commands_in(save) == 1
        terminal.send("q")
        terminal.wait_for("Save it somewhere else")
        terminal.press("\x1b", quiet=0.3)
        resource.prlimit(terminal.process.pid, resource.RLIMIT_FSIZE, (-1, -1))
        terminal.send("n")
        terminal.wait_for("NOW ▶ Chief")
        assert "NOT SAVED" not in terminal.text()
    assert commands_in(save) == 3


def test_a_crash_under_not_saved_says_where_the_play_is(save, home, tmp_path):
    (tmp_path / "shut").mkdir(mode=0)
    with Terminal(*UNPRIVILEGED, *CRASHES_ON_DAMAGE, save, size=(400, 24)) as terminal:
        terminal.wait_for("NOW")
        shutil.rmtree(save.parent)
        terminal.send(f"nnnqs\x15{tmp_path}/shut/a\r")
        terminal.wait_for("permission denied")
        terminal.press("\x1b", quiet=0.3)
        terminal.send("d9\r")
        terminal.wait_for(f"Every finished command is in {home}/saves/unsaved-save.toml")
        assert "is saved" not in terminal.text()
    assert commands_in(home / "saves/unsaved-save.toml") == 4


def test_a_script_is_played_to_its_end_when_its_reader_goes(save):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*TRACKER, "run", save], cwd=ROOT, **pipes) as script:
        script.stdout.close()
        script.stdin.write(b"next\n" * 20)
    assert (script.returncode, commands_in(save)) == (0, 21)


def test_output_to_a_full_disk_gets_its_cause(save):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [*TRACKER, "log", save], stdout=full, stderr=subprocess.PIPE, cwd=ROOT
        )
    assert (done.returncode, done.stderr.decode()) == (
        2,
        "tracker: The output cannot be written: no space left on device. Send it elsewhere.\n",
    )


def test_a_read_only_folder_opens_under_a_warning(save):
    save.parent.chmod(0o555)
    with Terminal(*UNPRIVILEGED, *TRACKER, save) as terminal:
        terminal.wait_for("NOW")
        terminal.send("n")
        terminal.wait_for("NOT SAVED")
        save.parent.chmod(0o755)
        terminal.send("n")
        terminal.wait_for("NOW ▶ Chief")
    assert commands_in(save) == 3


def test_a_second_tracker_is_kept_out_while_a_watcher_follows(save):
    with Terminal(*TRACKER, "watch") as table:
        table.wait_for("Waiting for the game master")
        with Terminal(*TRACKER, save) as gm:
            table.wait_for("NOW ▶ ◆ Ada")
            second = subprocess.run(
                [*TRACKER, "run", save], input=b"next", capture_output=True, cwd=ROOT
            )
            assert (second.returncode, b"open in another tracker" in second.stderr) == (2, True)
            for key, seen in (("n", "NOW ▶ ◆ Bo"), ("u", "NOW ▶ ◆ Ada"), ("q", "Waiting for")):
                gm.press(key)
                table.wait_for(seen)


def test_an_unexpected_error_leaves_the_terminal_sane_and_the_fight_saved(save, home):
    with Terminal(*CRASHES_ON_DAMAGE, save, size=(200, 24)) as terminal:
        terminal.wait_for("NOW")
        terminal.send("nd9\r")
        terminal.wait_for("Every finished command is saved")
        terminal.drain()
        assert terminal.process.wait() == 2
        assert termios.tcgetattr(terminal.process.child_fd)[3] & termios.ECHO
        assert b"errors.log" in terminal.written
        assert "Traceback" not in terminal.text()
    details = (home / "errors.log").read_text()
    assert "Traceback" in details and "Ada" not in details and "Chief" not in details
    assert (home / "errors.log").stat().st_mode & 0o777 == 0o600
    assert commands_in(save) == 2
