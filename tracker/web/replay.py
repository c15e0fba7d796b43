"""A fight, or a campaign's fights, as one HTML file to send."""

import json
from collections.abc import Iterator, Mapping, Sequence
from html import escape

from tracker.core.fight.events import Entry
from tracker.core.fight.history import History
from tracker.core.keys import Table
from tracker.views import chronicle, log, players
from tracker.views.chronicle import Chapters, Passage
from tracker.web import frames, page

MOST_DICE = 250_000  # characters of the rolls behind one fight's swarms


def of_fight(history: History, for_players: bool) -> str:
    passage = chronicle.of_fight(history, for_players)
    return _page(passage.heading, {"": [passage._replace(heading="")]}, for_players)


def of_campaign(title: str, chapters: Chapters, for_players: bool, evening: bool = False) -> str:
    return _page(title, chronicle.sessions(chapters, for_players, evening), for_players)


def _page(title: str, sessions: Mapping[str, Sequence[Passage]], for_players: bool) -> str:
    """The recap is plain HTML, since a phone's preview may run no script."""

    def tag(name: str, text: str) -> str:
        return f"<{name}>{escape(text)}</{name}>" if text else ""

    recap, fights = [tag("h1", title)], []
    for heading, session in sessions.items():
        recap.append(tag("h2", heading))
        for passage in session:
            recap += [tag("h3", passage.heading), tag("p", " ".join(passage.sentences))]
            if passage.items:
                recap.append(f"<ul>{''.join(tag('li', item) for item in passage.items)}</ul>")
            if passage.fight:
                fights.append(_fight(passage.heading or title, passage.fight, for_players))
    if not sessions:
        recap.append(tag("p", "Nothing has happened yet."))
    return page.replay(title, "\n".join(filter(None, recap)), fights)


def _as_players_saw(history: History) -> Iterator[tuple[Table, Sequence[Entry]]]:
    states = (history.opening, *(fight for _, fight in history.steps()))
    for then, said in zip(states, ([], *players.told_by_step(history)), strict=True):
        view = players.project(players.as_still_known(then, history.fight))
        yield frames.for_players(view), said


def _as_it_was(history: History) -> Iterator[tuple[Table, Sequence[Entry]]]:
    yield frames.for_gm(history.opening), []
    for event, fight in history.steps():
        yield frames.for_gm(fight), [each for each in event.log if not log.is_chatter(each)]


def _fight(title: str, history: History, for_players: bool) -> Table:
    """A row is stored once, however many steps show it."""
    rows: dict[str, int] = {}
    steps: list[Table] = []
    before = None
    for frame, said in (_as_players_saw if for_players else _as_it_was)(history):
        # For the players, a step that showed nothing new would itself be a sign.
        if said or frame != before:
            numbers = [rows.setdefault(json.dumps(row), len(rows)) for row in frame["rows"]]
            told = frames.news(each for each in said if each.tone != "round")
            steps.append(frame | {"rows": numbers, "news": told})
        before = frame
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
