"""Tuning a foe: the chance that the GM wants, the curve, and one key to apply it."""

from collections.abc import Callable, Iterator

from tracker.core.fight.combatant import Combatant
from tracker.core.forecast_results import Tuning
from tracker.core.refusal import Refusal
from tracker.ui.dialogs.form import Field, Simple, Takes
from tracker.ui.dialogs.reader import Reader
from tracker.ui.host import PlayHost
from tracker.ui.jobs import Job
from tracker.views import chances, lines
from tracker.views.lines import Line, hints

ROWS = 8  # kept from the start, so that the dialog does not jump as the curve fills in


def ask(page: PlayHost) -> None:
    fight = page.session.fight
    foes = [who.name for who in fight if who.contends and who.side != fight.players_side()]
    if not foes or not fight.contested():
        raise Refusal("Tuning needs two sides. Add an enemy.")
    selected = page.selected()
    first = selected.name if selected and selected.name in foes else foes[0]
    words = ", ".join(f"{word} {share:.0%}" for word, share in chances.DIFFICULTIES.items())
    fields = [
        Field("win", "Chance to win", Takes.TEXT, "tense", f"85%, or {words}"),
        Field("foe", "Foe", Takes.CHOICE, first, "a group's number, or their hit points", foes),
    ]

    def then(given: dict[str, str]) -> None:
        page.open(_Curve(page, fight.find(given["foe"]), chances.read_chance(given["win"])))

    page.open(Simple(page, "Tune a foe", fields, then, "find it"))


class _Curve(Reader):
    def __init__(self, page: PlayHost, who: Combatant, wanted: float) -> None:
        super().__init__(page, f"Tuning for {wanted:.0%}", self._lines, 72)
        self._table, fight = page, page.session.fight

        def work(pulse: Callable[[], None]) -> Iterator[Tuning]:
            from tracker.analysis import tuning

            return tuning.run(fight, who, wanted, 0, pulse)

        self._job = Job(page, work)

    def _lines(self, cells: int) -> list[Line]:
        job = self._job
        found = lines.wrap(
            [(str(job.refusal), "bad") if job.refusal else ("Searching…", "dim")], cells
        )
        found = chances.tuning_lines(job.value, cells) if job.value else found
        return [*found, *[[]] * (ROWS - len(found))]

    def foot(self) -> Line:
        return hints(
            *([("Enter", "apply it")] if self._job.value and self._job.value.reached else []),
            ("Esc", "cancel"),
        )

    def press(self, key: str) -> None:
        if key == "enter" and (found := self._job.value) and found.reached:
            self.close()
            change = {found.key: str(found.value)}
            self._table.do(self._table.session.play.command("set", change, name=found.name))

    def close(self) -> None:
        self._job.cancel()
        super().close()
