"""The verbs for several actions, checks, and spells that are not attacks."""

import re

from attrs import evolve

from tracker.api import (
    Aim,
    Call,
    Command,
    Kind,
    Param,
    Pool,
    Refusal,
    Secret,
    Verb,
    keys,
    limits,
    params,
    steps,
    verbs,
)
from tracker.api.text import fold_name, match_name, with_count

from . import attack, options, trait_rolls, wounds
from .character import ROUNDS_PER_MINUTE, UNTRAINED, Character, Draft, Weapon
from .defense import defense_against, pay_for_defense
from .dice import is_botch
from .trait_rolls import TraitRoll

CHECK_DIFFICULTY, SPELL_DIFFICULTY = Pool.of(2), Pool.of(1)  # when the GM gives none
ANY_SPELL = Weapon("Spell", 0, "spell")


def declare_actions(draft: Draft, command: Command) -> None:
    who = draft.put(evolve(draft[command.who("name")], actions=command.number("n")))
    cost = TraitRoll.start(who, UNTRAINED)
    cost.add_several_actions()
    declared = f" declared {with_count(who.actions, 'action')} this round."
    draft.say(who, declared, working="".join(cost.reasons))


def _opposition(draft: Draft, command: Command, default: Pool, trait: str = "") -> Call:
    """Return the roll that `vs` names: dice, a difficulty, or an opponent's trait.

    An opponent with no trait named rolls the same `trait` as the character, if they have it.
    """
    typed, difficulties = command.text("vs"), draft.rules.difficulties
    if not typed:
        return _opposing_call(default)
    if re.fullmatch(r"[\ddx×*% +.-]*[\d%]", typed, re.IGNORECASE):
        return _opposing_call(Pool.parse(typed).because("as given"))
    name, colon, their_trait = typed.rpartition(":")
    if not colon:
        known, words = [*difficulties], typed.replace("_", " ").replace("-", " ")
        if not any(fold_name(row).startswith(fold_name(words)) for row in difficulties):
            known, words = [*known, *(who.name for who in draft.fight)], typed
        is_tag = typed.startswith("/")
        name = typed if is_tag else match_name(words, known, "difficulty or opponent")
        if name in difficulties:
            return _opposing_call(difficulties[name].because(name))
        their_trait = trait if draft.fight.find(name).trait(trait) else ""
    roll = _check_roll(draft, draft.fight.find(name), their_trait)
    roll.reasons.insert(0, roll.who.name)
    roll.add_options(draft, command, "def_")
    roll.pay(draft)
    return _opposing_call(roll.pool, roll.who)


def _opposing_call(pool: Pool, by: Character | None = None) -> Call:
    return Call("vs_roll", by, pool, "opposing roll" if pool.dice else "against")


def _check_roll(draft: Draft, who: Character, typed: str) -> TraitRoll:
    trait = trait_rolls.find_trait(who, typed) if typed else UNTRAINED
    return TraitRoll.start(who, trait).hindered(draft.rules)


def _roll_against(draft: Draft, own: TraitRoll, against: Call) -> tuple[int, str, str]:
    """Roll both sides. Return the margin (0 for a failure), a word for it, and the arithmetic."""
    if not against.by and any(draft.command.number(it.name) for it in options.DEFENDERS_DICE):
        raise Refusal("Nobody opposes this roll, so it has no defender's dice. Take them off.")
    call = Call("roll", own.who, own.pool, "roll")
    draft.dice.announce(call, against)
    roll, opposing = draft.dice.roll(call), draft.dice.roll(against)
    own.pay(draft)
    margin, working = roll.total - opposing.total, f"{roll} · against {opposing}"
    if is_botch(roll.pool, roll.total):
        return 0, "botched", working
    if margin <= 0:
        return 0, "failed", working
    return margin, "succeeded", f"{working} · margin {margin}"


def check(draft: Draft, command: Command) -> None:
    """Roll a trait against a difficulty or an opponent."""
    who = draft[command.who("name")]
    roll = _check_roll(draft, who, command.text("trait"))
    roll.add_options(draft, command)
    trait = roll.trait.name
    against = _opposition(draft, command, CHECK_DIFFICULTY, trait)
    _, result, working = _roll_against(draft, roll, against)
    with_trait = Secret(f" with {trait}" if trait else "")
    draft.say(who, f" {result}", with_trait, " on a check.", loud=result, working=working)


def cast(draft: Draft, command: Command) -> None:
    """Cast a spell that is not an attack. Its margin gives its reach, duration and healing."""
    target = draft[command.who("target") or command.who("name")]
    timing = steps.begin_action(draft, draft[command.who("name")], command)
    who = draft[command.who("name")]
    roll = trait_rolls.spell_roll(draft, who, command.text("trait"))
    roll.add_options(draft, command)
    condition, heals = keys.line(command.text("condition")), command.has("heal")
    effect = command.text("effect") and steps.find_effect(draft.fight, command.text("effect"))[0]
    if heals:
        wounds.require_healable(draft, target)  # before the point of magic is spent

    # An enemy resists any spell except one that only heals.
    is_enemy = not draft.fight.teams.together(target.side, who.side) and not target.object
    resisted = is_enemy and (condition or effect or not heals)
    if resisted:
        steps.require_standing(target)
        roll.add(-target.resist_magic, "resists magic")
    if resisted and not command.text("vs"):
        defense = defense_against(draft, Aim(who, target, ANY_SPELL.name, command), ANY_SPELL)
        pay_for_defense(draft, defense, target)
        against = Call("vs_roll", defense.who, defense.pool, "defense", task="Defend")
    else:
        against = _opposition(draft, command, SPELL_DIFFICULTY)
    margin, result, working = _roll_against(draft, roll, against)
    steps.end_action(draft, who, command)

    if remark := attack.falls_short(margin, command.number("range")):
        margin, result = 0, "failed"
    elif margin:
        lasts = attack.lasts_as_long_as_spell(draft, effect) if effect else not heals
        remark = attack.describe_spell(margin, lasts or bool(condition))
    on_target = (" on ", target) if target.id != who.id else ()
    outcome = (f", and {result}", timing, ".", Secret(f" {remark}".rstrip()))
    draft.say(who, " cast a spell", *on_target, *outcome, loud=result, working=working)

    if margin and heals:
        steps.heal(draft, draft[target.id], margin)
    if margin and (condition or effect):
        affected = steps.single_out(draft, target) if resisted else target
        if effect:
            steps.inflict(draft, affected, effect, margin * ROUNDS_PER_MINUTE, who.id)
        if condition:
            steps.add_condition(draft, affected, condition, margin * ROUNDS_PER_MINUTE)


_ACTIONS = evolve(params.amount("actions this round", low=1, high=limits.DICE), kind=Kind.NUMBER)
_TRAIT = evolve(params.choice("trait", Kind.WORD, options.traits_of("name")), hotkeys="t")
_OPPOSED_ROLL = (
    Param(
        "vs",
        Kind.WORD,
        "11, 3d6, hard, or NAME:TRAIT",
        label="Difficulty",
        hotkeys="v",
        tagged=True,
    ),
    Param("roll", Kind.ROLL),
    Param("vs_roll", Kind.ROLL),
    params.BONUS,
    params.PENALTY,
    options.XP,
    options.WITH,
    *options.DEFENDERS_DICE,
)

VERBS = (
    Verb(
        "actions",
        "Declare several actions",
        "For checks and spells. The attack form has a number of its own",
        declare_actions,
        (params.combatant(acting=True), _ACTIONS),
    ),
    verbs.multiple_attack(
        "flurry",
        "Flurry",
        "The attack form, for several actions",
        evolve(_ACTIONS, offer=lambda form: "2"),
        options.OPTIONS,
        key="F #",
    ),
    Verb(
        "check",
        "Check",
        "Roll a trait against a difficulty, or against someone",
        check,
        (params.combatant(), evolve(_TRAIT, required=False), *_OPPOSED_ROLL),
        key="t",
    ),
    Verb(
        "cast",
        "Cast a spell",
        "A spell that is not an attack",
        cast,
        (
            params.combatant(
                among=lambda who: who.fighting and getattr(who, "max_magic", 0), acting=True
            ),
            evolve(params.combatant("target"), required=False),
            *_OPPOSED_ROLL,
            Param("heal", Kind.FLAG, "restores its margin in hit points", hotkeys="h"),
            evolve(params.EFFECT, help="one from the table", rare=False),
            Param("condition", Kind.WORD, "what it leaves on the target"),
            Param("trait", Kind.WORD, hotkeys="t", rare=True, choices=_TRAIT.choices),
            params.FREE,
            options.GUARD,
            options.DEFEND,
            options.RANGE,
            options.WAIVE,
        ),
        key="m",
        memorable=True,
    ),
)
