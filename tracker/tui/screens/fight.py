"""The screen on which a fight is played."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from string import digits
from typing import ClassVar

from attrs import evolve
from rich.text import Text
from textual import events
from textual.binding import BindingType

from tracker.commands import params
from tracker.commands.auto import AUTO
from tracker.commands.conditions import find_hold
from tracker.model.combatant import Combatant
from tracker.model.command import END, Command
from tracker.model.refusal import Refusal
from tracker.model.verb import TypedValue, Verb
from tracker.rules import effects
from tracker.storage import fight_loading
from tracker.storage.session import Session
from tracker.tui.bindings import bind
from tracker.tui.forms import preview
from tracker.tui.modals.text import TextModal, faults_modal
from tracker.tui.screens.base_command import BaseCommandScreen
from tracker.tui.screens.board import LIVE_FORECAST_BINDING
from tracker.tui.screens.shared_bindings import EXPORT_BINDINGS, FOE_BINDINGS
from tracker.views import lines

MAX_WARNINGS_UNDER_LOG = 2  # more open a modal, which would take the GM's first key
SECONDS_OF_SAVING_MARK = 0.15  # at least, since a shorter mark would only flicker


class FightScreen(BaseCommandScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        LIVE_FORECAST_BINDING,
        bind("play_foes", "G", "Quick-resolve", action=f"verb({AUTO!r})", in_palette=False),
        bind("library", "L", "Add from the library", "ready-made foes"),
        bind("hide", "H", "Hide or show", "the selected row, to the players"),
        bind("move_up", "K", "Move up the order", action="reorder('up')"),
        bind("move_down", "J", "Move down the order", action="reorder('down')"),
        *FOE_BINDINGS,
        bind("run_off", "", "Flee", "the selected row runs away", "set_status('fled')"),
        bind(
            "surrender", "", "Surrender", "the selected row gives up", "set_status('surrendered')"
        ),
        bind(
            "kill",
            "",
            "Out of the game",
            "the selected row dies, or is killed",
            "set_status('out-of-game')",
        ),
        bind(
            "bring_back",
            "",
            "Bring back",
            "the selected row, however they left the fight",
            "set_status('ok')",
        ),
        bind("summary", "S", "Summary", "rounds, damage, and who fell"),
        bind(
            "next_fight", ">", "Next fight", "take the party, as they stand, into another encounter"
        ),
        bind("fight_again", "", "Fight it again", "from the start, with new dice, in a new save"),
        bind("replay", "", "Replay this fight", "step through it, read-only"),
        *EXPORT_BINDINGS,
        bind("party_file", "", "Write a party file", "the players' characters, as they stand"),
        bind("save_as", "", "Save as", "go on in another file"),
        bind("start_screen", "", "Start screen", "pause this fight"),
        bind("log_start", "home", "Log: start", action="page_log(-1000000)", in_palette=False),
        bind("log_latest", "end", "Log: latest", action="page_log(1000000)", in_palette=False),
    ]
    EMPTY_TEXT = "Nobody is here yet. {add} adds someone."
    TASKS: ClassVar[tuple[tuple[str, str], ...]] = (
        ("{next}", "Roll initiative; after that, pass the turn"),
        ("17 Enter", "A player's total: their attack, or on a foe's turn their defense"),
        ("{attack}", "The attack form: other targets, a whole group, a fireball, a grapple"),
        ("{auto} Enter", "The tracker plays everyone who is not a player"),
        (
            "{row_by_tag} and a letter",
            "Select the row with that letter. In a form, pick it as a target",
        ),
        ("{damage} 9 Enter", "Damage the selected row. {heal} heals"),
        ("{condition}", "Set someone burning, knock them down, or give any other condition"),
        ("{set}", "Edit the selected row's name, hit points or conditions"),
        ("{add}", "Add a foe, a group or a hero"),
        ("{undo}", "Undo. Every command is saved at once"),
        ("{amend}", "Correct a roll from earlier, and keep what followed"),
        ("{rest}  {next_fight}", "Afterwards: rest, and go on to the next fight"),
        ("{find_rule}", "Find a rule by a word"),
        ("{log_back}  {log_forward}", "Scroll the log"),
    )

    SAVES_AFTER_REPAINT = True
    _saving_mark: asyncio.TimerHandle | None = None  # it runs while "saved" is taken away

    def on_mount(self) -> None:
        if type(self.session) is Session and any(who.known_as for who in self.fight):
            self.say("This fight stands alone, and does not touch the campaign's cast.", "warn")
        if len(warnings := self.session.saved.warnings) > MAX_WARNINGS_UNDER_LOG:
            self.open(faults_modal("Worth a look", warnings, "warn"))
        elif warnings:
            self.say(" ".join(warning.partition(": ")[2] for warning in warnings), "warn")

    def close(self) -> None:
        if self._saving_mark:
            self._saving_mark.cancel()
        super().close()

    def path_for_players(self) -> Path | None:
        return self.session.path

    # Commands

    def commit(self, command: Command) -> None:
        super().commit(command)
        if self._saving_mark:
            self._saving_mark.cancel()
        loop = asyncio.get_running_loop()
        self._saving_mark = loop.call_later(SECONDS_OF_SAVING_MARK, self._end_saving_mark)
        self.call_after_refresh(self.finish_last_input)

    def finish_last_input(self) -> None:
        if self.session.is_save_due:
            old_error = self.session.save_error
            self.session.save_if_due()
            if self.session.notice or self.session.save_error != old_error:
                self.show_notice()
                self.redraw()

    def _end_saving_mark(self) -> None:
        self.finish_last_input()
        self._saving_mark = None
        self.redraw()

    def start_verb(self, verb: Verb, given: Mapping[str, TypedValue] | None = None) -> None:
        if verb.before_start and not self.fight.round:
            self.start_verb(self.verbs[verb.before_start])
        elif verb.skips_form and verb.fighting and self._players_owe_rolls(verb):
            self.open_verb_form(verb)
        else:
            super().start_verb(verb, given)

    def _players_owe_rolls(self, verb: Verb) -> bool:
        # Most turns pass without dice, and `work_out` keeps its result for when it is done.
        with suppress(Refusal):
            if self.session.play.work_out(Command(verb.name)).event.dice:
                return any(line.owed for line in self.form_for(verb).lines.values())
        return False

    def on_key(self, event: events.Key) -> None:
        """A digit starts a total: for the attack of whoever has the turn, or for initiative."""
        digit = event.character or ""
        if (
            digit in list(digits)
            and not self.tags.reading
            and event.key not in self.active_bindings
        ):
            event.stop()
            with self.tracker.handling_input():
                form = self.form_for(self.verbs["attack" if self.fight.round else "start"])
                form.start_number(digit)
                self.open_form(form, self.do)

    def end_fight(self) -> None:
        if not self.fight.finished:
            self.session.do(Command(END))

    def action_reorder(self, direction: str) -> None:
        self.run_verb("move", name=self.require_selected().name, way=direction)

    def action_set_status(self, status: str) -> None:
        self.edit(self.require_selected(), status=status)

    def action_summary(self) -> None:
        from tracker.views.gm import summary

        totals = summary.summarise(self.history)
        self.open(TextModal("Summary", lambda width: summary.as_lines(totals, width), id="summary"))

    def action_replay(self) -> None:
        from tracker.tui.flows import navigation

        if self.session.save_error:  # leaving through the replay would lose what is not saved
            raise Refusal("The fight is not saved. Use Save as first.")
        navigation.replay(self, self.session.saved)

    def action_fight_again(self) -> None:
        from tracker.tui.flows import navigation

        again = fight_loading.restart_with_new_dice(self.session.saved)
        self.when_saved(lambda: navigation.begin(self, again))

    def action_next_fight(self) -> None:
        from tracker.tui.flows import navigation

        self.when_saved(lambda: navigation.next_fight(self, self.fight, self.end_fight))

    def action_export(self, suffix: str, for_gm: bool) -> None:
        from tracker.tui.flows import exports

        # An export may be written in another thread, so it gets a copy of the history.
        saved = evolve(self.session.saved, history=self.history.copy())
        exports.export_fight(self, saved, suffix, for_gm)

    # Drawing

    @property
    def shows_win_chance(self) -> bool:
        return self.tracker.settings.live_forecast

    def banner_status(self) -> Text:
        if self._saving_mark and not self.session.save_error:
            return Text.styled("  ...", "dim")
        return super().banner_status()

    def update_view(self) -> None:
        super().update_view()
        if self.shows_win_chance:
            self.win_chance.follow(self.history)

    def card_header(self, who: Combatant, width: int) -> list[Text]:
        """On an enemy's card, show the chance that the acting combatant would hit them."""
        fight, acting = self.fight, self.fight.acting
        is_playing = acting and acting.fighting and not (fight.finished or self.modal)
        if not (acting and is_playing and fight.teams.is_enemy(who, acting)):
            return []
        weapon = effects.weapon_in_hand(fight, acting)
        people = {"attacker": (acting.id,), "target": (who.id,)}
        attack = Command("attack", people, texts={"weapon": weapon})
        chance = preview.chance_to_hit(self.jobs, "odds", fight, attack)
        return [Text.assemble((f"{lines.shorten(weapon, width - 13)}: ", "dim"), chance)]

    def status_line(self) -> Text:
        fight, acting = self.fight, self.fight.acting
        if (status := super().status_line()) or not fight.combatants:
            return status
        if fight.is_over():
            return self.prompt(
                ("rest", "rest"), ("next_fight", "next fight"), ("summary", "summary")
            )
        if not fight.round:
            return self.prompt(("next", "rolls initiative, and starts round 1"))
        if acting and acting.fighting and acting.actions_left and find_hold(acting):
            return self.prompt(("escape", f"{acting.name} tries to break free"))
        if not acting or self.modal:
            return status
        if not acting.fighting:
            return self.prompt(("next", "next turn"))
        if acting.hazard:
            return self.prompt(("damage", "it hurts someone"), ("condition", "it leaves a mark"))
        if self.order.armies and not acting.player and acting.actions_left:
            return self.prompt(("auto", "a round of the battle"), ("attack", "attack"))
        target = params.likely_target(fight, acting, self.order.selected)
        if not (acting.actions_left and target):
            return self.prompt(("next", "next turn"), ("auto", "the tracker plays the others"))
        if acting.player:
            words = f"Type {acting.name}'s roll to attack {target.name}"
            return Text.assemble(("» ", "key"), (words, "dim"))
        return self.prompt(("attack", "attack, and take the defenses"), ("auto", "play the foes"))
