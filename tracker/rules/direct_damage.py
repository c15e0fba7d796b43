"""Damage that does not come from an attack, and the log's words for any change in health."""

from attrs import evolve

from tracker.model.combatant import Combatant
from tracker.model.command import NO_COMMAND, Command
from tracker.model.draft import Draft, LogPart, secret_unless_player
from tracker.model.events import Tone

MEMBER = "member"  # the option that tells a game which member of a group is hit, from 1


def describe_health_change(before: Combatant, after: Combatant) -> list[LogPart]:
    """Return the end of a log line about damage or healing, such as " 4/9 left"."""
    amount, reserve = after.diverted_damage
    more = amount - before.diverted_damage[0]
    if more <= 0:
        return _describe_what_is_left(before, after)
    diverted = f" {'In all' if after.count else 'Of that'}, {more:,} came off {reserve}."
    aside, left = secret_unless_player(after, diverted), _describe_what_is_left(before, after)
    return [*left, aside] if after.count else [aside, *left]


def _describe_what_is_left(before: Combatant, after: Combatant) -> list[LogPart]:
    if after.count:
        change = after.standing - before.standing
        if not change:
            return []
        verb = "fell" if change < 0 else "got up"
        left = f"{after.standing:,} of {after.count:,} stand" if after.standing else "none stands"
        return [f" {abs(change):,} {verb}; {left}."]
    points = f"{after.hp}/{after.max_hp}"
    if after.status != before.status:
        return [" ", after, after.status_phrase, secret_unless_player(after, f" ({points})"), "."]
    if after.extra_hp != before.extra_hp:
        points += f" and {after.extra_hp} extra"
    elif after.hp == before.hp:
        return []
    return [secret_unless_player(after, f" {points} left.")]


def tone_of(before: Combatant, after: Combatant) -> Tone:
    return "fall" if after.members_up < before.members_up else "hit"


def apply_damage(
    draft: Draft, who: Combatant, amount: int, options: Command = NO_COMMAND, members: int = 1
) -> tuple[Combatant, str]:
    """Deal damage to a character, or to each of `members` members of a group.

    Return the new state, and the working for the first one hit.
    """
    struck = min(members, who.standing) if who.count else 1
    standing, workings = who.standing, []
    for number in range(1, struck + 1):
        member = number - (standing - who.standing)  # members who fall are no longer numbered
        who, working = draft.system.take_damage(
            draft, who, amount, options.with_number(MEMBER, member)
        )
        workings.append(working)
    return draft.put(evolve(who, taken=who.taken + amount * struck)), "".join(workings[:1])
