from tests.games import ford
from tracker.engine import runner
from tracker.rules import odds
from tracker.views.gm import chances
from tracker.views.gm.win_chance_chart import WinChances


def test_the_odds_of_an_attack_with_an_effect_include_the_chance_of_the_effect():
    game = ford()
    [plan] = runner.opening_attacks(
        game.fight, game.session.play.parse("attack Ada Chief effect=prone")
    )
    line = chances.odds_line(odds.attack_odds(plan), plan).plain
    assert " to drop · " in line and line.endswith("% prone")


def test_a_step_with_no_forecast_does_not_borrow_a_later_ones():
    chart = WinChances("heroes", None, {9: 1.0}, too_long=True)
    assert (chart.figure(3).plain, chart.chart(60, 5, 3)) == ("too large for a live forecast", [])
    assert "100%" in chart.figure(9).plain
