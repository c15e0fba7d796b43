import tomllib
from functools import cache

import pytest
import tomli
import tomli_w
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.effort import EFFORT
from tests.games import FORD, START, Game, ford
from tracker.campaign import writing
from tracker.model import limits
from tracker.model.refusal import Refusal
from tracker.storage import fight_loading, locations, save_reader, save_text
from tracker.storage.follower import Follower
from tracker.storage.save_reader import DamagedSave
from tracker.storage.save_writer import SaveWriter
from tracker.storage.session import Session
from tracker.systems.broken_moon import wounds


@pytest.fixture
def save(tmp_path):
    path = tmp_path / "my fights" / "the ford.toml"
    ford(
        "attack Ada Chief roll=14 defense=10", "next", "swarm Rat Ada", "undo", path=path
    ).session.close()
    return path


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def test_undo_and_redo_survive_a_restart(save):
    with Session.resume(save) as session:
        assert (session.fight.acting.name, session.history.cursor) == ("Bo", 3)
        assert session.do(session.play.parse("redo"))[0].text.startswith("Redid: Rat attacked")
        for _ in range(3):
            session.do(session.play.parse("undo"))
    assert fight_loading.load(save).history.fight.find("Chief").hp == 24


def test_an_old_save_replays_unchanged_after_a_rule_changes(save, monkeypatch):
    monkeypatch.setattr(wounds, "damage_taken", lambda margin, factor, armor: 1)
    assert ford("attack Ada Chief roll=14 defense=10")["Chief"].hp == 23
    assert fight_loading.load(save).history.at(2).find("Chief").hp == 12


def test_a_hand_edit_becomes_one_logged_correction(save):
    edit(save, "hp = 30", "hp = 9")
    with Session.resume(save) as session:
        assert (session.fight.find("Ada").hp, session.fight.find("Ada").status) == (9, "wounded")
        assert "hit points now 30 → 9" in session.history.events[-1].headline
    history = fight_loading.load(save).history
    assert (history.cursor, history.at(3).find("Ada").hp) == (4, 30)


def test_a_hand_edit_can_move_the_turn_and_delete_someone(save):
    table = tomllib.loads(save.read_text("utf-8"))
    table["state"]["turn"] = 1
    del table["state"]["combatant"][1]
    save.write_bytes(b"\xef\xbb\xbf" + tomli_w.dumps(table).replace("\n", "\r\n").encode())
    with Session.resume(save) as session:
        session.do(session.play.parse("next"))
    fight = fight_loading.load(save).history.fight
    assert (fight.round, fight.acting.name, len(fight.combatants)) == (1, "Chief", 3)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("hp = 30", 'hp = "lots"', 'combatant "Ada".hp'),
        ("hp = 30", "hp = 31", "`hp`: 31 is more than the maximum"),
        ("hp = 30", "hpp = 3", "Did you mean `hp`"),
        (" 3@9", " 3@9 3@8", "twice"),
        ("hp = 30", "hp = = 3", "line 2"),
        ("turn = 2", "turn = 9", "`turn` is 9"),
    ],
)
def test_a_bad_hand_edit_is_explained_and_loses_nothing(save, old, new, words):
    edit(save, old, new)
    before = save.read_bytes()
    with pytest.raises(DamagedSave, match=words) as damaged:
        Session.resume(save)
    assert save.read_bytes() == before
    assert len(damaged.value.rescue.history.events) == 4


def test_a_truncated_save_is_always_reported_as_damaged(save):
    data = save.read_bytes()
    rescued = set()
    for end in range(12, len(data) - 1, 61):
        with pytest.raises(DamagedSave) as damaged:
            save_reader.read(data[:end])
        rescued.add(damaged.value.rescue and damaged.value.rescue.history.fight.acting.name)
    assert rescued == {None, "Bo"}


def test_a_save_cut_in_any_line_is_recovered_to_one_that_plays_on(tmp_path):
    duel = '[[combatant]]\nname = "A"\nhp = 30\n[[combatant]]\nname = "B"\ncount = 2'
    game = Game(duel, "start", "damage A 12", "next", "undo")
    # Without the rule tables, which are most of a small save.
    game.history.opening = evolve(game.history.opening, tables={})
    data, rescues, lengths = SaveWriter(game.history, "").to_bytes(), [], set()
    # Only near the end of a line can what is left be valid TOML, such as `hp = 1` for `hp = 18`.
    breaks = [place for place, byte in enumerate(data[:-1]) if byte == ord("\n")]
    for end in sorted({place + offset for place in breaks for offset in (-1, 0, 1)}):
        with pytest.raises(DamagedSave) as damaged:
            save_reader.read(data[:end])
        rescue = damaged.value.rescue
        assert rescue or end < data.index(b"[encounter]") + len("[encounter]")
        if not rescue:
            continue
        # Most cuts give the very same new save as their neighbours; one trial serves them all.
        history = rescue.history
        if (alike := (history.opening, [*history.events], rescue.event_texts)) in rescues:
            continue
        rescues.append(alike)
        with Session.begin(rescue, tmp_path / f"{end}.toml") as session:
            assert fight_loading.load(session.path).history.fight == game.fight
            lengths.add(session.history.cursor)
            session.do(session.play.parse("damage A 1"))
        assert fight_loading.load(session.path).history.fight.find("A").hp == 17
    assert lengths >= {0, 1, 2}


@cache
def good_lines():
    game = ford("attack Ada Chief roll=14", "add Imp from=Cable", "remove Rat", "amend 2 roll=9")
    return game.saved.writer().to_bytes().split(b"\n")


@settings(max_examples=50 * EFFORT)
@given(
    st.data(),
    st.sampled_from([b"", b"\xff", b"= 0", b'= "x"', b"= []", b"= {}", b"= -7", b"= [1]"]),
)
def test_a_save_with_any_line_spoiled_opens_or_is_refused(data, junk):
    lines = list(good_lines())
    line = data.draw(st.sampled_from(range(len(lines))))
    lines[line] = lines[line].split(b"=")[0] + junk if junk else b""
    try:
        assert save_reader.read(b"\n".join(lines)).history.events
    except Refusal as refusal:
        assert refusal.faults


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("hp = 12\n", 'hp = "12"\n', "event 2: changed['3'].hp: \"12\" is not a whole number"),
        (
            "[event.given]",
            "[event.gievn]",
            "event 1: `gievn` is an unknown key. Did you mean `given`",
        ),
        ('verb = "start"', "verb = 1", 'event 1: given.verb: "1" is not text'),
        ('command = "start', "command = 1 # ", 'event 1: command: "1" is not text'),
    ],
)
def test_a_fault_in_an_event_names_its_place(save, old, new, words):
    state, header, events = save.read_text("utf-8").partition("[[event]]")
    assert old in events
    with pytest.raises(DamagedSave) as damaged:
        save_reader.read((state + header + events.replace(old, new, 1)).encode())
    assert damaged.value.faults[0].startswith(words)


def test_a_whole_save_is_parsed_in_one_call(save, monkeypatch):
    fight_loading.load(save)  # the game's own tables are parsed only the first time
    parsed, loads = [], tomli.loads
    monkeypatch.setattr(tomli, "loads", lambda text: parsed.append(text) or loads(text))
    fight_loading.load(save)
    assert parsed == [save.read_text("utf-8")]


def test_a_newer_format_says_so(save):
    edit(save, "format = 3", "format = 4")
    with pytest.raises(Refusal, match="newer version"):
        Session.resume(save)


def test_a_new_fight_never_overwrites_a_file(save):
    with pytest.raises(Refusal, match="exists already"):
        Game(FORD, path=save)


def test_an_edit_made_while_the_fight_is_open_is_kept_aside(save):
    with Session.resume(save) as session:
        edit(save, "hp = 30", "hp = 9")
        session.do(session.play.parse("next"))
        assert "kept as" in session.notice
    assert (
        fight_loading.load(save.with_name("the-ford-edited.toml")).history.fight.find("Ada").hp == 9
    )


def test_a_command_that_would_make_the_save_too_large_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SAVE_BYTES", 130_000)
    game = Game(FORD, START, path=tmp_path / "save.toml")
    with pytest.raises(Refusal, match="limit"):
        game.do(*[f"note {'x' * 5000}"] * 9)
    assert fight_loading.load(tmp_path / "save.toml").history.events == game.history.events


def test_a_follower_parses_only_what_is_new(save, monkeypatch):
    follower = Follower(save)
    follower.poll()
    with Session.resume(save) as session:
        monkeypatch.setattr(save_reader, "read", None)
        session.do(session.play.parse("damage Ada 5"))
    assert (follower.poll(), follower.poll()) == (True, False)
    assert follower.history.fight == session.fight


def test_a_follower_parses_only_what_is_new_in_a_chapter(weekly, monkeypatch):
    weekly.run("damage Ada 5", file="ford")
    follower = Follower(weekly.chapter(2))
    follower.poll()
    with writing.resume(weekly.chapter(2)) as session:
        session.do(session.play.parse("damage Ada 5"))
    monkeypatch.setattr(save_reader, "read", None)
    assert (follower.poll(), follower.history.fight) == (True, session.fight)


def test_a_hand_edit_is_read_as_a_file_would_be(save):
    edit(save, 'side = "heroes"', 'Side = "Heroes "\nconditions = ["prone"]')
    edit(save, 'range = "crossbow"', 'range = "Thrown"')
    edit(save, "hp = 30", "hp = 20")
    edit(save, "4@5", "4@50")
    fight = fight_loading.load(save).history.fight
    ada = fight.find("Ada")
    assert (ada.side, ada.weapons[1].range, ada.serious) == ("heroes", "thrown", 10)
    assert (ada.conditions[0].text, fight.order[0].at) == ("prone", 50)


def test_an_encounter_that_mentions_a_format_is_no_save():
    assert not save_text.is_save(f'{FORD}notes = """\nformat = big\n"""'.encode())


def test_an_unplayed_save_that_was_edited_by_hand_is_not_discarded():
    with Session.begin(fight_loading.load(locations.locate("duel"))) as session:
        edit(session.path, "hp = 27", "hp = 9")
    assert fight_loading.load(session.path).history.fight.find("Maren").hp == 9
