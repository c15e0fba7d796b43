"""The `auto` command (quick-resolve), in which the tracker plays everyone, or only some."""

from collections.abc import Mapping, Sequence

from attrs import evolve

from tracker.commands import attacks, params
from tracker.commands.rounds import EFFECT_ROLLS, next_turn
from tracker.commands.tally import AttackTally
from tracker.model.combatant import NOBODY, TACTICS, TACTICS_HELP, Combatant
from tracker.model.command import Command
from tracker.model.draft import Draft, LogPart, Source
from tracker.model.events import Entry
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal, match_name
from tracker.model.text import join_words, with_count
from tracker.model.verb import ExtraPairs, Kind, Mode, Param, Verb
from tracker.rules import autoplay, tactics, turns
from tracker.rules.attack import Attack
from tracker.rules.system import AnySystem
from tracker.rules.tactics import Policy

AUTO = "auto"
NPCS = "npcs"  # the flag that plays everyone who is not a player
MAX_ATTACKERS_NAMED = 4
MAX_OTHER_LINES = 50  # log lines about effects, arrivals and the like


def parse_sides(fight: Fight, typed: str) -> list[str]:
    """Return the sides that were typed. A side that opposes the players includes its whole team."""
    every, teams = dict.fromkeys(who.side for who in fight), fight.teams
    words = [typed] if typed in every else typed.split(",")
    named = [match_name(each, every, "side") for each in words] if typed else []
    against = {teams.team_of(side) for side in named if teams.hostile(side, teams.players)}
    teammates = (side for side in every if teams.team_of(side) in against)
    return list(dict.fromkeys([*named, *teammates]))


def chosen_tactics(fight: Fight, command: Command) -> tactics.TacticsBySide:
    return tactics.read(fight, filter(str.strip, command.text("tactics").split(",")))


def plays_everyone(command: Command) -> bool:
    """Return whether it is a quick-resolve of the players too, in which they roll nothing."""
    return command.verb == AUTO and not (command.has(NPCS) or command.has("sides"))


def _no_player_can_act(fight: Fight) -> bool:
    """Then nothing else would stop `npcs`, so it stops at each new round."""
    able = (who for who in fight if who.player and who.fighting)
    return all(any(condition.skip for condition in who.conditions) for who in able)


def auto(draft: Draft, command: Command) -> None:
    if not draft.fight.is_contested():
        standing = join_words(draft.fight.teams_standing()) or "nobody"
        raise Refusal(f"There is no fight to play: only {standing} can act. Add an enemy.")
    until = match_name(command.text("until") or "end", autoplay.STOPPING_POINTS, "stopping point")
    first = max(1, draft.fight.round)
    sides = parse_sides(draft.fight, command.text("sides"))
    chosen = chosen_tactics(draft.fight, command)
    npcs, only_some = command.has(NPCS), not plays_everyone(command)

    def plays(who: Combatant) -> bool:
        if npcs and (who.player or (draft.fight.round > first and _no_player_can_act(draft.fight))):
            return False
        return not sides or who.side in sides

    if command.rolls and not only_some:
        raise Refusal("The tracker makes every roll, unless `npcs` or `sides=` says whom it plays.")
    if not draft.fight.round:
        turns.begin_round(draft)
    elif npcs and autoplay.is_turn_of_another(draft.fight, plays):
        next_turn(draft, command)
    if only_some and autoplay.is_turn_of_another(draft.fight, plays):
        draft.note(f"It is {draft[draft.fight.turn].name}'s turn, so the tracker played nobody.")
        return
    tally, log_start, last, played = AttackTally(draft), len(draft.log), 0, dict[int, None]()
    struck: dict[int, int] = {}  # by target id, the length of the log at the last attack on them

    def strike(plan: Attack) -> None:
        nonlocal last
        if only_some:  # players may be asked to roll, so each attack needs its own index
            aim = evolve(plan.aim, index=draft.dice.next_index("attack"))
            plan = draft.system.aim(draft, aim)
            played[aim.attacker.id] = None
        if draft.fight.round != last:
            last = draft.fight.round
            tally.add_detail(f"Round {last}")
        struck.pop(plan.aim.target.id, None)
        struck[plan.aim.target.id] = len(draft.log)
        tally.add(plan.aim, attacks.strike_with_consequences(draft, plan))

    draft.force = False  # the GM may force `auto` itself, but the tracker plays by the rules
    policy = Policy(draft.fight, chosen, draft.dice.check_cancelled)
    rounds = command.number("rounds")
    ending = autoplay.play(draft, policy, strike, rounds, until, plays=plays if only_some else None)
    logged, draft.log[log_start:] = draft.log[log_start:], []
    if 0 < len(played) <= MAX_ATTACKERS_NAMED:
        named: list[LogPart] = [part for who in played for part in (", ", Source(draft[who]))]
        tally.log_totals(*named[1:], " attacked")
    else:
        what = "the other turns" if npcs else with_count(max(last, first) - first + 1, "round")
        what = join_words(sides) or what
        tally.log_totals(f"The tracker played {what}")
    _log_summary(draft, tally, logged, {who: at - log_start for who, at in struck.items()})
    if ending:
        draft.note(ending, tone="warning")


def _log_summary(
    draft: Draft, tally: AttackTally, logged: Sequence[Entry], struck: Mapping[int, int]
) -> None:
    """Write the notable lines of `logged`, with one line for each target at its last attack.

    The lines for each turn are dropped, since there may be hundreds, and so are empty rounds.
    """
    notable = [at for at, each in enumerate(logged) if each.tone not in ("quiet", "round")]
    if earlier := tuple(logged[at].text for at in notable[:-MAX_OTHER_LINES]):
        draft.log.append(
            Entry(f"{with_count(len(earlier), 'thing')} happened first.", details=earlier)
        )
    rounds = [at for at, each in enumerate(logged) if each.tone == "round"]
    lines = [(at, True, NOBODY) for at in (*notable[-MAX_OTHER_LINES:], *rounds)]
    lines += [(at, False, who) for who, at in struck.items()]
    for at, _, who in sorted(lines, key=lambda line: line[:2]):
        if who:
            tally.log_target(who)
        elif logged[at].tone == draft.log[-1].tone == "round":
            draft.log[-1] = logged[at]
        else:
            draft.log.append(logged[at])


def verb(system: AnySystem) -> Verb:
    rolls = [each for each in attacks.options_for_series(system.attack_options) if each.is_roll]
    rolls += [*system.round_options, EFFECT_ROLLS]
    return Verb(
        AUTO,
        "Quick-resolve",
        "The tracker plays everyone who is not a player, or the whole fight",
        auto,
        (
            Param(NPCS, Kind.FLAG, "everyone who is not a player", label="Not the players"),
            Param("rounds", Kind.NUMBER, "1 is the rest of this round; empty: to the end", low=1),
            params.one_of("until", list(autoplay.STOPPING_POINTS), "end"),
            Param("tactics", Kind.WORD, TACTICS_HELP, hotkeys="t", choices=lambda form: TACTICS),
            Param("sides", Kind.WORD, "the sides to play, such as foes", label="Only"),
            *(evolve(each, unlisted=True) for each in rolls),
        ),
        ExtraPairs.ROLLS,
        fighting=True,
        series=True,
        key="A",
        footer={Mode.FIGHT: 6},
        short_title="Auto",
        asks_first=False,
    )
