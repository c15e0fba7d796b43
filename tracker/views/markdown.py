"""A fight as Markdown, ready for campaign notes."""

import re
from collections.abc import Iterable

from tracker.core.fight.events import Entry
from tracker.core.fight.history import History
from tracker.views import log, players, summary

_SPECIAL = re.compile(r"[\\`*_\[\]<>|#~&$]|^[-+=]|(?<=\w):(?=//)")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")


def escape(text: str) -> str:
    escaped = _SPECIAL.sub(lambda match: "\\" + match[0], " ".join(text.split()))
    return _LIST_NUMBER.sub(r"\1\\\2", escaped)


def export(history: History, for_players: bool = False) -> str:
    fight = history.fight
    entries: Iterable[Entry]
    if for_players:
        view = players.project(fight)
        title, closing, entries = view.title, summary.for_players(view), players.told(history)
    else:
        title, closing = fight.title, summary.of(history)
        entries = (entry for event in history.story for entry in event.log)
    blocks: list[list[str]] = [[f"# {escape(title)}"], []]
    for entry in entries:
        if entry.tone == "round":
            blocks += [[f"## {escape(entry.text)}"], []]
        elif not log.is_chatter(entry):
            blocks[-1].append(f"- {escape(entry.text)}")
            blocks[-1] += [
                f"  - {escape(text)}" for text in (entry.working, *entry.details) if text
            ]
    table = [closing.header, *closing.rows]
    rows = [f"| {' | '.join(map(escape, row))} |" for row in table]
    rows.insert(1, "|" + "---|" * len(closing.header))
    blocks += [["## Summary"], [" ".join(map(escape, closing.sentences))], rows]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"
