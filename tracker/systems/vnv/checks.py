"""Rolls that are no attack: saves, detecting, inventing and reactions."""

from tracker.commands import params
from tracker.model.command import Command
from tracker.model.dice.rolls import Call
from tracker.model.refusal import Refusal, pick
from tracker.model.verb import Kind, Param, Verb
from tracker.systems.vnv import derived
from tracker.systems.vnv.attack import D20, MODIFIERS
from tracker.systems.vnv.character import SCORES, Character, Scene
from tracker.systems.vnv.file_keys import ALIGNMENTS
from tracker.systems.vnv.wounds import D100

CHECKS = ("hidden", "danger", "reaction", *SCORES, "inventing")


def _save(draft: Scene, command: Command, who: Character, score: str, modifier: int) -> None:
    dice, needed = D100 if command.has("hard") else D20, getattr(who, score) + modifier
    why = f"{score.capitalize()} {getattr(who, score)}" + (f" {modifier:+} GM" if modifier else "")
    roll = draft.dice.roll(
        Call("roll", who, dice.because(f"needs {needed} or less: {why}"), "roll")
    )
    result = "made" if roll.total <= needed else "failed"
    draft.say(
        who,
        f" {result} a save against {score.capitalize()}.",
        working=f"d{dice.highest} {roll}",
        loud="saved" if roll.total <= needed else "failed",
    )


def check(draft: Scene, command: Command) -> None:
    who = draft[command.who("name")]
    typed = command.text("what").lower().removeprefix("detect").strip(" _-")
    what = pick({"agl": "agility", "int": "intelligence"}.get(typed, typed), CHECKS, "check")
    sheet = derived.of(draft.rules, who)
    modifier = command.number("bonus") - command.number("penalty")
    if what in SCORES:
        _save(draft, command, who, what, modifier)
        return
    if what != "reaction":
        needed = sheet[what if what == "inventing" else f"detect_{what}"] + modifier
        roll = draft.dice.roll(Call("roll", who, D100.because(f"needs {needed} or less"), "roll"))
        results = (f"detected {what}", f"did not detect {what}")
        if what == "inventing":
            results = ("got the invention to work", "did not get the invention to work")
        draft.note(
            f"{who.name} {results[0] if roll.total <= needed else results[1]}.", f"d100 {roll}"
        )
        return
    theirs = command.text("vs").lower() or who.alignment
    if command.text("vs") and theirs not in ALIGNMENTS:
        theirs = draft.fight.find(command.text("vs")).alignment
    if command.text("vs") and not (theirs and who.alignment):
        raise Refusal(
            "A reaction needs both alignments. Give each `alignment=good` or `evil` with `set`.",
            verb="set",
        )
    reaction = sheet["reaction"] * (1 if theirs == who.alignment else -1)
    side = "their own side" if theirs == who.alignment else "the other side"
    roll = draft.dice.roll(Call("roll", who, D20.because(f"{reaction:+} from {side}"), "roll"))
    total = roll.total + reaction + modifier
    working = f"d20 {roll} {modifier:+} GM" if modifier else f"d20 {roll}"
    draft.note(f"The reaction to {who.name} is {total}.", working)


VERBS = (
    Verb(
        "check",
        "Check or save",
        "A save; detect hidden or danger; inventing; or a reaction",
        check,
        (
            params.someone(),
            Param(
                "what",
                Kind.TEXT,
                positional=True,
                required=True,
                hotkeys="t",
                choices=lambda asking: CHECKS,
                offer=lambda asking: CHECKS[0],
            ),
            Param("roll", Kind.ROLL),
            Param(
                "vs",
                Kind.WORD,
                "who reacts: a name, good or evil",
                tagged=True,
                shown=lambda asking: asking.values.get("what") == "reaction",
            ),
            Param(
                "hard",
                Kind.FLAG,
                "on d100",
                shown=lambda asking: asking.values.get("what") in SCORES,
            ),
            *MODIFIERS,
        ),
        key="t",
    ),
)
