"""The options of an attack, on a command line and in its form."""

from collections.abc import Callable
from functools import partial

from tracker.api import Kind, Param, limits
from tracker.api.params import BONUS, PENALTY, FormState

WAYS_TO_RESIST = ("armor", "penalty")


def traits_of(param: str) -> Callable[[FormState], list[str]]:
    """Return a `choices` function that lists the traits of whoever another field names."""

    def choices(form: FormState) -> list[str]:
        who = form.who(param) or form.who("group")
        return [trait.name for trait in who.traits] if who else []

    return choices


def _magicians_beside_target(form: FormState) -> list[str]:
    target, teams = form.who("target"), form.fight.teams
    others = (who for who in form.fight if target and who is not target)
    allies = (who for who in others if teams.together(who.side, target.side))
    return [who.name for who in allies if who.fighting and who.best_traits("magic")]


_dice = partial(Param, kind=Kind.COUNT, high=limits.DICE)
_rare = partial(Param, rare=True)

XP = _dice("xp", label="XP", hotkeys="x*")
DEFENDERS_DICE = (
    _dice("def_bonus", label="Def bonus", hotkeys="B"),
    _dice("def_penalty", label="Def penalty", hotkeys="P"),
    _dice("def_xp", label="Def xp", hotkeys="X"),
)
GUARD = _rare(
    "guard",
    Kind.WHO,
    "a magician who defends the target for this round",
    hotkeys="g",
    choices=_magicians_beside_target,
)
DEFEND = _rare(
    "defend", Kind.WORD, "what the defender rolls", hotkeys="d", choices=traits_of("target")
)
RANGE = _rare("range", Kind.NUMBER, "metres", hotkeys="r")
WAIVE = _rare("waive", Kind.FLAG, "no penalty die against a spell")
WITH = _rare(
    "with",
    Kind.WORD,
    "named modifiers from [rules]",
    choices=lambda form: list(form.fight.rules.modifiers),
)
OPTIONS = (
    *(Param(name, Kind.ROLL) for name in ("roll", "defense", "armor")),
    BONUS,
    PENALTY,
    XP,
    *DEFENDERS_DICE,
    GUARD,
    _rare(
        "trait", Kind.WORD, "what the attacker rolls", hotkeys="t", choices=traits_of("attacker")
    ),
    DEFEND,
    RANGE,
    _rare("cover", Kind.NUMBER, "1 or 2 dice for the defender", high=10),
    _rare("dark", Kind.NUMBER, "1 or 2 dice for the defender", high=10),
    _rare("moving", Kind.NUMBER, "1 die for each who moves", high=10),
    _rare("dodge", Kind.FLAG, "the target dodges, at range"),
    _rare("resist", Kind.WORD, "how resistance to magic counts", choices=lambda _: WAYS_TO_RESIST),
    _rare("actions", Kind.NUMBER, "this round; this is the first", low=1, high=limits.DICE),
    _rare("factor", Kind.NUMBER, "another damage factor, this once", high=1_000, hotkeys="f"),
    WAIVE,
    WITH,
)
SECTIONS = {
    "The attacker": "trait free actions factor bonus penalty xp with",
    "The defender": "defend guard def_bonus def_penalty def_xp",
    "The situation": "range cover dark moving dodge",
    "Magic": "resist waive",
}
INITIATIVE_XP = _rare(
    "xp",
    Kind.WHOS,
    "who adds an experience die to initiative",
    label="Initiative XP",
    hotkeys="*",
    choices=lambda form: [who.name for who in form.fight if who.experience_left],
)
