"""Where things are kept."""

import os
import re
import sys
from collections.abc import Collection
from itertools import chain, count
from pathlib import Path

import platformdirs

from tracker.model.refusal import Refusal, suggest
from tracker.storage.files import real, reason, signature

_PACKAGE = Path(__file__).parent.parent
# Inside the package when installed, and beside it in a checkout.
SAMPLES = (
    _PACKAGE / "encounters"
    if (_PACKAGE / "encounters").is_dir()
    else _PACKAGE.parent / "encounters"
)
RECORDINGS = SAMPLES / "replays"
SAMPLE_CAMPAIGNS = SAMPLES / "campaigns"
CAMPAIGN_FILE, CHAPTERS, PREPARED, ATTIC = "campaign.toml", "chapters", "encounters", "attic"
_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)[\d¹²³]")  # to Windows, with any suffix


def home() -> Path:
    chosen = os.environ.get("TRACKER_HOME")
    return (Path(spelled(chosen)) if chosen else _usual_home()).absolute()


def _usual_home() -> Path:
    usual = Path(platformdirs.user_data_dir("tracker"))
    # On macOS that follows XDG_DATA_HOME, which only some shells set. A folder that an earlier
    # version made there stays in use.
    if sys.platform == "darwin" and not usual.is_dir():
        return Path.home() / "Library/Application Support/tracker"
    return usual


def folder(name: str) -> Path:
    """One of: saves, encounters, parties, library, rules, drafts, exports, campaigns, attic."""
    return home() / name


def toml_files(where: Path) -> list[Path]:
    return sorted(path for path in where.glob("*.toml") if not path.name.startswith("."))


def samples() -> dict[str, Path]:
    paths = (*toml_files(SAMPLES), *toml_files(RECORDINGS), *campaigns_in(SAMPLE_CAMPAIGNS))
    return {path.stem: path for path in paths}


def campaigns_in(where: Path) -> list[Path]:
    return sorted(path.parent for path in where.glob(f"*/{CAMPAIGN_FILE}"))


def campaign_at(path: Path) -> Path | None:
    """A campaign's folder, given that or its main file."""
    where = path.parent if path.name == CAMPAIGN_FILE else path
    if signature(where / CAMPAIGN_FILE) and (where is path or (where / CHAPTERS).is_dir()):
        return real(where)
    return None


def campaign_of(path: Path) -> Path | None:
    """The same, given one of its chapters or prepared encounters too."""
    where = real(path).parent
    return campaign_at(where.parent if where.name in (CHAPTERS, PREPARED) else path)


def spelled(text: str, inside: Path = Path()) -> str:
    """A path without the quotes or backslashes that a terminal adds, and with `~` written out."""
    if text.startswith("~") or not os.path.lexists(inside / text):
        text = text.strip()
        if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
            text = text[1:-1].replace("'\\''", "'")
        elif os.sep == "/":
            text = re.sub(r"\\([^\w/])", r"\1", text)
    try:
        return os.path.expanduser(text)  # noqa: PTH111 (Path's version raises on an unknown user)
    except ValueError:
        return text


def given(text: str, inside: Path = Path()) -> Path:
    """Every path from a user comes through here. It need not exist, but it can be looked at."""
    if not (meant := spelled(text, inside)):
        raise Refusal("The file's name is empty. Type one.")
    path = inside / meant
    try:
        path.stat()
    except FileNotFoundError:
        user, *rest = Path(meant).parts
        if rest and user.startswith("~") and not signature(inside / user):
            raise Refusal(
                f"{meant}: there is no user {user[1:]}. Write ~/ for your home."
            ) from None
    except (OSError, ValueError) as error:
        raise Refusal(f"That path cannot be used: {reason(error)}. Check {path}") from None
    return path


def locate(name: str) -> Path:
    """A file, or the name of a bundled sample."""
    path = given(name)
    known = samples()
    sample = known.get(name.strip().lower().removesuffix(".toml"))
    if signature(path) and not (sample and path.is_dir() and not campaign_at(path)):
        return path
    if sample:
        return sample
    cure = suggest(name, known)
    raise Refusal(f"{name}: there is no such file. Check the path, or name a sample. {cure}")


def is_recording(path: Path) -> bool:
    """A save that ships with the tracker, and so is never written to."""
    return real(path).parent == real(RECORDINGS)


def is_bundled(path: Path) -> bool:
    return real(SAMPLES) in real(path).parents


def slug(title: str) -> str:
    """A file name from a user's words: letters and digits only, so it cannot be a path."""
    name = "-".join(re.findall(r"[^\W_]+", title.casefold()))[:48].strip("-") or "untitled"
    return f"{name}-1" if _DEVICE.fullmatch(name) else name


def unused(where: Path, title: str, suffix: str = ".toml", taken: Collection[str] = ()) -> Path:
    stem = slug(title)
    stems = chain([stem], (f"{stem}-{number}" for number in count(2)))
    paths = (where / f"{each}{suffix}" for each in stems)
    return next(path for path in paths if path.stem not in taken and not signature(path))
