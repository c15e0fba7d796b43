import json

import pytest

from tests.games import FORD, LAIR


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


def by_name(out):
    return {who["name"]: who for who in json.loads(out)["combatants"]}
