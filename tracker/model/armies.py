"""Counting heads: the groups and series of a fight, and whether it is a battle."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from tracker.model.combatant import Combatant
from tracker.model.fight import Fight
from tracker.model.text import series_name

ARMY = 10  # a fight is a battle if two teams have at least so many heads
MIN_COPIES = 3  # from this many, numbered copies share a row or a log line


def heads(who: Combatant) -> int:
    """Return how many fighters a row began with: 0 for an object, a hazard or someone away."""
    return 0 if who.object or who.hazard or who.away else (who.count or 1) + who.ran


def down_before(fight: Fight, who: Combatant) -> int:
    """Return how many of a row were down already when they came to this fight."""
    if fight.round:
        return sum(fallen for round, fallen in who.losses if not round)
    return 0 if who.taken else who.members_down


def losses_by_round(fight: Fight, members: Iterable[Combatant]) -> dict[int, int]:
    """Return how many fell in each round. A negative loss means that more got up than fell."""
    found = Counter[int]()
    for who in members:
        for round, fallen in (*who.losses, (fight.round, who.new_losses)):
            found[round] += fallen
    return {round: fallen for round, fallen in found.items() if fallen}


def armies(fight: Fight, teams_by_id: Mapping[int, str] | None = None) -> list[list[Combatant]]:
    """Return the rows of each team, the players' first, or nothing unless the fight is a battle.

    With `teams_by_id`, only those combatants count, and for those teams.
    """
    teams, found = fight.teams, defaultdict[str, list[Combatant]](list)
    for who in fight:
        team = teams.team_of(who.side) if teams_by_id is None else teams_by_id.get(who.id)
        if team and heads(who) and not who.waiting:
            found[team].append(who)
    if sum(sum(map(heads, rows)) >= ARMY for rows in found.values()) < 2:
        return []
    return [found[team] for team in sorted(found, key=lambda team: team != teams.players)]


def troops(fight: Fight) -> dict[str, list[Combatant]]:
    """Return each group with its parts, and each series of numbered copies, by name."""
    found, teams = defaultdict[str, list[Combatant]](list), fight.teams
    for who in fight:
        whole = fight.combatants.get(who.part_of, who)
        if heads(who) and teams.team_of(who.side) and (who.count or not who.player):
            found[whole.name if who.count else series_name(who.name)].append(who)
    return {
        name: rows for name, rows in found.items() if rows[0].count or rows[0].copies or rows[1:]
    }


def by_series(combatants: Iterable[Combatant]) -> list[list[Combatant]]:
    """Return the combatants as the log tells of them: numbered copies together, others alone.

    Copies go by what the players know, so that one line never shows who is like whom.
    """
    series, found = defaultdict[object, list[Combatant]](list), []
    for who in combatants:
        alike = series_name(who.public_name), who.home_side, who.unseen
        series[who.id if who.player or who.count else alike].append(who)
    for copies in series.values():
        found += [copies] if len(copies) >= MIN_COPIES else [[who] for who in copies]
    return found
