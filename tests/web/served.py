"""A real `tracker serve` on the loopback address, and a real browser."""

import shutil
import subprocess
from contextlib import contextmanager

from tests.terminal import TRACKER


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

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
