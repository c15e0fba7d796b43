"""Every view draws a row's marks, and each mark reaches only those who may see it."""

import json

import pytest

from tests.games import ford
from tests.players import board, everything_shown, html, on_screens
from tracker.model.display_values import Mark
from tracker.projection.fight import Projection
from tracker.views.gm import export, status
from tracker.views.players import status as players_status
from tracker.web import replay


def gm_views(game):
    fight = game.fight
    return [
        status.as_text(fight),
        status.sheet_text(fight, game["Chief"]),
        replay.html(export.fight_chronicle(game.history)),
    ]


@pytest.fixture
def mark_the_chief(monkeypatch):
    def mark(*marks):
        system = type(ford().fight.system)
        monkeypatch.setattr(system, "marks", lambda _, who: marks if who.name == "Chief" else ())

    return mark


def test_the_gm_sees_all_of_a_games_marks_and_which_are_secret(mark_the_chief):
    mark_the_chief(Mark("Shaken"), Mark("Doomed", secret=True))
    game = ford()
    for view in (*gm_views(game), json.dumps(status.as_json(game.fight))):
        assert "Shaken" in view and "Doomed (secret)" in view


def test_the_players_see_only_a_games_public_marks(mark_the_chief):
    mark_the_chief(Mark("Shaken"), Mark("Doomed", secret=True))
    game = ford()
    assert players_status.as_json(board(game))["combatants"][2]["marks"] == ["Shaken"]
    assert "Chief: unhurt, Shaken" in players_status.as_text(board(game))
    assert "Shaken" in html(game)
    assert "unhurt  Shaken" in on_screens(Projection(game.history).scene())
    assert "Doomed" not in everything_shown(game)


def test_a_secret_name_in_a_games_mark_is_masked(mark_the_chief):
    mark_the_chief(Mark("afraid of Lurker"))
    shown = everything_shown(ford("add Lurker hp=9 hidden=true"))
    assert "afraid of something" in shown and "Lurker" not in shown


def test_the_gms_row_says_that_a_condition_is_secret():
    game = ford("condition Chief cursed secret=yes")
    assert all("cursed (secret)" in view for view in gm_views(game))
    assert "cursed" not in everything_shown(game)


def test_the_players_see_extra_hit_points_only_on_their_own_characters():
    ada, _, chief, _ = board(ford("set Ada extra_hp=3", "set Chief extra_hp=4")).rows
    assert [mark.text for mark in (*ada.marks, *chief.marks)] == ["+3 extra"]
