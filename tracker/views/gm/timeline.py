"""For a replay: the steps at which turns, rounds and knockouts fall, and everyone's hit points."""

from bisect import bisect_left, bisect_right

from rich.cells import cell_len
from rich.text import Text

from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.views import charts, lines, sides
from tracker.views.gm import roster
from tracker.views.rows import life_share

_SYMBOLS = {"round": ("┃", "dim"), "knockout": ("✕", "bad"), "swing": ("◇", "accent")}


class Timeline:
    def __init__(self, history: History) -> None:
        self.length = history.cursor
        self.marks: dict[str, list[int]] = {"turn": [], "round": [], "knockout": [], "swing": []}
        before = history.opening
        # For each combatant, the steps at which their share of life changed, and to what.
        self._life = {who.id: {0: life_share(who)} for who in before}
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
            for who in (*kept, *(each.id for each in event.added)):
                self._life.setdefault(who, {})[step] = life_share(after[who])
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

    def chart(self, fight: Fight, step: int, width: int, height: int, first: int = 0) -> list[Text]:
        """Return each one's life over the fight. If not all fit, start at the id `first`."""
        everyone = fight.lineup()
        start = next((index for index, who in enumerate(everyone) if who.id == first), 0)
        everyone = everyone[max(0, min(start, len(everyone) - height)) :][:height]
        names = min(16, max((cell_len(who.name) for who in everyone), default=0))
        wide = max(2, width - names - 14)
        tall, here = max(1, min(3, height // max(1, len(everyone)))), self.column(step, wide) + 1
        found: list[Text] = []
        badges = sides.badges(fight)
        for who in everyone:
            steps, shares = list(self._life[who.id]), [0, *self._life[who.id].values()]
            places = (bisect_right(steps, self.step(column, wide)) for column in range(wide))
            # Full life stops short of the top, so that one chart does not run into the next.
            drawn = charts.columns([shares[place] for place in places], 1 + 0.3 / tall, tall)
            badge = badges[who.side]
            for row, text in enumerate(drawn, 1):
                name, figures = (who.name, roster.figures(who)) if row == tall else ("", "")
                found.append(
                    Text.assemble(
                        badge.span if name else "  ",
                        (lines.fit_name(name, names) + " ", badge.role),
                        (text[:here], badge.role),
                        (text[here:], "faint"),
                        (f" {figures}", "dim"),
                    )
                )
        return found
