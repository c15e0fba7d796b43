"""An attack: the attacker's roll against the defender's, and the margin that gives the damage."""

from collections import defaultdict
from functools import lru_cache, partial
from math import fsum

from attrs import evolve, frozen

from tracker.api import NO_COMMAND, Aim, Attack, Blow, Call, Odds, Pool, limits, steps
from tracker.api.dice import Chances, Spread, least_to_drop, map_chances, subtract_chances
from tracker.api.text import match_name, with_count

from . import trait_rolls, wounds
from .character import METRES_PER_MARGIN, ROUNDS_PER_MINUTE, Character, Draft, Rules, Weapon
from .defense import defense_against, pay_for_defense
from .dice import is_botch
from .options import WAYS_TO_RESIST
from .trait_rolls import TraitRoll

BOTCH = "botch", "botches"


def describe_spell(margin: int, lasts: bool) -> str:
    """Return a sentence about how far a spell reaches, and for how long if it `lasts`."""
    reach = f"reaches {margin * METRES_PER_MARGIN} m."
    return f"It lasts {with_count(margin, 'minute')}, and {reach}" if lasts else f"It {reach}"


def lasts_as_long_as_spell(draft: Draft, effect: str) -> bool:
    """An effect that has no duration of its own ends when the spell does."""
    _, has_duration = steps.find_effect(draft.fight, effect)
    return not has_duration


def falls_short(margin: int, metres: int) -> str:
    """Return a sentence if a spell that succeeded does not reach this far, or else ""."""
    reach = margin * METRES_PER_MARGIN
    return f"It falls short: {reach} m of {metres}." if 0 < reach < metres else ""


@frozen
class OpposedAttack(Attack):
    aim: Aim[Character]
    rules: Rules
    weapon: Weapon
    offense: TraitRoll
    defense: TraitRoll
    calls: tuple[Call, Call, Call]  # attack, defense and armor
    metres: int  # how far a spell with no range of its own has to reach

    @property
    def is_repeatable(self) -> bool:
        return True

    def commit(self, draft: Draft) -> str:
        self.offense.pay(draft)
        pay_for_defense(draft, self.defense, self.aim.target)
        if self.rules.ganging_up and not self.aim.target.count:
            target = draft[self.aim.target.id]
            draft.put(evolve(target, beset_by=_gang_with(target, self.aim.attacker)))
        return ""

    def resolve(self, draft: Draft) -> Blow:
        attack = draft.dice.roll(self.calls[0])
        working = [f"attack {attack}"]
        defense, remark = self._roll_defense(draft, attack.total, working)
        if is_botch(attack.pool, attack.total):
            return Blow(False, 0, " · ".join(working), remark, BOTCH)
        margin = max(0, attack.total - defense)
        short = falls_short(margin, self.metres)
        if not margin or short:
            return Blow(False, 0, " · ".join(working), f"{remark} {short}".strip())
        rounds = 0
        if self.weapon.kind == "spell":
            lasts = lasts_as_long_as_spell(draft, self.effect) if self.effect else self.harmless
            remark = f"{remark} {describe_spell(margin, lasts)}".strip()
            rounds = margin * ROUNDS_PER_MINUTE
        damage = self._deal_damage(draft, margin, working)
        return Blow(True, damage, " · ".join(working), remark, margin=margin, effect_rounds=rounds)

    def _roll_defense(self, draft: Draft, attack: int, working: list[str]) -> tuple[int, str]:
        """Return the defense's total, and a remark if it is botched."""
        call = self.calls[1]
        if not call.pool.dice:
            working.append("no defense")
            return 0, ""
        if call.needs_player:
            call = evolve(call, context=f"{self.aim.attacker.name} attacks with {attack}.")
        roll = draft.dice.roll(call)
        working.append(f"defense {roll}")
        return roll.total, "The defense is botched." if is_botch(roll.pool, roll.total) else ""

    def _deal_damage(self, draft: Draft, margin: int, working: list[str]) -> int:
        """Roll the armor, hurt the target, and return the damage that they took."""
        if self.harmless:
            working.append(f"margin {margin}")
            return 0
        call, factor = self.calls[2], self.weapon.factor
        armor = call.pool.plus
        working.append(f"margin {margin} × {factor} = {margin * factor}")
        # Armor with no dice is rolled only so that a total that the GM typed can replace it.
        if call.pool.dice or isinstance(draft.dice.called.get(call.slot), int):
            context = f"A hit, for {margin * factor} before armor."
            roll = draft.dice.roll(evolve(call, context=context))
            armor = max(0, roll.total)
            working.append(f"armor {roll}")
        elif armor:
            working.append(f"armor {armor}")
        whole = wounds.damage_taken(margin, factor, armor)
        if (taken := self.aim.share(whole)) != whole:
            working.append(f"half of {whole}")
        target = draft[self.aim.target.id]
        how = wounds.AS_BRAWLING if self.weapon.kind == "brawling" else NO_COMMAND
        draft.put(wounds.hurt(self.rules, target, taken, how))
        if explanation := wounds.explain_group_damage(self.rules, target, taken):
            working.append(explanation)
        return taken

    def odds(self, spread: Spread) -> Odds:
        rolls = (tuple(spread(call).items()) for call in self.calls)
        margins, damage = _chances(self.calls[0].pool, self.weapon.factor, self.metres, *rolls)
        if self.effect or self.harmless:
            damage = map_chances(damage, self.aim.share)
        enough = _least_to_drop(self.rules, self.aim.target)
        drop = fsum(chance for taken, chance in damage.items() if taken >= enough)
        return Odds(fsum(margins.values()), damage, drop, margins)


@lru_cache(maxsize=2048)
def _least_to_drop(rules: Rules, who: Character) -> int:
    return least_to_drop(who, partial(wounds.hurt, rules, who))


@lru_cache(maxsize=2048)  # a forecast meets the same dice in many states
def _chances(
    pool: Pool, factor: int, metres: int, *rolls: tuple[tuple[int, float], ...]
) -> tuple[Chances, Chances]:
    """Return the chance of each margin and of each damage, from attack, defense and armor rolls."""
    attacks, defenses, armors = map(dict, rolls)
    botched = fsum(attacks.pop(total) for total in list(attacks) if is_botch(pool, total))
    margins: dict[int, float] = defaultdict(float, {0: botched})
    for margin, chance in subtract_chances(attacks, defenses).items():
        margins[0 if falls_short(margin, metres) else max(0, margin)] += chance
    damage: dict[int, float] = defaultdict(float, {0: margins.pop(0)})
    blows = map_chances(margins, lambda margin: wounds.damage_taken(margin, factor, 0))
    for taken, chance in subtract_chances(blows, map_chances(armors, partial(max, 0))).items():
        damage[max(0, taken)] += chance
    return dict(margins), dict(damage)


def aim(draft: Draft, aim: Aim[Character]) -> OpposedAttack:
    attacker, target, options = aim.attacker, aim.target, aim.options
    weapon = next(each for each in attacker.all_weapons if each.name == aim.weapon)
    weapon = evolve(weapon, factor=options.number("factor")) if options.has("factor") else weapon
    resistance = target.resist_magic if weapon.kind in ("spell", "energy") or weapon.magic else 0
    resists_with = match_name(options.text("resist") or "armor", WAYS_TO_RESIST, "way to resist")
    armor = target.armor
    if resistance and resists_with == "armor":
        armor += Pool.of(resistance).because(f"{resistance}d6 resists magic")
    defense = defense_against(draft, aim, weapon)

    if weapon.kind == "spell":
        offense = trait_rolls.spell_roll(draft, attacker, options.text("trait"), weapon)
    else:
        choices = trait_rolls.attack_traits(attacker, weapon)
        offense = trait_rolls.choose(draft, attacker, options.text("trait"), choices, "attack")
    if resists_with == "penalty":
        offense.add(-resistance, "resists magic")
    if draft.rules.ganging_up and _gangs_up(attacker, target, defense):
        offense.add(1, "ganging up")
    offense.add_options(draft, options)
    calls = (
        Call("roll", attacker, offense.pool, "attack", aim.index, shared=True),
        Call("defense", defense.who, defense.pool, "defense", aim.index, task="Defend"),
        Call("armor", target, armor, "armor", aim.index, later=True),
    )
    metres = options.number("range") if weapon.kind == "spell" and not weapon.range else 0
    return OpposedAttack(aim, draft.rules, weapon, offense, defense, calls, metres)


def _gang_with(target: Character, attacker: Character) -> tuple[int, ...]:
    """Return the target's attackers this round, with this one. A group counts once per member."""
    gang = target.beset_by
    is_counted = gang.count(attacker.id) >= attacker.members_in_reach
    return gang if is_counted or len(gang) > limits.DICE else (*gang, attacker.id)


def _gangs_up(attacker: Character, target: Character, defense: TraitRoll) -> bool:
    """A defender can face one attacker for each defense die. Any more attackers gang up."""
    if target.count or not defense.dice:
        return False
    gang = _gang_with(target, attacker)
    return attacker.id in gang[defense.trait.dice :] or attacker.id not in gang
