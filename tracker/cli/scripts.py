"""The subcommands that make or change files without opening a screen."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from tracker import systems
from tracker.campaign import writing
from tracker.campaign.folder import Campaign
from tracker.cli import options
from tracker.cli.loading import FightArguments, as_words, load_any, read_campaign
from tracker.cli.output import show, warn
from tracker.cli.progress import progress_bar
from tracker.commands.parser import phrase
from tracker.commands.parser.binding import bind
from tracker.engine.play import CommandProcessor
from tracker.model import keys, limits
from tracker.model.history import History
from tracker.model.refusal import Refusal
from tracker.model.text import one_line
from tracker.rules import to_keys
from tracker.storage import encounter, fight_loading, files, importing, locations
from tracker.storage.save_reader import DamagedSave
from tracker.storage.session import Session
from tracker.views import log
from tracker.views.gm import status

group = click.Group()


def _open_session(given: FightArguments) -> Session:
    session: Session
    if folder := given.campaign_to_play_in():
        campaign = Campaign(folder)
        campaign.require_one_branch()
        warn(*campaign.warnings())
        session = writing.begin_fight(folder, given.path, given.seed, given.absent)
        warn(*session.saved.warnings)
        return session
    if folder := locations.campaign_at(given.path):
        session, campaign = writing.open_between_fights(folder, given.seed)
        warn(*campaign.warnings())
        return session
    if fight_loading.is_save(given.path) and not locations.is_recording(given.path):
        return given.resume()
    saved = given.load(default_seed=None)
    warn(*saved.warnings)
    return Session.begin(saved, given.save) if given.save else Session(saved, None)


def _require_saved(session: Session) -> None:
    if session.save_error:
        session.discard_fallback_save()  # nothing is lost, since the script can be run again
        raise Refusal(f"{session.save_error} Mend that, or name another place with --save.")
    if session.notice:
        warn(session.notice)
        session.notice = ""


@group.command()
@options.file
@options.seed
@options.save
@options.who_takes_part
@options.as_json
def run(file: str, as_json: bool, **given: Any) -> None:
    """Run command lines from standard input."""
    with _open_session(FightArguments(file, **given)) as session:
        _require_saved(session)
        for number, data in enumerate(sys.stdin.buffer if sys.stdin else (), 1):
            try:
                if phrase.is_blank(line := files.decode(data, name_line=False)):
                    continue
                with progress_bar("Working"):
                    entries = session.do(session.play.parse(line))
                _require_saved(session)
            except Refusal as refusal:
                quoted = one_line(data[:80].decode(errors="replace"))
                raise refusal.at(f"{file}: input line {number} ({quoted})") from None
            if not as_json:
                show("\n".join(map(log.entry_text, entries)))
        if as_json:
            show(status.as_json(session.fight))


@group.command()
@click.argument("words", nargs=-1, metavar="NAME [KEY=VALUE]...")
@options.system
@options.seed
@click.option("--out", **options.NEW_PATH, metavar="PATH", help="Write a party file there.")
@options.as_json
def new(
    words: Sequence[str], system: str | None, seed: int | None, out: Path | None, as_json: bool
) -> None:
    """Make a character, and print it as a party file.

    With no NAME, the keys are listed.
    """
    empty = encounter.blank(system or systems.DEFAULT)
    play = CommandProcessor(History(empty, fight_loading.seed_or_new(seed)))
    if not (verb := play.verbs.get("new")):
        raise Refusal(f"{empty.system.title} has no way to make a character. Write one in a file.")
    if not words:
        known = (f"  {each.name:<18}{each.help}".rstrip() for each in verb.params[1:])
        raise Refusal("Give a name, and any of these as key=value:\n" + "\n".join(known))
    entries = play.do(bind(phrase.read_words(verb, as_words(words)), empty))
    fight = play.history.fight
    [who] = fight
    warn(*(entry.text for entry in entries if entry.tone == "warning"))
    text = encounter.write_part(fight, [to_keys.as_table(fight, who)], who.name)
    if out:
        files.write_text(out, text)
    if as_json:
        show(status.sheet_json(fight, who))
    else:
        show(status.sheet_text(fight, who) if out else text.rstrip())


@group.command("import")
@options.file
@options.system
@click.option("--out", **options.NEW_PATH, metavar="PATH", help="Write the encounter file there.")
@options.as_json
def import_notes(file: str, system: str | None, out: Path | None, as_json: bool) -> None:
    """Make an encounter file from notes or a spreadsheet.

    FILE is a .txt, .md, .csv, .tsv or .toml file, or - for standard input.
    """
    start = encounter.blank(system) if system else None
    path = Path("notes") if file == "-" else locations.locate(file)
    with files.faults_in(place := "standard input" if file == "-" else path):
        if file == "-":
            data = sys.stdin.buffer.read(limits.ENCOUNTER_BYTES + 1) if sys.stdin else b""
        elif fight_loading.is_save(path):
            raise Refusal("This is a saved fight. Open it with `tracker FILE`.")
        else:
            data = files.read_bytes(path)
        notes = importing.read(importing.as_text(data, path.suffix), path.suffix, start)
        saved = notes.load(0, title := one_line(path.stem))
        text = notes.as_toml(title)
    warn(*(f"{place}: {each}" for each in saved.warnings))
    if out:
        files.write_text(out, text)
    if as_json:
        unknown = [words for it in notes.reading.combatants for words in it.unknown]
        show(
            {"title": saved.fight.title, "system": saved.fight.system.name}
            | status.sheets_json(saved.fight, saved.fight)
            | {"not_understood": unknown}
        )
    else:
        show(status.as_text(saved.fight) if out else text.rstrip())


@group.command()
@click.argument("folder", **options.NEW_PATH, metavar="DIR")
@options.party
@click.option("--title", help="By default, the folder's name.")
@options.system
def campaign(folder: Path, party: str | None, title: str | None, system: str | None) -> None:
    """Start a campaign in the folder DIR."""
    source = load_any(locations.locate(party), game=system or "") if party else None
    heroes = source.fight if source else None
    warn(*(source.warnings if source else ()))
    system = systems.load(system or (heroes.system.name if heroes else systems.DEFAULT)).name
    title = keys.name(title or files.real_path(folder).name[: limits.NAME] or "Campaign")
    writing.create(folder, title, system, dict(heroes.house_rules) if heroes else {}, heroes)
    show(status.as_text(read_campaign(folder).cast))


@group.command()
@options.file
@options.save
def recover(file: str, save: Path | None) -> None:
    """Copy what is left of a damaged save to a new one."""
    try:
        fight_loading.load(locations.locate(file))
    except DamagedSave as damaged:
        if not damaged.rescue:
            raise
        with Session.begin(damaged.rescue, save) as session:
            _require_saved(session)
            show(f"Recovered {damaged.rescue_description} to {session.path}")
    else:
        show("That file is not damaged, so there is nothing to recover.")
