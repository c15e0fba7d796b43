"""Helpers for Textual's key bindings: declaring them, naming keys, and reading the GM's own."""

from collections.abc import Collection, Iterable, Mapping
from string import punctuation
from typing import NamedTuple

from textual.binding import Binding
from textual.keys import Keys, key_to_character

from tracker.model.refusal import Refusal
from tracker.model.text import quote_briefly

# A binding must have a key before a keymap can change it. An action that is only in the palette
# is bound to this prefix and its id, which no keyboard can send.
_UNBOUND = "unbound-"
_LABELS = {
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "space": "Space",
    "enter": "Enter",
    "tab": "Tab",
    "escape": "Esc",
    "pageup": "PgUp",
    "pagedown": "PgDn",
    "home": "Home",
    "end": "End",
    "delete": "Del",
}
_ALIASES = {label.lower(): key for key, label in _LABELS.items()} | {"return": "enter"}
_RESERVED = ("ctrl+c", "ctrl+z")


class Action(NamedTuple):
    """A binding, with all the keys that it has once the GM's settings are applied."""

    binding: Binding
    keys: list[str]

    @property
    def id(self) -> str:
        return self.binding.id or ""

    @property
    def title(self) -> str:
        return self.binding.description

    @property
    def key_labels(self) -> str:
        return " ".join(map(key_label, self.keys))


def bind(
    id: str, keys: str, title: str, help: str = "", action: str = "", in_palette: bool = True
) -> Binding:
    """Declare a binding with an id. `keys` has spaces between, and may be empty.

    Unless another `action` is given, it calls the screen's `action_ID` method.
    """
    names = ",".join(map(key_name, keys.split())) or _UNBOUND + id
    return Binding(names, action or id, title, False, tooltip=help, id=id, system=not in_palette)


def is_real_key(key: str) -> bool:
    return not key.startswith(_UNBOUND)


def key_name(key: str) -> str:
    """Return Textual's name for a key, such as "question_mark" for "?"."""
    if key in (" ", ","):  # a binding's list of keys cannot hold these two characters
        return "space" if key == " " else "comma"
    return next(iter(Binding.make_bindings([Binding(key, "")]))).key


# `key_to_character` does not know the short names that Textual gives to a few, such as "plus".
_CHARACTERS = {key_name(character): character for character in punctuation}


def key_text(key: str) -> str:
    """Return a key as the GM writes it in the settings, such as "?" or "space"."""
    character = key_to_character(key) or _CHARACTERS.get(key)
    return character if character and character.isprintable() and character != " " else key


def key_label(key: str) -> str:
    """Return a key as hints and the footer show it, such as "?" or "PgUp"."""
    return _LABELS.get(key) or key_text(key)


def read_keys(raw: object) -> tuple[str, ...]:
    """Read one key, several with commas between, or a list. No keys leaves only the palette."""
    if isinstance(raw, str):
        raw = [raw] if len(raw) == 1 else [each.strip() for each in raw.split(",") if each.strip()]
    if not isinstance(raw, list):
        raise Refusal(f'{quote_briefly(raw)} is not a key. Put it in double quotes, as in "space".')
    return tuple(key_name(_read_key(str(each))) for each in raw)


def _read_key(word: str) -> str:
    if len(word) == 1:
        return word
    name = word.lower().replace(" ", "")
    name = key_text(_ALIASES.get(name, name))
    if name in _RESERVED:
        raise Refusal(f"{name} belongs to the terminal. Choose another key.")
    if len(name) == 1 or name in [key.value for key in Keys]:
        return name
    raise Refusal(
        f'{quote_briefly(word)} is not a key. Write one such as "n", "space", "f2" or "ctrl+n".'
    )


def keymap(keys: Mapping[str, tuple[str, ...]]) -> dict[str, str]:
    """Return the GM's keys, by action id, in the form that `App.set_keymap` takes."""
    return {id: ",".join(names) or _UNBOUND + id for id, names in keys.items()}


def find_clashes(keys: Mapping[str, Iterable[str]], ids: Collection[str]) -> list[str]:
    """Return a message for each key that two of these actions have."""
    owners, faults = dict[str, str](), []
    for id in (id for id in keys if id in ids):
        for key in keys[id]:
            if owners.setdefault(key, id) != id:
                faults.append(f"`{owners[key]}` and `{id}` both have {key_label(key)}. Change one.")
    return faults
