"""Which chapter follows which. One branch is a sound campaign, and more than one is a fork."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import groupby
from operator import attrgetter

from tracker.campaign.chapters import Chapter

Branch = Sequence[Chapter]


def follows(chapter: Chapter, before: Chapter) -> bool:
    """Whether it began from that one, as that now stands. Of a lost one, nobody can tell."""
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
        self._before: dict[Chapter, Chapter | None] = {}
        self._broken: set[Chapter] = set()  # those that do not follow from the one before
        earlier: list[Chapter] = []
        for _, group in groupby(sorted(versions), attrgetter("number")):
            here = [it for it in group if self._place(it, earlier)]
            earlier = here or earlier

    def _place(self, chapter: Chapter, earlier: Sequence[Chapter]) -> bool:
        def likeness(it: Chapter) -> tuple[object, ...]:
            return (
                not follows(chapter, it),
                not it.readable,
                it.proper_name != chapter.link.follows,
                (it.file in self._listed) != (chapter.file in self._listed),
                it.plainest_first,
            )

        before = min(earlier, key=likeness) if earlier[1:] else next(iter(earlier), None)
        sound = not before or follows(chapter, before) or chapter.link.follows in self._taken_off
        if chapter.is_spare and not (sound and (before or chapter.number == 1)):
            return False  # it is another campaign's
        self._before[chapter] = before
        if not sound:
            self._broken.add(chapter)
        return True

    def is_broken(self, chapter: Chapter) -> bool:
        return chapter in self._broken

    def trim(self, is_blank: Callable[[Chapter], bool]) -> list[Chapter]:
        """Take blank chapters off the end of each branch."""
        gone = list[Chapter]()
        while True:
            followed = set(self._before.values())
            ends = (it for it, before in self._before.items() if before and it not in followed)
            if not (blank := list(filter(is_blank, ends))):
                return gone
            for chapter in blank:
                del self._before[chapter]
            gone += blank

    def branches(self) -> list[Branch]:
        """The first is the one that the contents list, or else has the plainest names."""
        followed = {
            before
            for it, before in self._before.items()
            if it not in self._broken and not it.is_spare
        }
        found = [self._up_to(it) for it in self._before if it not in followed]
        return sorted(found, key=self._rank) if found[1:] else found or [[]]

    def _up_to(self, last: Chapter) -> Branch:
        branch = [last]
        while before := self._before[branch[-1]]:
            branch.append(before)
        return branch[::-1]

    def _rank(self, branch: Branch) -> tuple[object, ...]:
        listed = sum(it.file in self._listed and not it.is_copy for it in branch)
        unlisted = len(branch) - listed if self._listed else 0
        copies = sum(it.is_copy for it in branch)
        return -listed, copies, unlisted, -len(branch), branch[-1].plainest_first
