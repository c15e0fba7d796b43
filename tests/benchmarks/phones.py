"""The real app in a pseudo-terminal at 120x40, with six phones on the loopback address.

python -m tests.benchmarks.phones
"""

import asyncio
import os
import tempfile
import time
from pathlib import Path
from statistics import median
from uuid import uuid4

import aiohttp

from tests.benchmarks.screen import SIZE, fresh, long_fight
from tests.terminal import TRACKER, Terminal
from tests.web.served import turn_on_totals
from tests.web.test_messages import next_view
from tracker.storage import fight_loading, settings
from tracker.storage.session import Session
from tracker.web import address

HEROES = [f"Soldier {row}" for row in range(1, 12, 2)]
LAUNCHES, KEYS, TOTALS = 4, "nnnnuuuu" * 2, range(11, 16)


def fight_with_heroes(folder):
    save = long_fight(folder, 20, 300)
    with Session(fight_loading.load(save), None) as session:
        for hero in HEROES:
            session.do(session.play.parse(f'set "{hero}" player=true'))
        while session.fight.acting.player or not session.fight.acting.actions_left:
            session.do(session.play.parse("next"))
        session.save_as(folder / "heroes.toml")
    return folder / "heroes.toml"


async def seat(client, hero):
    port = settings.read(str, str, tuple).page.port
    origin = f"http://{address.LOOPBACK}:{port}"
    phone = await client.ws_connect(f"{origin}/{address.token()}/live", origin=origin)
    await phone.send_json({"type": "hello", "phone": uuid4().hex})
    await next_view(phone, "name")
    await phone.send_json({"type": "claim", "id": uuid4().hex, "name": hero})
    assert (await next_view(phone, "standing"))["standing"] == "seated"
    return phone


async def delays(gm, phone):
    """From sending each total until the GM's screen has painted it."""
    gm.send("a/b")  # whoever is up attacks the first hero
    gm.wait_for("asked by phone")
    gm.drain(0.5)
    roll, found = (await next_view(phone, "task"))["roll"], []
    for total in TOTALS:
        gm.drain(0.3)
        began, message = time.perf_counter(), {"type": "total", "roll": roll, "sure": "yes"}
        await phone.send_json(message | {"id": uuid4().hex, "total": f"{total}+77"})
        gm.press_until("", f"{total}+77")
        found.append(gm.last_byte - began)
    return found


async def play(save, heroes):
    turn_on_totals()
    with Terminal(*TRACKER, fresh(save), size=SIZE, TRACKER_HOME=str(save.parent)) as gm:
        gm.wait_for("NOW")
        gm.drain(3)
        async with aiohttp.ClientSession() as client:
            phones, keys = [await seat(client, hero) for hero in heroes], []
            for key in KEYS:
                gm.drain(0.25)
                keys.append(gm.press(key, quiet=0.04))
            return keys, await delays(gm, phones[0]) if phones else []


def main(folder):
    os.environ["TRACKER_HOME"] = str(folder)
    save, none, six, totals = fight_with_heroes(folder), [], [], []
    for _ in range(LAUNCHES):
        none += asyncio.run(play(save, []))[0]
        keys, found = asyncio.run(play(save, HEROES))
        six, totals = six + keys, totals + found
    print(f"a key: {median(none) * 1000:.1f} ms with no phone, {median(six) * 1000:.1f} with six")
    print(f"six phones / none: {median(six) / median(none):.2f} (aim: 1)")
    print(f"a total: {median(totals) * 1000:.0f} ms, {max(totals) * 1000:.0f} at worst (aim: 200)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
