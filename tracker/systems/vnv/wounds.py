"""Hit Points and Power: losing them, waking, and getting them back."""

import math
from collections.abc import Sequence
from fractions import Fraction

from attrs import evolve, frozen

from tracker.model.combatant import UP, WITHDRAWN, Status
from tracker.model.command import NO_COMMAND, Command
from tracker.model.dice.pool import Pool
from tracker.model.dice.rolls import Call
from tracker.systems.vnv import derived
from tracker.systems.vnv.character import Character, Member, Rules, Scene

D100 = Pool.of(1, 100)
POWER_A_POINT = 10  # of evasion, and of rolling with a blow


@frozen
class Body:
    """Whoever takes a blow: a named character, or one member of a group."""

    hp: int
    power: int
    conscious: bool = True
    member: int | None = None  # the place in `members`, for one who was hit before
    power_lost: int = 0  # to the blow in hand

    def struck(self, amount: int, rolled_with: int = 0) -> "Body":
        """What Hit Points cannot cover comes off Power, as does what was rolled with."""
        lost = min(self.hp, amount - rolled_with)
        drained = min(self.power, amount - lost)
        return Body(self.hp - lost, self.power - drained, self.conscious, self.member, drained)


def body_of(who: Character, nth: int = 1) -> Body:
    """In a group, the nth who stands: the hurt ones come first."""
    if not who.count:
        return Body(max(0, who.hp), who.power, who.status in UP | WITHDRAWN)
    up = [index for index, member in enumerate(who.members) if not member.unconscious]
    if nth > len(up):
        return Body(who.max_hp, who.power)
    member = who.members[up[nth - 1]]
    return Body(member.hp, max(0, who.power - member.drained), member=up[nth - 1])


def with_body(who: Character, body: Body) -> Character:
    if body.power_lost:
        who = evolve(who, power_lost=who.power_lost + body.power_lost)
    if not who.count:
        after = evolve(who, hp=body.hp, power=body.power)
        if not body.hp and who.status is not Status.OUT_OF_GAME:
            return settle(after)
        knocked_out = not body.conscious and who.status in UP | WITHDRAWN
        return evolve(after, status=Status.UNCONSCIOUS) if knocked_out else after
    members = list(who.members)
    place = len(members) if body.member is None else body.member
    drained = max(0, who.power - body.power)  # the group may have spent Power on this very blow
    members[place : place + 1] = [Member(body.hp, drained, not body.conscious)] if body.hp else []
    down = not body.hp or not body.conscious
    return settle(evolve(who, members=tuple(members), standing=who.standing - down))


def settle(who: Character) -> Character:
    if who.count:
        up = [each for each in who.members if not each.unconscious][: who.standing]
        asleep = [each for each in who.members if each.unconscious][: who.count - who.standing]
        who = evolve(who, members=(*up, *asleep))
        status = Status.OK if who.standing else Status.UNCONSCIOUS if asleep else Status.OUT
    elif who.hp <= 0:
        who = evolve(who, hp=0)
        status = Status.OUT if who.power else Status.OUT_OF_GAME
    else:
        status = Status.UNCONSCIOUS if who.status is Status.UNCONSCIOUS else Status.OK
    return evolve(who, status=who.status if who.status in WITHDRAWN and status in UP else status)


def hurt(rules: Rules, who: Character, amount: int, options: Command = NO_COMMAND) -> Character:
    who, amount = who.shielded(amount)
    return (
        with_body(who, body_of(who, options.number("member", 1)).struck(amount)) if amount else who
    )


def explain(before: Body, after: Body, of_group: bool) -> str:
    parts = []
    if of_group:
        parts.append(f"one member: {before.hp} → {after.hp} Hit Points")
    if after.power != before.power:
        parts.append(f"Power {before.power} → {after.power}")
    return " · ".join(parts)


def blow_calls(who: Character, body: Body, index: int) -> tuple[Call, Call]:
    """How much they roll with, and the knockout."""
    allowance = Pool(plus=0 if who.object else body.power // POWER_A_POINT)
    if not body.conscious or who.asleep:
        allowance = Pool().because("helpless")
    return (
        Call("roll_with", who, allowance, "rolls with", index, later=True, choice=True),
        Call("knockout", None, D100, "knockout", index, later=True),
    )


def may_knock_out(who: Character, before: Body, after: Body) -> bool:
    return 0 < after.hp < before.hp and after.conscious and not who.object


def take_blow(
    draft: Scene, who: Character, body: Body, damage: int, calls: Sequence[Call]
) -> tuple[Character, list[str], str]:
    """Someone after rolling with it and the knockout; the working; and any knockback."""
    who, through = who.shielded(damage)
    rolled_with = _rolled_with(draft, who, calls[0], through)
    after = body.struck(through, rolled_with)
    lost = body.hp - after.hp
    working = [f"rolls with {rolled_with}"] if rolled_with else []
    if explained := explain(body, after, bool(who.count)):
        working.append(explained)
    if may_knock_out(who, body, after):
        chance = draft.dice.roll(calls[1])
        working.append(f"knockout d100 {chance} against {lost}%")
        after = evolve(after, conscious=chance.total > lost)
    knockback = lost - derived.of(draft.rules, who)["basic_hits"]
    remark = f"Knockback {knockback} in." if knockback > 0 else ""
    return with_body(who, after) if damage else who, working, remark


def _rolled_with(draft: Scene, who: Character, call: Call, damage: int) -> int:
    most = call.pool.highest
    if not damage or not (most or call.slot in draft.dice.called):
        return 0
    chosen = draft.dice.roll(evolve(call, context=f"The blow does {damage}.")).total
    if not 0 <= chosen <= most:
        draft.forbid(f"{who.name} can roll with 0 to {most} points, not {chosen}.", "Give fewer")
    return max(0, min(chosen, damage))


def take_damage(
    draft: Scene, who: Character, amount: int, options: Command
) -> tuple[Character, str]:
    body = body_of(who, options.number("member", 1))
    if not options.has("blow"):
        after = body.struck(who.shielded(amount)[1])
        return hurt(draft.rules, who, amount, options), explain(body, after, bool(who.count))
    calls = blow_calls(who, body, draft.dice.next_index("knockout"))
    draft.dice.announce(*calls)
    who, working, knockback = take_blow(draft, who, body, amount, calls)
    return who, " · ".join(filter(None, [*working, knockback.rstrip(".").lower()]))


def heal(draft: Scene, who: Character, amount: int) -> Character:
    if who.status is Status.OUT_OF_GAME:
        draft.forbid(
            f"{who.name} is out of the game.", "Bring them back with `set … status=ok`", "set"
        )
    if who.count:
        return settle(evolve(who, standing=min(who.count, who.standing + amount)))
    return settle(evolve(who, hp=min(who.max_hp, who.hp + amount))) if amount else who


def wake(draft: Scene) -> None:
    """Between turns, each who is unconscious wakes on a d100 at or under Endurance."""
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


def _rested(who: Character) -> Character:
    members = tuple(Member(each.hp) for each in who.members)
    woken = sum(each.unconscious for each in who.members)
    status = who.status
    if status is Status.UNCONSCIOUS:
        status = Status.OK if who.hp > 0 else Status.OUT
    return evolve(
        who, power=who.max_power, members=members, standing=who.standing + woken, status=status
    )


def recover(draft: Scene, who: Character, days: int) -> tuple[Character, str]:
    if who.status is Status.OUT_OF_GAME or who.object:
        return who, ""
    after = _rested(who)
    rate = derived.of(draft.rules, who).values["heal"].number
    whole, part = divmod(rate * days + Fraction(who.healing), 1)
    if not days or (not after.members if who.count else who.hp == who.max_hp):
        return after, ""
    if who.count:
        healed = (Member(each.hp + whole) for each in after.members)
        after = evolve(after, members=tuple(each for each in healed if each.hp < who.max_hp))
    else:
        after = evolve(after, hp=min(who.max_hp, who.hp + whole))
    still_hurt = after.members if who.count else after.hp < who.max_hp
    kept = derived.decimal(Fraction(math.floor(part * 1000), 1000)) if still_hurt else "0"
    earned = f"{days} × {derived.decimal(rate)} a day + {who.healing} carried over"
    working = f"{earned} = {derived.decimal(whole + part)}{' for each' if who.count else ''}"
    after = evolve(after, healing=kept)
    return settle(after) if whole and not who.count else after, working
