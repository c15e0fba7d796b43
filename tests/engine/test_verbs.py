"""What a verb declares about itself, and what the engine reports about a command."""

import pytest
from attrs import evolve

from tests.games import ford
from tracker.engine import runner
from tracker.model.verb import Mode


def work_out(game, line):
    return game.session.play.work_out(game.session.play.parse(line))


def test_a_verb_says_in_which_modes_it_is_offered_and_with_which_key():
    verbs = ford().session.play.verbs

    def hotkeys(name):
        return {
            mode: verbs[name].hotkey_in(mode) for mode in Mode if verbs[name].is_offered_in(mode)
        }

    assert hotkeys("attack") == {Mode.FIGHT: "a"}
    assert hotkeys("title") == {Mode.FIGHT: "", Mode.BUILDER: "t"}
    assert hotkeys("day") == {Mode.FIGHT: "", Mode.CAMPAIGN: "D"}
    assert hotkeys("rule") == dict.fromkeys(Mode, "")
    assert [mode in verbs["next"].footer for mode in Mode] == [True, False, False]


@pytest.mark.parametrize("method", ["number", "text", "has", "who", "those"])
def test_a_rule_that_reads_a_misspelt_parameter_fails(monkeypatch, method):
    game = ford()
    verbs = runner.verbs_of(game.fight.system)
    misspelt = evolve(verbs["heal"], run=lambda draft, command: getattr(command, method)("extar"))
    monkeypatch.setitem(verbs, "heal", misspelt)
    with pytest.raises(LookupError, match=r"no parameter `extar`\. Did you mean `extra`"):
        game.do("heal Ada 3")


def test_reinforcements_who_are_due_are_reported_unless_they_are_called_in():
    game = ford("add Wave count=2 arrives=2", "next", "next", "next")
    assert [who.name for who in work_out(game, "next").arriving] == ["Wave"]
    assert not work_out(game, "call Wave").arriving


def test_a_group_that_breaks_is_reported_and_can_be_kept_back():
    game = ford("set Rat breaks_at=9")
    play, line = game.session.play, "damage Rat 99"
    [rats] = work_out(game, line).breaking
    assert (rats.name, rats.standing) == ("Rat", 9)
    assert play.work_out(play.parse(line).keeping_back([rats.id])).after[rats.id].fighting
    assert not work_out(game, "flee Rat").breaking
