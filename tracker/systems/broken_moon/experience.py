"""The verbs that award experience dice, and spend them on improvements."""

from collections.abc import Mapping, Sequence
from functools import partial

from attrs import evolve

from tracker.api import (
    Combatant,
    Command,
    Kind,
    Param,
    Refusal,
    Status,
    Verb,
    keys,
    limits,
    params,
    steps,
    verbs,
)
from tracker.api.text import match_name, with_count

from . import creation, traits, wounds
from .character import MIN_MAGIC, Character, Draft, Trait

DAYS_PER_MONTH = 30
MAGIC = "magic"  # what the GM types to improve the magic pool, and its row in the table of costs


def award(draft: Draft, ids: Sequence[int], dice: int) -> None:
    gain = with_count(dice, "experience die", "experience dice")
    for each in ids:
        total = min(limits.NUMBER, draft[each].experience + dice)
        who = draft.put(evolve(draft[each], experience=total))
        steps.announce(draft, who, f" gained {gain}, for {total} in all.")


def learn(draft: Draft, command: Command) -> None:
    who, name = _named_character(draft, command), command.text("trait")
    if who.trait(name):
        raise Refusal(f"{who.name} has {name} already. Raise it with `improve`.", verb="improve")
    kind, category = command.text("kind"), command.text("category")
    trait = creation.make_trait(draft, name, kind, category, "good", by_the_book=who.player)
    trait = traits.assign_kinds(draft.rules, (*who.traits, trait), who.attack)[-1]
    cost = draft.rules.improvements["new"]
    _gain_trait(draft, _spend_experience(draft, who, cost, name), trait, cost)


def improve(draft: Draft, command: Command) -> None:
    who, costs = _named_character(draft, command), draft.rules.improvements
    names = [each.name for each in who.traits]
    if not who.trait(MAGIC):
        names.append(MAGIC)
    if not (trait := who.trait(match_name(command.text("trait"), names, f"trait of {who.name}"))):
        who = _with_more_magic(_spend_experience(draft, who, costs[MAGIC], "A point of magic"), 1)
        draft.put(evolve(who, magic_rolled=False))
        words = f"'s magic pool is now {who.max_magic}, for {costs[MAGIC]} experience dice."
        steps.announce(draft, who, words)
        return
    raised = evolve(trait, dice=keys.number(1, limits.DICE)(trait.dice + 1))
    if raised.dice > (most := max(_costs_by_dice(costs))):
        draft.forbid(f"The table of improvements stops at {most} dice.", "Add a row in [rules]")
    cost = _cost_of_next_die(costs, trait)
    _gain_trait(
        draft, _spend_experience(draft, who, cost, f"{trait.name} {raised.dice}"), raised, cost
    )


def _named_character(draft: Draft, command: Command) -> Character:
    who = draft[command.who("name")]
    if who.count:
        refusal = f"{who.name} is a group. Use `promote` to name one of them first."
        raise Refusal(refusal, verb="promote")
    return who


def _costs_by_dice(costs: Mapping[str, int]) -> dict[int, int]:
    return {int(dice): cost for dice, cost in costs.items() if dice.isdecimal()}


def _cost_of_next_die(costs: Mapping[str, int], trait: Trait) -> int:
    """Return the cost from the table's nearest row. The central trait costs double."""
    by_dice = _costs_by_dice(costs)
    nearest = min(by_dice, key=lambda dice: abs(dice - trait.dice - 1))
    return by_dice[nearest] * (2 if trait.central else 1)


def _spend_experience(draft: Draft, who: Character, cost: int, what: str) -> Character:
    if cost > who.experience:
        refusal = f"{what} costs {cost} experience dice, and {who.name} has {who.experience}."
        draft.forbid(refusal, "Award more")
    left = max(0, who.experience - cost)
    # Dice that were used in this game session are the first to be spent.
    return evolve(who, experience=left, experience_used=max(0, who.experience_used - cost))


def _with_more_magic(who: Character, points: int) -> Character:
    return evolve(who, magic=who.magic + points, max_magic=who.max_magic + points)


def _gain_trait(draft: Draft, who: Character, trait: Trait, cost: int) -> None:
    """Give the character a new or raised trait, and the hit points and magic that it brings."""
    old = who.trait(trait.name)
    known = [trait if each is old else each for each in who.traits] if old else [*who.traits, trait]
    calls, dice_gained = [], 1 if old else trait.dice
    if creation.vital_trait(who) is old and old:
        calls.append(creation.hit_points_call(dice_gained, who))
    if trait.kind == "magic" and old is next(iter(who.best_traits("magic")), None):
        calls.append(creation.magic_pool_call(dice_gained, who))
    announce = partial(steps.announce, draft, who)
    announce(f"'s {trait.name} is now {trait.dice} dice, for {cost} experience dice.")
    months = draft.rules.training.get(str(trait.dice), 0) if old else 0
    months *= 2 if trait.central else 1
    if months:
        announce(f" trains for {with_count(months, 'month')} full-time, or twice that part-time.")
    draft.dice.announce(*calls)
    who = traits.update_resistance(draft.rules, who, evolve(who, traits=tuple(known)))
    for call in calls:
        more, working = creation.roll_and_raise_to_minimum(draft, call, 0 if old else MIN_MAGIC)
        if call.key == MAGIC:
            who = _with_more_magic(who, more)
        else:
            who = evolve(who, hp=who.hp + more, max_hp=who.max_hp + more, hp_dice="")
        announce(f" gained {more} {call.label}.", working)
    draft.put(who if who.status is Status.OUT_OF_GAME else wounds.settle(who))
    if months and draft.command.has("train"):
        draft.say(f"{with_count(months, 'month')} passed.", tone="note")
        steps.pass_days(draft, months * DAYS_PER_MONTH)


def _improvable(form: params.FormState) -> list[str]:
    """List what can be improved, cheapest first so that the form seldom opens on a refusal."""
    if not (who := form.who("name")):
        return []
    cost = partial(_cost_of_next_die, form.fight.rules.improvements)
    names = [trait.name for trait in sorted(who.traits, key=cost)]
    return [*names, MAGIC] if who.max_magic else names


def _is_character(who: Combatant) -> bool:
    return not who.count and not who.object


_WHO = params.combatant(among=_is_character)
_DICE = Param("dice", Kind.AMOUNT, "to each; empty: 1", low=1, high=1_000)
_TRAIN = Param("train", Kind.FLAG, "let the training time pass now", hotkeys="t")
_IMPROVED_TRAIT = params.choice("trait", Kind.TEXT, _improvable)
_NEW_TRAIT = (
    params.text("its name", "trait"),
    creation.kind_param("kind"),
    creation.category_param("category"),
)

VERBS = (
    verbs.award("Give experience dice", award, _DICE, _is_character),
    Verb(
        "improve",
        "Spend experience",
        "Raise a trait or the magic pool",
        improve,
        (_WHO, _IMPROVED_TRAIT, _TRAIN, creation.HP_ROLL, creation.MAGIC_ROLL),
        campaign_key="I",
        chronicled=True,
    ),
    Verb(
        "learn",
        "Learn a new trait",
        "Spend experience on a new trait, at good",
        learn,
        (_WHO, *_NEW_TRAIT, creation.MAGIC_ROLL),
        chronicled=True,
    ),
)
