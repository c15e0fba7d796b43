"""Making a character by the book, and improving one with experience dice."""

from attrs import evolve

from tracker.core import keys, limits, roster
from tracker.core.dice import Pool
from tracker.core.fight import Status
from tracker.core.keys import Table
from tracker.core.language import Asking, Command, Kind, Param, Verb
from tracker.core.refusal import Refusal, pick
from tracker.core.rolls import Call
from tracker.core.text import counted, listed
from tracker.core.verbs import lineup, params
from tracker.systems.broken_moon import wounds
from tracker.systems.broken_moon.character import Character, Scene, Trait
from tracker.systems.broken_moon.reading import QUALITIES, TRAIT_KINDS

LEAST_HP, LEAST_MAGIC = 14, 7
HP_DICE_A_DIE, MAGIC_DICE_A_DIE = 2, 1
SLOTS = ("central", "second", "third")
POOL = "magic"


def _trait(draft: Scene, name: str, kind: str, category: str, quality: str, bound: bool) -> Trait:
    """`bound` holds it to the book, as a player's character is."""
    the_kind = keys.one_of(TRAIT_KINDS)(kind or "other")
    category = pick(
        category or ("technical" if the_kind == "magic" else "standard"),
        draft.rules.categories,
        "category",
    )
    if bound and the_kind == "combat" and "narrow" in category:
        draft.forbid(f"{name} is narrow, and a narrow trait is never a combat trait.", "Change one")
    if bound and the_kind == "magic" and "technical" not in category:
        draft.forbid(f"{name} is magic, and sorcery is a technical trait.", "Change its category")
    if not (dice := draft.rules.categories[category][quality]):
        raise Refusal(f"A {category} trait cannot be {quality}. Choose another category.")
    return Trait(keys.name(name), dice, the_kind)


def _traits(draft: Scene, command: Command, bound: bool) -> list[Trait]:
    given = [slot for slot in SLOTS if command[slot]]
    if bound and len(given) < len(SLOTS):
        draft.forbid(
            "A player's character has a central trait and two side traits.", "Name all three"
        )
    superior = pick(command["superior"] or "central", SLOTS, "trait slot")
    traits = []
    for slot in given:
        quality = "superior" if slot == superior else "good"
        kind, category = command[f"{slot}_kind"], command[f"{slot}_category"]
        trait = _trait(draft, command[slot], kind, category, quality, bound)
        traits.append(evolve(trait, central=slot == "central", sign=command[f"{slot}_sign"]))
    return traits


def _pool(draft: Scene, call: Call, least: int) -> tuple[int, str]:
    roll = draft.dice.roll(call)
    raised = f", raised to {least}" * (roll.total < least)
    return max(least, roll.total), f"{call.label} {roll}{raised}"


def new(draft: Scene, command: Command) -> None:
    bound = not command["npc"]
    traits = _traits(draft, command, bound)
    flaws = [
        {"name": command[key], "sign": command[f"{key}_sign"]}
        for key in ("flaw", "flaw2")
        if command[key]
    ]
    who = Character(id=0, name=command["name"], traits=tuple(traits))
    vital = _vital(who, command["hp_trait"])
    calls = [Call("hp", None, Pool(HP_DICE_A_DIE * (vital.dice if vital else 2)), "hit points")]
    calls += [
        Call(POOL, None, Pool(MAGIC_DICE_A_DIE * each.dice), "magic pool")
        for each in who.best("magic")[:1]
    ]
    draft.dice.announce(*calls)
    if bound and not flaws:
        draft.forbid("A player's character has at least one flaw.", "Name one")
    table: Table = {key: command[key] for key in _PLAIN if command[key]}
    table |= {"name": who.name, "traits": roster.plain(who.traits), "flaws": flaws}
    table |= {"player": bound, "experience": int(bound), "hp_trait": vital.name if vital else ""}
    table.setdefault("side", "heroes" if bound else "foes")
    roster.read(draft, table)  # any fault is found before the first die
    working = []
    for call, least in zip(calls, (LEAST_HP, LEAST_MAGIC), strict=False):
        table[call.key], words = _pool(draft, call, least)
        working.append(words)
    if POOL in table and "spell" not in table.get("weapons", ""):
        table["weapons"] = f"{table.get('weapons', '')}, Spell {draft.rules.spell_factor} spell"
    lineup.create(draft, command, table, " · ".join(working))
    unsigned = [each.name for each in traits if not each.sign] + [
        each["name"] for each in flaws if not each["sign"]
    ]
    if bound and unsigned:
        draft.note(f"The book asks for a visible sign of {listed(unsigned)}.", tone="warning")


def _vital(who: Character, word: str = "") -> Trait | None:
    """The trait that keeps a character alive: the one named, or else their best in a fight."""
    if word := word or who.hp_trait:
        return who.trait(pick(word, (trait.name for trait in who.traits), "trait"))
    return next(iter(who.best("combat", "physical") or who.traits), None)


def foe(draft: Scene, command: Command) -> None:
    quality = pick(command["quality"] or "good", QUALITIES, "quality")
    trait = _trait(draft, "Fighter", "combat", "standard", quality, bound=False)
    table: Table = {"name": command["name"], "traits": roster.plain((trait,))}
    table |= {key: command[key] for key in ("side", "weapons", "armor") if command[key]}
    roster.read(draft, table)
    call = Call("hp", None, Pool(HP_DICE_A_DIE * trait.dice), "hit points")
    table["hp"], working = _pool(draft, call, LEAST_HP)
    lineup.create(draft, command, table, working)


def session(draft: Scene, command: Command) -> None:
    for who in list(draft.fight):
        draft.update(who, experience_used=0)
    draft.say("A new game session begins. Experience dice can be used again.")


def award(draft: Scene, command: Command) -> None:
    named = [draft.fight.find(name) for name in command["name"].split("\n") if name]
    those = named or [who for who in draft.fight if who.player]
    if not those:
        raise Refusal("There is no player's character here. Name who gets the dice.")
    dice = command.number("dice", 1)
    for who in those:
        who = draft.update(who, experience=min(limits.NUMBER, draft[who.id].experience + dice))
        gain = counted(dice, "experience die", "experience dice")
        draft.note(f"{who.name} gains {gain}, and has {who.experience}.", tone="heal")


def _student(draft: Scene, command: Command) -> Character:
    who = draft.fight.find(command["name"])
    if who.count:
        raise Refusal(f"{who.name} is a group. Use `promote` to name one of them first.")
    return who


def learn(draft: Scene, command: Command) -> None:
    who, name, cost = _student(draft, command), command["trait"], draft.rules.improvements["new"]
    if who.trait(name):
        raise Refusal(f"{who.name} has {name} already. Raise it with `improve`.")
    trait = _trait(draft, name, command["kind"], command["category"], "good", who.player)
    _gain(draft, _pay(draft, who, cost, name), trait, trait.dice, cost)


def improve(draft: Scene, command: Command) -> None:
    who, costs = _student(draft, command), draft.rules.improvements
    names = [*(each.name for each in who.traits), *[POOL] * (not who.trait(POOL))]
    if not (known := who.trait(pick(command["trait"], names, f"trait of {who.name}"))):
        who = _pay(draft, who, costs[POOL], "A point of magic")
        who = draft.put(evolve(who, magic=who.magic + 1, max_magic=who.max_magic + 1))
        draft.note(
            f"{who.name}'s magic pool is now {who.max_magic}, for {costs[POOL]} experience dice.",
            tone="heal",
        )
        return
    raised = evolve(known, dice=keys.number(1, limits.DICE)(known.dice + 1))
    steps = {int(step): cost for step, cost in costs.items() if step.isdecimal()}
    if raised.dice > max(steps):
        draft.forbid(
            f"The table of improvements stops at {max(steps)} dice.", "Add a row in [rules]"
        )
    nearest = min(steps, key=lambda step: abs(step - raised.dice))
    cost = steps[nearest] * (2 if known.central else 1)
    _gain(draft, _pay(draft, who, cost, f"{known.name} {raised.dice}"), raised, 1, cost)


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
    old, vital = who.trait(trait.name), _vital(who)
    traits = (
        tuple(trait if each is old else each for each in who.traits)
        if old
        else (*who.traits, trait)
    )
    calls = [Call("hp", who, Pool(HP_DICE_A_DIE), "hit points")] * (
        old is not None and old is vital
    )
    if trait.kind == "magic" and old is next(iter(who.best("magic")), None):
        calls.append(Call(POOL, who, Pool(MAGIC_DICE_A_DIE * dice), "magic pool"))
    summary = f"{who.name}'s {trait.name} is now {trait.dice} dice, for {cost} experience dice."
    draft.note(summary, tone="heal")
    draft.dice.announce(*calls)
    who = evolve(who, traits=traits)
    for call in calls:
        more, working = _pool(draft, call, LEAST_MAGIC if not old else 0)
        if call.key == POOL:
            who = evolve(who, magic=who.magic + more, max_magic=who.max_magic + more)
        else:
            who = evolve(who, hp=who.hp + more, max_hp=who.max_hp + more, hp_dice="")
        draft.note(f"{who.name} gains {more} {call.label}.", working, tone="heal")
    draft.put(who if who.status is Status.OUT_OF_GAME else wounds.settle(who))


def _category(name: str) -> Param:
    return Param(
        name,
        Kind.WORD,
        "empty: standard; for magic, technical",
        choices=lambda asking: list(asking.fight.rules.categories),
    )


def _slot(slot: str, help: str, kind: str) -> tuple[Param, ...]:
    return (
        Param(slot, Kind.WORD, help),
        params.one_of(f"{slot}_kind", TRAIT_KINDS, kind),
        _category(f"{slot}_category"),
        Param(f"{slot}_sign", Kind.WORD, "how it shows"),
    )


def _improvable(asking: Asking) -> list[str]:
    who = asking.who("name")
    return [*(trait.name for trait in who.traits), *[POOL] * bool(who.max_magic)] if who else []


_GEAR = (
    Param("weapons", Kind.WORD, "sword, Sling 1 thrown, Bolt 2 spell"),
    Param("armor", Kind.WORD, "1, 1d6, leather…"),
)
_STORY = ("hooks", "background", "equipment", "sketch")
_PLAIN = ("concept", "side", "weapons", "armor", *_STORY)
_SIDE = Param("side", Kind.WORD, "empty: heroes for a player, else foes", rare=True)
_NAME = params.text("", "name")
_ROLLS = (Param("hp", Kind.ROLL), Param(POOL, Kind.ROLL))
_WHO = params.someone(among=lambda who: not who.count and not who.object)

VERBS = (
    Verb(
        "new",
        "New character",
        "Make a character by the book",
        new,
        (
            _NAME,
            Param("concept", Kind.WORD, "who they are, in a line"),
            *_slot("central", "the trait that sums them up", "combat"),
            *_slot("second", "a side trait", "other"),
            *_slot("third", "another side trait", "other"),
            params.one_of("superior", SLOTS, "central", "the other two are good"),
            Param("flaw", Kind.WORD, "at least one"),
            Param("flaw_sign", Kind.WORD, "how it shows"),
            *_GEAR,
            *_ROLLS,
            Param("npc", Kind.FLAG, "not a player's, so free of the book's rules", rare=True),
            _SIDE,
            Param(
                "hp_trait", Kind.WORD, "keeps them alive; empty: their best in a fight", rare=True
            ),
            *(Param(key, Kind.WORD, rare=True) for key in ("flaw2", "flaw2_sign", *_STORY)),
        ),
        guided=True,
    ),
    Verb(
        "foe",
        "Quick foe",
        "A named foe from a name and a quality",
        foe,
        (
            evolve(_NAME, kind=Kind.WORD),
            evolve(params.one_of("quality", QUALITIES, "good"), positional=True),
            *_GEAR,
            _ROLLS[0],
            _SIDE,
            lineup.INITIATIVE_ROLL,
        ),
    ),
    Verb("session", "New game session", "Experience dice can be used again", session),
    Verb(
        "award",
        "Award experience",
        "Give experience dice",
        award,
        (
            evolve(
                _WHO,
                kind=Kind.WHOS,
                required=False,
                offer=lambda asking: "\n".join(who.name for who in asking.fight if who.player),
            ),
            Param("dice", Kind.NUMBER, "to each; empty: 1", low=1, high=1_000),
        ),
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
            *_ROLLS,
        ),
    ),
    Verb(
        "learn",
        "Learn a new trait",
        "Spend experience on a new trait, at good",
        learn,
        (
            _WHO,
            params.text("its name", "trait"),
            params.one_of("kind", TRAIT_KINDS, "other"),
            _category("category"),
            _ROLLS[1],
        ),
    ),
)
