"""Who defends against an attack or a spell, and with which dice."""

from attrs import evolve

from tracker.api import NOBODY, Aim

from . import trait_rolls
from .character import UNTRAINED, Character, Draft, Weapon
from .trait_rolls import TraitRoll

# The options that give the defender more dice, each with its word in the log.
SITUATION = {"cover": "cover", "dark": "darkness", "moving": "movement"}


def defense_against(draft: Draft, aim: Aim[Character], weapon: Weapon) -> TraitRoll:
    """Work out the defense: a magician's guard, the range to the target, or the target's trait."""
    target, options, guard = aim.target, aim.options, _find_guard(draft, aim)
    who, typed = guard or target, options.text("defend")
    at_range = not guard and options.has("range") and (weapon.range or weapon.kind != "spell")
    motionless = target.defense == "0"
    if guard:
        roll = _guard_roll(draft, guard, target, typed)
    elif target.status.is_down or (motionless and not typed and not at_range):
        return TraitRoll(target, UNTRAINED, "defense", dice=0)
    elif at_range and (motionless or not options.has("dodge")):
        roll = TraitRoll(target, UNTRAINED, "defense", dice=0)
    else:
        roll = trait_rolls.choose(draft, who, typed, trait_rolls.defense_traits(who), "defense")
    lasting = {"cover": target.cover}  # what is typed for one attack takes its place
    situation = {word: options.number(key, lasting.get(key, 0)) for key, word in SITUATION.items()}
    if at_range:
        _use_range_dice(draft, roll, weapon, options.number("range"), situation)
    else:
        for word, dice in situation.items():
            roll.add(dice, word)
    by_magic = roll.trait.kind == "magic"
    has_magic_weapon = any(each.magic for each in who.weapons)
    if weapon.kind == "spell" and not (by_magic or has_magic_weapon or options.has("waive")):
        roll.add(-1, "against a spell")
    if who.braced:
        roll.add(1, "braced")
    roll.add_options(draft, options, "def_")
    roll.magic = trait_rolls.magic_defense_cost(draft.rules, who) if by_magic else 0
    return roll


def pay_for_defense(draft: Draft, defense: TraitRoll, target: Character) -> None:
    defense.pay(draft)
    if defense.who.id != target.id:
        draft.put(evolve(draft[defense.who.id], guarding=target.id))


def _find_guard(draft: Draft, aim: Aim[Character]) -> Character | None:
    """Return the magician whom the GM named, or one who has guarded the target this round."""
    if aim.options.has("guard"):
        named = draft[aim.options.who("guard")]
        # A series may have several targets, and a magician guards only one of them.
        if not aim.index or named.guarding in (NOBODY, aim.target.id):
            return named
    if aim.options.text("defend"):
        return None
    guards = (who for who in draft.fight if who.guarding == aim.target.id)
    return next((who for who in guards if who.fighting and who.id != aim.attacker.id), None)


def _guard_roll(draft: Draft, guard: Character, ward: Character, typed: str) -> TraitRoll:
    magic = sorted(guard.best_traits("magic"), key=lambda it: it.name not in guard.defended_with)
    trait = trait_rolls.find_trait(guard, typed) if typed else next(iter(magic), UNTRAINED)
    if trait.kind != "magic":
        draft.forbid(f"{guard.name} has no magic trait to guard with.", "Pick a magician")
    if not guard.fighting:
        draft.forbid(f"{guard.name} is in no state to guard anyone.", "Pick another magician")
    roll = trait_rolls.with_trait(draft, guard, trait, "defense", ward.id)
    roll.reasons.insert(0, f"{guard.name} guards")
    return roll


def _use_range_dice(
    draft: Draft, roll: TraitRoll, weapon: Weapon, metres: int, situation: dict[str, int]
) -> None:
    """At a distance, range and situation give the dice. A dodger's trait becomes bonus dice."""
    dodging = roll.dice
    if not weapon.range:
        advice = 'Give it one such as "hurled", leave the distance out'
        draft.forbid(f"{weapon.name} has no `range`.", advice)
    bands = draft.rules.range_bands(weapon.range or "hurled")
    if metres > bands[-1]:
        refusal = f"{metres} m is out of range: {weapon.name} reaches {bands[-1]} m."
        draft.forbid(refusal, "Move closer")
    band = min(len(bands), 1 + sum(metres > edge for edge in bands))
    given = {word: dice for word, dice in situation.items() if dice}
    roll.dice = band + sum(given.values())
    roll.reasons[:0] = [f"{band}d6 for {metres} m", *(f"+{n}d6 {it}" for it, n in given.items())]
    roll.add(dodging, "dodging")
