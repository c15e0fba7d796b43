"""The `side` command, with which a whole side goes over to another team."""

from collections import Counter

from attrs import evolve

from tracker.commands import params
from tracker.model import armies
from tracker.model.combatant import Combatant
from tracker.model.command import Command
from tracker.model.draft import Draft, Secret, name_several
from tracker.model.fight import SIDE_PREFIX, Fight
from tracker.model.refusal import Refusal, match_name
from tracker.model.teams import ALONE, NEUTRAL, Teams
from tracker.model.text import singulars
from tracker.model.verb import FormState, Kind, Param, Verb


def _sides(fight: Fight) -> list[str]:
    """Return every side, the players' first."""
    sides, players = dict.fromkeys(who.home_side for who in fight), fight.teams.players
    return sorted(sides, key=lambda side: side != players)


def _is_the_players(fight: Fight, side: str) -> bool:
    return fight.teams.has_party and side == fight.teams.players


def _table_without(fight: Fight, side: str) -> dict[str, str]:
    """Return the [sides] table, in which those who followed this side stay where they are."""
    teams = fight.teams
    others = (it for it in fight.sides if it != side and side != NEUTRAL)
    followers = [it for it in others if fight.sides[it] == side]
    staying = [it for it in _sides(fight) if it != side and teams.together(it, side)]
    # "guard" and "guards" are one team with no line in the table, so the one that stays needs one.
    same_word = (it for it in staying if it in singulars(side) or side in singulars(it))
    followers += [it for it in same_word if it not in fight.sides and it != teams.players]
    leaders = [it for it in staying if it not in followers] or followers
    leader = next(iter(leaders), ALONE) if teams.team_of(side) else NEUTRAL
    return {**fight.sides, **{it: ALONE if it == leader else leader for it in followers}}


def leave_losses_with_old_team(draft: Draft, teams_before: Teams, was: Combatant) -> None:
    """Note whom a row's fallen had fought for, if it has just changed its team.

    Someone who is hidden or disguised is skipped, since the players' picture would give them away.
    """
    if not was.members_down or not draft.fight.round or was.unseen or was.alias:
        return
    who, teams = draft[was.id], draft.fight.teams
    present = dict.fromkeys(it.home_side for it in draft.fight)
    old_team = (it for it in present if teams_before.together(it, was.home_side))
    left = [it for it in old_team if not teams.together(it, who.home_side)]
    if left:
        side = was.home_side if was.home_side in left else left[0]
        losses = Counter(armies.losses_by_round(draft.fight, [was]))
        for _, round, fallen in was.fell_for:
            losses[round] -= fallen
        more = ((side, round, fallen) for round, fallen in losses.items() if round and fallen)
        draft.put(evolve(who, fell_for=(*was.fell_for, *more)))


def change_side(draft: Draft, command: Command) -> None:
    before = draft.fight
    side, other = (command.text(it).removeprefix(SIDE_PREFIX) for it in ("side", "with"))
    side = match_name(side, _sides(before), "side")
    if _is_the_players(before, side):
        raise Refusal(f"The players are on {side}. Name the side that joins or leaves them.")
    if not other:
        raise Refusal(f"`with` is missing. Write `with=` and a side, {NEUTRAL} or {ALONE}.")
    choices = dict.fromkeys(
        it for it in (*_sides(before), NEUTRAL, ALONE) if it != side or it == NEUTRAL
    )
    other = match_name(other, choices, "other side")
    draft.fight = evolve(before, sides=_table_without(before, side) | {side: other})
    state = {NEUTRAL: NEUTRAL, ALONE: "a team of its own"}.get(other, f"with {other}")
    if not before.round:
        draft.note(f"The side {side} is now {state}.")
        return
    members = [who for who in before if who.home_side == side]
    teams_before = before.teams
    for who in members if before.is_contested() else ():
        draft.put(evolve(who, went_over=True))
        leave_losses_with_old_team(draft, teams_before, who)
    names = name_several([who for who in members if who.members_up] or members)
    deed = " changed sides" if draft.fight.teams.team_of(side) else " stood aside"
    draft.say(
        *names, deed, Secret(f": {side} is now {state}"), ".", tone="warning", loud=f"{side}{deed}"
    )


def _movable_sides(form: FormState) -> list[str]:
    """Return the selected row's side first, then those that came last, and the neutral ones."""
    fight, picked, teams = form.fight, form.picked, form.fight.teams
    sides = [it for it in reversed(_sides(fight)) if not _is_the_players(fight, it)]
    return sorted(
        sides, key=lambda it: (not (picked and picked.home_side == it), not teams.team_of(it))
    )


def _other_sides(form: FormState) -> list[str]:
    """Return the sides that it could join, those of other teams first."""
    side, teams = str(form.values.get("side", "")), form.fight.teams
    others = (it for it in _sides(form.fight) if it != side and teams.team_of(it))
    return [*sorted(others, key=lambda it: teams.together(it, side)), NEUTRAL, ALONE]


VERB = Verb(
    "side",
    "A side goes over",
    "A whole side changes sides: it joins another, turns neutral, or fights alone",
    change_side,
    (
        params.choice("side", Kind.WORD, _movable_sides),
        Param("with", Kind.WORD, choices=_other_sides, offer=lambda form: _other_sides(form)[0]),
    ),
    in_builder=True,
    between_fights=False,
    memorable=True,
)
