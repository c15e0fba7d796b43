"""Moving weapons, armor and equipment between combatants.

Every member of a group has what the group's sheet lists, except for the items in `single`.
"""

from collections import Counter

from attrs import evolve

from tracker.model.combatant import Combatant
from tracker.rules.system import AnySystem


def hand_over(
    system: AnySystem, giver: Combatant, taker: Combatant, item: str
) -> tuple[Combatant, Combatant]:
    """Return the giver and the taker afterwards. A group keeps an item that all members carry."""
    giver_after, taker_after = system.hand_over(giver, taker, item)
    if giver.count > 1 and item not in giver.single:
        giver_after = giver
    giver_after = _with_single_updated(system, giver, giver_after)
    return giver_after, _with_single_updated(system, taker, taker_after)


def _with_single_updated(system: AnySystem, before: Combatant, who: Combatant) -> Combatant:
    """Return a group with any items gained since `before` recorded as carried by one member."""
    if not who.count:
        return who
    had, has = (Counter(system.belongings(each)) for each in (before, who))
    single = Counter(before.single) + (has - had) - (had - has)
    return evolve(who, single=tuple(single.elements()))


def without_item(system: AnySystem, who: Combatant, item: str) -> Combatant:
    giver_after, _ = system.hand_over(who, system.combatant(id=0, name=""), item)
    return _with_single_updated(system, who, giver_after)


def with_copy_of_item(system: AnySystem, who: Combatant, owner: Combatant, item: str) -> Combatant:
    """Return the combatant with a copy of one of the owner's items. The owner loses nothing."""
    return _with_single_updated(system, who, system.hand_over(evolve(owner, count=2), who, item)[1])


def with_shared_items_only(system: AnySystem, group: Combatant) -> Combatant:
    """Return a group with only the items that all of its members carry."""
    for item in group.single:
        if item in system.belongings(group):  # an edit may have taken it off the sheet
            group = without_item(system, group, item)
    return evolve(group, single=())
