from tests.games import ODD_NAMES, ford
from tests.players import board, everything_shown, on_screens
from tracker.projection.fight import Projection
from tracker.views import lines
from tracker.views.gm import export
from tracker.views.players import screen, status


def test_a_hidden_turn_leaves_no_gap_or_marker():
    for roll in (20, 10, 3):
        without, haunted = ford(), ford(f"add Lurker hp=9 hidden=true initiative_roll={roll}")
        seen = {on_screens(Projection(without.do("next").history).scene()) for _ in range(12)}
        assert {
            on_screens(Projection(haunted.do("next").history).scene()) for _ in range(10)
        } <= seen


def test_a_hidden_attack_comes_from_something_unseen_even_after_the_reveal():
    game = ford(
        "add Lurker hp=9 hidden=true", "attack Lurker Ada roll=11 defense=5", "reveal Lurker"
    )
    assert "Something unseen hit Ada for 4. 26/30 left." in everything_shown(game)


def test_hiding_someone_removes_them_from_earlier_lines_too():
    assert "Chief" not in everything_shown(
        ford("attack Ada Chief", "attack Chief Ada", "set Chief hidden=true")
    )


def test_players_see_their_own_figures_and_foes_in_words():
    ada, _, chief, rat = status.as_json(board(ford("damage Chief 13")))["combatants"]
    assert (ada["hp"], chief["health"], rat["standing"]) == (30, "wounded", 10)
    assert "hp" not in chief


def test_the_export_goes_by_round_with_the_working_and_a_summary():
    text = export.as_markdown(ford("attack Ada Chief roll=14 defense=10", *["next"] * 4).history)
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
    tokens = MarkdownIt("commonmark").enable("table").parse(export.as_markdown(game.history))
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


def drawn(game, cells=80, rows=23):
    return "\n".join(map(lines.plain, screen.draw(Projection(game.history).scene(), cells, rows)))


def test_a_crowded_screen_keeps_the_players_and_counts_the_rest():
    game = ford(*(f"add {a}{b} hp=5 initiative_roll=11" for a in "ABCD" for b in "aeiouy"), "next")
    assert all(words in drawn(game) for words in ("30/30", "20/20", " more"))


def test_unhurt_copies_fold_into_one_row_and_the_hurt_and_the_marked_keep_theirs():
    game = ford("add Imp count=300 hp=5 initiative_roll=2", 'damage "Imp 7" 1')
    text = drawn(game.do('condition "Imp 300" prone'))
    assert all(
        words in text for words in ("Imp 1–6, 8–299 ", "Imp 7 ", "Imp 300 ", "prone", "30/30")
    )
    assert " more" not in text.replace("Imp 1 and 299 more joined", "")
