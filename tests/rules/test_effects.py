"""Several at once, effects, tricks, morale, waves and loot, in both games."""

import re

import pytest

from tests.games import DOCKS, FORD, START, Game, ford
from tests.players import board, everything_shown, recap_of
from tracker.engine import runner
from tracker.forecast import simulation
from tracker.rules import odds
from tracker.storage import fight_loading, parties
from tracker.views.players import status

ROUND = ["next"] * 4


def docks(*lines, **options):
    return Game(DOCKS, "start Ace=5 Brute=5 Goon=1", *lines, **options)


def marks(who):
    return [each.text for each in who.conditions]


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("damage Ada,Chief,Ada 5", [25, 20, 19, 10, 9, 9]),
        ("damage side:heroes 6 armored armor=/4", [26, 18, 24, 10, 9, 9]),
        ("damage imp* 4", [30, 20, 24, 10, 5, 5]),
        ("damage Rat 9 members=3", [30, 20, 24, 7, 9, 9]),
        ("blast Bo Chief,Imp* roll=12 defense=9/10/12", [30, 20, 18, 10, 5, 9]),
    ],
)
def test_a_command_on_several_combatants_is_one_step(line, left):
    game = ford("add Imp hp=9 count=2")
    before = game.fight
    assert [who.life for who in game.do(line).fight] == left
    assert game.do("undo").fight == before


def test_a_selector_that_matches_nobody_is_refused():
    game = ford()
    game.refuses("damage side:elves 3", "no side called")
    game.refuses("damage Elf* 3", "no series")
    game.refuses("call side:foes", "Nobody in")
    game.refuses("inflict Ada burnt", "Did you mean `burning`")


def test_a_side_leaves_out_those_who_wait_and_a_whole_name_wins():
    game = ford("add Imp hp=9 waiting=true", 'add "Ada,Bo" hp=9', "damage side:foes 1")
    game.do('damage "Ada,Bo" 2')
    assert [game[name].hp for name in ("Imp", "Ada,Bo", "Ada")] == [9, 6, 30]


def test_each_of_a_groups_members_takes_its_own_blow_in_vnv():
    assert [each.hp for each in docks("damage Goon 2 members=2")["Goon"].members] == [3, 3]
    blasted = docks("blast Ace Goon 3 roll=2 damage=1 roll_with=0/0/0 knockout=99/99/99")
    assert [each.hp for each in blasted["Goon"].members] == [1, 1, 1]


def test_copies_can_share_one_initiative():
    for start in ("start Imp*=7", "start together"):
        game = Game(FORD, "add Imp hp=9 count=3", start)
        assert len({place.at for place in game.fight.order if place.who > 4}) == 1


@pytest.mark.parametrize(("game", "name"), [(ford, "Chief"), (docks, "Brute")])
def test_extra_hit_points_go_first_and_end_at_a_rest(game, name):
    game = game(f"heal {name} 5 extra", f"damage {name} 3")
    assert (game[name].max_hp - game[name].hp, game[name].extra_hp) == (0, 2)
    assert game.do("rest")[name].extra_hp == 0


def test_a_burn_hurts_as_each_turn_begins_and_ends_on_time():
    game = ford("condition Bo burning damage=3 turns=2", "next")
    assert game["Bo"].hp == 17 and "Bo to act: burning (3 damage, 2 turns)" in game.log
    game.do(*ROUND)
    assert (game["Bo"].hp, marks(game["Bo"])) == (14, ["burning"])
    assert marks(game.do("next")["Bo"]) == []


def test_in_vnv_each_phase_is_a_turn_and_a_die_is_two_points():
    game = docks("inflict Ace poisoned turns=2")
    assert game["Ace"].conditions[0].dice == -2
    while marks(game["Ace"]):
        game.do("next")
    assert game["Ace"].max_hp - game["Ace"].hp == 2


def test_a_lost_turn_is_passed_over_and_a_sleeper_wakes_at_any_damage():
    game = ford("inflict Bo stunned", "inflict Chief asleep", "next")
    assert (game.now, marks(game["Bo"])) == ((1, "Rat"), [])
    assert marks(game.do("damage Chief 1")["Chief"]) == []


def test_when_everyone_loses_every_turn_it_is_refused():
    ford("inflict side:heroes,side:foes asleep").refuses("next", "Nobody would get a turn")
    assert Game(FORD, "surprise side:heroes,side:foes", START).now == (2, "Ada")


def test_a_dominated_combatant_changes_sides_and_later_goes_back():
    game = ford("inflict Bo dominated by=Chief")
    assert game["Bo"].side == "foes"
    assert parties.party_of(game.fight)[1]["side"] == "heroes"
    assert game.do("next", *ROUND)["Bo"].side == "foes"
    assert game.do("next")["Bo"].side == "heroes"
    assert game.do("inflict Bo dominated", "set Bo conditions=")["Bo"].side == "heroes"


def test_a_secret_effect_shows_in_nothing_that_the_players_get():
    game = ford("condition Bo cursed secret=yes side=foes turns=1 damage=1", "next", "next")
    told = everything_shown(game)
    seen = status.as_json(board(game, 2))["combatants"][1]
    assert "cursed" not in told and (seen["side"], seen["conditions"]) == ("heroes", [])


def test_a_house_rule_can_add_an_effect():
    game = ford("inflict Bo fro", "next", rules="effects = { Frozen = { skip = true, turns = 1 } }")
    assert game.now == (1, "Chief")


GRAPPLE = "attack Ada Chief effect=grappled roll=15 defense=10"


def test_a_trick_does_half_the_damage_and_may_need_a_margin():
    for more, hp, held in (("", 17, True), ("harmless", 24, True), ("needs=6", 17, False)):
        chief = ford(f"{GRAPPLE} {more}")["Chief"]
        assert (chief.hp, marks(chief) == ["grappled"]) == (hp, held)
    brute = docks("attack Ace Brute effect=prone roll=3 damage=8 roll_with=0 knockout=99")["Brute"]
    assert (brute.max_hp - brute.hp, marks(brute)) == (5, ["prone"])


def test_the_exact_odds_count_a_trick():
    def of(line):
        game = ford()
        return odds.attack_odds(
            runner.opening_attacks(game.fight, game.session.play.parse(line))[0]
        )

    plain, trick = of("attack Ada Chief"), of("attack Ada Chief effect=prone")
    assert trick.hit == plain.hit == pytest.approx(trick.at_least(1))
    assert trick.mean_damage == pytest.approx(sum(n // 2 * p for n, p in plain.damage.items()))
    assert trick.at_least(4) == pytest.approx(sum(p for n, p in plain.damage.items() if n >= 12))


def test_a_hold_ends_at_an_escape_or_with_its_holder():
    assert marks(ford(GRAPPLE, "escape Chief roll=9 defense=9")["Chief"]) == ["grappled"]
    assert marks(ford(GRAPPLE, "escape Chief roll=10 defense=9")["Chief"]) == []
    assert marks(ford(GRAPPLE, "remove Ada")["Chief"]) == []
    assert marks(docks("inflict Brute grappled", "escape Brute roll=1")["Brute"]) == []


def test_an_effect_applies_only_to_the_members_who_were_hit():
    game = ford("blast Bo Rat 3 effect=burning roll=6 defense=5/5/9")
    assert [(who.standing, marks(who)) for who in game.fight if who.count] == [
        (8, []),
        (2, ["burning"]),
    ]


def test_a_disarmed_combatant_uses_another_weapon():
    game = ford("inflict Ada disarmed", "attack Ada Chief roll=12 defense=10")
    assert "with Crossbow" in game.log
    game.refuses("attack Ada Chief weapon=Sword", "cannot use Sword")


def test_bracing_uses_the_action_and_helps_for_the_round():
    game = ford("brace Ada", "attack Chief Ada roll=5 defense=1,2,3,3,4")
    assert "bonus die: braced" in game.log and not game["Ada"].actions_left
    assert not game.do(*ROUND)["Ada"].braced
    assert "-2 braced" in docks("brace Ace", "attack Brute Ace").log


def test_ganging_up_starts_when_attackers_outnumber_the_defenders_dice():
    game = ford(
        "set Bo hp=900", "swarm Rat Bo count=5 defense=9/9/9/9/9", rules="ganging_up = true"
    )
    assert ["ganging up" in line for line in game.log.split("\n") if "→" in line] == [False] * 3 + [
        True
    ] * 2
    assert "ganging up" not in ford("swarm Rat Bo").log


def test_a_group_breaks_or_partly_runs_away():
    assert ford("set Rat breaks_at=8", "damage Rat 9")["Rat"].status == "ok"
    assert ford("set Rat breaks_at=8", "damage Rat 9 members=2")["Rat"].status == "fled"
    assert (rats := ford("flee Rat 4")["Rat"]).standing == rats.count == 6


def test_nobody_has_won_while_a_wave_is_due_and_a_hazard_delays_nothing():
    game = ford("add Wave count=2 arrives=3", "add Flood hazard=true", "remove Chief,Rat")
    assert game.fight.is_contested()
    assert "One side is left standing: heroes" in game.do("auto").log
    assert game.fight.round >= 3 and game["Flood"].hp == 1


def test_the_forecast_counts_a_wave_and_a_burn():
    def heroes_win(*lines):
        *_, found = simulation.run(ford("remove Rat", *lines).fight, 40, 1)
        return found.share(found.results.wins["heroes"])

    assert heroes_win("set Chief hp=1", "add Giant hp=900 attack=9 factor=9 arrives=3") == 0
    assert heroes_win("set Chief hp=900 attack=9", "condition Chief lit damage=900") == 1


def test_loot_changes_hands():
    game = ford('set Chief equipment="key, rope" armor=1', "give Chief Bo axe", "give Chief Bo key")
    assert ([it.name for it in game["Bo"].weapons][-1], game["Bo"].equipment) == ("Axe", "key")
    assert (game["Chief"].weapons, game["Chief"].equipment) == ((), "rope")
    game.do("give Chief Bo armor")
    assert (str(game["Bo"].armor), str(game["Chief"].armor)) == ("1", "1d6")
    assert docks("give Ace Brute Beam")["Brute"].weapons[0].name == "Beam"


def test_another_encounter_or_a_late_hero_joins_and_can_be_amended_without_its_file(tmp_path):
    (other := tmp_path / "other.toml").write_text(
        FORD.replace("Ada", "Eve") + '[[combatant]]\nfrom = "cable"'
    )
    game = ford(
        "damage Ada 1", f'join "{other}"', f'join "{other}" Eve', path=tmp_path / "save.toml"
    )
    names = [who.name for who in game.fight][4:]
    assert names == ["Chief 2", "Rat 2", "Cable Rat", "Eve"]
    other.unlink()
    assert [who.name for who in game.do("amend 2 n=2").fight][4:] == names
    assert fight_loading.load(tmp_path / "save.toml").history.fight == game.fight


def test_only_those_named_rest():
    game = ford("damage Ada,Chief 10", "rest side:heroes")
    assert (game["Ada"].hp, game["Chief"].hp) == (25, 14)


def test_quick_resolve_counts_a_burn_once():
    game = ford(
        "remove Rat",
        "set Chief hp=900",
        "condition Chief burning damage=100",
        "auto rounds=2 tactics=random",
    )
    struck = re.search(r"Chief took (\d+) damage( \(.*\))?\.", game.log)
    assert game.log.count("Chief took 100 damage, burning") == 2
    assert int(struck[1]) == 900 - 200 - game["Chief"].hp


def test_the_recap_counts_the_mooks_who_ran():
    game = ford("set Rat count=27", "set Rat standing=13", "flee Rat 5", "flee Rat 2")
    told = " ".join(recap_of(game))
    assert "Fell: Rat (14 of 27). 7 of Rat ran away." in told


def test_a_hazard_has_one_turn_a_round_where_others_have_several():
    game = Game(DOCKS, "add Flood hazard=true", "start Flood=10")
    assert [place.at for place in game.fight.order if place.who == game["Flood"].id] == [20]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("poisoned secret", ("poisoned", True)),
        ("poisoned, in secret", ("poisoned", True)),
        ("knows the secret", ("knows the secret", False)),
    ],
)
def test_a_condition_is_secret_without_the_brackets(words, expected):
    [condition] = ford(f'condition Ada "{words}"')["Ada"].conditions
    assert (condition.text, condition.secret) == expected


def test_an_amount_can_have_its_thousands_marked():
    assert ford("set Chief hp=2,500")["Chief"].max_hp == 2_500
