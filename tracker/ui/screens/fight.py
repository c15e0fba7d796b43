"""The fight."""

from collections.abc import Mapping, Sequence

from tracker.core.fight.combatant import Combatant
from tracker.core.fight.command import Command
from tracker.core.language.binding import YES
from tracker.core.language.verb import Verb
from tracker.core.play import engine
from tracker.core.refusal import Refusal
from tracker.core.verbs import params
from tracker.storage import shelf
from tracker.storage.session import Session
from tracker.ui.actions import Action
from tracker.ui.dialogs.live_odds import LiveOdds
from tracker.ui.dialogs.reader import Reader, faults_reader
from tracker.ui.screens import paths, routes
from tracker.ui.screens.playable import Playable
from tracker.ui.widgets.panel import hints
from tracker.views import lines, summary
from tracker.views.lines import Line

FOOTER = {
    "next": "Next",
    "attack": "Attack",
    "swarm": "Swarm",
    "damage": "Damage",
    "heal": "Heal",
    "undo": "Undo",
}
# These need a form only when a new round has a roll that a player owes.
ONE_KEY = ("next", "hold")


class FightPage(Playable):
    ABOUT = (
        "n passes the turn, and a attacks with whoever has it. Every command is saved at once, and "
        "u takes it back. Whatever has no key is in the palette (ctrl+p)."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._odds = LiveOdds(self, session.fight, series=False)
        if session.path:
            shelf.mark_open(session.path)
        # One or two go under the log, where they do not swallow the GM's first key.
        if len(warnings := session.saved.warnings) > 2:
            self.open(faults_reader(self, "Worth a look", warnings, "warn"))
        elif warnings:
            self.say(" ".join(each.partition(": ")[2] for each in warnings), "warn")

    def own_actions(self) -> Sequence[Action]:
        return [
            *self.verb_actions(FOOTER, others=True),
            *self.tools(),
            Action(("L",), "Add from the library", self.library, "ready-made foes", "Library"),
            Action(
                ("H",),
                "Hide or show",
                lambda: self.toggle(self.selection(), "hidden"),
                "the selected row, to the players",
            ),
            Action(
                ("K",),
                "Move up the order",
                lambda: self.run("move", name=self.selection().name, way="up"),
            ),
            Action(
                ("J",),
                "Move down the order",
                lambda: self.run("move", name=self.selection().name, way="down"),
            ),
            Action(
                (),
                "Add an object",
                self._add_object,
                "a wall, a door or a barrier",
            ),
            Action((), "Flee", lambda: self._withdraw("fled"), "the selected row runs away"),
            Action(
                (), "Surrender", lambda: self._withdraw("surrendered"), "the selected row gives up"
            ),
            Action(
                (),
                "Bring back",
                lambda: self._withdraw("ok"),
                "the selected row, from fled, out, or out of the game",
            ),
            Action(("S",), "Summary", self._summary, "rounds, damage, and who fell"),
            Action(
                (">",),
                "Next fight",
                self._next_fight,
                "take the party, as they stand, into another encounter",
            ),
            Action(
                (),
                "Replay this fight",
                self._replay,
                "step through it, read-only",
            ),
            *paths.export_actions(self, lambda: self.history),
            Action(
                (),
                "Write a party file",
                lambda: paths.write_party(self, self.history.fight),
                "the players' characters, as they stand",
            ),
            Action((), "Save as", self.save_as, "go on in another file"),
            Action(
                (),
                "Start screen",
                lambda: self.unless_unsaved(self.tracker.show_start),
                "pause this fight",
            ),
            *self.looking(),
            Action(
                ("home",), "Log: start", lambda: self.journal.scroll(-(10**9)), in_palette=False
            ),
            Action(("end",), "Log: latest", lambda: self.journal.scroll(10**10), in_palette=False),
        ]

    def form(self, verb: Verb, given: Mapping[str, str] | None = None) -> None:
        fight = self.history.fight
        if verb.name == "next" and not fight.round:
            verb = self.verbs["start"]
        elif verb.name in ONE_KEY:
            calls = engine.rehearse(fight, Command(verb.name)).calls
            if not any(call.owed for call in calls):
                self.do(Command(verb.name))
                return
        super().form(verb, given)

    def finish(self, command: Command) -> None:
        before = self.history.fight
        super().finish(command)
        after = self.history.fight
        decided = before.contested() and not after.contested() and command.verb != "undo"
        if decided or (after.finished and command.verb == "end"):
            self._summary()

    def over_card(self, who: Combatant, cells: int) -> list[Line]:
        """With an enemy selected, the odds of the attack that `a` would offer."""
        fight = self.history.fight
        if fight.finished or not fight.acting or not who.opposes(fight.acting):
            return []
        if self._odds.fight is not fight:
            self._odds.stop()
            self._odds = LiveOdds(self, fight, series=False)
        weapon = params.offered_weapon(fight, fight.acting)
        people = {"attacker": (fight.turn,), "target": (who.id,)}
        [odds] = self._odds.lines(Command("attack", people, texts={"weapon": weapon}))
        return [[(f"{lines.shorten(weapon, cells - 13)}: ", "dim"), *odds[:3]]]

    def status(self) -> Line:
        fight, said = self.history.fight, super().status()
        if said or (fight.round and not fight.finished) or not fight.combatants:
            return said
        keys = (
            [("r", "rest"), (">", "next fight"), ("S", "summary")]
            if fight.finished
            else [("n", "rolls initiative, and starts round 1")]
        )
        return [("» ", "key"), *hints(*keys)]

    def _add_object(self) -> None:
        keys = {"object": YES, "hp": "20", **self.history.fight.system.object_keys}
        self.form(
            self.verbs["add"], {"name": "Wall"} | {f"key:{key}": it for key, it in keys.items()}
        )

    def _withdraw(self, status: str) -> None:
        self.run("set", {"status": status}, name=self.selection().name)

    def _summary(self) -> None:
        self.open(_Summary(self))

    def _replay(self) -> None:
        if self.session.trouble:  # the replay's own ways out would lose what is not saved
            raise Refusal("The fight is not saved. Use Save as first.")
        routes.replay(self, self.session.saved)

    def _next_fight(self) -> None:
        def finish() -> None:
            if not self.history.fight.finished:
                self.session.do(Command("end"))

        self.unless_unsaved(lambda: routes.next_fight(self, self.history.fight, finish))

    def leave(self) -> None:
        super().leave()
        if self.session.path:
            shelf.mark_closed(self.session.path)


class _Summary(Reader):
    """It opens by itself, so it must not swallow the GM's next key."""

    def __init__(self, page: FightPage) -> None:
        found = summary.of(page.history)
        super().__init__(page, "Summary", lambda cells: summary.as_lines(found, cells), 76)
        self._page = page

    def foot(self) -> Line:
        end = [("e", "end the fight")] if not self._page.history.fight.finished else []
        return [
            *hints(*end, ("r", "rest"), (">", "next fight"), ("u", "undo")),
            ("  ", ""),
            *super().foot(),
        ]

    def press(self, key: str) -> None:
        if key == "e" and not self._page.history.fight.finished:
            self.close()
            self._page.session.do(Command("end"))
        elif key in ("enter", "up", "down", "pageup", "pagedown", "j", "k"):
            super().press(key)
        else:
            self.close()
            self._page.take(key)
