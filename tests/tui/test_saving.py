"""A fight's save is written after the repaint, and the "saved" mark never says so too soon."""

import pytest

from tests.games import ford
from tests.tui.seat import seated
from tracker.storage import fight_loading


@pytest.fixture
def game(tmp_path, monkeypatch):
    """A fight whose save is never written merely because time has passed."""
    monkeypatch.setattr("tracker.tui.screens.fight.SECONDS_OF_SAVING_MARK", 3600)
    return ford(path=tmp_path / "save.toml")


def never_repaint(gm):
    gm.app.main_screen.call_after_refresh = lambda *_: True


def turn_on_disk(game):
    return fight_loading.load(game.session.path).fight.acting.name


@pytest.mark.parametrize("keys", ["n", "d9 enter", ":next enter", "ctrl+p hold enter"])
async def test_the_save_follows_the_repaint(game, keys):
    async with seated(game) as gm:
        await gm.press(keys)
        assert fight_loading.load(game.session.path).history.cursor == game.history.cursor == 2


async def test_the_mark_is_away_while_a_command_is_unwritten_and_the_next_key_writes_it(game):
    async with seated(game) as gm:
        assert "saved" in gm.rows[0]
        never_repaint(gm)
        await gm.press("n")
        assert turn_on_disk(game) == "Ada" and "saved" not in gm.rows[0]
        await gm.press("down")
        assert turn_on_disk(game) == "Bo"


async def test_leaving_waits_for_the_save(game):
    async with seated(game) as gm:
        never_repaint(gm)
        await gm.press("n")
    assert turn_on_disk(game) == "Bo"


async def test_a_write_that_fails_after_the_repaint_is_shown_with_no_further_key(game):
    async with seated(game) as gm:
        game.session.path.chmod(0o444)
        await gm.press("n")
        assert "NOT SAVED" in gm.rows[0]


async def test_leaving_in_the_same_breath_asks_if_the_write_fails(game):
    async with seated(game) as gm:
        game.session.path.chmod(0o444)
        screen, left = gm.app.main_screen, []
        screen.run_verb("next")
        screen.when_saved(lambda: left.append(True))
        await gm.settle()
        assert not left and "Not saved" in gm.text
