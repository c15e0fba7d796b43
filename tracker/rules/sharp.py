"""The `sharp` tactic: choices made from the exact odds between fresh sheets, in any game."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from attrs import evolve

from tracker.model.combatant import Combatant, Status
from tracker.model.command import NO_COMMAND
from tracker.model.draft import scratch
from tracker.model.fight import Fight
from tracker.rules import odds, turns
from tracker.rules.attack import Odds, toughness
from tracker.rules.exchanges import exchange

WILL_DO = 0.9  # of a spell's damage, for a free weapon to be used in its place
MOP_UP = 0.25  # of a side's hit points: the most that its enemies may yet be expected to take
WORTH_A_CHANGE = 1.05
FOES_WEIGHED = 6
TO_ROUT = 0.5  # of the effort, as reckoned; found by trial on fights with a chief and his mooks
NEXT_TO_NOTHING = 1e-9


class _Try(NamedTuple):
    weapon: str
    odds: Odds
    loss: float  # in hit points, or in members of a group
    dear: bool  # it spends what a rest does not bring back
    attacker: Combatant  # both, once it is paid for
    target: Combatant


class Sharp:
    def __init__(self, fight: Fight, pulse: Callable[[], None]) -> None:
        self._fight, self._system, self._pulse = fight, fight.system, pulse
        self._sheets: dict[int, Combatant] = {}
        self._everyone, self._teams = fight.contenders(), fight.teams
        # Each depends on sheets alone, so that copies share the work.
        self._tries = cache(self._find_tries)
        self._foes = cache(self._find_foes)
        self._style = cache(self._find_style)
        self._threat = cache(self._find_threat)
        self._will_do = cache(self._find_will_do)
        self._toughness = cache(self._find_toughness)

    def _sheet(self, who: Combatant) -> Combatant:
        if who.id not in self._sheets:
            first = turns.refreshed(self._fight, self._fight.combatants.get(who.id, who))
            self._sheets[who.id] = evolve(first.as_sheet(), id=1, status=Status.OK, conditions=())
        return self._sheets[who.id]

    def weapons(self, who: Combatant, target: Combatant, saving: bool) -> list[str]:
        tries = self._tries(self._sheet(who), self._sheet(target))
        return [it.weapon for it in (_free_first(tries) if saving else tries)]

    def has_dear_weapon(self, who: Combatant) -> bool:
        sheet = self._sheet(who)
        return any(it.dear for foe in self._foes(sheet.side) for it in self._tries(sheet, foe))

    def effort(self, who: Combatant, target: Combatant) -> tuple[float, float]:
        """The attacks that it takes to drop one of them, over the harm that this prevents."""
        tries = self._tries(self._sheet(who), self._sheet(target))
        loss = max(NEXT_TO_NOTHING, tries[0].loss if tries else 0)
        threat = max(self._threat(self._sheet(target)), 0.01)
        # Whoever breaks need not be beaten to the end.
        first = self._fight.combatants.get(target.id, target)
        spared = first.breaks_at if first.breaks_at < first.life else 0
        if target.count:
            share = TO_ROUT * (1 - spared / first.life) if spared else 1
            return share / loss / threat, 0
        # Half of the last blow is wasted.
        lands = max(NEXT_TO_NOTHING, 1 - tries[0].odds.damage.get(0, 0) if tries else 0)
        return (0.5 / lands - spared / loss) / threat, 1 / loss / threat

    def actions(self, who: Combatant) -> int:
        return self._style(self._sheet(who))[0]

    def defense(self, who: Combatant) -> int:
        return self._style(self._sheet(who))[1]

    def will_do_up_to(self, who: Combatant, target: Combatant) -> float:
        """The toughness up to which a free weapon will do."""
        return self._will_do(self._sheet(who), self._sheet(target))

    def mops_up(self, side: str, bodies: Mapping[int, Any], life: Mapping[int, Any]) -> Any:
        """Whether free weapons would end it cheaply. The figures, by id, may be arrays."""
        hands = hit_points = harm = work = 0.0
        for who in self._everyone:
            sheet, standing = self._sheet(who), bodies.get(who.id, 0)
            left = life.get(who.id, 0) * (standing > 0)
            if self._teams.together(who.side, side):
                hands = hands + standing
                hit_points = hit_points + left * self._toughness(sheet)
            else:
                harm = harm + standing * self._threat(sheet)
                work = work + left / self._free_loss(side, sheet)
        return harm * work < MOP_UP * hit_points * hands

    def _free_loss(self, side: str, target: Combatant) -> float:
        team = (who for who in self._everyone if self._teams.together(who.side, side))
        ours = map(self._sheet, islice(team, FOES_WEIGHED))
        best = [
            next((it.loss for it in self._tries(who, target) if not it.dear), 0) for who in ours
        ]
        return max(NEXT_TO_NOTHING, math.fsum(best) / max(1, len(best)))

    def _find_toughness(self, sheet: Combatant) -> int:
        """Hit points for each point of life."""
        return toughness(self._fight, sheet) if sheet.count else 1

    def _find_foes(self, side: str) -> dict[Combatant, float]:
        """The most numerous, each with their share."""
        bodies: dict[Combatant, int] = {}
        for who in self._everyone:
            if self._teams.hostile(who.side, side):
                bodies[self._sheet(who)] = bodies.get(self._sheet(who), 0) + who.bodies
        most = sorted(bodies, key=lambda sheet: -bodies[sheet])[:FOES_WEIGHED]
        # One chief matters more than one of twenty mooks.
        weights = {sheet: math.sqrt(bodies[sheet]) for sheet in most}
        return {sheet: weight / math.fsum(weights.values()) for sheet, weight in weights.items()}

    def _find_tries(self, who: Combatant, target: Combatant, defense: int = 0) -> list[_Try]:
        """Each weapon that the rules allow, the best first."""
        found = []
        for weapon in self._system.weapons(who):
            self._pulse()
            if blow := exchange(self._fight, who, evolve(target, id=2), weapon, defense):
                loss = blow.odds.drop if target.count else blow.odds.mean_damage
                dear, after = self._has_spent(who, blow.attacker), evolve(blow.target, id=1)
                found.append(_Try(weapon, blow.odds, loss, dear, blow.attacker, after))
        return sorted(found, key=lambda it: (-round(it.loss, 9), it.dear))

    def _has_spent(self, before: Combatant, after: Combatant) -> bool:
        gauges = self._system.gauges
        if gauges(after) == gauges(before):
            return False
        draft = scratch(self._fight)
        rested = (self._system.recover(draft, who, 0)[0] for who in (before, after))
        return gauges(next(rested)) != gauges(next(rested))

    def _best(self, who: Combatant, target: Combatant, defense: int = 0) -> float:
        """The hit points that an attack can be expected to take."""
        tries = self._tries(who, target, defense) if defense else self._tries(who, target)
        return tries[0].loss * self._toughness(target) if tries else 0

    def _dealt(self, who: Combatant) -> float:
        return math.fsum(
            share * self._best(who, foe) for foe, share in self._foes(who.side).items()
        )

    def _taken(self, who: Combatant, defense: int) -> float:
        foes = self._foes(who.side).items()
        return NEXT_TO_NOTHING + math.fsum(
            share * self._best(foe, who, defense) for foe, share in foes
        )

    def _find_threat(self, who: Combatant) -> float:
        """The harm that one of them does in a round."""
        rolls = odds.spread(self._system.initiative(self._fight.rules, who)).items()
        counts = self._system.turn_order.counts
        return self._dealt(who) * math.fsum(
            chance * len(counts(who, roll)) for roll, chance in rolls
        )

    def _find_style(self, who: Combatant) -> tuple[int, int]:
        """The actions and the defense that deal the most for what they take."""
        options = [NO_COMMAND, *self._system.defenses(who)]
        if not (foe := next(iter(self._foes(who.side)), None)):
            return 1, 0
        attack, defense, actions = next(iter(self._tries(who, foe)), None), 0, 1
        if len(options) > 1:
            worth = [self._defense_worth(who, foe, each) for each in range(len(options))]
            if max(worth) > WORTH_A_CHANGE * worth[0]:
                defense = worth.index(max(worth))
        if attack and not attack.dear and self._system.most_actions > 1:
            usual = self._taken(who, defense)
            best = self._dealt(who) / usual
            for count in range(2, self._system.most_actions + 1):
                busy = evolve(who, actions=count)
                # About half of a round's blows come before they declare.
                ratio = count * self._dealt(busy) / ((usual + self._taken(busy, defense)) / 2)
                if ratio > WORTH_A_CHANGE * best:
                    actions, best = count, ratio
        return actions, defense

    def _defense_worth(self, who: Combatant, foe: Combatant, defense: int) -> float:
        """A defense may use up what an attack needs, and the other way about."""
        blow = next(iter(self._tries(foe, who, defense)), None)
        if not blow:
            return 0
        if defense and self._has_spent(who, blow.target):
            return 0
        attack = next(iter(self._tries(who, foe)), None)
        attacked = attack.attacker if attack else who
        if not self._tries(foe, attacked, defense):
            return 0
        dealt = self._dealt(who) + self._dealt(blow.target) + NEXT_TO_NOTHING
        return dealt / (self._taken(who, defense) + self._taken(attacked, defense))

    def _find_will_do(self, who: Combatant, target: Combatant) -> float:
        tries = self._tries(who, target)
        if not tries or not tries[0].dear:
            return math.inf
        free, dear = _free_first(tries)[0], tries[0]
        if target.count:
            return math.inf if free.loss >= WILL_DO * dear.loss else 0
        points = np.arange(1, 201)[:, None]

        def useful(it: _Try) -> Any:
            """Damage past the last hit point is wasted."""
            return np.minimum(points, list(it.odds.damage)) @ list(it.odds.damage.values())

        falls_short = np.flatnonzero(useful(free) < WILL_DO * useful(dear))
        return int(falls_short[0]) if falls_short.size else math.inf


def _free_first(tries: Sequence[_Try]) -> list[_Try]:
    return sorted(tries, key=lambda it: it.dear or not it.loss)
