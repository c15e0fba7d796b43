"""The verbs for evading, spending Power and making checks, and the options of the common verbs."""

from functools import partial

from attrs import evolve

from tracker.api import Call, Command, Kind, Param, Refusal, Secret, Verb, limits, params, steps
from tracker.api.text import match_name

from . import attack, derived
from .attack import D20
from .character import ALIGNMENTS, NEUTRAL, SCORES, Character, Draft
from .wounds import D100, POWER_PER_POINT

CHECKS = ("hidden", "danger", "reaction", *SCORES, "inventing")
_ABBREVIATIONS = {"agl": "agility", "int": "intelligence"}


def evade(draft: Draft, command: Command) -> None:
    who = draft[command.who("name")]
    timing = steps.begin_action(draft, who, command)
    cost = attack.action_cost(draft, who)
    who = attack.pay_for_action(draft, who, cost)
    draft.put(evolve(who, evading=True, acted=who.acted + who.members_in_reach))
    working = f"Power {who.power} / {POWER_PER_POINT}: −{who.power // POWER_PER_POINT} to be hit"
    if cost:
        working += f" · costs {cost} Power"
    draft.say(who, " evaded", timing, ".", working=working)


def spend(draft: Draft, command: Command) -> None:
    who, amount, on_power = draft[command.who("name")], command.number("n"), ""
    if command.has("on"):
        costs = {each.name: each.cost for each in who.powers}
        power = match_name(command.text("on"), costs, f"power of {who.name}")
        amount, on_power = amount or costs[power], f" on {power}"
    if not amount:
        raise Refusal("No cost is known for that. Give the amount, as in `spend Kestrel 6`.")
    attack.require_power(draft, who, amount, "Spend less")
    left = draft.put(evolve(who, power=max(0, who.power - amount))).power
    figure = str if who.player else Secret  # players see the numbers only for their own characters
    spent = (" spent ", figure(f"{amount} "), "Power", Secret(on_power), ".")
    draft.say(who, *spent, figure(f" {left} left."))


def check(draft: Draft, command: Command) -> None:
    who = draft[command.who("name")]
    typed = command.text("what").lower().removeprefix("detect").strip(" _-")
    what = match_name(_ABBREVIATIONS.get(typed, typed), CHECKS, "check")
    modifier = command.number("bonus") - command.number("penalty")
    if what in SCORES:
        _roll_save(draft, who, what, modifier, command.has("hard"))
    elif what == "reaction":
        _roll_reaction(draft, who, command.text("vs"), modifier)
    else:
        _roll_to_detect_or_invent(draft, who, what, modifier)


def _roll_save(draft: Draft, who: Character, score: str, modifier: int, hard: bool) -> None:
    dice, needed = D100 if hard else D20, getattr(who, score) + modifier
    why = f"{score.capitalize()} {getattr(who, score)}" + (f" {modifier:+} GM" if modifier else "")
    call = Call("roll", who, dice.because(f"needs {needed} or less: {why}"), "roll")
    roll = draft.dice.roll(call)
    result, loud = ("made", "saved") if roll.total <= needed else ("failed", "failed")
    words = f" {result} a save against {score.capitalize()}."
    draft.say(who, words, working=f"d{dice.highest} {roll}", loud=loud)


def _roll_to_detect_or_invent(draft: Draft, who: Character, what: str, modifier: int) -> None:
    """Roll to detect something or to invent. Only the GM is told the result."""
    value, success, failure = f"detect_{what}", f"detected {what}", f"did not detect {what}"
    if what == "inventing":
        value = what
        success, failure = "got the invention to work", "did not get the invention to work"
    needed = derived.work_out(draft.rules, who)[value] + modifier
    roll = draft.dice.roll(Call("roll", who, D100.because(f"needs {needed} or less"), "roll"))
    draft.note(f"{who.name} {success if roll.total <= needed else failure}.", f"d100 {roll}")


def _roll_reaction(draft: Draft, who: Character, other: str, modifier: int) -> None:
    """`other` is an alignment or a name. The reaction modifier is reversed for the other side."""
    alignment = other.lower() or who.alignment
    if other and alignment not in ALIGNMENTS:
        alignment = draft.fight.find(other).alignment
    if other and not (alignment and who.alignment):
        advice = "Give each `alignment=good` or `evil` with `set`."
        raise Refusal(f"A reaction needs both alignments. {advice}", verb="set")
    sign, side = (1, "their own side") if alignment == who.alignment else (-1, "the other side")
    if (alignment == NEUTRAL) != (who.alignment == NEUTRAL):
        sign, side = 0, "neither side"
    reaction = sign * derived.work_out(draft.rules, who)["reaction"]
    roll = draft.dice.roll(Call("roll", who, D20.because(f"{reaction:+} from {side}"), "roll"))
    working = f"d20 {roll} {modifier:+} GM" if modifier else f"d20 {roll}"
    draft.note(f"The reaction to {who.name} is {roll.total + reaction + modifier}.", working)


def _power_names(form: params.FormState) -> list[str]:
    who = form.who("name")
    return [each.name for each in who.powers] if who else []


_rare_number = partial(Param, kind=Kind.NUMBER, rare=True)
_MODIFIERS = (evolve(params.BONUS, high=100), evolve(params.PENALTY, high=100))
ATTACK_OPTIONS = (
    *(Param(name, Kind.ROLL) for name in ("roll", "damage", "roll_with", "knockout")),
    *_MODIFIERS,
    _rare_number(
        "to_hit", help="for this roll", label="Base to hit", low=-1_000, high=1_000, hotkeys="t"
    ),
    _rare_number("member", help="which of a group; the hurt come first", low=1, high=limits.GROUP),
)
DAMAGE_OPTIONS = (
    Param("blow", Kind.FLAG, "a fall or a blast: rolling with it, knockout", hotkeys="b"),
    Param("roll_with", Kind.ROLLS),
    Param("knockout", Kind.ROLLS),
)
ROUND_OPTIONS = (Param("wake", Kind.ROLLS, "a d100 for each who is unconscious"),)

VERBS = (
    Verb(
        "evade",
        "Evade",
        "Spend an action to be harder to hit this turn",
        evade,
        (params.combatant(acting=True),),
        fighting=True,
        key="E",
    ),
    Verb(
        "spend",
        "Pay Power",
        "For a power that is no attack",
        spend,
        (
            params.combatant(),
            evolve(params.amount("empty: the power's own cost", low=1), required=False),
            Param("on", Kind.WORD, label="For", hotkeys="f", choices=_power_names),
        ),
        key="p",
    ),
    Verb(
        "check",
        "Check or save",
        "A save; detect hidden or danger; inventing; or a reaction",
        check,
        (
            params.combatant(),
            evolve(params.choice("what", Kind.TEXT, lambda form: CHECKS), hotkeys="t"),
            Param("roll", Kind.ROLL),
            Param(
                "vs",
                Kind.WORD,
                "who reacts: a name, good or evil",
                tagged=True,
                shown=lambda form: form.values.get("what") == "reaction",
            ),
            Param("hard", Kind.FLAG, "on d100", shown=lambda it: it.values.get("what") in SCORES),
            *_MODIFIERS,
        ),
        key="t",
    ),
)
