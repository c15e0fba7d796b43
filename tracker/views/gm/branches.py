"""How the cast differs between two branches of a campaign."""

from tracker.model import limits
from tracker.model.combatant import Combatant, Status
from tracker.model.fight import Fight
from tracker.model.keys import Key
from tracker.model.text import join_words
from tracker.rules.hand_edits import changed_keys
from tracker.views.gm import roster

_HEALTH = ("hp", "hp_now", "count", "standing", "status")


def differences(here: Fight, there: Fight) -> list[tuple[str, str]]:
    """Return each name with how it differs, such as "13/30 here, 25/30 there"."""
    # Both branches give the same ids to their newcomers, so the first name is compared too.
    ours, theirs = ({(who.member, who.known_as[0]): who for who in it} for it in (here, there))
    found = []
    for member, who in ours.items():
        if not (other := theirs.get(member)):
            continue
        words = [
            f"{key.label} {_describe_difference(key, mine, yours)}"
            for key, mine, yours in changed_keys(here, who, other)
            if key.name not in _HEALTH
        ]
        if _health(who) != _health(other):
            words.insert(0, f"{_health(who)} here, {_health(other)} there")
        if words:
            found.append((who.name, " · ".join(words)))
    for where, combatants, others in (("here", ours, theirs), ("there", theirs, ours)):
        if alone := [who.name for member, who in combatants.items() if member not in others]:
            found.append((join_words(alone), f"only {where}"))
    for where, cast, other_cast in (("here", here, there), ("there", there, here)):
        found += [(it, f"pinned only {where}") for it in cast.pinned if it not in other_cast.pinned]
    return found


def _health(who: Combatant) -> str:
    return roster.figures(who) + (
        "" if who.status in (Status.OK, Status.WOUNDED) else f" {who.state}"
    )


def _describe_difference(key: Key, here: object, there: object) -> str:
    if isinstance(here, bool):
        return "only here" if here else "only there"
    if isinstance(here, tuple) and isinstance(there, tuple):  # leave out what both have
        here, there = (
            tuple(it for it in a if it not in b) for a, b in ((here, there), (there, here))
        )
    ours, theirs = (
        (it is not None and key.show(it)[: limits.NAME]) or "none" for it in (here, there)
    )
    return f"{ours} here, {theirs} there"
