"""What the GM can write out: a party file, sheets, a log, a recap, a replay and a chronicle."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tracker.campaign.folder import Campaign
from tracker.model.combatant import Combatant, Status
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.refusal import CancelCheck, Refusal
from tracker.model.text import join_words
from tracker.projection import sources
from tracker.rules import to_keys
from tracker.storage import encounter, locations, parties, sheets_csv
from tracker.storage.save_reader import LoadedFight
from tracker.tui.base_screen import BaseScreen
from tracker.tui.flows.file_names import write_file
from tracker.tui.modals.choice import Choice
from tracker.views.gm import export
from tracker.views.players import chronicle, markdown
from tracker.views.players.model import Chronicle


def write_party(screen: BaseScreen, fight: Fight) -> None:
    if not (party := parties.party_of(fight)):
        raise Refusal("There is no player's character here. Make one, or tick Player in Edit.")
    title = join_words([table["name"] for table in party], most=5)
    path = locations.unused_path(locations.folder("parties"), "party")
    write_file(
        screen, "Write a party file", path, lambda: encounter.write_part(fight, party, title)
    )


def choose_sheets(screen: BaseScreen, fight: Fight) -> None:
    def write(suffix: str, combatants: Sequence[Combatant], for_gm: bool) -> None:
        from tracker.web import sheets

        if not combatants:
            raise Refusal("There is nobody to write a sheet for. Add someone first.")
        render = sheets.html if suffix == ".html" else sheets_csv.write
        _export(
            screen, lambda _: (f"{fight.title} sheets", render(fight, combatants)), suffix, for_gm
        )

    heroes, everyone = [to_keys.without_secrets(who) for who in fight if who.player], list(fight)
    living = [who for who in heroes if who.status is not Status.OUT_OF_GAME]
    choices = [
        Choice("The heroes, to print", partial(write, ".html", living, False), "no secrets", "p"),
        Choice("Everyone, to print", partial(write, ".html", everyone, True), key="e"),
        Choice(
            "The heroes, as a spreadsheet", partial(write, ".csv", heroes, False), "no secrets", "P"
        ),
        Choice("Everyone, as a spreadsheet", partial(write, ".csv", everyone, True), key="E"),
    ]
    screen.ask("Print or export sheets", choices, "Open the HTML file in a browser to print it.")


def export_fight(screen: BaseScreen, saved: LoadedFight, suffix: str, for_gm: bool) -> None:
    def render(check_cancelled: CancelCheck) -> tuple[str, str]:
        if for_gm and suffix == ".md":
            return saved.history.fight.title, export.as_markdown(saved.history)
        if for_gm:
            return _as_replay(export.fight_chronicle(saved.history))
        story = sources.projector_for(saved.path, check_cancelled)(saved.history).story()
        if suffix == ".md":
            return f"{story.ending.title} recap", markdown.fight_log(story)
        return _as_replay(chronicle.fight_chronicle(story))

    _export(screen, render, suffix, for_gm)


def export_campaign(
    screen: BaseScreen, campaign: Campaign, suffix: str, for_gm: bool, last_evening: bool
) -> None:
    def chapters(check_cancelled: CancelCheck) -> Iterator[tuple[str, bool, History | None]]:
        for chapter in campaign.histories():
            check_cancelled()
            yield chapter

    def render(check_cancelled: CancelCheck) -> tuple[str, str]:
        if for_gm:
            told = export.campaign_chronicle(
                campaign.title, chapters(check_cancelled), last_evening
            )
        else:
            told = sources.campaign_chronicle(campaign, last_evening, check_cancelled)
        if suffix == ".md":
            return f"{told.title} {'chronicle' if for_gm else 'recap'}", markdown.campaign_log(told)
        return _as_replay(told)

    _export(screen, render, suffix, for_gm)


def choose_chronicle(screen: BaseScreen, campaign: Campaign) -> None:
    write = partial(export_campaign, screen, campaign, ".md")
    choices = [
        Choice("This evening, for the players", partial(write, False, True), "no secrets", "p"),
        Choice("This evening, for you", partial(write, True, True), key="g"),
        Choice(
            "The whole campaign, for the players", partial(write, False, False), "no secrets", "P"
        ),
        Choice("The whole campaign, for you", partial(write, True, False), key="G"),
    ]
    screen.ask("The chronicle", choices, "One page of Markdown.")


def _as_replay(told: Chronicle) -> tuple[str, str]:
    from tracker.web.replay import html

    return f"{told.title} replay", html(told)


def _export(
    screen: BaseScreen, render: Callable[[CancelCheck], tuple[str, str]], suffix: str, for_gm: bool
) -> None:
    """Ask where to write an export, and write it. `render` returns its name and its text."""

    def ask_and_write(rendered: tuple[str, str]) -> None:
        name, text = rendered
        path = locations.unused_path(
            locations.folder("exports"), "GM only " * for_gm + name, suffix
        )
        write_file(screen, "Export, with every secret" if for_gm else "Export", path, lambda: text)

    screen.run_with_progress("Writing it", lambda step: render(partial(step, None)), ask_and_write)
