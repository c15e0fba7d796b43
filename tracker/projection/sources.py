"""The entry point for all that players are shown. It adds what they know from a campaign."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from tracker.campaign.chapters import Chapter
from tracker.campaign.folder import Campaign
from tracker.model.history import History
from tracker.model.refusal import CancelCheck, Refusal
from tracker.projection.fight import Projection
from tracker.projection.knowledge import Knowledge, Secrets
from tracker.storage import files, locations
from tracker.storage.follower import Follower
from tracker.views.players import chronicle
from tracker.views.players.model import Chronicle, Passage, Scene, Story

# A chapter is read once for its secrets, and again only when its file has changed.
_secrets_cache: dict[tuple[Path, int], tuple[object, Secrets | None]] = {}


def _knowledge(campaign: Campaign, before: float, check_cancelled: CancelCheck) -> list[Knowledge]:
    """Return what the players know as each earlier chapter begins, and as the last one ends."""
    found = [Knowledge()]
    for chapter in (each for each in campaign.chapters if each.number < before):
        path = campaign.path(chapter)
        key, signature = (path, chapter.side), files.signature(path)
        if key not in _secrets_cache or _secrets_cache[key][0] != signature:
            check_cancelled()
            history = campaign.history_of(chapter)
            between = not chapter.is_fight
            secrets = Projection(history, between_fights=between).secrets() if history else None
            _secrets_cache[key] = signature, secrets
        secrets = _secrets_cache[key][1]
        found.append(found[-1].after(secrets) if secrets else found[-1])
    return found


def projector_for(
    path: Path | None, check_cancelled: CancelCheck = lambda: None
) -> Callable[[History], Projection]:
    """Return the function that projects this file's fight, or a campaign folder's cast."""
    if not path or not (folder := locations.campaign_containing(path)):
        return Projection
    campaign, path = Campaign(folder), files.real_path(path)
    named = Chapter.from_file_name(path.name) if path.parent.name == locations.CHAPTERS else None
    chapter = next((each for each in campaign.chapters if each.file == path.name), named)
    before = chapter.number if chapter else float("inf")
    knowledge = _knowledge(campaign, before, check_cancelled)[-1]
    between = not chapter.is_fight if chapter else bool(locations.campaign_at(path))
    return lambda history: Projection(history, knowledge, between, campaign.title)


def campaign_chronicle(
    campaign: Campaign, evening: bool, check_cancelled: CancelCheck = lambda: None
) -> Chronicle:
    """Return the players' chronicle of a campaign, or with `evening` of its last game session."""
    *earlier, latest = _knowledge(campaign, float("inf"), check_cancelled)

    def stories() -> Iterator[Story | Passage]:
        for chapter, knowledge in reversed(list(zip(campaign.chapters, earlier, strict=True))):
            check_cancelled()
            if history := campaign.history_of(chapter):
                yield Projection(history, knowledge, not chapter.is_fight).story()
            else:
                yield chronicle.unreadable(chapter.is_fight)

    cast = Projection(campaign.cast_as_chapter().history, latest, True, campaign.title)
    return chronicle.campaign_chronicle(cast.campaign_title, stories(), evening)


class LiveScene:
    """Follows the save that the GM is playing. `scene` is None while there is nothing to show."""

    def __init__(self, path: Path | None) -> None:
        """With no path, it follows whatever the GM has open."""
        self.scene: Scene | None = None
        self._follower = Follower(path)
        self._opened: tuple[Path | None, Callable[[History], Projection]] = None, Projection

    def poll(self) -> bool:
        """Read any new commands, and return whether the players can see a difference."""
        if not self._follower.poll():
            return False
        before, self.scene = self.scene, None
        # An error message could quote a secret, so the players get the waiting screen instead.
        with suppress(Refusal):
            self.scene = self._read_scene(self._follower.path, self._follower.history)
        return self.scene != before

    def _read_scene(self, path: Path | None, history: History | None) -> Scene | None:
        if history:
            if path != self._opened[0]:
                self._opened = path, projector_for(path)
            return self._opened[1](history).scene()
        self._opened = None, Projection
        # The time between two fights has no file until something happens in it.
        if path and (folder := locations.campaign_containing(path)):
            return projector_for(folder)(Campaign(folder).cast_as_chapter().history).scene()
        return None
