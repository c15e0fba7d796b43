"""The call that serves the players' page."""

import asyncio
import os
import sys
from argparse import Namespace
from threading import Thread

from tracker.cli.loading import to_follow
from tracker.cli.output import show
from tracker.web import address
from tracker.web.server import Server

DARK_ON_LIGHT, PLAIN = "\x1b[30;107m", "\x1b[0m"


def serve(args: Namespace) -> None:
    def announce(url: str) -> None:
        show(url)
        if args.until_input_ends:
            return
        for row in address.qr_code(url):
            show(f"{DARK_ON_LIGHT}{row}{PLAIN}" if sys.stdout.isatty() else row)
        who = "Anyone on this network who has" if args.lan else "Only this computer can use"
        more = " can watch." if args.lan else ". For phones, add --lan."
        show(f"{who} that address{more} ctrl+c stops it.")

    # The app holds the other end of the input, so however it ends, this does too.
    parent = Thread(target=os.read, args=(0, 1), daemon=True)
    if args.until_input_ends:
        parent.start()
    server = Server(to_follow(args.maybe_save), args.new_address)
    port = address.USUAL_PORT if args.port is None else args.port
    asyncio.run(
        server.run(port, args.lan, announce, lambda: not args.until_input_ends or parent.is_alive())
    )
