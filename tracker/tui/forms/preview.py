"""What a command would do, in lines for its form: the log, the odds, and better options."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from attrs import evolve
from rich.text import Text

from tracker.commands.parser.binding import bind
from tracker.commands.parser.phrase import Phrase
from tracker.engine import runner
from tracker.model.command import Command
from tracker.model.dice.rolls import Call
from tracker.model.fight import Fight
from tracker.model.refusal import CancelCheck
from tracker.model.verb import Param
from tracker.rules.attack import Aim, Tip
from tracker.tui.forms.params import param_label
from tracker.tui.jobs import AFTER_A_KEY, Jobs
from tracker.views import lines
from tracker.views.gm import chances

MAX_LOG_ENTRIES = 30
MAX_TARGETS = 4


def log_lines(rehearsal: runner.Preview, with_labels: Callable[[str], str]) -> list[Text]:
    entries = [entry for entry in rehearsal.log if entry.tone not in ("round", "quiet")]
    return [
        Text.assemble((with_labels(it.text), lines.TONES[it.tone]), (f"  {it.working}", "dim"))
        for it in entries[:MAX_LOG_ENTRIES]
    ]


def counter_lines(counters: Sequence[Param], command: Command) -> list[Text]:
    """Return one line with the hotkey and value of each count, such as bonus dice."""
    items = []
    for param in counters:
        label, count = param_label(param).lower(), command.number(param.name)
        value = (f" {label} ×{count}", "good bold") if count else (f" {label}", "dim")
        items.append(Text.assemble((param.hotkeys[0], "key"), value))
    if any(command.has(param.name) for param in counters):
        items.append(Text.assemble(("z", "key"), ("\xa0clear", "dim")))  # kept on one line
    return [Text("  ").join(items)] if counters else []


def fixed_roll_lines(calls: Iterable[Call]) -> list[Text]:
    """Return the working of the rolls that have no dice, and so have no field to show it."""
    return [
        Text.assemble((f"{call.label.capitalize()} ", "dim"), (chances.describe_dice(call), "bold"))
        for call in calls
        if not call.pool.dice and call.pool.reasons
    ]


def odds_line(jobs: Jobs, group: str, fight: Fight, attack: Command) -> Text:
    """Return the odds, or a placeholder until a job has them. Several targets share the line."""

    def work(check_cancelled: CancelCheck) -> Iterator[Text]:
        from tracker.rules import odds

        plans, found = runner.opening_attacks(fight, attack, MAX_TARGETS), []
        for plan in plans:
            check_cancelled()
            line = chances.odds_line(odds.attack_odds(plan, attack.rolls), plan)
            name = f" {lines.shorten(plan.aim.target.name, 14)}", "dim"
            found.append(Text.assemble(line.split(" · ")[0], name) if plans[1:] else line)
        yield Text.styled(" · ", "dim").join(found)

    job = jobs.run(group, work, key=(attack, fight), delay=AFTER_A_KEY)
    return job.value or Text.styled("no odds" if job.done else "…", "faint")


def chance_to_hit(jobs: Jobs, group: str, fight: Fight, attack: Command) -> Text:
    """Return only the first part of a single attack's odds, such as "74% to hit"."""
    return odds_line(jobs, group, fight, attack).split(" · ")[0]


def attack_tips(fight: Fight, attack: Command) -> Sequence[Tip]:
    attacker, target = fight[attack.who("attacker")], fight[attack.who("target")]
    return fight.system.tips(fight, Aim(attacker, target, attack.text("weapon"), attack))


def tip_line(jobs: Jobs, fight: Fight, phrase: Phrase, known: Command, tip: Tip) -> Text:
    """Return a tip's hotkey and text, and the chance to hit with it and the `known` rolls."""
    attack = evolve(bind(phrase.with_values(**{tip.option: tip.value}), fight), rolls=known.rolls)
    chance = chance_to_hit(jobs, f"tip {tip.option}", fight, attack)
    param = phrase.verb.param(tip.option)
    hotkey = param.hotkeys[0] if param else ""
    return Text.assemble((f"{hotkey} ", "key"), (f"{tip.words}: ", "warn"), chance)
