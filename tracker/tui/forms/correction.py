"""Correcting an earlier command: its own form, submitted as an amendment."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from attrs import evolve
from rich.text import Text

from tracker.commands.auto import AUTO, plays_everyone
from tracker.commands.parser.binding import phrase_of
from tracker.engine import amending, replaying
from tracker.engine.play import AMEND, CommandProcessor
from tracker.model.command import Command
from tracker.model.dice.pool import split_rolls, write_roll
from tracker.model.dice.rolls import INITIATIVE, Call
from tracker.model.events import Event
from tracker.model.refusal import CancelCheck, Refusal
from tracker.model.text import normalize_keyword
from tracker.model.verb import ExtraPairs, TypedValue
from tracker.tui.forms.command import CommandForm
from tracker.tui.forms.field_names import KEY_PREFIX
from tracker.tui.forms.form import FieldType, as_text
from tracker.tui.forms.rehearsal import FormContext
from tracker.tui.forms.rolls import roll_field_name
from tracker.tui.forms.sheet import SheetForm
from tracker.tui.jobs import Jobs

MAX_LOST_STEPS = 4
MAX_ROLL_FIELDS = 20  # past this, only the rolls of a quick-resolve that were typed get a field
_ONLY_THE_HARM = "To change only the harm that was done, press Esc, and use Damage or Heal."


class Correction:
    """Opens the form of the command at `step` as it was given, and works out what has changed."""

    def __init__(self, context: FormContext, step: int, total: str = "") -> None:
        """The focus starts on the field that holds `total`, or else on the first typed number."""
        self._play, self._step, self._has_asked = context.play, step, False
        self._warned_of: Command | None = None
        self._old = amending.require_amendable(self._play.history, step)
        verb, fight = self._play.verbs[self._old.command.verb], self._play.history.at(step - 1)
        self._old_phrase = phrase_of(self._old.command, verb, fight)
        given: dict[str, TypedValue] = dict(self._old_phrase.values)
        is_auto, old_calls = verb.name == AUTO, list[Call]()
        if is_auto and not plays_everyone(self._old.command):  # so the form cannot find its rolls
            calls = replaying.record(fight, self._old).calls.values()
            old_calls = [it for it in calls if it.needs_player and verb.accepts_roll(it)]
            if old_calls[MAX_ROLL_FIELDS:]:
                old_calls = [it for it in old_calls if it.slot in self._old.command.rolls]
        for param in (it for it in verb.params if not (is_auto and it.is_roll)):
            name = roll_field_name((param.name, 0)) if param.is_roll else param.name
            given[name] = self._old_phrase.values.get(param.name, "")
        given |= {
            KEY_PREFIX + normalize_keyword(key): it for key, it in self._old.command.keys.items()
        }
        for slot, called in self._old.command.rolls.items():
            if slot[0] == INITIATIVE or is_auto or not (verb.aims or verb.series):
                given[roll_field_name(slot)] = write_roll(called)
        form_class = SheetForm if verb.pairs is ExtraPairs.KEYS else CommandForm
        form = self.form = form_class(
            evolve(context, fight=fight, correcting=self._old, old_calls=old_calls), verb, given
        )
        form.title, form.submit_label = f"Correct step {step}: {verb.title}", "correct it"
        for field in (it for it in form.visible if it.type is not FieldType.CHOICE):
            if total and total in (totals := split_rolls(field.value)):
                form.select_totals(field.name, totals, totals.index(total), totals.index(total) + 1)
                return
        if numbers := [it for it in form.visible if it.type is FieldType.NUMBER and it.value]:
            form.go_to(numbers[0].name)

    def amendment(self, command: Command) -> Command:
        """Return the `amend` command that turns the old command into this one."""
        form, old_command = self.form, self._old.command
        # Rolls that the form does not show, such as armor after a hit, are kept.
        calls = (line.calls[0] for line in form.lines.values())
        shown = {
            (it.key, None if form.verb.series and form.verb.aims else it.index) for it in calls
        }
        kept = {s: it for s, it in old_command.rolls.items() if not shown & {s, (s[0], None)}}
        phrase = phrase_of(evolve(command, rolls={**kept, **command.rolls}), form.verb, form.fight)
        old, new = ({**it.values, **it.pairs} for it in (self._old_phrase, phrase))
        changed = {key: new.get(key, "") for key in (*old, *new) if old.get(key) != new.get(key)}
        for key in changed.keys() & command.people.keys():
            if len(command.those(key)) > 1:  # tags, because a name may have a comma in it
                changed[key] = ",".join(f"/{form.fight[who].tag}" for who in command.those(key))
        if form.verb.pairs is ExtraPairs.KEYS and command.people != old_command.people:
            raise Refusal("An edit stays with its combatant. Drop it, and edit the other.")
        if not changed:
            raise Refusal("Nothing is changed. Type a new value, or press Esc.")
        keys = {key: as_text(value) for key, value in changed.items()}
        return Command(AMEND.name, numbers={"step": self._step}, keys=keys, force=form.force)

    def submit(self, do: Callable[[Command], object], command: Command) -> None:
        """Do the amendment. Ask once for a player's roll that it newly needs, and once before it
        drops a later step."""
        amendment = self.amendment(command)
        if not self._has_asked and (name := self._newly_owed_line(amendment)):
            self._has_asked = True
            self.form.go_to(name)
            raise Refusal("Now it hits. Type the player's roll, or press Enter to have it rolled.")
        try:
            do(evolve(amendment, force=True) if amendment == self._warned_of else amendment)
        except replaying.LosesSteps:
            self._warned_of = amendment
            raise Refusal("Some later steps could not have been done. Enter drops them.") from None

    def _newly_owed_line(self, amendment: Command) -> str:
        """Return the field for a roll such as damage, if the tracker would now make it."""
        made = dict(self._old.dice).keys() | self._old.command.rolls.keys()
        calls = ((name, line.calls[0]) for name, line in self.form.lines.items())
        empty = {
            call.slot: name
            for name, call in calls
            if call.later and call.needs_player and call.slot not in made
        }
        if not empty or not self.form.context.players_roll:
            return ""
        so_far = self._play.history.branch(self._step)
        event, _ = amending.amend(so_far, amendment, self._play.fetch, lambda fight: None)
        return next((empty[it] for it, _ in event.revised[self._step].dice if it in empty), "")

    def notes(self, jobs: Jobs) -> list[Text]:
        """Return how the step reads now, and what the correction would change."""
        if self.form.tags.reading or self.form.rehearsal.refusal:
            return self.form.notes(jobs)
        notes = self.form.counter_notes()
        notes += [Text.assemble(it.text, (f"  {it.working}", "dim")) for it in self._old.log[:1]]
        later = self._play.history.story[self._step :]
        if self.form.verb.series or any(it.command.verb == AUTO for it in later):
            notes.append(Text.styled(_ONLY_THE_HARM, "dim"))
        with suppress(Refusal):  # nothing has changed yet, or a roll is half typed
            notes += amendment_preview(
                jobs, self._play, self.amendment(self.form.rehearsal.with_rolls())
            )
        return notes


def amendment_preview(jobs: Jobs, play: CommandProcessor, amendment: Command) -> list[Text]:
    """Return what an amendment would change. A job plays the later commands again to find out."""

    def work(check_cancelled: CancelCheck) -> Iterator[Event]:
        yield play.work_out(evolve(amendment, force=True), lambda fight: check_cancelled()).event

    job = jobs.run("amendment", work, key=amendment)
    if job.refusal:
        return [Text.styled(" ".join(job.refusal.faults), "warn")]
    if not job.value:
        return [Text.styled("Playing what followed again…", "faint")]
    notes, later = [], []
    for step, event in job.value.revised.items():
        headline = event.headline.removesuffix(replaying.CORRECTED_SUFFIX)
        if event.fate == "dropped":
            continue
        if step == amendment.number("step"):
            notes.append(Text.assemble(("Becomes: ", "dim"), (headline, "bold")))
        elif event.headline != play.history.step(step).headline:
            later.append(headline)
    if later:
        more = f" And {len(later) - 1} more." if later[1:] else ""
        notes.append(Text.assemble(("Later, instead: ", "dim"), later[0], (more, "dim")))
    summary, *lost = job.value.log
    notes.append(Text.assemble(("Now: ", "dim"), (summary.working, "accent bold")))
    for entry in lost[:MAX_LOST_STEPS]:
        step_text = entry.text.removeprefix(amending.DROPPED_PREFIX)
        label = "No longer possible: " if step_text != entry.text else ""
        notes.append(Text.assemble((label, "warn bold"), (step_text, "warn")))
    return notes
