"""The verbs that make a character by the book, or a quick foe."""

from functools import partial

from attrs import evolve

from tracker.api import Call, Command, Kind, Param, Pool, Refusal, Table, Verb, keys, params, steps
from tracker.api.text import join_words, match_name
from tracker.api.verbs import new_character

from .character import (
    ATTACKING,
    HP_DICE_PER_DIE,
    MAGIC_DICE_PER_DIE,
    MIN_HP,
    MIN_MAGIC,
    Character,
    Draft,
    Trait,
)
from .file_keys import QUALITIES, TRAIT_KINDS, write_traits
from .traits import TraitWithoutKind, assign_kinds, with_kind_from_name

SLOTS = ("central", "second", "third")  # a new character's three traits


def make_trait(
    draft: Draft, name: str, kind: str, category: str, quality: str, by_the_book: bool
) -> Trait:
    """Return a trait whose dice come from its category and quality. It may still need a kind."""
    name, categories = keys.name(name), draft.rules.categories
    typed = Trait(name, 1, keys.one_of(TRAIT_KINDS)(kind)) if kind else TraitWithoutKind(name, 1)
    trait = with_kind_from_name(draft.rules, typed)
    usual = "technical" if trait.kind == "magic" else "standard"
    category = match_name(category or usual, categories, "category")
    if "narrow" in category and not kind and (trait.kind == "combat" or trait is typed):
        trait = Trait(name, 1, "other")
    if by_the_book and trait.kind == "combat" and "narrow" in category:
        draft.forbid(f"{name} is narrow, and a narrow trait is never a combat trait.", "Change one")
    if by_the_book and trait.kind == "magic" and "technical" not in category:
        draft.forbid(f"{name} is magic, and sorcery is a technical trait.", "Change its category")
    if not (dice := categories[category][quality]):
        raise Refusal(f"A {category} trait cannot be {quality}. Choose another category.")
    return evolve(trait, dice=dice)


def _make_traits(draft: Draft, command: Command, by_the_book: bool) -> tuple[Trait, ...]:
    given = [slot for slot in SLOTS if command.text(slot)]
    if by_the_book and len(given) < len(SLOTS):
        refusal = "A player's character has a central trait and two side traits."
        draft.forbid(refusal, "Name all three")
    superior = match_name(command.text("superior") or "central", SLOTS, "trait slot")
    traits = []
    for slot in given:
        quality = "superior" if slot == superior else "good"
        kind, category = command.text(f"{slot}_kind"), command.text(f"{slot}_category")
        trait = make_trait(draft, command.text(slot), kind, category, quality, by_the_book)
        traits.append(evolve(trait, central=slot == "central", sign=command.text(f"{slot}_sign")))
    return assign_kinds(draft.rules, traits)


def hit_points_call(trait_dice: int, by: Character | None = None) -> Call:
    return Call("hp", by, Pool.of(HP_DICE_PER_DIE * trait_dice), "hit points")


def magic_pool_call(trait_dice: int, by: Character | None = None) -> Call:
    return Call("magic", by, Pool.of(MAGIC_DICE_PER_DIE * trait_dice), "magic pool")


def roll_and_raise_to_minimum(draft: Draft, call: Call, minimum: int) -> tuple[int, str]:
    """Roll, and return the total or the minimum if that is higher, with words for the log."""
    roll = draft.dice.roll(call)
    raised = f", raised to {minimum}" if roll.total < minimum else ""
    return max(minimum, roll.total), f"{call.label} {roll}{raised}"


def vital_trait(who: Character, typed: str = "") -> Trait | None:
    """Return the trait that gives hit points: the one named, or else the best for fighting."""
    if typed := typed or who.hp_trait:
        return who.trait(match_name(typed, (trait.name for trait in who.traits), "trait"))
    return next(iter(who.best_traits(*ATTACKING) or who.traits), None)


def create_character(draft: Draft, command: Command) -> None:
    """Add a character with three traits and a flaw, and roll their hit points and magic pool."""
    is_player = not command.has("npc")
    traits = _make_traits(draft, command, is_player)
    given_flaws = filter(command.text, ("flaw", "flaw2"))
    flaws = [{"name": command.text(it), "sign": command.text(f"{it}_sign")} for it in given_flaws]
    who = Character(id=0, name=command.text("name"), traits=traits)
    vital = vital_trait(who, command.text("hp_trait"))
    calls = [hit_points_call(vital.dice if vital else 2)]
    if magic := who.best_traits("magic"):
        calls.append(magic_pool_call(magic[0].dice))
    elif ("magic", 0) in command.rolls:
        advice = "Make the kind of one magic."
        raise Refusal(f"`magic`: no trait is magic, so there is no pool. {advice}")
    draft.dice.announce(*calls)
    scores = [f"{each.name} {each.dice}d6 ({each.kind})" for each in traits]
    draft.note(f"{who.name}: {join_words(scores) or 'no traits'}.")
    if is_player and not flaws:
        draft.forbid("A player's character has at least one flaw.", "Name one")
    table = _typed_values(command, "concept", "side", "weapons", "armor", *_STORY)
    table |= {"name": who.name, "traits": write_traits(traits), "flaws": flaws}
    table |= {"player": is_player, "hp_trait": vital.name if vital else ""}
    steps.check_keys(draft, table)  # so that a form shows any fault before the first die
    working = []
    for call, minimum in zip(calls, (MIN_HP, MIN_MAGIC), strict=False):
        table[call.key], words = roll_and_raise_to_minimum(draft, call, minimum)
        working.append(words)
    if magic and "spell" not in table.get("weapons", ""):
        table["weapons"] = f"{table.get('weapons', '')}, Spell {draft.rules.spell_factor} spell"
    steps.add_combatant(draft, command, table, " · ".join(working))
    without_sign = [each.name for each in traits if not each.sign]
    without_sign += [each["name"] for each in flaws if not each["sign"]]
    if is_player and without_sign:
        words = f"The book asks for a visible sign of {join_words(without_sign)}."
        draft.note(words, tone="warning")


def with_quality(draft: Draft, who: Character, values: Table) -> Character:
    """Apply the key `quality`: one combat trait, and hit points for a foe who has none yet."""
    if "quality" not in values:
        return who
    trait = make_trait(draft, "Fighter", "combat", "standard", values["quality"], by_the_book=False)
    who = evolve(who, traits=(*(it for it in who.traits if it.name != trait.name), trait))
    if who.count or who.max_hp:
        return who
    hp = draft.amount(hit_points_call(trait.dice), MIN_HP)
    return evolve(who, hp=hp, max_hp=hp)


def foe(draft: Draft, command: Command) -> None:
    quality = match_name(command.text("quality") or "good", QUALITIES, "quality")
    table = _typed_values(command, "name", "side", "weapons", "armor")
    steps.add_combatant(draft, command, table | {"quality": quality})


def _typed_values(command: Command, *names: str) -> Table:
    return {name: command.text(name) for name in names if command.text(name)}


def category_param(name: str) -> Param:
    return Param(name, Kind.WORD, choices=lambda form: list(form.fight.rules.categories))


def kind_param(name: str) -> Param:
    return Param(name, Kind.WORD, "empty: by its name", choices=lambda form: TRAIT_KINDS)


def _trait_params(slot: str, help: str) -> tuple[Param, Param]:
    name = Param(slot, Kind.WORD, help, label=f"{slot.capitalize()} trait", asked=True)
    return name, kind_param(f"{slot}_kind")


HP_ROLL, MAGIC_ROLL = Param("hp", Kind.ROLL), Param("magic", Kind.ROLL)
_rare = partial(Param, rare=True)
_NAME = params.text("", "name")
_SIDE = _rare("side", Kind.WORD, "empty: the players' for a player, else foes")
_STORY = ("hooks", "background", "equipment", "sketch")
_GEAR = (
    Param("weapons", Kind.WORD, "sword, Sling 1 thrown, Bolt 2 spell"),
    Param("armor", Kind.WORD, "1, 1d6, leather…"),
)
_QUALITY = evolve(params.one_of("quality", QUALITIES, "good"), positional=True)

VERBS = (
    new_character(
        "Make a character by the book",
        create_character,
        (
            _NAME,
            Param("concept", Kind.WORD, "who they are, in a line"),
            *_trait_params("central", "the trait that sums them up"),
            *_trait_params("second", "a side trait"),
            *_trait_params("third", "another side trait"),
            params.one_of("superior", SLOTS, "central", "the other two are good"),
            Param("flaw", Kind.WORD, "at least one", asked=True),
            *(evolve(param, asked=True) for param in _GEAR),
            *(category_param(f"{slot}_category") for slot in SLOTS),
            *(Param(f"{each}_sign", Kind.WORD, "how it shows") for each in (*SLOTS, "flaw")),
            HP_ROLL,
            MAGIC_ROLL,
            _rare("npc", Kind.FLAG, "free of the book's rules", label="Not a player's"),
            _SIDE,
            _rare("hp_trait", Kind.WORD, "empty: their best in a fight", label="Vital trait"),
            _rare("flaw2", Kind.WORD, label="Second flaw"),
            _rare("flaw2_sign", Kind.WORD, label="Second flaw sign"),
            *(_rare(key, Kind.WORD) for key in _STORY),
        ),
        sections={
            "Who they are": "name concept",
            "Three traits, and a flaw": "central second third central_kind second_kind third_kind "
            "superior flaw",
            "What they carry": "weapons armor",
            "How broad each trait is": "central_category second_category third_category",
            "How each one shows": "central_sign second_sign third_sign flaw_sign",
            "The dice": "hp magic",
            "More": " ".join(("npc side hp_trait flaw2 flaw2_sign", *_STORY)),
        },
    ),
    Verb(
        "foe",
        "Quick foe",
        "A named foe from a name and a quality",
        foe,
        (evolve(_NAME, kind=Kind.WORD), _QUALITY, *_GEAR, HP_ROLL, _SIDE, params.INITIATIVE_ROLL),
        builder_key="F",
        adds="A named foe, by quality",
    ),
)
