"""A fight in a campaign. Latecomers can join it, and it leads on to the next encounter."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from tracker.campaign import writing
from tracker.campaign.folder import Campaign
from tracker.campaign.open_campaign import CAST, OpenCampaign
from tracker.campaign.past_chapter import OpenPastChapter
from tracker.model.command import END, JOIN, Command
from tracker.model.refusal import Refusal
from tracker.model.verb import TypedValue
from tracker.rules import cast_members
from tracker.storage import recent
from tracker.tui.bindings import bind
from tracker.tui.flows import navigation, parties
from tracker.tui.modals.choice import Choice
from tracker.tui.screens.fight import FightScreen
from tracker.views.gm import roster

MAX_NEXT_FIGHTS = 6


class CampaignFightScreen(FightScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind(
            "late", "P", "Late arrival", "someone of the cast joins: an absent player, or a villain"
        ),
        bind("campaign", "<", "The campaign's screen", "this fight can go on later"),
    ]
    FOOTER: ClassVar = {"campaign": "Campaign"}
    session: OpenCampaign

    def __init__(self, session: OpenCampaign) -> None:
        super().__init__(session)
        self._folder, self._is_past = session.folder, isinstance(session, OpenPastChapter)
        recent.remember_campaign(session.folder)
        if self._is_past:
            self.call_after_refresh(self._explain_corrections)

    def _explain_corrections(self) -> None:
        keys = "{amend} corrects a roll, and {damage} or {heal} the harm that was done."
        self.say(self.with_keys(f"This fight is past, and the cast follows any change. {keys}"))
        self.redraw()

    def banner_status(self) -> Text:
        if self._is_past and not self.session.save_error:
            return Text.styled(" PAST ", "replay")
        return super().banner_status()

    def do(self, command: Command) -> None:
        if self._is_past:
            super().do(command)
        elif command == Command(END):
            parties.ask_who_stays(self, self.history, super().do)
        elif not navigation.undo_elsewhere(self, self.session, command):
            super().do(command)

    def end_fight(self, then: Callable[[], object] = lambda: None) -> None:
        def end_with(command: Command) -> None:
            self.session.do(command)
            then()

        if self.history.events and not self.fight.finished:
            parties.ask_who_stays(self, self.history, end_with)
        else:
            then()

    def action_late(self) -> None:
        if not (
            away := [
                who
                for who in self.session.members_outside()
                if not cast_members.reason_for_absence(who)
            ]
        ):
            raise Refusal("All of the cast who can come are here already.")
        choices = [
            Choice(who.name, partial(self._join, who.name), f"{roster.figures(who)} {who.state}")
            for who in sorted(away, key=lambda who: not who.player)
        ]
        self.ask("Who joins?", choices, "They come as the campaign has them.")

    def _join(self, name: str) -> None:
        """Ask only for the latecomer's initiative, if there is any to roll."""
        from tracker.tui.forms.command import CommandForm

        given: dict[str, TypedValue] = {"file": CAST, "names": (name,)}
        form = CommandForm(self.form_context, self.verbs[JOIN], given, hidden=given.keys())
        form.title = f"{name} joins"
        if form.fields and not self.fight.finished:
            self.open_form(form, self.do)
        else:
            self.do(form.result())

    def action_campaign(self) -> None:
        self.when_saved(partial(self.tracker.show_campaign, self._folder))

    def _go_on_to(self, path: Path) -> None:
        def begin() -> None:
            self.tracker.show_session(writing.begin_fight(self._folder, path))

        # Load it now, so that this fight stays open if the file has a fault.
        Campaign(self._folder).load_encounter(path)
        self.end_fight(partial(self.when_saved, begin))

    def action_next_fight(self) -> None:
        if self._is_past:
            self.action_campaign()
            return
        paths = Campaign(self._folder).unplayed_encounters()
        paths = [path for path in paths if path.name != self.session.saved.source][:MAX_NEXT_FIGHTS]
        choices = [Choice(recent.summarize(it).title, partial(self._go_on_to, it)) for it in paths]
        leave = partial(self.end_fight, self.action_campaign)
        choices.append(Choice("The campaign's screen", leave, "to rest, award and prepare", "c"))
        start = "The cast" if self.fight.finished else "This fight ends, and the cast"
        self.ask("Next fight", choices, f"{start} goes on as it stands.")
