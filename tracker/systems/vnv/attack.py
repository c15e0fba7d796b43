"""Actions in a fight: attacking, evading, and paying Power."""

from collections import defaultdict
from functools import cached_property
from itertools import accumulate
from math import fsum

from attrs import evolve, frozen

from tracker.commands import attacks, params
from tracker.model import limits
from tracker.model.combatant import UP
from tracker.model.command import Command
from tracker.model.dice.pool import Pool
from tracker.model.dice.rolls import Call
from tracker.model.draft import Secret, exact
from tracker.model.refusal import Refusal, pick
from tracker.model.text import keyword
from tracker.model.verb import Asking, Kind, Param, Verb
from tracker.rules import actions
from tracker.rules.attack import Aim, Attack, Blow, Odds, Spread
from tracker.systems.vnv import derived, wounds
from tracker.systems.vnv.character import NO_DEFENSE, Character, Rules, Scene, Weapon
from tracker.systems.vnv.wounds import D100, POWER_A_POINT, Body

D20 = Pool.of(1, 20)
POINTS_A_DIE = 2  # on the d20, for what is a die in other games


def hits(roll: int, needed: int) -> bool:
    return roll == 1 or (roll != D20.highest and roll <= needed)


def damage_taken(rolled: int, modifier: int, armor: int) -> int:
    return max(0, rolled + modifier - armor)


def base_to_hit(rules: Rules, weapon: Weapon, target: Character) -> tuple[int, str]:
    """The number, and where in the table it is from. The best defense counts."""
    if not (row := rules.to_hit.get(weapon.attack_type)):
        return weapon.to_hit, ""
    theirs = set(map(keyword, target.defenses))
    best = min(
        (name for name in row if keyword(name) in theirs), key=row.__getitem__, default=NO_DEFENSE
    )
    against = "no defense" if best == NO_DEFENSE else best
    return row[best], f" ({weapon.attack_type} against {against})"


def for_levels(rules: Rules, attacker: Character, target: Character) -> int:
    if not (attacker.level and target.level):
        return 0
    return int((attacker.level - target.level) / rules.levels_a_point)


def price(draft: Scene, who: Character, extra: int = 0) -> int:
    """The Power that an action costs. In a group, the first to act pays for everyone."""
    if who.count and who.acted % max(1, who.standing):
        return 0
    cost = draft.rules.action_cost + extra if who.has_acted else extra
    if cost > who.power:
        draft.forbid(
            f"That costs {cost} Power, and {who.name} has {who.power}.", "Do something cheaper"
        )
    return cost


def pay(draft: Scene, who: Character, cost: int) -> None:
    who = draft[who.id]
    draft.put(evolve(who, power=max(0, who.power - cost), has_acted=True))


@frozen
class Shot(Attack):
    aim: Aim[Character]
    body: Body
    arm: Weapon
    dice: Pool
    needed: int
    why: str
    modifier: int
    cost: int

    @property
    def attacker(self) -> Character:
        return self.aim.attacker

    @property
    def target(self) -> Character:
        return self.aim.target

    @property
    def effect(self) -> str:
        return super().effect or self.arm.effect

    @property
    def harmless(self) -> bool:
        return self.aim.harmless or (bool(self.arm.effect) and not self.dice.highest)

    @cached_property
    def calls(self) -> tuple[Call, ...]:
        to_hit = D20.because(f"needs {self.needed} or less: {self.why}")
        attacker, index = self.attacker, self.aim.index
        damage = Pool() if self.harmless else self.dice
        return (
            Call("roll", attacker, to_hit, "to hit", index, shared=True),
            Call("damage", attacker, damage, "damage", index, later=True, shared=True),
            *wounds.blow_calls(self.target, self.body, index),
        )[: 2 if self.harmless else 4]

    def commit(self, draft: Scene) -> str:
        pay(draft, self.attacker, self.cost)
        return f"costs {self.cost} Power" if self.cost else ""

    def resolve(self, draft: Scene) -> Blow:
        to_hit, damage, *_ = self.calls
        roll = draft.dice.roll(to_hit)
        working = [f"d20 {roll}"]
        if not hits(roll.total, self.needed):
            return Blow(False, 0, " · ".join(working))
        margin = self._margin(roll.total)
        if self.harmless:
            return Blow(True, 0, " · ".join(working), margin=margin)
        dice = draft.dice.roll(evolve(damage, context=f"The d20 shows {roll.total}: a hit."))
        taken = damage_taken(dice.total, self.modifier, self.target.armor)
        armor = f" − {self.target.armor} armor" if self.target.armor else ""
        working.append(f"damage {dice} {self.modifier:+}{armor} = {taken}")
        if self.aim.share(taken) != taken:
            working.append(f"half is {(taken := self.aim.share(taken))}")
        target, more, knockback = wounds.take_blow(
            draft, draft[self.target.id], self.body, taken, self.calls[2:]
        )
        draft.put(target)
        return Blow(True, taken, " · ".join([*working, *more]), knockback, margin=margin)

    def _margin(self, roll: int) -> int:
        """Rolling just what was needed is a margin of 1."""
        return max(1, self.needed - roll + 1)

    def odds(self, spread: Spread) -> Odds:
        to_hit = spread(self.calls[0])
        margins: dict[int, float] = defaultdict(float)
        for roll, chance in to_hit.items():
            if hits(roll, self.needed):
                margins[self._margin(roll)] += chance
        hit = fsum(margins.values())
        if self.harmless:
            return Odds(hit, {0: 1.0}, 0.0, margins)
        dice, roll_with, knockout = map(spread, self.calls[1:])
        damage: dict[int, float] = defaultdict(float, {0: 1 - hit})
        drop = 0.0
        at_most = list(accumulate(knockout.get(roll, 0.0) for roll in range(D100.highest + 1)))
        for rolled, chance in dice.items():
            taken = self.aim.share(damage_taken(rolled, self.modifier, self.target.armor))
            damage[taken] += hit * chance
            through = max(0, taken - self.target.extra_hp)
            after = self.body.struck(through, max(0, min(through, *roll_with)))
            lost = (
                self.body.hp - after.hp
                if wounds.may_knock_out(self.target, self.body, after)
                else 0
            )
            out_cold = at_most[min(lost, D100.highest)] if lost else 0.0
            if self.target.bodies:
                drop += hit * chance * (out_cold if after.hp else 1)
        return Odds(hit, damage, drop, margins)


def aim(draft: Scene, aim: Aim[Character]) -> Shot:
    attacker, target, options = aim.attacker, aim.target, aim.options
    weapon = next(
        each for each in derived.arsenal(draft.rules, attacker) if each.name == aim.weapon
    )
    sheet = derived.of(draft.rules, attacker)
    body = wounds.body_of(target, options.number("member", 1))
    evasion = body.power // POWER_A_POINT if target.evading and target.status in UP else 0
    base, source = base_to_hit(draft.rules, weapon, target)
    if options.has("to_hit"):
        base, source = options.number("to_hit"), ""
    modifiers = [
        (sheet["accuracy"], "Accuracy"),
        (
            for_levels(draft.rules, attacker, target),
            f"level {attacker.level} against {target.level}",
        ),
        (options.number("bonus") - options.number("penalty"), "GM"),
        *((each.dice, each.text) for each in attacker.conditions),
        (-evasion, "evasion"),
        (-POINTS_A_DIE if target.braced else 0, "braced"),
    ]
    why = " ".join(
        [f"base {base}{source}", *(f"{amount:+} {word}" for amount, word in modifiers if amount)]
    )
    return Shot(
        aim,
        body,
        weapon,
        derived.damage_dice(draft.rules, attacker, weapon),
        base + sum(amount for amount, _ in modifiers),
        why,
        sheet["damage_mod"],
        price(draft, attacker, weapon.cost),
    )


def evade(draft: Scene, command: Command) -> None:
    who = draft[command.who("name")]
    attacks.require_able(draft, who)
    cost, when = price(draft, who), actions.timing(draft.fight, who)
    pay(draft, who, cost)
    who = draft.put(evolve(draft[who.id], evading=True, acted=who.acted + who.bodies))
    working = f"Power {who.power} / {POWER_A_POINT}: −{who.power // POWER_A_POINT} to be hit"
    if cost:
        working += f" · costs {cost} Power"
    draft.say(who, " evaded", Secret(when), ".", working=working)


def spend(draft: Scene, command: Command) -> None:
    who, amount, what = draft[command.who("name")], command.number("n"), ""
    if command.has("on"):
        costs = {each.name: each.cost for each in who.powers}
        what = pick(command.text("on"), costs, f"power of {who.name}")
        amount = amount or costs[what]
    if not amount:
        raise Refusal("No cost is known for that. Give the amount, as in `spend Kestrel 6`.")
    if amount > who.power:
        draft.forbid(f"That costs {amount} Power, and {who.name} has {who.power}.", "Spend less")
    after = draft.put(evolve(who, power=max(0, who.power - amount)))
    used = Secret(f" on {what}") if what else ""
    draft.say(
        who,
        " spent ",
        exact(who, f"{amount} "),
        "Power",
        used,
        ".",
        exact(who, f" {after.power} left."),
    )


def _powers(asking: Asking) -> list[str]:
    who = asking.who("name")
    return [each.name for each in who.powers] if who else []


MODIFIERS = (evolve(params.BONUS, high=100), evolve(params.PENALTY, high=100))
OPTIONS = (
    *(Param(name, Kind.ROLL) for name in ("roll", "damage", "roll_with", "knockout")),
    *MODIFIERS,
    Param(
        "to_hit",
        Kind.NUMBER,
        "for this roll",
        label="Base to hit",
        low=-1_000,
        high=1_000,
        hotkeys="t",
        rare=True,
    ),
    Param(
        "member",
        Kind.NUMBER,
        "which of a group; the hurt come first",
        low=1,
        high=limits.GROUP,
        rare=True,
    ),
)

VERBS = (
    Verb(
        "evade",
        "Evade",
        "Spend an action to be harder to hit this turn",
        evade,
        (params.someone(acting=True),),
        fighting=True,
        key="E",
    ),
    Verb(
        "spend",
        "Pay Power",
        "For a power that is no attack",
        spend,
        (
            params.someone(),
            evolve(params.amount("empty: the power's own cost", low=1), required=False),
            Param("on", Kind.WORD, label="For", hotkeys="f", choices=_powers),
        ),
        key="p",
    ),
)
