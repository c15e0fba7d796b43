"""Two game nights, from the keyboard."""

import errno
import os

import pytest

from tests.tui.seat import seated
from tracker.campaign import writing
from tracker.campaign.folder import Campaign
from tracker.storage import files, locations, recent
from tracker.tui.screens.campaign import CampaignScreen
from tracker.tui.screens.start import StartScreen


def salt_road():
    return writing.playable_folder(locations.locate("salt-road"))


def cast(folder):
    return {who.name: who for who in Campaign(folder).cast}


@pytest.mark.slow
async def test_a_campaign_is_started_and_prepared():
    async with seated(StartScreen()) as gm:
        await gm.press("C Weekly down down right down down ' ' enter")
        await gm.press("shrine")
        await gm.finish_work()
        await gm.press("enter")
        assert "CAMPAIGN  Weekly" in gm.rows[0]
        await gm.press("+ Wizard down down down 30 enter n Lair enter p enter h + '5 imps' enter")
        await gm.press("/a e Marian enter")
        assert "The cast belongs to the campaign" in gm.text
        await gm.press("escape s O duel")
        await gm.finish_work()
        await gm.press("enter K")
        assert gm.text.index("Duel on the") < gm.text.index("Lair")
    [folder] = recent.known_campaigns()
    assert list(cast(folder)) == ["Maren", "Ghurn", "Ash", "Wizard"]
    assert Campaign(folder).cast.tables["ganging_up"]
    lair = (folder / "encounters/lair.toml").read_text()
    assert 'from = "Wizard"\nhidden = true\n\n[[combatant]]\nname = "imps"' in lair
    assert "player" not in lair + (folder / "encounters/duel-on-the-cable-bridge.toml").read_text()


async def test_no_two_actions_share_a_key():
    async with seated(CampaignScreen.for_folder(salt_road())) as gm:
        for keys in ("", "e", "s enter"):
            await gm.press(keys)
            declared = (action.binding for action in gm.app.main_screen.actions.values())
            bound = [key for binding in declared for key in binding.key.split(",")]
            assert not gm.app.main_screen.key_faults()
            assert sorted(bound) == sorted(set(bound))


@pytest.mark.slow
async def test_an_evening_and_the_next_week():
    folder = salt_road()
    async with seated(CampaignScreen.for_folder(folder)) as gm:
        await gm.press("ad enter")
        assert "Tolliver" not in gm.text and "The Toll Bridge" in gm.rows[0]
        await gm.press("/a d9 enter")
        await gm.press("> enter")  # two keys
        assert (
            "The Glassworks" in gm.rows[0] and "19/27" not in gm.text and "18/27" in gm.row("Maren")
        )
        await gm.press(":start enter P enter enter")
        assert "20/20" in gm.row("Tolliver")
        await gm.press(":'damage Vessary 20' enter y <")
        assert "In progress" in gm.text
        await gm.press("A")
        assert "still in progress" in gm.text
        await gm.press("e enter Cp enter")
    recap = (locations.folder("exports") / "the-salt-road-recap.md").read_text()
    assert "Vessary fled" in recap and "Tolliver came on the scene" in recap
    async with seated(CampaignScreen.for_folder(recent.known_campaigns()[0])) as gm:
        await gm.press("S enter enter")
        assert "The Salt Flats" in gm.rows[0] and "8/28" in gm.row("Vessary")
    assert cast(folder)["Tolliver"].experience == 2


async def test_playing_on_from_a_replay_leaves_the_cast_alone():
    folder = salt_road()
    async with seated(CampaignScreen.for_folder(folder)) as gm:
        await gm.press("enter /a d9 enter >c up enter P")
        assert "does not touch the campaign's cast" in gm.text
        await gm.press("/a d1 enter")
    assert cast(folder)["Maren"].hp == 18


async def test_a_missing_fight_is_named_and_can_be_taken_off():
    folder = salt_road()
    async with seated(CampaignScreen.for_folder(folder)) as gm:
        await gm.press("enter /a d9 enter")
    next(folder.glob("chapters/0002*")).unlink()
    async with seated(CampaignScreen.for_folder(folder), (120, 30)) as gm:
        assert "0002-1-the-toll-bridge.toml is missing" in gm.text
        await gm.press("up x y")
        assert "missing" not in gm.text and "The Toll Bridge" in gm.text


async def test_a_fight_that_was_ended_by_mistake_goes_on_after_an_undo():
    folder = salt_road()
    async with seated(CampaignScreen.for_folder(folder)) as gm:
        await gm.press("enter /a d9 enter < a d e")
        assert cast(folder)["Tolliver"].absent
        await gm.press("u u")
        assert "left to undo is this fight's end" in gm.text
        await gm.press("y /a d1 enter")
        assert "PAST" not in gm.rows[0] and not gm.app.main_screen.history.fight.finished
    campaign = Campaign(folder)
    assert campaign.fight_in_progress and not campaign.warnings()
    assert cast(folder)["Maren"].hp == 17


async def test_going_on_to_the_next_fight_can_be_undone():
    folder = salt_road()
    async with seated(CampaignScreen.for_folder(folder)) as gm:
        await gm.press("enter /a d9 enter > enter /a d1 enter u u y")
        assert "The Toll Bridge" in gm.rows[0]
        await gm.press("/a d2 enter > enter")
        assert "The Glassworks" in gm.rows[0] and "16/27" in gm.row("Maren")


async def test_a_correction_to_a_past_fight_is_shown_before_it_reaches_the_cast():
    def hit_points_in_the_fight():
        campaign = Campaign(folder)
        [chapter] = (it for it in campaign.chapters if it.is_fight)
        return campaign.load(chapter).fight.find("Maren").hp

    folder = salt_road()
    async with seated(CampaignScreen.for_folder(folder), (120, 40)) as gm:
        await gm.press("enter /a d81 enter >c A enter up e :'amend 1 n=18' enter")
        assert "PAST" in gm.rows[0] and "Maren -54 → 9" in gm.text
        await gm.press("n")
        assert cast(folder)["Maren"].hp == -54
        await gm.press(":'amend 1 n=18' enter y <")
        assert "9/27" in gm.row("◆ Maren") and "Corrected, from The Toll Bridge" in gm.text
        await gm.press("/a d1 enter u u")
        assert "-54/27" in gm.row("◆ Maren") and "in the past and in the cast" in gm.text
        assert hit_points_in_the_fight() == -54
        await gm.press("U U")
        assert "8/27" in gm.row("◆ Maren") and hit_points_in_the_fight() == 9


@pytest.mark.parametrize("way_out", ["> c", ":end enter", "< A e"])
async def test_the_gm_is_asked_who_stays_with_the_party(way_out):
    folder = salt_road()
    async with seated(CampaignScreen.for_folder(folder)) as gm:
        await gm.press("enter :'set /e side=heroes' enter :'set Ghurn side=foes' enter")
        await gm.press(way_out)
        assert "Who stays with the party?" in gm.text and "Sefa [" not in gm.text
        await gm.press("' ' down ' ' enter")
    async with seated(CampaignScreen.for_folder(folder)) as gm:
        await gm.press("enter")
        assert "Raider Chief" in gm.text and "Ghurn" not in gm.text
    assert not cast(folder)["Ghurn"].player and not Campaign(folder).warnings()


@pytest.mark.parametrize("keys, left", [("enter", "13/27"), ("down enter", "25/27")])
@pytest.mark.parametrize("in_play", [False, True])
async def test_a_fork_shows_how_the_branches_differ_and_one_is_kept(keys, left, in_play):
    folder = salt_road()
    async with seated(CampaignScreen.for_folder(folder)) as gm:
        await gm.press("enter /a d2 enter")
        older = (path := gm.app.main_screen.session.path).read_bytes()
        await gm.press("/a d12 enter" if in_play else "/a d12 enter < b")
        path.with_stem(f"{path.stem} (conflicted copy)").write_bytes(older)
        os.utime(path.parent, ns=(0, 0))  # the clock may not have moved
        await gm.press("/a d1 enter" if in_play else "enter")
        assert "Maren 13/27 here, 25/27 there" in gm.text
        assert "Only here: Maren took 12 damage" in gm.text and "Only there" not in gm.text
        await gm.press(keys)
        assert "CAMPAIGN" in gm.rows[0] and left in gm.row("Maren")
    assert list(folder.glob("attic/*")) and not Campaign(folder).warnings()


async def test_a_fight_that_is_won_ends_without_a_question():
    folder = salt_road()
    async with seated(CampaignScreen.for_folder(folder)) as gm:
        await gm.press("enter :auto enter")
        await gm.finish_work()
        await gm.press("< a d")
    assert cast(folder)["Tolliver"].absent and not Campaign(folder).fight_in_progress


async def test_it_opens_on_previously_and_keeps_the_pins_in_view():
    folder = salt_road()
    async with seated(CampaignScreen.for_folder(folder)) as gm:
        assert "Previously" not in gm.text
        await gm.press("N 'We owe [b]Charon' down ' ' enter enter")
        await gm.press(":start enter :'flee side:foes' enter <")
    async with seated(CampaignScreen.for_folder(folder)) as gm:
        assert "Previously" in gm.rows[2] and "» We owe [b]Charon" in gm.rows[3]
        assert "The Toll Bridge: Heroes win after 1 round. Raider Chief fled." in gm.rows[4]
        await gm.press("r enter")
        assert "Pinned" in gm.rows[2] and "Heroes win" not in gm.text
        await gm.press("P")
        assert "Heroes win" in gm.text
        await gm.press("escape ctrl+p unpin enter enter")
        assert "Cast" in gm.rows[2]


async def test_a_rule_is_found_without_leaving_the_fight():
    async with seated(CampaignScreen.for_folder(salt_road())) as gm:
        await gm.press("enter ctrl+f 'two actions'")
        assert "With two actions in a round" in gm.text
        await gm.press("ctrl+u qov")  # these close other texts
        assert "The manual has no such word" in gm.text
        await gm.press("enter")
        assert not gm.modal and "The Toll Bridge" in gm.rows[0]


async def test_allies_who_are_left_can_stay_with_the_party():
    folder = salt_road()
    async with seated(CampaignScreen.for_folder(folder)) as gm:
        await gm.press("enter + '9 soldiers, allies' enter + '3 guards, hp 9, allies' enter")
        await gm.press("+ '2 mules, allies' enter :'set mules standing=0' enter")
        await gm.press(":'set soldiers standing=4' enter > c")
        assert gm.text.count("[ ]") == 2
        assert "4/9" in gm.row("soldiers [") and "3 up, 0 down" in gm.text
        await gm.press("' ' down ' ' enter")
    assert cast(folder)["soldiers"].standing == 4 and cast(folder)["guards 3"].companion


async def test_one_hero_after_another_is_added_as_a_hero():
    async with seated(CampaignScreen.for_folder(salt_road())) as gm:
        await gm.press("+ up right down 'Ada: 20 hp' enter + 'Bo: 20 hp' enter")
    assert cast(salt_road())["Bo"].player


async def test_a_note_is_pinned_without_ending_the_fight_in_progress():
    folder = salt_road()
    async with seated(CampaignScreen.for_folder(folder), (120, 40)) as gm:
        await gm.press("enter d 1 enter < N 'Owe the ferryman' down ' ' enter")
        assert "» Owe the ferryman" in gm.text and not gm.modal
    assert Campaign(folder).fight_in_progress


async def test_a_note_that_cannot_be_written_stays_in_its_form(monkeypatch):
    def fail(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    async with seated(CampaignScreen.for_folder(salt_road()), (120, 40)) as gm:
        await gm.press("enter d 1 enter < N 'Owe the ferryman'")
        with monkeypatch.context() as patch:
            patch.setattr(files, "write_atomically", fail)
            await gm.press("enter")
        assert "Mend" in gm.text and "Owe the ferryman" in gm.text and gm.modal
        await gm.press("enter")
        assert not gm.modal


async def test_the_form_for_days_includes_an_absent_hero():
    folder = salt_road()
    async with seated(CampaignScreen.for_folder(folder)) as gm:
        await gm.press("/a d9 enter a D30 enter")
    assert (cast(folder)["Maren"].hp, cast(folder)["Maren"].absent) == (27, True)


async def test_an_encounter_is_still_selected_after_it_was_edited():
    async with seated(CampaignScreen.for_folder(salt_road())) as gm:
        await gm.press("down e s")
        assert "Enter play The Glassworks" in gm.text
