"""Adding and ending conditions, and what they do on each turn and after damage."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from attrs import evolve

from tracker.model.armies import by_series
from tracker.model.combatant import NO_DICE, NOBODY, Combatant, Condition, Status
from tracker.model.command import KEPT_BACK
from tracker.model.dice.pool import Pool
from tracker.model.dice.rolls import Call, RollingCombatant
from tracker.model.draft import Draft, LogPart, Secret, name_several, secret_unless_player
from tracker.model.fight import Fight
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.model.text import fold_name, with_count
from tracker.rules import effect_table, round_clock
from tracker.rules.direct_damage import apply_damage, describe_health_change, tone_of

MAX_CONDITIONS = 200
EFFECT_ROLL = "effect_roll"


def split_secret(text: str) -> tuple[str, bool]:
    """Return a condition's words without a closing "(secret)", and whether they had one.

    The brackets can be left out, since to miss the word would show the condition to the players.
    """
    match = re.fullmatch(r"(?is)(.*\S)\s*\(\s*secret\s*\)\s*", text)
    if not match and not re.search(r"(?i)\b(?:a|the|his|her|their|our)\s+secret\s*$", text):
        match = re.fullmatch(r"(?is)(.*?[^\s,])[\s,]+(?:in )?secret(?:ly)?\s*", text)
    return (match[1], True) if match else (text, False)


def weapon_in_hand(fight: Fight, who: Combatant) -> str:
    """Return the weapon that they used last, or their first usable one."""
    usable = usable_weapons(fight, who)
    return who.last_weapon if who.last_weapon in usable else next(iter(usable), "")


def usable_weapons(fight: Fight, who: Combatant) -> Sequence[str]:
    weapons = fight.system.weapons(who)
    if not who.conditions:
        return weapons
    return [each for each in weapons if all(it.disarms != each for it in who.conditions)]


def _in_brackets(fight: Fight, condition: Condition) -> str:
    """Return what a condition does and how long it lasts, such as " (1d6 damage, 2 turns)"."""
    found = [f"{condition.dice:+} on rolls"] if condition.dice else []
    for pool, word in ((condition.damage, "damage"), (condition.heal, "healed")):
        if pool.highest:
            found.append(f"{pool} {word}")
    marks = {
        f"cover {condition.cover}": condition.cover,
        "cannot act": condition.skip,
        f"no {condition.disarms}": condition.disarms,
        f"fights for {condition.side}": condition.side,
        "until hurt": condition.wakes,
        time_left(fight, condition): condition.is_timed,
        "secret": condition.secret,
    }
    found += [words for words, applies in marks.items() if applies]
    if source := fight.present_or_departed(condition.source):
        found.append(f"{'held by' if condition.holds else 'from'} {source.name}")
    return f" ({', '.join(found)})" if found else ""


def time_left(fight: Fight, condition: Condition) -> str:
    if condition.turns:
        # In a game with phases, "turn" means the whole round, so the log says "action" instead.
        return with_count(condition.turns, "turn" if fight.shown_phase is None else "action")
    if condition.ends_round:
        return with_count(round_clock.rounds_left(fight, condition), "round")
    return ""


def from_options(fight: Fight, text: str, options: Table) -> Condition:
    """Return a condition with those of its options that do not depend on who has it."""
    return evolve(
        round_clock.timed_condition(fight, text, options.get("rounds", 0)),
        dice=options.get("bonus", 0) - options.get("penalty", 0),
        turns=options.get("turns", 0),
        damage=options.get("damage", NO_DICE),
        heal=options.get("heal", NO_DICE),
        skip=bool(options.get("skip")),
        holds=bool(options.get("holds")),
        wakes=bool(options.get("wakes")),
        cover=options.get("cover", 0),
    )


def add_condition(
    draft: Draft, who: Combatant, text: str, options: Table, source: int = NOBODY
) -> None:
    """Give a combatant a condition. `options` has the keys of a row in the table of effects."""
    fight, side = draft.fight, options.get("side", "")
    text, is_secret = split_secret(text)
    options = options | {"secret": True} if is_secret else options
    if side == effect_table.SOURCES_SIDE:
        teams, combatants = fight.teams, (*([fight[source]] if source else []), *fight)
        others = (each.side for each in combatants if not teams.together(each.side, who.side))
        side = next(filter(teams.team_of, others), who.side)
    disarms = weapon_in_hand(fight, who) if options.get("disarm") else ""
    new = evolve(from_options(fight, text, options), disarms=disarms, side=side, source=source)
    # Disarming always stacks, or losing a second weapon would give the first one back.
    stacks = options.get("stack") or new.disarms
    old = [
        each for each in who.conditions if fold_name(each.text) == fold_name(text) and not stacks
    ]
    new = evolve(new, secret=bool(options.get("secret", any(each.secret for each in old))))
    others_kept = [each for each in who.conditions if each not in old]
    if len(others_kept) >= MAX_CONDITIONS:
        raise Refusal(f"{who.name} is at the limit of {MAX_CONDITIONS} conditions. Clear one.")
    draft.put(who.with_conditions([*others_kept, new]))
    words: list[LogPart] = [who, who.described_as(text), Secret(_in_brackets(fight, new)), "."]
    words += (Secret(f" That replaces {each.text}{_in_brackets(fight, each)}.") for each in old)
    draft.say(*words, loud="" if new.secret else text, secret=new.secret)


def end_conditions(draft: Draft, who: int, has_ended: Callable[[Condition], object]) -> None:
    """End each of a combatant's conditions for which `has_ended` is true, and log it."""
    bearer = draft[who]
    if ended := list(filter(has_ended, bearer.conditions)):
        draft.put(bearer.with_conditions(each for each in bearer.conditions if not has_ended(each)))
        for each in ended:
            draft.say(bearer, bearer.described_as(f"no longer {each.text}."), secret=each.secret)


def with_turn_begun(who: Combatant) -> Combatant:
    begun = tuple(evolve(it, running=True) if it.turns else it for it in who.conditions)
    return evolve(who, conditions=begun)


def turn_begins(draft: Draft, who: Combatant) -> None:
    """Start the conditions that count turns, and apply their damage and healing."""
    if not who.conditions:
        return
    for condition in draft.put(with_turn_begun(who)).conditions:
        _take_condition_damage(draft, draft[who.id], condition)
        _take_condition_healing(draft, draft[who.id], condition)


def _take_condition_damage(draft: Draft, who: Combatant, condition: Condition) -> None:
    if not (who.fighting and condition.damage.highest):
        return
    amount = _roll(draft, who, condition, condition.damage)
    after, _ = apply_damage(draft, who, amount, members=who.standing)
    words = " took ", secret_unless_player(who, f"{amount} "), f"damage, {condition.text}."
    change = describe_health_change(who, after)
    draft.say(who, *words, *change, tone=tone_of(who, after), secret=condition.secret)
    if condition.secret and who.members_up and not after.members_up:
        # The players see a fall even when its cause is secret.
        draft.say(after, f"{after.status_phrase}.", tone="fall")
    after_damage(draft, who)


def _take_condition_healing(draft: Draft, who: Combatant, condition: Condition) -> None:
    if not (who.fighting and condition.heal.highest and who.life < (who.count or who.max_hp)):
        return
    after = draft.put(draft.system.heal(draft, who, _roll(draft, who, condition, condition.heal)))
    gain = secret_unless_player(who, f" {after.life - who.life}")
    words = " healed", gain, f", {condition.text}.", *describe_health_change(who, after)
    draft.say(who, *words, tone="heal", secret=condition.secret)


def loses_turn(draft: Draft, who: Combatant) -> bool:
    """Return whether a condition makes the combatant lose this turn, and log it if so."""
    if cause := next((each for each in who.conditions if each.skip), None):
        draft.say(who, f" lost the turn, {cause.text}.", tone="warning", secret=cause.secret)
    return bool(cause)


def _secret_conditions(fight: Fight, roller: RollingCombatant | None) -> list[Condition]:
    who = fight.combatants.get(roller.id) if roller else None
    return [it for it in who.conditions if it.secret] if who else []


def shows_a_secret(fight: Fight, call: Call) -> bool:
    """Whether asking a player for this roll could give a secret condition away."""
    own, opponents = _secret_conditions(fight, call.by), _secret_conditions(fight, call.against)
    is_its_effect = call.key == EFFECT_ROLL and any(it.text == call.label for it in own)
    return is_its_effect or any(it.dice for it in own) or any(it.cover for it in opponents)


def _roll(draft: Draft, who: Combatant, condition: Condition, pool: Pool) -> int:
    index = draft.dice.next_index(EFFECT_ROLL) if pool.dice else -1
    return draft.amount(Call(EFFECT_ROLL, who, pool, condition.text, index))


def turn_ends(draft: Draft, who: Combatant) -> None:
    """Count down the conditions that count turns, and end those that run out."""
    if not any(each.running for each in who.conditions):
        return
    end_conditions(draft, who.id, lambda each: each.running and each.turns == 1)
    counted_down = (
        evolve(it, turns=it.turns - 1, running=False) if it.running else it
        for it in draft[who.id].conditions
    )
    draft.put(evolve(draft[who.id], conditions=tuple(counted_down)))


def describe_all(fight: Fight, who: Combatant) -> str:
    """Return all of a combatant's conditions on one line, to remind the GM as the turn begins."""
    return " · ".join(each.text + _in_brackets(fight, each) for each in who.conditions)


def let_rounds_pass(draft: Draft, rounds: int, only: Sequence[Combatant] | None = None) -> None:
    """Shorten timed conditions by this many rounds, and end those that run out."""

    def has_ended(each: Condition) -> bool:
        by_rounds = each.ends_round and round_clock.rounds_left(draft.fight, each) <= rounds
        return bool(by_rounds or 0 < each.turns <= rounds)

    def shortened(each: Condition) -> Condition:
        return evolve(
            each, ends_round=max(0, each.ends_round - rounds), turns=max(0, each.turns - rounds)
        )

    for who in [each.id for each in only or draft.fight if each.conditions]:
        end_conditions(draft, who, has_ended)
        if rounds:
            draft.put(evolve(draft[who], conditions=tuple(map(shortened, draft[who].conditions))))


def after_damage(draft: Draft, before: Combatant) -> None:
    """Apply the consequences of damage: waking up, fleeing, and the end of holds and cover."""
    who = draft[before.id]
    if who.conditions and who.taken > before.taken:
        end_conditions(draft, who.id, lambda each: each.wakes)
        who = draft[who.id]
    if who.fighting and before.life > who.life <= who.breaks_at:
        if who.id in draft.command.those(KEPT_BACK):
            draft.put(evolve(who, breaks_at=0))
        else:
            who = draft.put(evolve(who, status=Status.FLED))
            draft.say(who, " broke, and fled.", tone="fall")
    if before.members_up and not who.members_up:
        end_conditions_of_the_fallen(draft)


def end_conditions_of_the_fallen(draft: Draft) -> None:
    """End every hold whose holder can no longer fight, and all cover whose wall is down."""

    def source_is_gone(each: Condition) -> bool:
        source = draft.fight.combatants.get(each.source)
        stands = source and (source.fighting if each.holds else source.members_up)
        return each.ends_with_source and not stands

    bearers = defaultdict[tuple[str, bool], list[Combatant]](list)
    with_conditions = [it for it in draft.fight if it.conditions]
    affected = [it for it in with_conditions if any(map(source_is_gone, it.conditions))]
    for who in affected:
        draft.put(who.with_conditions(it for it in who.conditions if not source_is_gone(it)))
        for each in filter(source_is_gone, who.conditions):
            bearers[each.text, each.secret].append(who)
    for (text, secret), everyone in bearers.items():
        for first, *others in by_series(everyone):
            words = f": no longer {text}." if others else first.described_as(f"no longer {text}.")
            draft.say(*name_several([first, *others]), words, secret=secret)
