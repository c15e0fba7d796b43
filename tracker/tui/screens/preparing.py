"""The builder, for a campaign's encounter: the cast is borrowed, and each change is saved."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from tracker.campaign import staging, writing
from tracker.campaign.folder import Campaign
from tracker.engine.play import REDO, UNDO
from tracker.model.command import Command
from tracker.model.refusal import Refusal
from tracker.storage import files, locations
from tracker.storage.session import Session, locked
from tracker.tui import actions
from tracker.tui.dialogs.picker import Question
from tracker.tui.host import Choice
from tracker.tui.screens import routes
from tracker.tui.screens.builder import BuilderPage
from tracker.views.gm import roster


class PreparingPage(BuilderPage):
    ACTIONS = actions.PREPARING
    EMPTY = "{library} opens the library, and {add} adds anyone."
    KEYS = (*BuilderPage.KEYS[:4], ("party", "someone who recurs"))
    TASKS = (
        ("{party}", "Add a villain from the cast, who will come as the campaign has them"),
        *BuilderPage.TASKS[1:4],
        ("{campaign}  {begin}", "Go back to the campaign, or begin the fight. It is saved already"),
    )

    def __init__(self, folder: Path, path: Path) -> None:
        self._campaign, self._path = Campaign(folder), path
        super().__init__(Session(self._campaign.staged(path, preparing=True), None), path)
        self._lock = locked(folder)
        self._typed_by_hand = not files.read_bytes(path, 20).startswith(b"# Written by tracker")

    def shown_to_players(self) -> Path | None:
        return self._campaign.folder / locations.CAMPAIGN_FILE

    def offered_verbs(self) -> Iterable[str]:
        return [name for name in super().offered_verbs() if name != "new"]

    def finish(self, command: Command) -> None:
        if command.verb not in (UNDO.name, REDO.name):
            staging.require_unchanged(self.history.fight, self.session.play.work_out(command).after)
        super().finish(command)
        self._save()

    def _save(self) -> None:
        if self._typed_by_hand:
            self.say(f"Your own layout and comments are kept in {files.back_up(self._path).name}.")
            self._typed_by_hand = False
        try:
            writing.prepare(self._campaign, self._path, self.history.fight)
        except Refusal as refusal:
            self.session.trouble = str(refusal)
        else:
            self.session.trouble, self._filed = "", self.history.fight

    def action_party(self) -> None:
        everyone, here = self._campaign.cast, {who.name.casefold() for who in self.history.fight}

        def bring(who: int) -> None:
            self.session.record(staging.entering(self.history, everyone[who]))
            self._save()

        choices = [
            Choice(who.name, partial(bring, who.id), f"{roster.figures(who)} {who.state}")
            for who in everyone
            if not who.player and who.name.casefold() not in here
        ]
        if not choices:
            raise Refusal(
                "Nobody else recurs. Add them to the cast, or tick Recurs in a foe's Edit form."
            )
        self.open(
            Question(self, "Who recurs?", choices, "They will come as the campaign has them then.")
        )

    def action_campaign(self) -> None:
        self.unless_unsaved(partial(self.tracker.show_campaign, self._campaign.folder))

    def action_begin(self) -> None:
        self.unless_unsaved(partial(routes.play_in, self, self._campaign.folder, self._path))

    def leave(self) -> None:
        super().leave()
        self._lock.release()
