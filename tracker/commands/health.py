"""The `damage`, `heal` and `roll` commands."""

from collections.abc import Iterator

from attrs import evolve

from tracker.commands import params
from tracker.model import limits
from tracker.model.combatant import Combatant
from tracker.model.command import Command
from tracker.model.dice.pool import Pool
from tracker.model.dice.rolls import Call
from tracker.model.draft import Draft, secret_unless_player
from tracker.model.refusal import Refusal
from tracker.model.verb import Kind, Mode, Param, Verb
from tracker.rules import direct_damage, effects
from tracker.rules.direct_damage import describe_health_change, tone_of
from tracker.rules.system import AnySystem


def named_combatants(draft: Draft, command: Command, name: str = "name") -> Iterator[Combatant]:
    """Yield each combatant that a parameter names, once, in their latest state in the draft."""
    return (draft[who] for who in dict.fromkeys(command.those(name)))


def damage(draft: Draft, command: Command) -> None:
    amount, armored = command.number("n"), command.has("armored")
    everyone = list(named_combatants(draft, command))
    if len(everyone) == 1:
        require_standing(everyone[0])
    armor = [
        Call("armor", who, draft.system.armor(draft.rules, who), f"{who.name}'s armor", index)
        for index, who in enumerate(everyone if armored else ())
    ]
    draft.dice.announce(*armor)
    kind = draft.system.kind_of_damage(command)
    for index, who in enumerate(named_combatants(draft, command)):
        if who.count and not who.standing:
            continue
        taken, working = amount, []
        if armored:
            stopped = draft.dice.roll(armor[index])
            taken = max(0, amount - max(0, stopped.total))
            working.append(f"{amount} − armor {stopped}")
        hurt, explained = direct_damage.apply_damage(
            draft, who, taken, command, command.number("members", 1)
        )
        how_much = f"{taken} {kind} " if kind else f"{taken} "
        draft.say(
            who,
            " took ",
            secret_unless_player(who, how_much) if taken else "no ",
            "damage.",
            *describe_health_change(who, hurt),
            working=" · ".join(filter(None, [*working, explained])),
            tone=tone_of(who, hurt),
        )
        effects.after_damage(draft, who)


def require_standing(who: Combatant) -> None:
    if who.count and not who.standing:
        raise Refusal(f"None of {who.name} is standing. Pick another target.")


def heal(draft: Draft, command: Command) -> None:
    amount = command.number("n")
    for who in named_combatants(draft, command):
        if not command.has("extra"):
            heal_and_log(draft, who, amount)
        elif who.count:
            raise Refusal(f"A group has no hit points to add to. Leave {who.name} out.")
        else:
            draft.put(evolve(who, extra_hp=min(limits.NUMBER, who.extra_hp + amount)))
            gain = secret_unless_player(who, f"{amount} ")
            draft.say(who, " gained ", gain, "extra hit points.", tone="heal")


def heal_and_log(draft: Draft, who: Combatant, amount: int) -> None:
    healed = draft.put(draft.system.heal(draft, who, amount))
    if healed == who:
        draft.note(f"{who.name} had nothing to heal.")
        return
    gain = secret_unless_player(who, "" if who.count else f" {healed.hp - who.hp}")
    draft.say(who, " healed", gain, ".", *describe_health_change(who, healed), tone="heal")


def roll(draft: Draft, command: Command) -> None:
    pool = Pool.parse(command.text("dice"))
    rolled = draft.dice.roll(Call("dice", None, pool))
    draft.note(f"{pool} rolled {rolled.total}.", str(rolled))


def _amount_and_roll(help: str) -> tuple[Param, Param]:
    return evolve(params.amount(help), called_by="roll"), Param("roll", Kind.ROLL)


def verbs(system: AnySystem) -> tuple[Verb, ...]:
    return (
        Verb(
            "damage",
            "Damage",
            "Take points off directly",
            damage,
            (
                params.AFFECTED,
                *_amount_and_roll("9, 5+3 or 2d6"),
                Param(
                    "members",
                    Kind.NUMBER,
                    "of a group, who each take it; empty: 1",
                    low=1,
                    high=limits.GROUP,
                    hotkeys="m",
                    shown=lambda form: any(who.count for who in form.combatants("name")),
                ),
                Param("armored", Kind.FLAG, "each one's armor comes off", hotkeys="a"),
                Param("armor", Kind.ROLLS),
                *system.damage_options,
            ),
            key="d",
            campaign_key="d",
            footer={Mode.FIGHT: 3},
        ),
        Verb(
            "heal",
            "Heal",
            "Give points back, or stand members of a group up",
            heal,
            (
                params.AFFECTED,
                *_amount_and_roll("9, 5+3 or 2d6; on a group, how many stand up"),
                Param("extra", Kind.FLAG, "on top of the rest, and lost first", hotkeys="e"),
            ),
            key="h",
            campaign_key="h",
            footer={Mode.FIGHT: 7},
        ),
        Verb(
            "roll",
            "Roll dice",
            "Roll any dice",
            roll,
            (params.text("such as 3d6+1", "dice"),),
            key="*",
        ),
    )
