"""Tuning a foe: the chance that the GM wants, the curve, and one key to apply it."""

from collections.abc import Callable, Iterator

from rich.text import Text

from tracker.commands.params import series_in
from tracker.model.forecast_results import Tuning
from tracker.model.refusal import Refusal
from tracker.model.text import series_name
from tracker.tui.dialogs.form import Field, Simple, Takes
from tracker.tui.dialogs.reader import Reader
from tracker.tui.host import PlayHost
from tracker.tui.jobs import Job
from tracker.views import lines
from tracker.views.gm import chances
from tracker.views.lines import hints

ROWS = 8  # kept from the start, so that the dialog does not jump as the curve fills in


def ask(page: PlayHost) -> None:
    fight = page.session.fight
    teams = fight.teams
    foes = [who.name for who in fight.contenders() if teams.hostile(who.side, teams.players)]
    if not foes or not fight.contested():
        raise Refusal("Tuning needs two sides. Add an enemy.")
    selected = page.selected()
    first = selected.name if selected and selected.name in foes else foes[0]
    series = [it for it in series_in(fight) if it in {f"{series_name(foe)}*" for foe in foes}]
    if not fight.find(first).count and f"{series_name(first)}*" in series:
        first = f"{series_name(first)}*"
    words = ", ".join(f"{word} {share:.0%}" for word, share in chances.DIFFICULTIES.items())
    fields = [
        Field("win", "Chance to win", Takes.TEXT, "tense", f"85%, or {words}"),
        Field("foe", "Foe", Takes.CHOICE, first, "their number, or hit points", series + foes),
    ]

    def then(given: dict[str, str]) -> None:
        page.open(_Curve(page, given["foe"], chances.read_chance(given["win"])))

    page.open(Simple(page, "Tune a foe", fields, then, "find it"))


class _Curve(Reader):
    def __init__(self, page: PlayHost, foe: str, wanted: float) -> None:
        super().__init__(page, f"Tuning for {wanted:.0%}", self._lines, 72)
        self._table, self._foe, fight = page, foe, page.session.fight

        def work(pulse: Callable[[], None]) -> Iterator[Tuning]:
            from tracker.forecast import tuning

            who, copies = tuning.subject(fight, foe)
            return tuning.run(fight, who, wanted, 0, pulse, copies=copies, anew=True)

        self._job = Job(page, work)

    def _lines(self, cells: int) -> list[Text]:
        job = self._job
        found = lines.wrap(
            Text.assemble((str(job.refusal), "bad") if job.refusal else ("Searching…", "dim")),
            cells,
        )
        found = chances.tuning_lines(job.value, cells) if job.value else found
        return [*found, *[Text()] * (ROWS - len(found))]

    def foot(self) -> Text:
        return hints(
            *([("Enter", "apply it")] if self._job.value and self._job.value.reached else []),
            ("Esc", "cancel"),
        )

    def press(self, key: str) -> None:
        if key == "enter" and (found := self._job.value) and found.reached:
            from tracker.forecast import tuning

            self.close()
            fight = self._table.session.fight
            who, _ = tuning.subject(fight, self._foe)
            if command := tuning.change(fight, who, found.key, found.value):
                self._table.do(command)

    def close(self) -> None:
        self._job.cancel()
        super().close()
