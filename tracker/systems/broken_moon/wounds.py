"""Damage, healing and rest."""

from math import ceil

from attrs import evolve

from tracker.api import NO_COMMAND, Command, Kind, Param, Status, limits

from .character import Character, Draft, Rules

BRAWLING = Param("brawling", Kind.FLAG, "fists and kicks, which rest heals better", hotkeys="b")
CARE = Param("care", Kind.FLAG, "medical care", hotkeys="c")
AS_BRAWLING = Command(flags=frozenset({BRAWLING.name}))  # the options of `hurt` for a punch

_BEST_TO_WORST = (Status.OK, Status.WOUNDED, Status.UNCONSCIOUS, Status.OUT, Status.OUT_OF_GAME)
_UNSETTLED_DAMAGE = 7  # the book does not say whether exactly this much drops a group's member


def damage_taken(margin: int, factor: int, armor: int) -> int:
    return max(0, margin * factor - armor)


def status_from_hit_points(who: Character) -> Status:
    if who.count:
        return Status.OK if who.standing else Status.OUT
    if who.vanishes and who.hp < who.max_hp:
        return Status.OUT
    if who.hp <= -who.max_hp:
        return Status.OUT_OF_GAME
    if who.hp <= 0:
        return Status.OUT
    return Status.WOUNDED if 2 * who.hp <= who.max_hp else Status.OK


def settle(who: Character) -> Character:
    """Return the character with the status that their hit points give, unless they have left."""
    status = status_from_hit_points(who)
    if who.status.is_withdrawn and status.is_up:
        status = who.status
    return evolve(_cap_recent_wounds(who), status=status)


def hurt(rules: Rules, who: Character, amount: int, options: Command = NO_COMMAND) -> Character:
    """Return the character after damage. A group loses one member to a large enough blow."""
    if who.count:
        if amount < (1 if who.vanishes else rules.mook_drops_at):
            return who
        after = evolve(who, standing=who.standing - 1)
    else:
        who, amount = who.shielded(amount)
        hp = max(-limits.NUMBER, who.hp - amount)
        lost = who.hp - hp
        if options.has(BRAWLING.name):
            after = evolve(who, hp=hp, brawling=who.brawling + lost)
        else:
            after = evolve(who, hp=hp, serious=who.serious + lost)
    status = status_from_hit_points(after)
    # A blow never improves on a status that the GM set.
    if who.status.is_withdrawn:
        status = who.status if status.is_up else status
    else:
        status = max(status, who.status, key=_BEST_TO_WORST.index)
    return after if status == after.status else evolve(after, status=status)


def explain_group_damage(rules: Rules, who: Character, amount: int) -> str:
    """Return why this damage does or does not drop a member of a group."""
    if not who.count or who.vanishes or not amount:
        return ""
    if amount >= rules.mook_drops_at:
        return f"one of them falls to {rules.mook_drops_at} damage or more"
    exactly = "exactly " if amount == _UNSETTLED_DAMAGE else ""
    return f"{exactly}{amount} is ignored: one of them falls only to {rules.mook_drops_at} or more"


def _cap_recent_wounds(who: Character) -> Character:
    """Cap recent damage at the hit points lost. Old wounds heal first, and brawling ones last."""
    missing = who.max_hp - who.hp
    brawling = min(who.brawling, missing)
    return evolve(who, brawling=brawling, serious=min(who.serious, missing - brawling))


def set_hit_points(who: Character, hp: int) -> Character:
    """Return the character with the hit points that the GM set. A loss is a serious wound."""
    return _cap_recent_wounds(evolve(who, hp=hp, serious=who.serious + max(0, who.hp - hp)))


def is_beyond_healing(who: Character) -> bool:
    return who.status is Status.OUT_OF_GAME or (who.vanishes and who.status is Status.OUT)


def require_healable(draft: Draft, who: Character) -> None:
    if is_beyond_healing(who):
        state = "has vanished" if who.vanishes else "is out of the game"
        advice = "Bring them back with `set … status=ok`"
        draft.forbid(f"{who.name} {state}, and no healing mends that.", advice, "set")


def recover(draft: Draft, who: Character, days: int) -> tuple[Character, str]:
    """Return the character after a rest or some days, and the arithmetic. A day refills magic."""
    if days:
        who = evolve(who, magic=who.max_magic)
    if who.count or who.object or is_beyond_healing(who) or who.hp == who.max_hp:
        return who, ""
    if not (days or who.serious or who.brawling):
        return who, ""
    who, working = _after_rest(who)  # a day begins with a rest
    if days:
        care = draft.command.has(CARE.name)
        who = _after_days(who, days, care)
        working.append(
            "2 a day, or 1 at 0 or less" if care else "1 a day, or 1 in two days at 0 or less"
        )
    return settle(who), " · ".join(working)


def _after_rest(who: Character) -> tuple[Character, list[str]]:
    """A rest returns half of the serious damage and two-thirds of the brawling, rounded up."""
    serious, brawling = ceil(who.serious / 2), ceil(2 * who.brawling / 3)
    working = []
    if serious:
        working.append(f"half of {who.serious} serious = {serious}")
    if brawling:
        working.append(f"two-thirds of {who.brawling} brawling = {brawling}")
    hp = min(who.max_hp, who.hp + serious + brawling)
    return evolve(who, hp=hp, serious=0, brawling=0), working


def _after_days(who: Character, days: int, care: bool) -> Character:
    """A day returns 1 hit point, or half of one at 0 or less. Medical care doubles both."""
    days_per_point = 1 if care else 2
    if who.hp <= 0 and not care:
        days += who.days_down
    while_down = min(max(0, 1 - who.hp), days // days_per_point)
    hp, days = who.hp + while_down, days - while_down * days_per_point
    if hp <= 0:
        return evolve(who, hp=hp, days_down=days)
    return evolve(who, hp=min(who.max_hp, hp + days * (2 if care else 1)), days_down=0)
