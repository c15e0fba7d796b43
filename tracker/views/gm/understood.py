"""The preview of notes: each combatant as it was understood, and whatever was not."""

from collections.abc import Callable, Iterator, Sequence

from rich.text import Text

from tracker.model.combatant import Combatant
from tracker.model.fight import Fight
from tracker.model.text import one_line, series_name, with_count
from tracker.notes.tables import Understood
from tracker.rules import from_keys, to_keys

_SHOWN_ELSEWHERE = ("name", "side", "player", "hp", "count", "notes")
_DOT = " · ", "faint"


def preview(
    fight: Fight, found: Sequence[Understood], reword: Callable[[str], str] = str
) -> list[Text]:
    """Return paragraphs, with any faults first. `reword` is applied to each fault."""
    in_order = sorted(found, key=lambda it: not it.described.faults)
    paragraphs = [
        line for it in in_order for line in _paragraphs(fight, it, bool(found[1:]), reword)
    ]
    return [_summary(found), *paragraphs] if found[1:] else paragraphs


def _summary(found: Sequence[Understood]) -> Text:
    faults = sum(len(it.described.faults) for it in found)
    unknown = sum(len(it.described.unknown) for it in found)
    heads = sum(who.count or 1 for it in found for who in it.made)
    is_rolled = any(who.count_dice for it in found for who in it.made)
    in_all = f", {'about ' * is_rolled}{heads:,} heads" if heads > len(found) else ""
    parts = [Text.styled(f"{len(found):,} entries{in_all}", "bold")]
    if faults:
        parts.append(Text.styled(f"✕ {with_count(faults, 'fault')} to mend", "bad bold"))
    if unknown:
        parts.append(Text.styled(f"? {unknown:,} not understood, and kept in the notes", "warn"))
    elif not faults:
        parts.append(Text.styled("every word was understood", "good"))
    return Text.styled(*_DOT).join(parts)


def _paragraphs(
    fight: Fight, found: Understood, is_one_of_many: bool, reword: Callable[[str], str]
) -> Iterator[Text]:
    described = found.described
    if found.made:
        yield _combatant(fight, found)
    for fault in described.faults:
        yield Text.styled(f"✕ {f'{described.place}: ' * is_one_of_many}{reword(fault)}", "bad")
    for warning in found.warnings:
        yield Text.styled(f"  ! {warning}", "warn")
    if described.unknown:
        label = "  ? " if is_one_of_many else "? Not understood, and kept in the notes: "
        yield Text.assemble((label, "warn bold"), (one_line("; ".join(described.unknown)), "warn"))


def _size(who: Combatant, copies: int) -> str:
    if who.count:
        return f"a group of {who.count_dice or f'{who.count:,}'}"
    hit_points = f"{who.hp_dice or f'{who.max_hp:,}'} hp"
    if who.count_dice or copies > 1:
        return f"{who.count_dice or copies} copies, {hit_points} each"
    return "" if who.hazard else hit_points


def _combatant(fight: Fight, found: Understood) -> Text:
    who, table, system = found.made[0], found.described.table, fight.system
    name = series_name(who.name) if who.count_dice or found.made[1:] else who.name
    size = _size(who, len(found.made))
    if "quality" in table and "hp" not in table and not who.count:
        size = "hit points are rolled"
    team = found.described.fights_with
    side = f"{who.side}, with {team}" if team else who.side
    parts = [Text.styled("a player's" if who.player else side, "accent"), Text(size)]
    if "from" in table:
        parts.append(Text.styled("from the library", "dim"))
    written = to_keys.as_table(fight, who, present=True)
    for key in (it for it in from_keys.COMMON_KEYS if it.name in written):
        if key.name not in _SHOWN_ELSEWHERE and not key.name.endswith("breaks_at"):
            value = key.show(getattr(who, key.attribute)) if key.attribute else written[key.name]
            parts.append(Text(key.label if written[key.name] is True else f"{key.label} {value}"))
    parts += [Text(who.morale_phrase)] if who.morale_phrase else []
    parts += [
        Text(f"{it.label} {it.most}")
        for it in system.gauges(who)
        if it.label not in who.rolled_keys
    ]
    facts = () if who.hazard else system.card(fight.rules, who, {who.id: who})
    parts += [Text.assemble((f"{it.label} ", "dim"), it.value) for it in facts]
    if notes := [it for it in who.notes.split("\n") if it and it not in found.described.unknown]:
        parts.append(Text.assemble(("Notes ", "dim"), "; ".join(notes)))
    return Text.assemble((f"{name}  ", "bold"), Text.styled(*_DOT).join(filter(None, parts)))
