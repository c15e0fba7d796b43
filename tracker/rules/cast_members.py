"""Moving a member of a campaign's cast into a fight, and out of it again."""

from collections.abc import Iterable

from attrs import evolve

from tracker.model.combatant import NOBODY, WITHDRAWN, Combatant, Status
from tracker.model.draft import Draft
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.lifetimes import Lasts, marked_values, with_fields_reset
from tracker.model.names import find_by_name
from tracker.model.refusal import Refusal
from tracker.model.text import series_name
from tracker.rules import from_keys

MEMBER_KEY = "member"  # in a table fetched by `join`, holds a whole combatant instead of keys


def by_member_id(combatants: Iterable[Combatant]) -> dict[str, Combatant]:
    return {who.member: who for who in combatants if who.member}


def after_fight(fight: Fight, who: Combatant) -> Combatant:
    """Return the combatant as they leave a fight.

    They keep their wounds and what they have spent. They lose temporary conditions, and whoever
    fled or surrendered is back.
    """
    who = who.with_conditions(
        it for it in who.conditions if not (it.is_timed or it.holds or it.side or it.cover)
    )
    if who.status in WITHDRAWN or who.ran:
        back = evolve(who, count=who.count + who.ran, standing=who.standing + who.ran)
        who = fight.system.settle(evolve(back, status=Status.OK))
    return for_next_chapter(who)


def for_next_chapter(who: Combatant) -> Combatant:
    """Return the combatant without the values that only mean something in the current chapter."""
    conditions = (evolve(it, source=NOBODY, ends_with=NOBODY) for it in who.conditions)
    return evolve(with_fields_reset(who, Lasts.ROUND, Lasts.FIGHT), conditions=tuple(conditions))


def with_home_side(who: Combatant, side: str) -> Combatant:
    """Return a copy whose own side is `side`. A condition that changes sides still applies."""
    return evolve(who, side=side, conditions=()).with_conditions(who.conditions)


def with_encounter_fields(who: Combatant, like: Combatant) -> Combatant:
    """Return the combatant with the encounter's fields, such as the side, copied from `like`."""
    return with_home_side(evolve(who, **marked_values(like, Lasts.ENCOUNTER)), like.home_side)


def reason_for_absence(who: Combatant) -> str:
    """Return why they cannot join any fight, as text to follow their name, or "" if they can."""
    if who.status is Status.OUT_OF_GAME:
        return who.status_phrase
    return " has retired" if who.retired else ""


def add_to_fight(draft: Draft, member: Combatant) -> Combatant:
    """Put a cast member into the fight. One who left it earlier comes back as they were then."""
    if any(who.member == member.member for who in draft.fight):
        raise Refusal(f"{member.name} is here already. Name someone else.")
    if earlier := draft.fight.departed.get(member.id):
        known = evolve(after_fight(draft.fight, earlier), member=member.member)
        member = with_encounter_fields(evolve(known, known_as=member.known_as), member)
    if why := reason_for_absence(member):
        draft.forbid(f"{member.name}{why}.", "Change that on the campaign's screen")
    if stranger := find_by_name(draft.fight, member.name):
        from_keys.rename_namesake(draft, stranger)
    if member.due:  # count the round of arrival from now
        member = evolve(member, arrives=member.arrives + max(0, draft.fight.round - 1))
    number, _ = draft.names().claim(member.name)
    return draft.put(evolve(member, id=number, absent=False, part_of=NOBODY))


def who_changed_sides(history: History) -> list[Combatant]:
    """Return the combatants who went over to the party in this fight, or who left its team."""
    fight = history.fight
    newcomers = (who for event in history.story for who in event.added)
    first = {who.id: who.home_side for who in (*history.opening, *newcomers)}
    for who in fight:  # a part may have changed sides in the step that split it off
        first[who.id] = first.get(who.part_of, first[who.id])
    teams = fight.teams
    # Take the party's side from the start of the fight, since a hero may have changed sides.
    begun = history.opening if any(who.player for who in history.opening) else fight
    ours = teams.team_of(from_keys.party_side(begun))
    return [
        who
        for who in fight
        if who.status is not Status.OUT_OF_GAME
        and (
            (teams.team_of(who.side) == ours) != (teams.team_of(first[who.id]) == ours)
            or (who.went_over and who.members_up)
        )
        and (teams.team_of(who.side) == ours) != who.with_the_party
    ]


def allies_left(fight: Fight) -> list[Combatant]:
    """Return those who fought beside the party and survived, and who are in no campaign's cast."""
    teams = fight.teams
    return [
        who
        for who in fight
        if teams.has_party
        and teams.together(who.side, teams.players)
        and not (who.in_the_cast or who.object or who.hazard or who.waiting or who.part_of)
        and who.status is not Status.OUT_OF_GAME
        and (who.standing or not who.count)
    ]


def kept_in_party(who: Combatant, side: str) -> Combatant:
    """Return a copy on the party's side, without any condition that changes sides.

    Anyone who is not a hero becomes a companion.
    """
    return with_home_side(evolve(without_side_conditions(who), companion=not who.player), side)


def out_of_party(who: Combatant) -> Combatant:
    """Return the combatant as no longer in the party, on the side that they now fight for."""
    recurs = who.in_the_cast and not who.member
    return evolve(
        without_side_conditions(who), side=who.side, player=False, companion=False, recurs=recurs
    )


def without_side_conditions(who: Combatant) -> Combatant:
    """Return the combatant without any condition that makes them fight for another side."""
    return who.with_conditions(it for it in who.conditions if not it.side)


def is_troop_of_party(who: Combatant) -> bool:
    """Return whether they come with the party, under a name that others could have too."""
    return who.companion and bool(who.count or series_name(who.name) != who.name)
