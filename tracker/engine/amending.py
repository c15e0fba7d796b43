"""Amending: changing or dropping an earlier command, and describing what that changes."""

from collections.abc import Mapping
from contextlib import suppress

from attrs import evolve

from tracker.commands.parser.binding import bind, phrase_of
from tracker.engine import runner
from tracker.engine.replaying import CORRECTED_SUFFIX, Replay, as_dropped_event
from tracker.engine.runner import FightCancelCheck
from tracker.model.combatant import Combatant
from tracker.model.command import KEPT_BACK, Command
from tracker.model.draft import Fetch
from tracker.model.events import Entry, Event
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.refusal import Refusal, suggest_key
from tracker.model.text import fold_name, normalize_keyword, quote_briefly, with_count
from tracker.model.verb import ExtraPairs
from tracker.rules.hand_edits import describe_changes

DROP = "drop"
DROPPED_PREFIX = "Dropped "
MAX_DIFFERENCES_LISTED = 8


def require_amendable(history: History, step: int) -> Event:
    """Return the step's event, or refuse if that step cannot be amended."""
    if not 1 <= step <= history.cursor:
        raise Refusal(
            f"There is no step {step}: the fight has {with_count(history.cursor, 'command')}. "
            "`tracker status --at` counts them the same way."
        )
    event = history.step(step)
    if event.fate == "format 1":
        why = "was saved in format 1, which did not keep its dice"
    elif event.fate == "dropped":
        why = "has been dropped"
    elif event.is_amendment:
        why = f"is itself an amendment, of step {event.command.number('step')}"
    elif not event.command.verb:
        why = "was no command"
    else:
        return event
    raise Refusal(
        f"Step {step} {why}, so it cannot be amended. Correct the values with `set`.", verb="set"
    )


def amend(
    history: History, amendment: Command, fetch: Fetch, check_cancelled: FightCancelCheck
) -> tuple[Event, Fight]:
    """Return the amendment's event, and the fight after it."""
    step = amendment.number("step")
    old, then = require_amendable(history, step), history.at(step - 1)
    if amendment.has(DROP) == bool(amendment.keys):
        raise Refusal(
            f"Give new values or drop it: `amend {step} roll=18`, or `amend {step} drop`."
        )
    replay = Replay(history, fetch, check_cancelled)
    if amendment.has(DROP):
        new = as_dropped_event(old, "Dropped")
    else:
        command = _with_changes(history, then, old, amendment.keys)
        new = replay.changed(step, then, command, amendment.force)
    revised, now, lost = replay.after(step, new, amendment.force)
    what = new.headline.removesuffix(CORRECTED_SUFFIX)
    if new.fate == "dropped":
        what = f"{old.headline.removesuffix('.')}: that is dropped."
    found = [*_describe_outcome(history.fight, now), *describe_differences(history.fight, now)]
    differences = "; ".join(found) or "no difference"
    log = [Entry(f"Corrected step {step}. {what}", differences, "note")]
    log += [Entry(DROPPED_PREFIX + each, tone="warning") for each in lost]
    log += replay.missed_turns[:MAX_DIFFERENCES_LISTED]
    return Event(amendment, log=tuple(log), revised=revised), now


def _with_changes(history: History, then: Fight, old: Event, given: Mapping[str, str]) -> Command:
    """Return the old step's command with the amendment's `key=value` pairs applied to it."""
    phrase = phrase_of(old.command, runner.verb_of(then, old.command), then)
    verb, values, pairs = phrase.verb, dict(phrase.values), dict(phrase.pairs)
    for key, text in given.items():
        keyword = normalize_keyword(key)
        param = verb.param(keyword)
        if param and not param.names_combatants:
            values[param.name] = text
        # In `set Ada name=Eve`, `name` is a key of the sheet, and not whose sheet it is.
        elif param and not (param.positional and verb.pairs is ExtraPairs.KEYS):
            values[param.name] = _earlier_name(history, then, text)
        elif verb.pairs is ExtraPairs.ROLLS:
            pairs[then.find(_earlier_name(history, then, key)).name] = text
        elif verb.pairs is ExtraPairs.KEYS:
            pairs = {name: was for name, was in pairs.items() if normalize_keyword(name) != keyword}
            if text:
                pairs[key] = text
        else:
            advice = suggest_key(keyword, [each.name for each in verb.params])
            raise Refusal(f"`{verb.name}` has no option {quote_briefly(key)}. {advice}")
    command = bind(phrase._replace(values=values, pairs=pairs), then)
    command = evolve(command, regroups=old.command.regroups)
    if kept_back := old.command.those(KEPT_BACK):
        command = command.keeping_back(kept_back)
    for param in verb.params:
        amount, slot = command.amounts.get(param.name), (param.called_by, 0)
        # If a plain number replaces dice, drop the total typed for those dice, or it would win.
        replaced = amount and not amount.dice and amount != old.command.amounts.get(param.name)
        if replaced and param.called_by not in map(normalize_keyword, given):
            rolls = {key: roll for key, roll in command.rolls.items() if key != slot}
            command = evolve(command, rolls=rolls)
    return command


def _earlier_name(history: History, then: Fight, name: str) -> str:
    """Return the name that a combatant had at the amended step, given their old or new name."""
    with suppress(Refusal):
        then.find_all(name)
        return name
    renamed = (who for who in history.fight if fold_name(who.name) == fold_name(name))
    return next((then[who.id].name for who in renamed if who.id in then.combatants), name)


def _describe_outcome(before: Fight, after: Fight) -> list[str]:
    old, new = (it.words if it else "undecided" for it in (before.outcome(), after.outcome()))
    return [f"{old} → {new}"] if old != new else []


def _describe_health(old: Combatant, who: Combatant) -> str:
    if who.life == old.life:
        return who.name + who.status_phrase
    change = f"{who.name} {old.life} → {who.life}"
    return change if who.status == old.status else f"{change}, and is {who.state}"


def describe_differences(before: Fight, after: Fight) -> list[str]:
    """Return how the current fight has changed, such as "Sallow 12 → 6, and is wounded"."""
    found = [f"{who.name} is gone" for who in before if who.id not in after.combatants]
    for who in after:
        if not (old := before.combatants.get(who.id)):
            found.append(f"{who.name} is here")
        elif who.life != old.life or who.status != old.status:
            found.append(_describe_health(old, who))
        elif who != old and (words := describe_changes(after, old, who)) != "none":
            found.append(f"{old.name}: {words}")
    if len(found) > MAX_DIFFERENCES_LISTED:
        found[MAX_DIFFERENCES_LISTED:] = [f"{len(found) - MAX_DIFFERENCES_LISTED} more differ"]
    if after.order != before.order:
        found.append("the order differs")
    if (after.round, after.turn) != (before.round, before.turn):
        found.append(
            f"it is {after.acting.name}'s turn, in round {after.round}"
            if after.acting
            else "the fight has not started"
        )
    return found
