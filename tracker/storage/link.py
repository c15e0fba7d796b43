"""How a save that is a chapter of a campaign names the one that it follows."""

import hashlib

from attrs import frozen

from tracker.model.history import History


@frozen
class Link:
    """The [chapter] table of a save."""

    mark: str = ""  # of its own play. It stops changing once the next chapter has begun
    follows: str = ""  # the file of the chapter before it,
    follows_mark: str = ""  # and how that stood when this one began
    follows_steps: int = 0
    format_1: bool = False  # it began before chapters were linked, and so has only a mark
    spare_of: str = ""  # only in a spare: the path of the chapter that could not be written


def mark_of(history: History, link: Link, steps: int | None = None) -> str:
    """A checksum of a chapter's past and of its play, up to the cursor or so many steps."""
    told = [link.follows_mark, str(history.seed)]
    for event in history.events[: history.cursor if steps is None else steps]:
        told += [event.line, *(entry.text for entry in event.log)]
    return hashlib.sha256("\n".join(told).encode(errors="replace")).hexdigest()[:12]
