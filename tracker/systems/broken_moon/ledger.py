"""Broken Moon in the forecast's arrays. Only ganging up needs more than the default."""

from typing import Any

from attrs import evolve

from tracker.api import NOBODY
from tracker.api.forecast import Ledger

from . import trait_rolls
from .character import Character


class BrokenMoonLedger(Ledger):
    """Keeps how many have attacked a target this round, up to the target's best trait."""

    # `guarding` is left out: a guard is a third party, and the damage tables are for pairs.
    known_fields = frozenset(
        """traits weapons armor attack defense initiative magic max_magic magic_rolled resist_magic
        vanishes experience experience_used serious brawling days_down attacked_with defended_with
        beset_by concept hp_trait flaws hooks background equipment sketch""".split()  # noqa: SIM905
    )
    known_rules = frozenset(
        """mook_drops_at wounds_hinder_defense ganging_up magic_defense_cost spell_factor weapons
        armor ranges difficulties modifiers categories improvements training
        trait_words weapon_names armor_names""".split()  # noqa: SIM905
    )

    def without_tracked_values(self, who: Any) -> Character:
        traits = (*who.traits, *trait_rolls.defense_traits(who))
        gang = who.beset_by[: max(trait.dice for trait in traits)]
        sheet: Any = super().without_tracked_values(who)
        bare: Character = evolve(sheet, beset_by=gang, serious=0, brawling=0)
        return bare

    def after_turn(self, who: Any) -> Character:
        over: Character = evolve(who, beset_by=(NOBODY,) * len(who.beset_by))
        return over
