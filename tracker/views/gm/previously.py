"""What a campaign's screen opens on: the pinned notes, and the last evening in a few lines."""

from collections.abc import Iterable, Iterator
from itertools import islice

from rich.text import Text

from tracker.engine.runner import verbs_of
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.views import lines
from tracker.views.gm import summary
from tracker.views.players.chronicle import merged_lines
from tracker.views.players.model import News

MAX_CHAPTERS = 8  # about four fights, for a GM who never begins a new game session


def _chapter_lines(history: History, is_fight: bool) -> Iterator[Text | None]:
    """Yield a chapter's result, loot, awards and notes, with None where a game session begins."""
    verbs, result_is_due = verbs_of(history.fight.system), is_fight
    names = {who.id: who.name for who in history.fight}
    for event in history.story:
        if result_is_due and (event.clock.get("round") or event.ends_fight):
            yield _result(history)
            result_is_due = False
        verb = verbs.get(event.command.verb) if event.fate != "dropped" else None
        if event.begins_session:
            yield None
        elif verb and verb.chronicled and "pinned" not in event.clock:
            news = [News(entry.text, entry.tone, entry.subjects) for entry in event.log]
            yield Text.styled(" ".join(merged_lines(news, names)), "dim")
    if result_is_due:
        yield _result(history)


def _result(history: History) -> Text:
    sentences = " ".join(summary.in_brief(history.fight))
    return Text.assemble((f"{history.fight.title}: ", "bold"), sentences)


def last_evening(chapters: Iterable[tuple[str, bool, History | None]]) -> list[Text]:
    """Return a line for each thing that happened in the latest game session with a fight, or since.

    Each chapter is its file name, whether it is a fight, and its history. The latest comes first.
    """
    found, has_fight = list[Text](), False
    for _, is_fight, history in islice(chapters, MAX_CHAPTERS):
        for line in reversed(list(_chapter_lines(history, is_fight)) if history else []):
            if line:
                found.insert(0, line)
                has_fight = has_fight or is_fight
            elif has_fight:
                return found
    return found


def draw(cast: Fight, evening: list[Text], width: int, most: int | None = None) -> list[Text]:
    """Return the pinned notes and then the evening, in at most `most` lines.

    If they do not fit, the oldest events are left out, and long items are cut to one line.
    """
    pins = [Text.styled(f"» {it}", "note bold") for it in cast.pinned]
    if most is None:
        return [line for it in (*pins, *evening) for line in lines.wrap(it, width, 2)]
    items = [*pins, *evening[max(0, len(pins) + len(evening) - most) :]][:most]
    found, spare = [], most - len(items)
    for item in items:
        wrapped = lines.wrap(item, width, 2)
        fits = len(wrapped) - 1 <= spare
        found += wrapped if fits else [lines.clip(item, width)]
        spare -= (len(wrapped) - 1) * fits
    return found
