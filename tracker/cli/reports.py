"""The subcommands that only read a fight, and print something about it."""

from collections.abc import Sequence
from typing import Any

import click

from tracker.campaign.folder import Campaign
from tracker.cli import options
from tracker.cli.loading import FightArguments, as_words, load_save
from tracker.cli.output import show, warn
from tracker.cli.progress import progress_bar
from tracker.commands.parser import phrase
from tracker.commands.parser.binding import bind
from tracker.commands.parser.phrase import Word
from tracker.engine import runner
from tracker.model import keys, limits
from tracker.model.refusal import Faults, Refusal
from tracker.model.text import printable, with_count
from tracker.projection import sources
from tracker.rules import tactics, to_keys
from tracker.storage import fight_loading, files, locations, sheets_csv
from tracker.views import lines
from tracker.views.gm import chances, export
from tracker.views.gm import status as gm_status
from tracker.views.players import chronicle, markdown
from tracker.views.players import status as players_status

group = click.Group()


@group.command()
@options.file
@click.option("--at", **options.number(0, limits.SAVE_BYTES), help="The state after N commands.")
@options.players
@options.seed
@options.as_json
def status(file: str, at: int | None, players: bool, seed: int | None, as_json: bool) -> None:
    """Print the state of a fight."""
    history = (saved := FightArguments(file, seed).load()).history
    if at is not None and at > len(history.events):
        most = len(history.events)
        raise Refusal(f"{file}: it has {with_count(most, 'command')}. Give --at from 0 to {most}.")
    if at is not None and at > history.cursor:
        history.go_to(at)
    if players:
        board = sources.projector_for(saved.path)(history).scene(at).board
        show(players_status.as_json(board) if as_json else players_status.as_text(board))
    else:
        fight = history.fight if at is None else history.at(at)
        show(gm_status.as_json(fight) if as_json else gm_status.as_text(fight))


@group.command()
@click.argument("save", **options.FILE)
@options.players
@click.option("--gm", is_flag=True, help="Your own version, with every secret.")
@click.option("--evening", is_flag=True, help="Only a campaign's latest game session.")
@click.option("--html", is_flag=True, help="A replay to send to the players, in one file.")
def log(save: str, players: bool, gm: bool, evening: bool, html: bool) -> None:
    """Print a fight or a campaign's chronicle as Markdown or HTML."""
    from tracker.web import replay

    if players and gm:
        raise Refusal("--players and --gm ask for different versions. Give one of them.")
    for_gm = gm or not (players or html)  # a replay is made to be sent, so it has no secrets
    if folder := locations.campaign_at(locations.locate(save)):
        campaign = Campaign(folder)
        if for_gm:
            told = export.campaign_chronicle(campaign.title, campaign.histories(), evening)
        else:
            told = sources.campaign_chronicle(campaign, evening)
        show(replay.html(told) if html else markdown.campaign_log(told), end="")
        warn(*campaign.faults_found())
        return
    if evening:
        raise Refusal(f"--evening is for a campaign, and {save} is none. Leave it out.")
    history = (saved := load_save(save)).history
    if for_gm:
        text = replay.html(export.fight_chronicle(history)) if html else export.as_markdown(history)
    else:
        story = sources.projector_for(saved.path)(history).story()
        text = replay.html(chronicle.fight_chronicle(story)) if html else markdown.fight_log(story)
    show(text, end="")


def _check_campaign(campaign: Campaign) -> None:
    faults, fights = Faults(), sum(is_fight for _, is_fight, _ in campaign.histories())
    for path in campaign.unplayed_encounters():
        with faults.at():
            warn(*campaign.load_encounter(path).warnings)
    faults.found += campaign.faults_found()
    faults.refuse()
    holds = f"a cast of {len(campaign.cast.combatants)}, {with_count(fights, 'fight')}"
    show(f"{printable(str(campaign.folder))}: no faults. {campaign.cast.system.title}; {holds}.")


@group.command()
@options.file
def check(file: str) -> None:
    """List a file's faults."""
    if folder := locations.campaign_at(locations.locate(file)):
        _check_campaign(Campaign(folder))
        return
    saved = FightArguments(file).load()
    warn(*saved.warnings)
    holds = [with_count(len(saved.fight.combatants), "combatant")]
    if not saved.is_new:
        holds.append(with_count(len(saved.history.events), "command"))
    show(f"{printable(file)}: no faults. {saved.fight.system.title}; {', '.join(holds)}.")


@group.command()
@options.file
@click.argument("name", required=False)
@click.option("--html", is_flag=True, help="A page to print for each.")
@click.option("--csv", is_flag=True, help="A spreadsheet, which `tracker import` reads back.")
@click.option("--players", is_flag=True, help="Only the players' characters, with no secrets.")
@options.seed
@options.as_json
def sheet(
    file: str,
    name: str | None,
    html: bool,
    csv: bool,
    players: bool,
    seed: int | None,
    as_json: bool,
) -> None:
    """Print a character sheet, or everyone's."""
    if html + csv + as_json > 1:
        raise Refusal("--html, --csv and --json ask for different formats. Give one of them.")
    fight = FightArguments(file, seed).load().fight
    with files.faults_in(file):
        chosen = [fight.find(name)] if name else list(fight)
        if players:
            chosen = [to_keys.without_secrets(who) for who in chosen if who.player]
        if not chosen:
            raise Refusal(
                "That leaves no player's character. Leave out --players."
                if players
                else "Nobody is in it. Add someone first."
            )
    if html:
        from tracker.web import sheets

        show(sheets.html(fight, chosen), end="")
    elif csv:
        show(sheets_csv.write(fight, chosen), end="")
    elif as_json:
        show(gm_status.sheet_json(fight, *chosen) if name else gm_status.sheets_json(fight, chosen))
    else:
        show("\n\n".join(gm_status.sheet_text(fight, who) for who in chosen))


@group.command()
@options.file
@click.argument("attacker")
@click.argument("target")
@click.argument("words", nargs=-1, metavar="[OPTION]...")
@options.seed
@options.as_json
def odds(
    file: str, attacker: str, target: str, words: Sequence[str], seed: int | None, as_json: bool
) -> None:
    """Print the exact odds of one attack.

    The OPTIONs are those of the `attack` command, such as bonus=1.
    """
    from tracker.rules import odds as exact

    fight = FightArguments(file, seed).load().fight
    given = [Word(None, name, True) for name in (attacker, target)] + as_words(words)
    with files.faults_in(file):
        verb = runner.verbs_of(fight.system)["attack"]
        command = bind(phrase.read_words(verb, given), fight)
        [plan] = runner.opening_attacks(fight, command)
        found = exact.attack_odds(plan, command.rolls)
    if as_json:
        show({"hit": found.hit, "mean_damage": found.mean_damage, "drop": found.drop})
        return
    show(f"{plan.aim.attacker.name} against {plan.aim.target.name}, with {plan.aim.weapon}")
    for call in plan.calls:
        show(f"  {call.label}: {chances.describe_dice(call)}")
    show(lines.plain(chances.odds_line(found, plan)))


@group.command()
@options.file
@click.option("--fights", **options.number(1, limits.FORECAST_FIGHTS), help="How many to simulate.")
@options.tactics
@options.seed
@options.who_takes_part
@options.as_json
def forecast(
    file: str, fights: int | None, chosen_tactics: Sequence[str], as_json: bool, **given: Any
) -> None:
    """Simulate a fight, to show who is likely to win."""
    from tracker.forecast import simulation

    saved, seed = FightArguments(file, **given).load(), fight_loading.seed_or_new(given["seed"])
    run = simulation.run if as_json else simulation.run_with_tactics_range
    with progress_bar("Simulating") as report, files.faults_in(file):
        chosen = tactics.read(saved.fight, chosen_tactics)
        for found in run(saved.fight, fights, seed, tactics=chosen, anew=saved.is_new):
            report(found.progress)
    if as_json:
        show(chances.as_json(saved.fight, found))
    else:
        show("\n".join(map(lines.plain, chances.as_lines(saved.fight, found, 78, chart_rows=5))))


@group.command()
@options.file
@click.argument("name")
@click.option(
    "--win", required=True, metavar="SHARE", help="The chance: 0.85, 85%, easy, tense or deadly."
)
@options.tactics
@options.seed
@options.who_takes_part
@options.as_json
def tune(
    file: str, name: str, win: str, chosen_tactics: Sequence[str], as_json: bool, **given: Any
) -> None:
    """Fit a foe's number or hit points to a chance of winning."""
    from tracker.forecast import tuning

    wanted, saved = keys.chance(win), FightArguments(file, **given).load()
    fight, seed = saved.fight, fight_loading.seed_or_new(given["seed"])
    with progress_bar("Tuning"), files.faults_in(file):
        chosen = tactics.read(fight, chosen_tactics)
        who, copies = tuning.find_subject(fight, name)
        *_, found = tuning.run(
            fight, who, wanted, seed, tactics=chosen, copies=copies, anew=saved.is_new
        )
    if as_json:
        show(chances.tuning_json(found))
    else:
        show("\n".join(map(lines.plain, chances.tuning_lines(found, 66))))


@group.command()
@options.file
def contract(file: str) -> None:
    """Test the game that an encounter is for."""
    from tracker import contract
    from tracker.tui.screens import builder, campaign, campaign_fight

    screens = campaign_fight.CampaignFightScreen, builder.BuilderScreen, campaign.CampaignScreen
    screen_keys = {screen.MODE: screen.default_keys() for screen in screens}
    failed = []
    for check, failure in contract.run(FightArguments(file).load(), screen_keys):
        show(f"{'FAILED' if failure else 'ok':<7}{check}")
        if failure:
            failed.append(f"{check}: {failure}.")
    if failed:
        raise Refusal(*failed)
