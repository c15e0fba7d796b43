"""How soon a command reaches 20 open pages, on the loopback address.

python -m tests.benchmarks.browser
"""

import os
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.games import FORD, START, Game
from tests.web.served import chromium, served

PAGES, CHANGES = 20, 20
NOTE_THE_TIME = """new MutationObserver(() => { window.drawn = Date.now(); })
    .observe(document.getElementById("now"), { childList: true })"""


def main(home):
    os.environ["TRACKER_HOME"] = home
    lines = START, *["add Imp hp=99"] * 16, *["next"] * 283
    game = Game(FORD, *lines, path=Path(home, "fight.toml"))
    with served(game.session.path) as url, chromium() as browser:
        pages = [browser.new_page(viewport={"width": 360, "height": 640}) for _ in range(PAGES)]
        for page in pages:
            page.goto(url)
            page.wait_for_selector(".row")
            page.evaluate(NOTE_THE_TIME)
        delays = []
        for _ in range(CHANGES):
            time.sleep(0.5)
            began = 1000 * time.time()
            game.do("next")
            time.sleep(1)
            drawn = [page.evaluate("window.drawn") - began for page in pages]
            assert min(drawn) > 0
            delays.append(max(drawn))
    print(f"to the last of {PAGES} pages: {median(delays):.0f} ms, and {max(delays):.0f} at worst")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        main(home)
