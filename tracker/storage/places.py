"""Where things are kept."""

import os
import re
from itertools import count
from pathlib import Path

import platformdirs

from tracker.core.refusal import Refusal, suggest
from tracker.storage.files import signature

_PACKAGE = Path(__file__).parent.parent
# Inside the package when installed, and beside it in a checkout.
SAMPLES = (
    _PACKAGE / "encounters"
    if (_PACKAGE / "encounters").is_dir()
    else _PACKAGE.parent / "encounters"
)
RECORDINGS = SAMPLES / "replays"


def home() -> Path:
    return (
        Path(os.environ.get("TRACKER_HOME") or platformdirs.user_data_dir("tracker"))
        .expanduser()
        .absolute()
    )


def folder(name: str) -> Path:
    """One of: saves, encounters, parties, library, rules, drafts, exports."""
    return home() / name


def toml_files(where: Path) -> list[Path]:
    return sorted(path for path in where.glob("*.toml") if not path.name.startswith("."))


def samples() -> dict[str, Path]:
    return {path.stem: path for path in (*toml_files(SAMPLES), *toml_files(RECORDINGS))}


def locate(name: str) -> Path:
    """A file, or the name of a bundled sample."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's version raises on an unknown user)
    known = samples()
    sample = known.get(name.strip().lower().removesuffix(".toml"))
    if signature(path) and not (sample and path.is_dir()):
        return path
    if sample:
        return sample
    cure = suggest(name, known)
    raise Refusal(f"{name}: there is no such file. Check the path, or name a sample. {cure}")


def is_recording(path: Path) -> bool:
    """A save that ships with the tracker, and so is never written to."""
    return path.resolve().parent == RECORDINGS.resolve()


def is_bundled(path: Path) -> bool:
    return SAMPLES.resolve() in path.resolve().parents


def slug(title: str) -> str:
    """A file name from a user's words: letters and digits only, so it cannot be a path."""
    return "-".join(re.findall(r"[^\W_]+", title.casefold()))[:48].strip("-") or "untitled"


def unused(where: Path, title: str, suffix: str = ".toml") -> Path:
    names = (f"{slug(title)}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
    return next(where / name for name in names if not signature(where / name))
