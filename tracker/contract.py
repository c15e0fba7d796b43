"""The checks that `tracker contract FILE` runs on a game.

It prints each function's name. A check fails by raising a `Refusal`.
"""

import json
import math
from collections.abc import Iterator, Mapping
from functools import partial, update_wrapper
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from attrs import astuple, evolve, fields, has

from tracker.commands import attacks
from tracker.engine import runner
from tracker.engine.play import CommandProcessor
from tracker.forecast import simulation
from tracker.model import limits
from tracker.model.command import Command
from tracker.model.dice.pool import Pool
from tracker.model.dice.rolls import RehearsalRoller, Roller
from tracker.model.draft import Draft
from tracker.model.events import apply
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.refusal import Refusal
from tracker.model.verb import Mode
from tracker.projection.fight import Projection
from tracker.rules import odds, to_keys
from tracker.rules.from_keys import all_keys
from tracker.storage import encounter, fight_loading
from tracker.storage.save_reader import LoadedFight
from tracker.storage.session import Session
from tracker.systems.hotkeys import assign_keys
from tracker.views.gm import roster
from tracker.views.gm import status as gm_status
from tracker.views.players import markdown, status

TRIALS = 400
# For each mode, the keys that its screen has besides those of verbs, each with its action's id.
ScreenKeys = Mapping[Mode, Mapping[str, str]]


def _first_attack(fight: Fight) -> Command:
    attacker = next(who for who in fight if who.fighting and fight.enemies(who))
    target = fight.enemies(attacker)[0]
    return Command("attack", {"attacker": (attacker.id,), "target": (target.id,)})


def _play_short_fight(start: LoadedFight, path: Path | None = None) -> Session:
    """Play a few commands of the common kinds, saving them to `path` if there is one."""
    saved = LoadedFight(History(start.history.opening, 1), is_new=True)
    fight = saved.history.fight
    session = Session.begin(saved, path) if path else Session(saved, None)
    attack = _first_attack(fight)
    target = f"/{fight[attack.who('target')].tag}"
    lines = f"condition {target} prone", f"duplicate {target}", "auto rounds=1", "rest", "day"
    with session:
        session.do(Command("start"))
        session.do(attack)
        for line in lines:
            session.do(session.play.parse(f"force {line}"))
    return session


def keys_name_fields_and_read_back(start: LoadedFight) -> None:
    fight = start.history.fight
    known = {each.name for each in fields(fight.system.combatant)}
    for key in all_keys(fight):
        if key.attribute and key.attribute not in known:
            raise Refusal(f"the key `{key.name}` sets no field of the combatant")
    written = encounter.write(fight, [to_keys.as_table(fight, who, present=True) for who in fight])
    for who, again in zip(fight, encounter.read(written.encode(), 0).fight, strict=True):
        same = evolve(who, hp_dice="", count_dice="", copies=0) == again
        if who.rolled_keys:  # a file stores the value, but not that it was rolled
            same = to_keys.as_table(fight, who, True) == to_keys.as_table(fight, again, True)
        if not same:
            raise Refusal(f"{who.name} is different once written and read")


def fields_hold_only_plain_pools(start: LoadedFight) -> None:
    """A save writes a pool as a sum such as 2d6+1, which would lose a subclass's own rules."""
    for who in (*start.history.fight, *_play_short_fight(start).fight):
        for field in fields(type(who)):
            if kind := next(_pool_subclasses_in(getattr(who, field.name)), ""):
                raise Refusal(
                    f"the field `{field.name}` holds a {kind}, which is saved as a plain sum: "
                    "keep a plain `Pool` there, and make the subclass when you roll"
                )


def _pool_subclasses_in(value: Any) -> Iterator[str]:
    if isinstance(value, Pool) and type(value) is not Pool:
        yield type(value).__name__
    elif isinstance(value, tuple) or has(type(value)):
        for part in value if isinstance(value, tuple) else astuple(value, recurse=False):
            yield from _pool_subclasses_in(part)


def no_verb_has_a_key_that_is_taken(start: LoadedFight, screen_keys: ScreenKeys) -> None:
    verbs = CommandProcessor(start.history).verbs.values()
    by_mode = (assign_keys(verbs, mode, screen_keys.get(mode, {}))[1] for mode in Mode)
    if clashes := [message for found in by_mode for message in found.values()]:
        raise Refusal("; ".join(clashes))


def aiming_changes_nothing_and_every_call_has_an_option(start: LoadedFight) -> None:
    fight = start.history.fight
    command, draft = _first_attack(fight), Draft(fight, RehearsalRoller())
    attacker, target = fight[command.who("attacker")], fight[command.who("target")]
    plan = attacks.aim(draft, attacker, target, command, 3)
    if draft.fight != fight or draft.log:
        raise Refusal("`aim` changed the draft")
    for call in plan.calls:
        if not runner.verb_of(fight, command).accepts_roll(call):
            raise Refusal(f"`attack_options` has no roll `{call.key}`")
        if call.index != 3:
            raise Refusal(f"the call `{call.key}` does not have `aim.index`")


def damage_takes_down_and_healing_stops_at_the_most(start: LoadedFight) -> None:
    fight = start.history.fight
    system, draft = fight.system, Draft(fight, RehearsalRoller(), Command(force=True))
    for who in (who for who in fight if who.fighting):
        if system.hurt(fight.rules, who, 0) != who:
            raise Refusal(f"no damage changes {who.name}")
        if system.hurt(fight.rules, who, limits.NUMBER).members_up >= who.members_up:
            raise Refusal(f"no damage takes {who.name} down")
        if system.heal(draft, who, limits.NUMBER).life > (who.count or who.max_hp):
            raise Refusal(f"{who.name} heals past the most")


def the_odds_are_those_of_the_dice(start: LoadedFight) -> None:
    fight = start.history.fight
    command, random = _first_attack(fight), Random(1)
    [plan] = runner.opening_attacks(fight, command)
    exact = odds.attack_odds(plan)
    if not math.isclose(sum(exact.damage.values()), 1, abs_tol=1e-6):
        raise Refusal("the chances do not add up to 1")
    blows = [attacks.strike(Draft(fight, Roller(random)), plan) for _ in range(TRIALS)]
    variance = sum(chance * (it - exact.mean_damage) ** 2 for it, chance in exact.damage.items())
    mean = sum(blow.damage for blow in blows) / TRIALS
    hit = sum(blow.hit for blow in blows) / TRIALS
    if not math.isclose(hit, exact.hit, abs_tol=2 / math.sqrt(TRIALS)):
        raise Refusal(f"{hit:.0%} hit, not {exact.hit:.0%}")
    if not math.isclose(mean, exact.mean_damage, abs_tol=4 * math.sqrt(variance / TRIALS) + 1e-6):
        raise Refusal(f"the mean damage is {mean:.1f}, not {exact.mean_damage:.1f}")


def a_save_opens_as_it_was_left(start: LoadedFight) -> None:
    with TemporaryDirectory() as folder:
        session = _play_short_fight(start, path := Path(folder, "save.toml"))
        reopened = fight_loading.load(path).history
    if reopened.fight != session.fight:
        raise Refusal("the fight is different after a save")
    if reopened.events != session.history.events:
        raise Refusal("the history is different after a save")


def the_same_dice_give_the_same_fight(start: LoadedFight) -> None:
    one, other = _play_short_fight(start), _play_short_fight(start)
    if one.fight != other.fight:
        raise Refusal("two fights from one seed differ: roll only with `draft.dice`")
    for line in ("amend 2 weapon=", "undo", "amend 3 text=dazed", "amend 3 text=prone"):
        one.do(one.play.parse(line))
    if one.fight != other.fight:
        raise Refusal("playing the same commands again gives another fight")


def every_view_can_be_drawn(start: LoadedFight) -> None:
    history = _play_short_fight(start).history
    fight = history.fight
    json.dumps([gm_status.as_json(fight), status.as_json(Projection(history).scene().board)])
    for who in fight:
        json.dumps(gm_status.sheet_json(fight, who))
        if not (roster.card(fight, who, 40) and roster.sheet(fight, who, 80)):
            raise Refusal(f"{who.name} has no card")
    if not markdown.fight_log(Projection(history).story()):
        raise Refusal("there is no recap")


def the_forecast_is_that_of_quick_resolve(start: LoadedFight) -> None:
    fight = start.history.fight
    # A game that sets `tables_hold` is checked more closely, since its forecast takes a short cut.
    played, margin = (TRIALS, 0.1) if fight.system.tables_hold else (60, 0.25)
    *_, found = simulation.run(fight, 4 * played, 1)
    ends = [apply(fight, runner.perform(fight, Command("auto"), Random(n))) for n in range(played)]
    for side in found.sides:
        won = sum(end.teams_standing() == [side] for end in ends) / played
        forecast = found.share(found.results.wins[side])
        if abs(won - forecast) >= margin:
            raise Refusal(f"{side} win {won:.0%}, and the forecast says {forecast:.0%}")


CHECKS = (
    fields_hold_only_plain_pools,
    keys_name_fields_and_read_back,
    aiming_changes_nothing_and_every_call_has_an_option,
    damage_takes_down_and_healing_stops_at_the_most,
    the_odds_are_those_of_the_dice,
    a_save_opens_as_it_was_left,
    the_same_dice_give_the_same_fight,
    every_view_can_be_drawn,
    the_forecast_is_that_of_quick_resolve,
)


def run(start: LoadedFight, screen_keys: ScreenKeys | None = None) -> Iterator[tuple[str, str]]:
    """Run every check. Yield its name in words, and why it failed or "" if it passed."""
    if not start.is_new or not start.history.fight.is_contested():
        raise Refusal("The contract is tried on an encounter with two sides. Name such a file.")
    key_check = partial(no_verb_has_a_key_that_is_taken, screen_keys=screen_keys or {})
    for check in (*CHECKS, update_wrapper(key_check, key_check.func)):
        failure = ""
        try:
            check(start)
        except Refusal as error:
            failure = str(error)
        except Exception as error:
            failure = repr(error)
        yield check.__name__.replace("_", " "), failure
