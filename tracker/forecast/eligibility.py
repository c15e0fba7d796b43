"""Decides whether a fight can be forecast with the arrays, or has to be played by the real rules.

The arrays accept only the fields and rules that are listed as modelled. So a fight that uses a new
field or rule gets a slow forecast, and never a wrong one.
"""

from collections.abc import Collection
from contextlib import suppress
from itertools import combinations, islice, product

from attrs import AttrsInstance, fields

from tracker.forecast.batch import takes_part
from tracker.model.combatant import Combatant
from tracker.model.command import Command
from tracker.model.draft import scratch_draft
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal
from tracker.model.teams import Teams
from tracker.model.turn_order import TurnOrder
from tracker.rules import actions
from tracker.rules.attack import Aim
from tracker.rules.ledger import Ledger
from tracker.rules.system import System, is_bundled
from tracker.rules.tactics import Policy

# The default ledger does not model these methods, so a game must not override them to use it.
UNMODELLED_METHODS = ("turn_begins", "turn_ends", "between_rounds", "take_damage", "heal")

FIGHT_FIELDS = frozenset(
    """system rules house_rules tables title combatants sides round turn phase order cut_off
    finished departed former_names sight won_before_rest pinned tuned_for
    party_conditions is_draft _teams""".split()  # noqa: SIM905
)
COMBATANT_FIELDS = frozenset(
    """id name side status hp max_hp extra_hp standing count conditions player object hazard
    hidden waiting arrives breaks_at tactics alias notes hp_dice count_dice copies recurs absent
    known_as turns_used braced actions acted last_weapon last_target dealt taken best_blow
    best_blow_on fell ran member companion retired single part_of set_apart
    series_breaks_at merged front targets losses fell_for went_over""".split()  # noqa: SIM905
)
CONDITION_FIELDS = frozenset(
    """text dice ends_round ends_at ends_with turns running damage heal skip disarms side home
    holds wakes secret source cover by""".split()  # noqa: SIM905
)


def ledger_class_for(fight: Fight, policy: Policy) -> type[Ledger] | None:
    """Return the class of ledger that can model a fight, or None if it needs the real rules."""
    system, teams = fight.system, policy.teams
    if is_bundled(system):
        ledger = system.ledger_class(fight)
        if not ledger or fight.tables.keys() - {"effects"} - ledger.known_rules:
            return None
        known = COMBATANT_FIELDS | ledger.known_fields
    elif _plugin_allows_arrays(system):
        own = {it.name for it in fields(system.combatant)} - {it.name for it in fields(Combatant)}
        ledger, known = Ledger, COMBATANT_FIELDS | own
    else:
        return None
    if not _uses_only(fight, FIGHT_FIELDS) or _has_shared_front(fight):
        return None
    for who in fight:
        policy.check_cancelled()
        if not _uses_only(who, known) or not _conditions_are_modelled(fight, teams, who):
            return None
        if not takes_part(teams, who):
            continue
        if _has_unsupported_hit_point_rules(who) or _may_inflict_effect(fight, teams, who):
            return None
    return ledger


def _has_shared_front(fight: Fight) -> bool:
    narrow = [who for who in fight if who.front]
    return any(actions.shares_front(*pair) for pair in combinations(narrow, 2))


def _plugin_allows_arrays(system: System[Combatant, object]) -> bool:
    """Return whether a plug-in says that the arrays suit it, and overrides nothing they ignore."""
    hooked = any(getattr(type(system), it) is not getattr(System, it) for it in UNMODELLED_METHODS)
    return system.tables_hold and not hooked and type(system.turn_order) is TurnOrder


def _uses_only(value: AttrsInstance, known: Collection[str]) -> bool:
    """Return whether every field that is not `known` has its default value."""
    others = (each for each in fields(type(value)) if each.name not in known)
    return all(getattr(value, each.name) == each.default for each in others)


def _conditions_are_modelled(fight: Fight, teams: Teams, who: Combatant) -> bool:
    """Return whether someone's conditions are modelled. No effect may involve a neutral."""
    for each in who.conditions:
        holder = fight.combatants.get(each.source) if each.holds else None
        sides = (who.side, each.side, each.home, holder.side if holder else "")
        neutral = any(side and not teams.team_of(side) for side in sides)
        if not _uses_only(each, CONDITION_FIELDS) or (each.does_more_than_add_dice and neutral):
            return False
    return True


def _has_unsupported_hit_point_rules(who: Combatant) -> bool:
    """Return whether someone mixes healing, extra hit points and morale in an unmodelled way.

    A ledger adds extra hit points to the others, and keeps one fixed breaking point.
    """
    healing = any(each.heal.highest for each in who.conditions)
    shaken = who.breaks_at >= (1 if who.hp_dice or who.count_dice else who.life)
    return bool(who.extra_hp and (healing or who.breaks_at)) or (healing and shaken)


def _may_inflict_effect(fight: Fight, teams: Teams, who: Combatant) -> bool:
    """Return whether an attack that quick-resolve might make for someone leaves an effect."""
    draft = scratch_draft(fight, Command(force=True))
    enemies = (it for it in fight if it.members_up and teams.hostile(it.side, who.side))
    for target, weapon in product(islice(enemies, 1), fight.system.weapons(who)):
        with suppress(Refusal):
            plan = fight.system.aim(draft, Aim(who, target, weapon))
            if plan.effect and not plan.harmless:
                return True
    return False
