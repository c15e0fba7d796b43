"""Which phone plays which hero."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from attrs import define

from tracker.model import limits
from tracker.model.combatant import Combatant
from tracker.model.fight import Fight


class Standing(StrEnum):
    """How a phone's claim stands. The page knows these words too."""

    OPEN = ""  # the hero that it names has not been seen yet
    SEATED = "seated"
    WAITING = "waiting"  # for the GM's consent
    REFUSED = "refused"  # or freed, by the GM


class Query(NamedTuple):
    """A question about a doubtful total."""

    roll: str
    total: str
    question: str
    wants_a_die: bool


@define(eq=False)
class Phone:
    name: str = ""  # of the hero that it claims, as the players know them
    seat: str = ""  # see `seat_of`
    standing: Standing = Standing.OPEN
    answered: str = ""  # the id of its latest message
    notice: tuple[str, str] | None = None  # a sentence for the player, and its tone
    sent_notice: tuple[str, str] | None = None  # the one in its latest view
    query: Query | None = None
    asked: str = ""  # the id of the roll that it was last asked for


def seat_of(hero: Combatant) -> str:
    """Return what identifies a hero from one fight to the next."""
    return hero.member or hero.name


class Seats:
    def __init__(self) -> None:
        self.phones: dict[str, Phone] = {}  # by the id that each made up for itself

    def phone(self, id: str) -> Phone:
        """Return a phone. A new one may push out the oldest that has no seat."""
        if id not in self.phones and len(self.phones) >= limits.PAGES:
            unseated = (key for key, it in self.phones.items() if it.standing != Standing.SEATED)
            if (oldest := next(unseated, None)) is None:
                return Phone()
            del self.phones[oldest]
        return self.phones.setdefault(id, Phone())

    def with_standing(self, standing: Standing) -> list[Phone]:
        return [phone for phone in self.phones.values() if phone.standing == standing]

    def claim(self, phone: Phone, name: str, heroes: Mapping[str, Combatant]) -> None:
        """Record which hero a phone asks for.

        If that is the same hero under a new name, the phone keeps its standing. If a refused phone
        asks for the same name again, it waits for the GM's consent.
        """
        if name not in heroes or seat_of(heroes[name]) != phone.seat:
            phone.seat, phone.standing = "", Standing.OPEN
        elif name == phone.name and phone.standing == Standing.REFUSED:
            phone.standing = Standing.WAITING
        phone.name = name

    def settle(self, heroes: Mapping[str, Combatant]) -> None:
        """Decide the claims on these heroes. Only the GM ends a wait, even for a seat now empty."""
        present = set(map(seat_of, heroes.values()))
        for phone in self.phones.values():
            # The claim is new, or the GM has opened another party with a hero of the same name.
            if phone.seat not in present and phone.name in heroes:
                seat, seated = seat_of(heroes[phone.name]), self.with_standing(Standing.SEATED)
                if phone.standing in (Standing.OPEN, Standing.SEATED):
                    is_taken = any(it.seat == seat for it in seated)
                    phone.standing = Standing.WAITING if is_taken else Standing.SEATED
                phone.seat = seat

    def follow_renames(self, before: Fight, after: Fight) -> None:
        heroes = (who for who in before if who.player and who.id in after.combatants)
        now = {seat_of(who): seat_of(after[who.id]) for who in heroes}
        for phone in self.phones.values():
            phone.seat = now.get(phone.seat, phone.seat)

    def allow(self, phone: Phone) -> None:
        for holder in self.with_standing(Standing.SEATED):
            if holder.seat == phone.seat:
                self.refuse(holder)
        phone.standing = Standing.SEATED

    def refuse(self, phone: Phone) -> None:
        phone.standing = Standing.REFUSED

    def heroes(self, combatants: Mapping[int, Combatant]) -> dict[Phone, int]:
        """Return the id of each seated phone's hero, if they are among these."""
        ids = {seat_of(who): who.id for who in combatants.values() if who.player}
        seated = self.with_standing(Standing.SEATED)
        return {phone: ids[phone.seat] for phone in seated if phone.seat in ids}
