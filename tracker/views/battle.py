"""Counts each team's strength and losses, for the picture of a battle."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from tracker.model import armies
from tracker.model.combatant import Combatant
from tracker.model.fight import Fight
from tracker.views.players.model import Army, Badge, Row

MAX_ROUNDS = 12  # the latest rounds whose losses are kept


def inputs(fight: Fight, who: Combatant) -> object:
    """Return all that the armies' figures depend on, of one combatant."""
    numbers = armies.heads(who), who.members_up, who.members_down, armies.down_before(fight, who)
    return numbers, who.losses, who.fell_for, who.side, who.home_side, who.waiting


def count(
    fight: Fight,
    members: Sequence[Combatant],
    name: str,
    badge: Badge,
    turncoats: Iterable[Combatant],
) -> Army:
    """Add up these rows as one army. A turncoat's earlier losses count for its old army."""
    by_round = Counter(armies.losses_by_round(fight, members))
    standing = sum(who.members_up for who in members)
    everyone = sum(map(armies.heads, members))
    fled = everyone - standing - by_round.total()
    sides, ids = {who.home_side for who in members}, {who.id for who in members}
    for who in turncoats:
        for side, round, fallen in who.fell_for:
            moved = (fallen if side in sides else 0) - (fallen if who.id in ids else 0)
            by_round[round] += moved
            everyone += moved
    rounds = range(max(1, fight.round + 1 - MAX_ROUNDS), fight.round + 1)
    size = max(standing + fled, everyone - sum(armies.down_before(fight, it) for it in members))
    return Army(name, badge, standing, fled, size, tuple(by_round[it] for it in rounds))


def of_fight(fight: Fight, badges: Mapping[str, Badge]) -> tuple[Army, ...]:
    """Return the armies as the GM knows them."""
    return _count_all(fight, armies.armies(fight), lambda who: (who.side, badges[who.side]))


def of_rows(fight: Fight, rows: Mapping[int, Row]) -> tuple[Army, ...]:
    """Return the armies that these rows add up to. A side whose name is hidden stands apart."""
    team_of = fight.teams.team_of
    # The leading space keeps a disguised side from matching the name of any real team.
    teams = {
        who: team_of(row.side) if row.side == fight[who].side else f" {row.side}"
        for who, row in rows.items()
    }
    found = armies.armies(fight, teams)
    return _count_all(fight, found, lambda who: (rows[who.id].side, rows[who.id].badge))


def _count_all(
    fight: Fight,
    teams: Sequence[Sequence[Combatant]],
    side_of: Callable[[Combatant], tuple[str, Badge]],
) -> tuple[Army, ...]:
    found, turncoats = [], [who for members in teams for who in members if who.fell_for]
    for members in teams:
        sides = dict(map(side_of, sorted(members, key=lambda who: not who.player)))
        name, badge = ", ".join(sides), next(iter(sides.values()))
        found.append(count(fight, members, name, badge, turncoats))
    return tuple(found)
