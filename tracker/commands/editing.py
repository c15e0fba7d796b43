"""The `set`, `rename` and `title` commands."""

from collections import defaultdict

from attrs import evolve

from tracker.commands import params
from tracker.commands.health import named_combatants
from tracker.commands.lineup import INITIATIVE_ROLL
from tracker.commands.rounds import require_started
from tracker.commands.sides import leave_losses_with_old_team
from tracker.model import keys
from tracker.model.armies import by_series
from tracker.model.combatant import Combatant
from tracker.model.command import Command
from tracker.model.dice.rolls import INITIATIVE
from tracker.model.draft import Draft
from tracker.model.refusal import Refusal
from tracker.model.text import quote_briefly
from tracker.model.verb import ExtraPairs, Mode, Verb
from tracker.rules import assigned_targets, from_keys, references, turns
from tracker.rules.hand_edits import describe_changes, with_damage_taken_corrected
from tracker.rules.system import AnySystem


def edit(draft: Draft, command: Command) -> None:
    teams, edited = draft.fight.teams, list(named_combatants(draft, command))
    by_changes, log_start = defaultdict[str, list[Combatant]](list), len(draft.log)
    for who in edited:
        by_changes[_edit(draft, command, who)].append(who)
    consequences, draft.log[log_start:] = draft.log[log_start:], []
    for changes, everyone in by_changes.items():
        for who, *copies in by_series(everyone) if changes else ():
            more = f" and {len(copies):,} more" if copies else ""
            draft.note(f"Change to {who.name}{more}: {changes}.", tone="note")
    draft.log += consequences
    for who in (it for it in edited if draft[it.id].home_side != it.home_side):
        leave_losses_with_old_team(draft, teams, who)


def _edit(draft: Draft, command: Command, before: Combatant) -> str:
    """Edit one combatant, and return the changes in words, or "" if the log needs none."""
    values = from_keys.read(draft, dict(command.keys))
    called = command.rolls.get((INITIATIVE_ROLL.name, 0))
    if not values and called is None:
        raise Refusal("Nothing is changed. Give at least one new value.")
    name = values.get("name", before.name)
    if name.casefold() != before.name.casefold() and name.casefold() in draft.names().taken:
        raise Refusal(f"Someone is called {quote_briefly(name)} already. Choose another name.")
    if ("count" in values and not before.count) or ("hp_now" in values and before.count):
        raise Refusal(
            f"{before.name} cannot change between named and group. Use `duplicate` or `promote`."
        )
    who = from_keys.with_keys_set(draft, before, values)
    who = draft.put(with_damage_taken_corrected(before, who))
    if values.keys() & {"targets", "conditions"}:
        references.require_known(draft, [who])
        who = draft[who.id]
    only_status = list(values) == ["status"]
    nothing_else_changed = evolve(who, status=before.status, fell=before.fell) == before
    is_told = values and not (only_status and nothing_else_changed)
    changes = describe_changes(draft.fight, before, who) if is_told else ""
    if who.name != before.name:
        assigned_targets.follow_rename(draft, before)
    if who.status != before.status or only_status:
        draft.say(who, who.status_phrase + ".")
    if called is not None:
        require_started(draft)
        draft.dice.called[INITIATIVE, who.id] = called
        if who.takes_turns and before.takes_turns:
            turns.roll_initiative(draft, [who])
    from_keys.update_place_in_order(draft, before)
    return changes


def rename(draft: Draft, command: Command) -> None:
    edit(draft, evolve(command, keys={"name": command.text("to")}))


def title(draft: Draft, command: Command) -> None:
    draft.fight = evolve(draft.fight, title=keys.name(command.text("text")))
    draft.note(f"The encounter is now called {draft.fight.title}.")


def verbs(system: AnySystem) -> tuple[Verb, ...]:
    return (
        Verb(
            "set",
            "Edit",
            "Change the sheet, or correct any present value",
            edit,
            (
                params.several(params.someone(), fits=params.anyone),
                INITIATIVE_ROLL,
                *system.initiative_options,
            ),
            ExtraPairs.KEYS,
            key="e",
            builder_key="e",
            campaign_key="e",
            footer={Mode.FIGHT: 8, Mode.BUILDER: 3, Mode.CAMPAIGN: 4},
            asks_first=False,
            takes_sheets=True,
        ),
        Verb(
            "rename", "Rename", "Give a new name", rename, (params.someone(), params.text("", "to"))
        ),
        Verb(
            "title",
            "Retitle",
            "Name the encounter",
            title,
            (params.text("the new title"),),
            builder_key="t",
            between_fights=False,
        ),
    )
