"""The subcommand that serves the players' page."""

import sys
from functools import partial

import click

from tracker.cli import options
from tracker.cli.loading import save_to_follow
from tracker.cli.output import show
from tracker.storage.settings import USUAL_PORT

DARK_ON_LIGHT, PLAIN = "\x1b[30;107m", "\x1b[0m"

group = click.Group()


@group.command()
@click.argument("save", **options.FILE, required=False)
@click.option("--port", **options.number(0, 65_535), default=USUAL_PORT, help="0 picks a free one.")
@click.option("--lan", is_flag=True, help="Let in other devices on the local network.")
@click.option("--new-address", is_flag=True, help="Shut out whoever has the old address.")
@click.option("--until-input-ends", is_flag=True, hidden=True)
def serve(
    save: str | None, port: int, lan: bool, new_address: bool, until_input_ends: bool
) -> None:
    """Serve the players' live view to a browser.

    With no SAVE, it follows whichever fight the GM has open.
    """
    import asyncio

    from tracker.web import address
    from tracker.web.json_lines import JsonLines
    from tracker.web.server import Server

    def announce(url: str) -> None:
        hosts = address.local_addresses() if lan and not until_input_ends else {}
        first, *others = hosts or [address.LOOPBACK]
        show(url := address.with_host(url, first))
        if until_input_ends:
            return
        for row in address.qr_code(url):
            show(f"{DARK_ON_LIGHT}{row}{PLAIN}" if sys.stdout.isatty() else row)
        if hosts:
            show("Anyone on this network who has that address can watch. ctrl+c stops it.")
        else:
            advice = "join their Wi-Fi, and start again" if lan else "add --lan"
            show(f"Only this computer can use that address. For phones, {advice}. ctrl+c stops it.")
        for host in others:
            show(f"On the network of {hosts[host]}, it is {address.with_host(url, host)}")

    server, app = Server(save_to_follow(save), new_address), None
    if until_input_ends:
        # The app that starts the server holds its input open, so the input ends when the app does.
        # These are streams of their own, since Python cannot exit while a thread holds sys.stdin.
        source, sink = (open(n, "rw"[n], encoding="utf-8", closefd=False) for n in (0, 1))  # noqa: SIM115
        app = JsonLines(source, sink, partial(setattr, server, "phone_views"))
        server.tell_app = app.send

    def keep_running() -> bool:
        return not app or app.is_open

    # Windows' default loop stops listening if a connection is reset while it is being accepted.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(server.run(port, lan, announce, keep_running))
