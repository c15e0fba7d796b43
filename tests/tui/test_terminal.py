"""The app in a real pseudo-terminal: odd bytes, signals, job control and few colours."""

import os
import shlex
import signal
import sys
import termios
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.color import ColorSystem

from tests.games import ROOT, ford
from tests.terminal import DOWN, ENTER, ESC, TRACKER, Terminal
from tests.tui.seat import seated
from tracker.storage import fight_loading
from tracker.tui import theme
from tracker.tui.terminal.keyboard import KeyFilter
from tracker.views import big_letters, glyphs, sides
from tracker.web import address

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="uses a pty and /proc"),
]

SHIFT, CAPS_LOCK, ESC_KEY = "\x1b[57441;2u", "\x1b[57358;65u", "\x1b[27u"
RIGHT = "\x1b[C"
KING = "ゴブリンの王"


def kitty(text, code=0, modifiers=""):
    return f"\x1b[{code};{modifiers};{':'.join(str(ord(each)) for each in text)}u"


def pasted(text):
    return f"\x1b[200~{text}\x1b[201~"


@pytest.fixture
def save(tmp_path):
    path = tmp_path / "save.toml"
    ford(path=path).session.close()
    return path


def history(save):
    return fight_loading.load(save).history


def until(met):
    deadline = time.monotonic() + 30
    while not met():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def full_screen(terminal):
    """Whether the other screen, the mouse, the hidden cursor and the kitty protocol are on."""
    terminal.drain(0.02)
    modes = [
        (b"\x1b[?1049h", b"\x1b[?1049l"),
        (b"\x1b[?1003h", b"\x1b[?1003l"),
        (b"\x1b[?25l", b"\x1b[?25h"),
        (b"\x1b[>", b"\x1b[<u"),
    ]
    return {terminal.written.rfind(on) > terminal.written.rfind(off) for on, off in modes}


def test_keys_mean_what_the_gm_meant(save):
    with Terminal(*TRACKER, save) as terminal:
        terminal.wait_for("NOW ▶ Ada")
        terminal.send(kitty("/", 47) + SHIFT + CAPS_LOCK + kitty("R", 114, 2))
        terminal.wait_for("No row starts with R")

        terminal.send(f"d9{ESC}{ENTER}{ESC}d9{ESC}n")  # in one piece
        terminal.wait_for("NOW ▶ Bo")
        for key in ("d9", ESC, ENTER, ESC, "d9", ESC, "n"):  # and as fast fingers send them
            terminal.send(key)
            time.sleep(0.02)
        terminal.wait_for("NOW ▶ Chief")
        assert history(save).cursor == 3

        terminal.send(f"N{kitty(KING)} caf".encode() + b"\xe9!\r")
        terminal.wait_for("caf\ufffd!")
        assert f"{KING} caf\ufffd!" in save.read_text()

        terminal.send("N" + pasted("one\rtwo\r\n\x1b[31mthree\x1b[0m"))
        terminal.wait_for("three")
        terminal.send(ESC)  # by itself
        until(lambda: terminal.drain(0.02) or "one¶two" not in terminal.text())

        terminal.send(kitty("т", 1090))
        terminal.wait_for("NOW ▶ Rat")
        terminal.send("\x1b[1079;5u")  # ctrl+з
        terminal.wait_for("Palette: type")


def test_wezterms_enter_esc_and_backspace_work(save):
    enter, esc, backspace = (kitty(chr(code), code, 1) for code in (13, 27, 127))
    with Terminal(*TRACKER, save) as terminal:
        terminal.wait_for("NOW ▶ Ada")
        terminal.send(f"d5{esc}/ad79{backspace}{enter}")
        terminal.wait_for("23/30")
    assert history(save).cursor == 2


def test_the_linux_console_gets_only_marks_that_its_fonts_have(save, monkeypatch):
    monkeypatch.setenv("TERM", "linux")
    in_every_font = set("±²¶·»÷•←↑→↓─│┌┐└┘═║╔╗╚╝█▒■▲▼♦\xa0")
    pictures = (path.read_text("utf-8") for path in (ROOT / "tests/tui/pictures").iterdir())
    drawn = glyphs.for_this_terminal("".join(pictures) + sides.SYMBOLS)
    assert {each for each in drawn if not each.isascii()} <= in_every_font
    assert len(set(glyphs.for_this_terminal(sides.SYMBOLS))) == len(sides.SYMBOLS)
    assert [row.strip() for row in big_letters.letters("27")] == ["", "27", "", ""]
    assert set("".join(address.qr_code("http://127.0.0.1/"))) == {" ", "█"}
    with Terminal("env", "TERM=linux", *TRACKER, save) as terminal:
        terminal.wait_for("NOW > Ada")


@pytest.mark.parametrize(
    ("sent", "heard"),
    [
        ([b"\x1b", b"[", b"A"], "\x1b[A"),
        ([b"\x1b\x1b[A\x1bOP"], f"{ESC_KEY}\x1b[A\x1bOP"),
        ([b"\x1b1"], f"{ESC_KEY}1"),
        ([b"\x1bf"], "\x1bf"),
        ([b"\x1b", b"f"], f"{ESC_KEY}f"),
        ([b"\x1bO"], f"{ESC_KEY}O"),
        ([b"\x1b[?2026;2$y\x1b[<0;5;6M"], "\x1b[?2026;2$y\x1b[<0;5;6M"),
        ([b"\x1b[0;;27:97:9999999u"], "a\U0010ffff"),
        ([b"\x1b[13;1;13u\x1b[27;1;27u\x1b[127;1;8u"], "\x1b[13;1u\x1b[27;1u\x1b[127;1u"),
        ([b"\x1b[9;2;9u\x1b[112;5;112u\x1b[113;7;64u\x1b[32;1;32u"], "\x1b[9;2u\x1b[112;5u@ "),
    ],
)
def test_esc_is_told_from_the_start_of_a_sequence(sent, heard):
    keyboard = KeyFilter()
    assert "".join(map(keyboard.feed, sent)) + keyboard.flush() == heard


PIECES = ["n", "é", ESC + ENTER, SHIFT, kitty(KING), "\x1b[1;5C", pasted("a\x1b[1mb\x1bc")]


@given(st.lists(st.sampled_from(PIECES)), st.integers(1, 9))
def test_it_makes_no_difference_where_the_bytes_are_split(pieces, size):
    data, keyboard = "".join(pieces).encode(), KeyFilter()
    heard = [keyboard.feed(data[start : start + size]) for start in range(0, len(data), size)]
    assert "".join(heard) == KeyFilter().feed(data)


@pytest.mark.parametrize(("turn", "damage", "note"), ["твТ", "νδΝ"], ids=["Russian", "Greek"])
async def test_commands_go_by_their_place_and_text_stays_as_typed(turn, damage, note):
    async with seated(ford()) as gm:
        await gm.press(f"{turn} {damage}9 enter {note}{turn}{damage} enter")
        assert "NOW ▶ Bo" in gm.text and "took 9 damage" in gm.text
        assert turn + damage in gm.text
        await gm.press(f":{damage}{turn}")
        assert damage + turn in gm.text


async def test_another_alphabet_gets_a_hint():
    async with seated(ford()) as gm:
        await gm.press("מ")
        assert "Switch the keyboard" in gm.text


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP], ids=["TERM", "HUP"])
def test_a_signal_restores_the_terminal_and_the_screen_is_not_on_stderr(save, tmp_path, number):
    log = tmp_path / "log"
    with Terminal("sh", "-c", 'exec "$@" 2>"$0"', log, *TRACKER, save) as terminal:
        terminal.wait_for("NOW ▶ Ada")
        terminal.process.kill(signal.SIGCONT)
        terminal.send("n")
        terminal.wait_for("NOW ▶ Bo")
        assert full_screen(terminal) == {True}
        terminal.process.kill(number)
        until(lambda: full_screen(terminal) == {False} and not terminal.process.isalive())
        assert terminal.process.exitstatus == 128 + number
        assert termios.tcgetattr(terminal.process.child_fd)[3] & termios.ECHO
    assert (log.read_text(), history(save).cursor) == ("", 2)


def test_ctrl_z_without_a_shell_goes_on_and_a_closed_window_ends_it(save):
    with Terminal(*TRACKER, save) as terminal:
        terminal.wait_for("NOW ▶ Ada")
        terminal.send("\x1a")
        until(lambda: full_screen(terminal) == {True} and b"\x1b[?1049l" in terminal.written)
        terminal.send("n")
        terminal.wait_for("NOW ▶ Bo")
        # Close our end, and leave pexpect a descriptor to close.
        with open(os.devnull) as nothing:  # noqa: PTH123
            os.dup2(nothing.fileno(), terminal.process.child_fd)
        until(lambda: not terminal.process.isalive())
        assert terminal.process.exitstatus == 128 + signal.SIGHUP


def test_ctrl_z_gives_the_shell_back_and_fg_the_fight(save):
    launcher = shlex.join(["sh", "-c", '"$@"; true', "sh", *TRACKER, str(save)])
    with Terminal("bash", "--norc", "+o", "history", PS1="ready> ") as terminal:
        terminal.send(launcher + ENTER)
        terminal.wait_for("NOW ▶ Ada")
        terminal.send("d9\x1a")
        terminal.wait_for("Stopped")
        assert full_screen(terminal) == {False}
        terminal.send("clear; echo $((6 * 7))!" + ENTER)
        terminal.wait_for("42!")
        terminal.send("fg" + ENTER)
        terminal.wait_for("NOW ▶ Ada")
        assert full_screen(terminal) == {True}
        terminal.send(ENTER)
        terminal.wait_for("took 9 damage")


@pytest.mark.parametrize("name", [theme.DARK, theme.LIGHT])
@pytest.mark.parametrize(
    ("depth", "system"), [("256", ColorSystem.EIGHT_BIT), ("standard", ColorSystem.STANDARD)]
)
def test_every_meaning_keeps_a_colour_of_its_own(name, depth, system):
    roles = ["paper", "lit", "ink", "accent", "good", "warn", "bad", "note", "power"]
    if depth == "256":
        roles += ["raised", "dim", "faint"]
    shown = {
        theme.RoleStyles(theme.colours_for(name, depth), dark=True)
        .style("paper", role)
        .color.downgrade(system)
        .number
        for role in roles
    }
    assert len(shown) == len(roles)


def test_in_256_colours_no_ground_is_tinted_red(save):
    with Terminal(*TRACKER, save, COLORTERM="") as terminal:
        terminal.wait_for("NOW")
        terminal.send("Td")
        terminal.wait_for("─ Damage")
        terminal.drain(0.5)
        terminal.text()
        grounds = {cell.bg for row in terminal.screen.buffer.values() for cell in row.values()}
        assert grounds == {"ffffff", "eeeeee", "d7d7af", "262626"}  # the last is the cursor


def test_a_form_that_has_scrolled_leaves_nothing_painted_behind():
    with Terminal(*TRACKER) as terminal:
        terminal.wait_for("Samples")
        terminal.send(f"C{DOWN}{RIGHT}{ENTER}cZed")
        terminal.wait_for("Zed")
        for _ in range(11):
            terminal.press(DOWN)
        terminal.send("\x13")  # ctrl+s
        terminal.wait_for("Zed joined")
        terminal.drain(0.3)
        assert "New character" not in terminal.text()


def test_a_question_that_takes_a_forms_place_leaves_the_log_whole(tmp_path):
    (path := tmp_path / "rout.toml").write_text(
        '[[combatant]]\nname = "Ada"\nside = "party"\nhp = 30\nattack = 8\ninitiative = "20d6"\n'
        '[[combatant]]\nname = "Raider"\ncount = 12\nbreaks_at = 11\ninitiative = 1\n'
    )
    with Terminal(*TRACKER, path, size=(200, 55)) as terminal:
        terminal.wait_for("initiative")
        for keys in ("n", ENTER, "a40"):
            terminal.send(keys)
            terminal.drain(0.5)
        terminal.send(ENTER)
        terminal.wait_for("Raider (down to 11)")
        terminal.drain(0.3)
        assert not any(row.endswith("╯") for row in terminal.text().splitlines()[30:53])
