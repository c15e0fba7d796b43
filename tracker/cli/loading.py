"""What the calls share: the fight that their arguments name."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from tracker.campaign import writing
from tracker.campaign.folder import Campaign, load_file
from tracker.cli.output import warn
from tracker.commands.parser.phrase import Word
from tracker.model.refusal import Refusal
from tracker.model.text import one_line, printable
from tracker.storage import files, locations, opening, parties
from tracker.storage.save_reader import Saved
from tracker.storage.session import Session


def campaign_for(args: Namespace, path: Path) -> Path | None:
    """Where an encounter is to be played: the campaign that is named, or the one that it is in."""
    named = getattr(args, "campaign", None)
    folder = (
        locations.campaign_at(locations.locate(named)) if named else locations.campaign_of(path)
    )
    if named and not folder:
        raise Refusal(f"{named} is no campaign. Start one with `tracker campaign`.")
    if writing.is_chapter(path):
        folder = None
    if folder and (getattr(args, "party", None) or getattr(args, "save", None)):
        raise Refusal("A campaign has its own party and saves. Leave out --party and --save.")
    if locations.campaign_at(path):
        folder = None
    if getattr(args, "absent", None) and not folder:
        raise Refusal("--absent is for a campaign's new fight. Name an encounter, and --campaign.")
    return folder


def opened(folder: Path) -> Campaign:
    campaign = Campaign(folder)
    warn(*campaign.warnings())
    return campaign


def warn_of_a_fork(path: Path) -> None:
    """Of the campaign that a file is in, if it is in one."""
    if (folder := locations.campaign_of(path)) and (fork := Campaign(folder).fork()):
        warn(fork)


def load(args: Namespace, seed: int | None = 0) -> Saved:
    """`seed` rolls an encounter's hit points, unless the arguments give one."""
    path, given = locations.locate(args.file), getattr(args, "seed", None)
    seed = seed if given is None else given
    if folder := campaign_for(args, path):
        return opened(folder).staged(path, seed, getattr(args, "absent", ()))
    if folder := locations.campaign_at(path):
        return opened(folder).standing()
    saved, party = opening.load(path, seed), getattr(args, "party", None)
    warn_of_a_fork(path)
    return parties.with_party_from(saved, locations.locate(party), load_party) if party else saved


def load_party(path: Path, seed: int | None = None) -> Saved:
    warn_of_a_fork(path)
    return load_file(path, seed)


def load_save(name: str) -> Saved:
    if locations.campaign_at(path := locations.locate(name)):
        raise Refusal(
            f"{path} is a campaign. Name one of the fights in its {locations.CHAPTERS} folder."
        )
    saved = load_file(path)
    if saved.fresh:
        raise not_a_save(path)
    warn_of_a_fork(path)
    return saved


def open_save(args: Namespace, path: Path) -> Session:
    """Go on with a save in place, or in a copy if `--save` names another file."""
    if args.seed is not None:
        warn("--seed is ignored: a save keeps the seed that it began with.")
    if args.save and files.real(args.save) != files.real(path):
        return Session.begin(load(args), args.save)
    return writing.resume(path, args.party and locations.locate(args.party))


def not_a_save(path: Path) -> Refusal:
    saves = locations.folder("saves")
    return Refusal(f"{path}: this is an encounter, not a saved fight. Saves are kept in {saves}.")


def words(arguments: Sequence[str]) -> list[Word]:
    """Shell arguments as the words of a command: the shell has done the quoting already."""
    pairs = (printable(each).partition("=") for each in arguments)
    return [
        Word(key, value, False) if equals else Word(None, one_line(key), False)
        for key, equals, value in pairs
    ]


def to_follow(name: str | None) -> Path | None:
    """None stands for whichever fight is open. A save that is not there yet is waited for."""
    if not name:
        return None
    path = locations.locate(name) if name in locations.samples() else locations.given(name)
    if locations.campaign_at(path):
        return None
    if files.signature(path) and not opening.is_save(path):
        raise not_a_save(path)
    return path
