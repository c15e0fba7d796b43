"""The "Just now" panel: the latest thing that happened, in large letters, with its dice."""

from collections.abc import Sequence

from rich.text import Text

from tracker.model.dice.rolls import ShownRoll
from tracker.model.events import Entry
from tracker.model.history import History
from tracker.views import big_letters, lines

MAX_STEPS_BACK = 400


def latest_entries(history: History) -> Sequence[Entry]:
    """Return the log entries of the last step that did more than pass the turn."""
    for step in range(history.cursor, max(0, history.cursor - MAX_STEPS_BACK), -1):
        log = history.step(step).log
        if found := [each for each in log if each.tone not in ("quiet", "round")]:
            return sorted(found, key=lambda each: not each.loud)
    return ()


def _side_by_side(blocks: Sequence[list[Text]], gap: int) -> list[Text]:
    """Return blocks of four lines each, set side by side."""
    rows = [Text(), Text(), Text(), Text()]
    for block in blocks:
        wide = max(line.cell_len for line in block)
        for row, line in zip(rows, block, strict=True):
            row.append(line).append(" " * (wide - line.cell_len + gap))
    return rows


def _roll_picture(roll: ShownRoll, with_dice: bool, large: bool) -> list[Text]:
    """Return a roll as four lines: three for its dice and total, and one for its label."""
    rows = [Text(), Text(), Text()]
    for word in roll.faces.split() if with_dice else ():
        face = word.strip("()![]")
        if face.isdecimal():
            role = "faint" if word[0] == "(" else "accent" if word[0] == "!" else "ink"
            width = len(face) + 2
            column = ("▄" * width, role), (f" {face} ", f"die {role}"), ("▀" * width, role)
        else:
            column = (" " * len(word), ""), (word, "bold"), (" " * len(word), "")
        for row, span in zip(rows, column, strict=True):
            row.append(*span).append(" ")
    total = big_letters.letters(str(roll.total)) if large else ["", str(roll.total), ""]
    for row, text in zip(rows, total, strict=True):
        row.append(" " if with_dice and roll.faces else "").append(text, "bold")
    return [*rows, Text.styled(roll.label if roll.faces else f"{roll.label}, called", "dim")]


def draw(entries: Sequence[Entry], width: int, height: int) -> list[Text]:
    if not entries:
        return [Text.styled("Nothing yet.", "dim")]
    first = entries[0]
    role = lines.TONES[first.tone].replace("bold", "").strip() or "accent"
    sentences = (Text.styled(each.text, lines.TONES[each.tone]) for each in entries[:6])
    words = lines.wrap(Text(" ").join(sentences) + " ", width)
    loud = big_letters.wrapped(first.loud or first.text.partition(". ")[0].rstrip("."), width, 1)
    verdict = [[*(Text.styled(f"{row}   ", role) for row in loud), Text()]] if loud else []
    # Use the first that fits: dice and large totals, dice and small totals, totals, or no rolls.
    for rolls, dice, large in (
        (first.rolls, True, True),
        (first.rolls, True, False),
        (first.rolls, False, True),
        ((), False, False),
    ):
        blocks = [*verdict, *(_roll_picture(each, dice, large) for each in rolls)]
        picture = _side_by_side(blocks, 4)
        if blocks and picture[0].cell_len - 4 <= width:
            shown = words[: height - 4]
            return [*shown, *[Text()] * (height - 4 - len(shown)), *picture]
    return [*words, *lines.wrap(Text.styled(first.working, "dim"), width)]
