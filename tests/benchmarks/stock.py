"""The baseline: the same panels from Textual's ready-made widgets, with no rules and no save."""

from itertools import count

from textual.app import App
from textual.containers import Horizontal
from textual.widgets import DataTable, Footer, RichLog, Static

ROWS, HISTORY = 20, 300


class Baseline(App):
    BINDINGS = (("n", "advance", "Next"),)
    CSS = "Horizontal > *, RichLog { height: 1fr; width: 1fr; border: round $primary; }"

    def __init__(self):
        super().__init__()
        self.heading, self.card = Static("Round 1"), Static()
        self.table, self.journal = DataTable(cursor_type="row"), RichLog()
        self.presses = count(1)

    def compose(self):
        return [self.heading, Horizontal(self.table, self.card), self.journal, Footer()]

    def on_mount(self):
        self.table.add_columns("Count", "Who", "Health", "Status")
        for row in range(ROWS):
            self.table.add_row(ROWS - row, f"Soldier {row}", "▆▆▆▆▆▆▆▆ 20/20", "ok")
        for line in range(HISTORY):
            self.journal.write(f"Soldier {line} misses.")

    def action_advance(self):
        lap, row = divmod(next(self.presses), ROWS)
        self.heading.update(f"Round {lap + 1}: Soldier {row}")
        self.card.update(f"Soldier {row}\n3d6 attack\nSword ×3\nArmor 1d6")
        self.table.move_cursor(row=row)
        self.journal.write(f"Soldier {row}'s turn.")


if __name__ == "__main__":
    Baseline().run()
