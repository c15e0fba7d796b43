"""A fight in a campaign: latecomers can join it, and the next one is lined up."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from rich.text import Text

from tracker.campaign import writing
from tracker.campaign.folder import Campaign
from tracker.campaign.open_campaign import CAST, Sitting
from tracker.campaign.past_chapter import PastSitting
from tracker.model.command import Command
from tracker.model.refusal import Refusal
from tracker.rules import cast_members
from tracker.storage import recent
from tracker.tui import actions
from tracker.tui.dialogs import staying
from tracker.tui.dialogs.command_form import CommandForm
from tracker.tui.dialogs.form import Field
from tracker.tui.dialogs.picker import Question
from tracker.tui.host import Choice
from tracker.tui.screens import routes
from tracker.tui.screens.fight import FightPage
from tracker.views.gm import roster

MOST_OFFERED = 6


class _Arrival(CommandForm):
    """Who comes is settled, which leaves their initiative."""

    def build(self) -> list[Field]:
        return [each for each in super().build() if each.name not in ("file", "names")]


class CampaignFightPage(FightPage):
    ACTIONS = actions.CAMPAIGN_FIGHT
    TASKS = (
        *FightPage.TASKS[:-1],
        ("{late}  {campaign}", "A latecomer joins; the campaign's screen"),
        FightPage.TASKS[-1],
    )

    def __init__(self, sitting: Sitting) -> None:
        super().__init__(sitting)
        self._sitting, self._folder = sitting, sitting.folder
        recent.mark_campaign(sitting.folder)
        self._past = isinstance(sitting, PastSitting)
        if self._past:
            self.say(
                "This fight is past. A correction here reaches the cast, once you have seen how."
            )

    def corner(self) -> Text:
        if self._past and not self.session.trouble:
            return Text.styled(" PAST ", "replay")
        return super().corner()

    def do(self, command: Command) -> None:
        if command == Command("end") and not self._past:
            staying.ask(self, self.history, super().do)
        elif self._past or not routes.offer_to_reopen(self, self._folder, self.history, command):
            super().do(command)

    def action_late(self) -> None:
        if not (away := [who for who in self._sitting.outside() if not cast_members.why_away(who)]):
            raise Refusal("All of the cast who can come are here already.")
        choices = [
            Choice(
                who.name,
                partial(self._join, who.name),
                f"{roster.figures(who)} {who.state}",
            )
            for who in sorted(away, key=lambda who: not who.player)
        ]
        self.open(Question(self, "Who joins?", choices, "They come as the campaign has them."))

    def _join(self, name: str) -> None:
        form = _Arrival(self, self.verbs["join"], {"file": CAST, "names": (name,)})
        form.title = f"{name} joins"
        if form.fields and not self.history.fight.finished:
            self.open(form)
        else:
            form.submit()

    def action_campaign(self) -> None:
        self.unless_unsaved(partial(self.tracker.show_campaign, self._folder))

    def end(self, then: Callable[[], object] = lambda: None) -> None:
        def end_with(command: Command) -> None:
            self.session.do(command)
            then()

        if self.history.events and not self.history.fight.finished:
            staying.ask(self, self.history, end_with)
        else:
            then()

    def _on_to(self, path: Path | None) -> None:
        def go() -> None:
            if path:
                self.tracker.show_fight(writing.begin_fight(self._folder, path))
            else:
                self.tracker.show_campaign(self._folder)

        if path:
            Campaign(self._folder).staged(path)  # a fault in it leaves this fight open
        self.end(partial(self.unless_unsaved, go))

    def action_next_fight(self) -> None:
        if self._past:
            self.action_campaign()
            return
        lined_up = [
            it for it in Campaign(self._folder).lined_up() if it.name != self.session.saved.source
        ]
        choices = [
            Choice(recent.glance(path).title, partial(self._on_to, path))
            for path in lined_up[:MOST_OFFERED]
        ]
        choices.append(
            Choice(
                "The campaign's screen",
                partial(self._on_to, None),
                "to rest, award and prepare",
                "c",
            )
        )
        ended = self.history.fight.finished
        text = (
            "The cast goes on as it stands."
            if ended
            else "This fight ends, and the cast goes on as it stands."
        )
        self.open(Question(self, "Next fight", choices, text))
