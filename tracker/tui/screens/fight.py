"""The fight."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from attrs import evolve
from rich.text import Text

from tracker.commands import auto
from tracker.commands.conditions import hold_on
from tracker.commands.parser.binding import YES
from tracker.engine import runner
from tracker.model.combatant import Combatant
from tracker.model.command import Command
from tracker.model.refusal import Refusal
from tracker.model.verb import Said, Verb
from tracker.rules import effects
from tracker.rules.autoplay import is_anothers_turn
from tracker.storage.save_reader import Saved
from tracker.storage.session import Session
from tracker.tui import actions
from tracker.tui.dialogs.keys_form import KEY_FIELD
from tracker.tui.dialogs.live_odds import LiveOdds
from tracker.tui.dialogs.reader import Reader, faults_reader
from tracker.tui.dialogs.rolls import Collector
from tracker.tui.screens import exports, routes
from tracker.tui.screens.playable import Playable
from tracker.views import lines
from tracker.views.gm import summary
from tracker.views.lines import hints

# These need a form only when a new round has a roll that a player owes.
ONE_KEY = ("next", "hold")


class FightPage(Playable):
    ACTIONS: ClassVar[Sequence[actions.Action]] = actions.FIGHT
    FOOTER: ClassVar[Mapping[str, str]] = {
        "next": "Next",
        "attack": "Attack",
        "swarm": "Swarm",
        "damage": "Damage",
        "heal": "Heal",
        "undo": "Undo",
    }
    FORECASTS = True
    EMPTY = "Nobody is here yet. {add} adds someone."
    TASKS: ClassVar[Sequence[tuple[str, str]]] = (
        ("{next}", "Roll initiative; after that, pass the turn"),
        (
            "{attack} 17 Enter",
            "Attack with a total that a player called. With none, the tracker rolls",
        ),
        ("{row_by_tag} and a tag", "Pick a row, or make it the target"),
        ("{swarm} Enter", "A whole group attacks"),
        ("{damage} 9 Enter", "Damage the selected row"),
        ("{condition}", "Set someone burning, knock them down, or leave any other mark"),
        ("{attack} e", "Grapple, trip or disarm with an attack"),
        ("{blast}", "One attack against several"),
        ("{give}  {flee}", "Loot changes hands; some run away"),
        ("{undo}", "Undo. Every command is saved at once"),
        ("{amend}", "Correct a roll from earlier, and keep what followed"),
        ("{play_foes}", "Have the tracker play the foes, until a player is up"),
        ("{forecast}", "See who is likely to win"),
        ("{rest}  {next_fight}", "Afterwards: rest, and go on to the next fight"),
        ("{palette}", "Everything else, by name"),
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._odds = LiveOdds(self, session.fight, series=False)
        if type(session) is Session and any(who.known_as for who in session.fight):
            self.say("This fight stands alone, and does not touch the campaign's cast.", "warn")
        # One or two go under the log, where they do not swallow the GM's first key.
        if len(warnings := session.saved.warnings) > 2:
            self.open(faults_reader(self, "Worth a look", warnings, "warn"))
        elif warnings:
            self.say(" ".join(each.partition(": ")[2] for each in warnings), "warn")

    def form(self, verb: Verb, given: Mapping[str, Said] | None = None) -> None:
        fight = self.history.fight
        if verb.name == "next" and not fight.round:
            verb = self.verbs["start"]
        elif verb.name in ONE_KEY and not self._opens_with_a_call(Command(verb.name)):
            self._pass_turn(Command(verb.name))
            return
        super().form(verb, given)

    def _opens_with_a_call(self, command: Command) -> bool:
        # Most turns pass without dice, and what is worked out here is not worked out again.
        with suppress(Refusal):
            if not self.session.play.work_out(command).event.dice:
                return False
        return any(call.owed for call in runner.rehearse(self.history.fight, command).calls)

    def _pass_turn(self, command: Command) -> None:
        """A player's burn may come after other dice, which a rehearsal does not see past."""
        if any(who.player and (who.conditions or who.due) for who in self.history.fight):
            Collector(self, self.session, command, set(), self.do).run()
        else:
            self.do(command)

    def finish(self, command: Command) -> None:
        before = self.history.fight
        super().finish(command)
        after = self.history.fight
        decided = before.contested() and not after.contested() and command.verb != "undo"
        if decided or (after.finished and command.verb == "end"):
            self.action_summary()

    def over_card(self, who: Combatant, cells: int) -> list[Text]:
        """With an enemy selected, the odds of the attack that `a` would offer."""
        fight = self.history.fight
        if fight.finished or not fight.acting or not fight.acting.fighting:
            return []
        if not fight.teams.is_enemy(who, fight.acting):
            return []
        if self._odds.fight is not fight:
            self._odds.stop()
            self._odds = LiveOdds(self, fight, series=False)
        weapon = effects.in_hand(fight, fight.acting)
        people = {"attacker": (fight.turn,), "target": (who.id,)}
        [odds] = self._odds.lines(
            Command("attack", people, texts={"weapon": weapon}), asked=who is self.order.selected
        )
        return [
            Text.assemble((f"{lines.shorten(weapon, cells - 13)}: ", "dim"), odds.split(" · ")[0])
        ]

    def status(self) -> Text:
        fight, said = self.history.fight, super().status()
        if (
            not said
            and fight.acting
            and fight.acting.fighting
            and fight.acting.actions_left
            and hold_on(fight.acting)
            and not fight.finished
        ):
            return Text.assemble(
                ("» ", "key"), self.hints(("escape", f"{fight.acting.name} tries to break free"))
            )
        if said or (fight.round and not fight.finished) or not fight.combatants:
            return said
        if fight.finished:
            return Text.assemble(
                ("» ", "key"),
                self.hints(("rest", "rest"), ("next_fight", "next fight"), ("summary", "summary")),
            )
        return Text.assemble(
            ("» ", "key"), self.hints(("next", "rolls initiative, and starts round 1"))
        )

    def catch_up(self) -> None:
        super().catch_up()
        if self.forecasts:
            self.outlook.follow(self.history, self.panels["sides"].display)

    def action_play_foes(self) -> None:
        fight = self.history.fight
        sides = auto.foes(fight)
        if not sides or not fight.acting or is_anothers_turn(fight, sides):
            raise Refusal(self.with_keys("It is no foe's turn. {next} passes the turn."))
        command = Command("auto", texts={"sides": ",".join(sides)})
        Collector(self, self.session, command, set(), self.do).run()

    def action_move_up(self) -> None:
        self.run("move", name=self.selection().name, way="up")

    def action_move_down(self) -> None:
        self.run("move", name=self.selection().name, way="down")

    def action_add_object(self) -> None:
        keys = {"object": YES, "hp": "20", **self.history.fight.system.object_keys}
        given = {KEY_FIELD + key: value for key, value in keys.items()}
        self.form(self.verbs["add"], {"name": "Wall", **given})

    def action_run_off(self) -> None:
        self.run("set", {"status": "fled"}, name=self.selection().name)

    def action_surrender(self) -> None:
        self.run("set", {"status": "surrendered"}, name=self.selection().name)

    def action_bring_back(self) -> None:
        self.run("set", {"status": "ok"}, name=self.selection().name)

    def action_summary(self) -> None:
        self.open(_Summary(self))

    def action_replay(self) -> None:
        if self.session.trouble:  # the replay's own ways out would lose what is not saved
            raise Refusal("The fight is not saved. Use Save as first.")
        routes.replay(self, self.session.saved)

    def action_next_fight(self) -> None:
        self.unless_unsaved(lambda: routes.next_fight(self, self.history.fight, self.end))

    def end(self) -> None:
        if not self.history.fight.finished:
            self.session.do(Command("end"))

    def _copy(self) -> Saved:
        """For an export, which is written in another thread."""
        return evolve(self.session.saved, history=self.history.copy())

    def action_export_recap(self) -> None:
        exports.log(self, self._copy(), for_gm=False)

    def action_export_replay(self) -> None:
        exports.replay(self, self._copy(), for_gm=False)

    def action_export_log(self) -> None:
        exports.log(self, self._copy(), for_gm=True)

    def action_export_gm_replay(self) -> None:
        exports.replay(self, self._copy(), for_gm=True)

    def action_log_start(self) -> None:
        self.journal.scroll(-(10**9))

    def action_log_latest(self) -> None:
        self.journal.back = 0

    def shown_to_players(self) -> Path | None:
        return self.session.path


class _Summary(Reader):
    """It opens by itself, so it must not swallow the GM's next key."""

    def __init__(self, page: FightPage) -> None:
        found = summary.of(page.history)
        super().__init__(page, "Summary", lambda cells: summary.as_lines(found, cells), 76)
        self._page = page

    def foot(self) -> Text:
        end = (
            Text()
            if self._page.history.fight.finished
            else Text.assemble(hints(("e", "end the fight")), "  ")
        )
        keys = self._page.hints(("rest", "rest"), ("next_fight", "next fight"), ("undo", "undo"))
        return Text.assemble(end, keys, "  ", super().foot())

    def passes(self, key: str) -> str:
        return "" if key in (" ", "home", "end") else super().passes(key)

    def press(self, key: str) -> None:
        self.close()
        if key == "e" and not self._page.history.fight.finished:
            self._page.end()
        elif key != "enter":
            self._page.take(key)
