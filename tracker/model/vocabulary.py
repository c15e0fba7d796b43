"""The words in which a GM writes a game's combatants in notes, besides the names of its keys."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence

from attrs import field, frozen

from tracker.model.keys import Table


def _in_any_case(regex: str) -> re.Pattern[str]:
    return re.compile(regex, re.IGNORECASE)


@frozen
class Pattern:
    """A way of writing something that no table could list, such as "Brute 4d6".

    Args:
        regex: It must match the whole text, in any letter case.
        read: Returns the keys that a match sets, or None if it means nothing after all. The value
            for a key that holds a list is a list of items to add. It may raise a `Refusal`.
        under: The keys, or `other_labels`, whose values it reads. With none, it reads what has no
            label.
    """

    regex: re.Pattern[str] = field(converter=_in_any_case)
    read: Callable[[re.Match[str]], Table | None]
    under: Collection[str] = ()


@frozen
class Vocabulary:
    """What a game adds to the reader of notes. Every key's name and label is understood already.

    Args:
        labels: More labels for each key, by the key's name.
        other_labels: Labels that mean no key. They and their values are kept in `notes`.
        words: The keys that a word sets when it stands alone, such as "sword". Plurals count too.
        patterns: Tried in order, for whatever is not a label or a word.
        descriptive: Keys that have no effect on a fight. A value that such a key cannot read is
            kept in `notes`, and not refused.
        check: Is given all the keys of one combatant, and refuses any that are ambiguous together.
    """

    labels: Mapping[str, Sequence[str]] = field(factory=dict)
    other_labels: Collection[str] = ()
    words: Mapping[str, Table] = field(factory=dict)
    patterns: Sequence[Pattern] = ()
    descriptive: Collection[str] = ()
    check: Callable[[Table], None] = lambda table: None
