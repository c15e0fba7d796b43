"""Creating and editing combatants from tables of keys."""

from collections.abc import Sequence

from attrs import evolve

from tracker.model import keys, limits
from tracker.model.combatant import FOES, TACTICS, TACTICS_HELP, UP, Combatant, Status
from tracker.model.dice.pool import Pool
from tracker.model.dice.rolls import Call
from tracker.model.draft import Draft
from tracker.model.fight import Fight
from tracker.model.keys import Key, Table
from tracker.model.names import NameAllocator, with_free_number
from tracker.model.refusal import Faults, Refusal
from tracker.model.teams import HEROES, players_side
from tracker.model.text import quote_briefly, series_name
from tracker.rules import condition_key, morale, references, turns

ANY_NUMBER = keys.number(-limits.NUMBER)


def _hit_points(raw: object) -> Pool:
    if (pool := keys.dice(raw)).lowest < 1:
        raise Refusal(f"{quote_briefly(raw)} can be less than 1. Give at least 1 hit point.")
    keys.number()(pool.highest)
    return pool


COMMON_KEYS = (
    Key("name", keys.name),
    Key(
        "side",
        keys.side,
        "any word; also allies, neutral",
        implied=lambda who: who.side == FOES and not who.with_the_party,
    ),
    Key("player", keys.flag, "rolls real dice"),
    Key(
        "hp",
        _hit_points,
        "a number, or dice; empty for a group of mooks",
        label="hit points",
        attribute="",
        also=("hit_points",),
    ),
    Key("count", keys.amount(1, limits.GROUP), "how many: a number, or dice", attribute=""),
    Key(
        "hp_now",
        ANY_NUMBER,
        "what is left",
        label="hit points now",
        attribute="",
        present=True,
        implied=lambda who: who.hp == who.max_hp,
    ),
    Key(
        "standing",
        keys.number(0, limits.GROUP),
        "members left",
        attribute="",
        present=True,
        implied=lambda who: who.standing == who.count,
    ),
    Key(
        "extra_hp",
        keys.number(),
        "lost first, and gone at a rest",
        label="extra hit points",
        present=True,
        rare=True,
    ),
    keys.choice_key("status", list(Status), "out is down; out-of-game is for good", present=True),
    Key("hidden", keys.flag, "the players see nothing of them"),
    Key("waiting", keys.flag, "outside the order until called in"),
    Key("arrives", keys.number(), "the round in which they come in"),
    Key("breaks_at", morale.read, "so many of a group, or else hit points: 60, half, 25%"),
    Key(
        "series_breaks_at",
        morale.read_percent,
        "they all flee with this share left: half, 25%",
        label="copies break at",
        rare=True,
        show=morale.show_percent,
        write=morale.show_percent,
    ),
    Key("front", keys.number(0, limits.GROUP), "at most so many attack in a round"),
    Key(
        "targets", keys.list_of(keys.name), "whom they attack first: names or sides", show=", ".join
    ),
    keys.choice_key("tactics", TACTICS, TACTICS_HELP),
    Key("hazard", keys.flag, "has a turn, but is nobody's enemy"),
    Key("alias", keys.line, "the name that the players see"),
    Key("object", keys.flag, "takes no turn", rare=True),
    Key("recurs", keys.flag, "joins the cast of a campaign", rare=True),
    Key("companion", keys.flag, "comes to each fight of a campaign", rare=True),
    Key("absent", keys.flag, "misses a campaign's fights and rests", present=True, rare=True),
    Key("retired", keys.flag, "stays in the cast, and comes to no fight", present=True, rare=True),
    Key(
        "single",
        keys.list_of(keys.prose),
        "what only one of a group carries",
        rare=True,
        show=", ".join,
    ),
    Key("notes", keys.prose, "for the GM alone"),
    Key(
        "conditions",
        condition_key.read,
        f"any words; add{condition_key.SECRET_SUFFIX} to hide",
        present=True,
        item="condition",
        show=condition_key.show,
        join=condition_key.join,
    ),
)


def all_keys(fight: Fight) -> list[Key]:
    return [*COMMON_KEYS, *fight.system.keys(fight.rules)]


def adjust_to_new_maximum(now: int, was: int, most: int) -> int:
    """Return a current value after its maximum changes. A rise is added; a fall only caps it."""
    return min(most, now + max(0, most - was))


def with_keys_set(draft: Draft, who: Combatant, values: Table, copies: int = 0) -> Combatant:
    """Return the combatant with these keys set. The result is not put into the draft.

    For one of a series that is being added, `copies` is how many there will be.
    """
    fields = {key.name: key.attribute for key in all_keys(draft.fight) if key.attribute}
    before = who
    who = evolve(who, **{fields[name]: value for name, value in values.items() if name in fields})
    if "conditions" in values:
        kept = condition_key.merge_edited(before.conditions, who.conditions)
        kept = [
            it if it in before.conditions else condition_key.with_named_effect(draft.fight, it)
            for it in kept
        ]
        who = evolve(who, conditions=before.conditions).with_conditions(kept)
    if values.get("arrives", 0) > draft.fight.round and "waiting" not in values:
        who = evolve(who, waiting=True)
    if who.hazard and not (who.max_hp or who.count or values.keys() & {"hp", "count"}):
        who = evolve(who, hp=1, max_hp=1)
    if who.extra_hp and (who.count or "count" in values):
        raise Refusal("`extra_hp`: a group has no hit points. Give them to someone with a name.")
    if "hp" in values:
        call = Call("hp_dice", None, values["hp"], f"{who.name}'s hit points")
        most, dice = _maximum(draft.amount(call), values["hp"], values.get("hp_now"))
        who = evolve(
            who, max_hp=most, hp=adjust_to_new_maximum(who.hp, who.max_hp, most), hp_dice=dice
        )
    if "count" in values:
        pool = values["count"]
        count, dice = _maximum(roll_count(draft, pool), pool, values.get("standing"))
        standing = adjust_to_new_maximum(who.standing, who.count, count)
        who = evolve(who, count=count, standing=standing, count_dice=dice)
    who = draft.system.complete(draft, before, who, values)
    if isinstance(point := values.get("breaks_at"), morale.BreakingPoint):
        who = morale.with_breaking_point(draft.fight, who, point, copies)
    if "hp_now" in values:
        if who.count:
            raise Refusal("`hp_now`: a group has none. Set `standing` instead.")
        who = evolve(who, hp=require_at_most("hp_now", values["hp_now"], who.max_hp))
    if "standing" in values:
        who = evolve(who, standing=require_at_most("standing", values["standing"], who.count))
    return _with_settled_status(draft.fight, before, who, "status" in values)


def _maximum(rolled: int, pool: Pool, left: int | None) -> tuple[int, str]:
    """Return a rolled maximum, and the dice to remember for it.

    If the roll is no more than the amount said to be `left`, and the dice could give that amount,
    it becomes the maximum.
    """
    if left is not None and rolled <= left <= pool.highest:
        return left, ""
    return rolled, str(pool) if pool.dice else ""


def roll_count(draft: Draft, pool: Pool) -> int:
    return draft.amount(Call("count_dice", None, pool, "count"), least=1)


def _with_settled_status(
    fight: Fight, before: Combatant, who: Combatant, status_set: bool
) -> Combatant:
    """Return the combatant with a status that fits an edit, keeping the GM's if possible."""
    system = fight.system
    if status_set and who.status not in UP:
        return who
    if status_set:
        standing = who.standing or min(1, who.count)
        who = evolve(who, hp=max(who.hp, min(1, who.max_hp)), standing=standing)
    elif before.status not in UP and system.settle(before).status != before.status:
        # The GM set that status by hand, so only healing lifts it.
        healed = who.max_hp - who.hp < before.max_hp - before.hp or who.standing > before.standing
        if not healed:
            return who
    settled: Combatant = system.settle(who)
    return settled


def require_at_most(key: str, value: int, most: int) -> int:
    if value > most:
        raise Refusal(f"`{key}`: {value:,} is more than the maximum, {most:,}. Raise that too.")
    return value


def party_side(fight: Fight) -> str:
    """Return the side for a player's character who is given none."""
    return players_side(who.home_side for who in fight if who.player) or HEROES


def create(draft: Draft, values: Table, names: NameAllocator) -> list[Combatant]:
    """Add what a table describes to the fight: a character, a group, or numbered copies."""
    values = dict(keys.require(values, "name"))
    name = values.pop("name")
    if values.get("player") or values.get("companion"):
        values.setdefault("side", party_side(draft.fight))
    pool = values.pop("count") if "count" in values and "hp" in values else None
    copies = roll_count(draft, pool) if pool else 0
    names.require_room_for(copies)
    series: Table = {"count_dice": str(pool), "copies": copies} if pool and pool.dice else {}
    made, rolls_before, are_alike = list[Combatant](), draft.dice.rolls_made, False
    for _ in range(copies or 1):
        who, label = names.claim(names.numbered(name) if copies else name)
        if are_alike:  # a form makes them all again after every key
            made.append(draft.put(evolve(made[0], id=who, name=label)))
            continue
        blank = draft.system.combatant(id=who, name=label, **series)
        made.append(new := draft.put(with_keys_set(draft, blank, values, copies)))
        if made[1:] and draft.dice.rolls_made == rolls_before:
            are_alike = new == evolve(made[0], id=who, name=label)
    return made


def read(draft: Draft, raw: object) -> Table:
    """Parse a table of a combatant's keys, or refuse it."""
    return keys.read_table(raw, all_keys(draft.fight), lambda key: draft.system.foreign(key, "key"))


def bring_party(draft: Draft, party: Sequence[Table]) -> None:
    """Add a party's characters to the fight. Each replaces any combatant with the same name."""
    names = draft.names()
    here = {each.name.casefold(): each for each in draft.fight}
    joining, faults = [], Faults()
    for table in party:
        with faults.at(quote_briefly(table["name"])):
            old = here.get(table["name"].casefold())
            number = old.id if old else names.claim(table["name"])[0]
            blank = draft.system.combatant(
                id=number, name=table["name"], turns_used=old.turns_used if old else 0
            )
            who = draft.put(with_keys_set(draft, blank, read(draft, table)))
            if old:
                draft.put(evolve(who, conditions=(*who.conditions, *old.encounter_conditions)))
                update_place_in_order(draft, old)
            else:
                joining.append(who)
    faults.refuse()
    give_party_conditions(draft)
    turns.add_to_order(draft, [draft[who.id] for who in joining])


def give_party_conditions(draft: Draft) -> None:
    """Give the party the conditions that an encounter has been keeping for it, once it is here."""
    fight = draft.fight
    if fight.party_conditions and any(who.player for who in fight):
        party = [who for who in fight if who.with_the_party]
        for who in party:
            had = {it.text for it in who.conditions}
            new = (it for it in fight.party_conditions if it.text not in had)
            draft.put(evolve(who, conditions=(*who.conditions, *new)))
        draft.fight = evolve(draft.fight, party_conditions=())
        for fault in references.look_up(draft, party):
            draft.note(fault, tone="warning")


def rename_namesake(draft: Draft, who: Combatant, coming: Sequence[str] = ()) -> None:
    """Add a number to a combatant's name, because someone with that name is about to join."""
    taken = {name.casefold() for name in coming} | NameAllocator(draft.fight).taken
    name = with_free_number(series_name(who.name), taken)
    draft.put(evolve(who, name=name))
    draft.note(
        f"The encounter has its own {who.name}, on {quote_briefly(who.side)}, who is now {name}. "
        f"If they are one character, remove {name}.",
        tone="warning",
    )


def update_place_in_order(draft: Draft, before: Combatant) -> None:
    """Add a combatant to the order or remove them, if an edit changed whether they take turns."""
    who = draft[before.id]
    if who.takes_turns and not before.takes_turns:
        turns.add_to_order(draft, [who])
    elif before.takes_turns and not who.takes_turns:
        turns.remove_from_order(draft, who)
