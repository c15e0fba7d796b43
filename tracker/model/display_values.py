"""The values in which a game describes a combatant for display."""

from attrs import frozen


@frozen
class Fact:
    """One line of a card or a sheet: a label, a value, and optionally the arithmetic behind it."""

    label: str
    value: str
    working: str = ""


@frozen
class Gauge:
    """A resource other than hit points, such as magic: what is left `now`, and the maximum."""

    label: str
    now: int
    most: int


@frozen
class Mark:
    """A word on a combatant's row, such as "Shaken". Only the GM sees one that is `secret`."""

    text: str
    secret: bool = False
