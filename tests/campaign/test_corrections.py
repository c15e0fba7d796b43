"""A correction to a past fight reaches the cast."""

import pytest

from tests.games import CELLAR, DOCKS
from tracker.campaign import writing
from tracker.campaign.folder import Campaign
from tracker.storage import fight_loading


def correct(weekly, tracker, *lines, number=2):
    status, _, err = tracker("run", weekly.chapter(number), script="\n".join(lines))
    assert status == 0, err
    assert tracker("check", weekly.folder)[::2] == (0, "")
    return err


def member(weekly, name):
    return Campaign(weekly.folder).cast.find(name)


def test_a_blow_of_81_is_corrected_to_18_as_one_step_that_can_be_undone(weekly, tracker):
    weekly.run("start", "damage Ada 81", "end", file="ford")
    weekly.run("start", "damage Bo 2", "end", file="lair")
    assert "Ada -51 → 12, and is wounded" in correct(weekly, tracker, "amend 2 n=18")
    assert (weekly.cast["Ada"]["hp"], weekly.cast["Ada"]["status"]) == (12, "wounded")
    assert "Corrected, from The Ford" in tracker("log", weekly.folder)[1]
    assert weekly.run("undo")["Ada"]["hp"] == -51
    assert weekly.run("redo")["Ada"]["hp"] == 12
    assert weekly.run(file="ford")["Ada"]["hp"] == 12


def test_a_correction_is_applied_as_a_difference_so_later_changes_are_kept(weekly, tracker):
    weekly.run("damage Ada 9", "end", file="ford")
    weekly.run("rename Ada Adele", "damage Adele 4", "award")
    correct(weekly, tracker, "amend 1 n=2")
    assert (weekly.cast["Adele"]["hp"], weekly.cast["Adele"]["experience"]) == (24, 2)


def test_undoing_the_correction_takes_back_exactly_what_it_did(weekly, tracker):
    weekly.run("damage Ada 9", "end", file="ford")
    weekly.run("heal Ada 7")
    correct(weekly, tracker, "amend 1 n=2")
    assert weekly.cast["Ada"]["hp"] == 30
    correct(weekly, tracker, "undo")
    assert weekly.cast["Ada"]["hp"] == 28


def test_a_fight_in_progress_goes_on_and_the_revived_can_join_it(weekly, tracker):
    weekly.run("damage Ada 81", "damage Bo 3", "end", file="ford")
    assert "Ada" not in weekly.run("start", "damage Bo 1", "damage Imp 1", file="lair")
    correct(weekly, tracker, "amend 1 n=18", "amend 2 n=5")
    assert Campaign(weekly.folder).fight_in_progress
    correct(weekly, tracker, "amend 2 n=2", number=4)  # which plays the corrections again
    assert [who["hp"] for who in weekly.cast.values()] == [12, 13]
    assert "Ada" not in tracker("status", weekly.chapter(4), "--players")[1]
    correct(weekly, tracker, "join cast Ada", "damage Ada 1", number=4)
    assert [who["hp"] for who in weekly.cast.values()] == [11, 13]


def test_loot_is_followed_to_whoever_has_it_now(weekly, tracker):
    weekly.run("add Cy hp=9 player=true")
    weekly.run("give Chief Bo axe", "end", file="ford")
    weekly.run("give Bo Ada axe")
    correct(weekly, tracker, "amend 1 to=Cy")
    cast = Campaign(weekly.folder).cast
    assert [who.name for who in cast if "Axe" in cast.system.belongings(who)] == ["Cy"]


def test_an_amendment_before_a_correction_doubles_no_loot(weekly, tracker):
    weekly.run("add Cy hp=9 player=true", "set Ada equipment=map")
    weekly.run("give Ada Bo map", "end", file="ford")
    weekly.run("give Bo Cy map")
    correct(weekly, tracker, "amend 1 drop")
    weekly.run("amend 1 drop")
    assert [who.name for who in Campaign(weekly.folder).cast if who.equipment] == ["Ada"]


@pytest.mark.parametrize("amendment, left", [("amend 1 n=5", 13), ("amend 2 drop", 17)])
def test_a_correction_hides_no_amendment_to_someone_who_left(weekly, tracker, amendment, left):
    weekly.run("damage Bo 8", "end", file="ford")
    weekly.run("damage Bo 1", "remove Bo", file="lair")
    correct(weekly, tracker, "amend 1 n=2")
    correct(weekly, tracker, amendment, number=4)
    assert weekly.cast["Bo"]["hp"] == left
    if "drop" in amendment:
        correct(weekly, tracker, "damage Bo 1", number=4)
        assert weekly.cast["Bo"]["hp"] == left - 1


@pytest.mark.parametrize("lines, holder", [((), "Ada"), (['remove "Imp 2"'], "Imp")])
def test_loot_with_a_part_of_a_group_is_not_doubled(weekly, tracker, lines, holder):
    weekly.run(
        "add Imp count=5", "set Ada equipment=map", "give Ada Imp map", "set Ada absent=true"
    )
    weekly.run("split Imp 1", 'give Imp "Imp 2" map', *lines, file="lair")
    correct(weekly, tracker, "amend 3 drop", number=1)
    assert [who.name for who in Campaign(weekly.folder).cast if who.equipment] == [holder]


def test_a_correction_can_add_a_member_and_never_deletes_one(weekly, tracker):
    weekly.run("damage Chief 4", "end", file="ford")
    weekly.run("rest")
    correct(weekly, tracker, "set Chief recurs=true")
    assert weekly.run("damage Chief 1")["Chief"]["hp"] == 19
    correct(weekly, tracker, "undo")
    assert member(weekly, "Chief").retired
    correct(weekly, tracker, "redo")
    assert (member(weekly, "Chief").retired, member(weekly, "Chief").hp) == (False, 19)


@pytest.mark.parametrize("later", [False, True])
def test_a_hand_edit_counts_once(weekly, tracker, later):
    weekly.run("damage Ada 9", "end", file="ford")
    if later:
        weekly.run("damage Ada 1")
    path = weekly.chapter(2)
    path.write_text(path.read_text().replace("hp = 21", "hp = 25", 1))
    assert fight_loading.load(path).has_unsaved_correction
    if not later:
        weekly.run("damage Ada 1")
    for _ in range(2):
        correct(weekly, tracker)
        assert weekly.cast["Ada"]["hp"] == 24


def test_a_correction_between_fights_reaches_the_absent_once(weekly, tracker):
    weekly.run("damage Bo 8", "set Bo absent=true")
    weekly.run("start", file="ford")
    correct(weekly, tracker, "amend 1 n=3", number=1)
    assert weekly.cast["Bo"]["hp"] == 17


@pytest.mark.parametrize("text", [DOCKS, CELLAR], ids=["vnv", "plug-in"])
def test_the_cast_ends_as_if_the_right_number_had_been_typed(tracker, tmp_path, install, text):
    install()
    (foes := tmp_path / "foes.toml").write_text(text)
    hero = next(who.name for who in fight_loading.load(foes).history.fight if who.player)

    def play(folder, amount):
        tracker("campaign", folder, "--party", foes)
        for line in (f'damage "{hero}" {amount}', "note later"):
            assert tracker("run", foes, "--campaign", folder, script=f"{line}\nend")[0] == 0
        return folder

    wrong, right = play(tmp_path / "wrong", 200), play(tmp_path / "right", 2)
    assert tracker("run", wrong / "chapters/0002-foes.toml", script="amend 1 n=2")[0] == 0
    assert Campaign(wrong).cast.combatants == Campaign(right).cast.combatants


def test_an_undo_in_the_past_promises_nothing_that_the_cast_has_had_already(weekly, tracker):
    weekly.run("damage Ada 9", "end", file="ford")
    weekly.run("damage Bo 1")
    correct(weekly, tracker, "amend 1 n=2")
    weekly.run("undo")
    campaign = Campaign(weekly.folder)
    [chapter] = (it for it in campaign.chapters if it.is_fight)
    with writing.resume(campaign.path(chapter)) as past:
        assert past.preview(past.play.parse("undo")) == ""


def test_a_correction_is_undone_in_a_fight_in_progress_and_in_the_past_at_once(weekly, tracker):
    weekly.run("damage Ada 9", "end", file="ford")
    weekly.run("start", file="lair")
    correct(weekly, tracker, "amend 1 n=2")
    campaign = Campaign(weekly.folder)
    change = campaign.load(campaign.fight_in_progress).history.events[-1].corrects
    assert writing.follow_in_the_past(weekly.folder, change, backwards=True).startswith("Undid")
    assert weekly.cast["Ada"]["hp"] == 21
    correct(weekly, tracker, "damage Ada 1")
    assert writing.follow_in_the_past(weekly.folder, change, backwards=False) == ""


def test_days_pass_for_the_absent_but_a_rest_does_not(weekly):
    weekly.run("damage Ada 9", "set Ada absent=true", "rest")
    assert member(weekly, "Ada").hp == 21
    weekly.run("day 30")
    assert member(weekly, "Ada").hp == 30
