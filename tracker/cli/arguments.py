"""The command line's grammar."""

import argparse
from collections.abc import Callable, Sequence

from tracker import __version__, systems
from tracker.model import keys, limits
from tracker.model.refusal import Refusal
from tracker.storage import locations

FILE = "an encounter, a save, a campaign's folder, or the name of a bundled sample"


def _number(low: int, high: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        try:
            return keys.number(low, high)(text)
        except Refusal as refusal:
            raise argparse.ArgumentTypeError(str(refusal)) from None

    return read


_OPTIONS: dict[str, dict[str, object]] = {
    "file": {"metavar": "FILE", "help": FILE},
    "save": {"metavar": "SAVE", "help": "a saved fight"},
    "--seed": {
        "type": _number(-(2**63), 2**63 - 1),
        "metavar": "N",
        "help": "the same seed and commands give the same fight",
    },
    "--save": {
        "type": locations.given,
        "metavar": "PATH",
        "help": "where the new save goes; never over an existing file",
    },
    "--party": {
        "metavar": "FILE",
        "help": "bring in the players' characters of a party file or a save",
    },
    "--campaign": {"metavar": "DIR", "help": "with this campaign's cast, and saved in it"},
    "--absent": {
        "action": "append",
        "default": [],
        "metavar": "NAME",
        "help": "a member of the cast who misses this fight",
    },
    "--evening": {"action": "store_true", "help": "of a campaign, only the latest game session"},
    "--title": {"help": "by default, the folder's name"},
    "folder": {"type": locations.given, "metavar": "DIR", "help": "where it goes"},
    "--json": {"action": "store_true", "help": "print JSON"},
    "--players": {"action": "store_true", "help": "only what the players may see"},
    "--at": {"type": _number(0, limits.SAVE_BYTES), "metavar": "N", "help": "after N commands"},
    "--fights": {
        "type": _number(1, limits.FORECAST_FIGHTS),
        "metavar": "N",
        "help": "how many to simulate",
    },
    "--tactics": {
        "action": "append",
        "default": [],
        "metavar": "[SIDE=]T",
        "help": "random, weakest or sharp, for everyone or for one side",
    },
    "--win": {
        "required": True,
        "metavar": "SHARE",
        "help": "the players' chance: 0.85, 85%%, easy, tense or deadly",
    },
    "--html": {"action": "store_true", "help": "a replay to send to the players, in one file"},
    "--gm": {"action": "store_true", "help": "your own version, with every secret"},
    "--port": {"type": _number(0, 65_535), "metavar": "N", "help": "with 0, any that is free"},
    "--lan": {"action": "store_true", "help": "let in other devices on the local network"},
    "--new-address": {"action": "store_true", "help": "shut out whoever has the old one"},
    "--until-input-ends": {"action": "store_true", "help": argparse.SUPPRESS},
    "--system": {
        "help": ", ".join(systems.BUNDLED) + ", or an installed game",
    },
    "--out": {
        "type": locations.given,
        "metavar": "PATH",
        "help": "write a new party file, instead of printing it",
    },
    "name": {"metavar": "NAME"},
    "attacker": {"metavar": "ATTACKER"},
    "target": {"metavar": "TARGET"},
    "options": {"nargs": "*", "metavar": "OPTION", "help": "as for `attack`, such as bonus=1"},
    "words": {"nargs": "*", "metavar": "NAME key=value", "help": "with none, the keys are listed"},
    "maybe_file": {"nargs": "?", "metavar": "FILE", "help": f"{FILE}; with none, the start screen"},
    "maybe_save": {
        "nargs": "?",
        "metavar": "SAVE",
        "help": "with none, whichever fight the GM has open",
    },
}

_CALLS: dict[str, tuple[str, str, str]] = {
    "play": (
        "screens.play",
        "play, full screen (the default)",
        "maybe_file --seed --save --party --campaign --absent",
    ),
    "run": (
        "scripts.run",
        "run command lines from standard input",
        "file --seed --save --party --campaign --absent --json",
    ),
    "status": ("reports.status", "print the state", "file --at --players --seed --json"),
    "log": (
        "reports.log",
        "print a fight, or a campaign's chronicle, as Markdown or HTML",
        "save --players --gm --evening --html",
    ),
    "replay": ("screens.replay", "step through a saved fight", "save --players"),
    "watch": ("screens.watch", "the live player view", "maybe_save"),
    "serve": (
        "serving.serve",
        "the live player view, in a browser",
        "maybe_save --port --lan --new-address --until-input-ends",
    ),
    "odds": (
        "reports.odds",
        "the exact odds of one attack",
        "file attacker target options --seed --json",
    ),
    "forecast": (
        "reports.forecast",
        "who is likely to win",
        "file --fights --tactics --seed --party --campaign --absent --json",
    ),
    "tune": (
        "reports.tune",
        "the number or hit points of a foe that give a chance of winning",
        "file name --win --tactics --seed --party --campaign --absent --json",
    ),
    "sheet": ("reports.sheet", "print a character sheet", "file name --seed --json"),
    "new": ("scripts.new", "make a character", "words --system --seed --out --json"),
    "campaign": ("scripts.campaign", "start a campaign", "folder --party --title --system"),
    "check": ("reports.check", "list a file's faults", "file"),
    "contract": ("reports.contract", "test the game that an encounter is in", "file"),
    "recover": (
        "scripts.recover",
        "copy what is left of a damaged save to a new one",
        "file --save",
    ),
}


def parse(argv: Sequence[str]) -> argparse.Namespace:
    named = bool(argv) and argv[0] in _CALLS
    call = argv[0] if named else "play"
    run, summary, options = _CALLS[call]
    parser = argparse.ArgumentParser(
        prog=f"tracker {call}" if named else "tracker",
        description=summary if named else "A full-screen combat tracker for tabletop game masters.",
        epilog=None if named else _overview(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    for option in options.split():
        parser.add_argument(option, **_OPTIONS[option])  # type: ignore[arg-type]
    parser.add_argument("--version", action="version", version=f"tracker {__version__}")
    parser.set_defaults(run=run)
    return parser.parse_intermixed_args(argv[named:])


def _overview() -> str:
    calls = (f"  tracker {name:<9} {summary}" for name, (_, summary, _) in _CALLS.items())
    return "calls (each has its own --help):\n" + "\n".join(calls)
