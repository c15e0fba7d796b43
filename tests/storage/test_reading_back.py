"""Nothing is written that cannot be read back, and an edit changes only its own value."""

import codecs

import pytest
from attrs import evolve

from tests.games import FORD, Game, ford
from tracker.campaign import writing
from tracker.campaign.folder import Campaign
from tracker.model import limits
from tracker.model.events import Event
from tracker.model.refusal import Refusal
from tracker.rules import to_keys
from tracker.storage import encounter, fight_loading, files, toml_editing
from tracker.storage.session import Session

HEAD = 'title = "Weekly"\n'


@pytest.fixture
def weekly(tmp_path):
    folder = files.real_path(tmp_path / "weekly")
    writing.create(folder, "Weekly", "broken-moon", {}, ford().fight)
    return folder


def do(session, *lines):
    for line in lines:
        session.do(session.play.parse(line))


@pytest.mark.parametrize(
    ("was", "rule", "becomes"),
    [
        (
            "[rules]\nweapons.club.factor = 2 # heavy\nganging_up = true\n",
            'weapons.pike "factor 3"',
            "[rules]\nweapons.club.factor = 2 # heavy\nweapons.pike = {factor = 3}\n"
            "ganging_up = true\n",
        ),
        (
            "[rules.weapons.club]\n# Bo's idea\nfactor = 2 # heavy\n",
            'weapons.club "factor 3"',
            "[rules.weapons.club]\n# Bo's idea\nfactor = 3 # heavy\n",
        ),
        (
            "[rules]\nweapons = {\n  club = { factor = 2, }, # heavy\n}\n",
            'weapons.club "factor 3"',
            "[rules]\nweapons = {\n  club = { factor = 3, }, # heavy\n}\n",
        ),
        (
            "[rules]\nweapons.club.factor = 2",
            "ganging_up yes",
            "[rules]\nweapons.club.factor = 2\nganging_up = true\n",
        ),
    ],
)
@pytest.mark.parametrize(("mark", "end"), [(b"", "\n"), (codecs.BOM_UTF8, "\r\n")])
def test_a_rule_changes_only_its_own_value(weekly, was, rule, becomes, mark, end):
    def saved(text):
        return mark + (HEAD + text).replace("\n", end).encode()

    (path := weekly / "campaign.toml").write_bytes(saved(was))
    with writing.open_between_fights(weekly)[0] as session:
        do(session, f"rule {rule}")
        assert path.read_bytes() == saved(becomes)
        assert Campaign(weekly).cast.house_rules == session.fight.house_rules
        do(session, "undo")
        assert path.read_bytes().rstrip() == saved(was).rstrip()


def test_a_row_for_all_fights_keeps_its_comments(home):
    text = "[weapons.club] # ours\nfactor = 2 # heavy\nkind = 'melee'\n"
    files.write_text(path := home / "rules/broken-moon.toml", text)
    toml_editing.save_house_rules("broken-moon", {"weapons": {"club": {"factor": 3}}})
    assert path.read_text() == "[weapons.club] # ours\nfactor = 3 # heavy\n"
    with pytest.raises(Refusal, match="`fator`"):
        toml_editing.save_house_rules("broken-moon", {"weapons": {"club": {"fator": 3}}})
    assert "factor = 3" in path.read_text()


def test_an_edit_that_would_not_read_back_is_not_written(tmp_path, monkeypatch):
    (path := tmp_path / "a.toml").write_text("a = 1\n")
    monkeypatch.setattr("tomlkit.TOMLDocument.as_string", lambda _: "[b]\na = 2\n")
    with pytest.raises(Refusal, match="text editor"):
        toml_editing.change(path, {"a": 2})
    assert path.read_text() == "a = 1\n"


@pytest.mark.parametrize("line", ["rule mook_drops_at 5", "undo"])
def test_a_rule_that_the_campaign_cannot_keep_is_refused(weekly, line):
    with writing.open_between_fights(weekly)[0] as session:
        do(session, "rule mook_drops_at 7")
        (weekly / "campaign.toml").write_text("[rules")
        with pytest.raises(Refusal, match=r"campaign\.toml: line 1"):
            do(session, line)
        do(session, "note On")
    assert fight_loading.load(session.path).history.fight.house_rules == {"mook_drops_at": 7}


def test_an_encounters_own_rules_stay_out_of_the_campaigns(weekly, tmp_path):
    (weekly / "campaign.toml").write_text(f"{HEAD}[rules]\nmook_drops_at = 7\n")
    own = "[rules]\nmook_drops_at = 9\nweapons.net.factor = 1\n"
    (path := tmp_path / "ford.toml").write_text(FORD + own)
    with writing.begin_fight(weekly, path) as session:
        do(session, 'rule weapons.pike "factor 3"', "rule mook_drops_at 5", "undo")
    kept = {"mook_drops_at": 7, "weapons": {"pike": {"factor": 3}}}
    assert Campaign(weekly).cast.house_rules == kept


def test_save_as_leaves_the_play_in_its_campaign(weekly, tmp_path):
    with writing.open_between_fights(weekly)[0] as session:
        do(session, "damage Ada 3")
        session.save_as(tmp_path / "copy.toml")
        do(session, "damage Ada 4")
    assert fight_loading.load(tmp_path / "copy.toml").history.fight.find("Ada").hp == 27
    assert Campaign(weekly).cast.find("Ada").hp == 23


def test_no_command_takes_a_key_past_its_limit():
    game = ford(f"set Ada equipment={'x' * (limits.TEXT - 3)}", "set Bo equipment=rope")
    game.refuses("give Bo Ada rope", "Ada's equipment", "10,000")


def test_an_event_that_a_save_could_not_hold_is_refused():
    game = ford()
    event = Event(changed={game["Ada"].id: {"hp": 2.5}})
    with pytest.raises(Refusal, match="not a whole number"):
        game.session.record(event)
    assert game["Ada"].hp == 30


def test_an_encounter_that_would_not_open_is_not_written():
    fight = ford().fight
    laden = evolve(fight.find("Ada"), equipment="x" * (limits.TEXT + 1))
    with pytest.raises(Refusal, match=r"Nothing was written.*`equipment`"):
        encounter.write(fight, [to_keys.as_table(fight, laden)])


def test_a_fight_too_large_to_save_does_not_begin(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SAVE_BYTES", 150_000)
    crowd = f'[[combatant]]\nname = "Imp"\ncount = 9\nhp = 3\nnotes = "{"x" * 9000}"'
    with pytest.raises(Refusal, match="fewer combatants"):
        Game(crowd, path=tmp_path / "save.toml")
    assert not (tmp_path / "save.toml").exists()


def test_a_full_save_can_be_ended_and_no_undo_takes_it_past_its_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SAVE_BYTES", 1_000_000)
    monkeypatch.setattr("tracker.storage.save_writer._HEADROOM", 5_000)
    path, note = tmp_path / "save.toml", "x" * 9000
    ford(f"add Imp count=30 hp=3 notes={note}", "remove Imp*", path=path).session.close()
    with Session.resume(path) as session:
        for text in (note, "x" * 300, "x"):
            with pytest.raises(Refusal, match="Next fight"):
                do(session, *[f"note {text}"] * 200)
        do(session, "end")
        session.history.go_to(3)
        with pytest.raises(Refusal, match="limit"):
            do(session, "undo")
        assert session.history.cursor == 3
    assert fight_loading.load(path).history.fight.finished


def test_a_save_that_fills_up_in_one_sitting_keeps_room_for_its_largest_state(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(limits, "SAVE_BYTES", 1_000_000)
    monkeypatch.setattr("tracker.storage.save_writer._HEADROOM", 5_000)
    note = "x" * 9000
    game = ford(f"add Imp count=20 hp=3 notes={note}", "remove Imp*", path=tmp_path / "save.toml")
    with game.session as session:
        with pytest.raises(Refusal, match="Next fight"):
            do(session, *[f"note {note}"] * 200)
        session.history.go_to(3)
        do(session, "undo")
        assert session.fight.find("Imp 20") and not session.save_error
