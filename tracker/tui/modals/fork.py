"""The choice between the branches of a campaign that has forked."""

import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widgets import OptionList

from tracker.campaign import forks
from tracker.campaign.chapters import THEIRS
from tracker.campaign.folder import Campaign
from tracker.model.text import join_words, one_line, with_count
from tracker.storage import files, locations, recent
from tracker.tui.modals.choice import Choice, ChoiceModal
from tracker.views import lines
from tracker.views.gm import branches

_FORKED = "It was played on from two copies, or has an older copy of a chapter in it."
_UNSAVED = "Some play could not be saved in this campaign, and was kept in a spare."
_MAX_HOTKEYS, _MAX_COMMANDS = 9, 3


class ForkModal(ChoiceModal):
    """Compares the branch that is read by default ("here") with the highlighted one ("there")."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pagedown", "page('down')", priority=True),
        Binding("pageup", "page('up')", priority=True),
    ]

    def __init__(self, folder: Path, then: Callable[[], object]) -> None:
        """`then` is called once the GM has chosen a branch and the others have been put away."""
        here = Campaign(folder)
        self._branches = [here, *(Campaign(folder, n) for n in range(1, len(here.branches)))]

        def keep(branch: Campaign) -> None:
            forks.keep_branch(branch.folder, branch.chapters[-1])
            then()

        choices = [
            Choice(
                f"{'There' if index else 'Here':<6}keep {_branch_name(branch)}",
                partial(keep, branch),
                key=str(index + 1) if index < _MAX_HOTKEYS else "",
            )
            for index, branch in enumerate(self._branches)
        ]
        unsaved = any(chapter.is_fallback_save for chapter in here.disputed_chapters())
        super().__init__(f"{here.title}: which goes on?", choices, _UNSAVED if unsaved else _FORKED)
        self._there = 1

    def on_mount(self) -> None:
        spares = (
            n for n, branch in enumerate(self._branches) if branch.chapters[-1].is_fallback_save
        )
        self.query_one(OptionList).highlighted = next(spares, 0)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self._there = max(1, event.option_index)
        self.redraw()

    def action_page(self, direction: str) -> None:
        getattr(self.dialog, f"scroll_page_{direction}")(animate=False)

    def draw(self, width: int) -> list[Text]:
        here, there = self._branches[0], self._branches[self._there]
        differences = [
            Text.assemble((name, "bold"), f" {words}")
            for name, words in branches.differences(here.cast, there.cast)
        ]
        note = f"What you do not keep goes to the campaign's {locations.ATTIC} folder."
        paragraphs = [
            Text.assemble(("Here   ", "key"), _describe(here, there)),
            Text.assemble(("There  ", "key"), _describe(there, here)),
            Text(),
            *(differences or [Text("The cast is the same in both.")]),
            *_own_commands("Only here: ", here, there),
            *_own_commands("Only there: ", there, here),
            Text(),
            Text.styled(note, "dim"),
        ]
        return [*super().draw(width), *(it for p in paragraphs for it in lines.wrap(p, width, 7))]

    def key_hints(self) -> Text:
        return lines.hints(
            ("↑↓", "move"), ("Enter", "keep"), ("PgDn", "more"), ("Esc", "decide later")
        )


def _branch_name(branch: Campaign) -> str:
    last = branch.chapters[-1]
    if last.is_fallback_save:
        return f"the spare, {one_line(Path(last.file).name)}"
    sides = [chapter.side for chapter in branch.chapters if chapter.side]
    whose = f" (git's {'theirs' if sides[-1] == THEIRS else 'ours'})" if sides else ""
    return f"up to {one_line(last.file)}{whose}"


def _own_commands(label: str, branch: Campaign, other: Campaign) -> list[Text]:
    """Return a paragraph with the latest events that are only in this branch's last chapter."""
    ours, theirs = (
        [event.headline for event in saved.history.story]
        if (saved := it.load(it.chapters[-1]))
        else []
        for it in (branch, other)
    )
    own = list((Counter(ours) - Counter(theirs)).elements())[-_MAX_COMMANDS:]
    return [Text.assemble((label, "key"), " ".join(own))] if own else []


def _describe(branch: Campaign, other: Campaign) -> str:
    """Return the fights that only this branch has, where it stands, and when it was saved."""
    *earlier, last = branch.chapters
    own = [it for it in earlier if it.is_fight and it not in other.chapters]
    parts = (
        [join_words([recent.summarize(branch.path(it)).title for it in own], most=3)] if own else []
    )
    if saved := branch.load(last):
        fight = saved.history.fight
        where = fight.title if last.is_fight else "between fights"
        where += ", ended" if fight.finished else f", round {fight.round}" if fight.round else ""
        parts.append(f"{where}, {with_count(saved.history.cursor, 'command')}")
    text = ", then ".join(parts) or "a chapter that cannot be read"
    if (signature := files.signature(branch.path(last))) and not last.side:
        text += time.strftime(" · %d %b %H:%M", time.localtime(signature[1] / 1e9))
    return text[0].upper() + text[1:]
