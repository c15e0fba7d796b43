"""Time between fights: a rest, days, and a new game session. The game says what each restores."""

from typing import Any

from attrs import evolve

from tracker.core.fight.command import Command
from tracker.core.fight.draft import Draft, exact
from tracker.core.language.verb import Kind, Param, Verb
from tracker.core.rules import turns
from tracker.core.rules.system import System, system_of
from tracker.core.text import counted, listed
from tracker.core.verbs.health import outcome

MINUTES_A_REST = 30
MINUTES_A_DAY = 24 * 60


def rest(draft: Draft, command: Command) -> None:
    draft.say("Half an hour's rest.", tone="heal")
    _recover(draft, days=0)


def day(draft: Draft, command: Command) -> None:
    days = command.number("n", 1)
    how = f", with {listed(sorted(command.flags))}" if command.flags else ""
    draft.say(f"{counted(days, 'day')} of rest{how}.", tone="heal")
    _recover(draft, days)


def _recover(draft: Draft, days: int) -> None:
    system, told = system_of(draft.fight), len(draft.log)
    for who in list(draft.fight):
        after, working = system.recover(draft, who, days)
        gains = [counted(after.hp - who.hp, "hit point")] if after.hp != who.hp else []
        for was, now in zip(system.gauges(who), system.gauges(after), strict=True):
            if now.now != was.now:
                gains.append(f"{now.now - was.now} {now.label}")
        after = draft.put(system.refresh(evolve(after, actions=1)))
        if gains or after.bodies != who.bodies:
            amounts = exact(after, f" {listed(gains)}".rstrip())
            draft.say(
                after,
                " recovered",
                amounts,
                ".",
                *outcome(who, after),
                working=working,
                tone="heal",
            )
    if len(draft.log) == told:
        draft.note("Nobody has anything to recover.")
    minutes = days * MINUTES_A_DAY or MINUTES_A_REST
    turns.let_rounds_pass(draft, minutes * system.rounds_a_minute)


def session(draft: Draft, command: Command) -> None:
    for who in list(draft.fight):
        draft.put(system_of(draft.fight).new_session(who))
    draft.say("A new game session began.")


def verbs(system: System[Any, Any]) -> tuple[Verb, ...]:
    days = Param("n", Kind.AMOUNT, "empty: 1", positional=True, low=1, label="Days")
    return (
        Verb("rest", "Rest", "Half an hour's rest for everyone", rest, key="r"),
        Verb("day", "Days pass", "Slow healing, for everyone", day, (days, *system.day_options)),
        Verb("session", "New game session", "Renew whatever lasts for one", session),
    )
