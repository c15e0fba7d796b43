import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from tests import commands
from tests.effort import EFFORT
from tests.games import DOCKS, FORD, ODD_NAMES, Game, ford
from tracker.core.refusal import Refusal
from tracker.views import lines, markdown, players, state, table_screen

SECRETS = {
    FORD: 'hp = 77777\narmor = "1d6+4242"\ntraits = ["Zzskill 3 combat"]\nweapons = ["Zzblade 3"]',
    DOCKS: 'hp = 77777\narmor = 4242\npowers = ["Zzskill"]\nweapons = ["Zzblade 1d6 15"]',
}


def everything_shown(game):
    view = players.project(game.fight)
    screens = (table_screen.of(game.history, *size) for size in ((80, 24), (200, 60)))
    drawn = (lines.plain(line) for screen in screens for line in screen)
    texts = (
        json.dumps(state.players_json(view)),
        state.players_text(view),
        markdown.export(game.history, True),
    )
    return "\n".join([*drawn, *texts])


@settings(max_examples=25 * EFFORT)
@given(st.sampled_from(list(SECRETS)), st.data())
def test_no_secret_reaches_the_players(text, data):
    secrets = SECRETS[text]
    for name, how in (
        ("Lurker", "hidden = true"),
        ("Reserve", "waiting = true"),
        ("Truename", 'alias = "Mask"'),
    ):
        text += f'\n[[combatant]]\nname = "{name}"\n{how}\nnotes = "Zznote"\n{secrets}\n'
    game = Game(
        text.replace('title = "', 'title = "Truename and the Lurker at '), "note Zznote", "start"
    )
    for _ in range(15):
        with suppress(Refusal):
            line = data.draw(commands.lines(game))
            if "give" not in line:  # what changes hands is seen to
                game.do(line)
    shown = everything_shown(game)
    everyone = [*game.fight, *game.fight.departed.values()]
    for secret in (
        "Zz",
        "777",
        "4242",
        *(who.name for who in everyone if (who.unseen or who.alias) and who.max_hp > 7000),
    ):
        assert secret not in shown or any(
            secret in who.name and not (who.unseen or who.alias) for who in everyone
        )


def test_a_hidden_turn_leaves_no_gap_or_marker():
    for roll in (20, 10, 3):
        without, haunted = ford(), ford(f"add Lurker hp=9 hidden=true initiative_roll={roll}")
        seen = {everything_shown(without.do("next")) for _ in range(12)}
        assert {everything_shown(haunted.do("next")) for _ in range(10)} <= seen


def test_a_hidden_attack_comes_from_something_unseen_even_after_the_reveal():
    game = ford(
        "add Lurker hp=9 hidden=true", "attack Lurker Ada roll=11 defense=5", "reveal Lurker"
    )
    assert "Something unseen hit Ada for 4. 26/30 left." in everything_shown(game)


def test_someone_hidden_later_leaves_the_old_lines_too():
    assert "Chief" not in everything_shown(
        ford("attack Ada Chief", "attack Chief Ada", "set Chief hidden=true")
    )


def test_the_gm_is_warned_once_when_numbers_hint_at_a_hidden_copy():
    game = ford("add Guard hp=9 attack=2 count=3 hidden=true")
    assert "gap" not in game.do('reveal "Guard 1"').log
    assert "hints at Guard 2" in game.do('reveal "Guard 3"').log
    assert "gap in the numbers" not in everything_shown(game)
    assert "gap" not in game.do("next").log


def test_players_see_their_own_figures_and_foes_in_words():
    ada, _, chief, rat = state.players_json(players.project(ford("damage Chief 13").fight))[
        "combatants"
    ]
    assert (ada["hp"], chief["health"], rat["standing"]) == (30, "wounded", 10)
    assert "hp" not in chief


def test_the_export_goes_by_round_with_the_working_and_a_summary():
    text = markdown.export(ford("attack Ada Chief roll=14 defense=10", *["next"] * 4).history)
    parts = [
        "# The Ford",
        "## Round 1",
        "margin 4 × 3 = 12",
        "## Round 2",
        "## Summary",
        "| Ada | heroes | 12 | 0 |",
    ]
    assert sorted(parts, key=text.index) == parts


def test_names_stay_text_in_markdown():
    from markdown_it import MarkdownIt

    names, game = [*ODD_NAMES, "*x*", "<b>", "# h", "1. n", "- m", "`c`", "&amp;", "[l](u)"], ford()
    for name in names:
        game.session.do(game.session.play.command("add", {"hp": "5"}, name=name))
    tokens = MarkdownIt("commonmark").enable("table").parse(markdown.export(game.history))
    texts = [
        "".join(child.content for child in token.children)
        for token in tokens
        if token.type == "inline"
    ]
    for name in names:
        assert name in texts
        assert f"{name} joined the fight." in texts


def test_a_secret_name_in_a_condition_is_masked_in_part_and_after_a_rename():
    game = ford(
        "add Assassin count=2 hp=9 hidden=true", 'add "Vorgath the Cruel" hp=9 alias=Beggar'
    )
    game.do(
        "add Lurker hp=9 hidden=true",
        "condition Ada marked by Assassin",
        "condition Bo bitten by Lurker",
    )
    shown = everything_shown(game.do("condition Bo charmed by Vorgath", "rename Lurker Ghoul"))
    assert "marked by something" in shown and "charmed by Beggar" in shown
    assert not [name for name in ("Assassin", "Vorgath", "Lurker") if name in shown]


def test_a_crowded_screen_keeps_the_players_and_counts_the_rest():
    game = ford("add Imp count=40 hp=5 initiative_roll=11", "next", "next")
    screen = "\n".join(map(lines.plain, table_screen.of(game.history, 80, 23)))
    assert "30/30" in screen and "20/20" in screen and " more" in screen
