"""The marks on a combatant's row: short notes such as "holding", "+3 extra" or "prone".

Every view draws this one list, so this is where it is decided who may see each mark.
"""

from collections.abc import Callable
from enum import IntEnum

from tracker.model.combatant import Combatant, Condition
from tracker.model.fight import Fight
from tracker.rules import effects
from tracker.rules.condition_key import SECRET_SUFFIX
from tracker.views.players.model import Mark


class Audience(IntEnum):
    """Who is looking at a row. Each audience sees all that the ones before it see."""

    PUBLIC = 0  # the players, looking at anyone but their own characters
    OWNERS = 1  # the players, looking at one of their own characters
    GM = 2


def row_marks(
    fight: Fight, who: Combatant, audience: Audience, mask: Callable[[str], str] = str
) -> list[Mark]:
    """Return the marks that this audience may see, the most important first.

    `mask` takes secret names out of the text that the GM or the game wrote.
    """
    found = _situation_marks(fight, who, audience) if audience >= Audience.OWNERS else []
    if not who.members_up:
        return found
    if audience is Audience.GM:
        texts = [_with_short_terms(fight, each) for each in who.conditions]
    else:
        texts = [each.text for each in who.conditions if not each.secret]
    texts += game_marks(fight, who, audience)
    return found + [Mark(mask(text), "note") for text in texts]


def game_marks(fight: Fight, who: Combatant, audience: Audience) -> list[str]:
    """Return the text of those marks from the game's own rules that this audience may see."""
    marks = fight.system.marks(who) if who.members_up else ()
    return [
        it.text + SECRET_SUFFIX * it.secret
        for it in marks
        if audience is Audience.GM or not it.secret
    ]


def gauge_marks(fight: Fight, who: Combatant) -> list[Mark]:
    """Return the game's gauges as marks, for a view that has no room to draw them as bars."""
    return [Mark(f"{it.label} {it.now}/{it.most}", "power") for it in fight.system.gauges(who)]


def _situation_marks(fight: Fight, who: Combatant, audience: Audience) -> list[Mark]:
    for_gm = audience is Audience.GM
    flags = ("absent", "retired", *(("hidden", "holding", "braced") if for_gm else ()))
    found = [Mark(flag) for flag in flags if getattr(who, flag)]
    if for_gm and who.waiting:
        found.append(Mark(f"due in round {who.arrives}" if who.due else "waiting"))
    if who.extra_hp:
        found.append(Mark(f"+{who.extra_hp} extra", "good"))
    seen_as = fight.sight.names.get(who.id, who.public_name)
    if for_gm and not who.unseen and seen_as != who.name:
        found.append(Mark(f"seen as {seen_as}"))
    if for_gm and who.actions > 1 and who.actions_left > 0:
        found.append(
            Mark(f"{who.actions_left} of {who.members_in_reach * who.actions} actions left")
        )
    return found


def _with_short_terms(fight: Fight, condition: Condition) -> str:
    """Return a condition with the few terms that fit on a row. The card lists all of them."""
    words = [condition.text + SECRET_SUFFIX * condition.secret]
    if condition.dice:
        words.append(f"({condition.dice:+})")
    if condition.cover and (condition.text, condition.cover) != ("covered", 1):
        words.append(f"(cover {condition.cover})")
    words += [str(pool) for pool in (condition.damage, condition.heal) if pool.highest]
    if condition.is_timed:
        words.append(f"· {effects.time_left(fight, condition)}")
    return " ".join(words)
