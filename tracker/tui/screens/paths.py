"""Asking where a file should go, and asking again before anything is overwritten."""

from collections.abc import Callable
from pathlib import Path

from tracker.model.refusal import Refusal
from tracker.storage import files, locations, opening
from tracker.tui.dialogs.form import Field, Simple
from tracker.tui.dialogs.picker import Question
from tracker.tui.host import Choice
from tracker.tui.page import Page


def ask(page: Page, title: str, offered: Path, then: Callable[[Path], object]) -> None:
    def chosen(values: dict[str, str]) -> None:
        path = locations.given(values["file"], offered.parent)
        if not path.name or path.is_dir():
            raise Refusal(f"{path} is a folder. Add a file name.")
        then(path if path.suffix else path.with_suffix(offered.suffix))

    where = f"In {offered.parent}, unless you type a whole path."
    page.open(
        Simple(page, title, [Field("file", "File", value=offered.name)], chosen, "save", where)
    )


def write(
    page: Page,
    title: str,
    offered: Path,
    text: Callable[[], str],
    then: Callable[[Path], object] | None = None,
) -> None:
    def put(path: Path, overwrite: bool = False) -> None:
        words, kept = text(), ""
        if overwrite:
            kept = f" The old one is kept as {files.back_up(path).name}."
        files.write_text(path, words, overwrite)
        page.say(f"Written to {path}.{kept}")
        if then:
            then(path)

    def careful(path: Path) -> None:
        if not files.signature(path):
            put(path)
            return
        if opening.is_save(path):
            raise Refusal(f"{path} is a saved fight. Choose another name.")
        copy = locations.unused(path.parent, path.stem, path.suffix)
        choices = [
            Choice(f"Keep it, and save as {copy.name}", lambda: put(copy), key="c"),
            Choice("Replace it", lambda: put(path, overwrite=True), key="r"),
        ]
        warning = f"{path.name} exists. Replacing it drops any comments and layout of your own."
        page.open(Question(page, "Replace the file?", choices, warning))

    ask(page, title, offered, careful)
