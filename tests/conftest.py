import gc
import json
import os
import sys

import pytest
from hypothesis import HealthCheck, Phase, settings

from tests.games import EXAMPLE, FORD, LAIR
from tracker import systems

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.explicit, Phase.generate],  # shrinking a whole fight takes many minutes
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers():
    """The tests of screens often wait, so one more worker than there are cores keeps all busy."""
    return min(os.cpu_count() or 1, 8) + 1


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees, or touches, the real data folder."""
    monkeypatch.setenv("TRACKER_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def tracker(capsys, monkeypatch):
    """Call the CLI in this process. Returns the status, the output and the errors."""
    import io

    from tracker.cli import main

    def call(*arguments, script=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(script.encode())))
        status = main([str(each) for each in arguments])
        return status, *capsys.readouterr()

    return call


@pytest.fixture(autouse=True, scope="session")
def quick_launches():
    """A launched tracker keeps its bytecode, and a screen does nothing unasked."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        patch.setattr("tracker.tui.win_chance.WinChance.follow", lambda *_, **__: None)
        # On a slow machine, the keys after a command would go to its progress modal.
        patch.setattr("tracker.tui.base_screen.SECONDS_BEFORE_PROGRESS", 3600)
        patch.setattr("tracker.tui.screens.fight.SECONDS_OF_SAVING_MARK", 0)
        # A burst of keys would be laid out and painted many times. `Seat.settle` does it once.
        patch.setattr("textual.screen.UPDATE_PERIOD", 0.2)
        gc.set_threshold(50_000)
        yield


@pytest.fixture(autouse=True, scope="session")
def css_parsed_once():
    """Textual parses its CSS again for every app, which is a tenth of a screen test's time."""
    from textual.css import stylesheet

    parse, parsed = stylesheet.parse, {}

    def parse_once(*arguments, variable_tokens, **options):
        variables = tuple(
            (name, *(it.value for it in value)) for name, value in variable_tokens.items()
        )
        key = arguments, tuple(options.items()), variables
        if key not in parsed:
            parsed[key] = list(parse(*arguments, variable_tokens=variable_tokens, **options))
        return parsed[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stylesheet, "parse", parse_once)
        yield


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a package where Python finds its entry point, as pip would."""

    def forget():
        systems._installed.cache_clear()
        systems._load_installed.cache_clear()
        sys.modules.pop("tracker_d20", None)

    def put(source=EXAMPLE):
        folder = tmp_path / f"site{len(list(tmp_path.iterdir()))}"
        (info := folder / "tracker_d20-1.0.dist-info").mkdir(parents=True)
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: tracker-d20\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text("[tracker.systems]\nd20 = tracker_d20:D20\n")
        (folder / "tracker_d20.py").write_text(source, "utf-8")
        monkeypatch.syspath_prepend(folder)
        forget()

    yield put
    forget()


@pytest.fixture
def weekly(tmp_path, tracker):
    class Weekly:
        folder = tmp_path / "weekly"

        def run(self, *lines, file=None, options=()):
            where = [tmp_path / f"{file}.toml", "--campaign"] if file else []
            status, out, err = tracker(
                "run", *where, self.folder, *options, "--json", script="\n".join(lines)
            )
            assert status == 0, err
            return by_name(out)

        @property
        def cast(self):
            status, out, self.warnings = tracker("status", self.folder, "--json")
            assert status == 0, self.warnings
            return by_name(out)

        def chapter(self, number):
            return next(self.folder.glob(f"chapters/{number:04}-*"))

    (tmp_path / "ford.toml").write_text(FORD)
    (tmp_path / "lair.toml").write_text(LAIR)
    assert tracker("campaign", Weekly.folder, "--party", tmp_path / "ford.toml")[0] == 0
    return Weekly()


@pytest.fixture(autouse=True)
def untimed_forecasts(request, monkeypatch):
    """The forecast's own tests must get the same figures on a slow machine as on a fast one."""
    if request.path.parent.name == "forecast":
        for name in ("budget.SECONDS_ALLOWED", "tuning.SEARCH_SECONDS", "tuning.CURVE_SECONDS"):
            monkeypatch.setattr(f"tracker.forecast.{name}", 10_000)


def by_name(out):
    return {who["name"]: who for who in json.loads(out)["combatants"]}
