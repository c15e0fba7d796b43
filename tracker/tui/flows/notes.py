"""From typed or pasted notes to a fight, on the start screen and in a campaign."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from attrs import evolve

from tracker.campaign import staging, writing
from tracker.campaign.folder import Campaign
from tracker.campaign.open_campaign import OpenCampaign
from tracker.model.names import find_by_name
from tracker.model.refusal import Refusal
from tracker.storage import fight_loading, files, locations
from tracker.storage.parties import party_of
from tracker.tui.base_screen import BaseScreen
from tracker.tui.flows import navigation, parties
from tracker.tui.forms.notes import NotesForm, NotesResult

FIGHT, WITH_PARTY, BUILD, LINE_UP = "fight", "choose a party", "open the builder", "line it up"


def _default_title() -> str:
    """A foe's name would say more, but the players see the title, and the foe may be a secret."""
    return time.strftime("Skirmish, %d %b %H:%M")


def _in_order(text: str, now: str, *later: str) -> list[str]:
    """A page is usually prepared ahead, and a line is typed at the table."""
    return [*later, now] if "\n" in text else [now, *later]


def dropped_file(text: str) -> Path | None:
    """Return the file that a paste names. Dropping one on a terminal pastes its path."""
    path = Path(locations.clean_typed_path(text))
    return path if path.is_absolute() and files.signature(path) else None


def start_fight(screen: BaseScreen, text: str = "") -> None:
    def submit(result: NotesResult) -> None:
        saved = result.notes.load(fight_loading.seed_or_new(), _default_title())
        saved = evolve(saved, warnings=())  # the preview has shown them
        if result.then == WITH_PARTY:
            play = partial(navigation.play_with_party, screen, saved)
            parties.choose_party(screen, saved.fight.system.name, play)
        else:
            (navigation.begin if result.then == FIGHT else navigation.open_builder)(screen, saved)

    screen.open_form(NotesForm(text, _in_order(text, FIGHT, BUILD, WITH_PARTY)), submit)


def start_fight_in_campaign(
    screen: BaseScreen, session: OpenCampaign, text: str, reload: Callable[[Path | None], object]
) -> None:
    """New heroes join the cast, and everyone else becomes an encounter, which `reload` is given."""
    campaign = Campaign(session.folder)

    def submit(result: NotesResult) -> None:
        notes = result.notes
        fight = notes.load(fight_loading.seed_or_new(), _default_title(), campaign.foe).fight
        if heroes := [it for it in party_of(fight) if not find_by_name(campaign.cast, it["name"])]:
            if campaign.fight_in_progress:
                raise Refusal(
                    "New heroes cannot join the cast while a fight is in progress. Take them out "
                    "of these notes, or end that fight first."
                )
            session.record(staging.recruit_event(session.history, heroes))
        others = tuple(it for it in notes.reading.combatants if not it.table.get("player"))
        path = None
        if others:
            foes = evolve(notes, reading=evolve(notes.reading, combatants=others))
            path = writing.add_encounter(
                session.folder, fight.title, text=foes.as_toml(fight.title)
            )
        reload(path)
        if path and result.then == FIGHT:
            navigation.play_in_campaign(screen, session.folder, path)

    form = NotesForm(text, _in_order(text, FIGHT, LINE_UP), campaign.cast, campaign.foe)
    screen.open_form(form, submit)
