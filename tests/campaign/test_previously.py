"""Pinned notes, and the last evening in a few lines."""

import pytest
from attrs import evolve
from rich.text import Text

from tests.games import Game
from tracker.campaign.folder import Campaign
from tracker.model.refusal import Refusal
from tracker.views.gm import branches, previously

DEBT = "The party owes the ferryman"


def pins(weekly):
    return Campaign(weekly.folder).cast.pinned


def evening(weekly):
    return [it.plain for it in previously.last_evening(Campaign(weekly.folder).histories())]


def test_a_pin_lasts_through_fights_until_it_is_unpinned(weekly, tracker):
    weekly.run(f"note {DEBT} pin=yes", "note Only for the log")
    weekly.run("start", 'note "Vex has the key" pin=yes', "end", file="lair")
    assert pins(weekly) == (DEBT, "Vex has the key")
    assert f"Pinned: {DEBT}" in tracker("status", weekly.folder)[1]
    weekly.run("unpin ferryman")
    weekly.run("start", file="ford")
    assert pins(weekly) == ("Vex has the key",)


def test_unpinning_can_be_undone(weekly):
    weekly.run(f"note {DEBT} pin=yes", "unpin The")
    assert pins(weekly) == ()
    weekly.run("undo")
    assert pins(weekly) == (DEBT,)


@pytest.mark.parametrize("text", ["x=1 by force", "pull the pin", "pin"])
def test_any_other_word_stays_in_the_note(text):
    game = Game(FIGHT)
    game.do(f"note {text} PIN=yes")
    assert game.fight.pinned == (text,)
    game.do("unpin " + text, game.history.events[0].line)
    assert game.fight.pinned == (text,)


FIGHT = '[[combatant]]\nname = "Ada"\nhp = 9'


def test_words_that_fit_two_pins_unpin_neither():
    game = Game(FIGHT)
    game.do("note A debt to Vex pin=yes", "note A debt to Orla pin=yes")
    with pytest.raises(Refusal, match="could be"):
        game.do("unpin A debt")


def test_a_correction_to_the_past_reaches_the_pins(weekly, tracker):
    weekly.run("start", f"note {DEBT} pin=yes", "note Old news pin=yes", "end", file="lair")
    weekly.run("note Newer pin=yes")
    script = "unpin Old\nnote Forgotten pin=yes"
    assert tracker("run", weekly.chapter(2), script=script)[0] == 0
    assert pins(weekly) == (DEBT, "Newer", "Forgotten")


def test_the_players_never_see_a_pin(weekly, tracker):
    weekly.run(f"note {DEBT} pin=yes")
    weekly.run("start", "end", file="lair")
    for call in (["status"], ["log"], ["log", "--html"]):
        status, out, _ = tracker(*call, weekly.folder, "--players")
        assert status == 0 and "ferryman" not in out


def test_a_hand_edit_can_remove_the_pins(weekly):
    weekly.run(f"note {DEBT} pin=yes")
    path = weekly.chapter(1)
    path.write_text(path.read_text().replace(f'pinned = [\n    "{DEBT}",\n]\n', "", 1))
    assert pins(weekly) == ()


def test_previously_tells_only_the_last_evening(weekly):
    weekly.run("start", "note Long ago", "end", file="ford")
    weekly.run("session", "note At the inn")
    weekly.run("start", "flee side:foes", "end", "award dice=1", file="lair")
    told = evening(weekly)
    assert told[0] == "Note: At the inn" and len(told) == 3
    assert "Heroes win after 1 round." in told[1] and " fled. Nobody fell." in told[1]
    assert told[2].endswith("each gained 1 experience die.")
    weekly.run("session", "note For tonight")
    assert evening(weekly) == [*told, "Note: For tonight"]


def test_someone_who_was_down_already_does_not_fall_again(weekly):
    weekly.run("set Ada hp_now=0")
    weekly.run("start", "end", file="lair")
    assert "Nobody fell." in evening(weekly)[-1]


def test_a_small_panel_keeps_the_pins_and_the_end_of_the_evening():
    cast = Game(FIGHT, f"note {DEBT} pin=yes").fight
    told = [Text(it) for it in ("First", "Second", "Third")]
    assert [it.plain for it in previously.draw(cast, told, 60, 3)] == [
        f"» {DEBT}",
        "Second",
        "Third",
    ]


def test_only_twenty_notes_can_be_pinned():
    game = Game(FIGHT, *(f"note Debt {n} pin=yes" for n in range(20)))
    game.refuses("note Another pin=yes", "limit", "Unpin one")


def test_two_branches_show_how_their_pins_differ():
    here, there = (Game(FIGHT, "note Both pin=yes", f"note {it} pin=yes").fight for it in "AB")
    casts = (evolve(it, combatants={}) for it in (here, there))
    assert branches.differences(*casts) == [("A", "pinned only here"), ("B", "pinned only there")]


def test_the_recap_says_who_stayed_with_the_party(weekly, tracker):
    weekly.run("start", "add Rolf hp=9", "end stay=Rolf", file="lair")
    assert "Rolf stayed with the party." in tracker("log", weekly.folder, "--players")[1]
