"""The base of the screens on which the GM gives commands. Each command is saved as it is done."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingsMap, BindingType

from tracker.commands.parser.phrase import is_blank
from tracker.engine.play import AMEND, REDO, UNDO
from tracker.model.combatant import NOBODY, Combatant
from tracker.model.command import Command
from tracker.model.refusal import Refusal
from tracker.model.verb import FormState, Mode, TypedValue, Verb
from tracker.storage.session import Session
from tracker.systems.hotkeys import assign_keys
from tracker.tui import bindings
from tracker.tui.bindings import Action, bind
from tracker.tui.flows import commands, foes, parties, phones, rule_tables, saving
from tracker.tui.forms.field_names import WHAT
from tracker.tui.forms.params import param_choices
from tracker.tui.modals.choice import Choice
from tracker.tui.screens.board import BoardScreen
from tracker.tui.screens.shared_bindings import PHONE_BINDINGS

# A launch does not wait for the forms and the rarer modals, so each is imported where it is used.
if TYPE_CHECKING:
    from tracker.tui.forms.command import CommandForm
    from tracker.tui.forms.rehearsal import FormContext

_NOT_REPLAYED = "The fights and rests since then are not played again."


class BaseCommandScreen(BoardScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("command_line", ":", "Command line", "type any command"),
        bind("forecast", "f", "Forecast", "who is likely to win"),
        bind(
            "serve",
            "",
            "Players' view in a browser",
            "for a television, phones or a video call",
            "app.serve",
        ),
        *PHONE_BINDINGS,
        bind("players_roll", "", "Who rolls the players' dice", "they do, or the tracker does"),
        bind("edit_table", "", "Edit the game's table", "enter your rule book's table, once"),
        bind("sheets", "", "Print or export sheets", "a page for each character, or a spreadsheet"),
        bind("keep_foe", "", "Save to the library", "the selected row, as a foe of your own"),
    ]
    TIPS = (
        ("", ""),
        ("In a form:", ""),
        ("Enter", "Go to the next value that is needed. With none, or on an empty one, do it"),
        ("14  or  6,5,3", "A roll's total, or its faces. Left empty, the tracker rolls it"),
        ("/ and a letter", "Pick the row that starts with that letter"),
        ("a marked letter", "Add a die or change an option, before or after the number"),
        ("↑ ↓", "Move between fields. More are below the last"),
        ("ctrl+f", "Override a rule"),
        ("Esc", "Change nothing"),
    )
    MODE: ClassVar[Mode] = Mode.FIGHT
    SAVES_AFTER_REPAINT: ClassVar[bool] = False

    def __init__(self, session: Session) -> None:
        super().__init__(session.history)
        self.session, self.verbs = session, session.play.verbs
        session.play.regroups = True
        self._request = ""  # what a phone is waiting for the GM to answer
        self._typed_lines: list[str] = []
        self._unfinished_forms: dict[str, CommandForm] = {}  # long ones that were cancelled
        self._bind_verbs()

    def close(self) -> None:
        super().close()
        self.session.close()

    # Verbs as bindings

    def offers_verb(self, verb: Verb) -> bool:
        return verb.is_offered_in(self.MODE)

    @classmethod
    def default_keys(cls) -> dict[str, str]:
        """Return the keys of the actions that are not verbs, each with its action's id."""
        pairs = ((key, it.id or "") for it in cls.class_bindings() for key in it.key.split(","))
        return {bindings.key_text(key): id for key, id in pairs}

    def _bind_verbs(self) -> None:
        """Add a binding for each verb. They depend on the game, so they cannot be in BINDINGS."""
        mode, verbs = self.MODE, list(filter(self.offers_verb, self.verbs.values()))
        keys, self._key_clashes = assign_keys(verbs, mode, self.default_keys())
        # The palette and the help list those in the footer first, and those with no key last.
        verbs.sort(key=lambda verb: (verb.footer.get(mode, math.inf), not keys[verb.name]))
        added = [
            bind(it.name, " ".join(keys[it.name]), it.title, it.help, f"verb({it.name!r})")
            for it in verbs
        ]
        labels = {
            verb.name: verb.short_title or verb.title for verb in verbs if mode in verb.footer
        }
        self.footer_labels = labels | self.footer_labels
        self.declared_bindings = [*added, *map(self._in_games_words, self.declared_bindings)]
        # Textual has no public way to give one screen a binding with an id.
        self._bindings = BindingsMap.merge([BindingsMap(added), self._bindings])

    def _in_games_words(self, binding: Binding) -> Binding:
        if binding.id == "edit_table" and self.fight.system.grids:
            return replace(binding, description=rule_tables.table_title(self.fight))
        return binding

    def key_faults(self) -> list[str]:
        own_keys = self.tracker.settings.keys
        return super().key_faults() + [
            f"{clash}. `{name}` is in the palette, where “Change a key” can give it another."
            for name, clash in self._key_clashes.items()
            if name not in own_keys
        ]

    def is_available(self, id: str) -> bool:
        if self.MODE is Mode.BUILDER and any(id == it.id for it in PHONE_BINDINGS):
            return False
        return id != "edit_table" or bool(self.fight.system.grids)

    def is_in_palette(self, action: Action) -> bool:
        verb = self.verbs.get(action.id)
        return super().is_in_palette(action) and (not verb or self._anyone_fits(verb))

    def _anyone_fits(self, verb: Verb) -> bool:
        """Whether there is a combatant for each parameter that needs one."""
        required = (param for param in verb.params if param.required and param.names_combatants)
        return all(param_choices(it, FormState(self.fight, {})) for it in required)

    def take_notes(self, text: str) -> None:
        self.start_verb(self.verbs["add"], {"name": text})

    def action_verb(self, name: str) -> None:
        self.start_verb(self.verbs[name])

    # Forms

    @property
    def form_context(self) -> "FormContext":
        from tracker.tui.forms.rehearsal import FormContext

        selected = self.order.selected.id if self.order.selected else NOBODY
        explain, players_roll = (
            self._refusal_message_with_hotkey,
            self.tracker.settings.players_roll,
        )
        seated = set(self.tracker.phones.heroes.values() if self.tracker.phones else ())
        play = self.session.play
        return FormContext(play, self.fight, selected, explain, players_roll, on_phones=seated)

    def start_verb(self, verb: Verb, given: Mapping[str, TypedValue] | None = None) -> None:
        """Do what a verb's key does, which is usually to open its form with `given` filled in."""
        file = next((param.name for param in verb.params if param.is_file), "")
        if verb is AMEND:
            self.click_step(0)
        elif verb.skips_form:
            self.do(Command(verb.name))
        elif not self._anyone_fits(verb):
            raise Refusal(f"{verb.title}: nobody in this fight fits it.")
        elif file and not given:
            open_form = partial(self.start_verb, verb)
            game = self.fight.system.name
            parties.choose_file(self, "Who joins", game, lambda path: open_form({file: str(path)}))
        else:
            self.open_verb_form(verb, given)

    def form_for(self, verb: Verb, given: Mapping[str, TypedValue] | None = None) -> "CommandForm":
        from tracker.tui.forms.for_verb import form_for

        offered = filter(self.offers_verb, self.verbs.values())
        return form_for(self.form_context, verb, given, offered)

    def open_verb_form(self, verb: Verb, given: Mapping[str, TypedValue] | None = None) -> None:
        form = self.form_for(verb, given)
        if not given and (unfinished := self._unfinished_forms.get(verb.name)):
            form.resume(unfinished.typed)
        if verb.makes_character:
            self._unfinished_forms[verb.name] = form

        def submit(command: Command) -> None:
            self.do(command)
            self._unfinished_forms.pop(verb.name, None)

        self.open_form(form, submit)

    def click_step(self, step: int) -> None:
        from tracker.tui.forms.correction import Correction
        from tracker.tui.modals.step_picker import PickedStep, StepPicker

        def correct(picked: PickedStep) -> None:
            correction = Correction(self.form_context, *picked)
            self.open_form(correction.form, partial(correction.submit, self.do), correction.notes)

        self.open(StepPicker(self.session.play, self.fight_log, self.do, step), correct)

    def action_command_line(self) -> None:
        from tracker.tui.modals.command_line import CommandLine

        def submit(line: str) -> None:
            if not is_blank(line):
                self._typed_lines.append(line)
                self.do(self.session.play.parse(line))

        self.open(CommandLine(self.session.play, self._typed_lines, submit))

    # Doing a command

    def run_verb(self, verb: str, pairs: Mapping[str, str] | None = None, **values: str) -> None:
        self.do(self.session.play.command(verb, pairs, **values))

    def edit(self, who: Combatant, **keys: str) -> None:
        self.run_verb("set", keys, name=who.name)

    def do(self, command: Command) -> None:
        """Work a command out, ask the GM about anything surprising in it, and `commit` it."""
        if command.verb in (UNDO.name, REDO.name):
            self._confirm_change_to_cast(command)
            return
        work, go_on = partial(self.session.play.work_out, command), self._confirm_change_to_cast
        confirm = partial(commands.confirm_arrivals_and_breaks, self, command, go_on, self.do)
        self.run_with_progress(self.verbs[command.verb].title, work, confirm)

    def _confirm_change_to_cast(self, command: Command) -> None:
        """A correction to a campaign's past changes the present cast, so the GM sees it first."""
        if difference := self.session.preview(command):
            yes = Choice("Correct it, and the cast", partial(self.commit, command), key="y")
            choices = [yes, Choice("Change nothing", key="n")]
            self.ask(
                "The cast as it stands would change", choices, f"{difference}. {_NOT_REPLAYED}"
            )
        else:
            self.commit(command)

    def commit(self, command: Command) -> None:
        """Record and save a command, with no more questions."""
        entries = self.session.do(command, save=not self.SAVES_AFTER_REPAINT)
        self.fight_log.scrolled_back = 0
        self.order.show(self.fight)
        if command.verb in (UNDO.name, REDO.name):
            self.say(entries[0].text)
        self.show_notice()
        if self.verbs[command.verb].takes_sheets:
            rule_tables.offer_better_rule(self, self.history, self.change_rule)

    def show_notice(self) -> None:
        if self.session.notice:
            self.say(self.session.notice, "warn bold")
            self.session.notice = ""

    def _refusal_message_with_hotkey(self, refusal: Refusal, override_hint: str) -> str:
        """Return a refusal's message, with the key of the command that would fix it."""
        hotkey = self.key_for(refusal.verb) if refusal.verb in self.verbs else ""
        return refusal.message(override_hint, hotkey)

    def show_refusal(self, refusal: Refusal) -> None:
        if len(refusal.faults) == 1:
            on_a_line = self.with_keys("use the {command_line} line with `force`")
            override_hint = self.modal.override_hint if self.modal else on_a_line
            refusal = Refusal(self._refusal_message_with_hotkey(refusal, override_hint))
        super().show_refusal(refusal)

    # Actions that are not verbs. Subclasses bind those that they offer.

    def change_rule(self, name: str, value: str) -> None:
        self.run_verb("rule", name=name, value=value)

    def action_players_roll(self) -> None:
        players_roll = not self.tracker.settings.players_roll
        self.tracker.save_setting("players_roll", players_roll)
        self.say(
            "The players roll their own dice." if players_roll else "The tracker rolls for all."
        )

    def action_accept(self) -> None:
        phones.accept(self, self.form_context, self.do)

    def action_decline(self) -> None:
        phones.decline(self)

    def action_seats(self) -> None:
        phones.show_seats(self)

    def action_edit_table(self) -> None:
        rule_tables.choose_row(self, self.fight, self.change_rule)

    def action_forecast(self) -> None:
        from tracker.tui.modals.forecast import ForecastModal

        self.open(ForecastModal(self.fight, reroll=self.MODE is Mode.BUILDER))

    def action_library(self) -> None:
        foes.choose_from_library(self, self.fight, partial(self.start_verb, self.verbs["add"]))

    def action_keep_foe(self) -> None:
        foes.save_to_library(self, self.fight, self.require_selected())

    def action_add(self, what: str) -> None:
        self.start_verb(self.verbs["add"], {WHAT: what})

    def action_edit_key(self, key: str) -> None:
        """Open Edit on one key of the selected row, with a likely value filled in."""
        given = foes.suggested_edit(self.fight, self.require_selected(), key)
        self.start_verb(self.verbs["set"], given)

    def action_hide(self) -> None:
        self.toggle(self.require_selected(), "hidden")

    def toggle(self, who: Combatant, key: str) -> None:
        self.edit(who, **{key: str(not getattr(who, key)).lower()})

    def action_sheets(self) -> None:
        from tracker.tui.flows import exports

        exports.choose_sheets(self, self.fight)

    def action_party_file(self) -> None:
        from tracker.tui.flows import exports

        exports.write_party(self, self.fight)

    def action_save_as(self) -> None:
        saving.save_as(self, self.session, self.show_notice)

    def action_quit(self) -> None:
        self.when_saved(super().action_quit)

    def action_start_screen(self) -> None:
        self.when_saved(self.tracker.show_start)

    def when_saved(self, leave: Callable[[], object]) -> None:
        saving.when_saved(self, self.session, leave, self.action_save_as)

    # Drawing

    def update_view(self) -> None:
        """A new request from a phone takes the place of an old message."""
        before, self._request = self._request, phones.request(self.tracker.phones, self.fight)
        if self._request not in ("", before):
            self.message = Text()
        super().update_view()

    def banner_status(self) -> Text:
        return Text.styled(
            *(" NOT SAVED ", "alarm") if self.session.save_error else ("saved", "good")
        )

    def status_line(self) -> Text:
        if self.session.save_error and not self.message:
            advice = "Play goes on, and each command tries again; or use Save as, in the palette."
            return Text.styled(f"✕ {self.session.save_error} {advice}", "bad bold")
        if not self.message and self._request:
            keys = self.hints(("accept", "accept"), ("decline", "decline"))
            return Text.assemble((f"» {self._request}.", "accent bold"), "  ", keys)
        return self.message

    def prompt(self, *hints: tuple[str, str]) -> Text:
        """Return a status line that suggests what to press next."""
        return Text.assemble(("» ", "key"), self.hints(*hints))
