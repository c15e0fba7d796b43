"""Experience points, the levels that they bring, and the verb that awards them."""

from collections.abc import Sequence

from attrs import evolve

from tracker.api import Kind, Param, steps, verbs

from .character import Draft, Rules

MAX_EXPERIENCE, MAX_LEVEL = 10**9, 1_000


def needed_for(rules: Rules, level: int) -> int:
    """Return the experience for a level. Past the table, the steps keep growing as they did."""
    if level in rules.levels:
        return rules.levels[level]
    *_, third_last, second_last, last = 0, 0, *rules.levels.values()
    step = last - second_last
    growth = max(0, step - (second_last - third_last))
    beyond = level - len(rules.levels)
    return last + beyond * max(1, step) + growth * beyond * (beyond + 1) // 2


def level_for(rules: Rules, experience: int) -> int:
    levels = range(1, MAX_LEVEL)
    return next((it for it in levels if needed_for(rules, it + 1) > experience), MAX_LEVEL)


def describe_next_level(rules: Rules, level: int) -> str:
    return f"level {level + 1} is at {needed_for(rules, level + 1):,}"


def award(draft: Draft, ids: Sequence[int], points: int) -> None:
    for who in (draft[each] for each in dict.fromkeys(ids)):
        total = min(MAX_EXPERIENCE, who.experience + points)
        level = max(who.level, level_for(draft.rules, total))
        draft.put(evolve(who, experience=total, level=level))
        words = f" gained {points:,} experience, for {total:,} in all."
        if level > max(1, who.level):
            training = f", having trained: {who.training.rstrip('.')}" if who.training else ""
            words += f" Now level {level}{training}."
        steps.announce(draft, who, words, describe_next_level(draft.rules, level))


_POINTS = Param("points", Kind.AMOUNT, "to each", required=True, low=1)
AWARD = verbs.award(
    "Give points. Nobody has to spend them: levels come by themselves",
    award,
    _POINTS,
    lambda who: not who.object,
)
