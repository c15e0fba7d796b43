"""A real `tracker serve` on the loopback address, and a real browser."""

import asyncio
import shutil
import subprocess
from contextlib import contextmanager

from tests.terminal import TRACKER
from tracker.storage import settings

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def turn_on_totals():
    settings.save_page_settings(settings.PageSettings(serve=True, port=0, totals=True))


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.005)


@contextmanager
def served(*arguments, port=0):
    call = [*TRACKER, "serve", *map(str, arguments), "--port", str(port)]
    with subprocess.Popen(call, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
