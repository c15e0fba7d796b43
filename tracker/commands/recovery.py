"""The `rest`, `day` and `session` commands. The game decides what each one restores."""

from functools import partial

from attrs import evolve

from tracker.commands import params
from tracker.commands.health import named_combatants
from tracker.model.combatant import Combatant
from tracker.model.command import DAY, REST, SESSION, Command
from tracker.model.draft import Draft, secret_unless_player
from tracker.model.fight import SIDE_PREFIX
from tracker.model.keys import Table
from tracker.model.text import join_words, with_count
from tracker.model.verb import FormState, Kind, Mode, Param, Verb
from tracker.rules import effects, turns
from tracker.rules.direct_damage import describe_health_change
from tracker.rules.system import AnySystem

MINUTES_PER_REST = 30
MINUTES_PER_DAY = 24 * 60


def rest(draft: Draft, command: Command) -> None:
    draft.say("Half an hour's rest.", tone="heal")
    recover(draft, days=0)


def day(draft: Draft, command: Command) -> None:
    days = command.number("n", 1)
    how = f", with {join_words(sorted(command.flags))}" if command.flags else ""
    draft.say(f"{with_count(days, 'day')} of rest{how}.", tone="heal")
    recover(draft, days)


def _recovers(who: Combatant, days_pass: bool) -> bool:
    """Someone who is absent misses a rest, but days pass for them too."""
    return not who.retired and (days_pass or not who.absent)


def recover(draft: Draft, days: int) -> None:
    """Let the combatants recover for this many days, or for one short rest if `days` is 0."""
    system, log_start = draft.system, len(draft.log)
    everyone = [who for who in draft.fight if _recovers(who, bool(days))]
    for who in list(named_combatants(draft, draft.command, "who")) or everyone:
        after, working = system.recover(draft, who, days)
        gains = [with_count(after.hp - who.hp, "hit point")] if after.hp != who.hp else []
        for was, now in zip(system.gauges(who), system.gauges(after), strict=True):
            if now.now != was.now:
                gains.append(f"{now.now - was.now} {now.label}")
        # Keep what they have used in this round, so that a rest gives nobody a second turn.
        spent: Table = {"turns_used": who.turns_used, "holding": who.holding, "acted": who.acted}
        after = draft.put(
            evolve(turns.reset_for_new_round(draft.fight, after), extra_hp=0, **spent)
        )
        if gains or after.members_up != who.members_up:
            amounts = secret_unless_player(after, f" {join_words(gains)}".rstrip())
            change = describe_health_change(who, after)
            draft.say(after, " recovered", amounts, ".", *change, working=working, tone="heal")
        elif working and days:
            draft.note(f"{who.name}{who.described_as('on the mend')}: {working}.", tone="heal")
    if len(draft.log) == log_start:
        draft.note("Nobody has anything to recover.")
    minutes = days * MINUTES_PER_DAY or MINUTES_PER_REST
    effects.let_rounds_pass(draft, minutes * system.rounds_a_minute)


def session(draft: Draft, command: Command) -> None:
    for who in list(draft.fight):
        draft.put(draft.system.new_session(evolve(who, absent=False)))
    draft.say("A new game session began.")


def _party(days_pass: bool, form: FormState) -> tuple[str, ...]:
    """Return the players' sides, and the names of any heroes whom those would leave out."""
    players = [who for who in form.fight if who.player and _recovers(who, days_pass)]
    present = {who.side for who in form.fight}
    sides = dict.fromkeys(
        SIDE_PREFIX + who.home_side for who in players if who.home_side in present
    )
    return *sides, *(who.name for who in players if who.side != who.home_side or who.absent)


def verbs(system: AnySystem) -> tuple[Verb, ...]:
    def who(days_pass: bool) -> Param:
        return evolve(
            params.optional_combatants("who", "none: everyone"),
            positional=not days_pass,
            offer=partial(_party, days_pass),
            fits=partial(_recovers, days_pass=days_pass),
        )

    days = Param("n", Kind.AMOUNT, "empty: 1", positional=True, low=1, label="Days")
    return (
        Verb(
            REST,
            "Rest",
            "Half an hour's rest",
            rest,
            (who(days_pass=False),),
            key="r",
            campaign_key="r",
            footer={Mode.CAMPAIGN: 2},
        ),
        Verb(
            DAY,
            "Days pass",
            "Slow healing",
            day,
            (days, who(days_pass=True), *system.day_options),
            campaign_key="D",
        ),
        Verb(
            SESSION,
            "New game session",
            "Renew whatever lasts for one",
            session,
            campaign_key="S",
        ),
    )
