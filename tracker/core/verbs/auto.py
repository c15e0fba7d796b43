"""Quick-resolve: the tracker plays everyone, or some sides, by the real rules and their tactics."""

from collections.abc import Callable, Collection
from typing import Any

from attrs import evolve

from tracker.core.fight.combatant import TACTICS, Combatant
from tracker.core.fight.command import Command
from tracker.core.fight.draft import Draft
from tracker.core.fight.state import Fight
from tracker.core.language.verb import Kind, Pairs, Param, Verb
from tracker.core.refusal import Refusal, pick
from tracker.core.rules import tactics, turns
from tracker.core.rules.attack import Attack
from tracker.core.rules.system import System, system_of
from tracker.core.rules.tactics import Policy, toughness
from tracker.core.text import counted, listed
from tracker.core.verbs import attacks
from tracker.core.verbs.rounds import EFFECT_ROLLS
from tracker.core.verbs.tally import Tally

# Dice that roll on can in theory pierce any armor, so a stalemate has to be judged by results.
FRUITLESS_ATTACKS = 500
MOST_ROUNDS = 1_000

Stop = Callable[[Combatant, Combatant], bool]
STOPS: dict[str, Stop] = {
    "end": lambda before, after: False,
    "wounded": lambda before, after: after.player and after.status != before.status,
    "down": lambda before, after: after.player and after.bodies < before.bodies,
}

Strike = Callable[[Attack], object]


def _take_turn(
    draft: Draft, policy: Policy, strike: Strike, stop: Stop, fruitless: int
) -> tuple[int, str]:
    """Returns how many attacks in a row have now hurt nobody, and any reason to stop."""
    who = draft[draft.fight.turn]
    enemies = [each.id for each in draft.fight.enemies(who)]
    if not who.fighting or not enemies:
        return fruitless, ""
    if not who.acted and (actions := policy.actions(who)) != who.actions:
        who = draft.put(evolve(who, actions=actions))
    thrifty = policy.is_thrifty(who)
    mopping_up = thrifty and _mops_up(draft.fight, policy, who)
    for _ in range(who.actions_left):
        target = policy.target(draft, who, enemies)
        saving = mopping_up or (
            thrifty and toughness(draft.fight, target) <= policy.sharp.will_do_up_to(who, target)
        )
        fruitless += 1
        if plan := policy.choices(draft[who.id], target, saving).attack(
            draft, draft[who.id], target
        ):
            strike(plan)
            after = draft[target.id]
            if after.life != target.life:
                fruitless = 0
            if stop(target, after):
                return fruitless, f"It stopped because {after.name}{after.is_now}."
            if not after.fighting:
                enemies.remove(target.id)
            if not enemies:
                break
    return fruitless, ""


def _mops_up(fight: Fight, policy: Policy, who: Combatant) -> bool:
    left = [each for each in fight if each.contends]
    bodies = {each.id: each.bodies for each in left}
    life = {each.id: each.life + each.extra_hp for each in left}
    return bool(policy.sharp.mops_up(who.home_side, bodies, life))


def play(
    draft: Draft,
    policy: Policy,
    strike: Strike,
    rounds: int = 0,
    until: str = "end",
    hopeless: Callable[[Fight], bool] = lambda fight: False,
    sides: Collection[str] = (),
) -> str:
    """Play on until something stops the fight, and say what. A win needs no words.

    `hopeless` may know, before the results show it, that nobody can be hurt. With `sides`, it
    stops at anyone else's turn.
    """
    if not draft.fight.round:
        turns.begin_round(draft)
    last_round = draft.fight.round - 1 + min(rounds or MOST_ROUNDS, MOST_ROUNDS)
    fruitless = 0
    while True:
        if sides and _is_anothers_turn(draft.fight, sides):
            return ""
        fruitless, stopped = _take_turn(draft, policy, strike, STOPS[until], fruitless)
        if stopped:
            return stopped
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


def _is_anothers_turn(fight: Fight, sides: Collection[str]) -> bool:
    who = fight[fight.turn]
    return who.fighting and (who.side not in sides or who.hazard)


def _sides(fight: Fight, said: str) -> list[str]:
    every = dict.fromkeys(who.side for who in fight)
    named = [said] if said in every else said.split(",")
    return [pick(each, every, "side") for each in named if each.strip()]


def auto(draft: Draft, command: Command) -> None:
    if not draft.fight.contested():
        standing = listed(draft.fight.sides_standing()) or "nobody"
        raise Refusal(f"There is no fight to play: only {standing} can act. Add an enemy.")
    until = pick(command.text("until") or "end", STOPS, "stopping point")
    first = max(1, draft.fight.round)
    sides = _sides(draft.fight, command.text("sides"))
    chosen = tactics.read(draft.fight, filter(str.strip, command.text("tactics").split(",")))
    if command.rolls and not sides:
        raise Refusal("The tracker makes every roll, unless `sides=` says whom it plays.")
    if not draft.fight.round:
        turns.begin_round(draft)
    if sides and _is_anothers_turn(draft.fight, sides):
        draft.note(f"It is {draft[draft.fight.turn].name}'s turn, so the tracker played nobody.")
        return
    tally, mark, last, played = Tally(draft), len(draft.log), 0, set[str]()

    def strike(plan: Attack) -> None:
        nonlocal last
        if sides:  # the players may be asked for their rolls, so each attack needs its place
            aim = evolve(plan.aim, index=draft.dice.next_index("attack"))
            plan = system_of(draft.fight).aim(draft, aim)
            played.add(aim.attacker.side)
        if draft.fight.round != last:
            last = draft.fight.round
            tally.heading(f"Round {last}")
        tally.add(plan.aim, attacks.strike_fully(draft, plan))

    with draft.unaided():
        ending = play(
            draft,
            Policy(draft.fight, chosen, draft.dice.pulse),
            strike,
            command.number("rounds"),
            until,
            sides=sides,
        )
    # Hundreds of turn lines would bury the summary. The round that it ends in is kept.
    passed = draft.log[mark:]
    draft.log[mark:] = [each for each in passed if each.tone not in ("quiet", "round")][-50:]
    what = listed(sorted(played) or sides) or counted(max(last, first) - first + 1, "round")
    tally.report(f"The tracker played {what}")
    draft.log += [each for each in passed if each.tone == "round"][-1:]
    if ending:
        draft.note(ending, tone="warning")


def foes(fight: Fight) -> list[str]:
    """The sides that are not the players'."""
    theirs = {fight.players_side(), *(who.home_side for who in fight if who.player)}
    return [side for side in dict.fromkeys(who.side for who in fight) if side not in theirs]


def verb(system: System[Any, Any]) -> Verb:
    rolls = (each for each in attacks.in_series(system.attack_options) if each.is_roll)
    return Verb(
        "auto",
        "Quick-resolve",
        "The tracker plays everyone, or only the foes",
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
            Param("tactics", Kind.WORD, hotkeys="t", choices=lambda asking: TACTICS),
            Param(
                "sides",
                Kind.WORD,
                label="Only",
                hotkeys="o",
                choices=lambda asking: foes(asking.fight),
            ),
            *(
                evolve(each, unlisted=True)
                for each in (*rolls, *system.round_options, EFFECT_ROLLS)
            ),
        ),
        Pairs.ROLLS,
        fighting=True,
        key="A",
    )
