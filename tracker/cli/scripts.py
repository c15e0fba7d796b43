"""The calls that make or change files without a screen."""

import sys
from argparse import Namespace

from tracker import systems
from tracker.cli.loading import campaign_for, load, load_party, open_save, opened, words
from tracker.cli.output import show, show_json, warn
from tracker.core import keys, limits
from tracker.core.fight.history import History
from tracker.core.language import phrase
from tracker.core.language.binding import bind
from tracker.core.play.commands import Play
from tracker.core.refusal import Refusal
from tracker.core.rules import describing
from tracker.core.text import one_line
from tracker.storage import encounter, files, opening, places
from tracker.storage.campaigns import writing
from tracker.storage.campaigns.folder import Campaign
from tracker.storage.save_reader import Damaged
from tracker.storage.session import Session
from tracker.views import log, state


def _session(args: Namespace) -> Session:
    path = places.locate(args.file)
    if folder := campaign_for(args, path):
        campaign = Campaign(folder)
        campaign.require_one_branch()
        warn(*campaign.warnings())
        sitting = writing.begin_fight(folder, path, args.seed, args.absent)
        warn(*sitting.saved.warnings)
        return sitting
    if folder := places.campaign_at(path):
        sitting, campaign = writing.between_fights(folder, args.seed)
        warn(*campaign.warnings())
        return sitting
    if opening.is_save(path) and not places.is_recording(path):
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
            show_json(state.as_json(session.fight))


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
    text = encounter.write(fight, [describing.describe(fight, who)], who.name)
    if args.out:
        files.write_text(args.out, text)
    if args.json:
        show_json(state.sheet_json(fight, who))
    else:
        show(state.sheet_text(fight, who) if args.out else text.rstrip())


def campaign(args: Namespace) -> None:
    party = load_party(places.locate(args.party)).history.fight if args.party else None
    system = systems.load(args.system or (party.system.name if party else systems.DEFAULT)).name
    title = keys.name(args.title or files.real(args.folder).name[: limits.NAME] or "Campaign")
    writing.create(args.folder, title, system, dict(party.house_rules) if party else {}, party)
    show(state.as_text(opened(args.folder).cast))


def recover(args: Namespace) -> None:
    try:
        opening.load(places.locate(args.file))
    except Damaged as damaged:
        if not damaged.rescue:
            raise
        with Session.begin(damaged.rescue, args.save) as session:
            _require_saved(session)
            show(f"Recovered {damaged.holds} to {session.path}")
    else:
        show("That file is not damaged, so there is nothing to recover.")
