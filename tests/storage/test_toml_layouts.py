"""A file means what `tomllib` reads in it, however it is laid out."""

import json
import re
import tomllib

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.effort import EFFORT
from tests.games import DOCKS, FORD, Game, ford
from tracker.storage import fight_loading, recent, save_reader
from tracker.storage.follower import Follower
from tracker.storage.save_reader import DamagedSave
from tracker.storage.session import Session

TRAPS = ["[encounter]", "[Combatant]", "[[COMBATANT]]", "[[event]]", "[state]", "[end]"]
TRAPS += ["format = 1", "cursor = 0", "# it's", 'a "" b']
NOTE = "\n".join(["Read aloud:", *TRAPS, "the end"])


@pytest.mark.parametrize("quotes", ['"""', "'''"])
def test_text_in_a_note_is_never_taken_for_structure(tmp_path, quotes):
    text = FORD.replace("hp = 30", f"hp = 30 # '''\nnotes = {quotes}\n{NOTE}{quotes}")
    text = text.replace('[[combatant]]\nname = "Bo"', '[[Combatant]]\nname = "Bo"')
    (tmp_path / "ford.toml").write_text(text)
    fight = fight_loading.load(tmp_path / "ford.toml").history.fight
    assert [who.name for who in fight] == ["Ada", "Bo", "Chief", "Rat"]
    assert fight.find("Ada").notes == NOTE


def test_a_summary_reads_past_a_header_in_a_title(tmp_path):
    (tmp_path / "a.toml").write_text('title = """A\n[[b]]"""\nsystem = "vnv"\n[[combatant]]')
    glance = recent.summarize(tmp_path / "a.toml")
    assert (glance.title, glance.system) == ("A [[b]]", "vnv")


def test_a_combatant_appended_to_a_save_joins_the_others(tmp_path):
    save = tmp_path / "save.toml"
    Game(FORD, "damage Ada 1", path=save).session.close()
    with save.open("a") as file:
        file.write('[[state.combatant]]\nid = 9\nname = "Imp"\nside = "foes"\nhp = 4\nmax_hp = 4')
    Session.resume(save).close()
    names = [who.name for who in fight_loading.load(save).history.fight]
    assert names == ["Ada", "Bo", "Chief", "Rat", "Imp"]


def test_what_tomllib_refuses_is_damage(tmp_path):
    save = tmp_path / "save.toml"
    ford(path=save).session.close()
    with pytest.raises(DamagedSave, match="Cannot declare") as damaged:
        save_reader.read(save.read_bytes() + b"[state]\nround = 5\n")
    assert len(damaged.value.rescue.history.fight.combatants) == 4


def inline(value):
    if isinstance(value, dict):
        return f"{{{', '.join(f'{json.dumps(k)} = {inline(v)}' for k, v in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    return json.dumps(value, ensure_ascii=False)


@st.composite
def rewritten(draw, text):
    """The same document, as other tools and hands lay it out."""
    document = tomllib.loads(text)
    shuffled = {key: document[key] for key in draw(st.permutations(list(document)))}
    head, *parts = re.split(r"(?m)^(?=\[\[?(?:state|encounter|event|end)(?:\]|\.combatant))", text)
    moved = draw(st.sampled_from(["[[state.combatant]]", "[[event]]", "[state]", "[end]"]))
    layouts = [
        lambda: tomli_w.dumps(shuffled, multiline_strings=True),
        lambda: "".join(f'"{key}" = {inline(value)}\n' for key, value in shuffled.items()),
        lambda: head + "".join(sorted(parts, key=lambda part: part.startswith(moved))).rstrip(),
        lambda: text.replace(json.dumps(NOTE), f"'''{NOTE}'''"),
        lambda: text.replace("[[event]]\n", "  [[ event ]] # one\n", 1),
    ]
    result = draw(st.sampled_from(layouts))().replace("\n", draw(st.sampled_from(["\n", "\r\n"])))
    assert tomllib.loads(result) == document
    return result.encode()


@settings(max_examples=10 * EFFORT)
@given(data=st.data(), hp=st.sampled_from([30, 9]))
def test_a_rewritten_save_means_the_same_to_every_reader(tmp_path_factory, data, hp):
    save = tmp_path_factory.mktemp("rewritten") / "save.toml"
    game = Game(FORD.replace("hp = 24", f"hp = 24\nnotes = '''{NOTE}'''"), "start", path=save)
    follower = Follower(save)
    follower.poll()
    game.do("damage Bo 3", "next").session.close()
    text = save.read_text("utf-8").replace("hp = 30", f"hp = {hp}", 1)
    meant = save_reader.read(text.encode()).history
    assert (meant.fight.find("Ada").hp, meant.events[:3]) == (hp, game.history.events)

    save.write_bytes(data.draw(rewritten(text)))
    follower.poll()
    for history in (fight_loading.load(save).history, follower.history):
        assert (history.fight, history.events) == (meant.fight, meant.events)
    glance = recent.summarize(save)
    assert (glance.title, glance.round) == ("The Ford", 1)

    with Session.resume(save) as session:
        session.do(session.play.parse("next"))
    follower.poll()
    assert (
        fight_loading.load(save).history.events == follower.history.events == session.history.events
    )


@pytest.mark.parametrize("text", [FORD + "[rules]\nmook_drops_at = 7", DOCKS], ids=["moon", "vnv"])
def test_a_follower_needs_no_full_reading_of_what_the_tracker_wrote(tmp_path, monkeypatch, text):
    game = Game(text, path=tmp_path / "save.toml")
    follower = Follower(game.session.path)
    follower.poll()
    monkeypatch.setattr(save_reader, "read", None)
    for line in ("start", "add Imp count=3", "next", "undo", "undo", "redo", "auto", "undo"):
        game.do(line)
        assert (follower.poll(), follower.history.fight) == (True, game.fight)
