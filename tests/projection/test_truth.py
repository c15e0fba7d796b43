"""What the players are told is true: the outcome, the turns and the recap."""

import re

import pytest

from tests.games import DOCKS, FORD, START, Game, ford
from tests.players import board, recap_of, told
from tracker.projection.fight import Projection
from tracker.views.gm import status, summary

WIN = "damage Chief 30", "damage Rat 9 members=10"
LURKER = "add Lurker hp=9 hidden=true initiative_roll=1"


def turns(game):
    seen = board(game)
    return tuple(row and row.name for row in map(seen.row, (seen.now, seen.next)))


@pytest.mark.parametrize(
    ("lines", "players", "gm"),
    [
        (WIN, "Victory", "heroes win"),
        ((LURKER, *WIN), "", ""),
        (("add Wave count=3 arrives=3", *WIN), "", ""),
        (("add Wave count=3 waiting=true", *WIN), "", ""),
        ((LURKER, *WIN, "end"), "Victory", "heroes win"),
        ((LURKER, *WIN, "damage Ada,Bo 40", "end"), "Defeat", "foes win"),
        ((*WIN, "rest"), "Victory", "heroes win"),
        ((*WIN, "rest", "remove Rat", "day", "end"), "Victory", "heroes win"),
        ((*WIN, "rest", "next"), "", ""),
        ((*WIN, "remove Chief,Rat", "end"), "Victory", "heroes win"),
        (("inflict Bo dominated by=Chief", "damage Ada 40", "end"), "Defeat", "foes win"),
        (("inflict Bo dominated by=Chief", *WIN), "", ""),
        (("inflict Bo dominated by=Chief", *WIN, "end"), "Victory", "heroes win"),
        (("inflict Chief dominated by=Ada", WIN[1], "end"), "Victory", "heroes win"),
    ],
)
def test_one_rule_decides_the_outcome_for_every_view(lines, players, gm):
    game = ford(*lines)
    assert board(game).result == players
    assert status.as_text(game.fight).splitlines()[0].partition("; ")[2] == gm
    assert any(turns(game)) == (not players) == (not game.fight.is_over())
    assert recap_of(game)[-1].startswith(players or "Undecided")
    assert gm[:4] in summary.summarise(game.history).sentences[0]


def test_nobody_who_cannot_act_is_shown_as_up_or_next():
    game = Game(FORD, "add Lurker hp=9 hidden=true", "start Ada=16 Chief=9 Rat=5 Bo=3 Lurker=1")
    assert turns(game.do(*["next"] * 4)) == ("Bo", "Ada")
    assert turns(game.do("attack Lurker Bo roll=40 defense=2")) == (None, "Ada")


@pytest.mark.parametrize(
    ("line", "following"),
    [
        ("inflict Bo stunned", "Chief"),
        ("surprise Bo,Chief", "Rat"),
        ("condition Bo dazed skip=yes rounds=1", "Chief"),
        ("inflict Bo,Chief,Rat asleep", "Ada"),
    ],
)
def test_next_is_whoever_will_act(line, following):
    game = ford(line)
    assert turns(game) == ("Ada", following) and game.turns(1) == [following]


def test_a_stun_takes_one_of_several_actions():
    game = Game(DOCKS, "remove Goon", "start Ace=10 Brute=10", "inflict Ace,Brute stunned")
    assert [turns(game)[1]] == game.turns(1)


def test_the_recap_counts_those_who_fell_to_the_blow_that_broke_a_group():
    game = ford("set Rat breaks_at=5", "damage Rat 9 members=6")
    assert "Rat (6 of 10) fell. Rat (4 of 10) fled." in " ".join(recap_of(game))


def test_the_recap_tells_the_memorable_moments_in_order():
    game = Game(FORD, "add Flood hazard=true arrives=2", "set Chief alias=Beggar", START, "next")
    game.do("blast Bo Rat n=2 effect=prone harmless roll=30", "inflict Ada dominated by=Chief")
    game.do(*["next"] * 4, "blast Flood Ada,Bo roll=2", "reveal Chief")
    game.do("attack Bo Chief roll=30 defense=2", "flee Rat*", "end")
    assert recap_of(game) == [
        "Ada and Bo met Beggar and Rat (10).",
        "Round 1: Bo blasted Rat with Hex. Rat (2) were prone. "
        "Ada was dominated, and changed sides.",
        "Round 2: Flood came on the scene. Flood blasted Ada and Bo. "
        "Beggar turned out to be Chief. Bo felled Chief. Rat (10) fled.",
        "Victory after 2 rounds. Fell: Chief.",
    ]


def test_a_wave_comes_and_falls_in_its_own_rounds_of_a_quick_resolve():
    game = ford("set Ada,Bo hp=900", "remove Rat", "add Wolf hp=9 arrives=2", "auto")
    recap = " ".join(recap_of(game))
    assert "Round 2: Wolf came on the scene." in recap
    assert re.search(r"on the scene\..* Wolf( and Chief)? fell\.", recap)


def test_a_reveal_and_a_promotion_are_each_one_moment():
    game = ford(
        "add Zed hp=9 alias=Beggar", "condition Bo cursed by Zed", "reveal Zed", "promote Rat Bob"
    )
    assert recap_of(game)[1] == (
        "Round 1: Beggar came on the scene. Bo was cursed by Beggar. Beggar turned out to be Zed. "
        "Bob stepped out from the crowd."
    )


def test_foes_who_changed_sides_or_were_removed_still_count_as_foes():
    game = ford("inflict Chief dominated by=Ada", WIN[1], "remove Rat", "end")
    assert recap_of(game)[0] == "Ada and Bo met Chief and Rat (10)."
    assert recap_of(game)[-1] == "Victory after 1 round. Fell: Rat (10 of 10)."


def test_a_correction_leaves_the_corrected_blow_as_the_news():
    game = ford("attack Ada Chief roll=14 defense=10", "amend 2 roll=9")
    assert Projection(game.history).scene().news[-1][0].text == "Ada missed Chief. (corrected)"


def test_a_failed_escape_from_someone_hidden_is_told():
    game = ford(LURKER, "inflict Ada grappled by=Lurker", "escape Ada roll=2 defense=12")
    assert told(game)[-1] == "Ada failed to break free of something unseen."


def test_a_name_that_runs_from_right_to_left_is_isolated():
    game = ford("rename Ada אבישג", "rename Chief جالوت", "attack אבישג جالوت roll=2 defense=9")
    assert told(game)[-1] == "\u2068אבישג\u2069 missed \u2068جالوت\u2069."


def test_a_quick_resolve_is_told_in_order():
    game = ford("condition Chief burning damage=9", "set Rat count=30", "auto")
    lines = told(game)[told(game).index("Chief is burning.") + 1 :]
    rounds = [int(line.split()[1]) for line in lines if line.startswith("Round ")]
    assert lines[0].startswith("The tracker played") and rounds == sorted(set(rounds))
    fell = next(at for at, line in enumerate(lines) if "Chief is down" in line)
    assert rounds[1:] and fell < lines.index(f"Round {rounds[-1]}")
    assert not [line for line in lines[fell + 1 :] if line.startswith("Chief")]
