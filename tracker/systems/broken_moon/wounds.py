"""Damage, healing and rest."""

from attrs import evolve

from tracker.model import limits
from tracker.model.combatant import UP, WITHDRAWN, Status
from tracker.model.verb import Kind, Param
from tracker.systems.broken_moon.character import Character, Rules, Scene

_WORSENING = (Status.OK, Status.WOUNDED, Status.UNCONSCIOUS, Status.OUT, Status.OUT_OF_GAME)
_GAMES_OWN_THRESHOLD = 7


def damage_taken(margin: int, factor: int, armor: int) -> int:
    return max(0, margin * factor - armor)


def status_by_numbers(who: Character) -> Status:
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
    status = status_by_numbers(who)
    if who.status in WITHDRAWN and status in UP:
        status = who.status
    return evolve(_within_wounds(who), status=status)


def hurt(rules: Rules, who: Character, amount: int, brawling: bool = False) -> Character:
    if who.count:
        if amount < (1 if who.vanishes else rules.mook_drops_at):
            return who
        after = evolve(who, standing=who.standing - 1)
    else:
        who, amount = who.shielded(amount)
        hp = max(-limits.NUMBER, who.hp - amount)
        lost = who.hp - hp
        if brawling:
            after = evolve(who, hp=hp, brawling=who.brawling + lost)
        else:
            after = evolve(who, hp=hp, serious=who.serious + lost)
    status = status_by_numbers(after)
    # A blow never improves on a status that the GM set.
    if who.status in WITHDRAWN:
        status = who.status if status in UP else status
    else:
        status = max(status, who.status, key=_WORSENING.index)
    return after if status == after.status else evolve(after, status=status)


def explain(rules: Rules, who: Character, amount: int) -> str:
    if not who.count or who.vanishes or not amount:
        return ""
    if amount >= rules.mook_drops_at:
        return f"{rules.mook_drops_at} or more drops one"
    exactly = "exactly " if amount == _GAMES_OWN_THRESHOLD else ""
    return f"{exactly}{amount} is ignored: it takes {rules.mook_drops_at} to drop one"


def _within_wounds(who: Character) -> Character:
    """Healing takes rested wounds first, then serious ones, then brawling ones."""
    missing = who.max_hp - who.hp
    brawling = min(who.brawling, missing)
    return evolve(who, brawling=brawling, serious=min(who.serious, missing - brawling))


def corrected(who: Character, hp: int) -> Character:
    """Hit points set by the GM. Any that go missing count as a serious wound."""
    return _within_wounds(evolve(who, hp=hp, serious=who.serious + max(0, who.hp - hp)))


def beyond_healing(who: Character) -> bool:
    return who.status is Status.OUT_OF_GAME or (who.vanishes and who.status is Status.OUT)


def heal(draft: Scene, who: Character, amount: int) -> Character:
    if beyond_healing(who):
        state = "has vanished" if who.vanishes else "is out of the game"
        draft.forbid(
            f"{who.name} {state}, and no healing mends that.",
            "Bring them back with `set … status=ok`",
            "set",
        )
    if who.count:
        return settle(evolve(who, standing=min(who.count, who.standing + amount)))
    return settle(evolve(who, hp=min(who.max_hp, who.hp + amount))) if amount else who


def rest_returns(who: Character) -> tuple[int, int]:
    """Half of the serious damage and two-thirds of the brawling, each rounded up."""
    return -(-who.serious // 2), -(-2 * who.brawling // 3)


def recover(draft: Scene, who: Character, days: int) -> tuple[Character, str]:
    if days:
        who = evolve(who, magic=who.max_magic)
    if who.count or who.object or beyond_healing(who) or who.hp == who.max_hp:
        return who, ""
    if not (days or who.serious or who.brawling):
        return who, ""
    who, working = _after_rest(who)  # a day begins with one
    if days:
        care = draft.command.has(CARE.name)
        who = after_days(who, days, care)
        working.append(
            "2 a day, or 1 at 0 or less" if care else "1 a day, or 1 in two days at 0 or less"
        )
    return settle(who), " · ".join(working)


def _after_rest(who: Character) -> tuple[Character, list[str]]:
    serious, brawling = rest_returns(who)
    working = []
    if serious:
        working.append(f"half of {who.serious} serious = {serious}")
    if brawling:
        working.append(f"two-thirds of {who.brawling} brawling = {brawling}")
    hp = min(who.max_hp, who.hp + serious + brawling)
    return evolve(who, hp=hp, serious=0, brawling=0), working


def after_days(who: Character, days: int, care: bool) -> Character:
    days_a_point = 1 if care else 2
    if who.hp <= 0 and not care:
        days += who.days_down
    crawled = min(max(0, 1 - who.hp), days // days_a_point)
    hp, days = who.hp + crawled, days - crawled * days_a_point
    if hp <= 0:
        return evolve(who, hp=hp, days_down=days)
    return evolve(who, hp=min(who.max_hp, hp + days * (2 if care else 1)), days_down=0)


BRAWLING = Param("brawling", Kind.FLAG, "fists and kicks, which rest heals better", hotkeys="b")
CARE = Param("care", Kind.FLAG, "medical care", hotkeys="c")
