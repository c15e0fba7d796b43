import pytest

from tracker.rules import effect_table
from tracker.storage import locations, manual


def texts(game, query, most=4):
    return " ".join(it.text for it in manual.search(game, query)[:most])


@pytest.mark.parametrize("query", ["actions", "several actions", "How do several ACTIONS work?"])
def test_the_games_own_rule_comes_first_with_its_standing(query):
    assert "With two actions in a round" in texts("broken-moon", query)
    assert "but use no action (WaRP)" in texts("broken-moon", query)


def test_a_word_is_found_with_another_ending():
    assert "grappled" in texts("vnv", "grappling")


def test_the_pages_of_other_games_and_for_developers_are_left_out():
    pages = {it.place.partition(" › ")[0] for it in manual.passages("vnv")}
    assert {"Villains & Vigilantes", "Running a fight"} <= pages
    assert not pages & {"Under the Broken Moon", "Architecture", "Speed", "Adding a game"}


@pytest.mark.parametrize("query", ["", "  ", "[/(*", "zzyzx"])
def test_a_query_with_no_known_word_finds_nothing(query):
    assert manual.search("broken-moon", query) == []


def test_every_ready_made_effect_has_a_row():
    page = (locations.MANUAL / "effects.md").read_text(encoding="utf-8")
    assert all(f"| `{name}` |" in page for name in effect_table.default_rows(1))


def test_the_games_own_page_comes_before_pages_that_fit_the_word_better():
    assert manual.search("broken-moon", "battle round")[0].is_games_own
