"""What the GM can write out: a party, a log, a replay, a chronicle."""

from collections.abc import Callable
from functools import partial

from tracker.core.fight.history import History
from tracker.core.fight.state import Fight
from tracker.core.play.engine import Pulse
from tracker.core.refusal import Refusal
from tracker.core.text import listed
from tracker.storage import encounter, parties, places
from tracker.storage.campaigns.folder import Campaign
from tracker.ui.dialogs.picker import Question
from tracker.ui.dialogs.progress import patiently
from tracker.ui.host import Choice
from tracker.ui.page import Page
from tracker.ui.screens.paths import write
from tracker.views import chronicle as chronicles
from tracker.views import markdown, players


def write_party(page: Page, fight: Fight) -> None:
    if not (party := parties.party_of(fight)):
        raise Refusal("There is no player's character here. Make one, or tick Player in Edit.")
    title = listed([each["name"] for each in party], most=5)
    path = places.unused(places.folder("parties"), "party")
    write(page, "Write a party file", path, lambda: encounter.write(fight, party, title))


def log(page: Page, history: History, for_players: bool) -> None:
    title = f"{players.project(history.fight).title} recap" if for_players else history.fight.title
    path = places.unused(places.folder("exports"), title, ".md")
    write(page, "Export", path, lambda: markdown.export(history, for_players))


def _write_later(page: Page, title: str, suffix: str, work: Callable[[Pulse], str]) -> None:
    def done(text: str) -> None:
        write(page, "Export", places.unused(places.folder("exports"), title, suffix), lambda: text)

    patiently(page, "Writing it", work, done)


def _chapters(campaign: Campaign, pulse: Pulse) -> chronicles.Chapters:
    for chapter in campaign.histories():
        pulse(campaign.empty.fight)
        yield chapter


def replay(page: Page, source: History | Campaign) -> None:
    """Of a campaign, the latest evening."""
    from tracker.web.replay import of_campaign, of_fight

    def chosen(for_players: bool) -> None:
        def work(pulse: Pulse) -> str:
            if isinstance(source, History):
                return of_fight(source, for_players)
            return of_campaign(title, _chapters(source, pulse), for_players, evening=True)

        title = source.title if isinstance(source, Campaign) else source.fight.title
        if for_players and isinstance(source, History):
            title = players.project(source.fight).title
        _write_later(page, f"{title} replay{'' if for_players else ' for the GM'}", ".html", work)

    choices = [
        Choice("For the players", partial(chosen, True), "no secrets", "p"),
        Choice("For you", partial(chosen, False), "with the dice", "g"),
    ]
    page.open(Question(page, "A replay to send", choices, "One file, which needs no network."))


def chronicle(page: Page, campaign: Campaign) -> None:
    def chosen(for_players: bool, evening: bool) -> None:
        def work(pulse: Pulse) -> str:
            return chronicles.page(campaign.title, _chapters(campaign, pulse), for_players, evening)

        title = f"{campaign.title} {'recap' if for_players else 'chronicle'}"
        _write_later(page, title, ".md", work)

    choices = [
        Choice("This evening, for the players", partial(chosen, True, True), "no secrets", "p"),
        Choice("This evening, for you", partial(chosen, False, True), key="g"),
        Choice(
            "The whole campaign, for the players", partial(chosen, True, False), "no secrets", "P"
        ),
        Choice("The whole campaign, for you", partial(chosen, False, False), key="G"),
    ]
    page.open(Question(page, "The chronicle", choices, "One page of Markdown."))
