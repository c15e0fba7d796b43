"""The two themes, and the style that each gives to a span's roles."""

from functools import cache

from rich.style import Style
from textual.theme import Theme

DARK, LIGHT = "moonlight", "parchment"

_COLOURS = {
    DARK: {
        "paper": "#12141c",
        "raised": "#1b1f2b",
        "lit": "#323b55",
        "ink": "#e6e6ea",
        "dim": "#9aa1b5",
        "faint": "#566080",
        "accent": "#ffc247",
        "good": "#4fd675",
        "warn": "#ff9d42",
        "bad": "#ff5555",
        "note": "#d08bff",
        "power": "#4fc3f0",
    },
    LIGHT: {
        "paper": "#fbf8f0",
        "raised": "#f1ebdc",
        "lit": "#ddd2b6",
        "ink": "#22242c",
        "dim": "#5d6070",
        "faint": "#9a937f",
        "accent": "#8a4b00",
        "good": "#187a35",
        "warn": "#b35400",
        "bad": "#c01818",
        "note": "#7b2fb0",
        "power": "#0b6a9c",
    },
}
# What to use with fewer colours, where the nearest would be a neighbour's, or the wrong hue.
_REDUCED = {
    (DARK, "256"): {
        "paper": "#121212",
        "raised": "#262626",
        "lit": "#444444",
        "dim": "#a8a8a8",
        "faint": "#767676",
        "accent": "#ffd75f",
        "warn": "#ff8700",
    },
    (LIGHT, "256"): {"raised": "#f1f1f1", "lit": "#d7d7af", "warn": "#d75f00"},
    (DARK, "standard"): {"warn": "#aa5500"},
    (LIGHT, "standard"): {
        "paper": "#ffffff",
        "raised": "#ffffff",
        "lit": "#aaaaaa",
        "ink": "#000000",
        "dim": "#555555",
        "faint": "#555555",
        "accent": "#0000aa",
        "good": "#00aa00",
        "warn": "#aa5500",
        "bad": "#aa0000",
        "note": "#aa00aa",
        "power": "#5555ff",
    },
}
_ROLES = {
    "bold": "bold",
    "player": "bold {power}",
    "acting": "bold {accent}",
    "faded": "{dim} strike",
    "tag": "{dim}",
    "picked": "bold reverse {ink}",
    "key": "bold {accent}",
    "now": "bold reverse {accent}",
    "chip": "bold reverse {ink}",
    "alarm": "bold reverse {bad}",
    "replay": "bold reverse {note}",
    "selected": "on {lit}",
    "field": "on {lit}",
    "cursor": "reverse",
}


def _palette(theme: str, depth: str | None) -> dict[str, str]:
    """`depth` is the terminal's colour system, as Rich names it."""
    return _COLOURS[theme] | _REDUCED.get((theme, depth or ""), {})


def themes(depth: str | None) -> list[Theme]:
    palettes = {name: _palette(name, depth) for name in _COLOURS}
    return [
        Theme(
            name,
            primary=colours["accent"],
            background=colours["paper"],
            foreground=colours["ink"],
            dark=name == DARK,
        )
        for name, colours in palettes.items()
    ]


@cache
def style(theme: str, depth: str | None, ground: str, roles: str) -> Style:
    colours = _palette(theme, depth)
    found = Style(color=colours["ink"], bgcolor=colours[ground])
    for role in roles.split():
        found += Style.parse((_ROLES.get(role, f"{{{role}}}")).format(**colours))
    return found
