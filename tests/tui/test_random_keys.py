"""Every screen takes anything."""

import random
import string

import pytest
from rich.cells import cell_len

from tests.effort import EFFORT
from tests.games import CELLAR, DOCKS, FORD, ODD_NAMES, Game, ford
from tests.terminal import TRACKER, Terminal
from tests.tui.seat import NAMED, seated
from tracker.campaign import writing
from tracker.storage import fight_loading, locations
from tracker.tui.screens.builder import BuilderScreen
from tracker.tui.screens.campaign import CampaignScreen
from tracker.tui.screens.replay import ReplayScreen
from tracker.tui.screens.start import StartScreen
from tracker.tui.screens.watch import WatchScreen

pytestmark = pytest.mark.slow

PRINTABLE = string.ascii_letters + string.digits + string.punctuation + " 龍\x07"
KEYS = [
    *PRINTABLE,
    *sorted(NAMED) * 2,
    *["enter", "escape"] * 12,
    "ctrl+p",
    "ctrl+f",
    "ctrl+s",
    "ctrl+n",
]
SIZES = [(80, 24), (60, 16), (200, 60), (20, 5), (1, 1), (61, 40)]
PAGES = {
    "fight": lambda: ford(),
    "vnv": lambda: Game(DOCKS, "start"),
    "builder": lambda: BuilderScreen(Game(FORD).session),
    "vnv builder": lambda: BuilderScreen(Game(DOCKS).session),
    "replay": lambda: ReplayScreen(
        ford("set Bo hp=99", "swarm Rat Bo", "remove Ada", "add Imp hp=3", "auto").saved
    ),
    "start": StartScreen,
    "campaign": lambda: CampaignScreen.for_folder(
        writing.playable_folder(locations.locate("salt-road"))
    ),
    "d20": lambda: Game(CELLAR, "start"),
}


@pytest.fixture(autouse=True)
def keep_to_the_test_folder(tmp_path, monkeypatch):
    """Random typing must not quit, start a server, or name a file outside this test's folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tracker.tui.app.Tracker.exit", lambda self: None)
    monkeypatch.setattr("tracker.tui.app.Tracker.action_serve", lambda self: None)
    monkeypatch.setattr(
        "tracker.tui.flows.file_names.ask_for_path",
        lambda screen, title, default, then: then(default),
    )


@pytest.mark.parametrize("name", PAGES)
async def test_random_keys_and_resizes(name, install):
    install()
    dice = random.Random(name)
    async with seated(PAGES[name]()) as gm:
        for burst in range(4 * EFFORT):
            for key in dice.choices(KEYS, k=40):
                gm.send(key)
            await gm.caught_up()
            if burst % 3 == 0:
                await gm.pilot.resize_terminal(*dice.choice(SIZES))
        await gm.pilot.resize_terminal(80, 24)
        await gm.press("escape escape escape escape ?")
        assert "─ Help" in gm.text


@pytest.mark.parametrize(
    "game",
    [
        lambda: Game('title = "Empty"'),
        lambda: Game('title = "One"', "add Solo hp=5", "start"),
        lambda: ford("damage Ada 30", "damage Bo 40", "damage Chief 24", "set Rat standing=0"),
        lambda: ford("remove Ada", "remove Bo", "remove Chief", "remove Rat"),
    ],
    ids=["nobody", "one", "all down", "all removed"],
)
async def test_every_action_with_nobody_with_one_and_with_everyone_down(game):
    async with seated(game := game()) as gm:
        screen, step = gm.app.main_screen, game.history.cursor
        for action in screen.actions.values():
            if action.title not in ("Start screen", "Replay this fight", "Next fight"):
                gm.app.call_later(screen.run_action, action.binding.action)
                for key in ("1", "enter", "escape", "escape"):
                    gm.send(key)
                await gm.caught_up()
                game.history.go_to(min(step, len(game.history.events)))
        await gm.settle()
        assert "Order" in gm.text


async def test_odd_names_are_shown_as_typed_and_aligned_on_every_screen(tmp_path):
    game = ford(path=(path := tmp_path / "save.toml"))
    for name in ODD_NAMES:
        game.session.do(game.session.play.command("add", {"hp": "55"}, name=name))
    async with seated(game, (160, 50)) as gm:
        rows = [gm.row(f"▲ {name} ") for name in ODD_NAMES]
        assert len({cell_len(row.partition("55/55")[0]) for row in rows}) == 1
        for name in ODD_NAMES:
            await gm.press(f"/{game[name].tag}a")
            assert f"─ ▲ {name} foes" in gm.text and name in gm.row("Target")
            await gm.press("escape")
    for page, keys in ((ReplayScreen(fight_loading.load(path)), "end"), (WatchScreen(path), "")):
        async with seated(page, (160, 50)) as gm:
            await gm.press(keys)
            assert all(name in gm.text for name in ODD_NAMES)
            assert {cell_len(row) for row in gm.rows} == {160}


async def test_a_window_too_small_says_so_and_recovers():
    async with seated(ford(), (40, 10)) as gm:
        assert "Too small" in gm.text
        await gm.pilot.resize_terminal(80, 24)
        await gm.settle()
        assert "NOW ▶ Ada" in gm.text


@pytest.mark.parametrize(
    "environment",
    [{"NO_COLOR": "1"}, {"TERM": "xterm", "COLORTERM": ""}],
    ids=["no colour", "16 colours"],
)
def test_with_few_colours_every_letter_stands_out_in_both_themes(environment):
    with Terminal(*TRACKER, "wizard", **environment) as terminal:
        terminal.wait_for("NOT STARTED")
        terminal.press("n\rd19\ra")
        for _ in range(2):
            terminal.wait_for("to hit")
            cells = [cell for row in terminal.screen.buffer.values() for cell in row.values()]
            assert not [
                cell for cell in cells if cell.data.strip() and cell.fg == cell.bg != "default"
            ]
            assert any(cell.reverse for cell in cells)
            terminal.press("\x1b", quiet=0.3)
            terminal.press("Ta")
