"""What a character does besides one attack: several actions, checks, and other spells."""

import re

from attrs import evolve

from tracker.core import keys, limits, turns
from tracker.core.dice import Pool
from tracker.core.draft import Part, Secret
from tracker.core.language import Asking, Command, Kind, Param, Verb
from tracker.core.refusal import Refusal, pick
from tracker.core.rolls import Call
from tracker.core.text import counted
from tracker.core.verbs import attacks, health, params
from tracker.core.verbs.params import BONUS, PENALTY
from tracker.systems.broken_moon import attack, pools
from tracker.systems.broken_moon.character import ROUNDS_A_MINUTE, Character, Scene
from tracker.systems.broken_moon.pools import Handful

AGAINST_A_SKILL, AGAINST_A_SPELL = Pool(2), Pool(1)
METRES_A_POINT = 10


def actions(draft: Scene, command: Command) -> None:
    who = draft.update(draft.fight.find(command["name"]), actions=command.number("n"))
    cost = Handful(1)
    cost.hurry(who)
    taken = f" takes {counted(who.actions, 'action')} this round."
    draft.say(who, taken, working="".join(cost.reasons))


def _declare_flurry(draft: Scene, command: Command) -> None:
    draft.update(draft.fight.find(command["attacker"]), actions=command.number("n"))


def flurry(draft: Scene, command: Command) -> None:
    attacks.volley(
        draft, command, command.number("n"), f" takes {counted(command.number('n'), 'action')}"
    )


def _opposition(draft: Scene, against: str, otherwise: Pool) -> Call:
    if not against:
        return Call("vs_roll", None, otherwise, "opposing roll")
    if re.fullmatch(r"[\dd +-]*\d", against, re.IGNORECASE):
        return Call("vs_roll", None, Pool.parse(against), "opposing roll")
    name, colon, word = against.rpartition(":")
    if not colon:
        row = pick(
            against.replace("_", " ").replace("-", " "), draft.rules.difficulties, "difficulty"
        )
        return Call(
            "vs_roll", None, evolve(draft.rules.difficulties[row], reasons=(row,)), "against"
        )
    other = draft.fight.find(name)
    handful = _rolling(other, word)
    handful.reasons.insert(0, other.name)
    return Call("vs_roll", other, handful.pool(), "opposing roll")


def _rolling(who: Character, word: str) -> Handful:
    handful = Handful.of(pools.named(who, word) if word else pools.UNTRAINED)
    if handful.dice < 1:
        raise Refusal("A roll needs at least 1 die. Name a trait, or a number of dice.")
    handful.suffer(who)
    handful.hurry(who)
    return handful


def _contest(draft: Scene, who: Character, handful: Handful, against: Call) -> tuple[int, str, str]:
    """The margin (0 for a failure), the result in a word, and the working."""
    call = Call("roll", who, handful.pool(), "roll")
    draft.dice.announce(call, *[against] * bool(against.pool.dice))
    roll, other = draft.dice.roll(call), draft.dice.roll(against)
    margin = 0 if roll.botch else max(0, roll.total - other.total)
    result = "succeeds" if margin else "botches" if roll.botch else "fails"
    return margin, result, f"{roll} · against {other}" + f" · margin {margin}" * bool(margin)


def check(draft: Scene, command: Command) -> None:
    who = draft.fight.find(command["name"])
    handful = _rolling(who, command["trait"])
    xp = handful.ask(draft, who, command)
    _, result, working = _contest(
        draft, who, handful, _opposition(draft, command["vs"], AGAINST_A_SKILL)
    )
    pools.use(draft, who, pools.UNTRAINED, "attack", xp=xp)
    trait = pools.named(who, command["trait"]).name if command["trait"] else ""
    draft.say(
        who, f" {result}", Secret(f" with {trait}" * bool(trait)), " on a check.", working=working
    )


def cast(draft: Scene, command: Command) -> None:
    who = draft.fight.find(command["name"])
    target = draft.fight.find(command["target"]) if command["target"] else who
    attacks.require_able(draft, who)
    trait = pools.spell_trait(draft, who, command["trait"])
    handful = pools.insist(draft, who, trait, "attack")
    handful.suffer(who)
    handful.hurry(who)
    xp = handful.ask(draft, who, command)
    text = keys.line(command["condition"])
    if command["heal"]:
        draft.system.heal(draft, target, 0)  # refused before the point is spent, if it cannot work
    margin, result, working = _contest(
        draft, who, handful, _opposition(draft, command["vs"], AGAINST_A_SPELL)
    )
    pools.use(draft, who, trait, "attack", magic=1, xp=xp)
    draft.update(who, acted=who.acted + 1)
    reach = f" It lasts {counted(margin, 'minute')}, and reaches {margin * METRES_A_POINT} m."
    on: list[Part] = [" on ", target] if target.id != who.id else []
    draft.say(
        who,
        " casts a spell",
        *on,
        f", and {result}.",
        Secret(reach * bool(margin)),
        working=working,
    )
    if margin and command["heal"]:
        health.restore(draft, draft[target.id], margin)
    if margin and text:
        lasting = turns.lasting(draft.fight, text, margin * ROUNDS_A_MINUTE)
        health.afflict(draft, draft[target.id], lasting)


def _first_trait(asking: Asking) -> str:
    return next(iter(attack.traits_of("name")(asking)), "")


_ACTIONS = params.amount("actions this round", low=1, high=limits.DICE)
_CONTEST = (
    Param("vs", Kind.WORD, "11, 3d6, hard, or NAME:TRAIT", label="Difficulty", hotkeys="v"),
    Param("roll", Kind.ROLL),
    Param("vs_roll", Kind.ROLL),
    BONUS,
    PENALTY,
    attack.XP,
    attack.WITH,
)
_TRAIT = Param("trait", Kind.WORD, hotkeys="t", choices=attack.traits_of("name"))

VERBS = (
    Verb(
        "actions",
        "Several actions",
        "Declare how many this round",
        actions,
        (params.someone(acting=True), _ACTIONS),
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
            *attacks.in_series(attack.OPTIONS),
        ),
        fighting=True,
        aims=True,
        declare=_declare_flurry,
    ),
    Verb(
        "check",
        "Check",
        "Roll a trait against a difficulty, or against someone",
        check,
        (params.someone(), evolve(_TRAIT, positional=True, offer=_first_trait), *_CONTEST),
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
            Param("condition", Kind.WORD, "what it leaves on the target"),
            evolve(_TRAIT, rare=True),
        ),
    ),
)
