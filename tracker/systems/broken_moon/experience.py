"""Experience: awarding it, and spending it on improvements."""

from collections.abc import Mapping
from functools import partial

from attrs import evolve

from tracker.commands import params, recovery
from tracker.model import keys, limits
from tracker.model.combatant import Status
from tracker.model.command import Command
from tracker.model.dice.pool import Pool
from tracker.model.dice.rolls import Call
from tracker.model.refusal import Refusal, pick
from tracker.model.text import counted
from tracker.model.verb import Asking, Kind, Mode, Param, Verb
from tracker.systems.broken_moon import traits, wounds
from tracker.systems.broken_moon.character import (
    HP_DICE_A_DIE,
    LEAST_MAGIC,
    MAGIC_DICE_A_DIE,
    Character,
    Scene,
    Trait,
)
from tracker.systems.broken_moon.creation import (
    POOL,
    ROLLS,
    category_param,
    kind_param,
    make_trait,
    roll_at_least,
    vital_trait,
)

DAYS_A_MONTH = 30


def _tell(draft: Scene, who: Character, words: str, working: str = "") -> None:
    if who.player:
        draft.say(who, words, working=working, tone="note")
    else:
        draft.note(who.name + words, working, tone="note")


def award(draft: Scene, command: Command) -> None:
    named = [draft[who] for who in command.those("name")]
    those = named or [who for who in draft.fight if who.player and not who.away]
    if not those:
        raise Refusal("There is no player's character here. Name who gets the dice.")
    dice = command.number("dice", 1)
    for each in those:
        who = draft[each.id]  # someone can be named twice
        who = draft.put(evolve(who, experience=min(limits.NUMBER, who.experience + dice)))
        gain = counted(dice, "experience die", "experience dice")
        _tell(draft, who, f" gained {gain}, for {who.experience} in all.")


def _student(draft: Scene, command: Command) -> Character:
    who = draft[command.who("name")]
    if who.count:
        raise Refusal(
            f"{who.name} is a group. Use `promote` to name one of them first.", verb="promote"
        )
    return who


def learn(draft: Scene, command: Command) -> None:
    who, name = _student(draft, command), command.text("trait")
    cost = draft.rules.improvements["new"]
    if who.trait(name):
        raise Refusal(f"{who.name} has {name} already. Raise it with `improve`.", verb="improve")
    trait = make_trait(
        draft, name, command.text("kind"), command.text("category"), "good", who.player
    )
    trait = traits.with_kinds(draft.rules, (*who.traits, trait), who.attack)[-1]
    _gain(draft, _pay(draft, who, cost, name), trait, trait.dice, cost)


def improve(draft: Scene, command: Command) -> None:
    who, costs = _student(draft, command), draft.rules.improvements
    names = [each.name for each in who.traits]
    if not who.trait(POOL):
        names.append(POOL)
    if not (known := who.trait(pick(command.text("trait"), names, f"trait of {who.name}"))):
        who = _pay(draft, who, costs[POOL], "A point of magic")
        who = draft.put(
            evolve(who, magic=who.magic + 1, max_magic=who.max_magic + 1, magic_rolled=False)
        )
        _tell(
            draft, who, f"'s magic pool is now {who.max_magic}, for {costs[POOL]} experience dice."
        )
        return
    raised = evolve(known, dice=keys.number(1, limits.DICE)(known.dice + 1))
    if raised.dice > (most := max(_steps(costs))):
        draft.forbid(f"The table of improvements stops at {most} dice.", "Add a row in [rules]")
    cost = _price(costs, known)
    _gain(draft, _pay(draft, who, cost, f"{known.name} {raised.dice}"), raised, 1, cost)


def _steps(costs: Mapping[str, int]) -> dict[int, int]:
    return {int(step): cost for step, cost in costs.items() if step.isdecimal()}


def _price(costs: Mapping[str, int], trait: Trait) -> int:
    """Of one more die."""
    steps = _steps(costs)
    nearest = min(steps, key=lambda step: abs(step - trait.dice - 1))
    return steps[nearest] * (2 if trait.central else 1)


def _pay(draft: Scene, who: Character, cost: int, what: str) -> Character:
    if cost > who.experience:
        draft.forbid(
            f"{what} costs {cost} experience dice, and {who.name} has {who.experience}.",
            "Award more",
        )
    left = max(0, who.experience - cost)
    # Dice that were used in this session are the first to be spent.
    return evolve(who, experience=left, experience_used=max(0, who.experience_used - cost))


def _gain(draft: Scene, who: Character, trait: Trait, dice: int, cost: int) -> None:
    old, vital = who.trait(trait.name), vital_trait(who)
    if old:
        known = tuple(trait if each is old else each for each in who.traits)
    else:
        known = (*who.traits, trait)
    calls = []
    if old and old is vital:
        calls.append(Call("hp", who, Pool.of(HP_DICE_A_DIE), "hit points"))
    if trait.kind == "magic" and old is next(iter(who.best("magic")), None):
        calls.append(Call(POOL, who, Pool.of(MAGIC_DICE_A_DIE * dice), "magic pool"))
    _tell(draft, who, f"'s {trait.name} is now {trait.dice} dice, for {cost} experience dice.")
    months = (
        draft.rules.training.get(str(trait.dice), 0) * (2 if trait.central else 1) if old else 0
    )
    if months:
        _tell(
            draft,
            who,
            f" trains for {counted(months, 'month')} full-time, or twice that part-time.",
        )
    draft.dice.announce(*calls)
    who = traits.keeping_resistance(draft.rules, who, evolve(who, traits=known))
    for call in calls:
        more, working = roll_at_least(draft, call, 0 if old else LEAST_MAGIC)
        if call.key == POOL:
            who = evolve(who, magic=who.magic + more, max_magic=who.max_magic + more)
        else:
            who = evolve(who, hp=who.hp + more, max_hp=who.max_hp + more, hp_dice="")
        _tell(draft, who, f" gained {more} {call.label}.", working)
    draft.put(who if who.status is Status.OUT_OF_GAME else wounds.settle(who))
    if months and draft.command.has("train"):
        draft.say(f"{counted(months, 'month')} passed.", tone="note")
        recovery.recover(draft, months * DAYS_A_MONTH)


def _improvable(asking: Asking) -> list[str]:
    """The cheapest trait comes first, so that the form is least likely to open on a refusal."""
    if not (who := asking.who("name")):
        return []
    price = partial(_price, asking.fight.rules.improvements)
    names = [trait.name for trait in sorted(who.traits, key=price)]
    return [*names, POOL] if who.max_magic else names


_WHO = params.someone(among=lambda who: not who.count and not who.object)

VERBS = (
    Verb(
        "award",
        "Award experience",
        "Give experience dice",
        award,
        (
            evolve(
                params.several(_WHO),
                required=False,
                offer=lambda asking: tuple(
                    who.name for who in asking.fight if who.player and not who.away
                ),
            ),
            Param("dice", Kind.AMOUNT, "to each; empty: 1", low=1, high=1_000),
        ),
        campaign_key="A",
        short_title="Award",
        footer={Mode.CAMPAIGN: 3},
        chronicled=True,
    ),
    Verb(
        "improve",
        "Spend experience",
        "Raise a trait or the magic pool",
        improve,
        (
            _WHO,
            Param(
                "trait",
                Kind.TEXT,
                positional=True,
                required=True,
                choices=_improvable,
                offer=lambda asking: next(iter(_improvable(asking)), ""),
            ),
            Param("train", Kind.FLAG, "let the training time pass now", hotkeys="t"),
            *ROLLS,
        ),
        campaign_key="I",
        chronicled=True,
    ),
    Verb(
        "learn",
        "Learn a new trait",
        "Spend experience on a new trait, at good",
        learn,
        (
            _WHO,
            params.text("its name", "trait"),
            kind_param("kind"),
            category_param("category"),
            ROLLS[1],
        ),
        chronicled=True,
    ),
)
