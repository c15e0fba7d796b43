"""The `sharp` tactic, which chooses targets, weapons, actions and defenses from the exact odds.

It works in any game. The odds are those between unhurt combatants, so that they can be cached. A
weapon is *costly* if it spends something that a rest does not restore, and otherwise *free*.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from attrs import evolve

from tracker.model.combatant import Combatant, Status
from tracker.model.command import NO_COMMAND
from tracker.model.draft import scratch_draft
from tracker.model.fight import Fight
from tracker.rules import odds, turns
from tracker.rules.attack import Odds, toughness
from tracker.rules.odds_cache import cached_attack_odds

GOOD_ENOUGH = 0.9  # a free weapon is preferred if it does this share of a costly one's damage
ACCEPTABLE_LOSS = 0.25  # the share of its hit points that a side will risk to save its resources
MIN_IMPROVEMENT = 1.05  # an unusual defense or extra action must be this much better
MAX_FOES_COMPARED = 6
ROUT_DISCOUNT = 0.5  # scales the effort against a group that will flee; found by trial
EPSILON = 1e-9


class _WeaponOption(NamedTuple):
    weapon: str
    odds: Odds
    loss: float  # in hit points, or in members of a group
    costly: bool  # it spends what a rest does not bring back
    attacker: Combatant  # attacker and target, after the attack's costs are paid
    target: Combatant


class SharpTactic:
    def __init__(self, fight: Fight, check_cancelled: Callable[[], None]) -> None:
        self._fight, self._system, self._check_cancelled = fight, fight.system, check_cancelled
        self._unhurt_copies: dict[int, Combatant] = {}
        self._everyone, self._teams = fight.contenders(), fight.teams
        # These depend only on the combatants' sheets, so identical combatants share the results.
        self._weapon_options = cache(self._find_weapon_options)
        self._foes = cache(self._find_foes)
        self._actions_and_defense = cache(self._find_actions_and_defense)
        self._threat = cache(self._find_threat)
        self._free_limit = cache(self._find_free_limit)
        self._toughness = cache(self._find_toughness)

    def _unhurt_copy(self, who: Combatant) -> Combatant:
        """Return the combatant unhurt and without conditions, as the key for the caches."""
        if who.id not in self._unhurt_copies:
            first = turns.reset_for_new_round(self._fight, self._fight.combatants.get(who.id, who))
            self._unhurt_copies[who.id] = evolve(
                first.as_attack_profile(), id=1, status=Status.OK, conditions=()
            )
        return self._unhurt_copies[who.id]

    def weapons(self, who: Combatant, target: Combatant, free_first: bool) -> list[str]:
        """Return the weapons to try, the best first. If `free_first`, free weapons come first."""
        options = self._weapon_options(self._unhurt_copy(who), self._unhurt_copy(target))
        return [it.weapon for it in (_free_first(options) if free_first else options)]

    def has_costly_weapon(self, who: Combatant) -> bool:
        sheet = self._unhurt_copy(who)
        return any(
            it.costly for foe in self._foes(sheet.side) for it in self._weapon_options(sheet, foe)
        )

    def effort(self, who: Combatant, target: Combatant) -> tuple[float, float]:
        """Return the attacks needed to drop the target, divided by the damage that it deals.

        The result is a fixed part, and a part for each point of the target's toughness.
        """
        options = self._weapon_options(self._unhurt_copy(who), self._unhurt_copy(target))
        loss = max(EPSILON, options[0].loss if options else 0)
        threat = max(self._threat(self._unhurt_copy(target)), 0.01)
        # A target that flees at some point does not have to be beaten all the way down.
        first = self._fight.combatants.get(target.id, target)
        spared = first.breaks_at if first.breaks_at < first.life else 0
        if target.count:
            share = ROUT_DISCOUNT * (1 - spared / first.life) if spared else 1
            return share / loss / threat, 0
        # On average, half of the final hit's damage is wasted.
        lands = max(EPSILON, 1 - options[0].odds.damage.get(0, 0) if options else 0)
        return (0.5 / lands - spared / loss) / threat, 1 / loss / threat

    def actions(self, who: Combatant) -> int:
        return self._actions_and_defense(self._unhurt_copy(who))[0]

    def defense(self, who: Combatant) -> int:
        return self._actions_and_defense(self._unhurt_copy(who))[1]

    def free_weapon_limit(self, who: Combatant, target: Combatant) -> float:
        """Return the target's toughness up to which a free weapon is good enough."""
        return self._free_limit(self._unhurt_copy(who), self._unhurt_copy(target))

    def can_win_cheaply(self, side: str, bodies: Mapping[int, Any], life: Mapping[int, Any]) -> Any:
        """Return whether a side can win with free weapons at an acceptable loss.

        `bodies` and `life` are by id, and their values may be numbers or numpy arrays.
        """
        allies = hit_points = enemy_damage = attacks_needed = 0.0
        for who in self._everyone:
            sheet, standing = self._unhurt_copy(who), bodies.get(who.id, 0)
            left = life.get(who.id, 0) * (standing > 0)
            if self._teams.together(who.side, side):
                allies = allies + standing
                hit_points = hit_points + left * self._toughness(sheet)
            else:
                enemy_damage = enemy_damage + standing * self._threat(sheet)
                attacks_needed = attacks_needed + left / self._free_loss(side, sheet)
        return enemy_damage * attacks_needed < ACCEPTABLE_LOSS * hit_points * allies

    def _free_loss(self, side: str, target: Combatant) -> float:
        team = (who for who in self._everyone if self._teams.together(who.side, side))
        ours = map(self._unhurt_copy, islice(team, MAX_FOES_COMPARED))
        best = [
            next((it.loss for it in self._weapon_options(who, target) if not it.costly), 0)
            for who in ours
        ]
        return max(EPSILON, math.fsum(best) / max(1, len(best)))

    def _find_toughness(self, sheet: Combatant) -> int:
        """Return how much damage takes away one point of `life`."""
        return toughness(self._fight, sheet) if sheet.count else 1

    def _find_foes(self, side: str) -> dict[Combatant, float]:
        """Return the sheets of a side's most numerous enemies, with weights that add up to 1."""
        bodies: dict[Combatant, int] = {}
        for who in self._everyone:
            if self._teams.hostile(who.side, side):
                bodies[self._unhurt_copy(who)] = (
                    bodies.get(self._unhurt_copy(who), 0) + who.members_up
                )
        most = sorted(bodies, key=lambda sheet: -bodies[sheet])[:MAX_FOES_COMPARED]
        # The square root makes a lone chief count for more than one of twenty mooks.
        weights = {sheet: math.sqrt(bodies[sheet]) for sheet in most}
        return {sheet: weight / math.fsum(weights.values()) for sheet, weight in weights.items()}

    def _find_weapon_options(
        self, who: Combatant, target: Combatant, defense: int = 0
    ) -> list[_WeaponOption]:
        """Return each weapon that the rules allow against the target, the best first."""
        found = []
        for weapon in self._system.weapons(who):
            self._check_cancelled()
            if blow := cached_attack_odds(self._fight, who, evolve(target, id=2), weapon, defense):
                loss = blow.odds.drop if target.count else blow.odds.mean_damage
                costly, after = self._has_spent(who, blow.attacker), evolve(blow.target, id=1)
                found.append(_WeaponOption(weapon, blow.odds, loss, costly, blow.attacker, after))
        return sorted(found, key=lambda it: (-round(it.loss, 9), it.costly))

    def _has_spent(self, before: Combatant, after: Combatant) -> bool:
        gauges = self._system.gauges
        if gauges(after) == gauges(before):
            return False
        draft = scratch_draft(self._fight)
        rested = (self._system.recover(draft, who, 0)[0] for who in (before, after))
        return gauges(next(rested)) != gauges(next(rested))

    def _best_damage(self, who: Combatant, target: Combatant, defense: int = 0) -> float:
        """Return the expected damage of an attack with the best weapon."""
        options = self._weapon_options(who, target, defense)
        return options[0].loss * self._toughness(target) if options else 0

    def _damage_dealt(self, who: Combatant) -> float:
        return math.fsum(
            share * self._best_damage(who, foe) for foe, share in self._foes(who.side).items()
        )

    def _damage_taken(self, who: Combatant, defense: int) -> float:
        foes = self._foes(who.side).items()
        return EPSILON + math.fsum(
            share * self._best_damage(foe, who, defense) for foe, share in foes
        )

    def _find_threat(self, who: Combatant) -> float:
        """Return the damage that one member deals in a round."""
        rolls = odds.chances_of_totals(self._system.initiative(self._fight.rules, who)).items()
        counts = self._system.turn_order.counts
        return self._damage_dealt(who) * math.fsum(
            chance * len(counts(who, roll)) for roll, chance in rolls
        )

    def _find_actions_and_defense(self, who: Combatant) -> tuple[int, int]:
        """Return the number of actions and the defense that deal the most per damage taken."""
        options = [NO_COMMAND, *self._system.defenses(who)]
        if not (foe := next(iter(self._foes(who.side)), None)):
            return 1, 0
        attack, defense, actions = next(iter(self._weapon_options(who, foe)), None), 0, 1
        if len(options) > 1:
            worth = [self._defense_worth(who, foe, each) for each in range(len(options))]
            if max(worth) > MIN_IMPROVEMENT * worth[0]:
                defense = worth.index(max(worth))
        if attack and not attack.costly and self._system.most_actions > 1:
            usual = self._damage_taken(who, defense)
            best = self._damage_dealt(who) / usual
            for count in range(2, self._system.most_actions + 1):
                busy = evolve(who, actions=count)
                # About half of the attacks on them come before they declare their actions.
                taken = (usual + self._damage_taken(busy, defense)) / 2
                ratio = count * self._damage_dealt(busy) / taken
                if ratio > MIN_IMPROVEMENT * best:
                    actions, best = count, ratio
        return actions, defense

    def _defense_worth(self, who: Combatant, foe: Combatant, defense: int) -> float:
        """Return damage dealt over damage taken with this defense.

        It allows for a defense that uses up something that the attack needs, and for the reverse.
        """
        blow = next(iter(self._weapon_options(foe, who, defense)), None)
        if not blow or (defense and self._has_spent(who, blow.target)):
            return 0
        attack = next(iter(self._weapon_options(who, foe)), None)
        attacked = attack.attacker if attack else who
        if not self._weapon_options(foe, attacked, defense):
            return 0
        dealt = self._damage_dealt(who) + self._damage_dealt(blow.target) + EPSILON
        return dealt / (self._damage_taken(who, defense) + self._damage_taken(attacked, defense))

    def _find_free_limit(self, who: Combatant, target: Combatant) -> float:
        options = self._weapon_options(who, target)
        if not options or not options[0].costly:
            return math.inf
        free, costly = _free_first(options)[0], options[0]
        if target.count:
            return math.inf if free.loss >= GOOD_ENOUGH * costly.loss else 0
        points = np.arange(1, 201)[:, None]

        def useful(it: _WeaponOption) -> Any:
            """Return the expected damage at each toughness, leaving out any excess."""
            return np.minimum(points, list(it.odds.damage)) @ list(it.odds.damage.values())

        falls_short = np.flatnonzero(useful(free) < GOOD_ENOUGH * useful(costly))
        return int(falls_short[0]) if falls_short.size else math.inf


def _free_first(options: Sequence[_WeaponOption]) -> list[_WeaponOption]:
    return sorted(options, key=lambda it: it.costly or not it.loss)
