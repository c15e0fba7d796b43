"""Actions in a fight: attacking, evading, and checks."""

from collections import defaultdict
from functools import cached_property
from itertools import accumulate

from attrs import evolve, frozen

from tracker.core import limits
from tracker.core.dice.pool import Pool
from tracker.core.dice.rolls import Call
from tracker.core.fight.combatant import UP
from tracker.core.fight.command import Command
from tracker.core.fight.draft import Secret
from tracker.core.language.verb import Kind, Param, Verb
from tracker.core.refusal import Refusal, pick
from tracker.core.rules.attack import Aim, Attack, Blow, Odds, Spread
from tracker.core.verbs import attacks, params
from tracker.systems.vnv import derived, wounds
from tracker.systems.vnv.character import Character, Scene, Weapon
from tracker.systems.vnv.reading import ALIGNMENTS
from tracker.systems.vnv.wounds import D100, Body

D20 = Pool.of(1, 20)
POWER_A_POINT = 10  # of evasion, and of rolling with a blow
POINTS_A_DIE = 2  # on the d20, for what is a die in other games
CHECKS = ("hidden", "danger", "reaction")


def hits(roll: int, needed: int) -> bool:
    return roll == 1 or (roll != D20.highest and roll <= needed)


def damage_taken(rolled: int, modifier: int, armor: int) -> int:
    return max(0, rolled + modifier - armor)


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
    needed: int
    why: str
    modifier: int
    basic_hits: int
    cost: int

    @property
    def attacker(self) -> Character:
        return self.aim.attacker

    @property
    def target(self) -> Character:
        return self.aim.target

    @property
    def most_rolled_with(self) -> int:
        if self.target.object or not self.body.conscious:
            return 0
        return self.body.power // POWER_A_POINT

    @cached_property
    def calls(self) -> tuple[Call, Call, Call, Call]:
        to_hit = D20.because(f"needs {self.needed} or less: {self.why}")
        allowance, index = Pool(plus=self.most_rolled_with), self.aim.index
        attacker, damage = self.attacker, self.arm.damage
        return (
            Call("roll", attacker, to_hit, "to hit", index, shared=True),
            Call("damage", attacker, damage, "damage", index, later=True, shared=True),
            Call("roll_with", self.target, allowance, "rolls with", index, later=True, choice=True),
            Call("knockout", None, D100, "knockout", index, later=True),
        )

    def commit(self, draft: Scene) -> str:
        pay(draft, self.attacker, self.cost)
        return f"costs {self.cost} Power" if self.cost else ""

    def resolve(self, draft: Scene) -> Blow:
        to_hit, damage, _, knockout = self.calls
        roll = draft.dice.roll(to_hit)
        working = [f"d20 {roll}"]
        if not hits(roll.total, self.needed):
            return Blow(False, 0, " · ".join(working))
        margin = self._margin(roll.total)
        if self.aim.harmless:
            return Blow(True, 0, " · ".join(working), margin=margin)
        dice = draft.dice.roll(evolve(damage, context=f"The d20 shows {roll.total}: a hit."))
        taken = damage_taken(dice.total, self.modifier, self.target.armor)
        armor = f" − {self.target.armor} armor" if self.target.armor else ""
        working.append(f"damage {dice} {self.modifier:+}{armor} = {taken}")
        if self.aim.share(taken) != taken:
            working.append(f"half is {(taken := self.aim.share(taken))}")
        target, through = draft[self.target.id].shielded(taken)
        rolled_with = self._rolled_with(draft, through)
        after = self.body.struck(through, rolled_with)
        lost = self.body.hp - after.hp
        if rolled_with:
            working.append(f"rolls with {rolled_with}")
        if explained := wounds.explain(self.body, after, bool(self.target.count)):
            working.append(explained)
        if self._may_knock_out(after):
            chance = draft.dice.roll(knockout)
            working.append(f"knockout d100 {chance} against {lost}%")
            after = evolve(after, conscious=chance.total > lost)
        if taken:
            draft.put(wounds.with_body(target, after))
        knockback = lost - self.basic_hits
        remark = f"Knockback {knockback} in." if knockback > 0 else ""
        return Blow(True, taken, " · ".join(working), remark, margin=margin)

    def _margin(self, roll: int) -> int:
        """Rolling just what was needed is a margin of 1."""
        return max(1, self.needed - roll + 1)

    def _rolled_with(self, draft: Scene, taken: int) -> int:
        call, most = self.calls[2], self.most_rolled_with
        if not taken or not (most or call.slot in draft.dice.called):
            return 0
        chosen = draft.dice.roll(evolve(call, context=f"The blow does {taken}.")).total
        if not 0 <= chosen <= most:
            draft.forbid(
                f"{self.target.name} can roll with 0 to {most} points, not {chosen}.", "Give fewer"
            )
        return max(0, min(chosen, taken))

    def _may_knock_out(self, after: Body) -> bool:
        return 0 < after.hp < self.body.hp and after.conscious and not self.target.object

    def odds(self, spread: Spread) -> Odds:
        to_hit, dice, roll_with, knockout = map(spread, self.calls)
        hit = sum(chance for roll, chance in to_hit.items() if hits(roll, self.needed))
        damage: dict[int, float] = defaultdict(float, {0: 1 - hit})
        drop = 0.0
        at_most = list(accumulate(knockout.get(roll, 0.0) for roll in range(D100.highest + 1)))
        for rolled, chance in dice.items():
            taken = self.aim.share(damage_taken(rolled, self.modifier, self.target.armor))
            damage[taken] += hit * chance
            through = max(0, taken - self.target.extra_hp)
            after = self.body.struck(through, max(0, min(through, *roll_with)))
            lost = self.body.hp - after.hp if self._may_knock_out(after) else 0
            out_cold = at_most[min(lost, D100.highest)] if lost else 0.0
            if self.target.bodies:
                drop += hit * chance * (out_cold if after.hp else 1)
        margins: dict[int, float] = defaultdict(float)
        for roll, chance in to_hit.items():
            if hits(roll, self.needed):
                margins[self._margin(roll)] += chance
        return Odds(hit, damage, drop, margins)


def aim(draft: Scene, aim: Aim[Character]) -> Shot:
    attacker, target, options = aim.attacker, aim.target, aim.options
    weapon = next(
        each for each in derived.arsenal(draft.rules, attacker) if each.name == aim.weapon
    )
    sheet = derived.of(draft.rules, attacker)
    body = wounds.body_of(target, options.number("member", 1))
    evasion = body.power // POWER_A_POINT if target.evading and target.status in UP else 0
    base = options.number("to_hit", weapon.to_hit)
    modifiers = [
        (sheet["accuracy"], "Accuracy"),
        (options.number("bonus") - options.number("penalty"), "GM"),
        *((each.dice, each.text) for each in attacker.conditions),
        (-evasion, "evasion"),
        (-POINTS_A_DIE if target.braced else 0, "braced"),
    ]
    why = " ".join(
        [f"base {base}", *(f"{amount:+} {word}" for amount, word in modifiers if amount)]
    )
    return Shot(
        aim,
        body,
        weapon,
        base + sum(amount for amount, _ in modifiers),
        why,
        sheet["damage_mod"],
        derived.of(draft.rules, target)["basic_hits"],
        price(draft, attacker, weapon.cost),
    )


def evade(draft: Scene, command: Command) -> None:
    who = draft[command.who("name")]
    attacks.require_able(draft, who)
    cost, when = price(draft, who), attacks.timing(draft.fight, who)
    pay(draft, who, cost)
    who = draft.put(evolve(draft[who.id], evading=True, acted=who.acted + who.bodies))
    working = f"Power {who.power} / {POWER_A_POINT}: −{who.power // POWER_A_POINT} to be hit"
    if cost:
        working += f" · costs {cost} Power"
    draft.say(who, " evaded", Secret(when), ".", working=working)


def check(draft: Scene, command: Command) -> None:
    who = draft[command.who("name")]
    what = pick(command.text("what").lower().removeprefix("detect").strip(" _-"), CHECKS, "check")
    sheet = derived.of(draft.rules, who)
    modifier = command.number("bonus") - command.number("penalty")
    if what != "reaction":
        needed = sheet[f"detect_{what}"] + modifier
        roll = draft.dice.roll(Call("roll", who, D100.because(f"needs {needed} or less"), "roll"))
        draft.note(
            f"{who.name} {'detected' if roll.total <= needed else 'did not detect'} {what}.",
            f"d100 {roll}",
        )
        return
    theirs = command.text("vs").lower() or who.alignment
    if command.text("vs") and theirs not in ALIGNMENTS:
        theirs = draft.fight.find(command.text("vs")).alignment
    if command.text("vs") and not (theirs and who.alignment):
        raise Refusal(
            "A reaction needs both alignments. Give each `alignment=good` or `evil` with `set`.",
            verb="set",
        )
    reaction = sheet["reaction"] * (1 if theirs == who.alignment else -1)
    side = "their own side" if theirs == who.alignment else "the other side"
    roll = draft.dice.roll(Call("roll", who, D20.because(f"{reaction:+} from {side}"), "roll"))
    total = roll.total + reaction + modifier
    working = f"d20 {roll} {modifier:+} GM" if modifier else f"d20 {roll}"
    draft.note(f"The reaction to {who.name} is {total}.", working)


_MODIFIERS = (evolve(params.BONUS, high=100), evolve(params.PENALTY, high=100))
OPTIONS = (
    *(Param(name, Kind.ROLL) for name in ("roll", "damage", "roll_with", "knockout")),
    *_MODIFIERS,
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
        "check",
        "Check",
        "Detect hidden, detect danger, or a reaction",
        check,
        (
            params.someone(),
            Param(
                "what",
                Kind.TEXT,
                positional=True,
                required=True,
                hotkeys="t",
                choices=lambda asking: CHECKS,
                offer=lambda asking: CHECKS[0],
            ),
            Param("roll", Kind.ROLL),
            Param("vs", Kind.WORD, "who reacts: a name, good or evil", tagged=True),
            *_MODIFIERS,
        ),
        key="t",
    ),
)
