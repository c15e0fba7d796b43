import csv
import io

import pytest

from tests.notes.reading import fight, refusal, tables, unknown

ROWS = [
    ["Name", "Max HP", "Team", "Qty", "Weapon", "Favourite food"],
    ["Ada", "24", "Party", "1", "sword, sling", ""],
    ["Gorlak", "1,028", "Foes", "", "Whip x2", "goat, raw"],
    ["Raider", "-", "foes", "8", "clubs", ""],
]


def saved(rows, separator=",", **options):
    csv.writer(text := io.StringIO(), delimiter=separator, **options).writerows(rows)
    return text.getvalue()


def test_columns_are_read_by_their_labels():
    ada, gorlak, raider = fight(saved(ROWS), ".csv")
    assert (ada.name, ada.player, [it.name for it in ada.weapons]) == (
        "Ada",
        True,
        ["Sword", "Sling"],
    )
    assert (gorlak.max_hp, gorlak.side, gorlak.notes) == (1028, "foes", "Favourite food: goat, raw")
    assert (raider.count, raider.weapons[0].factor) == (8, 2)
    assert unknown(saved(ROWS), ".csv") == [gorlak.notes]


@pytest.mark.parametrize("suffix", [".csv", ""])
@pytest.mark.parametrize(
    "text",
    [
        saved(ROWS, ";"),
        saved(ROWS, "\t"),
        saved(ROWS, quoting=csv.QUOTE_ALL),
        "\ufeff" + saved([["For Friday", "", ""], [""] * 6, *ROWS, [""] * 6], ";"),
        saved([ROWS[0], [], ROWS[1], [""] * 6, ROWS[0], *ROWS[2:]]),
        saved([row[::-1] for row in ROWS]),
        saved([[*row, "", ""] for row in ROWS]),
        saved([[str(n or "#"), *row] for n, row in enumerate(ROWS)]),
        saved([[it.upper() for it in ROWS[0][:5]] + ROWS[0][5:], *ROWS[1:]]),
        "\n".join("| " + " | ".join(row) + " |" for row in [ROWS[0], ["---"] * 6, *ROWS[1:]]),
        saved(ROWS, ";").replace("1,028", "1 028").replace("24;Party;1", "24.0;Party;1.0"),
        f"```csv\n{saved(ROWS)}```",
        saved(zip(*ROWS, strict=True)),
    ],
)
def test_another_spelling_gives_the_same_combatants(text, suffix):
    assert list(fight(text, suffix)) == list(fight(saved(ROWS), ".csv"))


def test_title_rows_are_skipped_even_if_they_look_like_combatants():
    assert tables(f"sep=,\n3 fights for Friday\n{saved(ROWS)}", ".csv") == tables(
        saved(ROWS), ".csv"
    )


def test_a_title_row_can_name_the_game():
    assert fight("Game: V&V,\nName,HP\nSlag,30", ".csv").system.name == "vnv"


def test_a_row_can_be_a_heading_or_a_total():
    text = "Name,HP\nParty,\nAda,24\nFoes,\nOgre,30\nTotal,54"
    assert [(who.name, who.player) for who in fight(text)] == [("Ada", True), ("Ogre", False)]
    assert unknown(text) == ["Total, 54"]


def test_a_players_name_marks_a_hero_and_ticks_are_flags():
    found = fight("Character,Player,HP,Hidden\nAda,Sam,24,\nOgre,GM,30,x\nImp,,3,N")
    assert [(who.player, who.hidden) for who in found] == [
        (True, False),
        (False, True),
        (False, False),
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Name,HP\nOgre,30\nTroll, the elder,40", 'line 3, "Troll": It has 3 cells'),
        ('Name,HP\n"Ogre,30\nTroll,40', "line 2: a cell begins with a double quote"),
        ("Name,HP\nOgre,many", 'line 2, "Ogre": HP: "many"'),
        ("Name,HP,Qty,Team\nAda,,1,Party", "It needs `hp`"),
        ("Name,HP\n,30", "line 2: It has no name"),
        ("Ogre,30\nTroll,40", "put a header row on top"),
        ("Name  HP  Qty\nRats  8", 'Write "-" in an empty cell'),
    ],
)
def test_a_fault_names_its_row(text, words):
    assert words in refusal(text, ".csv")
