"""The choices that the tracker makes for a combatant, in quick-resolve and in the forecast."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from tracker.model.combatant import RANDOM, SHARP, TACTICS, Combatant
from tracker.model.draft import Draft
from tracker.model.fight import Fight
from tracker.model.refusal import match_name
from tracker.rules import assigned_targets, effects
from tracker.rules.attack import Attack, toughness
from tracker.rules.odds_cache import harmful_attack

if TYPE_CHECKING:
    from tracker.rules.sharp import SharpTactic

EVERYONE = ""
FRIEND_PENALTY = 1e6  # added to the effort, so that a friend is the last choice of target
HEADS_PER_ATTACK_DEALT = 4  # against 100 enemies, at most 25 attacks get their targets at once
TacticsBySide = Mapping[str, str]  # by side, or for EVERYONE; overrides the combatants' own tactics


def read(fight: Fight, texts: Iterable[str]) -> dict[str, str]:
    """Parse tactics. Each text is a tactic for everyone, or SIDE=TACTIC."""
    sides, chosen = dict.fromkeys(who.home_side for who in fight), {}
    for each in texts:
        side, _, tactic = each.rpartition("=")
        tactic = match_name(tactic, TACTICS, "tactic")
        chosen[match_name(side, sides, "side") if side else EVERYONE] = tactic
    return chosen


class Policy:
    """Chooses targets, weapons, actions and defenses by each combatant's tactic."""

    def __init__(
        self,
        fight: Fight,
        chosen: TacticsBySide | None = None,
        check_cancelled: Callable[[], None] = lambda: None,
    ) -> None:
        self._fight, self._chosen, self.check_cancelled = fight, chosen or {}, check_cancelled
        self.teams = fight.teams

    @cached_property
    def sharp(self) -> "SharpTactic":
        from tracker.rules.sharp import SharpTactic

        return SharpTactic(self._fight, self.check_cancelled)

    def tactic(self, who: Combatant) -> str:
        return self._chosen.get(who.home_side) or self._chosen.get(EVERYONE) or who.usual_tactic

    def _are_friends(self, who: Combatant, target: Combatant) -> bool:
        """Return whether the two are on one team, apart from conditions that change sides."""
        return self.teams.together(who.home_side, target.home_side)

    def _is_friend_who_will_return(self, who: Combatant, target: Combatant) -> bool:
        turning = [each for each in target.conditions if each.side]
        return (
            bool(turning) and all(it.is_timed for it in turning) and self._are_friends(who, target)
        )

    def effort(self, who: Combatant, target: Combatant) -> tuple[float, float]:
        """Return the score of a target as a fixed part, and a part for each point of toughness.

        The target with the lowest score is attacked.
        """
        if self.tactic(who) != SHARP:
            return 0, 1
        base, slope = self.sharp.effort(who, target)
        return base + FRIEND_PENALTY if self._are_friends(who, target) else base, slope

    def candidates(self, fight: Fight, who: Combatant) -> list[int]:
        """Return whom someone may attack: their `targets` while any stands, or else any enemy."""
        enemies = [it.id for it in fight if self.teams.is_enemy(it, who)]
        assigned = assigned_targets.standing(fight, self.teams, who) if enemies else []
        return [it.id for it in assigned] or enemies

    def deal(
        self, draft: Draft, who: Combatant, candidates: Sequence[int], most: int
    ) -> Iterable[tuple[int, int]]:
        """Choose the targets of up to `most` attacks. Return each with its number of attacks."""
        if self.tactic(who) != RANDOM:
            target = self._easiest(draft, who, candidates)
            return [(target.id, most if target.count or not candidates[1:] else 1)]
        if most > 1 and not candidates[1:]:
            return [(candidates[0], most)]
        heads = [draft[it].members_up for it in candidates]
        # The shares drift as members fall, so only a part of the attacks is dealt at once.
        if (attacks := min(most, sum(heads) // HEADS_PER_ATTACK_DEALT)) > len(candidates):
            from tracker.rules import volleys

            return zip(candidates, volleys.share_out(draft, attacks, heads), strict=True)
        return [(draft.dice.pick(candidates, heads), 1)]

    def _easiest(self, draft: Draft, who: Combatant, candidates: Sequence[int]) -> Combatant:
        def effort(target: Combatant) -> float:
            base, slope = self.effort(who, target)
            return base + slope * toughness(draft.fight, target) if slope else base

        return min((draft[each] for each in candidates), key=effort)

    def actions(self, who: Combatant) -> int:
        """Return how many actions the combatant declares as their turn begins."""
        free = self.tactic(who) == SHARP and who.actions == 1 and not who.count
        return self.sharp.actions(who) if free else who.actions

    def saves_resources(self, who: Combatant) -> bool:
        """Return whether the combatant is `sharp` and has a costly weapon to use sparingly."""
        return self.tactic(who) == SHARP and self.sharp.has_costly_weapon(who)

    def choices(self, who: Combatant, target: Combatant, free_first: bool = False) -> "Choices":
        """Return the weapons and the defense to try. If `free_first`, free weapons come first."""
        weapons = effects.usable_weapons(self._fight, who)
        if self.tactic(who) == SHARP and self._is_friend_who_will_return(who, target):
            weapons = []
        elif self.tactic(who) == SHARP:
            free_first = free_first or self._are_friends(who, target)
            weapons = [
                each for each in self.sharp.weapons(who, target, free_first) if each in weapons
            ]
        defense = self.sharp.defense(target) if self.tactic(target) == SHARP else 0
        return Choices(tuple(weapons), defense)


class Choices(NamedTuple):
    weapons: tuple[str, ...]  # the best first
    defense: int  # a position in the game's `defenses`, from 1, or 0 for the usual defense

    def in_order(self) -> Iterator[tuple[str, int]]:
        """Return each pair of weapon and defense to try. The first that the rules allow is used."""
        return product(self.weapons, dict.fromkeys([self.defense, 0]))

    def attack(self, draft: Draft, who: Combatant, target: Combatant) -> Attack | None:
        plans = (harmful_attack(draft, who, target, *each) for each in self.in_order())
        return next(filter(None, plans), None)
