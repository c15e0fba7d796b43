"""Which names the players know, and which are kept from them, from one chapter to the next."""

from collections.abc import Mapping
from typing import NamedTuple

from attrs import field, frozen

from tracker.model.combatant import Combatant
from tracker.model.history import History
from tracker.model.text import fold_name, series_name
from tracker.projection.mask import UNSEEN, Mask


class Secrets(NamedTuple):
    """The names that one chapter shows and hides, at some point in it."""

    covers: Mapping[str, str]  # each secret name, and what is read in its place
    former: frozenset[str]  # names that were replaced, or corrected away
    shown: frozenset[str]
    texts: frozenset[str] = frozenset()  # the party's belongings and open conditions


@frozen
class Knowledge:
    """What a campaign's earlier chapters pass on. It is empty for a fight outside a campaign."""

    covers: Mapping[str, str] = field(factory=dict)  # still secret, though their owners may be gone
    former: frozenset[str] = frozenset()  # names replaced before the players had learnt them
    known: frozenset[str] = frozenset()  # names that the players have seen
    # The party's belongings and conditions, each with how the players last read it.
    read: Mapping[str, str] = field(factory=dict)

    def knows(self, name: str) -> bool:
        return _series_key(name) in self.known

    def mask(self, now: Secrets) -> Mask:
        """Return the mask for a chapter's own secrets together with the inherited ones."""
        covers = {**self._still_secret(now), **now.covers}
        known = self.known - set(map(_series_key, covers))
        return Mask(covers, self.former | now.former, now.shown, known, self.read)

    def _still_secret(self, now: Secrets) -> dict[str, str]:
        shown = set(map(_series_key, now.shown))
        return {
            name: cover for name, cover in self.covers.items() if _series_key(name) not in shown
        }

    def after(self, chapter: Secrets) -> "Knowledge":
        """Return what the players know once this chapter has ended."""
        shown = set(map(_series_key, chapter.shown))
        known = self.known | shown
        # A name that the players already know is not masked for ever because its owner once hid.
        new = {
            series_name(name): series_name(cover)
            for name, cover in chapter.covers.items()
            if _series_key(name) not in (known if cover == UNSEEN else shown)
        }
        # Most chapters have no secret, and a mask is slow to build.
        masked = self.covers or self.former or chapter.covers or chapter.former
        mask = self.mask(chapter) if masked and chapter.texts else str
        read = {**self.read, **{text: mask(text) for text in chapter.texts}}
        former = frozenset(
            it for it in self.former | chapter.former if _series_key(it) not in known
        )
        return Knowledge(self._still_secret(chapter) | new, former, frozenset(known), read)


def _series_key(name: str) -> str:
    """Return a name in the form that is compared: without its number, case or accents."""
    return fold_name(series_name(name))


def covers_of(who: Combatant, seen_as: str) -> dict[str, str]:
    """Return someone's secret names with their covers. `seen_as` is empty if they are hidden."""
    if not seen_as:
        return dict.fromkeys(filter(None, (who.name, who.alias)), UNSEEN)
    return {who.name: seen_as} if seen_as != who.name else {}


def former_names(history: History) -> frozenset[str]:
    """Return the names that a rename replaced, or that only a corrected command still holds."""
    events = history.events[: history.cursor]
    revised = {step for event in events for step in event.revised}
    versions = (
        *(events[step - 1] for step in revised),
        *(each for event in events for each in event.revised.values()),
    )
    written = set[str]()
    for event in versions:
        written |= {who.name for who in event.added}
        written |= {changes["name"] for changes in event.changed.values() if "name" in changes}
    fight = history.fight
    borne = {who.name for who in (*fight, *fight.departed.values())}
    return fight.former_names | (written - borne)
