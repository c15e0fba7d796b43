"""A campaign's fights as a list: the one in progress, those to come, and the past."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rich.text import Text

from tracker.campaign.chapters import Chapter
from tracker.campaign.folder import Campaign
from tracker.model.refusal import Refusal
from tracker.model.text import counted
from tracker.storage import opening, recent
from tracker.tui.host import Host
from tracker.tui.widgets.shelf import Row
from tracker.tui.win_chance import Outlook
from tracker.views import lines
from tracker.views.gm import chances, roster, summary

NOW, TO_COME, PAST = "In progress", "To come", "Past"
RECENT = 8  # past fights on the list; a search finds the rest
MOST_FORECAST = 8  # encounters to come


class Item(NamedTuple):
    row: Row
    path: Path | None = None
    chapter: Chapter | None = None


class FightList:
    def __init__(self, page: Host, campaign: Campaign) -> None:
        self._page = page
        self.index = 0
        self._outlooks: dict[Path, Outlook | None] = {}
        self.read(campaign)

    def read(self, campaign: Campaign, select: Path | None = None) -> None:
        self.stop_forecast()
        self._campaign, self._outlooks = campaign, {}
        self._previews: dict[tuple[Path, int], list[Text]] = {}
        self.played = [each for each in reversed(campaign.chapters) if each.is_fight]
        self._items = self._listed()
        paths = [item.path for item in self._items]
        if select and select in paths:
            self.index = paths.index(select)
        self.index = min(self.index, len(paths) - 1)

    def _listed(self) -> list[Item]:
        campaign = self._campaign
        found = [self._past(campaign.in_progress, NOW)] if campaign.in_progress else []
        found += [
            Item(Row(TO_COME, recent.glance(path).title), path) for path in campaign.lined_up()
        ]
        found.append(Item(Row(TO_COME, "Prepare an encounter…", role="dim")))
        past = [each for each in self.played if each != campaign.in_progress]
        faulty = [each for each in campaign.chapters if each.file in campaign.faults]
        shown = sorted({*past[:RECENT], *faulty}, reverse=True)
        found += [self._past(each, PAST) for each in shown]
        if len(past) > RECENT:
            found.append(Item(Row(PAST, f"All {len(past):,}…", role="dim")))
        return found

    def _past(self, chapter: Chapter, section: str) -> Item:
        path = self._campaign.path(chapter)
        if chapter.file in self._campaign.faults:
            row = Row(section, chapter.file, "damaged" if path.exists() else "missing", "bad")
        else:
            glance = recent.glance(path)
            rounds = f"round {glance.round}" if section == NOW else counted(glance.round, "round")
            row = Row(section, glance.title, rounds if glance.round else "")
        return Item(row, path, chapter)

    @property
    def item(self) -> Item:
        return self._items[self.index]

    def move(self, step: int) -> None:
        self.index = (self.index + step) % len(self._items)

    @property
    def rows(self) -> list[Row]:
        return [self._with_chance(item) for item in self._items]

    def _with_chance(self, item: Item) -> Row:
        outlook = self._outlooks.get(item.path) if item.path else None
        if not outlook or not outlook.tide.points:
            return item.row
        return item.row._replace(detail=f"{chances.percent(outlook.tide.at(0))} win")

    def forecast_next(self) -> None:
        """One encounter at a time, with the cast as it stands: an absence or a wound shows."""
        tides = (each.tide for each in self._outlooks.values() if each)
        if not all(each.points or each.too_long for each in tides):
            return
        to_come = [it.path for it in self._items if it.path and it.row.section == TO_COME]
        for path in [it for it in to_come[:MOST_FORECAST] if it not in self._outlooks]:
            self._outlooks[path] = None
            with suppress(Refusal):  # its preview says why
                history = self._campaign.staged(path, 0).history
                if history.fight.contested():
                    outlook = self._outlooks[path] = Outlook(self._page, anew=True)
                    outlook.follow(history, with_range=False)
                    return

    def stop_forecast(self) -> None:
        for outlook in filter(None, self._outlooks.values()):
            outlook.stop()

    def preview(self, cells: int) -> list[Text]:
        if not (path := self.item.path):
            return []
        if (path, cells) not in self._previews:
            self._previews[path, cells] = self._preview(path, cells)
        return self._previews[path, cells]

    def _preview(self, path: Path, cells: int) -> list[Text]:
        played = self.item.chapter
        if played and (fault := self._campaign.faults.get(path.name)):
            return lines.wrap(Text.styled(fault, "bad"), cells)
        try:
            saved = opening.load(path) if played else self._campaign.staged(path, 0)
        except Refusal as refusal:
            return lines.wrap(Text.styled(refusal.faults[0], "bad"), cells)
        fight = saved.history.fight
        words = summary.of(saved.history).sentences if played else [recent.glance(path).blurb]
        found = roster.at_a_glance(fight, [who for who in fight if not who.player], cells)
        return [
            *(found or [Text.styled("No foes yet.", "dim")]),
            *lines.wrap(Text.styled(" ".join(words), "dim"), cells),
        ]
