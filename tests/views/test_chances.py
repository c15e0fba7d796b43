from tests.games import ford
from tracker.engine import runner
from tracker.rules import odds
from tracker.views.gm import chances


def test_the_odds_of_an_attack_with_an_effect_include_the_chance_of_the_effect():
    game = ford()
    [plan] = runner.opening_attacks(
        game.fight, game.session.play.parse("attack Ada Chief effect=prone")
    )
    line = chances.odds_line(odds.attack_odds(plan), plan).plain
    assert " to drop · " in line and line.endswith("% prone")
