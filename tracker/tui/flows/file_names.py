"""Asking where a file should be written, and asking again before anything is overwritten."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tracker.model.refusal import Refusal
from tracker.storage import fight_loading, files, locations
from tracker.tui.base_screen import BaseScreen
from tracker.tui.forms.form import Field, SimpleForm
from tracker.tui.modals.choice import Choice


def ask_for_path(
    screen: BaseScreen, title: str, default: Path, then: Callable[[Path], object]
) -> None:
    def submit(values: dict[str, str]) -> None:
        path = locations.parse_user_path(values["file"], default.parent)
        if not path.name or path.is_dir():
            raise Refusal(f"{path} is a folder. Add a file name.")
        then(path if path.suffix else path.with_suffix(default.suffix))

    note = f"In {default.parent}, unless you type a whole path."
    screen.open_form(
        SimpleForm(title, [Field("file", "File", value=default.name)], "save", note), submit
    )


def write_file(
    screen: BaseScreen,
    title: str,
    default: Path,
    get_text: Callable[[], str],
    then: Callable[[Path], object] = lambda path: None,
) -> None:
    """Ask for a path, write the text there, and pass the path to `then`."""

    def write(path: Path, overwrite: bool = False) -> None:
        text = get_text()
        backup = f" The old one is kept as {files.back_up(path).name}." if overwrite else ""
        files.write_text(path, text, overwrite)
        screen.say(f"Written to {path}.{backup}")
        then(path)

    def write_unless_it_exists(path: Path) -> None:
        if not files.signature(path):
            write(path)
            return
        if fight_loading.is_save(path):
            raise Refusal(f"{path} is a saved fight. Choose another name.")
        copy = locations.unused_path(path.parent, path.stem, path.suffix)
        choices = [
            Choice(f"Keep it, and save as {copy.name}", partial(write, copy), key="c"),
            Choice("Replace it", partial(write, path, overwrite=True), key="r"),
        ]
        warning = f"{path.name} exists. Replacing it drops any comments and layout of your own."
        screen.ask("Replace the file?", choices, warning)

    ask_for_path(screen, title, default, write_unless_it_exists)
