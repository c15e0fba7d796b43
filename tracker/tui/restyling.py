"""Keeps Textual from restyling a screen each time that it comes to the top."""

from textual import events


class Restyling:
    """Restyling every widget is slow, and is needed only if the theme changed meanwhile."""

    def __init__(self) -> None:
        self._theme = ""

    def limit(self, event: events.ScreenResume, theme: str) -> None:
        event.refresh_styles = self._theme not in ("", theme)
        self._theme = theme
