"""Sheets that go out again, as CSV and as pages to print."""

import csv
import io
import json

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.effort import EFFORT
from tests.games import CELLAR, FORD, ODD_NAMES, ROOT, Game, ford
from tests.notes import reading
from tracker.rules import to_keys
from tracker.storage import fight_loading, locations, sheets_csv
from tracker.web import sheets

FORMULAS = [
    "=1+1",
    "+A1",
    "-2",
    "@SUM(A1)",
    "'=x",
    "3 Amigos",
    "Wolf x3",
    "Party",
    "Total",
    "Name",
    "Cable Rat",
    "0",
    "- name: a\n  hp: 3",
    "x\nhp = [1]",
    "none",
    '["a"]',
]


def as_keys(fight):
    return [to_keys.for_encounter_file(fight, who) for who in fight]


def there_and_back(fight):
    text = sheets_csv.write(fight, list(fight))
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert not any(cell.startswith(tuple("=+-@\t\r")) for cell in cells)
    assert not reading.unknown(text, ".csv")
    return reading.fight(text, ".csv")


@pytest.mark.parametrize(
    "path",
    [
        *locations.toml_files(locations.SAMPLES),
        ROOT / "tests/formats/1/vnv-party.toml",
        ROOT / "tests/formats/1/broken-moon-party.toml",
        ROOT / "tests/formats/3/vnv-save.toml",
    ],
    ids=lambda it: it.stem,
)
def test_the_csv_imports_to_the_same_combatants(path):
    fight = fight_loading.load(path, 0).fight
    again = there_and_back(fight)
    assert (as_keys(again), again.house_rules) == (as_keys(fight), fight.house_rules)


def test_a_printed_sheet_and_a_plug_in_come_back_too(install):
    install()
    for fight in (reading.fight(reading.VILLAIN), Game(CELLAR).fight):
        assert as_keys(there_and_back(fight)) == as_keys(fight)


texts = st.sampled_from([*ODD_NAMES, *FORMULAS]) | st.text(
    "a1 ,;\t\n\"'=-+@|*#[]():", min_size=1, max_size=8
)


@pytest.mark.slow
@settings(max_examples=100 * EFFORT)
@given(texts, texts)
def test_users_text_stays_text_in_the_csv(name, notes):
    game = Game(FORD)
    pairs = {
        "name": f"{name}" if name.strip() else "x",
        "notes": notes,
        "alias": notes,
        "conditions": notes,
        "equipment": notes,
        "sketch": f"  o\n{notes}|",
    }
    game.session.do(game.session.play.command("set", pairs, name="Rat"))
    assert as_keys(there_and_back(game.fight)) == as_keys(game.fight)


def test_users_text_stays_text_on_the_page():
    fight = Game(FORD).fight
    odd = '<script>alert("x")</script>'
    page = sheets.html(
        fight, [evolve(fight.find("Chief"), name=odd, notes=odd, side=odd, concept=odd)]
    )
    assert "<script" not in page and page.count("&lt;script&gt;") == 5


@pytest.mark.parametrize(
    "options", [["--html"], *(["--players", *it] for it in ([], ["--html"], ["--csv"], ["--json"]))]
)
def test_a_heros_secrets_are_not_handed_to_the_players(tracker, tmp_path, options):
    ford(
        "set Ada notes=changeling",
        'set Ada conditions="cursed (secret)"',
        "condition Ada muddy",
        path=tmp_path / "s.toml",
    ).session.close()
    status, out, _ = tracker("sheet", tmp_path / "s.toml", *options)
    assert status == 0 and "muddy" in out and "changeling" not in out and "cursed" not in out
    assert ("Chief" in out) == ("--players" not in options)


def test_one_sheet_or_everyones(tracker):
    assert json.loads(tracker("sheet", "ambush", "Maren", "--json")[1])["name"] == "Maren"
    assert len(json.loads(tracker("sheet", "ambush", "--json")[1])["combatants"]) == 6
    assert tracker("sheet", "ambush", "--html")[1].count("<article>") == 6
    assert "Give one of them" in tracker("sheet", "ambush", "--html", "--csv")[2]
