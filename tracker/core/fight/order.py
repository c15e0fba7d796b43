"""Places in a round."""

from typing import NamedTuple


class Place(NamedTuple):
    """One turn in the round: whose, and at what initiative count."""

    who: int
    at: int
