"""What an encounter's file keeps for its start: surprise, the party's cover, and a tuned chance."""

import pytest

from tests.games import Game
from tests.tui.seat import seated
from tracker.campaign import writing
from tracker.campaign.folder import Campaign
from tracker.forecast import eligibility, tuning
from tracker.model.refusal import Refusal
from tracker.rules.tactics import Policy
from tracker.storage import fight_loading, parties
from tracker.tui.screens.preparing import PreparingScreen

AMBUSH = """
tuned_for = "85%"
party_conditions = ["surprised"]
[[combatant]]
name = "Raider"
count = 6
"""
HERO = '[[combatant]]\nname = "Ada"\nhp = 20\nplayer = true\n'


def surprised(fight):
    return [who.name for who in fight if any(it.skip and it.turns for it in who.conditions)]


def test_the_word_surprised_in_a_file_costs_a_turn():
    game = Game(f'{HERO}[[combatant]]\nname = "Orc"\nhp = 9\nconditions = ["Surprised"]')
    game.do("start Orc=12 Ada=3")
    assert game.fight.acting.name == "Ada"


def test_party_conditions_go_to_the_files_own_heroes():
    fight = Game(AMBUSH + HERO).fight
    assert surprised(fight) == ["Ada"] and not fight.party_conditions and fight.tuned_for == 85


def test_party_conditions_wait_for_a_party(tmp_path):
    (path := tmp_path / "ambush.toml").write_text(AMBUSH)
    party = parties.party_of(Game(HERO).fight)
    assert surprised(parties.with_party(fight_loading.load(path), party).fight) == ["Ada"]


def test_a_tuned_chance_that_is_no_chance_is_refused():
    with pytest.raises(Refusal, match=r"tuned_for.*is not a chance"):
        Game(AMBUSH.replace("85%", "most"))


def test_a_tuned_chance_and_pins_do_not_slow_the_forecast():
    game = Game(AMBUSH + HERO)
    game.do("note A debt pin=yes")
    assert eligibility.ledger_class_for(game.fight, Policy(game.fight))


def test_the_heroes_keep_their_wall_when_an_encounter_is_lined_up(weekly, tmp_path):
    gate = '[[combatant]]\nname = "Gate"\nhp = 50\nobject = true\n'
    (path := tmp_path / "gate.toml").write_text(f'{gate}{HERO}conditions = ["covered by Gate"]')
    lined_up = writing.add_encounter(weekly.folder, "Siege", path)
    fight = Campaign(weekly.folder).load_encounter(lined_up).fight
    heroes = [who for who in fight if who.player]
    assert len(heroes) > 1
    assert all([it.source for it in who.conditions] == [fight.find("Gate").id] for who in heroes)


@pytest.mark.slow
async def test_an_ambush_is_prepared_and_says_when_it_is_out_of_tune(weekly):
    path = writing.add_encounter(weekly.folder, "Ambush")
    async with seated(PreparingScreen(weekly.folder, path)) as gm:
        await gm.press("+ '8 raiders with clubs' enter = ctrl+u 60% enter")
        await gm.finish_work()
        await gm.press("enter")
        assert "tuned for 60%" in gm.text
        await gm.press("ctrl+p surprise enter enter ctrl+p morale enter enter")
        await gm.finish_work()
        assert "tuned for 60%: = tunes it again" in gm.text
        await gm.press(":'surprise Ada' enter")
        assert "only for the whole party" in gm.text
        await gm.press("escape :'surprise side:heroes' enter =")
        assert "60%" in gm.row("Chance to win")
    fight = Campaign(weekly.folder).load_encounter(path).fight
    assert surprised(fight) == [who.name for who in fight] and fight.find("raiders").breaks_at
    assert fight.tuned_for == 60
    assert not surprised(Campaign(weekly.folder).cast) and "Ada" not in path.read_text()


def test_tuning_down_to_one_and_up_again_keeps_morale():
    game = Game(AMBUSH + HERO, "set Raider breaks_at=3")
    for count in (1, 8):
        game.session.do(tuning.command_for_value(game.fight, game["Raider"], "count", count))
    assert game["Raider"].breaks_at == 4


async def test_two_members_of_the_cast_can_recur_in_one_encounter(weekly):
    weekly.run("add Wiz hp=20", "add Ogre hp=10")
    path = writing.add_encounter(weekly.folder, "Both")
    async with seated(PreparingScreen(weekly.folder, path)) as gm:
        await gm.press("p enter p enter ctrl+p ladders enter 1 enter")
        assert "saved" in gm.rows[0]
    fight = Campaign(weekly.folder).load_encounter(path).fight
    assert fight.find("Wiz").member and fight.find("Ogre").front == 1
