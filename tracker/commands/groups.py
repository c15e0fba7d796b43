"""The commands that take members out of a group, and put them back."""

from attrs import evolve

from tracker.commands import params
from tracker.model import limits
from tracker.model.command import Command
from tracker.model.draft import Draft
from tracker.model.refusal import Refusal
from tracker.model.verb import Kind, Param, Verb
from tracker.rules import from_keys, group_parts


def split(draft: Draft, command: Command) -> None:
    group = draft[command.who("group")]
    part = group_parts.detach(draft, group, command.number("n"), command.text("name"))
    draft.say(group, f" split, and {part.count:,} went on as ", part, ".")


def promote(draft: Draft, command: Command) -> None:
    group = draft[command.who("group")]
    if group.count == 1 and group.standing:
        name = draft.names().claim(command.text("name"))[1] if command.text("name") else group.name
        part = evolve(group, name=name, count_dice="")
    else:
        part = group_parts.detach(draft, group, 1, command.text("name"))
    promoted, defaults = draft.system.promote(draft.rules, part)
    if command.text("hp"):
        defaults = defaults | {"hp": command.text("hp")}
    promoted = from_keys.with_keys_set(draft, promoted, from_keys.read(draft, defaults))
    draft.say(draft.put(promoted), " stepped out from the crowd.")


def merge(draft: Draft, command: Command) -> None:
    part = draft[command.who("part")]
    if not (group := group_parts.original_group(draft.fight, part)):
        raise Refusal(
            f"{part.name} was not split from a group that is here. Name members who were."
        )
    if difference := group_parts.describe_difference(draft.fight, group, part):
        draft.forbid(
            f"{part.name} and {group.name} differ in {difference}.",
            "Make them alike with `clear` or `set`",
        )
    group_parts.merge(draft, part)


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
        "merge",
        "Merge a group",
        "Members who were split off go back",
        merge,
        (params.someone("part", lambda who: who.count and who.part_of),),
    ),
    Verb(
        "promote",
        "Promote a mook",
        "Make one member of a group a named character",
        promote,
        (_GROUP, _NEW_NAME, Param("hp", Kind.WORD, "a number or dice; empty: by the rules")),
    ),
)
