"""Ids and names for new combatants. A fight never reuses an id, or a number as in "Orc 2"."""

from collections.abc import Callable, Collection, Iterable
from itertools import count

from tracker.model import keys, limits
from tracker.model.combatant import NOBODY, Combatant
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal
from tracker.model.text import NUMBERED, fold_name, quote_briefly, singulars

# Returns a newcomer's id, given their name and the id of the group that they are split from.
NewId = Callable[[str, int], int]


def find_by_name(combatants: Iterable[Combatant], name: str) -> Combatant | None:
    return next((who for who in combatants if who.name.casefold() == name.casefold()), None)


def with_free_number(name: str, taken: Collection[str]) -> str:
    """Return the first of "Orc 2", "Orc 3" and so on whose casefolded form is not taken."""
    numbered = (f"{name[: limits.NAME - 5]} {number}" for number in count(2))
    return next(each for each in numbered if each.casefold() not in taken)


def require_room(combatants: int) -> None:
    if combatants > limits.COMBATANTS:
        raise Refusal(f"That passes the limit of {limits.COMBATANTS:,} combatants. Use groups.")


class NameAllocator:
    """Hands out ids and names that this fight has never used."""

    def __init__(self, fight: Fight, new_id: NewId | None = None) -> None:
        ids = count(max([NOBODY, *fight.combatants, *fight.departed]) + 1)
        self._new_id = new_id or (lambda name, group: next(ids))
        self._size = len(fight.combatants)
        self.taken = {each.name.casefold() for each in fight}
        self._highest: dict[str, int] = {}
        self._ever: set[str] = set()  # numbered names, present or past
        for name in (*self.taken, *fight.former_names, *(e.name for e in fight.departed.values())):
            self._remember(name)

    def _remember(self, name: str) -> None:
        if match := NUMBERED.fullmatch(name.casefold()):
            self._ever.add(match[0])
            self._highest[match[1]] = max(int(match[2]), self._highest.get(match[1], 0))

    def require_room_for(self, newcomers: int) -> None:
        require_room(self._size + newcomers)

    def claim(self, name: str, group: int = NOBODY) -> tuple[int, str]:
        """Reserve a name, and return it with a new id. `group` is the group being split, if any."""
        self.require_room_for(1)
        if name.casefold() in self.taken:
            raise Refusal(
                f"Two combatants are called {quote_briefly(name)}. Rename one, or use `count`."
            )
        self.taken.add(keys.name(name).casefold())
        self._remember(name)
        self._size += 1
        return self._new_id(name, group), name

    def in_use(self, name: str) -> bool:
        return any(name.casefold() in each for each in (self.taken, self._ever, self._highest))

    def numbered(self, name: str) -> str:
        """Return the next name in a series. A combatant with no number counts as number 1."""
        last = self._highest.get(name.casefold(), int(name.casefold() in self.taken))
        return f"{name} {last + 1}"


def name_finder(names: Iterable[str]) -> Callable[[str], str]:
    """Return a function that finds one of these names from its singular or its plural."""
    known = {_name_key(name): name for name in names}

    def find(written: str) -> str:
        return next(filter(None, map(known.get, singulars(_name_key(written)))), "")

    return find


def _name_key(name: str) -> str:
    return fold_name(name[: 2 * limits.NAME]).replace("-", " ")
