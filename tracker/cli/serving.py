"""The call that serves the players' page."""

import asyncio
import os
import sys
from argparse import Namespace
from threading import Thread

from tracker.cli.loading import to_follow
from tracker.cli.output import show
from tracker.storage.settings import USUAL_PORT
from tracker.web import address
from tracker.web.server import Server

DARK_ON_LIGHT, PLAIN = "\x1b[30;107m", "\x1b[0m"


def serve(args: Namespace) -> None:
    def announce(url: str) -> None:
        hosts = address.of_this_computer() if args.lan and not args.until_input_ends else {}
        first, *others = hosts or [address.LOOPBACK]
        show(url := address.at_host(url, first))
        if args.until_input_ends:
            return
        for row in address.qr_code(url):
            show(f"{DARK_ON_LIGHT}{row}{PLAIN}" if sys.stdout.isatty() else row)
        if hosts:
            show("Anyone on this network who has that address can watch. ctrl+c stops it.")
        else:
            cure = "join their Wi-Fi, and start again" if args.lan else "add --lan"
            show(f"Only this computer can use that address. For phones, {cure}. ctrl+c stops it.")
        for host in others:
            show(f"On the network of {hosts[host]}, it is {address.at_host(url, host)}")

    # The app holds the other end of the input, so however it ends, this does too.
    parent = Thread(target=os.read, args=(0, 1), daemon=True)
    if args.until_input_ends:
        parent.start()
    server = Server(to_follow(args.maybe_save), args.new_address)
    port = USUAL_PORT if args.port is None else args.port

    def wanted() -> bool:
        return not args.until_input_ends or parent.is_alive()

    # Windows' usual loop stops listening for good if a connection is reset while it is accepted.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(server.run(port, args.lan, announce, wanted))
