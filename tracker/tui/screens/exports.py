"""What the GM can write out: a party, a log, a replay, a chronicle."""

from collections.abc import Callable, Iterator
from functools import partial

from tracker.campaign.folder import Campaign
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.refusal import Refusal
from tracker.model.text import listed
from tracker.projection import sources
from tracker.storage import encounter, locations, parties
from tracker.storage.save_reader import Saved
from tracker.tui.dialogs.picker import Question
from tracker.tui.dialogs.progress import patiently
from tracker.tui.host import Choice
from tracker.tui.page import Page
from tracker.tui.screens.paths import write
from tracker.views.gm import export
from tracker.views.players import markdown
from tracker.views.players.chronicle import of_fight
from tracker.views.players.model import Chronicle, Story


def write_party(page: Page, fight: Fight) -> None:
    if not (party := parties.party_of(fight)):
        raise Refusal("There is no player's character here. Make one, or tick Player in Edit.")
    title = listed([each["name"] for each in party], most=5)
    path = locations.unused(locations.folder("parties"), "party")
    write(page, "Write a party file", path, lambda: encounter.write(fight, party, title))


def _write_later(
    page: Page, suffix: str, work: Callable[[sources.Pause], tuple[str, str]], for_gm: bool
) -> None:
    """`work` gives a name for the file, and its text. The name says if it is the GM's."""

    def done(found: tuple[str, str]) -> None:
        name, text = found
        path = locations.unused(locations.folder("exports"), f"{'GM only ' * for_gm}{name}", suffix)
        write(page, "Export, with every secret" if for_gm else "Export", path, lambda: text)

    patiently(page, "Writing it", lambda pulse: work(partial(pulse, None)), done)


def _story(saved: Saved, pause: sources.Pause) -> Story:
    return sources.projector(saved.path, pause)(saved.history).story()


def _chronicle(campaign: Campaign, for_gm: bool, evening: bool, pause: sources.Pause) -> Chronicle:
    def chapters() -> Iterator[tuple[str, bool, History | None]]:
        for chapter in campaign.histories():
            pause()
            yield chapter

    if for_gm:
        return export.of_campaign(campaign.title, chapters(), evening)
    return sources.of_campaign(campaign, evening, pause)


def log(page: Page, saved: Saved, for_gm: bool) -> None:
    def work(pause: sources.Pause) -> tuple[str, str]:
        if for_gm:
            return saved.history.fight.title, export.as_markdown(saved.history)
        story = _story(saved, pause)
        return f"{story.ending.title} recap", markdown.of_fight(story)

    _write_later(page, ".md", work, for_gm)


def replay(page: Page, source: Saved | Campaign, for_gm: bool) -> None:
    """Of a campaign, the latest evening."""
    from tracker.web.replay import html

    def work(pause: sources.Pause) -> tuple[str, str]:
        if isinstance(source, Campaign):
            told = _chronicle(source, for_gm, True, pause)
        else:
            told = export.of_fight(source.history) if for_gm else of_fight(_story(source, pause))
        return f"{told.title} replay", html(told)

    _write_later(page, ".html", work, for_gm)


def chronicle(page: Page, campaign: Campaign) -> None:
    def chosen(for_gm: bool, evening: bool) -> None:
        def work(pause: sources.Pause) -> tuple[str, str]:
            told = _chronicle(campaign, for_gm, evening, pause)
            return f"{told.title} {'chronicle' if for_gm else 'recap'}", markdown.of_campaign(told)

        _write_later(page, ".md", work, for_gm)

    choices = [
        Choice("This evening, for the players", partial(chosen, False, True), "no secrets", "p"),
        Choice("This evening, for you", partial(chosen, True, True), key="g"),
        Choice(
            "The whole campaign, for the players", partial(chosen, False, False), "no secrets", "P"
        ),
        Choice("The whole campaign, for you", partial(chosen, True, False), key="G"),
    ]
    page.open(Question(page, "The chronicle", choices, "One page of Markdown."))
