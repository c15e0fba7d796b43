"""The builder, for a campaign's encounter. The cast is only borrowed, and each change is saved."""

from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.binding import BindingType

from tracker.campaign import staging, writing
from tracker.campaign.folder import Campaign
from tracker.engine.play import REDO, UNDO
from tracker.model.combatant import Combatant
from tracker.model.command import Command
from tracker.model.refusal import Refusal
from tracker.model.verb import Verb
from tracker.storage import files, locations
from tracker.storage.session import Session, take_lock
from tracker.tui.bindings import bind
from tracker.tui.flows import navigation
from tracker.tui.modals.choice import Choice
from tracker.tui.screens.builder import BuilderScreen
from tracker.views.gm import roster


class PreparingScreen(BuilderScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("campaign", "s b escape", "Back to the campaign", "it is saved already"),
        bind("party", "p", "Add someone who recurs", "from the cast"),
    ]
    FOOTER: ClassVar = {"campaign": "Done", **BuilderScreen.FOOTER, "party": "Cast"}
    EMPTY_TEXT = "{library} opens the library, and {add} adds anyone."
    TASKS = (
        ("{party}", "Add a villain from the cast, who will come as the campaign has them"),
        *BuilderScreen.TASKS[1:-2],
        ("{campaign}  {begin}", "Go back to the campaign, or begin the fight. It is saved already"),
    )

    def __init__(self, folder: Path, path: Path) -> None:
        self._campaign, self._path = Campaign(folder), path
        super().__init__(Session(self._campaign.load_encounter(path, preparing=True), None), path)
        self._lock = take_lock(folder)
        self._needs_backup = not files.read_bytes(path, 20).startswith(b"# Written by tracker")

    def close(self) -> None:
        super().close()
        self._lock.release()

    def path_for_players(self) -> Path | None:
        return self._campaign.folder / locations.CAMPAIGN_FILE

    def is_available(self, id: str) -> bool:
        return super().is_available(id) and id not in ("save_as", "party_file", "start_screen")

    def offers_verb(self, verb: Verb) -> bool:
        return super().offers_verb(verb) and not verb.makes_character

    def commit(self, command: Command) -> None:
        if command.verb not in (UNDO.name, REDO.name):
            staging.require_cast_unchanged(self.fight, self.session.play.work_out(command).after)
        super().commit(command)
        self._save()

    def _save(self) -> None:
        if self._needs_backup:
            self.say(f"Your own layout and comments are kept in {files.back_up(self._path).name}.")
            self._needs_backup = False
        try:
            writing.write_encounter_without_cast(self._campaign, self._path, self.fight)
        except Refusal as refusal:
            self.session.save_error = str(refusal)
        else:
            self.session.save_error, self.in_file = "", self.fight

    def action_party(self) -> None:
        def bring(who: Combatant) -> None:
            self.session.record(staging.add_member_event(self.history, who))
            self._save()

        here = {who.name.casefold() for who in self.fight}
        choices = [
            Choice(who.name, partial(bring, who), f"{roster.figures(who)} {who.state}")
            for who in self._campaign.cast
            if not who.player and who.name.casefold() not in here
        ]
        if not choices:
            raise Refusal(
                "Nobody else recurs. Add them to the cast, or tick Recurs in a foe's Edit form."
            )
        self.ask("Who recurs?", choices, "They will come as the campaign has them then.")

    def action_campaign(self) -> None:
        self.when_saved(partial(self.tracker.show_campaign, self._campaign.folder, self._path))

    def action_begin(self) -> None:
        self.when_saved(
            partial(navigation.play_in_campaign, self, self._campaign.folder, self._path)
        )
