"""How a save that is a chapter of a campaign names the chapter before it."""

import hashlib

from attrs import frozen

from tracker.model.history import History


@frozen
class ChapterLink:
    """The [chapter] table of a save. A *mark* is a checksum of what was played in a chapter."""

    mark: str = ""  # this chapter's mark, which stops changing once the next chapter has begun
    follows: str = ""  # the file name of the chapter before this one
    follows_mark: str = ""  # that chapter's mark when this one began
    follows_steps: int = 0  # how many commands that chapter had when this one began
    format_1: bool = False  # it began before chapters were linked, and so has only a mark
    spare_of: str = ""  # in a fallback save, the path of the chapter that could not be written


def chapter_checksum(history: History, link: ChapterLink, steps: int | None = None) -> str:
    """Return a checksum of a chapter's play, and of the chapters before it.

    It covers the commands up to the cursor, or else the first `steps` of them.
    """
    lines = [link.follows_mark, str(history.seed)]
    for event in history.events[: history.cursor if steps is None else steps]:
        lines += [event.line, *(entry.text for entry in event.log)]
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:12]
