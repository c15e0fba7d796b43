"""What can be said of an attack, on a line or in its form."""

from collections.abc import Callable

from tracker.commands.params import BONUS, PENALTY
from tracker.model import limits
from tracker.model.verb import Asking, Kind, Param

RESISTANCE = ("armor", "penalty")


def traits_of(name: str) -> Callable[[Asking], list[str]]:
    def choices(asking: Asking) -> list[str]:
        who = asking.who(name) or asking.who("group")
        return [trait.name for trait in who.traits] if who else []

    return choices


def _magicians(asking: Asking) -> list[str]:
    target, teams = asking.who("target"), asking.fight.teams
    others = (who for who in asking.fight if target and who is not target)
    allies = (who for who in others if teams.together(who.side, target.side))
    return [who.name for who in allies if who.fighting and who.best("magic")]


XP = Param("xp", Kind.COUNT, high=limits.DICE, label="XP", hotkeys="x*")
WITH = Param(
    "with",
    Kind.WORD,
    "named modifiers from [rules]",
    rare=True,
    choices=lambda asking: list(asking.fight.rules.modifiers),
)
OPTIONS = (
    Param("roll", Kind.ROLL),
    Param("defense", Kind.ROLL),
    Param("armor", Kind.ROLL),
    BONUS,
    PENALTY,
    XP,
    Param("def_bonus", Kind.COUNT, high=limits.DICE, label="Def bonus", hotkeys="B"),
    Param("def_penalty", Kind.COUNT, high=limits.DICE, label="Def penalty", hotkeys="P"),
    Param("def_xp", Kind.COUNT, high=limits.DICE, label="Def xp", hotkeys="X"),
    Param(
        "guard",
        Kind.WHO,
        "a magician who defends the target for this round",
        hotkeys="g",
        rare=True,
        choices=_magicians,
    ),
    Param(
        "trait",
        Kind.WORD,
        "what the attacker rolls",
        hotkeys="t",
        rare=True,
        choices=traits_of("attacker"),
    ),
    Param(
        "defend",
        Kind.WORD,
        "what the defender rolls",
        hotkeys="d",
        rare=True,
        choices=traits_of("target"),
    ),
    Param("range", Kind.NUMBER, "metres", hotkeys="r", rare=True),
    Param("cover", Kind.NUMBER, "1 or 2 dice for the defender", high=10, rare=True),
    Param("dark", Kind.NUMBER, "1 or 2 dice for the defender", high=10, rare=True),
    Param("moving", Kind.NUMBER, "1 die for each who moves", high=10, rare=True),
    Param("dodge", Kind.FLAG, "the target dodges, at range", rare=True),
    Param(
        "resist",
        Kind.WORD,
        "how resistance to magic counts",
        rare=True,
        choices=lambda asking: RESISTANCE,
    ),
    Param(
        "actions",
        Kind.NUMBER,
        "how many this round",
        low=1,
        high=limits.DICE,
        hotkeys="#",
        rare=True,
    ),
    Param(
        "factor",
        Kind.NUMBER,
        "another damage factor, this once",
        high=1_000,
        hotkeys="f",
        rare=True,
    ),
    Param("waive", Kind.FLAG, "no penalty die against a spell", rare=True),
    WITH,
)
SECTIONS = {
    "The attacker": "trait free actions factor bonus penalty xp with",
    "The defender": "defend guard def_bonus def_penalty def_xp",
    "The situation": "range cover dark moving dodge",
    "Magic": "resist waive",
}
