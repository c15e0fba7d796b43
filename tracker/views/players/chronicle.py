"""A campaign told by game sessions: each fight in a few lines, and what happened in between."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from tracker.model.text import isolate_direction, join_words, series_name
from tracker.views.players import recap
from tracker.views.players.model import Chronicle, News, Passage, Story
from tracker.views.players.moments import as_sentence

BETWEEN = "Between fights"
NEW_SESSION = None


def fight_chronicle(story: Story) -> Chronicle:
    sessions = {"": [_fight_passage(story)._replace(heading="")]} if story.is_fight else {}
    return Chronicle(story.ending.title, sessions)


def campaign_chronicle(title: str, chapters: Iterable[Story | Passage], evening: bool) -> Chronicle:
    """Return a chronicle from chapters, latest first. An unreadable one is given as a passage."""
    found = map(_with_headings, _sessions(chapters))
    if evening:
        latest = next(found, [])
        return Chronicle(title, {"The latest session": latest} if latest else {})
    numbered = enumerate(reversed(list(found)), 1)
    return Chronicle(title, {f"Session {number}": each for number, each in numbered})


def unreadable(is_fight: bool, words: str = "The record of this is lost.") -> Passage:
    """Return the passage that stands for a chapter that cannot be read."""
    return Passage("A fight" if is_fight else BETWEEN, [words])


def _fight_passage(story: Story, events: Sequence[str] = ()) -> Passage:
    """Return a fight's recap, followed by a list of any other events in its chapter."""
    blocks = [story.gm_summary] if story.gm_summary else recap.recap_blocks(story)
    return Passage(story.ending.title, [*blocks, list(events)], story)


def merged_lines(lines: Sequence[News], names: Mapping[int, str]) -> Iterator[str]:
    """Yield one command's lines, merging those that say the same about different people.

    An award of experience is an example. Each person's total is dropped, but a second sentence,
    such as a new level, is kept.
    """
    alike = defaultdict[str, list[tuple[str, str, str]]](list)
    for line in lines:
        name = isolate_direction(names.get(line.about[0], "")) if line.about else ""
        match = name and re.fullmatch(rf"{re.escape(name)}( .+?)(?:, [^.]*)?\.( .+)?", line.text)
        words, more = match.groups("") if match else (line.text, "")
        alike[words].append((line.text, name if match else "", more))
    for words, versions in alike.items():
        if len(versions) > 1 and all(name for _, name, _ in versions):
            yield f"{_counted([name for _, name, _ in versions])} each{words}."
            for more in dict.fromkeys(more for _, _, more in versions if more):
                yield f"{_counted([name for _, name, it in versions if it == more])}:{more}"
        else:
            yield from (text for text, _, _ in versions)


def _counted(names: Sequence[str]) -> str:
    """Return a list of names, in which three or more numbered copies are counted under one."""
    by_series = defaultdict[str, list[str]](list)
    for name in names:
        by_series[series_name(name)].append(name)
    shown = ([f"{name} ({len(it):,})"] if it[2:] else it for name, it in by_series.items())
    return join_words(list(chain.from_iterable(shown)))


def _passages(story: Story) -> Iterator[Passage | None]:
    """Yield a chapter's passages, with `NEW_SESSION` between game sessions.

    A fight belongs to the game session in which it began.
    """
    by_session: list[list[str]] = [[]]
    began_in = None
    for step in story.steps:
        by_session += [[]] if step.new_session else []
        if began_in is None and (step.board.round or step.board.finished):
            began_in = len(by_session) - 1
        if step.chronicled:
            names = {} if story.gm_summary else {row.key: row.name for row in step.board.rows}
            by_session[-1] += map(as_sentence, merged_lines(step.chronicled, names))
    for index, kept in enumerate(by_session):
        if index:
            yield NEW_SESSION
        if story.is_fight and index == (len(by_session) - 1 if began_in is None else began_in):
            yield _fight_passage(story, kept)
        elif kept:
            yield Passage(BETWEEN, [kept])


def _sessions(chapters: Iterable[Story | Passage]) -> Iterator[list[Passage]]:
    """Yield the game sessions, latest first, so that one evening needs no earlier chapters."""
    session: list[Passage] = []
    for chapter in chapters:
        passages = [chapter] if isinstance(chapter, Passage) else list(_passages(chapter))
        for passage in reversed(passages):
            if passage:
                session.insert(0, passage)
            elif session:
                yield session
                session = []
    if session:
        yield session


def _with_headings(session: list[Passage]) -> list[Passage]:
    """Give a game session its final headings. Fights with the same title are numbered."""
    for place, heading in ((0, "Beforehand"), (-1, "Afterwards")):
        if len(session) > 1 and session[place].heading == BETWEEN:
            session[place] = session[place]._replace(heading=heading)
    titles, seen = Counter(it.heading for it in session if it.fight), Counter[str]()
    for place, passage in enumerate(session):
        if passage.fight and titles[passage.heading] > 1:
            seen[passage.heading] += 1
            session[place] = passage._replace(heading=f"{passage.heading} {seen[passage.heading]}")
    return session
