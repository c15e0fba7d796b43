"""The `auto` command (quick-resolve), in which the tracker plays everyone, or only some."""

from collections.abc import Mapping, Sequence

from attrs import evolve

from tracker.commands import attacks, params
from tracker.commands.rounds import EFFECT_ROLLS
from tracker.commands.tally import AttackTally
from tracker.model.combatant import TACTICS, TACTICS_HELP, Combatant
from tracker.model.command import Command
from tracker.model.draft import Draft, LogPart, Source, name_several
from tracker.model.events import Entry
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal, match_name
from tracker.model.text import join_words, with_count
from tracker.model.verb import ExtraPairs, Kind, Mode, Param, Verb
from tracker.rules import autoplay, tactics, turns
from tracker.rules.attack import Attack, Blow
from tracker.rules.system import AnySystem
from tracker.rules.tactics import Policy

AUTO = "auto"
NPCS = "npcs"  # the flag that plays everyone who is not a player
BATTLE = "battle"  # the same, for all their turns in this round at once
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
    return command.verb == AUTO and not any(map(command.has, (NPCS, BATTLE, "sides")))


def _no_player_can_act(fight: Fight) -> bool:
    """Then nothing else would stop `npcs`, so it stops at each new round."""
    able = (who for who in fight if who.player and who.fighting)
    return all(any(condition.skip for condition in who.conditions) for who in able)


def _is_player(who: Combatant) -> bool:
    return who.player


def keeps_turn_in_battle(fight: Fight) -> bool:
    """Return whether a battle round is played before the turn in progress, and not after it."""
    if not (who := fight.acting) or not who.fighting or not who.actions_left:
        return False
    return who.player or bool(autoplay.places_left(fight, lambda it: not it.player))


def auto(draft: Draft, command: Command) -> None:
    if not draft.fight.is_contested():
        standing = join_words(draft.fight.teams_standing()) or "nobody"
        raise Refusal(f"There is no fight to play: only {standing} can act. Add an enemy.")
    until = match_name(command.text("until") or "end", autoplay.STOPPING_POINTS, "stopping point")
    first = max(1, draft.fight.round)
    sides = parse_sides(draft.fight, command.text("sides"))
    chosen = chosen_tactics(draft.fight, command)
    battle, only_some = command.has(BATTLE), not plays_everyone(command)
    npcs = battle or command.has(NPCS)

    def plays(who: Combatant) -> bool:
        is_later = draft.fight.round > first and not battle
        if npcs and (who.player or (is_later and _no_player_can_act(draft.fight))):
            return False
        return not sides or who.side in sides

    if battle and (command.has("rounds") or until != "end"):
        raise Refusal("`battle` plays one whole round. Leave `rounds` and `until` out.")
    if command.rolls and not only_some:
        raise Refusal("The tracker makes every roll, unless `npcs` or `sides=` says whom it plays.")
    if not draft.fight.round:
        turns.begin_round(draft)
    elif battle and keeps_turn_in_battle(draft.fight):
        pass
    elif npcs and autoplay.is_turn_of_another(draft.fight, plays):
        turns.end_turn(draft)
        if not (turns.pass_within_round(draft) or turns.pass_to_holder(draft, _is_player)):
            turns.begin_round(draft)
    has_turns_ahead = battle and autoplay.places_left(draft.fight, plays)
    if only_some and autoplay.is_turn_of_another(draft.fight, plays) and not has_turns_ahead:
        name = draft[draft.fight.turn].name
        if battle:
            draft.note(f"Everyone else has acted in this round. It is {name}'s turn.")
        else:
            draft.note(f"It is {name}'s turn, so the tracker played nobody.")
        return
    tally, log_start, last, played = AttackTally(draft), len(draft.log), 0, dict[int, None]()
    struck: dict[int, int] = {}  # by target id, the length of the log at the last attack on them

    def strike(plan: Attack, times: int) -> Blow:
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
        tally.add(plan.aim, blow := attacks.strike_with_consequences(draft, plan, times))
        return blow

    draft.force = False  # the GM may force `auto` itself, but the tracker plays by the rules
    policy = Policy(draft.fight, chosen, draft.dice.check_cancelled)
    player, this_round = autoplay.AutoPlayer(draft, policy, strike, until), draft.fight.round
    ending = player.play(command.number("rounds", battle), plays=plays if only_some else None)
    if battle and not ending and draft.fight.round == this_round and draft.fight.is_contested():
        ending = player.play_ahead(plays)
    logged, draft.log[log_start:] = draft.log[log_start:], []
    if battle:
        tally.log_totals(f"The battle, round {this_round}")
    elif 0 < len(played) <= MAX_ATTACKERS_NAMED:
        named: list[LogPart] = [part for who in played for part in (", ", Source(draft[who]))]
        tally.log_totals(*named[1:], " attacked")
    else:
        what = "the other turns" if npcs else with_count(max(last, first) - first + 1, "round")
        what = join_words(sides) or what
        tally.log_totals(f"The tracker played {what}")
    targets = tally.targets()
    if battle:  # a short account leaves out the misses, but says which heroes came through
        spared = [draft[ids[0]] for ids in targets if tally.is_unharmed(ids)]
        targets = [ids for ids in targets if not tally.is_unharmed(ids)]
        if heroes := [who for who in spared if who.player]:
            draft.say(*name_several(heroes, len(heroes)), " took no damage.")
    _log_summary(draft, tally, targets, logged, {who: at - log_start for who, at in struck.items()})
    if ending:
        draft.note(ending, tone="warning")


def _log_summary(
    draft: Draft,
    tally: AttackTally,
    targets: Sequence[list[int]],
    logged: Sequence[Entry],
    struck: Mapping[int, int],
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
    lines = [(at, True, list[int]()) for at in (*notable[-MAX_OTHER_LINES:], *rounds)]
    last_struck = {who: nth for nth, who in enumerate(struck)}
    targets = sorted(targets, key=lambda ids: max(last_struck[who] for who in ids))
    lines += [(max(struck[who] for who in ids), False, ids) for ids in targets]
    for at, _, ids in sorted(lines, key=lambda line: line[:2]):
        if ids:
            tally.log_targets(ids)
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
            Param(BATTLE, Kind.FLAG, "all their turns in this round, at once"),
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
