import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.games import FORD, START
from tracker import __version__

ROOT = Path(__file__).parents[2]


@pytest.fixture
def files(tmp_path):
    (tmp_path / "ford.toml").write_text(FORD)
    return tmp_path / "ford.toml", tmp_path / "save.toml"


def test_run_prints_the_state_in_its_public_shape(tracker, files):
    script = f"\ufeff# a comment\r\n{START}\r\n\r\ndamage Ada 15\r\ncondition Ada prone"
    state = json.loads(tracker("run", files[0], "--json", script=script)[1])
    assert (state["round"], state["turn"], state["order"]) == (
        1,
        "Ada",
        ["Ada", "Bo", "Chief", "Rat"],
    )
    assert state["combatants"][0] == {
        "name": "Ada",
        "side": "heroes",
        "status": "wounded",
        "hp": 15,
        "max_hp": 30,
        "extra_hp": 0,
        "magic": 0,
        "experience": 1,
        "conditions": ["prone"],
    }
    assert state["combatants"][3] == {
        "name": "Rat",
        "side": "foes",
        "status": "ok",
        "standing": 10,
        "count": 10,
        "conditions": [],
    }


def test_run_stops_at_a_refused_line_and_keeps_what_came_before(tracker, files):
    encounter, save = files
    status, _, errors = tracker(
        "run", encounter, "--save", save, script="damage Ada 1\ndamage Zed 1\ndamage Ada 1"
    )
    assert (status, "ford.toml: input line 2" in errors) == (2, True)
    assert "29/30" in tracker("status", save)[1]
    assert "30/30" in tracker("status", save, "--at", 0)[1]
    assert tracker("status", save, "--at", 2)[0] == 2
    assert tracker("run", encounter, "--save", save)[0] == 2


def test_an_encounter_is_not_saved_unless_asked(tracker, files, home):
    assert "Round 1" in tracker("run", files[0], script="start")[1]
    assert (home.exists(), files[0].read_text()) == (False, FORD)


def test_a_fight_split_across_restarts_has_the_same_dice(tracker, files):
    whole = tracker("run", files[0], "--seed", 7, "--json", script="start\nswarm Rat Bo\nauto")[1]
    tracker("run", files[0], "--seed", 7, "--save", files[1], script="start")
    assert tracker("run", files[1], "--json", script="swarm Rat Bo\nauto")[1] == whole


def test_a_party_replaces_its_namesakes_and_its_file_is_only_read(tracker, files):
    tracker("run", "duel", "--save", files[1], script="damage Maren 7")
    before = files[1].read_bytes()
    state = json.loads(tracker("run", "ambush", "--party", files[1], "--json")[1])
    assert [who["hp"] for who in state["combatants"] if who["name"] == "Maren"] == [20]
    assert files[1].read_bytes() == before
    assert "Villains & Vigilantes" in tracker("run", "heist", "--party", files[1])[2]


def test_odds_and_forecast_as_json(tracker, files):
    plain, helped = (
        json.loads(tracker("odds", files[0], "ada", "rat", *more, "--json")[1])
        for more in ([], ["bonus=1"])
    )
    assert (list(plain), plain["hit"] < helped["hit"]) == (["hit", "mean_damage", "drop"], True)
    found = json.loads(tracker("forecast", files[0], "--fights", 300, "--seed", 1, "--json")[1])
    assert (found["fights"], sum(found["wins"].values()) + found["draws"]) == (
        300,
        pytest.approx(1),
    )
    assert "Goes down" in tracker("forecast", files[0], "--fights", 300)[1]
    assert tracker("forecast", files[0], "--fights", 1_000_001)[0] == 2


@pytest.mark.parametrize(
    "words", [["central=Archer", "second=Sly", "third=Cook", "flaw=Vain"], ["--system", "vnv"]]
)
def test_new_makes_a_party_file_from_a_seed(tracker, files, words):
    printed = tracker("new", "Cy Young", *words, "--seed", 4)[1]
    tracker("new", "Cy Young", *words, "--seed", 4, "--out", files[1])
    assert files[1].read_text("utf-8") == printed
    assert tracker("sheet", files[1], "cy")[1].startswith("Cy Young\n")


def test_recover_copies_what_is_left(tracker, files, tmp_path):
    tracker("run", files[0], "--save", files[1], script="damage Ada 1\ndamage Ada 2")
    files[1].write_bytes(files[1].read_bytes().rpartition(b"[[event]]")[0])
    assert "tracker recover" in tracker("check", files[1])[2]
    assert (
        "Recovered 1 command and its last state"
        in tracker("recover", files[1], "--save", tmp_path / "new.toml")[1]
    )
    assert "27/30" in tracker("status", tmp_path / "new.toml")[1]


def test_a_missing_file_suggests_a_sample(tracker):
    assert tracker("check", "ambsh")[::2] == (
        2,
        "tracker: ambsh: there is no such file. Check the path, or name a sample. Did you "
        "mean `ambush`?\n",
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("status", "Missing argument 'FILE'"),
        ("status duel --jsno", "--json"),
        ("status duel --at soon", """'--at': "soon" is not a whole number"""),
        ("tune duel Maren", "Missing option '--win'"),
        ("--seed 3", "need a FILE"),
        ("duel --seed -3", "needs a terminal"),
        ("--seed 3 duel", "needs a terminal"),
        ("", "needs a terminal"),
    ],
)
def test_bad_arguments_are_explained_with_status_2(tracker, arguments, words):
    status, out, errors = tracker(*arguments.split())
    assert (status, out) == (2, "") and words in errors


def test_help_lists_every_subcommand_and_each_has_its_own(tracker):
    status, out, _ = tracker("--help")
    names = [line.split()[0] for line in out.partition("Commands:\n")[2].splitlines()]
    assert status == 0 and {"play", "run", "status", "serve"} < set(names)
    for name in names:
        assert tracker(name, "-h")[1].startswith(f"Usage: tracker {name} ")
    assert tracker("--version") == (0, f"tracker {__version__}\n", "")


def test_ctrl_c_gives_status_130(tracker, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("tracker.storage.fight_loading.load", interrupt)
    assert tracker("status", "duel")[0] == 130


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("tracker sta", "plain,status"),
        ("tracker status duel --j", "plain,--json"),
        ("tracker duel --se", "plain,--seed"),
        ("tracker my-fi", "file,my-fi"),
        ("tracker run duel --party my-pa", "file,my-pa"),
    ],
)
def test_a_shell_is_offered_completions(tracker, monkeypatch, capsys, typed, offered):
    monkeypatch.setenv("_TRACKER_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", typed)
    monkeypatch.setenv("COMP_CWORD", str(typed.count(" ")))
    with pytest.raises(SystemExit, match="0"):
        tracker()
    assert capsys.readouterr().out.split() == [offered]


def modules_loaded_by(*arguments):
    program = f"import sys; from tracker import cli; cli.main({arguments}); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, cwd=ROOT)
    return done.stdout.split()


def test_a_fight_outside_a_campaign_opens_without_the_campaigns_code():
    program = (
        "import sys; from tracker.cli import launch; from tracker.tui.app import screen_for; "
        "given = launch.FightArguments('duel'); "
        "screen_for(launch.Session(given.load(), None)); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, cwd=ROOT)
    assert "tracker.tui.screens.fight" in done.stdout
    assert not {"tracker.campaign.folder", "click"} & set(done.stdout.split())


def test_a_script_loads_no_heavy_library():
    loaded = modules_loaded_by("status", "duel")
    assert "tracker.model.dice" in loaded
    assert not {"textual", "numpy", "icepool"} & set(loaded)


def test_the_version_is_printed_without_loading_any_rules():
    loaded = modules_loaded_by("--version")
    assert __version__ in loaded and "tracker.engine" not in loaded
