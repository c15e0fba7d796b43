"""The refusals of a campaign that the app answers with more than a message."""

from pathlib import Path

from tracker.model.refusal import Refusal


class Forked(Refusal):
    """The campaign has several branches, and cannot be written until the GM has chosen one."""

    def __init__(self, folder: Path, message: str) -> None:
        super().__init__(message)
        self.folder = folder


class CastChanged(Refusal):
    """The cast has changed since a screen read it, so the screen must open the campaign again."""

    def __init__(self, folder: Path) -> None:
        super().__init__("The cast has changed, so nothing was done. Give the command again.")
        self.folder = folder
