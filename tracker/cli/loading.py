"""Loads the fight that a subcommand's arguments name.

The campaign package is imported only for a file that is in a campaign, to keep a launch short.
"""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import frozen

from tracker.cli.output import warn
from tracker.commands.parser.phrase import Word
from tracker.model.refusal import Refusal
from tracker.model.text import one_line, printable
from tracker.storage import fight_loading, files, locations, parties
from tracker.storage.save_reader import LoadedFight
from tracker.storage.session import Session

if TYPE_CHECKING:
    from tracker.campaign.folder import Campaign


@frozen
class FightArguments:
    """FILE, and whichever of the options that go with it a subcommand has."""

    file: str
    seed: int | None = None
    save: Path | None = None
    party: str | None = None
    campaign: str | None = None
    absent: Sequence[str] = ()

    @cached_property
    def path(self) -> Path:
        return locations.locate(self.file)

    @cached_property
    def _is_chapter(self) -> bool:
        if not locations.campaign_containing(self.path):
            return False
        from tracker.campaign import writing

        return writing.is_chapter(self.path)

    def campaign_to_play_in(self) -> Path | None:
        """Return the campaign for an encounter: the one that --campaign names, or that it is in."""
        folder = locations.campaign_containing(self.path)
        if self.campaign and not (folder := locations.campaign_at(locations.locate(self.campaign))):
            raise Refusal(f"{self.campaign} is no campaign. Start one with `tracker campaign`.")
        if self._is_chapter:
            folder = None
        if folder and (self.party or self.save):
            raise Refusal("A campaign has its own party and saves. Leave out --party and --save.")
        if locations.campaign_at(self.path):
            folder = None
        if self.absent and not folder:
            raise Refusal(
                "--absent is for a campaign's new fight. Name an encounter, and --campaign."
            )
        return folder

    def load(self, default_seed: int | None = 0) -> LoadedFight:
        """Read the fight. The seed is for an encounter's dice, and None means a random one."""
        seed = default_seed if self.seed is None else self.seed
        if folder := self.campaign_to_play_in():
            return read_campaign(folder).load_encounter(self.path, seed, self.absent)
        if folder := locations.campaign_at(self.path):
            return read_campaign(folder).cast_as_chapter()
        saved = load_any(self.path, seed)
        if self.party:
            return parties.with_party_from(saved, locations.locate(self.party), load_any)
        return saved

    def resume(self) -> Session:
        """Continue a save in place, or in a copy if --save names another file."""
        if self.seed is not None:
            warn("--seed is ignored: a save keeps the seed that it began with.")
        if self.save and files.real_path(self.save) != files.real_path(self.path):
            return Session.begin(self.load(), self.save)
        party = locations.locate(self.party) if self.party else None
        if not self._is_chapter:
            return Session.resume(self.path, party)
        from tracker.campaign import writing

        return writing.resume(self.path, party)


def read_campaign(folder: Path) -> "Campaign":
    """Read a campaign, and print its warnings."""
    from tracker.campaign.folder import Campaign

    campaign = Campaign(folder)
    warn(*campaign.warnings())
    return campaign


def load_any(path: Path, seed: int | None = None, game: str = "") -> LoadedFight:
    """Read an encounter, a save or a campaign's cast, and warn if its campaign has forked."""
    if not (folder := locations.campaign_containing(path)):
        return fight_loading.load(path, seed, game=game)
    from tracker.campaign.folder import Campaign, load_file

    if fork := Campaign(folder).fork_message():
        warn(fork)
    return load_file(path, seed, game)


def load_save(name: str) -> LoadedFight:
    """Read a saved fight, and refuse any other kind of file."""
    if locations.campaign_at(path := locations.locate(name)):
        raise Refusal(
            f"{path} is a campaign. Name one of the fights in its {locations.CHAPTERS} folder."
        )
    if (saved := load_any(path)).is_new:
        raise _not_a_save(path)
    return saved


def _not_a_save(path: Path) -> Refusal:
    saves = locations.folder("saves")
    return Refusal(f"{path}: this is an encounter, not a saved fight. Saves are kept in {saves}.")


def save_to_follow(name: str | None) -> Path | None:
    """Return the save to watch, which need not exist yet. None means whichever fight is open."""
    if not name:
        return None
    is_sample = name in locations.samples()
    path = locations.locate(name) if is_sample else locations.parse_user_path(name)
    if locations.campaign_at(path):
        return None
    if files.signature(path) and not fight_loading.is_save(path):
        raise _not_a_save(path)
    return path


def as_words(arguments: Sequence[str]) -> list[Word]:
    """Turn shell arguments into the words of a command. The shell has dealt with any quotes."""
    pairs = (printable(each).partition("=") for each in arguments)
    return [
        Word(key, value, False) if equals else Word(None, one_line(key), False)
        for key, equals, value in pairs
    ]
