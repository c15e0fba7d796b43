"""Gives verbs their default keys. A game's own verb may want one that is taken."""

from collections.abc import Iterable, Mapping

from tracker.model.verb import Mode, Verb


def assign_keys(
    verbs: Iterable[Verb], mode: Mode, screen_keys: Mapping[str, str]
) -> tuple[dict[str, list[str]], dict[str, str]]:
    """Return the keys that each verb gets, and a message for each verb whose key is taken.

    Both are by the verb's name. `screen_keys` holds the screen's other keys, with their actions.
    """
    owners, keys, clashes = dict(screen_keys), dict[str, list[str]](), {}
    for verb in (verb for verb in verbs if verb.is_offered_in(mode)):
        keys[verb.name] = []
        for key in verb.hotkey_in(mode).split():
            if (owner := owners.setdefault(key, verb.name)) == verb.name:
                keys[verb.name].append(key)
            else:
                place = f"on the {mode.name.lower()} screen"
                clashes[verb.name] = f"`{verb.name}` and `{owner}` both have the key {key} {place}"
    return keys, clashes
