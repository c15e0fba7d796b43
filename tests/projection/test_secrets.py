"""Secrets, by example: in one fight, and through a campaign."""

import json
import re

import pytest

from tests.games import DOCKS, FORD, START, Game, ford
from tests.players import board, everything_shown, names, recap_of, told
from tests.tui.seat import seated
from tracker.campaign import writing
from tracker.projection.sources import LiveScene
from tracker.views.marks import Audience, row_marks

BITE = "bitten, turns at dawn"


def secrets(game, name="Ada"):
    return [(each.text, each.secret) for each in game[name].conditions]


@pytest.mark.parametrize(
    "line",
    ["note x", "set Chief hp_now=3", "damage Ada 3", "add Orc hp=9", "inflict Rat prone", "end"],
)
def test_a_fight_that_has_not_begun_shows_only_the_party(line):
    shown = everything_shown(Game(FORD, line))
    assert "Ada" in shown and not re.findall(r"\b(Chief|Rat|Orc|Ford)\b", shown)


@pytest.mark.parametrize("line", [START, "attack Chief Ada roll=3 defense=9", "damage Rat 1"])
def test_initiative_or_an_attack_begins_a_fight_and_undo_reverses_that(line):
    game = Game(FORD, "add Orc hp=9", "remove Orc", line)
    assert (sorted(names(game)), board(game).title) == (["Ada", "Bo", "Chief", "Rat"], "The Ford")
    assert "Orc" not in everything_shown(game) and names(game.do("undo")) == ["Ada", "Bo"]


def test_hidden_copies_get_the_last_numbers_and_the_gm_sees_what_each_is_called():
    game = Game(FORD, "add Guard count=3 hp=9", 'set "Guard 2" hidden=true', START)
    assert sorted(names(game))[3:5] == ["Guard 1", "Guard 2"]
    assert ("seen as Guard 2", "accent") in row_marks(game.fight, game["Guard 3"], Audience.GM)
    game.do('condition Ada "held by Guard 3"', 'damage "Guard 3" 1', 'reveal "Guard 2"')
    assert told(game)[-3:] == [
        "Ada is held by Guard 2.",
        "Guard 2 took damage.",
        "Guard 3 appeared.",
    ]


def test_the_only_copy_in_sight_has_no_number():
    game = ford(
        "add Assassin count=3 hp=9 hidden=true", 'reveal "Assassin 3"', 'reveal "Assassin 1"'
    )
    assert told(game)[-2:] == ["Assassin appeared.", "Assassin 2 appeared."]


def test_a_fall_to_a_secret_effect_is_told_without_its_cause():
    game = ford("inflict Bo burning secret=yes damage=20", "next")
    assert told(game)[1:] == [f"Bo{game['Bo'].status_phrase}."] and not game["Bo"].members_up


def test_with_no_secret_everyone_keeps_their_number():
    game = ford(
        "add Guard count=3 hp=9", 'remove "Guard 2"', "add Guard hp=9", 'add "Unit 731" hp=9'
    )
    game.do('rename "Guard 4" "Guard 2"', "split Rat 3")
    assert sorted(names(game)) == sorted(who.name for who in game.fight)


def test_copies_and_parts_behind_an_alias_are_numbered_and_keep_their_numbers():
    game = ford("add Doppelganger count=2 hp=9 alias=Guard", "add Doppelganger hp=9")
    game.do('duplicate "Doppelganger 1"', "set Rat alias=Monk", "split Rat 3")
    assert told(game)[-3:] == [
        "Guard 3 joined the fight.",
        "Guard 4 joined the fight.",
        "Monk split, and 3 went on as Monk 2.",
    ]
    assert "Doppelganger" not in everything_shown(game)
    assert told(game.do('reveal "Doppelganger 2"'))[-1] == "Guard 2 turned out to be Doppelganger."
    assert {"Guard 1", "Guard 3", "Guard 4"} < set(names(game))


def test_a_name_that_an_amendment_replaced_stays_secret():
    game = ford("add Lich hp=9 hidden=true", 'condition Ada "drained by the Lich"', "amend 2 drop")
    assert "Lich" not in everything_shown(game)


def test_making_a_condition_secret_removes_it_from_earlier_lines_permanently():
    game = ford("condition Ada possessed", "condition Ada possessed secret=yes")
    assert "possessed" not in everything_shown(game.do("condition Ada possessed rounds=3"))
    assert "possessed" not in everything_shown(game.do("clear Ada possessed"))


def test_a_later_secret_does_not_wipe_out_an_open_condition_of_the_same_name():
    game = ford("inflict Ada poisoned", "clear Ada poisoned", "inflict Ada poisoned secret=yes")
    assert told(game)[-2:] == ["Ada is poisoned.", "Ada is no longer poisoned."]


@pytest.mark.parametrize("line", ["reveal Ada", "condition Ada possessed secret=no"])
def test_the_gm_can_make_a_secret_condition_public(line):
    assert told(ford("condition Ada possessed secret=yes", line))[-1] == "Ada is possessed."


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        (f"{BITE}, prone", [(BITE, True), ("prone", False)]),
        ("bitten, turns at dusk", [("bitten", True), ("turns at dusk", True)]),
        (f"{BITE}, afraid (secret)", [(BITE, True), ("afraid", True)]),
    ],
)
def test_an_edit_keeps_a_condition_secret(typed, left):
    game = ford(f'condition Ada "{BITE}" secret=yes', f'set Ada conditions="{typed}"')
    assert secrets(game) == left


async def test_the_edit_form_marks_a_secret_condition_and_keeps_it_whole():
    game = ford(f'condition Ada "{BITE}" secret=yes')
    async with seated(game) as gm:
        await gm.press("e")
        assert f'"{BITE}" (secret)' in gm.text
        await gm.press("down end" + " left" * 10 + " '!' down 'prone' down 'a, b (secret)' enter")
    assert secrets(game) == [(f"{BITE}!", True), ("prone", False), ("a, b", True)]


@pytest.mark.parametrize("side", ["foes", "assassins"])
def test_someone_charmed_by_a_hidden_foe_is_shown_on_an_unknown_side(side):
    game = ford(f"add Shade hp=9 hidden=true side={side}", "inflict Ada dominated by=Shade")
    assert board(game).rows[0].side == "unknown" and "assassins" not in everything_shown(game)


def test_the_recap_of_a_secret_charm_is_that_of_a_plain_blow():
    lines = "attack Bo Ada roll=25 defense=5", "damage Chief 30", "damage Rat 9 members=10", "end"
    plain, charmed = ford("note x", *lines), ford("condition Bo x side=foes secret=yes", *lines)
    assert everything_shown(charmed) == everything_shown(plain)
    assert recap_of(charmed)[-1].startswith("Victory")


@pytest.mark.parametrize(("text", "hero"), [(FORD, "Ada"), (DOCKS, "Ace")], ids=["moon", "vnv"])
def test_the_players_always_see_their_own_characters(text, hero):
    game = Game(text, f"set {hero} hidden=true", f"start {hero}=40", f"damage {hero} 1")
    row = board(game).row(board(game).now)
    assert (row.name, row.most, told(game)[-1][:8]) == (hero, game[hero].max_hp, f"{hero} took")


class TestInACampaign:
    @pytest.fixture
    def play(self, weekly, tmp_path, tracker):
        def play(*lines, foes=None):
            """Returns all that the players can be given."""
            if foes:
                (tmp_path / "next.toml").write_text(f"combatant = [{foes}]")
            weekly.run(*lines, file=foes and "next")
            last = max(weekly.folder.glob("chapters/*.toml"))
            calls = (("status", "--players"), ("log", "--players"), ("log", "--html"))
            return "".join(
                tracker(call, path, option)[1]
                for path in (weekly.folder, last)
                for call, option in calls
            )

        return play

    ORSINO = '{name = "Orsino", alias = "Pilgrim", hp = 9, equipment = ["Orsino signet"]}'
    ORC = '{name = "Orc", hp = 9}'

    def test_loot_is_masked_until_its_owner_is_revealed(self, play):
        play("start", "give Orsino Ada Orsino", "end", foes=self.ORSINO)
        shown = play("start", "give Ada Bo Orsino", "end", foes=self.ORC)
        assert "Bo got Pilgrim signet from Ada" in shown and "Orsino" not in shown
        play("start", "reveal Orsino", "end", foes=self.ORSINO)
        assert "Ada got Orsino signet from Bo" in play("give Bo Ada Orsino")

    @pytest.mark.parametrize("how", ['alias = "Merchant"', "hidden = true"])
    def test_the_partys_belongings_do_not_link_two_disguises(self, play, how):
        first = self.ORSINO.replace("hp", "recurs = true, hp")
        play("start", "give Orsino Ada Orsino", "condition Ada cursed by Orsino", "end", foes=first)
        shown = play("start", "give Ada Bo Orsino", foes=f'{{from = "Orsino", {how}}}')
        assert "Bo got Pilgrim signet" in shown and "30/30, unhurt, cursed by Pilgrim" in shown
        assert not re.findall("by Merchant|Merchant signet|by something", shown)

    def test_a_secret_name_in_a_campaigns_title_is_masked(self, play, weekly):
        main = weekly.folder / "campaign.toml"
        main.write_text(main.read_text().replace('"weekly"', '"The Hunt for Vessary"'))
        shown = play("add Vessary hp=30 alias=Beggar")
        assert "# The campaign" in shown and "Vessary" not in shown and "Beggar" not in shown
        assert "# The Hunt for Vessary" in play("reveal Vessary")

    def test_a_new_disguise_is_not_given_away_by_what_the_players_knew(self, play):
        vessary = '{name = "Vessary", hp = 9, recurs = true}'
        play("start", 'condition Ada "cursed by Vessary"', "end", foes=vessary)
        play("set Vessary alias=Beggar")
        shown = play("start", "clear Ada cursed", foes='{from = "Vessary"}')
        assert "met Vessary" in shown and "met Beggar" in shown and "by Beggar" not in shown

    def test_a_correction_to_the_past_covers_later_fights(self, play, weekly, tracker):
        play("start", "end", foes=self.ORC.replace("Orc", "Zed"))
        assert "by Zed" in play("start", 'condition Ada "cursed by Zed"', foes=self.ORC)
        tracker("run", weekly.chapter(2), script="set Zed alias=Monk")
        assert "Zed" not in play("rest")

    def test_a_fight_that_was_only_opened_is_not_told(self, play):
        assert "Orc" not in play("note the mirror", foes=self.ORC)

    def test_masked_titles_are_numbered(self, play, weekly, tracker):
        for _ in range(2):
            shown = play("title Orsino's Folly", "start", "end", foes=self.ORSINO)
        assert "### The fight 1" in shown and "### The fight 2" in shown
        rows = json.loads(tracker("status", weekly.folder, "--players", "--json")[1])["combatants"]
        assert [row["name"] for row in rows] == ["Ada", "Bo"]

    def test_the_players_screens_show_the_party_between_fights(self, play, weekly):
        play("add Vessary hp=30")
        play("start", "damage Ada 4", "end", foes=self.ORC)
        sitting, _ = writing.open_between_fights(weekly.folder)
        with sitting:
            live = LiveScene(sitting.path)
            assert live.poll() and [it.figures for it in live.scene.board.rows] == [
                "26/30",
                "20/20",
            ]
            sitting.do(sitting.play.parse("damage Vessary 3"))
            assert not live.poll()
            sitting.do(sitting.play.parse("heal Ada 1"))
            assert live.poll() and live.scene.news[-1][0].text == "Ada healed 1. 27/30 left."


@pytest.mark.parametrize("words", ["cursed (secret)", '"cursed ( Secret )"', "cursed(secret)"])
def test_a_condition_marked_secret_in_its_words_is_secret(words):
    game = ford(f"condition Ada {words}")
    assert [(it.text, it.secret) for it in game["Ada"].conditions] == [("cursed", True)]
    assert "cursed" not in everything_shown(game)


def test_an_ambush_is_not_given_away_before_it_begins():
    game = Game(FORD, "surprise side:heroes")
    assert "surprised" not in everything_shown(game)
    game.do("start Ada=4 Bo=3 Chief=9 Rat=8")
    assert "surprised" in everything_shown(game)
