"""The calls that only read."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from tracker.campaign.folder import Campaign
from tracker.cli.loading import load, load_save, words
from tracker.cli.output import show, show_json, warn
from tracker.commands.parser import phrase
from tracker.commands.parser.binding import bind
from tracker.commands.parser.phrase import Word
from tracker.engine import runner
from tracker.model.refusal import Faults, Refusal
from tracker.model.text import counted, printable
from tracker.projection import sources
from tracker.rules import tactics
from tracker.rules.system import system_of
from tracker.storage import locations, opening
from tracker.views import lines
from tracker.views.gm import chances, export
from tracker.views.gm import status as gm_status
from tracker.views.players import chronicle, markdown
from tracker.views.players import status as players_status


@contextmanager
def _in(file: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise refusal.at(file) from None


def status(args: Namespace) -> None:
    history = (saved := load(args)).history
    if args.at is not None and args.at > len(history.events):
        most = len(history.events)
        raise Refusal(
            f"{args.file}: it has {counted(most, 'command')}. Give --at from 0 to {most}."
        )
    if args.at is not None and args.at > history.cursor:
        history.go_to(args.at)
    if args.players:
        board = sources.projector(saved.path)(history).scene(args.at).board
        if args.json:
            show_json(players_status.as_json(board))
        else:
            show(players_status.as_text(board))
        return
    fight = history.fight if args.at is None else history.at(args.at)
    if args.json:
        show_json(gm_status.as_json(fight))
    else:
        show(gm_status.as_text(fight))


def log(args: Namespace) -> None:
    """What is made to be sent is the players' version, unless the GM asks for their own."""
    from tracker.web import replay

    if args.players and args.gm:
        raise Refusal("--players and --gm ask for different versions. Give one of them.")
    for_gm = args.gm or not (args.players or args.html)
    if folder := locations.campaign_at(locations.locate(args.save)):
        campaign = Campaign(folder)
        told = (
            export.of_campaign(campaign.title, campaign.histories(), args.evening)
            if for_gm
            else sources.of_campaign(campaign, args.evening)
        )
        show(replay.html(told) if args.html else markdown.of_campaign(told), end="")
        warn(*campaign.faults_found())
        return
    if args.evening:
        raise Refusal(f"--evening is for a campaign, and {args.save} is none. Leave it out.")
    history = (saved := load_save(args.save)).history
    if for_gm:
        text = replay.html(export.of_fight(history)) if args.html else export.as_markdown(history)
    else:
        story = sources.projector(saved.path)(history).story()
        text = replay.html(chronicle.of_fight(story)) if args.html else markdown.of_fight(story)
    show(text, end="")


def _check_campaign(campaign: Campaign) -> None:
    faults, fights = Faults(), sum(is_fight for _, is_fight, _ in campaign.histories())
    for path in campaign.lined_up():
        with faults.at():
            warn(*campaign.staged(path).warnings)
    faults.found += campaign.faults_found()
    faults.refuse()
    holds = f"a cast of {len(campaign.cast.combatants)}, {counted(fights, 'fight')}"
    show(f"{printable(str(campaign.folder))}: no faults. {campaign.cast.system.title}; {holds}.")


def check(args: Namespace) -> None:
    if folder := locations.campaign_at(locations.locate(args.file)):
        _check_campaign(Campaign(folder))
        return
    saved = load(args)
    warn(*saved.warnings)
    fight = saved.history.fight
    holds = [counted(len(fight.combatants), "combatant")]
    if not saved.fresh:
        holds.append(counted(len(saved.history.events), "command"))
    show(f"{printable(args.file)}: no faults. {fight.system.title}; {', '.join(holds)}.")


def sheet(args: Namespace) -> None:
    fight = load(args).history.fight
    with _in(args.file):
        who = fight.find(args.name)
    if args.json:
        show_json(gm_status.sheet_json(fight, who))
    else:
        show(gm_status.sheet_text(fight, who))


def odds(args: Namespace) -> None:
    from tracker.rules import odds as exact

    fight = load(args).history.fight
    names = [Word(None, name, True) for name in (args.attacker, args.target)]
    with _in(args.file):
        verb = runner.verbs_of(system_of(fight))["attack"]
        command = bind(phrase.read_words(verb, names + words(args.options)), fight)
        [plan] = runner.plans(fight, command)
        found = exact.of(plan, command.rolls)
    if args.json:
        show_json({"hit": found.hit, "mean_damage": found.mean_damage, "drop": found.drop})
        return
    show(f"{plan.aim.attacker.name} against {plan.aim.target.name}, with {plan.aim.weapon}")
    for call in plan.calls:
        show(f"  {call.label}: {chances.dice_words(call)}")
    show(lines.plain(chances.odds_line(found, plan)))


def forecast(args: Namespace) -> None:
    from rich.console import Console
    from rich.progress import Progress

    from tracker.forecast import simulation

    seed = opening.new_seed() if args.seed is None else args.seed
    saved = load(args)
    fight = saved.history.fight
    with Progress(
        console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("Simulating", visible=False)
        with _in(args.file):
            run = simulation.run if args.json else simulation.with_range
            chosen = tactics.read(fight, args.tactics)
            for found in run(fight, args.fights, seed, tactics=chosen, anew=saved.fresh):
                bar.update(
                    task, total=found.wanted, completed=found.fights, visible=found.seconds > 0.3
                )
    if args.json:
        show_json(chances.as_json(fight, found))
    else:
        show("\n".join(map(lines.plain, chances.as_lines(fight, found, 78, chart_rows=5))))


def tune(args: Namespace) -> None:
    from tracker.forecast import tuning

    wanted, saved = chances.read_chance(args.win), load(args)
    fight = saved.history.fight
    seed = opening.new_seed() if args.seed is None else args.seed
    with _in(args.file):
        chosen = tactics.read(fight, args.tactics)
        who, copies = tuning.subject(fight, args.name)
        *_, found = tuning.run(
            fight, who, wanted, seed, tactics=chosen, copies=copies, anew=saved.fresh
        )
    if args.json:
        show_json(chances.tuning_json(found))
    else:
        show("\n".join(map(lines.plain, chances.tuning_lines(found, 66))))


def contract(args: Namespace) -> None:
    from tracker import contract

    failed = []
    for check, failure in contract.run(load(args)):
        show(f"{'FAILED' if failure else 'ok':<7}{check}")
        if failure:
            failed.append(f"{check}: {failure}.")
    if failed:
        raise Refusal(*failed)
