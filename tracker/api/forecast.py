"""The forecast's arrays, for the bundled games. Unlike the rest of the API, these may change.

Import this module only inside `System.ledger`, because numpy is slow to load.
"""

from tracker.rules.ledger import Bools, Counts, Ints, Ledger, at, everywhere

__all__ = ["Bools", "Counts", "Ints", "Ledger", "at", "everywhere"]
