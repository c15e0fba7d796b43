"""Parameters that many verbs share, each with its choices and its starting value in a form."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from attrs import evolve

from tracker.model import limits
from tracker.model.armies import MIN_COPIES
from tracker.model.combatant import Combatant
from tracker.model.fight import SIDE_PREFIX, Fight
from tracker.model.text import series_name
from tracker.model.verb import FormState, Kind, Param
from tracker.rules import assigned_targets, effect_table, effects

Filter = Callable[[Combatant], object]
required = partial(Param, positional=True, required=True)


def anyone(who: Combatant) -> bool:
    return True


def first_name(combatants: Iterable[Combatant | None], among: Filter = anyone) -> str:
    """Return the name of the first combatant who passes `among`, or "" if none does."""
    return next((who.name for who in combatants if who and among(who)), "")


def someone(name: str = "name", among: Filter = anyone, acting: bool = False) -> Param:
    """Make a parameter for one combatant who passes `among`.

    Its form starts with the selected row, or with `acting`, with whoever has the turn.
    """

    def choices(form: FormState) -> list[str]:
        return [who.name for who in form.fight.lineup() if among(who)]

    def offer(form: FormState) -> str:
        likely = [form.selected, form.fight.acting]
        return first_name([*(reversed(likely) if acting else likely), *form.fight.lineup()], among)

    return required(name, Kind.WHO, choices=choices, offer=offer)


def numbered_series(fight: Fight) -> list[str]:
    """Return a pattern such as "Guard*" for each series of numbered copies in the fight."""
    copies = Counter(series_name(who.name) for who in fight)
    return [f"{series}*" for series, number in copies.items() if number > 1]


def shortest_names(fight: Fight, combatants: Sequence[Combatant]) -> tuple[str, ...]:
    """Return their names, with "Guard*" for three copies or more if those are all who fight."""
    ours = Counter(series_name(who.name) for who in combatants if who.fighting)
    fighting = Counter(series_name(who.name) for who in fight if who.fighting)
    whole = {series for series, number in ours.items() if number == fighting[series] >= MIN_COPIES}
    names = (
        f"{it}*" if (it := series_name(who.name)) in whole and who.fighting else who.name
        for who in combatants
    )
    return tuple(dict.fromkeys(names))


def optional_combatants(name: str, help: str) -> Param:
    """Make an optional `name=` parameter for any number of combatants. Its form starts empty."""
    return several(someone(name), help=help, positional=False, required=False, offer=None)


def several(param: Param, **changes: Any) -> Param:
    """Return a copy of a combatant parameter that also takes a list, a side or a series."""

    def choices(form: FormState) -> list[str]:
        names = list(param.choices(form)) if param.choices else []
        series = numbered_series(form.fight)
        offered = offer(form) if (offer := changes.get("offer", param.offer)) else ""
        if offered in names and (own := f"{series_name(offered)}*") in series:
            names.insert(names.index(offered), own)  # so that one key chooses all the copies
        sides = (SIDE_PREFIX + who.side for who in form.fight)
        return list(dict.fromkeys([*names, *series, *sides])) if names else []

    return evolve(param, kind=Kind.WHOS, choices=choices, **changes)


def _likely_affected(form: FormState) -> str:
    """Return the selected row, unless it is a hazard whose turn it is, since that does the harm."""
    if form.selected and form.selected.hazard and not form.picked:
        return ""
    return first_name([form.selected, form.fight.acting, *form.fight.lineup()])


def target_of(attacker: str, name: str = "target", among: Filter = anyone) -> Param:
    """Make the parameter for the target of the combatant in the `attacker` parameter."""

    def choices(form: FormState) -> list[str]:
        attacking = form.who(attacker)
        return [who.name for who in form.fight.lineup() if who is not attacking and among(who)]

    def offer(form: FormState) -> str:
        return first_name([likely_target(form.fight, form.who(attacker), form.selected, among)])

    return required(name, Kind.WHO, choices=choices, offer=offer)


def likely_target(
    fight: Fight, attacker: Combatant | None, selected: Combatant | None, among: Filter = anyone
) -> Combatant | None:
    """Return the selected opponent, or else the last target, or else the first enemy standing."""
    teams, lineup, likely = fight.teams, fight.lineup(), []
    if attacker:
        # A neutral comes before the enemies only if the GM has chosen them.
        for who in (selected, fight.combatants.get(attacker.last_target)):
            if who and who.members_up and not teams.together(who.side, attacker.side):
                likely.append(who)
        likely += assigned_targets.standing(fight, teams, attacker)
        enemies = (who for who in lineup if who.fighting and teams.hostile(who.side, attacker.side))
        # A friend who has been turned comes last.
        home = attacker.home_side
        likely += sorted(enemies, key=lambda who: (teams.together(who.home_side, home), who.hidden))
    candidates = [who for who in likely if not who.hazard] + lineup
    return next((who for who in candidates if who is not attacker and among(who)), None)


def amount(help: str, name: str = "n", low: int = 0, high: int = limits.NUMBER) -> Param:
    return required(name, Kind.AMOUNT, help, low=low, high=high, label="Amount")


def text(help: str, name: str = "text") -> Param:
    return required(name, Kind.TEXT, help)


def one_of(name: str, words: Sequence[str], first: str, help: str = "") -> Param:
    return Param(name, Kind.WORD, help, choices=lambda form: words, offer=lambda form: first)


def choice(
    name: str, kind: Kind, choices: Callable[[FormState], Sequence[str]], label: str = ""
) -> Param:
    """Make a required, positional parameter whose form starts with the first of its choices."""

    def first(form: FormState) -> str:
        return next(iter(choices(form)), "")

    return required(name, kind, label=label, choices=choices, offer=first)


def weapon_of(attacker: str) -> Param:
    def choices(form: FormState) -> list[str]:
        who = form.who(attacker)
        return list(effects.usable_weapons(form.fight, who)) if who else []

    def offer(form: FormState) -> str:
        who = form.who(attacker)
        return effects.weapon_in_hand(form.fight, who) if who else ""

    return Param("weapon", Kind.WORD, hotkeys="w", choices=choices, offer=offer)


def is_fighting(who: Combatant) -> bool:
    return who.fighting


def is_group(who: Combatant) -> bool:
    return bool(who.count and who.members_up)


AFFECTED = several(someone(), offer=_likely_affected)  # who is hurt, healed or given a condition
BONUS = Param("bonus", Kind.COUNT, high=limits.DICE, hotkeys="b+")
PENALTY = Param("penalty", Kind.COUNT, high=limits.DICE, hotkeys="p-")
EFFECT = Param(
    "effect",
    Kind.WORD,
    "type its first letters; it halves the damage",
    hotkeys="e",
    rare=True,
    choices=lambda form: effect_table.names(form.fight),
)
