"""Works out which chapter follows which. A campaign with several branches has forked."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import groupby
from operator import attrgetter

from tracker.campaign.chapters import Chapter

Branch = Sequence[Chapter]


def follows(chapter: Chapter, before: Chapter) -> bool:
    """Return whether it began from `before` as that now stands. If either is lost, assume so."""
    if not (chapter.readable and before.readable):
        return True
    if chapter.link.format_1 and not chapter.link.follows:
        return before.link.format_1
    return bool(before.link.mark) and chapter.link.follows_mark == before.link.mark


class Chain:
    def __init__(
        self, versions: Iterable[Chapter], listed: Collection[str], taken_off: Collection[str]
    ) -> None:
        self._listed, self._taken_off = listed, taken_off
        self._previous: dict[Chapter, Chapter | None] = {}
        self._broken: set[Chapter] = set()  # those whose previous chapter has changed since
        earlier: list[Chapter] = []
        for _, group in groupby(sorted(versions), attrgetter("number")):
            here = [it for it in group if self._attach(it, earlier)]
            earlier = here or earlier

    def _attach(self, chapter: Chapter, earlier: Sequence[Chapter]) -> bool:
        """Attach a chapter to the best fit among `earlier`. Return whether it belongs here."""

        def best_fit_first(it: Chapter) -> tuple[object, ...]:
            return (
                not follows(chapter, it),
                not it.readable,
                it.standard_name != chapter.link.follows,
                (it.file in self._listed) != (chapter.file in self._listed),
                it.original_first,
            )

        before = min(earlier, key=best_fit_first) if earlier[1:] else next(iter(earlier), None)
        fits = not before or follows(chapter, before) or chapter.link.follows in self._taken_off
        if chapter.is_fallback_save and not (fits and (before or chapter.number == 1)):
            return False  # it belongs to another campaign
        self._previous[chapter] = before
        if not fits:
            self._broken.add(chapter)
        return True

    def is_broken(self, chapter: Chapter) -> bool:
        return chapter in self._broken

    def trim(self, is_blank: Callable[[Chapter], bool]) -> list[Chapter]:
        """Remove the blank chapters from the end of each branch, and return them."""
        gone = list[Chapter]()
        while True:
            followed = set(self._previous.values())
            ends = (it for it, before in self._previous.items() if before and it not in followed)
            if not (blank := list(filter(is_blank, ends))):
                return gone
            for chapter in blank:
                del self._previous[chapter]
            gone += blank

    def branches(self) -> list[Branch]:
        """Return the branches. The first is the one in contents.toml, or has the fewest copies."""
        followed = {
            before
            for it, before in self._previous.items()
            if it not in self._broken and not it.is_fallback_save
        }
        found = [self._branch_ending_in(it) for it in self._previous if it not in followed]
        return sorted(found, key=self._preferred_first) if found[1:] else found or [[]]

    def _branch_ending_in(self, last: Chapter) -> Branch:
        branch = [last]
        while before := self._previous[branch[-1]]:
            branch.append(before)
        return branch[::-1]

    def _preferred_first(self, branch: Branch) -> tuple[object, ...]:
        listed = sum(it.file in self._listed and not it.is_copy for it in branch)
        unlisted = len(branch) - listed if self._listed else 0
        copies = sum(it.is_copy for it in branch)
        return -listed, copies, unlisted, -len(branch), branch[-1].original_first
