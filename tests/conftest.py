import pytest
from hypothesis import HealthCheck, Phase, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.explicit, Phase.generate],  # shrinking a whole fight takes many minutes
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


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
    """A launched tracker keeps its bytecode, and a screen mounts its forms when needed."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        patch.setattr("tracker.ui.page.PREPARE_AFTER", 3600)
        yield
