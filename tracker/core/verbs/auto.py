"""Quick-resolve: the tracker plays everyone, by the real rules.

The policy: on their turn, each uses every action that they have left. Each attack goes at a
random standing enemy, with the first weapon that the rules allow. The forecast assumes the same.
"""

from collections.abc import Callable

from tracker.core.fight.combatant import Combatant
from tracker.core.fight.command import Command
from tracker.core.fight.draft import Draft
from tracker.core.fight.state import Fight
from tracker.core.language.verb import Kind, Param, Verb
from tracker.core.refusal import Refusal, RuleRefusal, pick
from tracker.core.rules import effects, turns
from tracker.core.rules.attack import Aim, Attack
from tracker.core.rules.system import system_of
from tracker.core.text import counted, listed
from tracker.core.verbs import attacks
from tracker.core.verbs.tally import Tally

# Dice that roll on can in theory pierce any armor, so a stalemate has to be judged by results.
FRUITLESS_ATTACKS = 500
MOST_ROUNDS = 1_000

STOPS: dict[str, Callable[[Combatant, Combatant], bool]] = {
    "end": lambda before, after: False,
    "wounded": lambda before, after: after.player and after.status != before.status,
    "down": lambda before, after: after.player and after.bodies < before.bodies,
}

Strike = Callable[[Attack], object]


def first_allowed(draft: Draft, attacker: Combatant, target: Combatant) -> Attack | None:
    for weapon in effects.usable_weapons(draft.fight, attacker):
        try:
            plan = system_of(draft.fight).aim(draft, Aim(attacker, target, weapon))
        except RuleRefusal:
            continue
        if not plan.harmless:
            return plan
    return None


def play(
    draft: Draft,
    strike: Strike,
    rounds: int = 0,
    until: str = "end",
    hopeless: Callable[[Fight], bool] = lambda fight: False,
) -> str:
    """Play on until something stops the fight, and say what. A win needs no words.

    `hopeless` may know, before the results show it, that nobody can be hurt.
    """
    if not draft.fight.round:
        turns.begin_round(draft)
    last_round = draft.fight.round - 1 + min(rounds or MOST_ROUNDS, MOST_ROUNDS)
    fruitless, stop = 0, STOPS[until]
    while True:
        who = draft.fight.turn
        enemies = [each.id for each in draft.fight.enemies(draft[who])]
        for _ in range(draft[who].actions_left if draft[who].fighting and enemies else 0):
            target = draft[draft.dice.pick(enemies)]
            plan = first_allowed(draft, draft[who], target)
            fruitless += 1
            if plan:
                strike(plan)
                after = draft[target.id]
                if after.life != target.life:
                    fruitless = 0
                if not after.fighting:
                    enemies.remove(target.id)
                if stop(target, after):
                    return f"It stopped because {after.name}{after.is_now}."
                if not enemies:
                    break
        if not draft.fight.contested():
            return ""
        turns.end_turn(draft)
        if turns.pass_within_round(draft):
            continue
        if not draft.fight.contested():
            return ""
        if fruitless >= FRUITLESS_ATTACKS or (fruitless and hopeless(draft.fight)):
            return f"It is a draw: {fruitless:,} attacks in a row have hurt nobody."
        if draft.fight.round == last_round and not 0 < rounds <= MOST_ROUNDS:
            return f"It is a draw after {MOST_ROUNDS:,} rounds."
        turns.begin_round(draft)
        if draft.fight.round > last_round:
            return ""


def auto(draft: Draft, command: Command) -> None:
    if not draft.fight.contested():
        standing = listed(draft.fight.sides_standing()) or "nobody"
        raise Refusal(f"There is no fight to play: only {standing} can act. Add an enemy.")
    until = pick(command.text("until") or "end", STOPS, "stopping point")
    first = max(1, draft.fight.round)
    if not draft.fight.round:
        turns.begin_round(draft)
    tally, mark, last = Tally(draft), len(draft.log), 0

    def strike(plan: Attack) -> None:
        nonlocal last
        if draft.fight.round != last:
            last = draft.fight.round
            tally.heading(f"Round {last}")
        tally.add(plan.aim, attacks.strike_fully(draft, plan))

    with draft.unaided():
        ending = play(draft, strike, command.number("rounds"), until)
    # Hundreds of turn lines would bury the summary. The round that it ends in is kept.
    passed = draft.log[mark:]
    draft.log[mark:] = [each for each in passed if each.tone not in ("quiet", "round")][-50:]
    tally.report(f"The tracker played {counted(max(last, first) - first + 1, 'round')}")
    draft.log += [each for each in passed if each.tone == "round"][-1:]
    if ending:
        draft.note(ending, tone="warning")


VERB = Verb(
    "auto",
    "Quick-resolve",
    "The tracker plays everyone",
    auto,
    (
        Param("rounds", Kind.NUMBER, "1 is the rest of this round; empty: to the end", low=1),
        Param(
            "until",
            Kind.WORD,
            label="Until",
            hotkeys="u",
            choices=lambda asking: list(STOPS),
            offer=lambda asking: "end",
        ),
    ),
    fighting=True,
    key="A",
)
