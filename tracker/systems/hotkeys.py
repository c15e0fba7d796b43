"""Finds default keys that two actions share, which a game's own verb can cause."""

from collections.abc import Iterable, Mapping

from tracker.model.verb import Mode, Verb


def find_clashes(verbs: Iterable[Verb], mode: Mode, screen_keys: Mapping[str, str]) -> list[str]:
    """Return a phrase for each verb whose default key in this mode is taken already.

    `screen_keys` holds the screen's other keys, each with the id of its action.
    """
    owners, clashes = dict(screen_keys), []
    for verb in (verb for verb in verbs if verb.is_offered_in(mode)):
        for key in verb.hotkey_in(mode).split():
            if (owner := owners.setdefault(key, verb.name)) != verb.name:
                place = f"on the {mode.name.lower()} screen"
                clashes.append(f"`{verb.name}` and `{owner}` both have the key {key} {place}")
    return clashes
