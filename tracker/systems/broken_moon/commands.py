"""What a character does besides one attack: several actions, checks, and other spells."""

import re

from attrs import evolve

from tracker.commands import attacks, health, params
from tracker.commands.params import BONUS, PENALTY
from tracker.model import keys, limits
from tracker.model.command import Command
from tracker.model.dice.pool import Pool
from tracker.model.dice.rolls import Call
from tracker.model.draft import Part, Secret
from tracker.model.refusal import Refusal, pick
from tracker.model.text import counted, fold
from tracker.model.verb import Asking, Kind, Param, Verb
from tracker.rules import actions, effect_table, effects, group_parts
from tracker.systems.broken_moon import attack, options, trait_rolls, wounds
from tracker.systems.broken_moon.character import ROUNDS_A_MINUTE, Character, Scene, Weapon
from tracker.systems.broken_moon.dice import is_botch
from tracker.systems.broken_moon.trait_rolls import Handful

AGAINST_A_SKILL, AGAINST_A_SPELL = Pool.of(2), Pool.of(1)
ANY_SPELL = Weapon("Spell", 0, "spell")


def declare_actions(draft: Scene, command: Command) -> None:
    who = draft.put(evolve(draft[command.who("name")], actions=command.number("n")))
    cost = Handful(1)
    cost.add_several_actions(who)
    taken = f" declared {counted(who.actions, 'action')} this round."
    draft.say(who, taken, working="".join(cost.reasons))


def _declare_flurry(draft: Scene, command: Command) -> None:
    draft.put(actions.with_room(draft.fight, draft[command.who("attacker")], command.number("n")))


def flurry(draft: Scene, command: Command) -> None:
    attacks.volley(
        draft, command, command.number("n"), f" took {counted(command.number('n'), 'action')}"
    )


def _opposition(draft: Scene, command: Command, otherwise: Pool, trait: str = "") -> Call:
    """What `vs` names: dice, a difficulty, or someone, who rolls the same trait unless told."""
    against = command.text("vs")
    if not against:
        return _opposing(otherwise)
    if re.fullmatch(r"[\ddx×*% +.-]*[\d%]", against, re.IGNORECASE):
        return _opposing(Pool.parse(against).because("as given"))
    difficulties = draft.rules.difficulties
    words = against.replace("_", " ").replace("-", " ")
    name, colon, word = against.rpartition(":")
    if not colon:
        known = [*difficulties]
        if not any(fold(row).startswith(fold(words)) for row in difficulties):
            known, words = [*known, *(who.name for who in draft.fight)], against
        name = against if against.startswith("/") else pick(words, known, "difficulty or opponent")
        if name in difficulties:
            return _opposing(difficulties[name].because(name))
        word = trait if draft.fight.find(name).trait(trait) else ""
    other = draft.fight.find(name)
    handful = _rolling(other, word)
    handful.reasons.insert(0, other.name)
    trait_rolls.use(
        draft,
        other,
        trait_rolls.UNTRAINED,
        "defense",
        xp=handful.ask(draft, other, command, "def_"),
    )
    return _opposing(handful.pool(), other)


def _opposing(pool: Pool, by: Character | None = None) -> Call:
    return Call("vs_roll", by, pool, "opposing roll" if pool.dice else "against")


def _rolling(who: Character, word: str) -> Handful:
    handful = Handful.of(trait_rolls.named(who, word) if word else trait_rolls.UNTRAINED)
    if handful.dice < 1:
        raise Refusal("A roll needs at least 1 die. Name a trait, or a number of dice.")
    handful.add_hindrances(who)
    handful.add_several_actions(who)
    return handful


def _contest(
    draft: Scene, command: Command, who: Character, handful: Handful, against: Call
) -> tuple[int, str, str]:
    """The margin (0 for a failure), the result in a word, and the working."""
    if not against.by and any(command.number(f"def_{each}") for each in ("bonus", "penalty", "xp")):
        raise Refusal("Nobody opposes this roll, so it has no defender's dice. Take them off.")
    call = Call("roll", who, handful.pool(), "roll")
    draft.dice.announce(call, against)
    roll, other = draft.dice.roll(call), draft.dice.roll(against)
    working = f"{roll} · against {other}"
    if is_botch(roll.pool, roll.total):
        return 0, "botched", working
    if roll.total <= other.total:
        return 0, "failed", working
    margin = roll.total - other.total
    return margin, "succeeded", f"{working} · margin {margin}"


def check(draft: Scene, command: Command) -> None:
    who = draft[command.who("name")]
    trait = trait_rolls.named(who, command.text("trait")).name if command.text("trait") else ""
    handful = _rolling(who, command.text("trait"))
    xp = handful.ask(draft, who, command)
    against = _opposition(draft, command, AGAINST_A_SKILL, trait)
    _, result, working = _contest(draft, command, who, handful, against)
    trait_rolls.use(draft, who, trait_rolls.UNTRAINED, "attack", xp=xp)
    draft.say(
        who,
        f" {result}",
        Secret(f" with {trait}" if trait else ""),
        " on a check.",
        loud=result,
        working=working,
    )


def cast(draft: Scene, command: Command) -> None:
    who = draft[command.who("name")]
    target = draft[command.who("target") or who.id]
    attacks.require_able(draft, who)
    when = Secret(actions.timing(draft.fight, who, command))
    who = draft.put(actions.about_to_act(draft.fight, who, command))
    trait = trait_rolls.spell_trait(draft, who, command.text("trait"))
    handful = trait_rolls.insist(draft, who, trait, "attack")
    handful.add_hindrances(who)
    handful.add_several_actions(who)
    xp = handful.ask(draft, who, command)
    text = keys.line(command.text("condition"))
    effect = (
        effect_table.row(draft.fight, command.text("effect"))[0] if command.has("effect") else ""
    )
    if command.has("heal"):
        wounds.heal(draft, target, 0)  # refused before the point is spent, if it cannot work
    # Nobody fights off healing.
    hostile = (
        not draft.fight.teams.together(target.side, who.side)
        and not target.object
        and (text or effect or not command.has("heal"))
    )
    if hostile:
        health.require_standing(target)
        handful.add(-target.resist_magic, "resists magic")
    if hostile and not command.text("vs"):
        defense = attack.defense_against(draft, who, target, ANY_SPELL, command)
        attack.pay_for_defense(draft, defense, target)
        against = Call("vs_roll", defense.who, defense.pool, "defense")
    else:
        against = _opposition(draft, command, AGAINST_A_SPELL)
    margin, result, working = _contest(draft, command, who, handful, against)
    trait_rolls.use(draft, who, trait, "attack", magic=1, xp=xp)
    draft.put(actions.spent(draft[who.id], command))
    remark = attack.falls_short(margin, command.number("range"))
    if remark:
        margin, result = 0, "failed"
    elif margin:
        lasting = attack.lasts_with_spell(draft, effect) if effect else not command.has("heal")
        remark = attack.spell_strength(margin, lasting or bool(text))
    on: list[Part] = [" on ", target] if target.id != who.id else []
    draft.say(
        who,
        " cast a spell",
        *on,
        f", and {result}",
        when,
        ".",
        Secret(f" {remark}".rstrip()),
        loud=result,
        working=working,
    )
    if margin and command.has("heal"):
        health.restore(draft, draft[target.id], margin)
    if not margin or not (text or effect):
        return
    if hostile and draft[target.id].standing > 1:
        target = draft[group_parts.set_apart(draft, draft[target.id], 1).id]
    rounds = margin * ROUNDS_A_MINUTE
    if effect:
        effects.afflict(
            draft, draft[target.id], *effect_table.row(draft.fight, effect, rounds), who.id
        )
    if text:
        effects.afflict(draft, draft[target.id], text, {"rounds": rounds})


def _first_trait(asking: Asking) -> str:
    return next(iter(options.traits_of("name")(asking)), "")


_ACTIONS = evolve(params.amount("actions this round", low=1, high=limits.DICE), kind=Kind.NUMBER)
_CONTEST = (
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
    BONUS,
    PENALTY,
    options.XP,
    options.WITH,
    *(each for each in options.OPTIONS if each.name.startswith("def_")),
)
_TRAIT = Param("trait", Kind.WORD, hotkeys="t", choices=options.traits_of("name"))

VERBS = (
    Verb(
        "actions",
        "Several actions",
        "Declare how many this round",
        declare_actions,
        (params.someone(acting=True), _ACTIONS),
        key="#",
    ),
    Verb(
        "flurry",
        "Flurry",
        "Several actions, all of them attacks on one target or group",
        flurry,
        (
            attacks.ATTACKER,
            params.target_of("attacker"),
            evolve(_ACTIONS, offer=lambda asking: "2"),
            attacks.WEAPON,
            *attacks.in_series((*options.OPTIONS, *attacks.TRICKS)),
        ),
        fighting=True,
        aims=True,
        declare=_declare_flurry,
        key="F",
    ),
    Verb(
        "check",
        "Check",
        "Roll a trait against a difficulty, or against someone",
        check,
        (params.someone(), evolve(_TRAIT, positional=True, offer=_first_trait), *_CONTEST),
        key="t",
    ),
    Verb(
        "cast",
        "Cast a spell",
        "A spell that is not an attack",
        cast,
        (
            params.someone(
                among=lambda who: who.fighting and getattr(who, "max_magic", 0), acting=True
            ),
            evolve(params.someone("target"), required=False),
            *_CONTEST,
            Param("heal", Kind.FLAG, "restores its margin in hit points", hotkeys="h"),
            evolve(params.EFFECT, help="one from the table", rare=False),
            Param("condition", Kind.WORD, "what it leaves on the target"),
            evolve(_TRAIT, rare=True),
            attacks.FREE,
            *(
                each
                for each in options.OPTIONS
                if each.name in ("guard", "defend", "waive", "range")
            ),
        ),
        key="m",
        memorable=True,
    ),
)
