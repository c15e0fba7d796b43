"""Games from other packages, and the contract that every game must keep."""

import inspect
import json
import pkgutil
import shutil
import sys

import pytest
from attrs import fields

from tests.games import CELLAR, DOCKS, EXAMPLE, FORD, ROOT, Game
from tests.tui.seat import seated
from tracker import api, systems
from tracker import contract as checks
from tracker.forecast import simulation
from tracker.model.lifetimes import require_lifetimes

RELEASED = (ROOT / "tests/systems/d20_as_released.py").read_text("utf-8")
CRITICAL = """
class Critical(api.Pool):
    def remark(self, total):
        return "critical" if total == 20 else ""


D20_DIE = Critical(api.Pool.of(1, 20).dice)
"""
PLAIN_DIE = "D20_DIE = api.Pool.of(1, 20)\n"


def contract(tracker, tmp_path, encounter):
    (path := tmp_path / "encounter.toml").write_text(encounter, "utf-8")
    return tracker("contract", path)


@pytest.fixture
def without_forecast_check(monkeypatch):
    """That check plays 300 fights, and a test of another check has no use for them."""
    others = [it for it in checks.CHECKS if it is not checks.the_forecast_is_that_of_quick_resolve]
    monkeypatch.setattr(checks, "CHECKS", others)


@pytest.mark.slow
@pytest.mark.parametrize("encounter", [FORD, DOCKS, CELLAR], ids=["broken-moon", "vnv", "d20"])
def test_every_game_keeps_the_contract(install, tracker, tmp_path, encounter):
    install()
    status, out, err = contract(tracker, tmp_path, encounter)
    assert (status, err, out.count("ok ")) == (0, "", 10)


def test_the_example_from_the_released_manual_still_works(install, tracker, tmp_path):
    install(RELEASED)
    assert contract(tracker, tmp_path, CELLAR)[0] == 0
    assert Game(CELLAR, 'attack Wren "Rat King" roll=7 damage=9')["Rat King"].hp == 5


def test_every_name_in_the_released_api_is_still_there():
    names = (
        "Aim Attack Blow Call Combatant Command Draft Fact Gauge Key Kind Odds Param PlainAttack "
        "Pool Refusal Status System TurnOrder Verb amount flag line number"
    )
    members = (
        "hurt take_damage settle heal damage_options armor belongings hand_over points_a_die "
        "defenses most_actions recover new_session rounds_a_minute turn_begins turn_ends "
        "between_rounds refresh weapons complete warnings card sheet gauges state_json "
        "shipped_tables rule_keys rules_from house_rules grids library"
    )
    assert set(names.split()) <= set(api.__all__)
    assert set(members.split()) <= set(dir(api.System))


@pytest.mark.parametrize("name", systems.BUNDLED)
def test_every_field_of_a_bundled_game_says_how_long_it_lasts(name):
    kind = systems.load(name).combatant
    assert require_lifetimes(kind, list(fields(kind)))


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ('api.Key("quickness"', 'api.Key("quikness"', "`quikness` sets no field"),
        ('api.Param("damage", api.Kind.ROLL),', "", "has no roll `damage`"),
        ("return roll(damage)", "return __import__('random').randrange(10**6)", "same dice"),
        ('key="F"', 'key="a"', "`frighten` and `attack` both have the key a on the fight screen"),
        ('key="F"', 'key="f"', "`frighten` and `forecast` both have the key f"),
        ('key="F"', 'builder_key="u"', "both have the key u on the builder screen"),
        ('number("bonus")', 'number("bonsu")', "bonsu"),
    ],
)
@pytest.mark.usefixtures("without_forecast_check")
def test_the_contract_names_what_is_wrong(install, tracker, tmp_path, right, wrong, words):
    install(EXAMPLE.replace(right, wrong))
    status, _, err = contract(tracker, tmp_path, CELLAR)
    assert status == 2 and words in err


@pytest.mark.parametrize(
    "field",
    ["lucky: api.Pool = D20_DIE", "lucky: tuple[api.Pool, ...] = (D20_DIE,)"],
    ids=["alone", "in a tuple"],
)
@pytest.mark.usefixtures("without_forecast_check")
def test_the_contract_refuses_a_pool_subclass_in_a_field(install, tracker, tmp_path, field):
    source = EXAMPLE.replace(PLAIN_DIE, CRITICAL)
    install(source.replace("    ac: int = 10\n", f"    ac: int = 10\n    {field}\n"))
    status, _, err = contract(tracker, tmp_path, CELLAR)
    assert status == 2 and "the field `lucky` holds a Critical" in err


def test_a_pool_subclass_can_name_a_roll(install):
    install(EXAMPLE.replace(PLAIN_DIE, CRITICAL))
    assert "critical" in Game(CELLAR, "attack Wren Rat roll=20").log
    assert "critical" not in Game(CELLAR, "attack Wren Rat roll=19").log


def test_a_misspelt_option_is_an_error_and_not_zero(install):
    install(EXAMPLE.replace('number("bonus")', 'number("bonsu")'))
    Game(CELLAR).refuses("attack Wren Rat", "bonsu", "from the package tracker_d20")


def test_a_failed_save_leaves_the_target_shaken_and_worse_at_hitting(install):
    install()
    assert not Game(CELLAR, "frighten Wren save=11")["Wren"].shaken
    game = Game(CELLAR, "frighten Wren save=10")
    assert "Wren became Shaken." in game.log
    assert game.do('attack Wren "Rat King" roll=8 damage=4')["Rat King"].hp == 14
    assert game.do("amend 1 save=11")["Rat King"].hp == 10
    game.refuses("frighten", "TARGET is missing")


@pytest.mark.parametrize("secret", [False, True])
def test_the_gm_sees_every_mark_and_the_players_only_public_ones(
    install, tracker, tmp_path, secret
):
    install(EXAMPLE.replace('Mark("Shaken")', f'Mark("Shaken", secret={secret})'))
    save = tmp_path / "save.toml"
    Game(CELLAR, "start", 'frighten "Rat King" save=1', path=save).session.close()
    assert "Shaken" in tracker("status", save)[1]
    assert ("Shaken" in tracker("status", save, "--players")[1]) is not secret


def test_the_examples_campaign_carries_wounds_on_but_not_shaken(install, tracker, tmp_path):
    install()
    folder = shutil.copytree(ROOT / "examples/d20/old-mill", tmp_path / "old-mill")
    assert tracker("check", folder)[0] == 0

    def wren_after(encounter, *lines):
        path = folder / "encounters" / encounter
        status, out, err = tracker(
            "run", path, "--campaign", folder, "--json", script="\n".join(lines)
        )
        assert status == 0, err
        wren = next(who for who in json.loads(out)["combatants"] if who["name"] == "Wren")
        return wren["hp"], wren.get("marks")

    first = wren_after("1-the-millpond.toml", "damage Wren 7", "frighten Wren save=2", "end")
    assert first == (17, ["Shaken"])
    assert wren_after("2-the-loft.toml", "start") == (17, None)


def test_the_page_has_the_whole_example_and_every_name_of_the_api():
    page = (ROOT / "docs/plugins.md").read_text("utf-8")
    assert EXAMPLE in page and len(EXAMPLE.splitlines()) < 100
    for name in api.__all__:
        assert f"`{name}`" in page
    for module in pkgutil.iter_modules(api.__path__):
        assert f"{module.name}`" in page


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


def test_the_names_that_the_released_manual_showed_are_still_there():
    assert api.Command("greet", {"who": (1, 2)}).those("who") == (1, 2)
    assert list(api.TurnOrder().counts(Game(FORD)["Ada"], 7)) == [7]
    assert "cure" in inspect.signature(api.Draft.forbid).parameters
