"""What people carry. All of a group have what its sheet lists, except for what is `single`."""

from collections import Counter

from attrs import evolve

from tracker.model.combatant import Combatant
from tracker.rules.system import AnySystem


def handed_over(
    system: AnySystem, giver: Combatant, taker: Combatant, item: str
) -> tuple[Combatant, Combatant]:
    """Both, afterwards. What all of a group carry is copied, since the rest still have theirs."""
    robbed, richer = system.hand_over(giver, taker, item)
    if giver.count > 1 and item not in giver.single:
        robbed = giver
    return _marked(system, giver, robbed), _marked(system, taker, richer)


def _marked(system: AnySystem, before: Combatant, who: Combatant) -> Combatant:
    """Whatever a group has gained, it has one of."""
    if not who.count:
        return who
    had, has = (Counter(system.belongings(each)) for each in (before, who))
    single = Counter(before.single) + (has - had) - (had - has)
    return evolve(who, single=tuple(single.elements()))


def without(system: AnySystem, who: Combatant, item: str) -> Combatant:
    robbed, _ = system.hand_over(who, system.combatant(id=0, name=""), item)
    return _marked(system, who, robbed)


def with_copy(system: AnySystem, who: Combatant, owner: Combatant, item: str) -> Combatant:
    """Someone with one of the owner's belongings. As with a group's gift, nothing goes back."""
    return _marked(system, who, system.hand_over(evolve(owner, count=2), who, item)[1])


def shared(system: AnySystem, group: Combatant) -> Combatant:
    """A group with only what all of its members carry."""
    for item in group.single:
        if item in system.belongings(group):  # an edit may have taken it off the sheet
            group = without(system, group, item)
    return evolve(group, single=())
