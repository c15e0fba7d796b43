"""Choosing a file to bring people from, and which of them come."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from tracker.campaign.folder import load_file
from tracker.commands.parser.binding import YES
from tracker.model.combatant import WITHDRAWN
from tracker.model.fight import Fight
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.rules import to_keys
from tracker.storage import locations, parties, recent
from tracker.tui.dialogs.form import Field, Simple, Takes
from tracker.tui.dialogs.picker import FilePicker
from tracker.tui.host import Choice
from tracker.tui.page import Page
from tracker.views.gm import roster as rows

NEW_HEROES = "to be made"


def choose_file(page: Page, title: str, system: str, then: Callable[[Path], object]) -> None:
    def on_shelf(folder: Path, detail: str) -> list[tuple[recent.Glance, str]]:
        return [(each, detail) for each in recent.look_in(folder)]

    found = [
        *on_shelf(locations.folder("parties"), "party file"),
        *((each, f"as they stand there: {each.progress}") for each in recent.saves()[:20]),
        *on_shelf(locations.folder("encounters"), "your encounter"),
        *on_shelf(locations.SAMPLES, "a sample"),
    ]
    choices = [
        Choice(each.title, partial(then, each.path), detail)
        for each, detail in found
        if each.system == system
    ]
    choices.append(Choice("Open a file…", lambda: page.open(FilePicker(page, title, then))))
    page.search(title, choices)


def choose_party(page: Page, system: str, then: Callable[[Fight], object]) -> None:
    choose_file(page, "Choose a party", system, lambda path: then(load_file(path).history.fight))


def tick_party(
    page: Page, theirs: Fight, ours: Fight, then: Callable[[Sequence[Table], Sequence[int]], object]
) -> None:
    """Ask who is present. `then` gets those who come, and the encounter's own heroes who do not."""
    parties.require_same_system(theirs, ours)
    coming = [who for who in theirs if who.player] + [
        who
        for who in theirs
        if not who.player and not who.object and who.bodies + (who.status in WITHDRAWN)
    ]
    if not coming:
        raise Refusal(
            "Nobody there can come along. Choose a party with a player's character in it."
        )
    names = {who.name.casefold() for who in coming if who.player}
    here = [who for who in ours if who.player and who.name.casefold() not in names]
    fields = [
        Field(
            f"theirs {who.id}",
            who.name,
            Takes.TICK,
            YES if who.player else "",
            f"{rows.figures(who)} {who.state}, {who.side}",
        )
        for who in coming
    ]
    fields += [
        Field(f"ours {who.id}", who.name, Takes.TICK, "", "the encounter's own hero")
        for who in here
    ]

    def go(ticks: dict[str, str]) -> None:
        party = [to_keys.walking_away(theirs, who) for who in coming if ticks[f"theirs {who.id}"]]
        away = [
            to_keys.walking_away(theirs, who)
            for who in coming
            if who.player and not ticks[f"theirs {who.id}"]
        ]
        absent = [who.id for who in here if not ticks[f"ours {who.id}"]]
        then(party, absent + parties.doubles(ours, away))

    page.open(
        Simple(
            page,
            "Who is present?",
            fields,
            go,
            "go on",
            "They come as they stand: with their wounds, and less what they have spent.",
        )
    )
