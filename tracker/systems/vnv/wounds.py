"""Hit Points and Power: losing them, waking, and getting them back."""

import math
from collections.abc import Sequence
from fractions import Fraction

from attrs import evolve, frozen

from tracker.api import NO_COMMAND, Call, Command, Pool, Status

from . import derived
from .character import Character, Draft, Member, Rules
from .units import as_decimal

D100 = Pool.of(1, 100)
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
    return (
        Call("roll_with", who, allowance, "rolls with", index, later=True, choice=True),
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


def roll_to_wake(draft: Draft) -> None:
    """Between turns, anyone unconscious wakes on a d100 roll of their Endurance or less."""
    sleepers: list[tuple[Character, int | None]] = []
    for who in draft.fight:
        if who.status is Status.UNCONSCIOUS and not who.count:
            sleepers.append((who, None))
        sleepers += [(who, index) for index, member in enumerate(who.members) if member.unconscious]
    calls = [Call("wake", who, D100, "wakes", index) for index, (who, _) in enumerate(sleepers)]
    draft.dice.announce(*calls)
    for (who, member), call in zip(sleepers, calls, strict=True):
        roll, now = draft.dice.roll(call), draft[who.id]
        working = f"d100 {roll} · needs {who.endurance} or less"
        if roll.total > who.endurance:
            if member is None:
                draft.note(f"{who.name} stayed unconscious.", working)
        elif member is None:
            draft.put(evolve(now, status=Status.OK))
            draft.say(who, " woke.", working=working, tone="heal")
        else:
            members = list(now.members)
            members[member] = evolve(members[member], unconscious=False)
            draft.put(evolve(now, members=tuple(members), standing=now.standing + 1))
            draft.say("One of ", who, " woke.", working=working, tone="heal")
    for group in {who.id for who, member in sleepers if member is not None}:
        draft.put(settle(draft[group]))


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
