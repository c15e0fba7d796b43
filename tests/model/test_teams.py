"""How teams follow from the names of the sides and from a file's [sides] table."""

import json

import pytest
from attrs import evolve
from rich.text import Text

from tests.games import DOCKS, FORD, Game, ford
from tests.players import board
from tracker.forecast import simulation
from tracker.model.draft import scratch_draft
from tracker.model.refusal import Refusal
from tracker.rules import to_keys
from tracker.storage import encounter, fight_loading
from tracker.views import sides
from tracker.views.gm import banner, status
from tracker.views.lines import plain


def file_with(*names, stated=""):
    """Return an encounter with these sides. A side marked with a star has a player's character."""
    tables = (
        f'[[combatant]]\nname = "N{number}"\nhp = 9\nside = "{name.strip("*")}"\n'
        f"player = {str(name.endswith('*')).lower()}\n"
        for number, name in enumerate(names)
    )
    return f"[sides]\n{stated}\n{''.join(tables)}"


@pytest.mark.parametrize(
    ("names", "stated", "expected"),
    [
        ("allies rebels* Heroes friendly", "", "rebels rebels rebels rebels"),
        ("enemy foes orcs", "", "enemy enemy orcs"),
        ("wolves guard wolf guards spy spies", "", "wolves guard wolves guard spy spy"),
        ("party* neutral bystanders civilian", "", "party - - -"),
        ("civilians* allies neutral foes", "", "civilians civilians - foes"),
        ("villains* heroes* allies", "", "villains heroes heroes"),
        ("foes* heroes", "", "foes heroes"),
        ("rebels* watch cult", 'watch = "heroes"\nCult = "Neutral"', "rebels rebels -"),
        ("heroes* allies friends", 'allies = "alone"', "heroes allies heroes"),
        (
            "foes enemies guard guards",
            'foes = "alone"\nguard = "alone"',
            "foes enemies guard guards",
        ),
        ("a b c neutral", 'a = "b"\nb = "a"\nneutral = "c"', "a a c c"),
    ],
)
def test_sides_make_teams(names, stated, expected):
    fight = Game(file_with(*names.split(), stated=stated)).fight
    written = encounter.write(fight, [it for _, it in to_keys.encounter_tables(fight)])
    for each in (fight, Game(written).fight):
        assert " ".join(each.teams.team_of(who.side) or "-" for who in each) == expected


@pytest.mark.parametrize(
    ("stated", "words"),
    [
        ('wacth = "heroes"', "Nobody is on that side"),
        ('watch = "rebles"', "rebels"),
        ("watch = 1.5", "text"),
    ],
)
def test_a_mistake_in_the_table_of_sides_is_refused(stated, words):
    with pytest.raises(Refusal, match=rf"\[sides\].*{words}"):
        Game(file_with("rebels*", "watch", stated=stated))


def test_a_player_with_no_side_is_with_the_other_players_wherever_the_file_has_them():
    ann = '[[combatant]]\nname = "Ann"\nhp = 9\nplayer = true\n'
    assert Game(ann)["Ann"].side == "heroes"
    game = Game(ann + FORD.replace("heroes", "rebels").replace('title = "The Ford"', ""))
    assert game["Ann"].side == game.do("add Cy hp=9 player=true")["Cy"].side == "rebels"
    assert game.do("set Cy side=foes", "duplicate Cy")["Cy 2"].side == "foes"


@pytest.mark.parametrize("text", [FORD, DOCKS], ids=["broken-moon", "vnv"])
def test_the_tracker_has_allies_fight_the_foes_and_leaves_neutrals_alone(text):
    game = Game(text, "add Militia count=30 side=allies", "add Pedlar hp=9 side=bystanders")
    *_, found = simulation.run(game.fight, 500, 1)
    assert found.sides == ["heroes", "foes"] and found.win("heroes") > 0.9
    assert not found.results.lost[game["Pedlar"].id]
    game.do("auto")
    assert "One side is left standing: heroes." in game.log
    assert (game["Pedlar"].dealt, game["Pedlar"].last_target, game["Pedlar"].hp) == (0, 0, 9)
    assert game.fight[game["Militia"].last_target].side == "foes"
    assert board(game).result == "Victory"
    assert "damage" in game.do("damage Pedlar 1").log  # the GM still can


def test_playing_a_side_of_foes_plays_their_whole_team():
    game = ford("add Orc hp=9 side=enemies initiative_roll=7", "next", "next", "auto sides=foes")
    assert game["Orc"].last_target and game.now == (2, "Ada")


def test_a_spell_on_an_ally_is_unopposed_and_one_on_a_neutral_is_not():
    game = ford("add Pal hp=9 side=allies", "add Pedlar hp=9 side=neutral")
    assert "against a spell" not in game.do("cast Bo Pal").log
    assert "against a spell" in game.do("cast Bo Pedlar").log


def test_the_table_of_sides_is_saved_and_comes_with_a_file_that_joins(tmp_path):
    (path := tmp_path / "watch.toml").write_text(file_with("watch", stated='watch = "heroes"'))
    game = Game(FORD, f"join '{path}'", path=(save := tmp_path / "save.toml"))
    game.session.close()
    assert fight_loading.load(save).history.fight.teams.team_of("watch") == "heroes"
    assert game.do("undo").fight.sides == {}


def test_a_decided_fight_shows_its_outcome_and_no_turn(tracker):
    game = ford("add Pedlar hp=9 side=neutral", "flee side:foes")
    top = " ".join(map(plain, banner.draw(game.fight, sides.badges(game.fight), Text(), 80)))
    assert "HEROES WIN" in top and "NOW" not in top
    text = status.as_text(game.do("end").fight)
    assert "heroes win" in text and "▶" not in text
    assert not ford("add Reserve hp=9 waiting=true", "flee Chief,Rat").fight.outcome()
    assert not Game(file_with("heroes*", "neutral"), "start").fight.outcome()


def test_the_forecast_names_a_team_by_the_players_side_or_its_first(tmp_path, tracker):
    (path := tmp_path / "a.toml").write_text(file_with("enemy", "allies", "foes", "rebels*"))
    wins = json.loads(tracker("forecast", path, "--json", "--fights", "50")[1])["wins"]
    assert list(wins) == ["enemy", "rebels"]


def test_a_draft_sees_a_change_of_team_at_once():
    draft = scratch_draft(ford().fight)
    assert draft.fight.teams.players == "heroes"
    for who in [it for it in draft.fight if it.player]:
        draft.put(evolve(who, side="crew"))
    assert draft.fight.teams.players == "crew"
