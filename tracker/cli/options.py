"""The arguments and options that several subcommands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from tracker import systems
from tracker.model import keys
from tracker.model.refusal import Refusal
from tracker.storage import locations

F = TypeVar("F", bound=Callable[..., Any])


def number(low: int, high: int) -> dict[str, Any]:
    """Return the settings for an option that takes a number, in any form that a file allows."""

    def read(text: str) -> int:
        try:
            return keys.number(low, high)(text)
        except Refusal as refusal:
            raise click.BadParameter(str(refusal)) from None

    return {"type": read, "metavar": "N"}


# Settings for a file's name as it was typed, which may be a sample's, and for a path to write to.
FILE: dict[str, Any] = {"shell_complete": click.Path().shell_complete}
NEW_PATH: dict[str, Any] = FILE | {"type": locations.parse_user_path}

file = click.argument("file", **FILE)
seed = click.option(
    "--seed", **number(-(2**63), 2**63 - 1), help="The same seed and commands give the same fight."
)
save = click.option(
    "--save", **NEW_PATH, metavar="PATH", help="Where the new save goes. It never replaces a file."
)
party = click.option(
    "--party", **FILE, metavar="FILE", help="Bring in the players' characters of a party or a save."
)
_campaign = click.option(
    "--campaign", **FILE, metavar="DIR", help="Use this campaign's cast, and save the fight in it."
)
_absent = click.option(
    "--absent", multiple=True, metavar="NAME", help="A member of the cast who misses this fight."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
players = click.option("--players", is_flag=True, help="Show only what the players may see.")
system = click.option(
    "--system", metavar="GAME", help=", ".join(systems.BUNDLED) + ", or an installed game."
)
tactics = click.option(
    "--tactics",
    "chosen_tactics",
    multiple=True,
    metavar="[SIDE=]T",
    help="random, weakest or sharp, for everyone or for one side.",
)


def who_takes_part(command: F) -> F:
    """Add --party, --campaign and --absent."""
    return party(_campaign(_absent(command)))
