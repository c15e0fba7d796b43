"""Hit Points and Power: losing them, waking, and getting them back."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import islice
from random import Random

from attrs import evolve, frozen

from tracker.api import NO_COMMAND, Call, Command, Pool, Status

from . import derived
from .character import Character, Draft, Member, Rules
from .units import as_decimal

D100 = Pool.of(1, 100)
MAX_WAKE_ROLLS = 20  # for a group with more unconscious, the single rolls are not kept
POWER_PER_POINT = 10  # the Power for each point of evasion, or of rolling with a blow


@frozen
class Body:
    """Whoever takes a blow: a named character, or one member of a group."""

    hp: int
    power: int
    conscious: bool = True
    member: int | None = None  # the index in `members`, for one who has been hurt before
    power_lost: int = 0  # to the latest damage

    def after_damage(self, amount: int, rolled_with: int = 0) -> "Body":
        """Damage that is rolled with comes off Power, and so does any beyond the Hit Points."""
        lost = min(self.hp, amount - rolled_with)
        drained = min(self.power, amount - lost)
        return Body(self.hp - lost, self.power - drained, self.conscious, self.member, drained)


def body_of(who: Character, nth: int = 1) -> Body:
    """Return a character's body, or that of a group's nth standing member, the hurt ones first."""
    if not who.count:
        return Body(max(0, who.hp), who.power, not who.status.is_down)
    up = [index for index, member in enumerate(who.members) if not member.unconscious]
    if nth > len(up):
        return Body(who.max_hp, who.power)
    member = who.members[up[nth - 1]]
    return Body(member.hp, max(0, who.power - member.drained), member=up[nth - 1])


def _with_body(who: Character, body: Body) -> Character:
    """Return the character or group with a damaged body written back into it."""
    if body.power_lost:
        who = evolve(who, power_lost=who.power_lost + body.power_lost)
    if not who.count:
        after = evolve(who, hp=body.hp, power=body.power)
        if not body.hp and who.status is not Status.OUT_OF_GAME:
            return settle(after)
        knocked_out = not body.conscious and not who.status.is_down
        return evolve(after, status=Status.UNCONSCIOUS) if knocked_out else after
    members = list(who.members)
    place = len(members) if body.member is None else body.member
    drained = max(0, who.power - body.power)  # the group may have spent Power on this very blow
    members[place : place + 1] = [Member(body.hp, drained, not body.conscious)] if body.hp else []
    down = not body.hp or not body.conscious
    return settle(evolve(who, members=tuple(members), standing=who.standing - down))


def settle(who: Character) -> Character:
    """At 0 Hit Points a character is out, and with no Power either they are out of the game."""
    if who.count:
        up = [each for each in who.members if not each.unconscious][: who.standing]
        unconscious = [each for each in who.members if each.unconscious][: who.count - who.standing]
        who = evolve(who, members=(*up, *unconscious))
        status = Status.OK if who.standing else Status.UNCONSCIOUS if unconscious else Status.OUT
    elif who.hp <= 0:
        who = evolve(who, hp=0)
        status = Status.OUT if who.power else Status.OUT_OF_GAME
    else:
        status = Status.UNCONSCIOUS if who.status is Status.UNCONSCIOUS else Status.OK
    return evolve(who, status=who.status if who.status.is_withdrawn and status.is_up else status)


def hurt(rules: Rules, who: Character, amount: int, options: Command = NO_COMMAND) -> Character:
    who, amount = who.shielded(amount)
    body = body_of(who, options.number("member", 1))
    return _with_body(who, body.after_damage(amount)) if amount else who


def _describe_loss(before: Body, after: Body, of_group: bool) -> str:
    parts = []
    if of_group:
        parts.append(f"one member: {before.hp} → {after.hp} Hit Points")
    if after.power != before.power:
        parts.append(f"Power {before.power} → {after.power}")
    return " · ".join(parts)


def blow_calls(who: Character, body: Body, index: int) -> tuple[Call, Call]:
    """Return the calls for how much damage is rolled with, and for the knockout roll."""
    allowance = Pool(plus=0 if who.object else body.power // POWER_PER_POINT)
    if not body.conscious or who.asleep:
        allowance = Pool().because("helpless")
    roll_with = Call("roll_with", who, allowance, "rolls with", index, task="Roll with the blow")
    return (
        evolve(roll_with, later=True, choice=True),
        Call("knockout", None, D100, "knockout", index, later=True),
    )


def may_knock_out(who: Character, before: Body, after: Body) -> bool:
    return 0 < after.hp < before.hp and after.conscious and not who.object


def take_blow(
    draft: Draft, who: Character, body: Body, damage: int, calls: Sequence[Call]
) -> tuple[Character, list[str], str]:
    """Return the character after a blow, the arithmetic, and a sentence about any knockback."""
    who, through = who.shielded(damage)
    rolled_with = _choose_roll_with(draft, who, calls[0], through)
    after = body.after_damage(through, rolled_with)
    lost = body.hp - after.hp
    working = [f"rolls with {rolled_with}"] if rolled_with else []
    if explained := _describe_loss(body, after, bool(who.count)):
        working.append(explained)
    if may_knock_out(who, body, after):
        chance = draft.dice.roll(calls[1])
        working.append(f"knockout d100 {chance} against {lost}%")
        after = evolve(after, conscious=chance.total > lost)
    knockback = lost - derived.work_out(draft.rules, who)["basic_hits"]
    remark = f"Knockback {knockback} in." if knockback > 0 else ""
    return _with_body(who, after) if damage else who, working, remark


def drain(who: Character, body: Body, damage: int) -> tuple[Character, str]:
    """Return the character with damage taken off their Power alone, and the arithmetic."""
    lost = min(body.power, damage)
    after = evolve(body, power=body.power - lost, power_lost=lost)
    return _with_body(who, after) if lost else who, f"Power {body.power} → {after.power}"


def take_blows(
    rules: Rules, group: Character, blows: Sequence[int], random: Random, floor: int
) -> tuple[Character, int]:
    """`take_blow` for thousands of blows, on plain numbers. A test checks that the two agree."""
    waiting = [each for each in reversed(group.members) if not each.unconscious]
    asleep = [each for each in group.members if each.unconscious]
    standing, power_lost, taken, hp, power = group.standing, group.power_lost, 0, 0, 0
    percent = D100.highest
    for damage in blows:
        if not hp:
            member = waiting.pop() if waiting else None
            hp = member.hp if member else group.max_hp
            power = max(0, group.power - member.drained) if member else group.power
        lost = min(hp, damage - min(damage, power // POWER_PER_POINT))
        drained = min(power, damage - lost)
        hp, power, power_lost, taken = hp - lost, power - drained, power_lost + drained, taken + 1
        if hp and lost and random.random() * percent < lost:
            asleep.append(Member(hp, group.power - power, True))
            hp = 0
        if not hp and (standing := standing - 1) == floor:
            break
    hurt = [Member(hp, group.power - power)] if hp else []
    members = (*hurt, *reversed(waiting), *asleep)
    return settle(evolve(group, standing=standing, members=members, power_lost=power_lost)), taken


def _choose_roll_with(draft: Draft, who: Character, call: Call, damage: int) -> int:
    most = call.pool.highest
    if not damage or not (most or call.slot in draft.dice.called):
        return 0
    chosen = draft.dice.roll(evolve(call, context=f"The blow does {damage}.")).total
    if not 0 <= chosen <= most:
        draft.forbid(f"{who.name} can roll with 0 to {most} points, not {chosen}.", "Give fewer")
    return max(0, min(chosen, damage))


def take_damage(
    draft: Draft, who: Character, amount: int, options: Command
) -> tuple[Character, str]:
    body = body_of(who, options.number("member", 1))
    if not options.has("blow"):
        after = body.after_damage(who.shielded(amount)[1])
        return hurt(draft.rules, who, amount, options), _describe_loss(body, after, bool(who.count))
    calls = blow_calls(who, body, draft.dice.next_index("knockout"))
    draft.dice.announce(*calls)
    who, working, knockback = take_blow(draft, who, body, amount, calls)
    return who, " · ".join(filter(None, [*working, knockback.rstrip(".").lower()]))


def require_healable(draft: Draft, who: Character) -> None:
    if who.status is Status.OUT_OF_GAME:
        advice = "Bring them back with `set … status=ok`"
        draft.forbid(f"{who.name} is out of the game.", advice, "set")


def _sleepers(who: Character) -> int:
    if who.count:
        return sum(each.unconscious for each in who.members)
    return int(who.status is Status.UNCONSCIOUS)


def roll_to_wake(draft: Draft) -> None:
    """Between turns, anyone unconscious wakes on a d100 roll of their Endurance or less."""
    sleepers = [(who, count) for who in draft.fight if (count := _sleepers(who))]
    singly = (who for who, count in sleepers if count <= MAX_WAKE_ROLLS for _ in range(count))
    calls = [Call("wake", who, D100, "wakes", index) for index, who in enumerate(singly)]
    draft.dice.announce(*calls)
    rolls = map(draft.dice.roll, calls)
    for who, count in sleepers:
        needs = f"needs {who.endurance} or less"
        if count > MAX_WAKE_ROLLS:
            random, chance = draft.dice.new_source(), who.endurance / D100.highest
            wakes = [random.random() < chance for _ in range(count)]
            working = f"{count:,} rolls of d100 · {needs}"
        else:
            own = list(islice(rolls, count))
            wakes = [roll.total <= who.endurance for roll in own]
            working = f"d100 {', '.join(map(str, own))} · {needs}"
        if who.count:
            _wake_members(draft, who, wakes, working)
        elif wakes[0]:
            awake = draft.put(evolve(who, status=Status.OK))
            draft.say(awake, " woke.", working=working, tone="heal")
        else:
            draft.note(f"{who.name} stayed unconscious.", working)


def _wake_members(draft: Draft, group: Character, wakes: Sequence[bool], working: str) -> None:
    """`wakes` has an answer for each unconscious member, in their order."""
    if woken := sum(wakes):
        answers = iter(wakes)
        members = (
            Member(it.hp, it.drained) if it.unconscious and next(answers) else it
            for it in group.members
        )
        draft.put(settle(evolve(group, members=tuple(members), standing=group.standing + woken)))
        number = "One" if woken == 1 else f"{woken:,}"
        draft.say(f"{number} of ", group, " woke.", working=working, tone="heal")


def _after_rest(who: Character) -> Character:
    """A rest refills Power and wakes the unconscious."""
    members = tuple(Member(each.hp) for each in who.members)
    woken = sum(each.unconscious for each in who.members)
    status = who.status
    if status is Status.UNCONSCIOUS:
        status = Status.OK if who.hp > 0 else Status.OUT
    return evolve(
        who, power=who.max_power, members=members, standing=who.standing + woken, status=status
    )


def recover(draft: Draft, who: Character, days: int) -> tuple[Character, str]:
    """Each day heals at the character's rate. A fraction of a point is kept for the next day."""
    if who.status is Status.OUT_OF_GAME or who.object:
        return who, ""
    after = _after_rest(who)
    rate = derived.work_out(draft.rules, who).values["heal"].value
    whole, part = divmod(rate * days + Fraction(who.healing), 1)
    if not days or (not after.members if who.count else who.hp == who.max_hp):
        return after, ""
    if who.count:
        healed = (Member(each.hp + whole) for each in after.members)
        after = evolve(after, members=tuple(each for each in healed if each.hp < who.max_hp))
    else:
        after = evolve(after, hp=min(who.max_hp, who.hp + whole))
    still_hurt = after.members if who.count else after.hp < who.max_hp
    kept = as_decimal(Fraction(math.floor(part * 1000), 1000)) if still_hurt else "0"
    earned = f"{days} × {as_decimal(rate)} a day + {who.healing} carried over"
    working = f"{earned} = {as_decimal(whole + part)}{' for each' if who.count else ''}"
    after = evolve(after, healing=kept)
    return settle(after) if whole and not who.count else after, working
