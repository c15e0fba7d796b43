"""Files that a release wrote. They are never regenerated: a new format gets a new folder."""

import json
import shutil
from pathlib import Path

import pytest

from tracker.campaign.folder import FORMAT, Campaign, parse_main_file
from tracker.storage import fight_loading

STORED = sorted(Path(__file__).parent.glob("[0-9]/*.toml"))


@pytest.mark.parametrize("stored", STORED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_stored_file_still_opens_whole(stored, tmp_path, tracker):
    path = Path(shutil.copy(stored, tmp_path))
    then = json.loads(stored.with_suffix(".json").read_text("utf-8"))
    now = json.loads(tracker("status", path, "--json")[1])
    for old, new in zip(then.pop("combatants"), now["combatants"], strict=True):
        assert old.items() <= new.items()
    assert then.items() <= now.items()
    saved = fight_loading.load(path)
    assert not saved.has_unsaved_correction
    script = "undo\n" * saved.history.cursor + "redo\n" * len(saved.history.events) + "rest"
    assert tracker("run", path, script=script)[0] == 0


def test_a_format_1_save_rerolls_plays_on_and_says_what_it_cannot_amend(tmp_path, tracker):
    path = shutil.copy(Path(__file__).parent / "1/broken-moon-save.toml", tmp_path)
    steps = fight_loading.load(Path(path)).history.cursor
    script = f"reroll\nnote a\nnote b\namend {steps + 1} drop\namend 1 drop"
    status, out, err = tracker("run", path, script=script)
    assert "Rerolled" in out and "Corrected step" in out
    assert status == 2 and "format 1, which did not keep its dice" in err


@pytest.mark.parametrize("name", ["campaign-1", "campaign-1-eventful", "campaign-2"])
def test_a_stored_campaign_still_opens_whole(name, tmp_path, tracker):
    stored = Path(__file__).parent / name
    folder = shutil.copytree(stored, tmp_path / "campaign")
    then = json.loads(stored.with_suffix(".json").read_text("utf-8"))["combatants"]

    def is_whole():
        now = json.loads(tracker("status", folder, "--json")[1])["combatants"]
        assert tracker("check", folder)[::2] == (0, "")
        return all(old.items() <= new.items() for old, new in zip(then, now, strict=True))

    assert is_whole()
    assert "The Toll Bridge" in tracker("log", folder, "--players")[1]
    flats = folder / "encounters/3-the-salt-flats.toml"
    assert "Grey" in tracker("run", flats, script="start\nend")[1]
    assert is_whole() and parse_main_file(folder)["campaign_format"] == FORMAT


def test_a_correction_to_a_fight_of_format_1_finds_those_who_were_renamed(tmp_path, tracker):
    folder = shutil.copytree(Path(__file__).parent / "campaign-1-eventful", tmp_path / "campaign")
    tracker("run", folder, script='rename "Maren Vale" Garrick2\nrename Garrick Maren')
    assert (
        tracker("run", folder / "chapters/0002-1-the-toll-bridge.toml", script="amend 2 n=3")[0]
        == 0
    )
    assert [who.hp for who in Campaign(folder).cast][:2] == [24, 28]
    assert tracker("check", folder)[::2] == (0, "")


def test_a_stored_hero_gains_none_of_the_newer_defaults(tmp_path, tracker):
    """Version 1.1.0 stored Hob with no kinds, pool or experience, and 9 dice of initiative."""
    folder = shutil.copytree(Path(__file__).parent / "campaign-1-sparse", tmp_path / "campaign")
    (rats := tmp_path / "rats.toml").write_text('[[combatant]]\nname = "Rat"\ncount = 3')
    assert tracker("run", rats, "--campaign", folder, script="start\nend")[0] == 0
    hob = Campaign(folder).cast.find("Hob")
    assert {trait.kind for trait in hob.traits} == {"other"} and hob.initiative == "9"
    assert (hob.hp, hob.max_magic, hob.resist_magic, hob.experience) == (17, 0, 0, 0)
