"""The calls that make or change files without a screen."""

import sys
from argparse import Namespace

from tracker import systems
from tracker.campaign import writing
from tracker.campaign.folder import Campaign
from tracker.cli.loading import campaign_for, load, load_party, open_save, opened, words
from tracker.cli.output import show, show_json, warn
from tracker.commands.parser import phrase
from tracker.commands.parser.binding import bind
from tracker.engine.play import Play
from tracker.model import keys, limits
from tracker.model.history import History
from tracker.model.refusal import Refusal
from tracker.model.text import one_line
from tracker.rules import to_keys
from tracker.storage import encounter, files, locations, opening
from tracker.storage.save_reader import Damaged
from tracker.storage.session import Session
from tracker.views import log
from tracker.views.gm import status


def _session(args: Namespace) -> Session:
    path = locations.locate(args.file)
    if folder := campaign_for(args, path):
        campaign = Campaign(folder)
        campaign.require_one_branch()
        warn(*campaign.warnings())
        sitting = writing.begin_fight(folder, path, args.seed, args.absent)
        warn(*sitting.saved.warnings)
        return sitting
    if folder := locations.campaign_at(path):
        sitting, campaign = writing.between_fights(folder, args.seed)
        warn(*campaign.warnings())
        return sitting
    if opening.is_save(path) and not locations.is_recording(path):
        return open_save(args, path)
    saved = load(args, seed=None)
    warn(*saved.warnings)
    return Session.begin(saved, args.save) if args.save else Session(saved, None)


def _require_saved(session: Session) -> None:
    if session.trouble:
        session.discard_spare()  # the call can be given again
        raise Refusal(f"{session.trouble} Mend that, or name another place with --save.")
    if session.notice:
        warn(session.notice)
        session.notice = ""


def run(args: Namespace) -> None:
    with _session(args) as session:
        _require_saved(session)
        for number, data in enumerate(sys.stdin.buffer if sys.stdin else (), 1):
            try:
                if phrase.is_blank(line := files.decode(data, name_line=False)):
                    continue
                said = session.do(session.play.parse(line))
                _require_saved(session)
            except Refusal as refusal:
                quoted = one_line(data[:80].decode(errors="replace"))
                raise refusal.at(f"{args.file}: input line {number} ({quoted})") from None
            if not args.json:
                show("\n".join(map(log.entry_text, said)))
        if args.json:
            show_json(status.as_json(session.fight))


def new(args: Namespace) -> None:
    empty = encounter.blank(args.system or systems.DEFAULT).fight
    play = Play(History(empty, opening.new_seed() if args.seed is None else args.seed))
    if not (verb := play.verbs.get("new")):
        raise Refusal(f"{empty.system.title} has no way to make a character. Write one in a file.")
    if not args.words:
        known = (f"  {each.name:<18}{each.help}".rstrip() for each in verb.params[1:])
        raise Refusal("Give a name, and any of these as key=value:\n" + "\n".join(known))
    said = play.do(bind(phrase.read_words(verb, words(args.words)), empty))
    fight = play.history.fight
    [who] = fight
    warn(*(entry.text for entry in said if entry.tone == "warning"))
    text = encounter.write(fight, [to_keys.describe(fight, who)], who.name)
    if args.out:
        files.write_text(args.out, text)
    if args.json:
        show_json(status.sheet_json(fight, who))
    else:
        show(status.sheet_text(fight, who) if args.out else text.rstrip())


def campaign(args: Namespace) -> None:
    party = load_party(locations.locate(args.party)).history.fight if args.party else None
    system = systems.load(args.system or (party.system.name if party else systems.DEFAULT)).name
    title = keys.name(args.title or files.real(args.folder).name[: limits.NAME] or "Campaign")
    writing.create(args.folder, title, system, dict(party.house_rules) if party else {}, party)
    show(status.as_text(opened(args.folder).cast))


def recover(args: Namespace) -> None:
    try:
        opening.load(locations.locate(args.file))
    except Damaged as damaged:
        if not damaged.rescue:
            raise
        with Session.begin(damaged.rescue, args.save) as session:
            _require_saved(session)
            show(f"Recovered {damaged.holds} to {session.path}")
    else:
        show("That file is not damaged, so there is nothing to recover.")
