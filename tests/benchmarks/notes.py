"""How the time to read notes grows, from 200 lines to 2,000."""

import statistics
import time

from tests.notes.reading import VILLAIN
from tracker.storage import importing

LINE = "Orc {0}: {0} hp, Brute 4d6, Whip x2, leather, hates elves\n"
BLOCK = "Orc {0}\nHP {0}\nWhip x2\n\n"
SHEET = VILLAIN.replace("MADAME VOLT", "Volt {0}") + "\n"
LAYOUTS = {
    "one to a line": ("", LINE),
    "blocks": ("", BLOCK),
    "a spreadsheet": ("Name,HP,Weapon,Mood\n", "Orc {0},{0},sword,sour\n"),
    "printed sheets": ("", SHEET),
}


def seconds(top: str, each: str, lines: int) -> float:
    text = top + "".join(each.format(n + 1) for n in range(lines // each.count("\n")))
    started = time.perf_counter()
    importing.read(text).load(0, "Notes")
    return time.perf_counter() - started


if __name__ == "__main__":
    for name, layout in LAYOUTS.items():
        pairs = [(seconds(*layout, 200), seconds(*layout, 2_000)) for _ in range(5)]
        short, long = map(statistics.median, zip(*pairs, strict=True))
        print(f"{name}: {short:.3f} s and {long:.3f} s, which is {long / short:.1f} times as long")
