"""Where the tracker keeps its files, and how it reads a path that a user gives."""

import os
import re
import shlex
import sys
from collections.abc import Collection
from itertools import chain, count
from pathlib import Path

import platformdirs

from tracker.model.refusal import Refusal, suggest
from tracker.storage.files import error_reason, real_path, signature

_PACKAGE = Path(__file__).parent.parent
# The samples and the manual are inside an installed package, and beside it in a checkout.
_BUNDLED = _PACKAGE if (_PACKAGE / "encounters").is_dir() else _PACKAGE.parent
SAMPLES, MANUAL = _BUNDLED / "encounters", _BUNDLED / "docs"
RECORDINGS = SAMPLES / "replays"
SAMPLE_CAMPAIGNS = SAMPLES / "campaigns"
CAMPAIGN_FILE, CHAPTERS, PREPARED, ATTIC = "campaign.toml", "chapters", "encounters", "attic"
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)[\d¹²³]")  # whatever the suffix


def data_folder() -> Path:
    chosen = os.environ.get("TRACKER_HOME")
    return (Path(clean_typed_path(chosen)) if chosen else _default_home()).absolute()


def _default_home() -> Path:
    usual = Path(platformdirs.user_data_dir("tracker"))
    # On macOS, platformdirs follows XDG_DATA_HOME, which only some shells set. So use that
    # folder only if it exists already.
    if sys.platform == "darwin" and not usual.is_dir():
        return Path.home() / "Library/Application Support/tracker"
    return usual


def folder(name: str) -> Path:
    """Return the path of a folder or file in the data folder, such as `saves` or `library`."""
    return data_folder() / name


def toml_files(where: Path) -> list[Path]:
    return sorted(path for path in where.glob("*.toml") if not path.name.startswith("."))


def samples() -> dict[str, Path]:
    paths = (*toml_files(SAMPLES), *toml_files(RECORDINGS), *campaigns_in(SAMPLE_CAMPAIGNS))
    return {path.stem: path for path in paths}


def campaigns_in(where: Path) -> list[Path]:
    return sorted(path.parent for path in where.glob(f"*/{CAMPAIGN_FILE}"))


def campaign_at(path: Path) -> Path | None:
    """Return a campaign's folder, if the path is that folder or its campaign.toml."""
    where = path.parent if path.name == CAMPAIGN_FILE else path
    if signature(where / CAMPAIGN_FILE) and (where is path or (where / CHAPTERS).is_dir()):
        return real_path(where)
    return None


def campaign_containing(path: Path) -> Path | None:
    """Like `campaign_at`, but the path may also be a chapter or a prepared encounter."""
    where = real_path(path).parent
    return campaign_at(where.parent if where.name in (CHAPTERS, PREPARED) else path)


def _unquote(text: str) -> str:
    """Remove the quotes or backslashes that a terminal adds to a file that is dropped on it."""
    if os.sep != "/" and not text.startswith("'"):  # on Windows, a backslash separates folders
        return text.strip('"')
    if not text.startswith(("'", '"')) and "\\" not in text:  # an apostrophe is part of the name
        return text
    try:
        [word] = shlex.split(text)
    except ValueError:  # it is not one quoted word, so a terminal did not write it
        return text
    return word


def clean_typed_path(text: str, inside: Path = Path()) -> str:
    """Return a typed or pasted path without its quoting, and with `~` written out."""
    if text.startswith("~") or not os.path.lexists(inside / text):
        text = _unquote(text.strip())
    try:
        return os.path.expanduser(text)  # noqa: PTH111 (Path's version raises on an unknown user)
    except ValueError:
        return text


def parse_user_path(text: str, inside: Path = Path()) -> Path:
    """Return the path that a user typed, or refuse an impossible one. It need not exist."""
    if not (meant := clean_typed_path(text, inside)):
        raise Refusal("The file's name is empty. Type one.")
    path = inside / meant
    try:
        path.stat()
    except FileNotFoundError:
        user, *rest = Path(meant).parts
        if rest and user.startswith("~") and not signature(inside / user):
            fault = f"{meant}: there is no user {user[1:]}. Write ~/ for your home."
            raise Refusal(fault) from None
    except (OSError, ValueError) as error:
        raise Refusal(f"That path cannot be used: {error_reason(error)}. Check {path}") from None
    return path


def locate(name: str) -> Path:
    """Return the existing file or the bundled sample that a user named."""
    path = parse_user_path(name)
    known = samples()
    sample = known.get(name.strip().lower().removesuffix(".toml"))
    if signature(path) and not (sample and path.is_dir() and not campaign_at(path)):
        return path
    if sample:
        return sample
    advice = suggest(name, known)
    raise Refusal(f"{name}: there is no such file. Check the path, or name a sample. {advice}")


def is_recording(path: Path) -> bool:
    """Return whether it is a save that ships with the tracker, and so is never written to."""
    return real_path(path).parent == real_path(RECORDINGS)


def is_bundled(path: Path) -> bool:
    return real_path(SAMPLES) in real_path(path).parents


def slug(title: str) -> str:
    """Return a file name for a title. It has only letters, digits and `-`, so it is no path."""
    name = "-".join(re.findall(r"[^\W_]+", title.casefold()))[:48].strip("-") or "untitled"
    return f"{name}-1" if _WINDOWS_DEVICE.fullmatch(name) else name


def unused_path(
    where: Path, title: str, suffix: str = ".toml", taken: Collection[str] = ()
) -> Path:
    """Return a path for a title that no file has, with a number added if need be."""
    stem = slug(title)
    stems = chain([stem], (f"{stem}-{number}" for number in count(2)))
    paths = (where / f"{each}{suffix}" for each in stems)
    return next(path for path in paths if path.stem not in taken and not signature(path))
