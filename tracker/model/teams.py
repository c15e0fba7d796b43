"""Teams: which sides fight together, which are neutral, and which is the players'."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from tracker.model.combatant import FOES, Combatant
from tracker.model.text import singulars

HEROES, NEUTRAL, ALONE = "heroes", "neutral", "alone"
FIGHTS_WITH = "fights_with"  # on a table from another file: what its [sides] says of the side

# What a side's name says of it, in the singular. Any other name is a team of its own.
_MEANINGS = {
    **dict.fromkeys(("hero", "party", "player", "ally", "friend", "friendly"), HEROES),
    **dict.fromkeys(("foe", "enemy"), FOES),
    **dict.fromkeys(("neutral", "bystander", "civilian"), NEUTRAL),
}


def meaning(side: str) -> str:
    """HEROES, FOES or NEUTRAL, if the name says so."""
    return next((_MEANINGS[word] for word in singulars(side) if word in _MEANINGS), "")


def players_side(sides: Iterable[str]) -> str:
    """Given each player's side, the one that most are on. Allies are the last choice on a tie."""
    counts = Counter(sides)

    def rank(side: str) -> tuple[int, bool, bool]:
        return counts[side], "hero" in singulars(side), not meaning(side)

    return max(counts, key=rank, default="")


class Teams:
    """A team is known by the players' side if it has that, and otherwise by its first side."""

    def __init__(
        self, sides: tuple[str, ...], players: str, stated: tuple[tuple[str, str], ...]
    ) -> None:
        """`stated` says of some sides whom they fight with, or that they are NEUTRAL or ALONE."""
        self._teams: dict[str, str] = {}
        for members in _connected(_links(sides, players, dict(stated))):
            named = [side for side in (players, *sides) if side in members]
            team = "" if _word(NEUTRAL) in members or not named else named[0]
            self._teams |= dict.fromkeys(named, team)
        fighting = [side for side in sides if self.of(side)]
        heroic = [side for side in fighting if meaning(side) == HEROES]
        self.has_party = bool(players)
        # With no player, the forecast and tuning still need a side to speak for.
        self.players = players or next(iter(map(self.of, (*heroic, *fighting))), "")

    def of(self, side: str) -> str:
        """The team that a side is in. It is empty for a neutral side."""
        return self._teams.get(side, side)

    def together(self, one: str, other: str) -> bool:
        return one == other or self.of(one) == self.of(other) != ""

    def hostile(self, one: str, other: str) -> bool:
        ours, theirs = self.of(one), self.of(other)
        return bool(ours and theirs and ours != theirs)

    def contends(self, who: Combatant) -> bool:
        """Whether the other teams have yet to beat them."""
        return (who.fighting or who.due) and not who.hazard and bool(self.of(who.side))

    def is_enemy(self, target: Combatant, of: Combatant) -> bool:
        """Whether the tracker would have someone attack a target now."""
        return (
            self.hostile(target.side, of.side)
            and target.fighting
            and not (target.hazard or of.hazard)
        )


def _word(meaning: str) -> tuple[str]:
    """Stands for all the names with one meaning. It is no side, not even one with that name."""
    return (meaning,)


def _links(sides: tuple[str, ...], players: str, stated: Mapping[str, str]) -> list[set[object]]:
    """Sets of sides that are in one team."""
    every = dict.fromkeys([*sides, *stated, *(it for it in stated.values() if it != ALONE)])
    links: list[set[object]] = [{side} for side in every]
    links += [{side, other} for side, other in stated.items() if other != ALONE]
    # Players who call themselves the foes still have the heroes against them.
    if players and meaning(players) != FOES:
        links.append({players, _word(HEROES)})
    for side in every:
        meant = meaning(side)
        if side not in stated and meant and (side, meant) != (players, NEUTRAL):
            links.append({side, _word(meant)})
        for one in singulars(side)[1:]:
            said = [stated[each] for each in (side, one) if each in stated]
            if one in every and not meant and len(said) < 2 and ALONE not in said:
                links.append({side, one})
    return links


def _connected(links: Iterable[set[object]]) -> list[set[object]]:
    """The sets, with any that overlap made one."""
    group_of: dict[object, set[object]] = {}
    for link in links:
        merged = link.union(*(group_of.get(member, ()) for member in link))
        group_of |= dict.fromkeys(merged, merged)
    return list({id(group): group for group in group_of.values()}.values())


_teams = lru_cache(maxsize=64)(Teams)  # sides change seldom, and every turn asks


def teams_of(
    present: Iterable[Combatant], departed: Iterable[Combatant], stated: Mapping[str, str]
) -> Teams:
    sides, players = dict[str, None](), []
    for who in present:
        sides[who.side] = None
        if who.conditions:
            sides |= dict.fromkeys(
                side for it in who.conditions for side in (it.side, it.home) if side
            )
        if who.player:
            players.append(who.home_side)
    # The allies of a party stay together, even once all its members have been removed.
    players = players or [who.home_side for who in departed if who.player]
    return _teams(tuple(sides), _players_side(tuple(players)), tuple(stated.items()))


_players_side = lru_cache(maxsize=64)(players_side)
