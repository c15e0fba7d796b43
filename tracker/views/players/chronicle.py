"""A campaign told by game sessions: each fight in a few lines, and what happened in between."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from tracker.model.text import isolate_direction, join_words
from tracker.views.players import recap
from tracker.views.players.model import Chronicle, News, Passage, Story

BETWEEN = "Between fights"
NEW_SESSION = None


def fight_chronicle(story: Story, for_gm: bool = False) -> Chronicle:
    passages = [_fight_passage(story, for_gm)._replace(heading="")] if story.is_fight else []
    return Chronicle(story.ending.title, {"": passages} if passages else {}, for_gm)


def campaign_chronicle(
    title: str, chapters: Iterable[Story | Passage], evening: bool, for_gm: bool = False
) -> Chronicle:
    """Return a chronicle from chapters, latest first. An unreadable one is given as a passage."""
    found = map(_with_headings, _sessions(chapters, for_gm))
    if evening:
        latest = next(found, [])
        return Chronicle(title, {"The latest session": latest} if latest else {}, for_gm)
    numbered = enumerate(reversed(list(found)), 1)
    return Chronicle(title, {f"Session {number}": each for number, each in numbered}, for_gm)


def unreadable(is_fight: bool, words: str = "The record of this is lost.") -> Passage:
    """Return the passage that stands for a chapter that cannot be read."""
    return Passage("A fight" if is_fight else BETWEEN, [words])


def _fight_passage(story: Story, for_gm: bool) -> Passage:
    return Passage(
        story.ending.title,
        [" ".join(story.summary)] if for_gm else recap.recap_blocks(story),
        story,
    )


def _merged_lines(lines: Sequence[News], names: Mapping[int, str]) -> Iterator[str]:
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
    for words, those in alike.items():
        if len(those) > 1 and all(name for _, name, _ in those):
            yield f"{join_words([name for _, name, _ in those])} each{words}."
            yield from (f"{name}:{more}" for _, name, more in those if more)
        else:
            yield from (text for text, _, _ in those)


def _passages(story: Story, for_gm: bool) -> Iterator[Passage | None]:
    """Yield a chapter's passages, with `NEW_SESSION` between game sessions.

    A fight belongs to the game session in which it began.
    """
    items: list[list[str]] = [[]]
    own = None
    for step in story.steps:
        items += [[]] if step.new_session else []
        if own is None and (step.board.round or step.board.finished):
            own = len(items) - 1
        if step.chronicled:
            names = {} if for_gm else {row.key: row.name for row in step.board.rows}
            items[-1] += _merged_lines(step.chronicled, names)
    for index, kept in enumerate(items):
        if index:
            yield NEW_SESSION
        if story.is_fight and index == (len(items) - 1 if own is None else own):
            passage = _fight_passage(story, for_gm)
            yield passage._replace(blocks=[*passage.blocks, kept])
        elif kept:
            yield Passage(BETWEEN, [kept])


def _sessions(chapters: Iterable[Story | Passage], for_gm: bool) -> Iterator[list[Passage]]:
    """Yield the game sessions, latest first, so that one evening needs no earlier chapters."""
    session: list[Passage] = []
    for chapter in chapters:
        passages = [chapter] if isinstance(chapter, Passage) else list(_passages(chapter, for_gm))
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
