"""Taking members out of a group."""

from attrs import evolve

from tracker.core import limits
from tracker.core.fight.combatant import Combatant
from tracker.core.fight.command import Command
from tracker.core.fight.draft import Draft
from tracker.core.language.verb import Kind, Param, Verb
from tracker.core.refusal import Refusal
from tracker.core.rules import roster
from tracker.core.text import series_name
from tracker.core.verbs import params


def detach(draft: Draft, group: Combatant, count: int, name: str) -> Combatant:
    """Take members out of a group. They keep its place in the order."""
    if count > group.standing or count >= group.count:
        raise Refusal(
            f"{group.name} has {group.standing} standing of {group.count or 'no group'}. "
            "Take fewer, and leave at least one member."
        )
    names = draft.names()
    who, name = names.claim(name or names.numbered(series_name(group.name)))
    rest, part = draft.system.detach(evolve(group, count_dice=""), count)
    draft.put(draft.system.settle(rest))
    order = []
    for place in draft.fight.order:
        order.append(place)
        if place.who == group.id:
            order.append(place._replace(who=who))
    draft.fight = evolve(draft.fight, order=tuple(order))
    # Those who leave in the group's turn, with their action unused, act right after it.
    early = draft.fight.turn == group.id and group.actions_left >= count
    detached: Combatant = evolve(
        part,
        id=who,
        name=name,
        dealt=0,
        taken=0,
        ran=0,
        acted=max(0, group.acted - rest.bodies * group.actions),
        turns_used=group.turns_used - early,
    )
    return draft.put(detached)


def split(draft: Draft, command: Command) -> None:
    group = draft[command.who("group")]
    part = detach(draft, group, command.number("n"), command.text("name"))
    draft.say(group, f" split, and {part.count:,} went on as ", part, ".")


def promote(draft: Draft, command: Command) -> None:
    group = draft[command.who("group")]
    if group.count == 1 and group.standing:
        name = draft.names().claim(command.text("name"))[1] if command.text("name") else group.name
        part = evolve(group, name=name, count_dice="")
    else:
        part = detach(draft, group, 1, command.text("name"))
    promoted, defaults = draft.system.promote(draft.rules, part)
    if command.text("hp"):
        defaults = defaults | {"hp": command.text("hp")}
    values = roster.read(draft, defaults)
    draft.say(draft.put(roster.edited(draft, promoted, values)), " stepped out from the crowd.")


_GROUP = params.someone("group", params.is_group)
_NEW_NAME = Param("name", Kind.TEXT, "empty: the next number", positional=True)

VERBS = (
    Verb(
        "split",
        "Split a group",
        "Make some of its members a group of their own",
        split,
        (_GROUP, params.amount("how many leave", low=1, high=limits.GROUP), _NEW_NAME),
    ),
    Verb(
        "promote",
        "Promote a mook",
        "Make one member of a group a named character",
        promote,
        (_GROUP, _NEW_NAME, Param("hp", Kind.WORD, "a number or dice; empty: by the rules")),
    ),
)
