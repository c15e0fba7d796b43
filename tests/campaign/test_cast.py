import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.games import DOCKS, LAIR
from tracker.campaign import writing
from tracker.campaign.folder import Campaign
from tracker.storage import locations

ROOT, TRACKER = Path(__file__).parents[2], (sys.executable, "-m", "tracker")


def test_wounds_loot_and_names_travel_and_nothing_temporary_does(weekly, tracker):
    weekly.run(
        "damage Ada 9",
        "rename Ada Adele",
        "give Chief Bo axe",
        "start",
        "inflict Bo dominated",
        "condition Bo cursed",
        "inflict Adele burning",
        "set Adele side=traitors",
        "flee Adele",
        file="ford",
    )
    ada, bo = weekly.cast.values()
    assert (ada["name"], ada["hp"], ada["side"], ada["status"], ada["conditions"]) == (
        "Adele",
        21,
        "heroes",
        "ok",
        [],
    )
    assert (bo["side"], bo["conditions"]) == ("heroes", ["cursed"])
    again = weekly.run("attack Bo Rat weapon=axe", file="ford")
    assert list(again) == ["Adele", "Bo", "Chief", "Rat"] and again["Adele"]["hp"] == 21


def test_two_heroes_can_swap_names(weekly):
    weekly.run("damage Ada 3", "rename Ada X", "rename Bo Ada", "rename X Bo", file="ford")
    assert {name: who["hp"] for name, who in weekly.cast.items()} == {"Bo": 27, "Ada": 20}


def test_a_villain_comes_only_where_named_and_a_former_name_needs_from(weekly, tmp_path):
    weekly.run("add Wizard hp=40", "rename Wizard Zarn")
    assert weekly.run(file="lair")["Wizard"]["hp"] == 5
    (tmp_path / "lair.toml").write_text(LAIR.replace('name = "Wizard"', 'from = "Wizard"'))
    assert "Zarn" not in weekly.run("note nothing", file="ford")
    lair = weekly.run("damage Zarn 12", "rename Zarn Zarn the Grey", file="lair")
    assert lair["Zarn the Grey"]["hidden"] and "Wizard" not in lair
    assert "hidden" not in weekly.cast["Zarn the Grey"]
    assert weekly.run(file="lair")["Zarn the Grey"]["hp"] == 28


def test_a_foe_who_recurs_and_a_new_hero_join_the_cast(weekly):
    weekly.run(
        "set Chief recurs=true",
        "damage Chief 4",
        "add Cy hp=9 player=true",
        "remove Bo",
        file="ford",
    )
    cast = weekly.cast
    assert list(cast) == ["Ada", "Bo", "Chief", "Cy"]
    assert (cast["Chief"]["hp"], cast["Cy"]["side"]) == (20, "heroes")


def test_the_absent_keep_their_state_and_can_join_late(weekly):
    weekly.run("damage Bo 8", "set Bo absent=true", "rest", "award")
    assert (weekly.cast["Bo"]["hp"], weekly.cast["Bo"]["experience"]) == (12, 1)
    assert list(weekly.run("note alone", file="ford")) == ["Ada", "Chief", "Rat"]
    assert weekly.run("start", "join cast Bo", "damage Bo 2", file="lair")["Bo"]["hp"] == 10
    assert "Ada" not in weekly.run("note his turn", file="ford", options=["--absent", "ada"])
    assert {name: who["hp"] for name, who in weekly.cast.items()} == {"Ada": 30, "Bo": 10}


def test_a_stranger_with_an_absent_heros_name_replaces_nobody(weekly):
    weekly.run("add Bo hp=3 player=true", file="lair", options=["--absent", "Bo"])
    assert {name: who["hp"] for name, who in weekly.cast.items()} == {
        "Ada": 30,
        "Bo": 20,
        "Bo 2": 3,
    }


def test_a_group_with_a_members_name_does_not_stand_for_that_member(weekly, tmp_path):
    weekly.run("add Imp hp=40")
    assert weekly.run("damage Imp 1", file="lair")["Imp"]["count"] == 3
    assert weekly.cast["Imp"]["hp"] == 40


def test_a_late_hero_joins_though_a_foe_has_their_name(weekly):
    weekly.run("damage Bo 8", "set Bo absent=true")
    lair = weekly.run("add Bo hp=3", "start", "join cast Bo", file="lair")
    assert (lair["Bo"]["hp"], lair["Bo 2"]["hp"]) == (12, 3) and list(weekly.cast) == ["Ada", "Bo"]


def test_someone_who_comes_back_follows_an_amendment(weekly):
    lines = "damage Bo 8", "remove Bo", "join cast Bo", "amend 1 n=3"
    assert weekly.run(*lines, file="lair")["Bo"]["hp"] == weekly.cast["Bo"]["hp"] == 17


@pytest.mark.parametrize("line", ["damage Wizard 99", "set Wizard retired=true"])
def test_the_dead_and_the_retired_stay_in_the_cast_and_come_to_no_fight(weekly, tracker, line):
    weekly.run("add Wizard hp=40", line, line.replace("Wizard", "Bo"))
    status, _, err = tracker(
        "run",
        weekly.folder.parent / "lair.toml",
        "--campaign",
        weekly.folder,
        script="join cast Bo",
    )
    assert status == 2 and "and does not come" in err and "force" in err
    assert list(weekly.run("start", "end", file="lair")) == ["Ada", "Imp"]
    assert list(weekly.cast) == ["Ada", "Bo", "Wizard"]


def test_a_foe_who_stays_joins_the_party_and_a_hero_who_leaves_comes_only_when_named(weekly):
    weekly.run("set Chief side=heroes", "set Bo side=foes", "end stay=Chief leave=Bo", file="ford")
    assert {name: who["side"] for name, who in weekly.cast.items()} == {
        "Ada": "heroes",
        "Bo": "foes",
        "Chief": "heroes",
    }
    assert list(weekly.run(file="lair")) == ["Ada", "Chief", "Wizard", "Imp"]


def test_a_promoted_member_of_a_group_is_not_lost(weekly):
    weekly.run("add Imp count=5")
    weekly.run(
        "promote Imp Nix hp=6", "split Imp 2", 'split "Imp 2" 1', 'remove "Imp 3"', file="lair"
    )
    assert (weekly.cast["Imp"]["count"], weekly.cast["Nix"]["hp"], len(weekly.cast)) == (4, 6, 4)


def test_a_member_is_carried_between_fights_without_being_read_again_as_keys(tracker, tmp_path):
    docks, up, city = tmp_path / "docks.toml", tmp_path / "up.toml", tmp_path / "city"
    docks.write_text(DOCKS)
    up.write_text(DOCKS + '[rules]\nbasic_hits_round = "up"')
    tracker("campaign", city, "--party", docks)
    script = "add Zip player=true weight=160 strength=15 endurance=18\nend"
    assert tracker("run", up, "--campaign", city, script=script)[0] == 0
    zip_ = Campaign(city).cast.find("Zip")
    assert tracker("run", docks, "--campaign", city, script="start\nend")[0] == 0
    assert Campaign(city).cast.find("Zip") == zip_


def test_a_villain_who_cannot_come_stays_in_a_prepared_file(weekly, tmp_path):
    weekly.run("add Wizard hp=40 absent=true", "add Dog hp=5 companion=true")
    text = writing.add_encounter(weekly.folder, "Lair", tmp_path / "lair.toml").read_text()
    assert 'from = "Wizard"\nhidden = true' in text and "Dog" not in text


def test_a_session_before_the_start_opens_the_new_evening(weekly, tracker):
    weekly.run("start", "end", file="ford")
    weekly.run("set Bo absent=true")
    weekly.run("session", "start", "end", file="lair")
    evening = tracker("log", weekly.folder, "--evening")[1]
    assert "The Lair" in evening and "The Ford" not in evening
    assert "Bo" in weekly.run(file="ford")


def test_training_takes_months_in_which_wounds_heal(weekly, tracker):
    script = "damage Ada 20\naward Ada dice=9\nimprove Ada Climber train"
    assert "Ada trains for 6 months" in tracker("run", weekly.folder, script=script)[1]
    assert weekly.cast["Ada"]["hp"] == 30


def test_a_fight_that_was_opened_and_never_played_does_not_count(weekly, tracker):
    weekly.run("damage Ada 9", "damage Ada 1", file="ford")
    weekly.run(file="lair")
    assert tracker("run", weekly.chapter(2), script="undo")[2] == ""
    assert weekly.cast["Ada"]["hp"] == 21


@pytest.mark.parametrize("number, left", [(2, 20), (3, 20), (4, 21)])
@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_text("?")])
def test_a_lost_chapter_is_named_and_the_rest_opens(weekly, tracker, number, left, harm):
    weekly.run("damage Ada 9", "rename Ada Adele", file="ford")
    weekly.run("damage Adele 1", file="lair")
    harm(lost := weekly.chapter(number))
    assert weekly.cast["Adele"]["hp"] == left and lost.name in weekly.warnings
    assert lost.name in tracker("log", weekly.folder)[1]
    assert tracker("check", weekly.folder)[0] == 2
    assert weekly.run("damage Adele 1")["Adele"]["hp"] == left - 1
    assert len(weekly.cast) == 2 and lost.name in weekly.warnings


def test_a_campaign_can_be_moved_and_is_never_created_over_another(weekly, tracker, tmp_path):
    weekly.run("damage Ada 9", file="ford")
    weekly.folder = Path(shutil.move(weekly.folder, tmp_path / "elsewhere"))
    assert "has a campaign already" in tracker("campaign", weekly.folder)[2]
    assert weekly.cast["Ada"]["hp"] == 21 and not weekly.warnings
    assert not any(str(tmp_path) in path.read_text() for path in weekly.folder.rglob("*.toml"))


def test_commands_and_files_that_do_not_suit_a_campaign_are_refused(weekly, tracker, tmp_path):
    (tmp_path / "docks.toml").write_text(DOCKS)
    assert "belongs to a fight" in tracker("run", weekly.folder, script="start")[2]
    assert (
        "Under the Broken Moon"
        in tracker("run", tmp_path / "docks.toml", "--campaign", weekly.folder)[2]
    )
    assert (
        "Did you mean `Ada`"
        in tracker("run", "duel", "--campaign", weekly.folder, "--absent", "Adda")[2]
    )
    assert "is no campaign" in tracker("run", "duel", "--campaign", tmp_path)[2]
    assert "never changed" in tracker("run", "salt-road", script="rest")[2]
    assert len(list(weekly.folder.glob("chapters/*"))) == 1


def test_the_players_chronicle_is_short_and_keeps_secrets(weekly, tracker):
    weekly.run(
        "start",
        "attack Ada Chief roll=20 defense=3",
        "note Zz",
        "give Chief Bo axe",
        "flee Rat",
        "end",
        file="ford",
    )
    weekly.run("award", "add Zzvillain hp=9", "award Zzvillain", "session", "day 2")
    weekly.run("start", "attack Ada Wizard roll=24 defense=2", file="lair")
    page = tracker("log", weekly.folder, "--players")[1]
    assert page.split("\n\n") == [
        "# weekly",
        "## Session 1",
        "### The Ford",
        "Ada and Bo met Chief and Rat (10).",
        "- Round 1: Ada felled Chief. Rat (10) fled.",
        "Victory after 1 round. Fell: Chief.",
        "- Bo got Axe from Chief.",
        "### Afterwards",
        "- Ada and Bo each gained 1 experience die.",
        "## Session 2",
        "### Beforehand",
        "- 2 days of rest.",
        "### The Lair",
        "Ada and Bo met Imp (3).",
        "Undecided after 1 round. Nobody fell.\n",
    ]
    assert "Note: Zz" in tracker("log", weekly.folder)[1]
    assert "The Ford" not in tracker("log", weekly.folder, "--evening")[1]


def test_the_sample_campaign_has_no_faults(tracker):
    assert tracker("check", "salt-road")[::2] == (0, "")
    assert "salt-road" in locations.samples()


PLAYER = """
import io, sys
from tracker.cli import main
folder, ford = sys.argv[1:]
while True:
    for where in ([ford, "--campaign", folder], [folder]):
        sys.stdin = io.TextIOWrapper(io.BytesIO(b"award Ada"))
        main(["run", *where])
"""


@pytest.mark.slow
def test_kill_9_between_and_in_fights_loses_nothing_and_a_second_writer_is_refused(
    weekly, tracker, tmp_path
):
    for pause in range(8):
        before = weekly.cast["Ada"]["experience"]
        command = [TRACKER[0], "-u", "-c", PLAYER, weekly.folder, tmp_path / "ford.toml"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT) as process:
            process.stdout.readline()
            time.sleep(0.017 * pause)
            process.kill()
            told = 1 + process.stdout.read().count("gained")
        assert weekly.cast["Ada"]["experience"] - before in (told, told + 1)
        assert not weekly.warnings
    command = [*TRACKER, "run", tmp_path / "ford.toml", "--campaign", weekly.folder]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=ROOT
    ) as first:
        first.stdin.write(b"note here\n")
        first.stdin.flush()
        first.stdout.readline()
        assert "open in another tracker" in tracker("run", weekly.folder, script="rest")[2]
        assert "open in another tracker" in tracker("run", weekly.chapter(2), script="rest")[2]


def test_soldiers_go_on_without_their_cover_and_the_party_takes_the_heroes(weekly, tmp_path):
    wall = 'conditions = [{ text = "on the wall", cover = 1, by = "Gate" }]'
    (tmp_path / "siege.toml").write_text(
        f"""combatant = [
          {{ name = "Gate", side = "heroes", object = true, hp = 9 }},
          {{ name = "Stand-in", player = true, hp = 9, {wall} }},
          {{ name = "Soldier", side = "allies", count = 30, companion = true, {wall} }},
          {{ name = "Raider", count = 99, front = 9, targets = "Soldier" }},
        ]"""
    )
    lines = "start", "damage Soldier 9 members=4"
    assert weekly.run(*lines, file="siege")["Ada"]["conditions"] == ["on the wall"]
    assert weekly.run("start", file="lair")["Soldier"] | {"side": ""} == {
        "name": "Soldier", "side": "", "status": "ok", "standing": 26, "count": 30, "conditions": []
    }  # fmt: skip
    fallen = weekly.run("damage Gate 9", file="siege")
    assert fallen["Ada"]["conditions"] == fallen["Soldier"]["conditions"] == []


@pytest.mark.parametrize("foes", ["10 soldiers, foes, bows", "10 soldiers with bows"])
def test_foes_who_share_a_name_with_the_partys_troops_are_not_those_troops(weekly, tmp_path, foes):
    weekly.run("add soldiers count=30 companion=yes", "add guards count=3 hp=12 companion=yes")
    (notes := tmp_path / "notes.txt").write_text(f"{foes}\n2 guards, 10 hp each")
    fight = Campaign(weekly.folder).load_encounter(notes, 0).fight
    sizes = [(who.side, who.life) for who in fight if not who.player]
    ours, theirs = [("heroes", it) for it in (30, 12, 12, 12)], [("foes", 10)] * 3
    assert sizes == ours + theirs


def test_the_partys_troops_can_be_prepared_as_traitors(weekly, tmp_path):
    weekly.run("add soldiers count=30 companion=yes", "damage soldiers 9")
    (file := tmp_path / "coup.toml").write_text('[[combatant]]\nfrom = "soldiers"\nside = "foes"')
    staged = Campaign(weekly.folder).load_encounter(file, 0)
    assert [(who.side, who.life) for who in staged.fight if not who.player] == [("foes", 29)]
    assert "is on the side of foes here" in staged.warnings[-1]
