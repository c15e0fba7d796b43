"""An attack: the d20 against the number needed, the damage, and the Power that it costs."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from itertools import accumulate
from math import fsum

from attrs import evolve, frozen

from tracker.api import Aim, Attack, Blow, Call, Odds, Pool
from tracker.api.dice import Spread
from tracker.api.text import normalize_keyword

from . import derived, wounds
from .character import NO_DEFENSE, Character, Draft, Rules, Weapon
from .wounds import D100, POWER_PER_POINT, Body

D20 = Pool.of(1, 20)
POINTS_PER_DIE = 2  # what another game's bonus or penalty die is worth on the d20


def hits(roll: int, needed: int) -> bool:
    """A 1 always hits and a 20 always misses. Otherwise, roll the number needed or less."""
    return roll == 1 or (roll != D20.highest and roll <= needed)


def damage_taken(rolled: int, modifier: int, armor: int) -> int:
    return max(0, rolled + modifier - armor)


def base_to_hit(rules: Rules, weapon: Weapon, target: Character) -> tuple[int, str]:
    """Return the table's number against the target's best defense, and words for the log."""
    if not (row := rules.to_hit.get(weapon.attack_type)):
        return weapon.to_hit, ""
    defenses = set(map(normalize_keyword, target.defenses))
    columns = (name for name in row if normalize_keyword(name) in defenses)
    best = min(columns, key=row.__getitem__, default=NO_DEFENSE)
    against = "no defense" if best == NO_DEFENSE else best
    return row[best], f" ({weapon.attack_type} against {against})"


def level_modifier(rules: Rules, attacker: Character, target: Character) -> int:
    if not (attacker.level and target.level):
        return 0
    return int((attacker.level - target.level) / rules.levels_a_point)


def action_cost(draft: Draft, who: Character, extra: int = 0) -> int:
    """Return the Power that an action costs. In a group, the first to act pays for everyone."""
    if who.count and who.acted % max(1, who.members_in_reach):
        return 0
    cost = draft.rules.action_cost + extra if who.has_acted else extra
    require_power(draft, who, cost, "Do something cheaper")
    return cost


def require_power(draft: Draft, who: Character, cost: int, advice: str) -> None:
    if cost > who.power:
        draft.forbid(f"That costs {cost} Power, and {who.name} has {who.power}.", advice)


def pay_for_action(draft: Draft, who: Character, cost: int) -> Character:
    who = draft[who.id]
    return draft.put(evolve(who, power=max(0, who.power - cost), has_acted=True))


@frozen
class RollToHit(Attack):
    aim: Aim[Character]
    body: Body  # the target, or the member of a group who is attacked
    weapon: Weapon
    damage_dice: Pool
    damage_modifier: int
    needed: int
    why_needed: str
    cost: int

    @property
    def effect(self) -> str:
        return super().effect or self.weapon.effect

    @property
    def harmless(self) -> bool:
        return self.aim.harmless or (bool(self.weapon.effect) and not self.damage_dice.highest)

    @property
    def is_repeatable(self) -> bool:
        """An evading member's chance to be hit depends on their Power, which a drain changes."""
        return not (self.aim.target.evading or self.weapon.drains or self.aim.options.has("member"))

    @cached_property
    def calls(self) -> tuple[Call, ...]:
        attacker, index = self.aim.attacker, self.aim.index
        to_hit = D20.because(f"needs {self.needed} or less: {self.why_needed}")
        damage = Pool() if self.harmless else self.damage_dice
        is_blow = not self.harmless and not self.weapon.drains
        return (
            Call("roll", attacker, to_hit, "to hit", index, shared=True),
            Call("damage", attacker, damage, "damage", index, later=True, shared=True),
            *(wounds.blow_calls(self.aim.target, self.body, index) if is_blow else ()),
        )

    def commit(self, draft: Draft) -> str:
        pay_for_action(draft, self.aim.attacker, self.cost)
        return f"costs {self.cost} Power" if self.cost else ""

    def resolve(self, draft: Draft) -> Blow:
        to_hit, damage, *blow_calls = self.calls
        target, roll = draft[self.aim.target.id], draft.dice.roll(to_hit)
        working = [f"d20 {roll}"]
        if not hits(roll.total, self.needed):
            return Blow(False, 0, " · ".join(working))
        margin = self._margin(roll.total)
        if self.harmless:
            return Blow(True, 0, " · ".join(working), margin=margin)
        asked = f"the total of {damage.pool}" if damage.pool.plus else "the dice alone"
        context = f"A hit. Type {asked}: the tracker adds {self.damage_modifier:+} to that."
        dice = draft.dice.roll(evolve(damage, context=context))
        whole = damage_taken(dice.total, self.damage_modifier, target.armor)
        armor = f" − {target.armor} armor" if target.armor else ""
        working.append(f"damage {dice} {self.damage_modifier:+}{armor} = {whole}")
        if (taken := self.aim.share(whole)) != whole:
            working.append(f"half is {taken}")
        if self.weapon.drains:
            target, loss = wounds.drain(target, self.body, taken)
            draft.put(target)
            return Blow(True, taken, " · ".join([*working, loss]), margin=margin)
        target, more, knockback = wounds.take_blow(draft, target, self.body, taken, blow_calls)
        draft.put(target)
        return Blow(True, taken, " · ".join([*working, *more]), knockback, margin=margin)

    def _margin(self, roll: int) -> int:
        """Rolling exactly the number needed is a margin of 1."""
        return max(1, self.needed - roll + 1)

    def odds(self, spread: Spread) -> Odds:
        margins: dict[int, float] = defaultdict(float)
        for roll, chance in spread(self.calls[0]).items():
            if hits(roll, self.needed):
                margins[self._margin(roll)] += chance
        target, hit = self.aim.target, fsum(margins.values())
        if self.harmless:
            return Odds(hit, {0: 1.0}, 0.0, margins)
        damage: dict[int, float] = defaultdict(float, {0: 1 - hit})
        for rolled, chance in spread(self.calls[1]).items():
            taken = self.aim.share(damage_taken(rolled, self.damage_modifier, target.armor))
            damage[taken] += hit * chance
        can_fall = target.members_up and not self.weapon.drains
        return Odds(hit, damage, self._chance_to_drop(damage, spread) if can_fall else 0.0, margins)

    def _chance_to_drop(self, damage: Mapping[int, float], spread: Spread) -> float:
        target, drop = self.aim.target, 0.0
        roll_with, knockout = map(spread, self.calls[2:])
        at_most = list(accumulate(knockout.get(roll, 0.0) for roll in range(D100.highest + 1)))
        for taken, chance in damage.items():
            through = max(0, taken - target.extra_hp)
            after = self.body.after_damage(through, max(0, min(through, *roll_with)))
            knocked_out = 0.0
            if wounds.may_knock_out(target, self.body, after):
                knocked_out = at_most[min(self.body.hp - after.hp, D100.highest)]
            drop += chance * (knocked_out if after.hp else 1)
        return drop


def aim(draft: Draft, aim: Aim[Character]) -> RollToHit:
    rules, attacker, target, options = draft.rules, aim.attacker, aim.target, aim.options
    weapon = next(each for each in derived.all_weapons(rules, attacker) if each.name == aim.weapon)
    sheet = derived.work_out(rules, attacker)
    body = wounds.body_of(target, options.number("member", 1))
    evasion = body.power // POWER_PER_POINT if target.evading and target.status.is_up else 0
    base, source = base_to_hit(rules, weapon, target)
    if options.has("to_hit"):
        base, source = options.number("to_hit"), ""
    modifiers = [
        (sheet["accuracy"], "Accuracy"),
        (weapon.bonus, weapon.name),
        (level_modifier(rules, attacker, target), f"level {attacker.level} against {target.level}"),
        (options.number("bonus") - options.number("penalty"), "GM"),
        *((each.dice, each.text) for each in attacker.conditions),
        (-evasion, "evasion"),
        (-POINTS_PER_DIE * target.cover, "cover"),
        (-POINTS_PER_DIE if target.braced else 0, "braced"),
    ]
    needed = base + sum(amount for amount, _ in modifiers)
    why = f"base {base}{source}" + "".join(f" {n:+} {word}" for n, word in modifiers if n)
    dice = derived.damage_dice(rules, attacker, weapon)
    cost = action_cost(draft, attacker, weapon.cost)
    return RollToHit(aim, body, weapon, dice, sheet["damage_mod"], needed, why, cost)
