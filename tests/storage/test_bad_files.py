"""Files as people really save them, and what they are told of a bad one."""

import io
import zipfile

import pytest

from tests.games import FORD, Game
from tracker.model import limits
from tracker.model.refusal import Refusal
from tracker.storage import encounter

ADA = '[[combatant]]\nname = "Ada"\n'


def refusal(data):
    with pytest.raises(Refusal) as refused:
        encounter.read(data if isinstance(data, bytes) else data.encode(), 0)
    return str(refused.value)


def docx(size):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", FORD + " " * size)
    return file.getvalue()


def test_an_inline_table_may_have_line_breaks_and_a_last_comma():
    game = Game(f'{ADA}hp = 9\nweapons = [{{\n  name = "Pike", # long\n  factor = 3,\n}}]')
    assert [(each.name, each.factor) for each in game["Ada"].weapons] == [("Pike", 3)]


@pytest.mark.parametrize(
    "data",
    [
        b"{\\rtf1\\ansi [[combatant]]\\par}",
        docx(0),
        *(FORD.encode(each) for each in ("utf-16", "utf-16-le", "utf-16-be")),
    ],
    ids=["rtf", "docx", "utf-16", "utf-16-le", "utf-16-be"],
)
def test_a_file_that_is_not_utf_8_text_is_told_how_to_be_saved(data):
    assert "This is not UTF-8 text. Save it as plain text" in refusal(data)


@pytest.mark.parametrize(
    "data",
    [b"{\\rtf1" + b" " * limits.ENCOUNTER_BYTES, docx(limits.ENCOUNTER_BYTES)],
    ids=["rtf", "docx"],
)
def test_a_large_file_from_a_word_processor_is_told_how_to_be_saved(data):
    assert "save it as plain text" in refusal(data)


@pytest.mark.parametrize(
    "number",
    ["0x" + "f" * 5000, "0o" + "7" * 9000, "9" * 5000, "0x" + "f" * 40],
    ids=["hexadecimal", "octal", "decimal", "shorter"],
)
def test_a_huge_number_is_past_the_limit(number):
    said = refusal(f"{ADA}hp = {number}")
    assert said.startswith(("line 3", 'combatant "Ada": `hp`')) and "limit of 1,000,000" in said


def test_digits_in_a_note_are_no_number():
    assert Game(f'{ADA}hp = 9\nnotes = "{"9" * 99}" # {"9" * 99}')["Ada"].notes == "9" * 99


@pytest.mark.parametrize(
    ("key", "cure"),
    [
        ("arm", "The nearest is `armor`, as in armor=3 ("),
        ("hide_them", "The nearest is `hidden`, as in hidden=true ("),
        ("tact", 'The nearest is `tactics`, as in tactics="random" ('),
    ],
)
def test_an_unknown_key_gets_the_nearest_and_an_example(key, cure):
    said = refusal(f"{ADA}hp = 9\n{key} = 1")
    assert cure in said and len(said) < 160


def test_odds_against_huge_armor_are_exact_or_refused(tracker, tmp_path, monkeypatch):
    from tracker.systems.broken_moon import wounds

    asked, rule = [], wounds.damage_taken
    monkeypatch.setattr(wounds, "damage_taken", lambda *given: asked.append(1) or rule(*given))
    path = tmp_path / "wall.toml"
    path.write_text(f'{ADA}hp = 9\n[[combatant]]\nname = "Wall"\nhp = 9\narmor = "50d1000"')
    status, out, _ = tracker("odds", path, "Ada", "Wall", "roll=72", "defense=2", "factor=1000")
    assert (status, len(asked) < 100) == (0, True)
    assert "44975.0 mean damage" in out  # 70 × 1,000, less 50 × 500.5
    path.write_text(path.read_text().replace("hp = 9", "hp = 9\nattack = 50", 1))
    status, _, err = tracker("odds", path, "Ada", "Wall")
    assert status == 2 and "fewer or smaller dice" in err
