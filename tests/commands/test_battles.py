"""Fronts, targets, cover, sides that go over, swarms of copies, and a round of a battle."""

import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.games import CELLAR, DOCKS, EXAMPLE, FORD, START, Game, ford
from tracker.commands.series import deal
from tracker.model.refusal import Refusal
from tracker.rules import to_keys
from tracker.storage import encounter, fight_loading

GATE = "add Gate object=true hp=10 side=heroes"
GUARDS = "add Guard count=4 hp=9 weapons=sword"
GUARDS_START = (
    'start "Guard 1"=20 Ada=15 "Guard 2"=14 "Guard 3"=13 "Guard 4"=12 Bo=11 Chief=9 Rat=5'
)


def attacks(game):
    """How many attacks each attacker made on each target in the last command."""
    return Counter(re.findall(r"^(.+) → (.+?): (?:hit|miss)", game.log, re.MULTILINE))


def by_attacker(game, name):
    return {target: n for (who, target), n in attacks(game).items() if who.startswith(name)}


@pytest.fixture(params=[FORD, DOCKS, CELLAR], ids=["broken-moon", "vnv", "d20"])
def field(request, install):
    """In each game: 31 harmless, sturdy heads against 62 raiders."""
    install(EXAMPLE)
    game = Game(request.param)
    game.do(*(f'remove "{who.name}"' for who in game.fight))
    return game.do(
        "add Captain hp=5000 side=heroes",
        "add Soldier count=30 side=heroes",
        "add Raider count=62",
        "condition side:heroes frozen skip=yes",
    )


# Targets by heads


@pytest.mark.parametrize(
    ("number", "heads", "shares"),
    [(31, [1, 30], [1, 30]), (10, [1, 30], [0, 10]), (3, [1, 1, 1, 1], [1, 1, 1, 0])],
)
def test_attacks_are_dealt_by_heads(number, heads, shares):
    assert deal(number, heads) == shares


def test_a_swarm_gives_a_captain_among_thirty_one_attack_in_thirty_one(field):
    field.do("swarm Raider Captain Soldier harmless")
    assert by_attacker(field, "Raider") == {"Captain": 2, "Soldier": 60}


def test_random_attacks_go_by_heads():
    game = Game(FORD, "remove Bo,Chief", "set Ada hp=5000", "set Rat count=300 factor=0")
    game.do("add Soldier count=30 side=heroes", "start Rat=20 Ada=9 Soldier=5", "auto npcs")
    assert 3 <= by_attacker(game, "Rat")["Ada"] <= 20  # 9.7 are expected, and 150 by rows


# Fronts


def test_a_front_limits_a_swarm_and_quick_resolve(field):
    field.do("set Raider front=6", "start", "auto rounds=1")
    order = field.history.at(field.history.cursor - 1).order
    turns = sum(place.who == field["Raider"].id for place in order)
    assert sum(by_attacker(field, "Raider").values()) == 6 * turns
    assert attacks(field.do("swarm Raider Soldier")).total() == 6
    field.refuses("swarm Raider Captain count=7", "front of 6")
    assert attacks(field.do("force swarm Raider Captain count=7")).total() == 7


def test_copies_and_the_parts_of_a_group_share_their_front():
    game = Game(FORD, f"{GUARDS} front=2", "set Rat front=4", "split Rat 5", "set Ada,Bo hp=900")
    game.do("start", "auto rounds=1")
    assert sum(n for (who, _), n in attacks(game).items() if who.startswith("Rat")) == 4
    assert sum(n for (who, _), n in attacks(game).items() if who.startswith("Guard")) == 2
    assert attacks(game.do("swarm Guard* Ada")).total() == 2
    game.refuses('attack "Guard 4" Ada', "others fill the front of 2")


# Targets


def test_they_attack_their_targets_while_any_stands_and_then_anyone(field):
    field.do("add Runt hp=1 side=heroes", "set Raider targets=Runt", "start", "auto rounds=1")
    targets = [target for who, target in re.findall(r"^(Raider) → (\w+)", field.log, re.MULTILINE)]
    fall = targets.index("Soldier")
    assert set(targets[:fall]) <= {"Runt", "Captain"} and targets[0] == "Runt"
    assert not field["Runt"].members_up and "Runt" not in targets[fall:]


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("ada", ("Ada",)),
        ("Guards", ("Guard",)),
        ("Guard*", ("Guard",)),
        ('"Guard 2, B"', ("Guard 2", "Bo")),
        ("Heroes", ("side:players",)),  # and not the guards who are on their side
        ("side:heroes", ("side:heroes",)),
    ],
)
def test_targets_are_read_as_people_type_them(typed, kept):
    assert ford(f"{GUARDS} side=heroes", f"set Rat targets={typed}")["Rat"].targets == kept


def test_a_wrong_target_is_refused_or_warned_of():
    ford().refuses("set Rat targets=Adda", "`targets`", "Did you mean `Ada`")
    assert "no enemy of theirs" in ford("set Rat targets=Chief").log
    with pytest.raises(Refusal, match=r'"Rat": `targets`.*Did you mean `Ada`'):
        Game(FORD + 'targets = "Adda"')


def test_an_object_is_a_target_by_its_name_and_not_by_its_side():
    lines = GATE, "set Gate hp=900", "set Rat targets=side:heroes", "set Chief targets=Gate"
    game = ford(*lines, "auto rounds=1 tactics=random")
    assert list(by_attacker(game, "Chief")) == ["Gate"] and "Gate" not in by_attacker(game, "Rat")


def test_targets_follow_a_new_name_and_those_who_left_are_not_written():
    game = ford("set Rat targets=Ada,Bo", "rename Ada Adele", "remove Bo")
    tables = [table for _, table in to_keys.encounter_tables(game.fight)]
    assert Game(encounter.write(game.fight, tables))["Rat"].targets == ("Adele",)


@pytest.mark.parametrize("seed", range(4))
def test_a_file_may_name_a_copy_whose_number_is_rolled(seed):
    wolves = '[[combatant]]\nname = "Wolf"\ncount = "1d2"\nhp = 5\nside = "wolves"'
    game = Game(f'{FORD}targets = "Wolf 2"\n{wolves}', seed=seed)
    assert game["Rat"].targets == ("Wolf 2",)


# Cover


def test_cover_is_a_bonus_die_until_its_wall_falls_and_comes_back_with_undo():
    game = ford(GATE, "inflict Ada covered by=Gate", "attack Chief Ada roll=9 defense=1,2,3,4,5")
    assert "= 14 (Soldier; bonus die: cover)" in game.log
    assert "cover" not in game.do("attack Chief Ada cover=0").log
    assert not game.do("damage Gate 10")["Ada"].conditions
    game.refuses("inflict Bo covered by=Gate", "gives no cover")
    assert game.do("undo")["Ada"].cover == 1


def test_in_vnv_each_point_of_the_best_cover_is_two_off_the_roll():
    game = Game(DOCKS, "inflict Ace covered", "condition Ace pillar cover=2", "attack Brute Ace")
    assert "-4 cover" in game.log


def test_cover_is_not_put_down_to_the_enemy_whose_turn_it_is():
    game = ford("next", "next", "inflict Ada covered", "damage Chief 99")
    assert game["Ada"].cover == 1


def test_cover_keeps_its_wall_through_a_file_a_copy_and_new_ids():
    game = Game(FORD, GATE, "add Archer hp=5", "inflict Archer covered by=Gate", "duplicate Archer")
    game.do("remove Ada")
    written = encounter.write(game.fight, [it for _, it in to_keys.encounter_tables(game.fight)])
    for fight in (Game(written).fight, fight_loading.new_fight_from_state(game.saved, "").fight):
        assert [it.source for it in fight.find("Archer 2").conditions] == [fight.find("Gate").id]


def test_a_wall_in_a_file_needs_its_whole_name():
    with pytest.raises(Refusal, match=r"`by`.*Did you mean `Chief`"):
        Game(FORD + 'conditions = [{ text = "hiding", cover = 1, by = "Chie" }]')


# Sides that go over


def test_only_the_named_side_goes_over():
    game = ford("add Orc count=3 side=orc", "add Orcs count=3 side=orcs", "add Pet hp=3 side=pets")
    game.do("side pets with=foes", "side foes with=heroes", "side orc with=heroes")
    teams = game.fight.teams
    assert [teams.together(it, "heroes") for it in ("foes", "pets", "orc", "orcs")] == [1, 0, 1, 0]
    assert game["Chief"].side == "foes"
    game.refuses("side heroes with=foes", "The players are on heroes")
    game.refuses("side pets", "`with` is missing")


SIDES = ["foes", "enemies", "orc", "orcs", "neutral", "bystanders", "allies"]


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from(SIDES), st.sampled_from([*SIDES, "heroes", "alone"]))))
def test_whatever_came_before_a_side_lands_where_it_is_sent_and_no_other_moves(moves):
    game = Game(FORD, *(f"add {side}x hp=1 side={side}" for side in SIDES))
    for side, other in (move for move in moves if move[0] != move[1]):
        before, after = game.fight.teams, game.do(f"side {side} with={other}").fight.teams
        rest = [it for it in ("heroes", *SIDES) if it != side]
        assert all(before.hostile(a, b) == after.hostile(a, b) for a in rest for b in rest)
        if other in ("neutral", "alone"):
            assert after.hostile(side, "heroes") == (other == "alone")
        else:
            assert after.team_of(side) == after.team_of(other)


def test_the_last_foes_going_over_wins_the_fight():
    assert ford("side foes with=heroes").fight.is_over()


# Copies who swarm


def test_copies_who_charge_as_one_have_had_their_turns():
    game = Game(FORD, GUARDS, GUARDS_START, "swarm Guard* Ada roll=9/9/9/9 defense=5/9/12/9")
    assert game["Ada"].hp == 30 - (4 * 3 - 2)
    assert game.turns(2) == ["Ada", "Bo"]


def test_a_stun_after_the_charge_costs_the_next_turn_and_a_burn_counts_once():
    game = Game(FORD, GUARDS, GUARDS_START, 'condition "Guard 3" burning damage=1')
    game.do("swarm Guard* Ada harmless", 'inflict "Guard 2" stunned')
    assert game.turns(7) == ["Ada", "Bo", "Chief", "Rat", "Guard 1", "Ada", "Guard 3"]
    assert game["Guard 3"].hp == 7


def test_a_group_of_which_only_some_charged_keeps_its_turn():
    game = ford("next", "next", "swarm side:foes Ada count=2 harmless")
    assert game.turns(1) == ["Rat"] and game["Rat"].actions_left == 9


def test_in_vnv_copies_charge_on_each_of_their_phases():
    game = Game(DOCKS, "remove Goon,Brute", "add Thug count=4 hp=9 agility=30", "set Ace agility=1")
    game.do("start Thug*=9 Ace=1")
    for _ in range(2):
        assert attacks(game.do("swarm Thug* Ace harmless")).total() == 4
        game.do("next")


# A round of a battle


def test_a_battle_round_plays_everyone_else_and_the_players_keep_their_turns():
    game = ford("set Ada,Bo hp=900", "auto battle")
    assert {who for who, _ in attacks(game)} == {"Chief", "Rat"}
    assert game.now == (1, "Ada") and game.turns(2) == ["Bo", "Ada"]


def test_a_battle_round_ends_a_players_turn_only_if_they_have_acted():
    game = ford("set Ada,Bo hp=900", "auto battle", "auto battle")
    assert game.now == (1, "Ada") and "Nobody else can act" in game.log
    assert game.do("attack Ada Chief harmless", "auto battle").now == (1, "Bo")
    assert game.do("attack Bo Chief harmless", "auto battle").now == (2, "Ada") and attacks(game)
    game.refuses("auto battle rounds=2", "one whole round")


def test_a_players_held_turn_does_not_lapse():
    game = ford("set Ada,Bo hp=900", "hold", "attack Bo Chief harmless", "auto battle")
    assert game.now == (1, "Ada")


def test_turns_played_ahead_do_not_cut_short_a_players_condition():
    game = ford("set Ada,Bo hp=900", "next", "next", "condition Bo bold bonus=1 rounds=1")
    game.do("next", "next", "auto battle", "next")
    assert game.now == (2, "Bo") and game["Bo"].conditions


def test_the_account_is_short_and_the_rolls_can_be_amended():
    game = Game(FORD, "add Guard count=15 hp=4 side=allies factor=5", "set Rat count=90 factor=4")
    game.do("set Ada,Bo hp=900", START, "auto battle")
    lines = [it.text for it in game.history.step(game.history.cursor).log]
    assert len(lines) <= 8 and re.search(r"Guard \d+ and \d+ more fell", "\n".join(lines))
    standing = game["Rat"].standing
    assert game.do("amend 3 hp=950")["Rat"].standing == standing < 90


@pytest.mark.parametrize(
    "line", ["cover Ada by=Gate", 'set Ada conditions="Covered by gate"', "inflict Ada cov by=Gate"]
)
def test_each_way_of_giving_cover_gives_the_real_thing(line):
    game = ford(GATE, line)
    assert [(it.text, it.cover, it.source) for it in game["Ada"].conditions] == [
        ("covered", 1, game["Gate"].id)
    ]
    assert Game(FORD + 'conditions = ["covered"]')["Rat"].cover == 1


def test_a_breaking_point_can_be_a_share():
    game = ford("add Orc count=31 breaks_at=half", "set Chief breaks_at=25%")
    assert (game["Orc"].breaks_at, game["Chief"].breaks_at) == (15, 6)


def test_notes_give_cover_surprise_and_targets():
    mercs = ford(GATE, 'add "8 mercs, covered by Gate, surprised, targets Ada"')["mercs"]
    assert (mercs.cover, mercs.must_skip_turn, mercs.targets) == (1, True, ("Ada",))
    assert not ford('add "8 mercs, covered in mud"')["mercs"].conditions


@pytest.mark.parametrize(
    ("point", "words"),
    [
        ("half", "all flee with 50% of them left"),
        ("2 left", "all flee with 34% of them left"),
        ("half hp", "flees alone at 4 hp"),
        ("3", "flees alone at 3 hp"),
    ],
)
def test_copies_break_by_their_number_unless_hit_points_are_meant(point, words):
    edited = ford("add Thug count=6 hp=8", f'set Thug* breaks_at="{point}"')
    pasted = ford(f'add "6 thugs, hp 8, they break at {point}"')
    assert {who.morale_phrase for it in (edited, pasted) for who in list(it.fight)[4:]} == {words}


def thugs(*lines):
    game = ford("add Thug count=6 hp=8 breaks_at=half", *lines)
    return game, [who.status for who in game.fight.find_all("Thug*")].count("fled")


def test_copies_flee_together_once_a_blast_has_hit_them_all():
    assert thugs('damage "Thug 1,Thug 2" 30', "damage Thug* 7")[1] == 0
    game, fled = thugs('damage "Thug 1,Thug 2,Thug 3,Thug 4" 30')
    assert fled == 2 and "Thug 5 and Thug 6 broke, and fled." in game.log
    assert game.do('set "Thug 5" status=ok', "next")["Thug 5"].fighting


def test_a_correction_can_keep_copies_from_breaking():
    blows = 'damage "Thug 1" 30', 'damage "Thug 2,Thug 3" 30'
    assert [thugs(*blows)[1], thugs(*blows, "amend 3 n=1")[1]] == [3, 0]


def test_a_wave_of_copies_counts_its_own_numbers():
    wave = "add Thug count=2 hp=8 breaks_at=half arrives=2"
    game, fled = thugs(wave, 'damage "Thug 1,Thug 2,Thug 3" 30', *["next"] * 5)
    assert fled == 3 and game.fight.round == 2 and game["Thug 8"].fighting


def test_the_morale_of_copies_is_written_to_a_file():
    game, _ = thugs()
    assert to_keys.as_table(game.fight, game["Thug 2"])["series_breaks_at"] == "50%"
    game.refuses("set Thug* series_breaks_at=3", "no share")
    game.refuses("set Thug* breaks_at=soon", "no breaking point", "half")


def test_copies_join_in_one_line():
    game = ford("add Thug count=15 hp=8", "add Imp count=3 hp=2 waiting=yes")
    assert game.history.step(2).log[0].text == "Thug 1 and 14 more joined the fight."
    assert "Imp 1, Imp 2 and Imp 3: waiting to be called in." in game.log


def test_a_round_of_battle_leaves_foes_surprised_until_their_place():
    game = ford("surprise side:foes", "auto battle")
    assert game.now == (1, "Ada") and game["Chief"].must_skip_turn
    assert game.turns(2) == ["Bo", "Ada"] and not game["Chief"].conditions


def test_what_happens_to_many_copies_is_logged_once():
    game = ford("add Thug count=20 hp=8 initiative_roll=1", "surprise Thug*", *["next"] * 4)
    assert [entry.text for entry in game.history.step(3).log] == [
        "Thug 1 and 19 more: surprised (-1 on rolls, cannot act, 1 turn)."
    ]
    assert game.log.count("lost the turn") == game.log.count("no longer surprised") == 1


def test_an_edit_to_a_series_is_logged_once():
    game = ford("add Thug count=20 hp=8", "set Thug* front=4")
    assert [it.text for it in game.history.step(3).log] == [
        "Change to Thug 1 and 19 more: a front of 4."
    ]


@pytest.mark.parametrize("seed", range(4))
def test_each_copy_rolls_its_own_hit_points_even_if_the_first_two_are_equal(seed):
    game = ford("add Thug count=40 hp=1d2", "next", seed=seed).do("amend 2 side=foes")
    assert {who.hp for who in game.fight.find_all("Thug*")[2:]} == {1, 2}
