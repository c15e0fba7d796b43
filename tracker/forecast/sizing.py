"""Chooses by a fight's size between the arrays and the real rules, and refuses one too large."""

from attrs import evolve

from tracker.forecast.batch import rows_of, steps_a_round
from tracker.forecast.budget import ADVICE, TOO_LARGE
from tracker.forecast.eligibility import ledger_class_for
from tracker.forecast.lineups import Lineups
from tracker.model import limits
from tracker.model.refusal import Refusal
from tracker.rules.ledger import Ledger
from tracker.rules.tactics import Policy

# These were found by trial. Past the maximums, the first result takes more than a few seconds.
MAX_STEPS, MAX_ROWS_BY_RULES = 3_000, 150
FEW_STEPS, FEW_ROWS, FEW_GROUPS = 800, 30, 10


def choose_ledger(lineups: Lineups, policy: Policy, must_be_quick: bool) -> type[Ledger] | None:
    """Return the class of ledger for the arrays, or None to play by the real rules."""
    rows = rows_of(lineups.fullest)
    groups = sum(bool(who.count) for who in rows)
    _require_at_most(groups, limits.FORECAST_GROUPS, "groups")
    if must_be_quick:
        sheets = {evolve(who.as_attack_profile(), id=0, conditions=()) for who in rows}
        _require_at_most(len(sheets), limits.FORECAST_SHEETS, "different sheets")
    ledger = ledger_class_for(lineups.fullest, policy) if lineups.has_few_variants() else None
    steps = steps_a_round(rows, ledger or Ledger)
    # The real rules play a few large groups as volleys, which not every ledger can.
    is_few = len(rows) <= FEW_ROWS and groups <= FEW_GROUPS
    if ledger and not ledger.members_are_alike and is_few and steps > FEW_STEPS:
        return None
    if ledger:
        is_quick = steps <= MAX_STEPS
    else:
        is_quick = len(rows) <= MAX_ROWS_BY_RULES and (groups <= FEW_GROUPS or steps <= FEW_STEPS)
    if must_be_quick and not is_quick:
        heads = sum(who.members_up for who in rows)
        raise Refusal(f"{TOO_LARGE} It has {heads:,} fighters in {len(rows):,} rows. {ADVICE}")
    return ledger


def _require_at_most(number: int, limit: int, what: str) -> None:
    if number > limit:
        raise Refusal(f"{TOO_LARGE} It has {number:,} {what}, and the limit is {limit}. {ADVICE}")
