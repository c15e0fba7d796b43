"""Amending an earlier command, and replaying the commands that followed it."""

import re
from contextlib import suppress
from random import Random

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import random_commands
from tests.effort import EFFORT
from tests.games import DOCKS, FORD, START, Game, ford
from tests.players import everything_shown
from tracker.model.refusal import Refusal
from tracker.rules.hand_edits import event_for_hand_edit
from tracker.storage import fight_loading, parties
from tracker.views.gm import export, status, summary

SLIP = "attack Ada Chief roll=12 defense=9", "next", "attack Bo Chief roll=10 defense=8"


def test_amending_a_roll_keeps_the_later_commands():
    game = ford(*SLIP, "amend 2 roll=14")
    assert (game["Chief"].hp, game.now) == (24 - 15 - 4, (1, "Bo"))
    assert "Chief 11 → 5" in game.log
    assert game.do("undo")["Chief"].hp == 11
    assert game.do("redo", "amend 4 drop")["Chief"].hp == 9


def test_every_view_shows_the_corrected_step_and_marks_it():
    history = (game := ford(*SLIP, "amend 2 roll=9")).history
    assert "Ada missed Chief with Sword. (corrected)" in export.as_markdown(history)
    assert "Ada missed Chief. (corrected)" in everything_shown(game)
    assert "Corrected afterwards: step 2." in summary.summarise(history).sentences
    assert history.branch(history.cursor).at(2).find("Chief").hp == 24


def test_a_secret_correction_is_not_shown_to_the_players():
    game = ford("set Chief hidden=true", "damage Chief 3", "amend 3 n=4")
    assert "orrected" not in everything_shown(game)


def test_a_correction_by_set_reaches_the_summary():
    rows = summary.summarise(ford("damage Chief 9", "set Chief hp_now=18").history).rows
    assert rows[2][3:5] == ("6", "18/24")


def test_rolled_dice_stay_with_their_command():
    game = ford("note first", "attack Chief Ada", "swarm Rat Bo count=3", "add 2d6 Imp")
    before = game.fight
    assert game.do("amend 2 drop").fight == before


def test_rolled_faces_are_kept_when_the_number_of_dice_changes():
    game = ford("note -", "attack Chief Ada roll=6,5,4 defense=10", "amend 3 bonus=1")
    faces = game.history.step(3).dice[0].faces
    assert faces[:3] == (6, 5, 4) and len(faces) == 4
    assert game.do("amend 3 bonus=", "amend 3 bonus=1").history.step(3).dice[0].faces == faces
    game.refuses("amend 3 roll=6,5", "Type 4 faces")


def test_later_commands_keep_their_combatants():
    game = ford("add Imp hp=9", "add Elf hp=9", "damage Elf 2", "rename Elf Fay", "amend 2 drop")
    assert (game["Fay"].hp, game["Fay"].tag) == (7, "f")
    assert game.do("amend 4 name=Ada", "amend 4 name=Fay n=5")["Fay"].hp == 4


def test_a_foe_from_the_library_is_not_fetched_again(home):
    (home / "library").mkdir(parents=True)
    (mine := home / "library/imp.toml").write_text('[[combatant]]\nname = "Imp"\nhp = 7')
    game = ford("damage Ada 1", "add Imp from=Imp")
    mine.unlink()
    assert game.do("amend 2 n=2")["Imp"].hp == 7


def test_a_step_that_becomes_impossible_is_named_and_force_drops_it():
    game = ford(SLIP[0], "attack Chief Ada roll=15 defense=10")
    game.refuses("amend 2 roll=20", "step 3 (`attack Chief Ada", "Chief is down")
    assert game.do("amend 2 roll=20 force")["Ada"].hp == 30
    assert "Dropped step 3" in game.log


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("amend 9 roll=3", "no step 9"),
        ("amend 2", "Give new values or drop it"),
        ("amend 2 rol=3", "Did you mean `roll`"),
        ("amend 3 n=3", "has been dropped"),
        ("amend 4 drop", "itself an amendment"),
    ],
)
def test_a_bad_amendment_is_refused(line, words):
    ford(SLIP[0], "damage Ada 2", "amend 3 drop").refuses(line, words)


def test_amendments_are_saved_with_their_undo(tmp_path):
    game = ford(*SLIP, "amend 2 roll=14", "next", "undo", "undo", path=tmp_path / "save.toml")
    history = fight_loading.load(tmp_path / "save.toml").history
    assert (history.fight, history.events) == (game.fight, game.history.events)
    history.go_to(6)
    assert history.fight.find("Chief").hp == 5


def called_attack(random, names, vnv):
    rolls = (
        f"roll={random.randint(1, 20)} damage={random.randint(1, 12)} knockout=99"
        if vnv
        else f"roll={random.randint(5, 16)} defense={random.randint(5, 14)} armor=2"
    )
    attacker, target = random.sample(names, 2)
    return (
        f"force attack {attacker} {target} {rolls}",
        f"attacker={attacker} target={target} {rolls}",
    )


@pytest.mark.slow
@pytest.mark.parametrize(("text", "start"), [(FORD, START), (DOCKS, "start Ace=5 Brute=5 Goon=5")])
@settings(max_examples=10 * EFFORT)
@given(st.integers())
def test_an_amended_fight_equals_the_one_that_was_typed_right(text, start, seed):
    random, names = Random(seed), [who.name for who in Game(text).fight if not who.count]
    script = [called_attack(random, names, text is DOCKS)[0] for _ in range(8)]
    slipped = Game(text, start, *script)
    before = slipped.fight
    for _ in range(2):
        step = random.randrange(len(script))
        script[step], changes = called_attack(random, names, text is DOCKS)
        slipped.do(f"amend {step + 2} {changes}")
        assert slipped.fight == Game(text, start, *script).fight
    assert slipped.do("undo", "undo").fight == before


@pytest.mark.parametrize("text", [FORD, DOCKS])
@settings(max_examples=10 * EFFORT)
@given(st.integers())
def test_an_amendment_that_changes_nothing_changes_nothing(text, seed):
    random, game = Random(seed), Game(text, "note first", "note second")
    for _ in range(25):
        if (
            (line := random_commands.line(random, game))
            .removeprefix("force ")
            .startswith(("undo", "amend"))
        ):
            continue
        try:
            game.do(line)
        except Refusal:
            continue
    before, story = game.fight, game.history.story
    game.do("amend 1 text=other")
    assert status.as_json(game.fight) == status.as_json(before) and game.fight == before
    assert game.history.story[1:-1] == story[1:]


def test_a_newcomers_name_can_be_amended():
    game = ford("add Imp hp=9", "damage Imp 2", "amend 2 name=Elf")
    assert game["Elf"].hp == 7


def test_a_plain_number_replaces_a_total_that_was_called_for_dice():
    game = ford("damage Ada 2d6 roll=7")
    assert game.do("amend 2 n=3d6")["Ada"].hp == 23
    assert game.do("amend 2 n=3")["Ada"].hp == 27


def test_retyped_faces_for_a_newcomers_initiative_must_fit():
    ford("add Imp hp=9").refuses("amend 2 initiative_roll=1,2,3", "Type 2 faces")


def test_an_initiative_roll_for_someone_who_no_longer_joins_is_ignored():
    game = Game(FORD, "add Imp hp=9", f"{START} Imp=7", "amend 1 drop", "amend 2 Rat=20")
    assert game.order == ["Rat", "Ada", "Bo", "Chief"]


def edited_by_hand(game, name, **values):
    before, who = game.fight, game[name]
    combatants = {**before.combatants, who.id: evolve(who, **values)}
    if not values:
        del combatants[who.id]
    game.session.record(
        event_for_hand_edit(before, evolve(before, combatants=combatants), "By hand")
    )
    return game


def joined_by(game, name):
    game.session.record(
        parties.party_join_event(game.history, [{"name": name, "hp": 9, "player": True}])
    )
    return game


@pytest.mark.parametrize("damage", [1, 24])
def test_hit_points_from_a_hand_edit_keep_their_status(damage):
    game = edited_by_hand(ford("damage Chief 13"), "Chief", hp=10)
    chief = game.do(f"amend 2 n={damage}")["Chief"]
    assert (chief.hp, chief.status) == (10, "wounded")


def test_a_hand_edit_stays_within_an_amended_maximum():
    game = edited_by_hand(ford("add Imp hp=9"), "Imp", hp=8)
    assert game.do("amend 2 hp=5")["Imp"].hp == 5


def test_a_party_that_joined_later_leaves_an_amended_order_alone():
    game = joined_by(ford("add Imp hp=9 count=1"), "Cy").do("amend 1 Rat=30", "amend 2 count=2")
    assert (game.now, game.order[0], len(game.order)) == ((1, "Rat"), "Rat", 7)
    assert len(game.do("amend 2 drop").order) == 5
    assert game.do("amend 1 drop").order == []


def test_someone_deleted_by_hand_passes_on_a_turn_that_is_now_theirs():
    game = edited_by_hand(ford(), "Rat").do("amend 1 Rat=30 Bo=20")
    assert (game.now, game.order) == ((1, "Bo"), ["Bo", "Ada", "Chief"])


def test_an_amendment_cannot_take_the_name_of_someone_who_joined_later():
    joined_by(ford("rename Chief Boss"), "Cy").refuses("amend 2 to=Cy", "step 3", "twice")


def test_a_foe_who_now_falls_before_their_turn_costs_nobody_else_a_turn():
    game = ford("attack Ada Chief roll=12 defense=9", "next", "next", "next", "next")
    assert game.now == (2, "Ada")
    assert game.do("amend 2 roll=24").now == (2, "Ada") and not game["Chief"].members_up
    assert game.do("amend 2 roll=12").now == (2, "Ada")


def test_a_foe_who_now_stays_up_makes_no_later_turn_lag():
    game = ford("attack Ada Chief roll=24 defense=9", "next", "next", "next")
    was = game.now
    assert not game["Chief"].members_up
    assert game.do("amend 2 roll=12").now == was and game["Chief"].fighting
    assert game.history.step(game.history.cursor).log[-1].text == (
        "Chief's turn in round 1 was not played."
    )
    assert game.do("amend 2 roll=13").now == was
    assert len(game.history.step(game.history.cursor).log) == 1
    assert game.do("amend 2 roll=24").now == was


def test_a_foe_who_now_stays_up_gets_the_turn_that_has_only_just_gone_by():
    game = ford("attack Ada Chief roll=24 defense=9", "next", "next")
    assert game.do("amend 2 roll=12").now == (1, "Chief")


@pytest.mark.parametrize("turns", range(1, 7))
@pytest.mark.parametrize("roll", ["Ada=10", "Ada=1", "Bo=20", "Chief=14", "Rat=20", "Bo=1"])
def test_a_corrected_initiative_keeps_the_number_of_turns_played(roll, turns):
    name = roll.partition("=")[0]
    as_if = Game(FORD, re.sub(rf"{name}=\d+", roll, START), *["next"] * turns)
    assert ford(*["next"] * turns).do(f"amend 1 {roll}").now == as_if.now


@pytest.mark.parametrize("turns", [4, 5, 8, 9])
def test_two_foes_who_now_fall_together_cost_nobody_else_a_turn(turns):
    game = ford("add Imp hp=5 initiative_roll=7", "damage Chief,Imp 1", *["next"] * turns)
    was = game.now if game.now[1] not in ("Chief", "Imp") else (game.now[0], "Rat")
    assert [game.do(f"amend 3 n={it}").now for it in (30, 31)] == [was, was]


def attacks_in(game, step):
    details = (line for entry in game.history.step(step).log for line in entry.details)
    return [line for line in details if " → " in line]


@pytest.mark.parametrize("seed", range(4))
def test_one_more_attacker_changes_nobody_elses_blow_in_a_later_round_of_battle(seed):
    armies = [f"add {it} count=10 hp=900 initiative_roll=3" for it in ("Guard side=allies", "Thug")]
    tough = "remove Rat,Chief", "set Ada,Bo hp=900", 'set "Thug 1" hp=5'
    game = ford(*armies, *tough, 'damage "Thug 1" 9', "auto battle defense=7/8/9", seed=seed)
    was, played = attacks_in(game, 8), game.history.step(8)
    now = attacks_in(game.do("amend 7 n=1"), 8)
    assert len(was) == 19 and [it for it in now if not it.startswith("Thug 1 →")] == was
    assert len(now) == 20
    assert game.do("amend 7 n=9").history.step(8) == played


def test_a_round_of_battle_can_be_amended_after_it_was_played_again():
    game = ford("add Thug count=6 hp=5 targets=Ada", 'damage "Thug 1" 9', "set Ada hp=900")
    game.do("auto battle defense=7/8/9/10/11/12/13", "amend 3 n=1")
    was = attacks_in(game, 5)
    assert attacks_in(game.do("amend 5 tactics=random"), 5) == was


def test_a_turn_that_one_correction_gave_back_is_kept_by_the_next():
    game = ford("attack Ada Chief roll=24 defense=9", "next", "next", "amend 2 roll=12", "next")
    assert game.do("amend 2 roll=13").now == (1, "Rat") and "not played" not in game.log


@pytest.mark.parametrize("seed", range(2 * EFFORT))
@pytest.mark.parametrize("text", [FORD, DOCKS])
def test_correcting_a_battle_and_correcting_it_back_changes_nothing(text, seed):
    armies = "add Thug count=6 hp=7 breaks_at=half", "add Guard count=12 side=allies", "start"
    game, random = Game(text, *armies, 'damage "Thug 1,Thug 2" 1', seed=seed), Random(seed)
    for _ in range(8):
        with suppress(Refusal):
            game.do(random.choice(["next", "next", "auto battle", "auto npcs", "auto rounds=1"]))
    was = game.fight
    assert game.do("force amend 4 n=40").fight != was
    if all(event.fate != "dropped" for event in game.history.story):
        assert game.do("amend 4 n=1").fight == was
