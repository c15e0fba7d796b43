"""What phones are asked, and what their totals do to the GM's form."""

import json

import pytest

from tests.games import CELLAR, DOCKS, FORD, Game, ford
from tests.tui.phones import Table
from tests.tui.seat import seated
from tracker.campaign import writing
from tracker.model import limits

ADA_DEFENDS = "player 1 defense defense"


def chief_attacks(*lines):
    table = Table(ford("next", "next", *lines).session, "Ada", "Bo")
    table.open("attack", target="Ada")
    return table


def test_a_total_changes_nothing_until_the_gm_submits_and_can_be_amended():
    table = chief_attacks()
    before = table.session.fight
    assert (table.asks("Ada"), table.asks("Bo")) == ("Defend against Chief: Roll 4 dice.", "")
    table.send("Ada", 9)
    assert table.session.fight is before
    assert table.enter() == "attack Chief Ada weapon=Axe defense=9"
    table.session.do(table.session.play.parse("amend 4 defense=23"))
    assert table.session.fight[1].hp == 30


def test_a_phone_cannot_answer_for_another_hero_or_without_a_seat():
    table = chief_attacks()
    roll = table.view("Ada")["roll"]
    table.say("thief", "claim", name="Ada")
    for phone in ("Bo", "thief", "stranger"):
        assert "roll" not in table.send(phone, 9, roll)
    assert not table.form.text(ADA_DEFENDS)


def test_what_the_gm_typed_stays_and_emptying_it_asks_again():
    table = chief_attacks()
    roll = table.view("Ada")["roll"]
    table.send("Ada", 9)
    table.form.set(ADA_DEFENDS, "1")
    assert not table.asks("Ada")
    table.send("Ada", 12, roll)
    assert table.form.text(ADA_DEFENDS) == "1" and not table.form.is_as_sent(ADA_DEFENDS)
    table.form.set(ADA_DEFENDS, "")
    assert table.view("Ada")["sent"] == "12"
    table.form.set(ADA_DEFENDS, "")
    assert table.asks("Ada") and not table.form.text(ADA_DEFENDS)


def test_a_total_outlasts_a_cancelled_form_but_not_a_change_of_dice():
    table = chief_attacks()
    table.send("Ada", 9)
    table.open("attack", target="Ada")
    assert table.view("Ada")["sent"] == "9"
    table.form.set("def_bonus", "1")
    assert table.asks("Ada") == "Defend against Chief: Roll 4 dice and a bonus die."
    assert not table.form.text(ADA_DEFENDS)


def test_a_total_is_not_used_again_after_an_undo():
    table = chief_attacks()
    roll = table.view("Ada")["roll"]
    table.send("Ada", 9)
    table.enter()
    table.view("Ada")
    table.session.do(table.session.play.parse("undo"))
    table.open("attack", target="Ada")
    assert "9 was not used" in table.send("Ada", 9, roll)["notice"][0]
    assert table.asks("Ada") and not table.form.text(ADA_DEFENDS)


def test_a_player_can_take_a_total_back():
    table = chief_attacks()
    table.send("Ada", "", table.send("Ada", 9)["undo"])
    assert table.asks("Ada") and not table.form.text(ADA_DEFENDS)


def test_a_message_that_is_repeated_after_the_gms_enter_is_not_called_late():
    table = chief_attacks()
    message = {"id": "1", "roll": table.view("Ada")["roll"], "total": "20", "sure": ""}
    table.say("Ada", "total", **message)
    table.enter()
    assert not table.say("Ada", "total", **message)["notice"]


def test_checks_and_effects_are_asked_for_but_not_a_secret_effect():
    table = Table(ford("inflict Bo burning").session, "Ada", "Bo")
    table.open("check", name="Ada", trait="Climber")
    assert table.asks("Ada") == "Check: Roll 3 dice."
    table.open("next")
    assert table.asks("Bo") == "Burning: Roll 1d6."
    game = ford("condition Bo poisoned damage=1d6 secret=yes", "inflict Bo burning")
    table = Table(game.session, "Bo")
    assert len(table.open("next").lines) == 2 and table.asks("Bo") == "Burning: Roll 1d6."
    assert "task" not in table.send("Bo", 3)


def test_dice_that_a_secret_condition_changes_are_left_to_the_gm():
    assert not chief_attacks("condition Ada cursed penalty=1 secret=yes").asks("Ada")
    assert "a penalty die" in chief_attacks("condition Ada cursed penalty=1").asks("Ada")


def test_a_total_for_one_check_does_not_answer_another():
    table = Table(ford().session, "Bo")
    table.open("check", name="Bo", trait="Quick")
    table.send("Bo", 17)
    table.open("check", name="Bo", trait="Witch")
    assert table.asks("Bo") == "Check: Roll 3 dice."


def test_a_rename_changes_no_seat():
    table = Table((game := ford()).session, "Ada")
    table.say("thief", "claim", name="Ada")
    game.do("rename Ada Ida")
    standings = [table.say(it, "claim", name="Ida")["standing"] for it in ("thief", "Ada")]
    assert standings == ["waiting", "seated"]


def test_an_offer_lapses_when_the_gm_leaves_the_fight():
    table = Table(ford().session, "Ada")
    table.send("Ada", 17)
    table.session = None
    assert "moved on" in table.view("Ada")["notice"][0] and not table.phones.offer


def test_fourteen_mooks_fill_the_form_so_that_one_enter_applies_them():
    game = ford("set Rat count=14 attack=1", "next", "next", "next")
    table = Table(game.session, "Ada", "Bo")
    form = table.open("attack")
    for total in range(11, 18):
        table.send("Ada", total + 6)
        table.send("Bo", total)
    assert not form.enter_advances
    assert table.enter().endswith("defense=17/11/18/12/19/13/20/14/21/15/22/16/23/17")


def test_a_hidden_attacker_is_not_named():
    table = chief_attacks("set Chief hidden=true")
    table.open("attack", attacker="Chief", target="Ada")
    assert table.asks("Ada") == "Defend against something unseen: Roll 4 dice."
    assert "Chief" not in json.dumps(table.phones.views())


def test_vnv_asks_for_damage_after_a_hit_and_for_how_much_to_roll_with():
    table = Table(Game(DOCKS, "start Ace=30 Brute=20 Goon=5").session, "Ace")
    table.open("attack", target="Brute", weapon="Beam")
    assert table.asks("Ace") == "To hit against Brute: Roll 1d20."
    table.send("Ace", 1)
    assert table.asks("Ace") == "Damage against Brute: Roll 2d6."
    table.send("Ace", 2)
    assert table.enter().endswith("roll=1 damage=2")
    while table.session.fight.acting.name != "Brute":
        table.session.do(table.session.play.parse("next"))
    table.open("attack", attacker="Brute", target="Ace", **{"roll/0": "1", "damage/0": "6"})
    assert table.asks("Ace").startswith("Roll with the blow: The blow does")
    assert table.send("Ace", 99, sure="yes")["query"].question == "The most is 6."
    table.send("Ace", 3)
    assert "roll_with=3" in table.enter()


def test_a_plug_in_needs_nothing_for_phones(install):
    install()
    table = Table(Game(CELLAR, "start Wren=99").session, "Wren")
    assert table.view("Wren")["dice"] == "Roll 1d20."
    table.open("attack")
    assert table.send("Wren", 21)["query"].question == "21 is impossible on 1d20."
    table.send("Wren", 19)
    assert table.asks("Wren") == "Damage against Rat King: Roll 1d8+3."


@pytest.mark.parametrize("line", ["next", "undo", "attack Ada Chief roll=17"])
def test_an_offer_lapses_when_the_turn_or_the_attack_is_over(line):
    table = Table((game := ford()).session, "Ada")
    roll = table.view("Ada")["roll"]
    table.send("Ada", 17)
    game.do("note The bridge creaks", "undo")
    assert table.view("Ada")["offered"] == "Chief, Sword, 17"
    game.do(line)
    assert "moved on without your attack" in table.view("Ada")["notice"][0]
    table.send("Ada", 17, roll)
    assert not table.phones.offer


def test_a_verdict_stays_until_the_players_next_turn():
    table = Table((game := ford()).session, "Ada")
    table.send("Ada", 17)
    table.phones.accept_offer(as_offered=False)
    game.do("attack Ada Rat roll=17", "next")
    assert table.view("Ada")["notice"][0] == "Changed and accepted: Chief, Sword, 17."
    game.do("next", "next", "next")
    assert game.fight.acting.name == "Ada" and not table.view("Ada")["notice"]


def test_only_the_player_who_is_up_can_aim():
    table = Table(ford().session, "Ada", "Bo")
    assert "targets" not in table.say("Bo", "aim", target="Rat", weapon="Crossbow")
    assert table.view("Ada")["target"] == "Chief"


def test_a_seat_follows_its_hero_into_a_campaigns_next_fight(tmp_path):
    party, folder = Game(FORD).fight, tmp_path / "weekly"
    writing.create(folder, "Weekly", party.system.name, {}, party)
    (folder / "ford.toml").write_text('[[combatant]]\nname = "Rat"\ncount = 3')
    table = Table(ford().session, "Bo")
    with writing.begin_fight(folder, folder / "ford.toml", 1) as table.session:
        assert table.view("Bo")["standing"] == "seated"
        for line in ("rename Bo Bob", "end"):
            table.session.do(table.session.play.parse(line))
    with writing.begin_fight(folder, folder / "ford.toml", 1) as table.session:
        table.open("start")
        assert table.asks("Bo") == "Initiative: Roll 3 dice."


def test_strangers_cannot_push_a_seated_phone_out():
    table = Table(ford().session, "Ada")
    for number in range(2 * limits.PAGES):
        table.say(str(number), "claim", name="Ada")
    assert len(table.phones.seats.phones) == limits.PAGES
    assert table.view("Ada")["standing"] == "seated"


async def test_phones_are_off_until_the_gm_turns_them_on():
    async with seated(ford()) as gm:
        await gm.press("y")
        assert "Phones are off" in gm.text


def test_the_cursor_moves_on_to_the_player_who_has_to_call_out():
    table = Table(ford("next", "next", "next", "set side:heroes hp=900").session, "Ada")
    table.open("attack", attacker="Rat")
    assert table.form.focus == ADA_DEFENDS
    while table.asks("Ada"):
        table.send("Ada", 23)
    assert table.form.is_as_sent(ADA_DEFENDS) and table.form.focus == "player 2 defense defense"


def test_a_shouted_total_is_added_to_a_line_that_a_phone_has_begun():
    table = Table(ford("set Ada hp=900", "next", "next", "next").session, "Ada")
    form = table.open("swarm", target=("Ada",))
    table.send("Ada", 9)
    table.send("Ada", 12)
    assert (form.text(ADA_DEFENDS), form.cursor) == ("9 12 ", (5, 5))
    form.go_to("target")
    form.go_to(ADA_DEFENDS)
    assert form.cursor == (5, 5) and table.asks("Ada")
