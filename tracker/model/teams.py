"""Teams: which sides fight together, which are neutral, and which is the players'."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from tracker.model.combatant import FOES, Combatant
from tracker.model.text import singulars

HEROES, NEUTRAL, ALONE = "heroes", "neutral", "alone"
# The key that carries a side's [sides] entry along with a combatant from another file.
FIGHTS_WITH = "fights_with"

# Side names that imply a role, in the singular. A side with any other name is a team of its own.
_ROLES = {
    **dict.fromkeys(("hero", "party", "player", "ally", "friend", "friendly"), HEROES),
    **dict.fromkeys(("foe", "enemy"), FOES),
    **dict.fromkeys(("neutral", "bystander", "civilian"), NEUTRAL),
}


def role_of_side(side: str) -> str:
    """Return HEROES, FOES or NEUTRAL if the side's name implies one of them, and otherwise ""."""
    return next((_ROLES[word] for word in singulars(side) if word in _ROLES), "")


def players_side(sides: Iterable[str]) -> str:
    """Return the most common of the players' sides. On a tie, a name like "allies" comes last."""
    counts = Counter(sides)

    def rank(side: str) -> tuple[int, bool, bool]:
        return counts[side], "hero" in singulars(side), not role_of_side(side)

    return max(counts, key=rank, default="")


class Teams:
    """Which team each side is in. A team has the name of the players' side, or its first side."""

    def __init__(self, sides: Sequence[str], players: str, stated: Mapping[str, str]) -> None:
        """`stated` is the file's [sides] table: a side, and another side, NEUTRAL or ALONE."""
        self._teams: dict[str, str] = {}
        for members in _merge_overlapping(_links(sides, players, stated)):
            named = [side for side in (players, *sides) if side in members]
            team = "" if _role_node(NEUTRAL) in members or not named else named[0]
            self._teams |= dict.fromkeys(named, team)
        fighting = [side for side in sides if self.team_of(side)]
        heroic = [side for side in fighting if role_of_side(side) == HEROES]
        self.has_party = bool(players)
        # Without any player, the forecast and tuning still need a team to give the chances for.
        self.players = players or next(iter(map(self.team_of, (*heroic, *fighting))), "")

    def team_of(self, side: str) -> str:
        """Return the name of the side's team, or "" for a neutral side."""
        return self._teams.get(side, side)

    def together(self, one: str, other: str) -> bool:
        return one == other or self.team_of(one) == self.team_of(other) != ""

    def hostile(self, one: str, other: str) -> bool:
        ours, theirs = self.team_of(one), self.team_of(other)
        return bool(ours and theirs and ours != theirs)

    def is_contender(self, who: Combatant) -> bool:
        """Return whether the other teams still have to beat this combatant."""
        return (who.fighting or who.due) and not who.hazard and bool(self.team_of(who.side))

    def is_enemy(self, target: Combatant, of: Combatant) -> bool:
        """Return whether `of` would attack `target` now, if the tracker played them."""
        return (
            self.hostile(target.side, of.side)
            and target.fighting
            and not (target.hazard or of.hazard)
        )


def _role_node(meaning: str) -> tuple[str]:
    """Return a value that links all sides with this role, and cannot equal any side's name."""
    return (meaning,)


def _links(sides: Sequence[str], players: str, stated: Mapping[str, str]) -> list[set[object]]:
    """Return sets of sides that must be in the same team. The sets may overlap."""
    every = dict.fromkeys([*sides, *stated, *(it for it in stated.values() if it != ALONE)])
    links: list[set[object]] = [{side} for side in every]
    links += [
        {side, _role_node(NEUTRAL) if other == NEUTRAL else other}
        for side, other in stated.items()
        if other != ALONE
    ]
    # Players who call themselves the foes still have the heroes against them.
    if players and role_of_side(players) != FOES:
        links.append({players, _role_node(HEROES)})
    for side in every:
        meant = role_of_side(side)
        if side not in stated and meant and (side, meant) != (players, NEUTRAL):
            links.append({side, _role_node(meant)})
        for one in singulars(side)[1:]:
            said = [stated[each] for each in (side, one) if each in stated]
            if one in every and not meant and len(said) < 2 and ALONE not in said:
                links.append({side, one})
    return links


def _merge_overlapping(links: Iterable[set[object]]) -> list[set[object]]:
    group_of: dict[object, set[object]] = {}
    for link in links:
        merged = link.union(*(group_of.get(member, ()) for member in link))
        group_of |= dict.fromkeys(merged, merged)
    return list({id(group): group for group in group_of.values()}.values())


@lru_cache(maxsize=64)  # sides seldom change, but each turn needs the teams
def _teams(
    sides: Sequence[str], players: Iterable[str], stated: Iterable[tuple[str, str]]
) -> Teams:
    return Teams(sides, players_side(players), dict(stated))


def teams_of(
    present: Iterable[Combatant], departed: Iterable[Combatant], stated: Mapping[str, str]
) -> Teams:
    sides, players = dict[str, None](), []
    for who in present:
        sides[who.side] = None
        for each in who.conditions:
            sides |= dict.fromkeys(filter(None, (each.side, each.home)))
        if who.player:
            players.append(who.home_side)
    # The allies of a party stay together, even once all its members have been removed.
    players = players or [who.home_side for who in departed if who.player]
    return _teams(tuple(sides), tuple(players), tuple(stated.items()))
