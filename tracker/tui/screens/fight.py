"""The screen on which a fight is played."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from attrs import evolve
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType

from tracker.commands import auto
from tracker.commands.conditions import find_hold
from tracker.commands.parser.kinds import YES
from tracker.engine import runner
from tracker.engine.play import UNDO
from tracker.model.combatant import Combatant
from tracker.model.command import END, Command
from tracker.model.refusal import Refusal
from tracker.model.verb import TypedValue, Verb
from tracker.rules import effects
from tracker.rules.autoplay import is_turn_of_other_side
from tracker.storage.session import Session
from tracker.tui.bindings import bind
from tracker.tui.flows import exports, navigation
from tracker.tui.forms import preview
from tracker.tui.forms.sheet import KEY_PREFIX
from tracker.tui.jobs import AFTER_A_KEY
from tracker.tui.modals.text import TextModal, faults_modal
from tracker.tui.screens.base_command import FOE_BINDINGS, BaseCommandScreen
from tracker.tui.screens.board import LIVE_FORECAST_BINDING
from tracker.views import lines
from tracker.views.gm import summary

SECONDS_BEFORE_IDLE_ODDS = 0.4  # odds that the GM did not ask for wait for a pause
MAX_WARNINGS_UNDER_LOG = 2  # more open a modal, which would take the GM's first key


class FightScreen(BaseCommandScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        LIVE_FORECAST_BINDING,
        bind("play_foes", "G", "Play the foes' turns", "the players roll their own defenses"),
        bind("library", "L", "Add from the library", "ready-made foes"),
        bind("hide", "H", "Hide or show", "the selected row, to the players"),
        bind("move_up", "K", "Move up the order", action="reorder('up')"),
        bind("move_down", "J", "Move down the order", action="reorder('down')"),
        bind("add_object", "", "Add an object", "a wall, a door or a barrier"),
        *FOE_BINDINGS,
        bind("run_off", "", "Flee", "the selected row runs away", "set_status('fled')"),
        bind(
            "surrender", "", "Surrender", "the selected row gives up", "set_status('surrendered')"
        ),
        bind(
            "bring_back",
            "",
            "Bring back",
            "the selected row, from fled, out, or out of the game",
            "set_status('ok')",
        ),
        bind("summary", "S", "Summary", "rounds, damage, and who fell"),
        bind(
            "next_fight", ">", "Next fight", "take the party, as they stand, into another encounter"
        ),
        bind("replay", "", "Replay this fight", "step through it, read-only"),
        *exports.BINDINGS,
        bind("party_file", "", "Write a party file", "the players' characters, as they stand"),
        bind("save_as", "", "Save as", "go on in another file"),
        bind("start_screen", "", "Start screen", "pause this fight"),
        bind("log_start", "home", "Log: start", action="page_log(-1000000)", in_palette=False),
        bind("log_latest", "end", "Log: latest", action="page_log(1000000)", in_palette=False),
    ]
    FOOTER: ClassVar = {"command_line": "Command", "forecast": "Forecast", "library": "Library"}
    EMPTY_TEXT = "Nobody is here yet. {add} adds someone."
    TASKS: ClassVar[tuple[tuple[str, str], ...]] = (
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

    def on_mount(self) -> None:
        if type(self.session) is Session and any(who.known_as for who in self.fight):
            self.say("This fight stands alone, and does not touch the campaign's cast.", "warn")
        if len(warnings := self.session.saved.warnings) > MAX_WARNINGS_UNDER_LOG:
            self.open(faults_modal("Worth a look", warnings, "warn"))
        elif warnings:
            self.say(" ".join(warning.partition(": ")[2] for warning in warnings), "warn")

    def path_for_players(self) -> Path | None:
        return self.session.path

    # Commands

    def start_verb(self, verb: Verb, given: Mapping[str, TypedValue] | None = None) -> None:
        command = Command(verb.name)
        if verb.before_start and not self.fight.round:
            self.start_verb(self.verbs[verb.before_start])
        elif not (verb.skips_form and verb.fighting):
            super().start_verb(verb, given)
        elif self._starts_with_players_roll(command):
            self.open_verb_form(verb)
        elif any(who.player and (who.conditions or who.due) for who in self.fight):
            # A player's roll may come after other dice, and a rehearsal stops at the first.
            self.collect_rolls(command)
        else:
            self.do(command)

    def _starts_with_players_roll(self, command: Command) -> bool:
        # Most turns pass without dice, and `work_out` keeps its result for when it is done.
        with suppress(Refusal):
            if not self.session.play.work_out(command).event.dice:
                return False
        return any(call.needs_player for call in runner.rehearse(self.fight, command).calls)

    def commit(self, command: Command) -> None:
        was_contested = self.fight.is_contested()
        super().commit(command)
        decided = was_contested and not self.fight.is_contested() and command.verb != UNDO.name
        if decided or (self.fight.finished and command.verb == END):
            self.action_summary()

    def end_fight(self) -> None:
        if not self.fight.finished:
            self.session.do(Command(END))

    def action_play_foes(self) -> None:
        sides = auto.playable_sides(self.fight)
        if not sides or not self.fight.acting or is_turn_of_other_side(self.fight, sides):
            raise Refusal(self.with_keys("It is no foe's turn. {next} passes the turn."))
        self.collect_rolls(Command("auto", texts={"sides": ",".join(sides)}))

    def action_reorder(self, direction: str) -> None:
        self.run_verb("move", name=self.require_selected().name, way=direction)

    def action_add_object(self) -> None:
        keys = {"object": YES, "hp": "20", **self.fight.system.object_keys}
        given = {KEY_PREFIX + key: value for key, value in keys.items()}
        self.start_verb(self.verbs["add"], {"name": "Wall", **given})

    def action_set_status(self, status: str) -> None:
        self.edit(self.require_selected(), status=status)

    def action_summary(self) -> None:
        self.open(SummaryModal(self))

    def action_replay(self) -> None:
        if self.session.save_error:  # leaving through the replay would lose what is not saved
            raise Refusal("The fight is not saved. Use Save as first.")
        navigation.replay(self, self.session.saved)

    def action_next_fight(self) -> None:
        self.when_saved(lambda: navigation.next_fight(self, self.fight, self.end_fight))

    def action_export(self, suffix: str, for_gm: bool) -> None:
        # An export may be written in another thread, so it gets a copy of the history.
        saved = evolve(self.session.saved, history=self.history.copy())
        exports.export_fight(self, saved, suffix, for_gm)

    # Drawing

    @property
    def shows_win_chance(self) -> bool:
        return self.tracker.settings.live_forecast

    def update_view(self) -> None:
        super().update_view()
        if self.shows_win_chance:
            self.win_chance.follow(self.history, with_range=self.is_shown("sides"))

    def card_header(self, who: Combatant, width: int) -> list[Text]:
        """On an enemy's card, show the chance that the acting combatant would hit them."""
        fight, acting = self.fight, self.fight.acting
        if fight.finished or not acting or not acting.fighting:
            return []
        if not fight.teams.is_enemy(who, acting):
            return []
        weapon = effects.weapon_in_hand(fight, acting)
        people = {"attacker": (acting.id,), "target": (who.id,)}
        attack = Command("attack", people, texts={"weapon": weapon})
        delay = AFTER_A_KEY if who is self.order.selected else SECONDS_BEFORE_IDLE_ODDS
        chance = preview.chance_to_hit(self.jobs, "odds", fight, attack, delay)
        return [Text.assemble((f"{lines.shorten(weapon, width - 13)}: ", "dim"), chance)]

    def status_line(self) -> Text:
        fight, acting = self.fight, self.fight.acting
        if (status := super().status_line()) or not fight.combatants:
            return status
        if fight.finished:
            return self.prompt(
                ("rest", "rest"), ("next_fight", "next fight"), ("summary", "summary")
            )
        if not fight.round:
            return self.prompt(("next", "rolls initiative, and starts round 1"))
        if acting and acting.fighting and acting.actions_left and find_hold(acting):
            return self.prompt(("escape", f"{acting.name} tries to break free"))
        return status


class SummaryModal(TextModal, inherit_bindings=False):
    """It opens by itself when a fight is won, so it passes most keys on to the fight's screen."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,ctrl+c,enter", "cancel", priority=True),
        Binding("down,j", "scroll('down')", priority=True),
        Binding("up,k", "scroll('up')", priority=True),
        Binding("pagedown", "scroll('page_down')", priority=True),
        Binding("pageup", "scroll('page_up')", priority=True),
        Binding("e", "end_fight", priority=True),
    ]

    def __init__(self, screen: FightScreen) -> None:
        totals = summary.summarise(screen.history)
        super().__init__("Summary", lambda width: summary.as_lines(totals, width))
        self._fight_screen = screen

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "end_fight" or not self._fight_screen.fight.finished

    def key_hints(self) -> Text:
        screen = self._fight_screen
        end = [] if screen.fight.finished else [("e", "end the fight")]
        others = {"rest": "rest", "next_fight": "next fight", "undo": "undo"}
        keys = ((screen.key_for(id), label) for id, label in others.items())
        return lines.hints(*end, *keys, ("Esc", "close"))

    def action_end_fight(self) -> None:
        self.close()
        self._fight_screen.end_fight()

    def on_key(self, event: events.Key) -> None:
        """The key goes on to the app, which looks it up on the screen that is then on top."""
        self.close()
