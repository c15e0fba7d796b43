"""The `note` and `unpin` commands."""

from attrs import evolve

from tracker.commands import params
from tracker.model.command import Command
from tracker.model.draft import Draft
from tracker.model.refusal import Refusal, match_name
from tracker.model.text import fold_name
from tracker.model.verb import Kind, Param, Verb

MAX_PINNED = 20


def note(draft: Draft, command: Command) -> None:
    text, pinned = command.text("text"), draft.fight.pinned
    if not command.number("pin", 0):
        draft.note(f"Note: {text}", tone="note")
        return
    if text not in pinned:
        if len(pinned) >= MAX_PINNED:
            raise Refusal(f"{MAX_PINNED} notes are pinned, which is the limit. Unpin one.")
        draft.fight = evolve(draft.fight, pinned=(*pinned, text))
    draft.note(f"Pinned: {text}", tone="note")


def unpin(draft: Draft, command: Command) -> None:
    words, pinned = command.text("text"), draft.fight.pinned
    if not pinned:
        raise Refusal("No note is pinned. To pin one, write a `note` with pin=yes.", verb="note")
    containing = [it for it in pinned if fold_name(words) in fold_name(it)]
    text = containing[0] if len(containing) == 1 else match_name(words, pinned, "pinned note")
    draft.fight = evolve(draft.fight, pinned=tuple(it for it in pinned if it != text))
    draft.note(f"Unpinned: {text}", tone="note")


VERBS = (
    Verb(
        "note",
        "Note",
        "For the GM alone: in the log, or pinned to the campaign's screen",
        note,
        (params.text("anything"), Param("pin", Kind.SWITCH, "keep it on the campaign's screen")),
        key="N",
        campaign_key="N",
        chronicled=True,
    ),
    Verb(
        "unpin",
        "Unpin a note",
        "Take it off the campaign's screen",
        unpin,
        (params.choice("text", Kind.TEXT, lambda form: form.fight.pinned, "Note"),),
    ),
)
