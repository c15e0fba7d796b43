"""A board on which the GM gives commands, by key, form or line. Each is saved as it is done."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

from attrs import evolve
from rich.text import Text

from tracker.engine.play import AMEND, REDO, REROLL, UNDO, WorkedOut
from tracker.model.combatant import Combatant, Status
from tracker.model.command import KEPT_BACK, Command
from tracker.model.refusal import Refusal, RuleRefusal
from tracker.model.text import listed
from tracker.model.verb import Asking, Pairs, Said, Verb
from tracker.storage import files, locations
from tracker.storage.session import Session
from tracker.tui import help
from tracker.tui.actions import Action
from tracker.tui.dialogs.amend import StepPicker
from tracker.tui.dialogs.auto_form import AutoForm
from tracker.tui.dialogs.command_form import CommandForm
from tracker.tui.dialogs.condition_form import ConditionForm
from tracker.tui.dialogs.forecast import ForecastReader
from tracker.tui.dialogs.keys_form import CharacterForm, KeysForm
from tracker.tui.dialogs.picker import Question
from tracker.tui.dialogs.progress import patiently
from tracker.tui.host import Choice
from tracker.tui.screens import choosing, exports, foes, grids, paths
from tracker.tui.screens.board import Board
from tracker.views import lines

_FORMS: Mapping[str, type[CommandForm]] = {
    "condition": ConditionForm,
    "new": CharacterForm,
    "auto": AutoForm,
}


class Playable(Board):
    FOOTER: ClassVar[Mapping[str, str]] = {}  # the verbs that go there, and their short names
    ROLLS_ANEW: ClassVar[bool] = False  # it shows a file, whose dice are rolled for each fight

    def __init__(self, session: Session) -> None:
        super().__init__(session.history)
        self.session = session
        self.verbs = session.play.verbs
        session.play.regroups = True
        self.typed_lines: list[str] = []
        self.unfinished: dict[str, dict[str, Said]] = {}

    def selected(self) -> Combatant | None:
        return self.order.selected

    def do(self, command: Command) -> None:
        if command.verb in (UNDO.name, REDO.name):
            self._show_first(command)
            return
        work = partial(self.session.play.work_out, command)
        patiently(self, self.verbs[command.verb].title, work, partial(self._confirm, command))

    def _confirm(self, command: Command, worked: WorkedOut) -> None:
        """Ask before anyone arrives or breaks."""
        before, after = self.history.fight, worked.after
        by_hand = command.verb in ("auto", "amend", "reroll", "call", "reveal", "set", "flee")
        pairs = [(before[who], after[who]) for who in worked.event.changed if not by_hand]
        coming = [was for was, now in pairs if was.due and not now.waiting]
        going = [
            was
            for was, now in pairs
            if was.breaks_at and was.fighting and now.status is Status.FLED
        ]
        if not coming and not going:
            self._show_first(command)
            return
        kept_back = evolve(
            command, people={**command.people, KEPT_BACK: tuple(it.id for it in (*coming, *going))}
        )
        if coming:
            title, yes, no = "Due now", "Bring them in", "Not yet: ask again next round"
        else:
            title, yes, no = "At the breaking point", "They flee", "They fight on to the end"
        names = [it.name for it in coming]
        names += [f"{it.name} (down to {after[it.id].life:,})" for it in going]
        choices = [
            Choice(yes, partial(self._show_first, command), key="y"),
            Choice(no, partial(self.do, kept_back), key="o"),
        ]
        self.open(Question(self, title, choices, listed(names)))

    def _show_first(self, command: Command) -> None:
        """Ask before a change to a campaign's past reaches its cast."""
        if not (difference := self.session.preview(command)):
            self.finish(command)
            return
        choices = [
            Choice("Correct it, and the cast", partial(self.finish, command), key="y"),
            Choice("Change nothing", lambda: None, key="n"),
        ]
        self.open(Question(self, "The cast as it stands would change", choices, f"{difference}."))

    def finish(self, command: Command) -> None:
        """Carry out a command that has been worked out."""
        said = self.session.do(command)
        self.journal.back = 0
        self.order.show(self.history.fight)
        if command.verb in (UNDO.name, REDO.name):
            self.say(said[0].text)
        self._pass_on_notice()
        if command.verb in ("add", "set", "join"):
            self._offer_better_rules()

    def _pass_on_notice(self) -> None:
        if self.session.notice:
            self.say(self.session.notice, "warn bold")
            self.session.notice = ""

    def _offer_better_rules(self) -> None:
        fight, event = self.history.fight, self.history.step(self.history.cursor)
        before = self.history.at(self.history.cursor - 1)
        for who in (*event.changed, *(each.id for each in event.added)):
            better = fight.system.better_rules(fight.rules, fight[who])
            known = who in before.combatants and fight.system.better_rules(fight.rules, before[who])
            for name, value in better.items() if not known else ():
                rule = f"{name.replace('_', ' ')} {value}"
                choices = [
                    Choice(
                        f"Switch to: {rule}",
                        partial(self.change_rule, name, value),
                        "for everyone",
                        "y",
                    ),
                    Choice(
                        "Keep the rule as it is", lambda: None, "the printed values still win", "n"
                    ),
                ]
                text = f"{fight[who].name}'s printed values fit only another house rule."
                self.open(Question(self, "Switch the rule?", choices, text))
                return

    def change_rule(self, name: str, value: str) -> None:
        self.run("rule", name=name, value=value)

    def action_edit_table(self) -> None:
        if not (tables := self.history.fight.system.grids):
            raise Refusal("This game has no table that a form can edit. Use House rule.")
        grids.choose_row(self, next(iter(tables)), self.change_rule)

    def run(self, verb: str, pairs: Mapping[str, str] | None = None, **values: str) -> None:
        self.do(self.session.play.command(verb, pairs, **values))

    def form(self, verb: Verb, given: Mapping[str, Said] | None = None) -> None:
        if verb in (UNDO, REDO, REROLL):
            self.do(Command(verb.name))
            return
        if verb is AMEND:
            self.open(StepPicker(self, self.journal))
            return
        if not self._applies(verb):
            raise Refusal(f"{verb.title}: nobody in this fight fits it.")
        if verb.name == "join" and not given:
            choosing.choose_file(
                self,
                "Who joins",
                self.history.fight.system.name,
                lambda path: self.form(verb, {"file": str(path)}),
            )
        elif verb.pairs is Pairs.KEYS:
            self.open(KeysForm(self, verb, given))
        else:
            self.open(_FORMS.get(verb.name, CommandForm)(self, verb, given))

    def _applies(self, verb: Verb) -> bool:
        people = (each for each in verb.params if each.required and each.is_people)
        asking = Asking(self.history.fight, {})
        return all(each.choices and each.choices(asking) for each in people)

    def key_for(self, verb: Verb) -> str:
        return verb.key

    def offered_verbs(self) -> Iterable[str]:
        return self.verbs

    def own_actions(self) -> Sequence[Action]:
        offered = [*self.offered_verbs()]
        names = [name for name in self.FOOTER if name in offered]
        names += [name for name in offered if self.key_for(self.verbs[name])]
        verbs = (self.verbs[name] for name in dict.fromkeys([*names, *offered]))
        own = [
            Action(
                it.name,
                tuple(self.key_for(it).split()),
                it.title,
                it.help,
                self.FOOTER.get(it.name, ""),
            )
            for it in verbs
        ]
        return [*own, *self.ACTIONS]

    def perform(self, id: str) -> None:
        if id in self.verbs:
            self.form(self.verbs[id])
        else:
            super().perform(id)

    def worded(self, refusal: Refusal, override: str) -> str:
        """The rules name a cure by its command. On the screen, say which key gives it."""
        verb = self.verbs.get(refusal.verb)
        key = self.key_of(verb.name) if verb else ""
        if isinstance(refusal, RuleRefusal):
            return refusal.worded(override, key)
        words = " ".join(refusal.faults)
        return f"{words.removesuffix('.')} ({key})." if key else words

    def refuse(self, refusal: Refusal) -> None:
        if len(refusal.faults) == 1:
            override = (
                self.dialogs[-1].override
                if self.dialogs
                else self.with_keys("use the {command_line} line with `force`")
            )
            refusal = Refusal(self.worded(refusal, override))
        super().refuse(refusal)

    def click_step(self, step: int) -> None:
        self.open(StepPicker(self, self.journal, step))

    def offers(self, action: Action) -> bool:
        if action.id == "edit_table":
            return bool(self.history.fight.system.grids)
        verb = self.verbs.get(action.id)
        return super().offers(action) and (not verb or self._applies(verb))

    def action_command_line(self) -> None:
        from tracker.tui.dialogs.command_line import CommandLine

        self.open(CommandLine(self))

    def action_serve(self) -> None:
        self.tracker.serve()

    def action_forecast(self) -> None:
        self.open(ForecastReader(self, self.history.fight, self.ROLLS_ANEW))

    def action_library(self) -> None:
        foes.choose(self, self.history.fight, partial(self.form, self.verbs["add"]))

    def action_keep_foe(self) -> None:
        foes.keep(self, self.history.fight, self.selection())

    def action_add_hazard(self) -> None:
        foes.ask_hazard(self, partial(self.run, "add"))

    def action_morale(self) -> None:
        foes.ask_morale(self, self.selection(), partial(self.run, "set"))

    def action_hide(self) -> None:
        self.toggle(self.selection(), "hidden")

    def action_party_file(self) -> None:
        exports.write_party(self, self.history.fight)

    def toggle(self, who: Combatant, key: str) -> None:
        self.run("set", {key: str(not getattr(who, key)).lower()}, name=who.name)

    def corner(self) -> Text:
        return (
            Text.styled(" NOT SAVED ", "alarm")
            if self.session.trouble
            else Text.styled("saved", "good")
        )

    def status(self) -> Text:
        if self.session.trouble and not self.message:
            cure = "Play goes on, and each command tries again; or use Save as, in the palette."
            return Text.styled(f"✕ {self.session.trouble} {cure}", "bad bold")
        return self.message

    def more_help(self, cells: int) -> list[Text]:
        found = [
            *help.heading("In a form"),
            *help.task_lines(IN_A_FORM, cells),
            *help.heading(self.with_keys("Commands, for the {command_line} line")),
        ]
        for verb in self.verbs.values():
            usage = verb.usage.removeprefix(verb.name)
            found += lines.wrap(
                Text.assemble((verb.name, "key"), (f"{usage}  ", "dim"), verb.help), cells, 4
            )
        return found

    def action_save_as(self) -> None:
        def save(path: Path) -> None:
            self.session.save_as(path)
            if self.session.path == files.real(path):
                self.tracker.update_players()
                self.say(f"The fight is now saved in {path}.")
            else:
                self.say(f"A copy is in {path}. Play goes on in the campaign.")
            self._pass_on_notice()

        paths.ask(
            self,
            "Save as",
            locations.unused(locations.folder("saves"), self.history.fight.title),
            save,
        )

    def action_quit(self) -> None:
        self.unless_unsaved(super().action_quit)

    def action_start_screen(self) -> None:
        self.unless_unsaved(self.tracker.show_start)

    def unless_unsaved(self, go: Callable[[], object]) -> None:
        if self.session.trouble:
            self.session.save()
        if not self.session.trouble:
            go()
            return

        def lose() -> None:
            self.session.discard_spare()
            go()

        choices = [
            Choice("Save it somewhere else", self.action_save_as, key="s"),
            Choice("Leave, and lose what is not saved", lose, key="l"),
        ]
        self.open(Question(self, "Not saved", choices, self.session.trouble))

    def leave(self) -> None:
        super().leave()
        self.session.close()


IN_A_FORM = (
    ("14  or  6,5,3", "A roll's total, or its faces. Left empty, the tracker rolls it"),
    ("5+3  or  2d6", "Any amount"),
    ("/ and a tag", "Pick the target"),
    ("a marked letter", "Add a die or change an option, before or after the number"),
    ("m", "Show more fields"),
    ("ctrl+f", "Override a rule"),
    ("ctrl+n", "Break a line"),
    ("Esc", "Change nothing"),
)
