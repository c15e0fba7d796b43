"""A member of a campaign's cast, on their way into a fight and out of it."""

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

MEMBER = "member"  # in a table that `join` fetched: the combatant, in place of their keys


def by_member(those: Iterable[Combatant]) -> dict[str, Combatant]:
    return {who.member: who for who in those if who.member}


def leaving(fight: Fight, who: Combatant) -> Combatant:
    """Someone as a fight leaves them: wounds and spending kept, and its own marks gone."""
    who = who.with_conditions(
        it for it in who.conditions if not (it.is_timed or it.holds or it.side)
    )
    if who.status in WITHDRAWN or who.ran:
        back = evolve(who, count=who.count + who.ran, standing=who.standing + who.ran)
        who = fight.system.settle(evolve(back, status=Status.OK))
    return crossing(who)


def crossing(who: Combatant) -> Combatant:
    """Without what means something only in the chapter that they are leaving."""
    conditions = (evolve(it, source=NOBODY, ends_with=NOBODY) for it in who.conditions)
    return evolve(cleared(who, Lasts.ROUND, Lasts.FIGHT), conditions=tuple(conditions))


def on_side(who: Combatant, side: str) -> Combatant:
    """With another side to call their own. A condition that overrules it still does."""
    return evolve(who, side=side, conditions=()).with_conditions(who.conditions)


def placed(who: Combatant, like: Combatant) -> Combatant:
    """Someone with what an encounter decides, such as their side, taken from another."""
    return on_side(evolve(who, **values(like, Lasts.ENCOUNTER)), like.home_side)


def why_away(who: Combatant) -> str:
    """Why they come to no fight, as the rest of a sentence that begins with their name."""
    if who.status is Status.OUT_OF_GAME:
        return who.is_now
    return " has retired" if who.retired else ""


def bring(draft: Draft, member: Combatant) -> Combatant:
    """Put a member into the fight. One who has left it comes back as they left."""
    if any(who.member == member.member for who in draft.fight):
        raise Refusal(f"{member.name} is here already. Name someone else.")
    if earlier := draft.fight.departed.get(member.id):
        known = evolve(leaving(draft.fight, earlier), member=member.member)
        member = placed(evolve(known, known_as=member.known_as), member)
    if why := why_away(member):
        draft.forbid(f"{member.name}{why}.", "Change that on the campaign's screen")
    if stranger := namesake(draft.fight, member.name):
        from_keys.make_way(draft, stranger)
    if member.due:  # counted from now
        member = evolve(member, arrives=member.arrives + max(0, draft.fight.round - 1))
    number, _ = draft.names().claim(member.name)
    return draft.put(evolve(member, id=number, absent=False, part_of=NOBODY))


def changed_sides(history: History) -> list[Combatant]:
    """Those who have come over to the party in this fight, and those of it who have turned."""
    fight = history.fight
    newcomers = (who for event in history.story for who in event.added)
    first = {who.id: who.home_side for who in (*history.opening, *newcomers)}
    for who in fight:  # a part may have changed sides in the step that split it off
        first[who.id] = first.get(who.part_of, first[who.id])
    teams = fight.teams
    # A hero who has turned is no guide to the party's side.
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
    """Someone who goes on with the party, on its side."""
    return on_side(evolve(on_own_side(who), companion=not who.player), side)


def out_of_party(who: Combatant) -> Combatant:
    """Someone who parts from the party, and stays on the side that they have gone over to."""
    recurs = who.in_the_cast and not who.member
    return evolve(on_own_side(who), side=who.side, player=False, companion=False, recurs=recurs)


def on_own_side(who: Combatant) -> Combatant:
    """Without any condition that makes them fight for another."""
    return who.with_conditions(it for it in who.conditions if not it.side)
