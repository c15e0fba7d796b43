"""Moving a member of a campaign's cast into a fight, and out of it again."""

from collections.abc import Iterable

from attrs import evolve

from tracker.model.combatant import NOBODY, WITHDRAWN, Combatant, Status
from tracker.model.draft import Draft
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.lifetimes import Lasts, cleared, values
from tracker.model.names import namesake
from tracker.model.refusal import Refusal
from tracker.rules import from_keys

MEMBER = "member"  # in a table fetched by `join`, holds a whole combatant instead of keys


def by_member(those: Iterable[Combatant]) -> dict[str, Combatant]:
    return {who.member: who for who in those if who.member}


def leaving(fight: Fight, who: Combatant) -> Combatant:
    """Return the combatant as they leave a fight.

    They keep their wounds and what they have spent. They lose temporary conditions, and whoever
    fled or surrendered is back.
    """
    who = who.with_conditions(
        it for it in who.conditions if not (it.is_timed or it.holds or it.side)
    )
    if who.status in WITHDRAWN or who.ran:
        back = evolve(who, count=who.count + who.ran, standing=who.standing + who.ran)
        who = fight.system.settle(evolve(back, status=Status.OK))
    return crossing(who)


def crossing(who: Combatant) -> Combatant:
    """Return the combatant without the values that only mean something in the current chapter."""
    conditions = (evolve(it, source=NOBODY, ends_with=NOBODY) for it in who.conditions)
    return evolve(cleared(who, Lasts.ROUND, Lasts.FIGHT), conditions=tuple(conditions))


def on_side(who: Combatant, side: str) -> Combatant:
    """Return the combatant with a new home side. Conditions that change sides still apply."""
    return evolve(who, side=side, conditions=()).with_conditions(who.conditions)


def placed(who: Combatant, like: Combatant) -> Combatant:
    """Return the combatant with the encounter's fields, such as the side, copied from `like`."""
    return on_side(evolve(who, **values(like, Lasts.ENCOUNTER)), like.home_side)


def why_away(who: Combatant) -> str:
    """Return why they cannot join any fight, as text to follow their name, or "" if they can."""
    if who.status is Status.OUT_OF_GAME:
        return who.is_now
    return " has retired" if who.retired else ""


def add_to_fight(draft: Draft, member: Combatant) -> Combatant:
    """Put a cast member into the fight. One who left it earlier comes back as they were then."""
    if any(who.member == member.member for who in draft.fight):
        raise Refusal(f"{member.name} is here already. Name someone else.")
    if earlier := draft.fight.departed.get(member.id):
        known = evolve(leaving(draft.fight, earlier), member=member.member)
        member = placed(evolve(known, known_as=member.known_as), member)
    if why := why_away(member):
        draft.forbid(f"{member.name}{why}.", "Change that on the campaign's screen")
    if stranger := namesake(draft.fight, member.name):
        from_keys.make_way(draft, stranger)
    if member.due:  # count the round of arrival from now
        member = evolve(member, arrives=member.arrives + max(0, draft.fight.round - 1))
    number, _ = draft.names().claim(member.name)
    return draft.put(evolve(member, id=number, absent=False, part_of=NOBODY))


def changed_sides(history: History) -> list[Combatant]:
    """Return the combatants who went over to the party in this fight, or who left its team."""
    fight = history.fight
    newcomers = (who for event in history.story for who in event.added)
    first = {who.id: who.home_side for who in (*history.opening, *newcomers)}
    for who in fight:  # a part may have changed sides in the step that split it off
        first[who.id] = first.get(who.part_of, first[who.id])
    teams = fight.teams
    # Take the party's side from the start of the fight, since a hero may have changed sides.
    begun = history.opening if any(who.player for who in history.opening) else fight
    ours = teams.of(from_keys.party_side(begun))
    return [
        who
        for who in fight
        if who.status is not Status.OUT_OF_GAME
        and (teams.of(who.side) == ours) != (teams.of(first[who.id]) == ours)
        and (teams.of(who.side) == ours) != who.with_the_party
    ]


def kept_in_party(who: Combatant, side: str) -> Combatant:
    """Return the combatant as a member of the party, on the party's side."""
    return on_side(evolve(on_own_side(who), companion=not who.player), side)


def out_of_party(who: Combatant) -> Combatant:
    """Return the combatant as no longer in the party, on the side that they now fight for."""
    recurs = who.in_the_cast and not who.member
    return evolve(on_own_side(who), side=who.side, player=False, companion=False, recurs=recurs)


def on_own_side(who: Combatant) -> Combatant:
    """Return the combatant without any condition that makes them fight for another side."""
    return who.with_conditions(it for it in who.conditions if not it.side)
