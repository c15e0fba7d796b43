"""What the forecast needs to know of ganging up."""

from typing import Any

from attrs import evolve

from tracker.model.combatant import NOBODY
from tracker.rules.ledger import Ledger
from tracker.systems.broken_moon import trait_rolls
from tracker.systems.broken_moon.character import Character


class Gangs(Ledger):
    """Of a gang, only the size matters, and only up to the dice that its target can face."""

    # Not `guarding`: a guard makes three to an attack, and the tables are for two.
    known_fields = frozenset(
        """traits weapons armor attack defense initiative magic max_magic magic_rolled resist_magic
        vanishes experience experience_used serious brawling days_down attacked_with defended_with
        beset_by concept hp_trait flaws hooks background equipment sketch""".split()  # noqa: SIM905
    )
    known_rules = frozenset(
        """mook_drops_at wounds_hinder_defense ganging_up magic_defense_cost spell_factor weapons
        armor ranges difficulties modifiers categories improvements training
        trait_words""".split()  # noqa: SIM905
    )

    def bare(self, who: Any) -> Character:
        traits = (*who.traits, *trait_rolls.for_defense(who))
        gang = who.beset_by[: max(trait.dice for trait in traits)]
        sheet: Any = super().bare(who)
        bare: Character = evolve(sheet, beset_by=gang, serious=0, brawling=0)
        return bare

    def turn_over(self, who: Any) -> Character:
        over: Character = evolve(who, beset_by=(NOBODY,) * len(who.beset_by))
        return over
