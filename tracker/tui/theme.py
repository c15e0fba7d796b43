"""Our two themes, and the real styles that any Textual theme gives to roles such as "dim"."""

from bisect import bisect_left
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from typing import Any

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.app import App
from textual.color import Color
from textual.theme import Theme

from tracker.model.text import printable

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
        "note": "#b9a6ff",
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
# Replacements for terminals with fewer colours, where the nearest match would have the wrong hue
# or would make two of our colours the same.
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
# The colours of the sides, in order, for a dark theme (True) and a light one.
_SIDES = {
    True: ("#4fc3f0", "#ee8be8", "#c9d94a", "#5fe0c0", "#8f9dff", "#e0b080"),
    False: ("#0b6a9c", "#9c2496", "#5f6b00", "#00705c", "#5a3fc0", "#7a5230"),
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
    "sent": "bold reverse {good}",
    "chip": "bold reverse {ink}",
    "alarm": "bold reverse {bad}",
    "replay": "bold reverse {note}",
    "selected": "on {lit}",
    "qr": "#000000 on #ffffff",
}


def colours_for(theme: str, depth: str | None) -> dict[str, str]:
    """Return a theme's colours for a terminal. `depth` is Rich's name for its colour system."""
    return _COLOURS[theme] | _REDUCED.get((theme, depth or ""), {})


def themes(depth: str | None) -> list[Theme]:
    by_theme = {name: colours_for(name, depth) for name in _COLOURS}
    return [
        Theme(
            name,
            primary=colours["accent"],
            secondary=colours["note"],
            accent=colours["accent"],
            warning=colours["warn"],
            error=colours["bad"],
            success=colours["good"],
            background=colours["paper"],
            surface=colours["raised"],
            panel=colours["raised"],
            foreground=colours["ink"],
            dark=name == DARK,
            variables={
                "footer-description-foreground": colours["dim"],
                "scrollbar": colours["faint"],
                "scrollbar-background": colours["raised"],
                "text-disabled": colours["dim"],
                "block-cursor-background": colours["lit"],
                "block-cursor-foreground": colours["ink"],
                "block-cursor-blurred-background": colours["lit"],
                "input-selection-background": colours["accent"],
                "input-selection-foreground": colours["paper"],
            },
        )
        for name, colours in by_theme.items()
    ]


def _colours_from(variables: Mapping[str, str]) -> dict[str, str]:
    """Return our named colours, derived from the variables of one of Textual's own themes."""
    paper, ink = Color.parse(variables["background"]), Color.parse(variables["foreground"])
    names = {"raised": "surface", "accent": "text-accent", "good": "text-success"}
    names |= {
        "warn": "text-warning",
        "bad": "text-error",
        "note": "text-secondary",
        "power": "text-primary",
    }
    colours = {ours: Color.parse(variables[theirs]) for ours, theirs in names.items()}
    colours |= {"paper": paper, "ink": ink}
    for name, share in (("lit", 0.2), ("faint", 0.42), ("dim", 0.72)):
        # The terminal's own colours cannot be mixed.
        colours[name] = (
            Color.parse("ansi_bright_black") if paper.ansi is not None else paper.blend(ink, share)
        )
    return {name: colour.rich_color.name for name, colour in colours.items()}


class RoleStyles:
    """Turns role names into styles, for one theme."""

    def __init__(self, colours: Mapping[str, str], dark: bool) -> None:
        sides = {f"side{number}": colour for number, colour in enumerate(_SIDES[dark])}
        self._colours = {**colours, **sides}
        self.style = cache(self._style)

    def _style(self, background: str, roles: str) -> Style:
        """Return the style for some roles. With no `background` colour, the widget's own shows."""
        found = Style(color=self._colours["ink"], bgcolor=self._colours.get(background))
        for role in roles.split():
            found += Style.parse(_ROLES.get(role, f"{{{role}}}").format(**self._colours))
        return found

    def segments(self, line: Text, background: str = "") -> list[Segment]:
        """Cut a line wherever its roles change, and give each part its real style."""
        edges = sorted({0, len(line), *(edge for span in line.spans for edge in span[:2])})
        roles = dict.fromkeys(edges, "")  # of the part that starts at each edge
        for start, end, more in line.spans:
            for edge in edges[bisect_left(edges, start) : bisect_left(edges, end)]:
                roles[edge] += f" {more}"
        # Text is cleaned where it enters; this also covers paths and the system's own messages.
        plain = line.plain
        return [
            Segment(
                printable(plain[start:end]).replace("\n", " "), self.style(background, roles[start])
            )
            for start, end in pairwise(edges)
        ]

    def apply(self, line: Text) -> Text:
        """Return the line with real styles in place of its roles, for Textual's widgets."""
        parts = ((part.text, part.style or "") for part in self.segments(line))
        return Text.assemble(*parts, no_wrap=True, overflow="ellipsis")


_styles: dict[tuple[str, str | None], RoleStyles] = {}


def styles_of(app: App[Any]) -> RoleStyles:
    name, depth = key = app.theme, app.console.color_system
    if key not in _styles:
        theme = app.current_theme
        own = name in _COLOURS
        colours = (
            colours_for(name, depth) if own else _colours_from(theme.to_color_system().generate())
        )
        _styles[key] = RoleStyles(colours, theme.dark)
    return _styles[key]
