"""The list of a campaign's fights: the one in progress, those to come, and the past."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rich.text import Text

from tracker.campaign.chapters import Chapter
from tracker.campaign.folder import Campaign
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal
from tracker.model.text import with_count
from tracker.storage import fight_loading, recent
from tracker.tui.jobs import Jobs
from tracker.tui.widgets.section_list import ListRow
from tracker.tui.win_chance import WinChance
from tracker.views import lines
from tracker.views.gm import chances, roster, summary

IN_PROGRESS, TO_COME, PAST = "In progress", "To come", "Past"
MAX_PAST = 8  # fights on the list; a search finds the rest
MAX_FORECASTS = 8  # of encounters to come


class FightItem(NamedTuple):
    row: ListRow
    path: Path | None = None  # None for a row that is an action, such as "Prepare an encounter"
    chapter: Chapter | None = None  # None for an encounter that has not been played


class FightList:
    def __init__(self, campaign: Campaign, jobs: Jobs, redraw: Callable[[], object]) -> None:
        self._jobs, self._redraw = jobs, redraw
        self.index = 0
        # Each encounter as it would begin, and its chance. None where there can be no forecast.
        self._chances: dict[Path, tuple[Fight, WinChance] | None] = {}
        self.load(campaign)

    def load(self, campaign: Campaign, select: Path | None = None) -> None:
        self.stop_forecasts()
        self._campaign, self._chances = campaign, {}
        self.preview = cache(self._preview)
        self.played = [chapter for chapter in campaign.chapters if chapter.is_fight]
        self._items = self._list_items()
        self.select(select)

    def select(self, path: Path | None) -> None:
        paths = [item.path for item in self._items]
        if path and path in paths:
            self.index = paths.index(path)
        self.index = min(self.index, len(paths) - 1)

    def _list_items(self) -> list[FightItem]:
        campaign, current = self._campaign, self._campaign.fight_in_progress
        items = [self._chapter_item(current, IN_PROGRESS)] if current else []
        items += [
            FightItem(ListRow(TO_COME, recent.summarize(it).title), it)
            for it in campaign.unplayed_encounters()
        ]
        items.append(FightItem(ListRow(TO_COME, "Prepare an encounter…", role="dim")))
        past = [chapter for chapter in self.played if chapter != current]
        faulty = [chapter for chapter in campaign.chapters if chapter.file in campaign.faults]
        shown = sorted({*past[-MAX_PAST:], *faulty}, reverse=True)
        items += [self._chapter_item(chapter, PAST) for chapter in shown]
        if len(past) > MAX_PAST:
            items.append(FightItem(ListRow(PAST, f"All {len(past):,}…", role="dim")))
        return items

    def _chapter_item(self, chapter: Chapter, section: str) -> FightItem:
        path = self._campaign.path(chapter)
        if chapter.file in self._campaign.faults:
            row = ListRow(section, chapter.file, "damaged" if path.exists() else "missing", "bad")
        else:
            header = recent.summarize(path)
            rounds = (
                with_count(header.round, "round") if section == PAST else f"round {header.round}"
            )
            row = ListRow(section, header.title, rounds if header.round else "")
        return FightItem(row, path, chapter)

    @property
    def selected(self) -> FightItem:
        return self._items[self.index]

    def move(self, step: int) -> None:
        self.index = (self.index + step) % len(self._items)

    @property
    def rows(self) -> list[ListRow]:
        return [self._with_chance(item) for item in self._items]

    def _with_chance(self, item: FightItem) -> ListRow:
        found = self._chances.get(item.path) if item.path else None
        if not found or not found[1].chart.points:
            return item.row
        fight, chance = found[0], found[1].chart.at(0)
        if chances.has_drifted(fight, chance):
            detail = f"{chances.percent(chance)}, not {fight.tuned_for}%"
            return item.row._replace(detail=detail, role="warn")
        return item.row._replace(detail=f"{chances.percent(chance)} win")

    @property
    def _forecasts(self) -> list[WinChance]:
        return [chance for _, chance in filter(None, self._chances.values())]

    def forecast_next(self) -> None:
        """Start on the next encounter's chance of winning, once the one before has a figure."""
        if not all(it.chart.points or it.chart.too_long for it in self._forecasts):
            return
        to_come = [item.path for item in self._items if item.path and item.row.section == TO_COME]
        for path in [path for path in to_come[:MAX_FORECASTS] if path not in self._chances]:
            self._chances[path] = None
            with suppress(Refusal):  # the encounter's preview gives the reason
                history = self._campaign.load_encounter(path, 0).history
                if history.fight.is_contested():
                    chance = WinChance(self._jobs, self._redraw, reroll=True, group=str(path))
                    self._chances[path] = history.fight, chance
                    chance.follow(history)
                    return

    def stop_forecasts(self) -> None:
        for chance in self._forecasts:
            chance.stop()

    def _preview(self, path: Path, chapter: Chapter | None, width: int) -> list[Text]:
        """Return the foes of a fight, and either its blurb or how it went."""
        if chapter and (fault := self._campaign.faults.get(path.name)):
            return lines.wrap(Text.styled(fault, "bad"), width)
        try:
            saved = fight_loading.load(path) if chapter else self._campaign.load_encounter(path, 0)
        except Refusal as refusal:
            return lines.wrap(Text.styled(refusal.faults[0], "bad"), width)
        fight = saved.history.fight
        sentences = (
            summary.summarise(saved.history).sentences
            if chapter
            else [recent.summarize(path).description]
        )
        if fight.tuned_for and not chapter:
            sentences.insert(0, f"It was tuned to {fight.tuned_for}%. Edit it to tune it again.")
        foes = roster.preview_lines(fight, [who for who in fight if not who.player], width)
        return [
            *(foes or [Text.styled("No foes yet.", "dim")]),
            *lines.wrap(Text.styled(" ".join(sentences), "dim"), width),
        ]
