"""The choice between the branches of a campaign that has forked."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from attrs import evolve
from rich.text import Text

from tracker.campaign import forks
from tracker.campaign.chapters import THEIRS
from tracker.campaign.folder import Campaign
from tracker.model.text import counted, listed, one_line
from tracker.storage import files, locations, recent
from tracker.tui.dialogs.picker import Question
from tracker.tui.host import Choice, Contents, Host
from tracker.views import lines
from tracker.views.gm import branches
from tracker.views.lines import hints

_FORKED = "It was played on from two copies, or has an older copy of a chapter in it."
_SPARE = "Some play could not be saved in this campaign, and was kept in a spare."
_MOST_KEYS = 9


class ForkQuestion(Question):
    """Compares the branch that is read by default ("here") with the one under the cursor."""

    cells = 96

    def __init__(self, page: Host, folder: Path, then: Callable[[], object]) -> None:
        first = Campaign(folder)
        self._branches = [first, *(Campaign(folder, n) for n in range(1, len(first.branches)))]
        spare = any(it.is_spare for it in first.disputed())
        self._then = then
        super().__init__(page, f"{first.title}: which goes on?", [], _SPARE if spare else _FORKED)
        self.index = next((n for n, it in enumerate(self._branches) if it.chapters[-1].is_spare), 0)
        self._label_choices()

    def _label_choices(self) -> None:
        labels = {0: "Here", max(1, self.index): "There"}
        self.choices = [
            Choice(
                f"{labels.get(n, ''):<6}keep {_name(it)}",
                partial(self._keep, it),
                key=str(n + 1) if n < _MOST_KEYS else "",
            )
            for n, it in enumerate(self._branches)
        ]

    def _keep(self, branch: Campaign) -> None:
        forks.keep(branch.folder, branch.chapters[-1])
        self._then()

    def contents(self, cells: int) -> Contents:
        self._label_choices()
        here, there = self._branches[0], self._branches[max(1, self.index)]
        found: list[Text] = [
            Text.assemble(("Here   ", "key"), _story(here, there)),
            Text.assemble(("There  ", "key"), _story(there, here)),
        ]
        differences: list[Text] = [
            Text.assemble((name, "bold"), f" {words}")
            for name, words in branches.differences(here.cast, there.cast)
        ]
        found += [Text(), *(differences or [Text("The cast is the same in both.")]), Text()]
        usual = super().contents(cells)
        wrapped = [row for line in found for row in lines.wrap(line, cells - 1, 7) or [Text()]]
        note = f"What you do not keep goes to the campaign's {locations.ATTIC} folder."
        notes = [Text(), *lines.wrap(Text.styled(note, "dim"), cells), *usual.notes]
        return evolve(usual, lines=[*usual.lines, *wrapped], notes=notes)

    def passes(self, key: str) -> str:
        return key if key in ("pageup", "pagedown") else ""

    def foot(self) -> Text:
        return hints(("↑↓", "move"), ("Enter", "keep"), ("PgDn", "more"), ("Esc", "decide later"))


def _name(branch: Campaign) -> str:
    last = branch.chapters[-1]
    if last.is_spare:
        return f"the spare, {one_line(Path(last.file).name)}"
    sides = [it.side for it in branch.chapters if it.side]
    whose = f" (git's {'theirs' if sides[-1] == THEIRS else 'ours'})" if sides else ""
    return f"up to {one_line(last.file)}{whose}"


def _story(branch: Campaign, other: Campaign) -> str:
    """The fights that only this branch has, and where it stands."""
    *earlier, last = branch.chapters
    own = [it for it in earlier if it.is_fight and it not in other.chapters]
    words = [listed([recent.glance(branch.path(it)).title for it in own], most=3)] if own else []
    if saved := branch.load(last):
        fight = saved.history.fight
        where = fight.title if last.is_fight else "between fights"
        where += ", ended" if fight.finished else f", round {fight.round}" if fight.round else ""
        words.append(f"{where}, {counted(saved.history.cursor, 'command')}")
    story = ", then ".join(words) or "a chapter that cannot be read"
    if (signature := files.signature(branch.path(last))) and not last.side:
        story += time.strftime(" · %d %b %H:%M", time.localtime(signature[1] / 1e9))
    return story[0].upper() + story[1:]
