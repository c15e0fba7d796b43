"""What the calls share: the fight that their arguments name."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from tracker.cli.output import warn
from tracker.core.language.phrase import Word
from tracker.core.refusal import Refusal
from tracker.core.text import one_line, printable
from tracker.storage import files, opening, parties, places
from tracker.storage.save_reader import Saved
from tracker.storage.session import Session


def load(args: Namespace, seed: int | None = 0) -> Saved:
    """`seed` rolls an encounter's hit points, unless the arguments give one."""
    given = getattr(args, "seed", None)
    saved = opening.load(places.locate(args.file), seed if given is None else given)
    party = getattr(args, "party", None)
    return parties.with_party_from(saved, places.locate(party)) if party else saved


def load_save(name: str) -> Saved:
    saved = opening.load(path := places.locate(name))
    if saved.fresh:
        raise not_a_save(path)
    return saved


def open_save(args: Namespace, path: Path) -> Session:
    """Go on with a save in place, or in a copy if `--save` names another file."""
    if args.seed is not None:
        warn("--seed is ignored: a save keeps the seed that it began with.")
    if args.save and files.real(args.save) != files.real(path):
        return Session.begin(load(args), args.save)
    return Session.resume(path, args.party and places.locate(args.party))


def not_a_save(path: Path) -> Refusal:
    saves = places.folder("saves")
    return Refusal(f"{path}: this is an encounter, not a saved fight. Saves are kept in {saves}.")


def words(arguments: Sequence[str]) -> list[Word]:
    """Shell arguments as the words of a command: the shell has done the quoting already."""
    pairs = (printable(each).partition("=") for each in arguments)
    return [
        Word(key, value, False) if equals else Word(None, one_line(key), False)
        for key, equals, value in pairs
    ]
