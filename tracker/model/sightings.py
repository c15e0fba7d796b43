"""Which combatants the players have seen in a fight, and under which names.

This is worked out from the events, and never stored. The GM's screen and the players' views both
read it, so that everyone means the same guard by "Guard 2".
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from tracker.model.combatant import Combatant
from tracker.model.text import NUMBERED, series_name

# The combatant's fields that can change what the players have seen.
FIELDS = frozenset({"name", "alias", "hidden", "waiting", "player", "companion"})


class Sightings(NamedTuple):
    """What the players have seen so far.

    Args:
        begun: Initiative has been rolled, or someone has attacked. Until then only the party is
            seen.
        labels: By id, the name or alias under which someone was last seen.
        names: By id, that label with the number that the players know them by.
        given: Every name that has been given out, casefolded, with its combatant's id.
        order: The ids, in the order in which they were first seen.
    """

    begun: bool = False
    labels: Mapping[int, str] = {}
    names: Mapping[int, str] = {}
    given: Mapping[str, int] = {}
    order: tuple[int, ...] = ()

    def shows(self, who: Combatant) -> bool:
        return not who.unseen and (self.begun or who.with_the_party)

    def updated(
        self, present: Collection[Combatant], departed: Collection[Combatant]
    ) -> "Sightings":
        """Return a copy with a name for everyone who is newly visible, or has been renamed."""
        fresh = [
            it for it in present if self.shows(it) and self.labels.get(it.id) != it.public_name
        ]
        if not fresh:
            # Return a new object anyway: caches compare identity to notice that someone was hidden.
            return self._replace()
        names, given = dict(self.names), dict(self.given)
        ids = {who.id for who in fresh}
        in_use = {names[it.id].casefold() for it in present if it.id in names and it.id not in ids}
        spare = self._spare_numbers([*present, *departed], ids)
        aliases = Counter(who.alias.casefold() for who in fresh)
        lone_copies = self._lone_copies(present, fresh)
        for who in sorted(fresh, key=lambda who: (bool(who.alias), _number(who), who.id)):
            name, series = who.public_name, series_name(who.public_name)
            if not who.alias and name != series and (numbers := spare[series.casefold()]):
                name = f"{series} {numbers.pop()}"
                given[name.casefold()] = who.id
                name = series if who.id in lone_copies else name
            elif who.alias and name == series:
                others = {series_name(it) for it, owner in given.items() if owner != who.id}
                if aliases[name.casefold()] > 1 or name.casefold() in others:
                    name = _next_free(series, given)
            if name.casefold() in in_use:
                name = _next_free(series, given)
            names[who.id], given[name.casefold()] = name, who.id
            in_use.add(name.casefold())
        labels = {**self.labels, **{who.id: who.public_name for who in fresh}}
        order = (*self.order, *sorted(ids - self.labels.keys()))
        return self._replace(labels=labels, names=names, given=given, order=order)

    def _lone_copies(self, present: Collection[Combatant], fresh: Sequence[Combatant]) -> set[int]:
        """Return the ids of numbered copies whose number would reveal that others are hidden."""
        secret = {_series_key(who.name) for who in present if who.unseen or who.alias}
        shown = Counter(map(_series_key, (*self.given, *(who.public_name for who in fresh))))
        return {
            it.id
            for it in fresh
            if _series_key(it.name) in secret and shown[_series_key(it.name)] == 1
        }

    def _spare_numbers(
        self, everyone: Sequence[Combatant], fresh: Collection[int]
    ) -> dict[str, list[int]]:
        """Return, for each series, the numbers that no player has seen, from highest to lowest.

        Newcomers take the lowest, so that a hidden copy leaves no gap in the numbers.
        """
        found = defaultdict[str, list[int]](list)
        for who in everyone:
            secret = who.unseen or who.alias
            renumbered = self.names.get(who.id, who.name) != who.name
            numbered = NUMBERED.fullmatch(who.name)
            if secret or (numbered and (renumbered or who.id in fresh)):
                series, number = _series_key(who.name), int(numbered[2] if numbered else 1)
                if f"{series} {number}" not in self.given:
                    found[series].append(number)
        for numbers in found.values():
            numbers.sort(reverse=True)
        return found


def _series_key(name: str) -> str:
    """Return the name without a copy's number, in a form that ignores case."""
    return series_name(name).casefold()


def _number(who: Combatant) -> int:
    """Return the number to sort by. It is 0 for an alias, so as not to hint at the true name."""
    numbered = None if who.alias else NUMBERED.fullmatch(who.name)
    return int(numbered[2]) if numbered else 0


def _next_free(series: str, given: Collection[str]) -> str:
    """Return the first unused name in a series. A name with no number counts as number 1."""
    numbered = (f"{series} {number}" for number in count(1 + (series.casefold() in given)))
    return next(each for each in numbered if each.casefold() not in given)
