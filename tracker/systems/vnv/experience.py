"""Experience and levels."""

from attrs import evolve

from tracker.commands import params
from tracker.commands.health import named
from tracker.model.command import Command
from tracker.model.refusal import Refusal
from tracker.model.verb import Kind, Mode, Param, Verb
from tracker.systems.vnv.character import Rules, Scene

MOST_EXPERIENCE, MOST_LEVEL = 10**9, 1_000


def needed_for(rules: Rules, level: int) -> int:
    """Past the table, each level takes as much more than the last as that did."""
    if level in rules.levels:
        return rules.levels[level]
    *_, third, second, last = 0, 0, *rules.levels.values()
    step, growth, beyond = (
        last - second,
        max(0, last - 2 * second + third),
        level - len(rules.levels),
    )
    return last + beyond * max(1, step) + growth * beyond * (beyond + 1) // 2


def level_for(rules: Rules, experience: int) -> int:
    levels = range(1, MOST_LEVEL)
    return next((it for it in levels if needed_for(rules, it + 1) > experience), MOST_LEVEL)


def award(draft: Scene, command: Command) -> None:
    party = [who for who in draft.fight if who.player and not who.away]
    if not (those := [draft[who.id] for who in named(draft, command)] or party):
        raise Refusal("There is no player's character here. Name who gets the points.")
    points = command.number("points")
    for who in those:
        total = min(MOST_EXPERIENCE, who.experience + points)
        level = max(who.level, level_for(draft.rules, total))
        draft.put(evolve(who, experience=total, level=level))
        words = f" gained {points:,} experience, for {total:,} in all."
        if level > max(1, who.level):
            training = f", having trained: {who.training.rstrip('.')}" if who.training else ""
            words += f" That is level {level}{training}."
        working = f"level {level + 1} is at {needed_for(draft.rules, level + 1):,}"
        if who.player:
            draft.say(who, words, working=working, tone="note")
        else:
            draft.note(who.name + words, working, tone="note")


VERBS = (
    Verb(
        "award",
        "Award experience",
        "Give points, and the levels that they bring",
        award,
        (
            evolve(
                params.several(params.someone(among=lambda who: not who.object)),
                required=False,
                offer=lambda asking: tuple(
                    it.name for it in asking.fight if it.player and not it.away
                ),
            ),
            Param("points", Kind.AMOUNT, "to each", required=True, low=1),
        ),
        campaign_key="A",
        short_title="Award",
        footer={Mode.CAMPAIGN: 3},
        chronicled=True,
    ),
)
