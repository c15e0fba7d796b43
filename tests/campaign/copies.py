"""Two copies of a campaign, put together again as a sync tool or git would."""

import shutil
import subprocess

from tracker.storage import locations


def sync(ours, theirs, base=None, suffix=" (conflicted copy)"):
    """Their files come over. Where both have changed one, theirs gets another name."""
    for path in (*locations.toml_files(theirs), *locations.toml_files(theirs / "chapters")):
        here, was = (it and it / path.relative_to(theirs) for it in (ours, base))
        mine, old = (it.read_bytes() if it and it.exists() else None for it in (here, was))
        if mine in (None, old):
            shutil.copy(path, here)
        elif path.read_bytes() not in (mine, old):
            shutil.copy(path, here.with_stem(here.stem + suffix))


def git(folder, *words):
    who = ["-c", "user.name=GM", "-c", "user.email=gm@example.org"]
    return subprocess.run(["git", *who, "-C", folder, *words], capture_output=True, check=False)


def commit(folder):
    git(folder, "add", "-A")
    assert git(folder, "commit", "-m", "Play").returncode == 0
