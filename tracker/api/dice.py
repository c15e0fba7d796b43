"""For games whose dice do more than add up, and for games that use cards."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from attrs import evolve, frozen

from tracker.model.combatant import Combatant
from tracker.model.dice.pool import Chances as Chances
from tracker.model.dice.pool import NotAnAmount as NotAnAmount
from tracker.model.draft import Draft
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal
from tracker.rules.attack import Spread as Spread
from tracker.rules.attack import least_to_drop as least_to_drop


def subtract_chances(one: Chances, other: Chances) -> Chances:
    """Return the chance of each result of one roll minus another."""
    from tracker.rules import odds  # numpy is slow to load, and a launch does not need it

    return odds.chances_of_difference(one, other)


def map_chances(chances: Chances, change: Callable[[int], int]) -> Chances:
    """Return the chance of each result of `change(total)`."""
    from tracker.rules import odds

    return odds.map_totals(chances, change)


@frozen
class Deck:
    """A deck of cards that the whole fight shares.

    Each combatant keeps the cards that they have drawn, and the deck is whatever nobody has drawn.
    So saves, undo and amending need nothing more, and no save gives away the next card.

    Args:
        cards: Every card in the full deck.
        field: The combatant's field for drawn cards: `Annotated[tuple[str, ...], Lasts.FIGHT]`.
    """

    cards: tuple[str, ...]
    field: str

    def remaining(self, fight: Fight[Any, Any]) -> list[str]:
        """Return the cards that nobody in the fight has drawn."""
        drawn = Counter(card for who in fight for card in getattr(who, self.field))
        return list((Counter(self.cards) - drawn).elements())

    def draw(self, draft: Draft[Any, Any], who: Combatant) -> str:
        """Deal the combatant a random card, and return it. Refuse if the deck is empty."""
        if not (remaining := self.remaining(draft.fight)):
            raise Refusal("The deck is empty. Shuffle it first.")
        card, holder = draft.dice.pick(remaining), draft[who.id]
        draft.put(evolve(holder, **{self.field: (*getattr(holder, self.field), card)}))
        return card

    def shuffle(self, draft: Draft[Any, Any]) -> None:
        """Put every card back in the deck."""
        for who in list(draft.fight):
            draft.put(evolve(who, **{self.field: ()}))
