"""Any text gives combatants or a refusal, and no word of it is lost."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.effort import EFFORT
from tests.notes.reading import PAGE, VILLAIN, read
from tracker.model.refusal import Refusal
from tracker.storage import encounter, library

pytestmark = pytest.mark.slow

WORDS = sorted({*PAGE.split(), *VILLAIN.split()})
MARKS = [
    *"\n\n\n\t,,;:|()[]\"'=#*-x×/",
    "  ",
    "\n\n",
    "Name,HP,Qty\n",
    "Name:",
    "Powers\n",
    " and ",
    "9" * 30,
    "SİX ",
    "name = 1\n",
    "²",
    "٣",
]
TOML = [
    "[[hero]]\n",
    "[foes.a]\n",
    "name = ",
    "hp = ",
    "traits = ",
    "rules = ",
    "system = ",
    "title = ",
    "weapons = ",
    '"a"\n',
    "3\n",
    "[]\n",
    "{}\n",
    "{ a = 4 }\n",
    "[[1], {}]\n",
    "1979-05-27\n",
    "nan\n",
]
pieces = st.sampled_from(WORDS).map(lambda it: f"{it} ") | st.sampled_from(MARKS)
texts = (
    st.lists(pieces, max_size=30).map("".join)
    | st.lists(st.sampled_from(TOML), max_size=10).map("".join)
    | st.lists(st.sampled_from([*PAGE.split("\n"), *VILLAIN.split("\n")])).map("\n".join)
    | st.text()
)


@pytest.mark.parametrize("game", ["broken-moon", "vnv"])
@settings(max_examples=250 * EFFORT)
@given(texts, st.sampled_from(["", "", ".csv", ".toml"]))
def test_any_text_gives_an_encounter_file_or_a_refusal(game, text, suffix):
    with suppress(Refusal):
        notes = read(text, suffix, game)
        fight = notes.load(0, "Notes").fight
        written = notes.as_toml("Notes")
        assert fight.combatants
        assert len(encounter.read(written.encode(), 0, foe=library.foe).fight.combatants) == len(
            fight.combatants
        )


@pytest.mark.parametrize(
    ("game", "page"), [("broken-moon", PAGE), ("vnv", VILLAIN)], ids=["page", "sheet"]
)
@settings(max_examples=100 * EFFORT)
@given(st.data())
def test_a_strange_word_is_kept_or_refused_wherever_it_is_put(game, page, data):
    at = data.draw(st.sampled_from([at for at, it in enumerate(page) if it in " \n"]))
    before, after = (
        data.draw(st.sampled_from([" ", ", ", "\n", "\n\n", ": ", " - "])) for _ in "ab"
    )
    with suppress(Refusal):
        fight = read(f"{page[:at]}{before}zork{after}{page[at:]}", game=game).load(0, "").fight
        assert "zork" in repr((fight.title, *fight)).lower()
