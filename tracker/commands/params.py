"""Parameters that many verbs share, each with its choices and its starting value in a form."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

from attrs import evolve

from tracker.model import limits
from tracker.model.combatant import Combatant
from tracker.model.fight import SIDE_PREFIX, Fight
from tracker.model.text import series_name
from tracker.model.verb import FormState, Kind, Param, TypedValue
from tracker.rules import effect_table, effects

Filter = Callable[[Combatant], object]


def anyone(who: Combatant) -> bool:
    return True


def someone(name: str = "name", among: Filter = anyone, acting: bool = False) -> Param:
    """Make a parameter for one combatant who passes `among`.

    Its form starts with the selected row, or with `acting`, with whoever has the turn.
    """

    def choices(asking: FormState) -> list[str]:
        return [who.name for who in asking.fight.lineup() if among(who)]

    def offer(asking: FormState) -> str:
        likely = [asking.selected, asking.fight.acting]
        everyone = [*(reversed(likely) if acting else likely), *asking.fight.lineup()]
        return next((who.name for who in everyone if who and among(who)), "")

    return Param(name, Kind.WHO, positional=True, required=True, choices=choices, offer=offer)


def numbered_series(fight: Fight) -> list[str]:
    """Return a pattern such as "Guard*" for each series of numbered copies in the fight."""
    copies = Counter(series_name(who.name) for who in fight)
    return [f"{series}*" for series, number in copies.items() if number > 1]


def optional_combatants(name: str, help: str) -> Param:
    """Make an optional `name=` parameter for any number of combatants. Its form starts empty."""
    return several(someone(name), help=help, positional=False, required=False, offer=None)


def several(param: Param, **changes: Any) -> Param:
    """Return a copy of a combatant parameter that also takes a list, a side or a series."""

    def choices(asking: FormState) -> list[str]:
        names = param.choices(asking) if param.choices else []
        sides = dict.fromkeys(SIDE_PREFIX + who.side for who in asking.fight)
        return [*names, *numbered_series(asking.fight), *sides] if names else []

    return evolve(param, kind=Kind.WHOS, choices=choices, **changes)


def affected_combatants() -> Param:
    """Make the parameter for who is hurt, healed or given a condition.

    Its form does not start with a hazard whose turn it is, since the hazard is what does the harm.
    """
    usual = several(someone())

    def offer(asking: FormState) -> TypedValue:
        who = asking.selected
        if not usual.offer or (who and who.hazard and who is asking.fight.acting):
            return ""
        return usual.offer(asking)

    return evolve(usual, offer=offer)


def target_of(attacker: str, name: str = "target", among: Filter = anyone) -> Param:
    """Make the parameter for the target of the combatant in the `attacker` parameter."""

    def choices(asking: FormState) -> list[str]:
        attacking = asking.who(attacker)
        others = [who for who in asking.fight.lineup() if who is not attacking and among(who)]
        return [who.name for who in others]

    def offer(asking: FormState) -> str:
        target = likely_target(asking.fight, asking.who(attacker), asking.selected, among)
        return target.name if target else ""

    return Param(name, Kind.WHO, positional=True, required=True, choices=choices, offer=offer)


def likely_target(
    fight: Fight,
    attacking: Combatant | None,
    selected: Combatant | None,
    among: Filter = anyone,
) -> Combatant | None:
    """Return the selected opponent, or else the last target, or else the first enemy standing."""
    teams = fight.teams

    def is_enemy(who: Combatant) -> bool:
        return bool(attacking and teams.hostile(who.side, attacking.side) and not who.hazard)

    def is_not_ally(who: Combatant) -> bool:
        """This includes neutrals, who are offered only if the GM has picked them."""
        return bool(attacking and not teams.together(who.side, attacking.side) and not who.hazard)

    lineup, last = (
        fight.lineup(),
        fight.combatants.get(attacking.last_target) if attacking else None,
    )
    likely = chain(
        (who for who in (selected, last) if who and is_not_ally(who) and who.members_up),
        (who for who in lineup if is_enemy(who) and who.fighting and not who.hidden),
        (who for who in lineup if is_enemy(who) and who.fighting),
        lineup,
    )
    return next((who for who in likely if who is not attacking and among(who)), None)


def amount(
    help: str, name: str = "n", low: int = 0, high: int = limits.NUMBER, offer: str = ""
) -> Param:
    return Param(
        name,
        Kind.AMOUNT,
        help,
        positional=True,
        required=True,
        low=low,
        high=high,
        label="Amount",
        offer=lambda asking: offer,
    )


def text(help: str, name: str = "text") -> Param:
    return Param(name, Kind.TEXT, help, positional=True, required=True)


def one_of(name: str, words: Sequence[str], first: str, help: str = "") -> Param:
    return Param(name, Kind.WORD, help, choices=lambda asking: words, offer=lambda asking: first)


def choice(
    name: str, kind: Kind, choices: Callable[[FormState], Sequence[str]], label: str = ""
) -> Param:
    """Make a required, positional parameter whose form starts with the first of its choices."""

    def first(asking: FormState) -> str:
        return next(iter(choices(asking)), "")

    return Param(
        name, kind, positional=True, required=True, label=label, choices=choices, offer=first
    )


def weapon_of(attacker: str) -> Param:
    def choices(asking: FormState) -> list[str]:
        who = asking.who(attacker)
        return list(effects.usable_weapons(asking.fight, who)) if who else []

    def offer(asking: FormState) -> str:
        who = asking.who(attacker)
        return effects.weapon_in_hand(asking.fight, who) if who else ""

    return Param("weapon", Kind.WORD, hotkeys="w", choices=choices, offer=offer)


def is_group(who: Combatant) -> bool:
    return bool(who.count and who.members_up)


BONUS = Param("bonus", Kind.COUNT, high=limits.DICE, hotkeys="b+")
PENALTY = Param("penalty", Kind.COUNT, high=limits.DICE, hotkeys="p-")
EFFECT = Param(
    "effect",
    Kind.WORD,
    "for half the damage",
    hotkeys="e",
    rare=True,
    choices=lambda asking: effect_table.names(asking.fight),
)
