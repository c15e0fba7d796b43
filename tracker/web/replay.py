"""A fight, or a campaign's fights, as one HTML file to send."""

import json
from collections.abc import Iterator, Sequence
from html import escape

from tracker.model.keys import Table
from tracker.views.players.markdown import NOTHING_YET
from tracker.views.players.model import Chronicle, Story
from tracker.web import frames, page

MOST_DICE = 250_000  # characters of the rolls behind one fight's swarms
# Old browsers get the marks that isolate a name wrong, and get the element right.
_ISOLATES = str.maketrans({"\u2068": "<bdi>", "\u2069": "</bdi>"})


def html(chronicle: Chronicle) -> str:
    fights = [
        _fight(passage.heading or chronicle.title, passage.fight)
        for session in chronicle.sessions.values()
        for passage in session
        if passage.fight
    ]
    recap = "\n".join(filter(None, _recap(chronicle)))
    return page.replay(chronicle.title, recap, fights, chronicle.for_gm)


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text).translate(_ISOLATES)}</{name}>" if text else ""


def _recap(chronicle: Chronicle) -> Iterator[str]:
    """It is plain HTML, since a phone's preview may run no script."""
    yield f"<h1><bdi>{escape(chronicle.title)}</bdi></h1>"
    for heading, session in chronicle.sessions.items():
        yield _tag("h2", heading)
        for passage in session:
            yield _tag("h3", passage.heading)
            for block in filter(None, passage.blocks):
                if isinstance(block, str):
                    yield _tag("p", block)
                else:
                    yield f"<ul>{''.join(_tag('li', item) for item in block)}</ul>"
    if not chronicle.sessions:
        yield _tag("p", NOTHING_YET)


def _fight(title: str, story: Story) -> Table:
    """A row is stored once, however many steps show it."""
    rows: dict[str, int] = {}
    steps: list[Table] = []
    for step in (each for each in story.steps if each.board.begun):
        frame = frames.Frame(step.board)
        strengths = {side: round(100 * share) for side, share in step.board.strengths.items()}
        numbers = [rows.setdefault(json.dumps(frames.row(who)), len(rows)) for who in frame.rows]
        # The head has the round already, unless the step goes through several.
        lines = step.news[:-1] if step.news[-1:] and step.news[-1].tone == "round" else step.news
        news = frame.news(lines)
        steps.append(frame.head | {"rows": numbers, "strengths": strengths, "news": news})
    _shorten([each for step in steps for each in step["news"] if "dice" in each])
    return {"title": title, "rows": [json.loads(row) for row in rows], "steps": steps}


def _shorten(entries: Sequence[Table]) -> None:
    """Keep the file small enough to send, at the cost of the longest lists of rolls."""
    most = max((len(each["dice"]) for each in entries), default=0)
    while most > 2 and sum(len(it) for each in entries for it in each["dice"][:most]) > MOST_DICE:
        most //= 2
    for each in entries:
        if (more := len(each["dice"]) - most) > 0:
            each["dice"][most:] = [f"and {more:,} more"]
