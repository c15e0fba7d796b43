"""Asking where a file should go, and asking again before anything is overwritten."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from tracker.core.fight.history import History
from tracker.core.fight.state import Fight
from tracker.core.play.engine import Pulse
from tracker.core.refusal import Refusal
from tracker.core.text import listed
from tracker.storage import encounter, files, opening, parties, places
from tracker.storage.campaigns.folder import Campaign
from tracker.ui.dialogs.form import Field, Simple
from tracker.ui.dialogs.picker import Question
from tracker.ui.dialogs.progress import patiently
from tracker.ui.host import Choice
from tracker.ui.page import Page
from tracker.views import chronicle as chronicles
from tracker.views import markdown


def ask(page: Page, title: str, offered: Path, then: Callable[[Path], object]) -> None:
    def chosen(values: dict[str, str]) -> None:
        path = places.given(values["file"], offered.parent)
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
        copy = places.unused(path.parent, path.stem, path.suffix)
        choices = [
            Choice(f"Keep it, and save as {copy.name}", lambda: put(copy), key="c"),
            Choice("Replace it", lambda: put(path, overwrite=True), key="r"),
        ]
        warning = f"{path.name} exists. Replacing it drops any comments and layout of your own."
        page.open(Question(page, "Replace the file?", choices, warning))

    ask(page, title, offered, careful)


def write_party(page: Page, fight: Fight) -> None:
    if not (party := parties.party_of(fight)):
        raise Refusal("There is no player's character here. Make one, or tick Player in Edit.")
    title = listed([each["name"] for each in party], most=5)
    path = places.unused(places.folder("parties"), "party")
    write(page, "Write a party file", path, lambda: encounter.write(fight, party, title))


def export(page: Page, history: History, for_players: bool) -> None:
    title = f"{history.fight.title} recap" if for_players else history.fight.title
    path = places.unused(places.folder("exports"), title, ".md")
    write(page, "Export", path, lambda: markdown.export(history, for_players))


def chronicle(page: Page, campaign: Campaign) -> None:
    def chosen(for_players: bool, evening: bool) -> None:
        def work(pulse: Pulse) -> str:
            def chapters() -> Iterator[tuple[str, bool, History | None]]:
                for chapter in campaign.histories():
                    pulse(campaign.empty.fight)
                    yield chapter

            return chronicles.page(campaign.title, chapters(), for_players, evening)

        def done(text: str) -> None:
            title = f"{campaign.title} {'recap' if for_players else 'chronicle'}"
            write(
                page,
                "Write the chronicle",
                places.unused(places.folder("exports"), title, ".md"),
                lambda: text,
            )

        patiently(page, "Reading the campaign", work, done)

    choices = [
        Choice("This evening, for the players", partial(chosen, True, True), "no secrets", "p"),
        Choice("This evening, for you", partial(chosen, False, True), key="g"),
        Choice(
            "The whole campaign, for the players", partial(chosen, True, False), "no secrets", "P"
        ),
        Choice("The whole campaign, for you", partial(chosen, False, False), key="G"),
    ]
    page.open(Question(page, "The chronicle", choices, "One page of Markdown."))
