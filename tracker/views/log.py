"""Log entries as lines of styled text."""

from collections.abc import Container

from rich.text import Text

from tracker.model.events import Entry
from tracker.model.fight import Fight
from tracker.views import lines


def role_of(entry: Entry, fight: Fight, friends: Container[str]) -> str:
    """Return an entry's roles. `friends` are the sides of the players' team."""
    subject = next(map(fight.present_or_departed, entry.subjects), None)
    return lines.role_for(entry.tone, bool(subject and subject.home_side in friends))


def entry_lines(entry: Entry, role: str, width: int, key: str) -> list[Text]:
    """Return an entry and its working. `key` is the hotkey that opens an entry's details."""
    text = entry.text, role
    if entry.tone == "round":
        rule = " " + "─" * (width - len(entry.text) - 4)
        return [Text.assemble(("── ", "faint"), text, (rule, "faint"))]
    hint = f" ▸ {key} opens" if entry.details else ""
    found = lines.wrap(Text.assemble(text, (hint, "accent")), width, 2)
    if entry.working:
        found += lines.wrap(Text.styled(f"  {entry.working}", "dim"), width, 4)
    return found


def is_turn_notice(entry: Entry) -> bool:
    """Return whether an entry only says whose turn it is, and so is of no use later."""
    return entry.tone == "quiet" and not entry.working and not entry.details


def entry_text(entry: Entry) -> str:
    return "\n  ".join(filter(None, [entry.text, entry.working, *entry.details]))


def detail_lines(entry: Entry, width: int) -> list[Text]:
    parts = (detail.partition(" · ") for detail in entry.details)
    spans = (
        Text.assemble((what, ("bold" if "miss" not in what else "")), (f"  {working}", "dim"))
        for what, _, working in parts
    )
    return [line for each in spans for line in lines.wrap(each, width, 4)]
