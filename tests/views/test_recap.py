"""The moments that a recap must not leave out."""

import re

from tests.games import FORD, START, Game, ford
from tests.players import recap_of
from tracker.model.armies import losses_by_round
from tracker.views.gm import summary
from tracker.views.players.chronicle import merged_lines
from tracker.views.players.model import News


def recap(*lines):
    return " ".join(recap_of(ford(*lines))).replace("\u2068", "").replace("\u2069", "")


def test_a_death_is_not_told_as_a_mere_fall():
    assert "Bo was out of the game." in (told := recap("damage Bo 40"))
    assert told.endswith("Out of the game: Bo.")
    assert "out of the game" not in recap("damage Bo 20").lower()


def test_going_over_and_coming_back_are_told():
    assert "Chief changed sides." in recap("set Chief side=heroes")
    told = recap("inflict Ada dominated by=Chief", "clear Ada dominated")
    assert "and changed sides. Ada came back to their own side." in told


def test_all_of_a_wave_come_on_the_scene():
    wave = "add Guard count=15 hp=9 waiting=yes"
    assert "Guard (15) came on the scene." in recap(wave, "call Guard*")


def losses_told(told, name):
    rounds = re.findall(r"Round (\d+): (.*?)(?=Round \d+:|Undecided|Victory)", told)
    found = {int(n): sum(map(int, re.findall(rf"{name} \((\d+) of", it))) for n, it in rounds}
    return {round: fallen for round, fallen in found.items() if fallen}


def test_a_groups_losses_in_a_quick_resolve_are_told_in_their_own_rounds():
    lines = "set Rat count=40", "set side:heroes hp=900", "damage Chief 99", "auto rounds=9"
    game = ford(*lines)
    assert len(by_round := losses_by_round(game.history.fight, [game["Rat"]])) > 3
    assert losses_told(recap(*lines), "Rat") == by_round
    assert re.search(r"Since round 1: Rat \(hit by \d+ of \d+\): \d+ fell", game.log)


def test_a_line_about_one_round_does_not_say_since():
    assert "Since" not in ford("auto rounds=1").log


def test_small_kills_are_counted_however_much_else_happens():
    wizards = "add Wizard count=14 hp=9"
    kills = ["force attack Ada Rat roll=30 defense=2", "force attack Bo Rat roll=30 defense=2"]
    noise = [f'condition "Wizard {n}" "hexed {n} times"' for n in range(1, 15)]
    assert losses_told(told := recap(wizards, *kills, *kills, *noise), "Rat") == {1: 4}
    assert "felled Rat" not in told and "was hexed 14 times" in told


def test_a_side_that_goes_over_is_told_once():
    told = recap("add Hireling count=5 side=hired", "side hired with=heroes")
    assert told.count("changed sides") == 1


def test_neutrals_and_objects_are_not_among_those_who_meet():
    more = "add villagers count=9 side=neutral", "add Gate hp=9 object=yes side=heroes"
    opening = recap_of(Game(FORD, *more, START))[0]
    assert opening == "Ada and Bo met Chief and Rat (10). Villagers (9) stood by."


def test_harm_on_a_hazards_turn_is_told_once():
    game = Game(
        FORD, "add Flood hazard=true", START + " Flood=30", "damage Ada,Bo 3", "damage Bo 1"
    )
    assert recap_of(game)[1] == "Round 1: On the turn of Flood, Ada and Bo were hurt."


def test_the_gms_summary_counts_parts_and_copies_as_the_recap_does():
    game = ford("split Rat 3", "damage Rat 99", "add Guard count=4 hp=9", "damage Guard* 9")
    assert summary.in_brief(game.history.fight)[-1] == recap_of(game)[-1].split("round. ")[1]
    assert "Guard (4 of 4)" in summary.in_brief(game.history.fight)[-1]


def test_a_hero_who_is_down_after_a_correction_is_not_merely_hurt():
    told = recap("damage Bo 19", "flee side:foes", "damage Bo 5")
    assert "Fell: Bo." in told and "Hurt" not in told


def test_a_hero_comes_back_in_the_round_in_which_the_charm_ended():
    lasting = "set Rat count=40", "set side:heroes hp=900", "set Chief hp=900"
    told = recap(*lasting, "inflict Bo dominated by=Chief turns=2", "auto rounds=7")
    assert re.search(r"Round 2: [^:]*Bo came back", told)


def test_someone_who_falls_twice_in_a_round_is_not_counted_as_two():
    told = recap("damage Bo 20", "heal Bo 20", "damage Bo 20")
    assert "Bo fell. Bo got up again. Bo fell." in told


def test_someone_who_got_up_and_got_away_is_not_among_the_fallen():
    assert "Nobody fell." in recap("damage Chief 24", "heal Chief 9", "flee Chief")


def test_what_fell_earlier_in_a_round_is_not_told_again_after_a_quick_resolve():
    lines = "set Rat count=40", "set side:heroes hp=900", "damage Rat 9 members=9", "auto rounds=9"
    game = ford(*lines)
    assert losses_told(recap(*lines), "Rat") == losses_by_round(game.fight, [game["Rat"]])


def test_a_very_long_fight_has_only_some_of_its_rounds_told():
    lines = ["damage Rat 9", "next", "next", "next", "next"] * 20
    assert len(losses_told(recap("set Rat count=40", *lines), "Rat")) == 10


def test_copies_who_do_the_same_are_counted_in_a_chronicle():
    names = {n: f"Guard {n}" for n in (1, 2, 3)}
    lines = [News(f"{name} stayed.", about=(n,)) for n, name in names.items()]
    assert list(merged_lines(lines, names)) == ["Guard (3) each stayed."]


def test_copies_who_break_flee_once_and_after_the_falls():
    band = "remove Rat,Chief", "set side:heroes hp=900", "add Thug count=14 hp=30 breaks_at=half"
    told = recap(*band, "surprise Thug*", "damage Thug* 20", "auto")
    assert re.findall(r"Thug \(\d+\) fled\. \w+", told) == ["Thug (7) fled. Victory"]
    assert "Thug 1 was surprised" not in told
    assert "Thug (7) fled." in summary.in_brief(ford(*band, "auto").fight)


def test_a_condition_on_many_copies_is_told_of_them_all():
    assert "Thug (9) were surprised." in recap("add Thug count=9 hp=5", "surprise Thug*")


def test_one_copy_with_a_plural_name_is_not_taken_for_many():
    assert "Thugs (1) fell." in recap("add thugs count=20 hp=5", 'damage "thugs 20" 9')
