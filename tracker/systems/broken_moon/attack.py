"""An attack: its three trait_rolls, what it costs, and how it comes out."""

from collections import defaultdict
from functools import cached_property, lru_cache, partial
from math import fsum

from attrs import evolve, frozen

from tracker.model import limits
from tracker.model.combatant import NOBODY, UP, WITHDRAWN
from tracker.model.command import Command
from tracker.model.dice.pool import Chances, Pool
from tracker.model.dice.rolls import Call
from tracker.model.refusal import pick
from tracker.model.text import counted
from tracker.rules import effect_table
from tracker.rules.attack import Aim, Attack, Blow, Odds, Spread, least_to_drop
from tracker.systems.broken_moon import trait_rolls, wounds
from tracker.systems.broken_moon.character import (
    METRES_A_POINT,
    ROUNDS_A_MINUTE,
    Character,
    Rules,
    Scene,
    Trait,
    Weapon,
)
from tracker.systems.broken_moon.dice import is_botch
from tracker.systems.broken_moon.options import RESISTANCE
from tracker.systems.broken_moon.trait_rolls import UNTRAINED, Handful

SITUATION = {"cover": "cover", "dark": "darkness", "moving": "movement"}
BOTCH = "botch", "botches"


@frozen
class Side:
    """Who rolls for one side of an attack, and what that uses up."""

    who: Character
    trait: Trait
    pool: Pool
    magic: int = 0
    xp: int = 0


def spell_strength(margin: int, lasting: bool) -> str:
    """What a spell's margin is worth. `lasting`: something stays for as long as the spell does."""
    reach = f"reaches {margin * METRES_A_POINT} m."
    return f"It lasts {counted(margin, 'minute')}, and {reach}" if lasting else f"It {reach}"


def lasts_with_spell(draft: Scene, effect: str) -> bool:
    """Whether an effect from the table has no time of its own."""
    return not effect_table.is_timed(effect_table.row(draft.fight, effect)[1])


def falls_short(margin: int, metres: int) -> str:
    """Words for a spell that does not carry so far, if it does not."""
    if not 0 < margin * METRES_A_POINT < metres:
        return ""
    return f"It falls short: {margin * METRES_A_POINT} m of {metres}."


def pay_for_defense(draft: Scene, defense: Side, target: Character) -> None:
    trait_rolls.use(draft, defense.who, defense.trait, "defense", defense.magic, defense.xp)
    if defense.who.id != target.id:
        draft.put(evolve(draft[defense.who.id], guarding=target.id))


@frozen
class Contest(Attack):
    aim: Aim[Character]
    rules: Rules
    arm: Weapon
    offense: Side
    defense: Side
    armor: Pool
    metres: int  # how far a spell has to carry by its own strength

    @property
    def target(self) -> Character:
        return self.aim.target

    @cached_property
    def calls(self) -> tuple[Call, Call, Call]:
        return (
            Call(
                "roll", self.offense.who, self.offense.pool, "attack", self.aim.index, shared=True
            ),
            Call("defense", self.defense.who, self.defense.pool, "defense", self.aim.index),
            Call("armor", self.target, self.armor, "armor", self.aim.index, later=True),
        )

    def commit(self, draft: Scene) -> str:
        offense = self.offense
        trait_rolls.use(draft, offense.who, offense.trait, "attack", offense.magic, offense.xp)
        pay_for_defense(draft, self.defense, self.target)
        if self.rules.ganging_up and not self.target.count:
            target = draft[self.target.id]
            draft.put(evolve(target, beset_by=_besetting(target, offense.who)))
        return ""

    def margin(self, attack: int, defense: int) -> int:
        return 0 if is_botch(self.offense.pool, attack) else max(0, attack - defense)

    def resolve(self, draft: Scene) -> Blow:
        attack_call, defense_call, armor_call = self.calls
        attack = draft.dice.roll(attack_call)
        working, remark, against = [f"attack {attack}"], "", 0
        if self.defense.pool.dice:
            if defense_call.owed and draft.dice.coming == 1:
                context = f"{self.aim.attacker.name} attacks with {attack.total}."
                defense_call = evolve(defense_call, context=context)
            defense = draft.dice.roll(defense_call)
            against = defense.total
            working.append(f"defense {defense}")
            if is_botch(defense.pool, defense.total):
                remark = "The defense is botched."
        else:
            working.append("no defense")
        margin = self.margin(attack.total, against)
        short = falls_short(margin, self.metres)
        if not margin or short:
            botch = BOTCH if is_botch(attack.pool, attack.total) else None
            return Blow(False, 0, " · ".join(working), f"{remark} {short}".strip(), botch)
        rounds = 0
        if self.arm.kind == "spell":
            lasting = lasts_with_spell(draft, self.effect) if self.effect else self.harmless
            remark = f"{remark} {spell_strength(margin, lasting)}".strip()
            rounds = margin * ROUNDS_A_MINUTE
        hit = partial(Blow, True, remark=remark, margin=margin, effect_rounds=rounds)
        if self.aim.harmless:
            return hit(0, " · ".join([*working, f"margin {margin}"]))
        working.append(f"margin {margin} × {self.arm.factor} = {margin * self.arm.factor}")
        armor = self.armor.plus
        # Without armor dice, only a typed total has anything to say.
        if self.armor.dice or isinstance(draft.dice.called.get(armor_call.slot), int):
            context = f"A hit, for {margin * self.arm.factor} before armor."
            rolled = draft.dice.roll(evolve(armor_call, context=context))
            armor = max(0, rolled.total)
            working.append(f"armor {rolled}")
        elif armor:
            working.append(f"armor {armor}")
        whole = wounds.damage_taken(margin, self.arm.factor, armor)
        if (taken := self.aim.share(whole)) != whole:
            working.append(f"half of {whole}")
        target = draft[self.target.id]
        draft.put(wounds.hurt(self.rules, target, taken, self.arm.kind == "brawling"))
        if explained := wounds.explain(self.rules, target, taken):
            working.append(explained)
        return hit(taken, " · ".join(working))

    def odds(self, spread: Spread) -> Odds:
        from tracker.rules.odds import mapped

        rolls = (tuple(spread(call).items()) for call in self.calls)
        margins, damage = _chances(self.offense.pool, self.arm.factor, self.metres, *rolls)
        if self.effect or self.harmless:
            damage = mapped(damage, self.aim.share)
        enough = _least_to_drop(self.rules, self.target)
        drop = fsum(chance for taken, chance in damage.items() if taken >= enough)
        return Odds(fsum(margins.values()), damage, drop, margins)


@lru_cache(maxsize=2048)
def _least_to_drop(rules: Rules, who: Character) -> int:
    return least_to_drop(who, partial(wounds.hurt, rules, who))


@lru_cache(maxsize=2048)  # a forecast meets the same dice in many states
def _chances(
    pool: Pool, factor: int, metres: int, *rolls: tuple[tuple[int, float], ...]
) -> tuple[Chances, Chances]:
    """Of a hit by each margin, and of each damage. `rolls` are the attack, defense and armor."""
    from tracker.rules.odds import differences, mapped

    attacks, defenses, armors = map(dict, rolls)
    botched = fsum(attacks.pop(it) for it in list(attacks) if is_botch(pool, it))
    margins: dict[int, float] = defaultdict(float, {0: botched})
    for margin, chance in differences(attacks, defenses).items():
        margins[0 if falls_short(margin, metres) else max(0, margin)] += chance
    damage: dict[int, float] = defaultdict(float, {0: margins.pop(0)})
    blows = mapped(margins, lambda margin: wounds.damage_taken(margin, factor, 0))
    for taken, chance in differences(blows, mapped(armors, partial(max, 0))).items():
        damage[max(0, taken)] += chance
    return dict(margins), dict(damage)


def aim(draft: Scene, aim: Aim[Character]) -> Contest:
    attacker, target, options, index = aim.attacker, aim.target, aim.options, aim.index
    weapon = next(each for each in attacker.arsenal if each.name == aim.weapon)
    weapon = evolve(weapon, factor=options.number("factor")) if options.has("factor") else weapon
    resisted = target.resist_magic if weapon.kind in ("spell", "energy") or weapon.magic else 0
    as_penalty = pick(options.text("resist") or "armor", RESISTANCE, "way to resist") == "penalty"
    armor = target.armor
    if resisted and not as_penalty:
        armor += Pool.of(resisted).because(f"{resisted}d6 resists magic")
    carried = weapon.kind == "spell" and not weapon.range
    metres = options.number("range") if carried else 0
    defense = defense_against(draft, attacker, target, weapon, options, index)
    ganged = draft.rules.ganging_up and _gangs_up(attacker, target, defense)
    return Contest(
        aim,
        draft.rules,
        weapon,
        _offense(draft, attacker, weapon, options, resisted if as_penalty else 0, ganged),
        defense,
        armor,
        metres,
    )


def _besetting(target: Character, attacker: Character) -> tuple[int, ...]:
    """Who has attacked the target this round, in order. A group is there once for each member."""
    if len(target.beset_by) > limits.DICE or target.beset_by.count(attacker.id) >= attacker.bodies:
        return target.beset_by
    return *target.beset_by, attacker.id


def _gangs_up(attacker: Character, target: Character, defense: Side) -> bool:
    if target.count or not defense.pool.dice:
        return False
    gang, faced = _besetting(target, attacker), defense.trait.dice
    return attacker.id in gang[faced:] or attacker.id not in gang


def _offense(
    draft: Scene, who: Character, weapon: Weapon, options: Command, resisted: int, ganged: bool
) -> Side:
    word, spell = options.text("trait"), weapon.kind == "spell"
    if spell or word:
        trait = (
            trait_rolls.spell_trait(draft, who, word, weapon)
            if spell
            else trait_rolls.named(who, word)
        )
        handful = trait_rolls.insist(draft, who, trait, "attack")
    else:
        trait, handful = trait_rolls.fall_back(
            draft, who, trait_rolls.for_attack(who, weapon), "attack"
        )
    handful.add_hindrances(who)
    handful.add_several_actions(who)
    handful.add(-resisted, "resists magic")
    if ganged:
        handful.add(1, "ganging up")
    xp = handful.ask(draft, who, options)
    return Side(who, trait, handful.pool(), 1 if spell else 0, xp)


def _guard(
    draft: Scene, attacker: Character, target: Character, options: Command, index: int
) -> Character | None:
    """The magician who is named, or else one who has guarded the target already this round."""
    if options.has("guard"):
        named = draft[options.who("guard")]
        # A series may have several targets, and a magician guards only one of them.
        if not index or named.guarding in (NOBODY, target.id):
            return named
    if options.text("defend"):
        return None
    guards = (who for who in draft.fight if who.guarding == target.id)
    return next((who for who in guards if who.fighting and who.id != attacker.id), None)


def defense_against(
    draft: Scene,
    attacker: Character,
    target: Character,
    weapon: Weapon,
    options: Command,
    index: int = 0,
) -> Side:
    guard = _guard(draft, attacker, target, options, index)
    who = guard or target
    ranged = options.has("range") and (weapon.range or weapon.kind != "spell")
    helpless, still = target.status not in UP | WITHDRAWN, target.defense == "0"
    if guard:
        trait, handful = _guarding(draft, who, target, options.text("defend"))
    elif helpless or (still and not options.text("defend") and not ranged):
        return Side(target, UNTRAINED, Pool())
    elif ranged:
        trait, handful = UNTRAINED, Handful(0)
        if options.has("dodge") and not still:
            trait, handful = _own(draft, who, options.text("defend"))
        dodge = handful.dice
        _situation(draft, handful, weapon, options)
        handful.add(dodge, "dodging")
    else:
        trait, handful = _own(draft, who, options.text("defend"))
    if guard or not ranged:
        for key, word in SITUATION.items():
            handful.add(options.number(key), word)
    offset = (
        trait.kind == "magic" or options.has("waive") or any(each.magic for each in who.weapons)
    )
    if weapon.kind == "spell" and not offset:
        handful.add(-1, "against a spell")
    if who.braced:
        handful.add(1, "braced")
    xp = handful.ask(draft, who, options, "def_")
    cost = trait_rolls.magic_defense_cost(draft.rules, who) if trait.kind == "magic" else 0
    return Side(who, trait, handful.pool(), cost, xp)


def _own(draft: Scene, who: Character, word: str) -> tuple[Trait, Handful]:
    if word:
        trait = trait_rolls.named(who, word)
        return trait, _hindered(draft, who, trait_rolls.insist(draft, who, trait, "defense"))
    trait, handful = trait_rolls.fall_back(draft, who, trait_rolls.for_defense(who), "defense")
    return trait, _hindered(draft, who, handful)


def _guarding(draft: Scene, who: Character, ward: Character, word: str) -> tuple[Trait, Handful]:
    in_use_first = sorted(who.best("magic"), key=lambda each: each.name not in who.defended_with)
    trait = trait_rolls.named(who, word) if word else next(iter(in_use_first), UNTRAINED)
    if trait.kind != "magic":
        draft.forbid(f"{who.name} has no magic trait to guard with.", "Pick a magician")
    if not who.fighting:
        draft.forbid(f"{who.name} is in no state to guard anyone.", "Pick another magician")
    handful = trait_rolls.insist(draft, who, trait, "defense", ward.id)
    handful.reasons.insert(0, f"{who.name} guards")
    return trait, _hindered(draft, who, handful)


def _hindered(draft: Scene, who: Character, handful: Handful) -> Handful:
    handful.add_hindrances(who, draft.rules.wounds_hinder_defense)
    handful.add_several_actions(who)
    return handful


def _situation(draft: Scene, handful: Handful, weapon: Weapon, options: Command) -> None:
    """At a distance, these dice replace the defender's trait."""
    metres = options.number("range")
    if not weapon.range:
        draft.forbid(
            f"{weapon.name} has no `range`.", 'Give it one such as "hurled", leave the distance out'
        )
    bands = draft.rules.bands(weapon.range or "hurled")
    if metres > bands[-1]:
        draft.forbid(
            f"{metres} m is out of range: {weapon.name} reaches {bands[-1]} m.", "Move closer"
        )
    band = min(len(bands), 1 + sum(metres > edge for edge in bands))
    given = {word: options.number(key) for key, word in SITUATION.items() if options.number(key)}
    handful.dice = band + sum(given.values())
    handful.reasons[:0] = [
        f"{band}d6 for {metres} m",
        *(f"+{n}d6 {word}" for word, n in given.items()),
    ]
