"""The latest thing that happened, large, with its dice."""

from collections.abc import Sequence

from rich.text import Text

from tracker.model.dice.rolls import Shown
from tracker.model.events import Entry
from tracker.model.history import History
from tracker.views import big_letters, lines

LOOKS_BACK = 400  # steps


def latest(history: History) -> Sequence[Entry]:
    """The entries of the last step that did more than pass the turn."""
    for step in range(history.cursor, max(0, history.cursor - LOOKS_BACK), -1):
        if found := [
            each for each in history.step(step).log if each.tone not in ("quiet", "round")
        ]:
            return sorted(found, key=lambda each: not each.loud)
    return ()


def _beside(blocks: Sequence[list[Text]], gap: int) -> list[Text]:
    rows: list[Text] = [Text(), Text(), Text(), Text()]
    for block in blocks:
        wide = max(line.cell_len for line in block)
        for row, line in zip(rows, block, strict=True):
            row.append(line).append(" " * (wide - line.cell_len + gap))
    return rows


def _roll(roll: Shown, with_dice: bool, large: bool) -> list[Text]:
    """Three rows, over its label."""
    rows: list[Text] = [Text(), Text(), Text()]
    for word in roll.faces.split() if with_dice else ():
        face = word.strip("()![]")
        if not face.isdecimal():
            edges, role, middle = (" " * len(word),) * 2, "bold", (word, "bold")
        else:
            role = "faint" if word[0] == "(" else "accent" if word[0] == "!" else "ink"
            edges, middle = (
                ("▄" * (len(face) + 2), "▀" * (len(face) + 2)),
                (f" {face} ", f"die {role}"),
            )
        for row, span in zip(rows, ((edges[0], role), middle, (edges[1], role)), strict=True):
            row.append(*span).append(" ")
    total = big_letters.letters(str(roll.total)) if large else ["", str(roll.total), ""]
    for row, text in zip(rows, total, strict=True):
        row.append(" " if with_dice and roll.faces else "").append(text, "bold")
    return [*rows, Text.styled(roll.label if roll.faces else f"{roll.label}, called", "dim")]


def draw(entries: Sequence[Entry], cells: int, rows: int) -> list[Text]:
    if not entries:
        return [Text.styled("Nothing yet.", "dim")]
    first = entries[0]
    role = lines.TONES[first.tone].replace("bold", "")
    sentences = Text.assemble(
        *(span for each in entries[:6] for span in ((each.text, lines.TONES[each.tone]), (" ", "")))
    )
    words = lines.wrap(sentences, cells)
    loud = big_letters.wrapped(first.loud or first.text.partition(". ")[0].rstrip("."), cells, 1)
    verdict: list[list[Text]] = (
        [[*(Text.styled(f"{row}   ", role.strip() or "accent") for row in loud), Text()]]
        if loud
        else []
    )
    # The most that fits: dice and large totals, dice and small ones, totals alone, or no rolls.
    for rolls, dice, large in (
        (first.rolls, True, True),
        (first.rolls, True, False),
        (first.rolls, False, True),
        ((), False, False),
    ):
        blocks = [*verdict, *(_roll(each, dice, large) for each in rolls)]
        picture = _beside(blocks, 4)
        if blocks and picture[0].cell_len - 4 <= cells:
            shown = words[: rows - 4]
            return [*shown, *[Text()] * (rows - 4 - len(shown)), *picture]
    return [*words, *lines.wrap(Text.styled(first.working, "dim"), cells)]
