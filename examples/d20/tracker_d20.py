"""A d20 against armor class, in which a frightened fighter is Shaken."""

from typing import Annotated

from attrs import evolve, frozen

from tracker import api

D20_DIE = api.Pool.of(1, 20)
SIGNED = api.number(-20, 20)
FEAR_SAVE, SHAKEN_PENALTY = 11, 2


@frozen(kw_only=True)
class Fighter(api.Combatant):
    ac: int = 10
    to_hit: int = 0
    quickness: int = 0
    damage: api.Pool = api.Pool.of(1, 6)  # noqa: RUF009 (a pool is immutable)
    shaken: Annotated[bool, api.Lasts.FIGHT] = False


def frighten(draft, command):
    target = draft[command.who("target")]
    save = draft.dice.roll(api.Call("save", target, D20_DIE, "save"))
    if save.total >= FEAR_SAVE:
        draft.say(target, " stood firm.", working=f"save {save}")
    else:
        draft.put(evolve(target, shaken=True))
        draft.say(target, " became Shaken.", working=f"save {save}")


FRIGHTEN = api.Verb(
    "frighten",
    "Frighten",
    "Save, or be Shaken for the rest of the fight",
    frighten,
    (
        api.Param("target", api.Kind.WHO, positional=True, required=True),
        api.Param("save", api.Kind.ROLL),
    ),
    fighting=True,
    key="F",
)


class D20(api.System):
    name = "d20"
    title = "Plain d20"
    combatant = Fighter
    verbs = (FRIGHTEN,)
    points_a_die = 2
    attack_options = (
        api.Param("roll", api.Kind.ROLL),
        api.Param("damage", api.Kind.ROLL),
        api.Param("bonus", api.Kind.COUNT, high=20, hotkeys="b+"),
    )

    def keys(self, rules):
        return (
            api.Key("ac", api.number(0, 40), label="armor class"),
            api.Key("to_hit", SIGNED, "added to the d20"),
            api.Key("quickness", SIGNED, "added to initiative"),
            api.Key("damage", api.amount(), "such as 1d8+2"),
        )

    def marks(self, who):
        return [api.Mark("Shaken")] if who.shaken else []

    def initiative(self, rules, who):
        return api.Pool.of(1, 20, plus=who.quickness)

    def aim(self, draft, aim):
        attacker, target = aim.attacker, aim.target
        bonus = attacker.to_hit + aim.options.number("bonus")
        bonus += sum(condition.dice for condition in attacker.conditions)
        bonus -= SHAKEN_PENALTY if attacker.shaken else 0
        ac = target.ac + 2 * (target.braced + target.cover)
        die = D20_DIE.because(f"{bonus:+} against armor class {ac}")
        to_hit = api.Call("roll", attacker, die, "d20", aim.index, shared=True)
        damage = api.Call(
            "damage", attacker, attacker.damage, "damage", aim.index, later=True, shared=True
        )

        def outcome(roll):
            natural = roll(to_hit)
            if natural == 20:
                return 2 * roll(damage)
            if natural > 1 and natural + bonus >= ac:
                return roll(damage)
            return None

        return api.PlainAttack(draft, aim, (to_hit, damage), outcome)
