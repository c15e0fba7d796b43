"""Log entries as lines."""

from rich.text import Text

from tracker.model.events import Entry
from tracker.views import lines
from tracker.views.lines import TONES


def entry_lines(entry: Entry, cells: int, key: str = "o") -> list[Text]:
    if entry.tone == "round":
        return [
            Text.assemble(
                ("── ", "faint"),
                (entry.text, TONES["round"]),
                (" " + "─" * (cells - len(entry.text) - 4), "faint"),
            )
        ]
    line = Text.assemble(
        (entry.text, TONES[entry.tone]), ((f" ▸ {key} opens" if entry.details else ""), "accent")
    )
    found = lines.wrap(line, cells, 2)
    if entry.working:
        found += lines.wrap(Text.styled(f"  {entry.working}", "dim"), cells, 4)
    return found


def is_chatter(entry: Entry) -> bool:
    """A line that only says whose turn it is, which is stale as soon as anything follows."""
    return entry.tone == "quiet" and not entry.working and not entry.details


def entry_text(entry: Entry) -> str:
    return "\n  ".join(filter(None, [entry.text, entry.working, *entry.details]))


def detail_lines(entry: Entry, cells: int) -> list[Text]:
    parts = (detail.partition(" · ") for detail in entry.details)
    spans = (
        Text.assemble((what, ("bold" if "miss" not in what else "")), (f"  {working}", "dim"))
        for what, _, working in parts
    )
    return [line for each in spans for line in lines.wrap(each, cells, 4)]
