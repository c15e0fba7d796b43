"""The `auto` command (quick-resolve), in which the tracker plays everyone, or only some."""

from attrs import evolve

from tracker.commands import attacks, params
from tracker.commands.auto_report import AutoReport
from tracker.commands.rounds import EFFECT_ROLLS
from tracker.model.combatant import TACTICS, TACTICS_HELP, Combatant
from tracker.model.command import Command
from tracker.model.draft import Draft, LogPart, Source
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal, match_name
from tracker.model.text import join_words, with_count
from tracker.model.verb import ExtraPairs, Kind, Mode, Param, Verb
from tracker.rules import autoplay, tactics, turns
from tracker.rules.system import AnySystem
from tracker.rules.tactics import Policy

AUTO = "auto"
NPCS = "npcs"  # the flag that plays everyone who is not a player
BATTLE = "battle"  # the same, for all their turns in this round at once
MAX_ATTACKERS_NAMED = 4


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
    """If so, no player's turn would ever stop `auto npcs`, so it stops at each new round."""
    return all(who.must_skip_turn for who in fight if who.player and who.fighting)


def keeps_turn_in_battle(fight: Fight) -> bool:
    """Return whether a battle round is played before the turn in progress, and not after it."""
    if not (who := fight.acting) or not who.fighting or not who.actions_left:
        return False
    return who.player or bool(autoplay.places_left(fight, lambda it: not it.player))


def _end_turn_of_another(draft: Draft, plays: autoplay.Plays) -> None:
    """End the turn in progress if the tracker is not to play it, and go on to the next."""
    if not autoplay.is_turn_of_another(draft.fight, plays):
        return
    turns.end_turn(draft)
    if not (turns.pass_within_round(draft) or turns.pass_to_holder(draft, lambda it: it.player)):
        turns.begin_round(draft)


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
    elif npcs and not (battle and keeps_turn_in_battle(draft.fight)):
        _end_turn_of_another(draft, plays)
    has_turns_ahead = battle and autoplay.places_left(draft.fight, plays)
    if only_some and autoplay.is_turn_of_another(draft.fight, plays) and not has_turns_ahead:
        name = draft[draft.fight.turn].name
        if battle:
            draft.note(f"Nobody else can act in this round. It is {name}'s turn.")
        else:
            draft.note(f"It is {name}'s turn, so the tracker played nobody.")
        return
    draft.force = False  # the GM may force `auto` itself, but the tracker plays by the rules
    report, this_round = AutoReport(draft, asks_players=only_some), draft.fight.round
    policy = Policy(draft.fight, chosen, draft.dice.check_cancelled)
    player = autoplay.AutoPlayer(draft, policy, report.strike, until)
    rounds = 1 if battle else command.number("rounds")
    ending = player.play(rounds, plays=plays if only_some else None)
    if battle and not ending and draft.fight.round == this_round and draft.fight.is_contested():
        ending = player.play_ahead(plays)
    if battle:
        report.write(f"The battle, round {this_round}", without_misses=True)
    elif only_some and 0 < len(report.attackers) <= MAX_ATTACKERS_NAMED:
        named: list[LogPart] = [it for who in report.attackers for it in (", ", Source(draft[who]))]
        report.write(*named[1:], " attacked")
    else:
        played = max(report.last_round, first) - first + 1
        what = join_words(sides) or ("the other turns" if npcs else with_count(played, "round"))
        report.write(f"The tracker played {what}")
    if ending:
        draft.note(ending, tone="warning")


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
