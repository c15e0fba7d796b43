"""A fight, or a campaign's fights, as one HTML file to send."""

import json
from collections.abc import Sequence

from markdown_it import MarkdownIt

from tracker.model.keys import Table
from tracker.model.text import isolate_direction
from tracker.views.players import markdown
from tracker.views.players.model import Chronicle, Story
from tracker.web import frames, page

MAX_DICE_TEXT = 250_000  # characters of dice rolls to keep for one fight
_GM_WARNING = '<p id="gm">For the GM alone: this has every secret.</p>'
# Old browsers mishandle the Unicode characters that isolate a name, but handle <bdi> correctly.
_ISOLATES = str.maketrans({"\u2068": "<bdi>", "\u2069": "</bdi>"})


def html(chronicle: Chronicle) -> str:
    fights = [
        _fight(passage.heading or chronicle.title, passage.fight)
        for session in chronicle.sessions.values()
        for passage in session
        if passage.fight
    ]
    # The recap is plain HTML, because a phone's file preview may run no script.
    text = markdown.campaign_log(chronicle._replace(title=isolate_direction(chronicle.title)))
    recap = MarkdownIt("commonmark", {"html": False}).render(text).translate(_ISOLATES)
    title, warning = chronicle.title, ""
    if chronicle.for_gm:
        title, warning = f"GM only: {title}", _GM_WARNING
    return page.build("replay", title, fights, recap=recap, warning=warning)


def _fight(title: str, story: Story) -> Table:
    """Return a fight as JSON. Each distinct row is stored once, and steps refer to it by number."""
    rows: dict[str, int] = {}
    steps: list[Table] = []
    for step in (each for each in story.steps if each.board.begun):
        frame = frames.Frame(step.board)
        strengths = {side: round(100 * share) for side, share in step.board.strengths.items()}
        texts = (json.dumps(frames.row_json(who)) for who in frame.rows)
        numbers = [rows.setdefault(text, len(rows)) for text in texts]
        # A last line that starts a round is dropped, because the page's header shows the round.
        lines = step.news[:-1] if step.news[-1:] and step.news[-1].tone == "round" else step.news
        news = frame.news(lines)
        steps.append(frame.head | {"rows": numbers, "strengths": strengths, "news": news})
    _shorten_rolls([each for step in steps for each in step["news"] if "dice" in each])
    return {"title": title, "rows": [json.loads(row) for row in rows], "steps": steps}


def _shorten_rolls(entries: Sequence[Table]) -> None:
    """Cut the longest lists of rolls until the file is small enough to send."""

    def size(most: int) -> int:
        return sum(len(text) for each in entries for text in each["dice"][:most])

    most = max((len(each["dice"]) for each in entries), default=0)
    while most > 2 and size(most) > MAX_DICE_TEXT:
        most //= 2
    for each in entries:
        if (more := len(each["dice"]) - most) > 0:
            each["dice"][most:] = [f"and {more:,} more"]
