"""A fight's log and a campaign's chronicle as Markdown, ready for campaign notes."""

import re
from collections.abc import Iterable, Sequence

from tracker.views.players import recap
from tracker.views.players.model import Chronicle, News, Story

_SPECIAL = re.compile(r"[\\`*_\[\]<>|#~&$]|^[-+=]|(?<=\w):(?=//)")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")

Block = str | list[str]


def escape(text: str) -> str:
    """Return text that Markdown will show exactly as it is, on one line."""
    escaped = _SPECIAL.sub(lambda match: "\\" + match[0], " ".join(text.split()))
    return _LIST_NUMBER.sub(r"\1\\\2", escaped)


def _block(block: Block) -> str:
    return escape(block) if isinstance(block, str) else "\n".join(f"- {escape(it)}" for it in block)


def _heading(level: int, text: str) -> str:
    return f"{'#' * level} {escape(text)}" if text else ""


def _page(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def log(
    title: str, news: Iterable[News], summary: Iterable[Block], table: Sequence[Sequence[str]]
) -> str:
    """Return a log by rounds, with a closing summary. The first row of `table` is its header."""
    blocks: list[list[str]] = [[_heading(1, title)], []]
    for line in news:
        if line.tone == "round":
            blocks += [[_heading(2, line.text)], []]
        else:
            blocks[-1] += [f"- {escape(line.text)}", *(f"  - {escape(it)}" for it in line.dice)]
    rows = [f"| {' | '.join(map(escape, row))} |" for row in table]
    rows.insert(1, "|" + "---|" * len(table[0]))
    return _page([*map("\n".join, blocks), "## Summary", *map(_block, summary), "\n".join(rows)])


def fight_log(story: Story) -> str:
    """Return the players' log. Damage dealt is left out, as it would reveal foes' hit points."""
    rows = (
        (row.name, row.side, f"{row.taken:,}" if row.player else "", row.figures, row.health)
        for row in story.everyone
    )
    return log(
        story.ending.title,
        (line for step in story.steps for line in step.news),
        recap.recap_blocks(story) if story.is_fight else [],
        [("Name", "Side", "Taken", "Left", "State"), *rows],
    )


def campaign_log(chronicle: Chronicle) -> str:
    blocks = [_heading(1, chronicle.title)]
    for heading, session in chronicle.sessions.items():
        blocks.append(_heading(2, heading))
        for passage in session:
            blocks += [_heading(3, passage.heading), *map(_block, passage.blocks)]
    return _page(blocks if chronicle.sessions else [*blocks, "Nothing has happened yet."])
