"""What a form says its command would do: the log it would write, its odds, and better ways."""

from collections.abc import Callable, Iterable

from attrs import evolve
from rich.text import Text

from tracker.commands.parser.binding import bind
from tracker.commands.parser.phrase import Phrase
from tracker.engine.runner import Preview
from tracker.model.command import Command
from tracker.model.dice.rolls import Call
from tracker.model.fight import Fight
from tracker.rules.system import Tip
from tracker.tui.dialogs.live_odds import LiveOdds
from tracker.tui.host import Host
from tracker.views import lines
from tracker.views.gm import chances

MOST_ENTRIES = 30


def rehearsal_lines(preview: Preview, worded: Callable[[str], str], cells: int) -> list[Text]:
    entries = [each for each in preview.log if each.tone not in ("round", "quiet")]
    found = []
    for entry in entries[:MOST_ENTRIES]:
        line = Text.assemble(
            (worded(entry.text), lines.TONES[entry.tone]), (f"  {entry.working}", "dim")
        )
        found += lines.wrap(line, cells, 2)
    return found


def diceless_lines(calls: Iterable[Call]) -> list[Text]:
    """A roll without dice has no field to show its working."""
    return [
        Text.assemble((f"{call.label.capitalize()} ", "dim"), (chances.dice_words(call), "bold"))
        for call in calls
        if not call.pool.dice and call.pool.reasons
    ]


class Prospects:
    def __init__(self, page: Host, fight: Fight, series: bool) -> None:
        self._page, self._fight = page, fight
        self._odds = LiveOdds(page, fight, series)
        self._tip_odds: dict[str, LiveOdds] = {}

    def odds(self, command: Command) -> list[Text]:
        return self._odds.lines(command)

    def tip(self, tip: Tip, phrase: Phrase, known: Command, cells: int) -> list[Text]:
        """The tip, its key, and the odds if it were taken, with the rolls already `known`."""
        better = bind(phrase.but(**{tip.option: tip.value}), self._fight)
        live = self._tip_odds.setdefault(tip.option, LiveOdds(self._page, self._fight, False))
        [odds] = live.lines(evolve(better, rolls=known.rolls))
        param = phrase.verb.param(tip.option)
        key = param.hotkeys[0] if param else ""
        return lines.wrap(
            Text.assemble((f"{key} ", "key"), (f"{tip.words}: ", "warn"), odds.split(" · ")[0]),
            cells,
            2,
        )

    def stop(self) -> None:
        for each in (self._odds, *self._tip_odds.values()):
            each.stop()
