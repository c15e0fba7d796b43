"""For a replay: the steps at which turns, rounds and knockouts fall."""

from bisect import bisect_left, bisect_right

from rich.text import Text

from tracker.model.history import History
from tracker.views import lines

_SYMBOLS = {"round": ("┃", "dim"), "knockout": ("✕", "bad"), "swing": ("◇", "accent")}


class Timeline:
    def __init__(self, history: History) -> None:
        self.length = history.cursor
        self.marks: dict[str, list[int]] = {"turn": [], "round": [], "knockout": [], "swing": []}
        before = history.opening
        for step, (event, after) in enumerate(history.steps(), 1):
            if event.clock.keys() & {"turn", "round", "phase"}:
                self.marks["turn"].append(step)
            if "round" in event.clock:
                self.marks["round"].append(step)
            kept = [who for who in event.changed if who in after.combatants]
            if any(
                after[who].members_up < before[who].members_up
                and after[who].count == before[who].count
                for who in kept
            ):
                self.marks["knockout"].append(step)
            before = after

    def seek(self, mark: str, step: int, forward: bool) -> int:
        """Return the next or the previous step of this kind, or else that end of the fight."""
        marks = self.marks[mark]
        if forward:
            return [*marks, self.length][bisect_right(marks, step)]
        return [0, *marks][bisect_left(marks, step)]

    def column(self, step: int, width: int) -> int:
        return round(step * (width - 1) / max(1, self.length))

    def step(self, column: int, width: int) -> int:
        return max(0, min(self.length, round(column * self.length / max(1, width - 1))))

    def track(self, step: int, width: int, marked: bool = True) -> Text:
        """Return the progress bar of a replay, with symbols for its main events if `marked`."""
        here = self.column(step, width)
        track = [("━", "accent")] * here + [("─", "faint")] * (width - here)
        for mark, span in _SYMBOLS.items():
            for each in self.marks[mark] if marked else ():
                track[self.column(each, width)] = span
        track[here] = ("●", "accent bold")
        return lines.from_cells(track)
