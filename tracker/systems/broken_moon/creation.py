"""Making a character by the book, or a foe in a moment."""

from attrs import evolve

from tracker.commands import lineup, params
from tracker.model import keys
from tracker.model.command import Command
from tracker.model.dice.pool import Pool
from tracker.model.dice.rolls import Call
from tracker.model.keys import Table
from tracker.model.refusal import Refusal, pick
from tracker.model.text import listed
from tracker.model.verb import Kind, Mode, Param, Verb
from tracker.rules import from_keys
from tracker.systems.broken_moon.character import (
    ATTACKING,
    HP_DICE_A_DIE,
    LEAST_HP,
    LEAST_MAGIC,
    MAGIC_DICE_A_DIE,
    Character,
    Scene,
    Trait,
)
from tracker.systems.broken_moon.file_keys import QUALITIES, TRAIT_KINDS, write_traits
from tracker.systems.broken_moon.traits import Unsorted, by_name, with_kinds

SLOTS = ("central", "second", "third")
POOL = "magic"


def make_trait(
    draft: Scene, name: str, kind: str, category: str, quality: str, bound: bool
) -> Trait:
    """`bound` holds it to the book, as a player's character is. It may come out `Unsorted`."""
    name = keys.name(name)
    typed = Trait(name, 1, keys.one_of(TRAIT_KINDS)(kind)) if kind else Unsorted(name, 1)
    trait = by_name(draft.rules, typed)
    the_kind = trait.kind
    category = pick(
        category or ("technical" if the_kind == "magic" else "standard"),
        draft.rules.categories,
        "category",
    )
    if "narrow" in category and not kind and (the_kind == "combat" or trait is typed):
        trait, the_kind = Trait(name, 1), "other"
    if bound and the_kind == "combat" and "narrow" in category:
        draft.forbid(f"{name} is narrow, and a narrow trait is never a combat trait.", "Change one")
    if bound and the_kind == "magic" and "technical" not in category:
        draft.forbid(f"{name} is magic, and sorcery is a technical trait.", "Change its category")
    if not (dice := draft.rules.categories[category][quality]):
        raise Refusal(f"A {category} trait cannot be {quality}. Choose another category.")
    return evolve(trait, dice=dice)


def _traits(draft: Scene, command: Command, bound: bool) -> tuple[Trait, ...]:
    given = [slot for slot in SLOTS if command.text(slot)]
    if bound and len(given) < len(SLOTS):
        draft.forbid(
            "A player's character has a central trait and two side traits.", "Name all three"
        )
    superior = pick(command.text("superior") or "central", SLOTS, "trait slot")
    traits = []
    for slot in given:
        quality = "superior" if slot == superior else "good"
        kind, category = command.text(f"{slot}_kind"), command.text(f"{slot}_category")
        trait = make_trait(draft, command.text(slot), kind, category, quality, bound)
        traits.append(evolve(trait, central=slot == "central", sign=command.text(f"{slot}_sign")))
    return with_kinds(draft.rules, traits)


def roll_at_least(draft: Scene, call: Call, least: int) -> tuple[int, str]:
    roll = draft.dice.roll(call)
    raised = f", raised to {least}" if roll.total < least else ""
    return max(least, roll.total), f"{call.label} {roll}{raised}"


def new(draft: Scene, command: Command) -> None:
    bound = not command.has("npc")
    traits = _traits(draft, command, bound)
    flaws = [
        {"name": command.text(key), "sign": command.text(f"{key}_sign")}
        for key in ("flaw", "flaw2")
        if command.text(key)
    ]
    who = Character(id=0, name=command.text("name"), traits=traits)
    vital = vital_trait(who, command.text("hp_trait"))
    calls = [Call("hp", None, Pool.of(HP_DICE_A_DIE * (vital.dice if vital else 2)), "hit points")]
    calls += [
        Call(POOL, None, Pool.of(MAGIC_DICE_A_DIE * each.dice), "magic pool")
        for each in who.best("magic")[:1]
    ]
    if (POOL, 0) in command.rolls and not who.best("magic"):
        raise Refusal(
            "`magic`: no trait is magic, so there is no pool. Make the kind of one magic."
        )
    draft.dice.announce(*calls)
    scores = [f"{each.name} {each.dice}d6 ({each.kind})" for each in traits]
    draft.note(f"{who.name}: {listed(scores) or 'no traits'}.")
    if bound and not flaws:
        draft.forbid("A player's character has at least one flaw.", "Name one")
    table: Table = {key: command.text(key) for key in _PLAIN if command.text(key)}
    table |= {"name": who.name, "traits": write_traits(traits), "flaws": flaws}
    table |= {"player": bound, "hp_trait": vital.name if vital else ""}
    from_keys.read(draft, table)  # any fault is found before the first die
    working = []
    for call, least in zip(calls, (LEAST_HP, LEAST_MAGIC), strict=False):
        table[call.key], words = roll_at_least(draft, call, least)
        working.append(words)
    if POOL in table and "spell" not in table.get("weapons", ""):
        table["weapons"] = f"{table.get('weapons', '')}, Spell {draft.rules.spell_factor} spell"
    lineup.create(draft, command, table, " · ".join(working))
    unsigned = [each.name for each in traits if not each.sign]
    unsigned += [each["name"] for each in flaws if not each["sign"]]
    if bound and unsigned:
        draft.note(f"The book asks for a visible sign of {listed(unsigned)}.", tone="warning")


def vital_trait(who: Character, word: str = "") -> Trait | None:
    """The trait that keeps a character alive: the one named, or else their best in a fight."""
    if word := word or who.hp_trait:
        return who.trait(pick(word, (trait.name for trait in who.traits), "trait"))
    return next(iter(who.best(*ATTACKING) or who.traits), None)


def foe(draft: Scene, command: Command) -> None:
    quality = pick(command.text("quality") or "good", QUALITIES, "quality")
    trait = make_trait(draft, "Fighter", "combat", "standard", quality, bound=False)
    table: Table = {"name": command.text("name"), "traits": write_traits([trait])}
    table |= {key: command.text(key) for key in ("side", "weapons", "armor") if command.text(key)}
    from_keys.read(draft, table)
    call = Call("hp", None, Pool.of(HP_DICE_A_DIE * trait.dice), "hit points")
    table["hp"], working = roll_at_least(draft, call, LEAST_HP)
    lineup.create(draft, command, table, working)


def category_param(name: str) -> Param:
    return Param(name, Kind.WORD, choices=lambda asking: list(asking.fight.rules.categories))


def kind_param(name: str) -> Param:
    return Param(name, Kind.WORD, "empty: by its name", choices=lambda asking: TRAIT_KINDS)


def _slot(slot: str, help: str) -> tuple[Param, ...]:
    return Param(slot, Kind.WORD, help, label=f"{slot.capitalize()} trait"), kind_param(
        f"{slot}_kind"
    )


_GEAR = (
    Param("weapons", Kind.WORD, "sword, Sling 1 thrown, Bolt 2 spell"),
    Param("armor", Kind.WORD, "1, 1d6, leather…"),
)
_STORY = ("hooks", "background", "equipment", "sketch")
_PLAIN = ("concept", "side", "weapons", "armor", *_STORY)
_SIDE = Param("side", Kind.WORD, "empty: the players' for a player, else foes", rare=True)
_NAME = params.text("", "name")
ROLLS = (Param("hp", Kind.ROLL), Param(POOL, Kind.ROLL))
VERBS = (
    Verb(
        "new",
        "New character",
        "Make a character by the book",
        new,
        (
            _NAME,
            Param("concept", Kind.WORD, "who they are, in a line"),
            *_slot("central", "the trait that sums them up"),
            *_slot("second", "a side trait"),
            *_slot("third", "another side trait"),
            params.one_of("superior", SLOTS, "central", "the other two are good"),
            Param("flaw", Kind.WORD, "at least one"),
            *_GEAR,
            *(category_param(f"{slot}_category") for slot in SLOTS),
            *(Param(f"{each}_sign", Kind.WORD, "how it shows") for each in (*SLOTS, "flaw")),
            *ROLLS,
            Param("npc", Kind.FLAG, "free of the book's rules", label="Not a player's", rare=True),
            _SIDE,
            Param(
                "hp_trait",
                Kind.WORD,
                "empty: their best in a fight",
                label="Vital trait",
                rare=True,
            ),
            Param("flaw2", Kind.WORD, label="Second flaw", rare=True),
            Param("flaw2_sign", Kind.WORD, label="Second flaw sign", rare=True),
            *(Param(key, Kind.WORD, rare=True) for key in _STORY),
        ),
        guided=True,
        sections={
            "Who they are": "name concept",
            "Three traits, and a flaw": " ".join(
                (*SLOTS, *(f"{s}_kind" for s in SLOTS), "superior flaw")
            ),
            "What they carry": "weapons armor",
            "How broad each trait is": "central_category second_category third_category",
            "How each one shows": "central_sign second_sign third_sign flaw_sign",
            "The dice": "hp magic",
            "More": " ".join(("npc side hp_trait flaw2 flaw2_sign", *_STORY)),
        },
        builder_key="c",
        campaign_key="c",
        makes_character=True,
        short_title="Character",
        footer={Mode.BUILDER: 1},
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
            ROLLS[0],
            _SIDE,
            lineup.INITIATIVE_ROLL,
        ),
        builder_key="F",
    ),
)
