"""Games from other packages, and the contract that every game keeps."""

import inspect
import json
import sys

import pytest

from tests.games import CELLAR, DOCKS, EXAMPLE, FORD, ROOT, Game
from tests.tui.seat import seated
from tracker import api, systems
from tracker.forecast import simulation


def contract(tracker, tmp_path, encounter):
    (path := tmp_path / "encounter.toml").write_text(encounter, "utf-8")
    return tracker("contract", path)


@pytest.mark.parametrize("encounter", [FORD, DOCKS, CELLAR], ids=["broken-moon", "vnv", "d20"])
def test_every_game_keeps_the_contract(install, tracker, tmp_path, encounter):
    install()
    status, out, err = contract(tracker, tmp_path, encounter)
    assert (status, err, out.count("ok ")) == (0, "", 8)


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ('api.Key("quickness"', 'api.Key("quikness"', "`quikness` sets no field"),
        ('api.Param("damage", api.Kind.ROLL),', "", "has no roll `damage`"),
        ("return roll(damage)", "return __import__('random').randrange(10**6)", "same dice"),
    ],
)
def test_the_contract_names_a_breach(install, tracker, tmp_path, right, wrong, words):
    install(EXAMPLE.replace(right, wrong))
    status, _, err = contract(tracker, tmp_path, CELLAR)
    assert status == 2 and words in err


def test_the_page_has_the_whole_example_and_the_api_is_documented():
    page = (ROOT / "docs/plugins.md").read_text("utf-8")
    assert EXAMPLE in page and len(EXAMPLE.splitlines()) < 80
    for name in api.__all__:
        assert f"`{name}`" in page and inspect.getdoc(getattr(api, name))


async def test_the_example_gets_forms_odds_swarms_and_amending(install):
    install()
    game = Game(CELLAR, 'start Wren=20 "Rat King"=9 Rat=3')
    async with seated(game) as gm:
        await gm.press("a")
        await gm.finish_work()
        assert "70% to hit · 5.6 mean damage" in gm.text
        await gm.press("7 enter 9 enter n n s enter")
        assert game["Rat King"].hp == 5 and "4 attacks" in gm.text
    assert game.do("amend 2 roll=20")["Rat King"].hp == -4


@pytest.mark.parametrize(
    "regeneration",
    [
        """
    def turn_begins(self, draft, who):
        if who.side == "foes":
            draft.put(self.heal(draft, who, 99))
""",
        """
    def hurt(self, rules, who, amount, options=None):
        return super().hurt(rules, who, amount if who.player or amount >= who.hp else 0)
""",
    ],
    ids=["a hook", "inside a blow"],
)
def test_the_forecast_plays_what_its_tables_cannot_hold(install, regeneration):
    def heroes_win():
        *_, found = simulation.run(Game(CELLAR, "remove Rat", 'set "Rat King" hp=23').fight, 100, 1)
        return found.share(found.results.wins["heroes"])

    install()
    assert heroes_win() > 0.85
    install(EXAMPLE + regeneration)
    assert heroes_win() == 0


@pytest.mark.parametrize(
    ("source", "words"),
    [("import no_such_thing", "from the package tracker-d20, cannot be loaded"), (None, "install")],
    ids=["broken", "missing"],
)
def test_a_game_that_will_not_load_is_named(install, tracker, tmp_path, source, words):
    install()
    Game(CELLAR, "start", path=(save := tmp_path / "save.toml")).session.close()
    before = save.read_bytes()
    sys.path.pop(0)
    systems._installed.cache_clear()
    if source:
        install(source)
    status, _, err = tracker("run", save, script="next")
    assert status == 2 and '"d20"' in err and words in err
    assert save.read_bytes() == before
    assert json.loads(tracker("status", "duel", "--json")[1])["round"] == 0


def test_an_error_in_a_games_rule_is_a_refusal_that_names_it(install):
    install(EXAMPLE.replace(">= ac:", ">= armor_class:"))
    Game(CELLAR).refuses("attack Wren Rat roll=9", "Plain d20, from the package tracker_d20")
