"""Counts each team's strength and losses, for the picture of a battle."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from tracker.model import armies
from tracker.model.combatant import Combatant
from tracker.model.fight import Fight
from tracker.views.players.model import Army, Badge, Row

MAX_ROUNDS = 12  # the latest rounds whose losses are kept


def count(fight: Fight, members: Sequence[Combatant], name: str, badge: Badge) -> Army:
    by_round = Counter[int]()
    for who in members:
        for round, fallen in (*who.losses, (fight.round, who.new_losses)):
            by_round[round] += fallen
    standing = sum(who.members_up for who in members)
    everyone = sum(map(armies.heads, members))
    fled = everyone - standing - by_round.total()
    rounds = range(max(1, fight.round + 1 - MAX_ROUNDS), fight.round + 1)
    size = max(standing + fled, everyone - by_round[0])
    return Army(name, badge, standing, fled, size, tuple(by_round[it] for it in rounds))


def of_fight(fight: Fight, badges: Mapping[str, Badge]) -> tuple[Army, ...]:
    """Return the armies as the GM knows them."""
    return _armies(fight, {who.id: (who.side, badges[who.side]) for who in fight})


def of_rows(fight: Fight, rows: Iterable[Row]) -> tuple[Army, ...]:
    """Return the armies that these rows add up to. Nobody else is counted."""
    return _armies(fight, {row.key: (row.side, row.badge) for row in rows})


def _armies(fight: Fight, sides: Mapping[int, tuple[str, Badge]]) -> tuple[Army, ...]:
    found = []
    for members in armies.armies(fight, (who for who in fight if who.id in sides)):
        names = dict(sides[who.id] for who in sorted(members, key=lambda who: not who.player))
        found.append(count(fight, members, ", ".join(names), next(iter(names.values()))))
    return tuple(found)
