"""The order as rows, and one combatant as a card or a sheet."""

from collections.abc import Sequence

from attrs import frozen
from rich.cells import cell_len

from tracker.core.fight.combatant import UP, Combatant, Condition, Status
from tracker.core.fight.rulebook import Fact
from tracker.core.fight.state import Fight
from tracker.core.rules import turns
from tracker.views import lines
from tracker.views.lines import Line


@frozen
class Row:
    who: int
    at: int | None = None  # the initiative count, for someone with a place
    again: bool = False  # a later place in the same round


def rows(fight: Fight) -> list[Row]:
    seen: set[int] = set()
    found = []
    for who, at in fight.order:
        found.append(Row(who, at, who in seen))
        seen.add(who)
    return found + [Row(who) for who in fight.combatants if who not in seen]


def health_role(status: Status) -> str:
    return "good" if status is Status.OK else "warn" if status is Status.WOUNDED else "bad"


def figures(who: Combatant) -> str:
    return f"{who.life}/{who.count or who.max_hp}"


def condition_words(fight: Fight, condition: Condition) -> str:
    dice = f" ({condition.dice:+})" if condition.dice else ""
    left = f" {turns.rounds_left(fight, condition)}" if condition.ends_round else ""
    return f"{condition.text}{dice}{left}"


def marks(fight: Fight, who: Combatant) -> Line:
    """What else there is to know at a glance, the most pressing first."""
    found = [(who.state, f"{health_role(who.status)} bold")] if who.status is not Status.OK else []
    found += [(word, "accent") for word in ("hidden", "waiting", "holding") if getattr(who, word)]
    found += [("disguised", "accent")] if who.alias and not who.unseen else []
    if who.actions > 1:
        found.append((f"{who.actions_left} of {who.bodies * who.actions} actions left", "accent"))
    found += [(condition_words(fight, each), "note") for each in who.conditions]
    return found


@frozen
class Columns:
    """The widths that every row shares."""

    tag: int
    at: int
    name: int
    bar: int
    figures: int
    gauge: int  # a second bar, where everyone has a second gauge and there is room

    @staticmethod
    def differ(one: Combatant, other: Combatant) -> bool:
        """Whether a change to someone could change the widths."""
        return len({(who.name, who.count, who.max_hp, who.hp < 0) for who in (one, other)}) > 1

    @classmethod
    def fitting(cls, fight: Fight, cells: int) -> "Columns":
        everyone = list(fight)
        tag = max((len(who.tag) for who in everyone), default=1)
        at = max((len(str(place.at)) for place in fight.order), default=0)
        most = max((len(str(who.count or who.max_hp)) for who in everyone), default=1)
        longest = max((cell_len(who.name) for who in everyone), default=4)
        paired = bool(everyone) and all(fight.system.gauges(who) for who in everyone)
        # What the name and the bars share, once a word of status has its place.
        room = cells - (tag + at + 2 * most + 7) - (5 if paired else 11)
        name = min(longest, max(8, room - (10 if paired else 6), room // 3), 32)
        spare = room - name
        bar = max(
            5, min(24, spare * 3 // 5 if paired else spare, max(10, spare // (3 if paired else 2)))
        )
        return cls(
            tag,
            at,
            name,
            bar,
            2 * most + 2 + any(who.hp < 0 for who in everyone),
            max(3, bar * 2 // 3) if paired else 0,
        )


def row_line(
    fight: Fight, row: Row, columns: Columns, acting: bool, selected: bool = False
) -> Line:
    line, rest = row_parts(fight, row, columns, acting, selected)
    return [*line, (" ", ""), *rest]


def row_parts(
    fight: Fight, row: Row, columns: Columns, acting: bool, selected: bool
) -> tuple[Line, Line]:
    """The columns, and the marks that follow them."""
    who = fight[row.who]
    at = "" if row.at is None else row.at
    name_role = (
        "acting" if acting else "faded" if not who.bodies else "player" if who.player else ""
    )
    name = lines.fit_name(who.name, columns.name)
    line: Line = [
        ("▶" if acting else " ", "accent bold"),
        (f" {who.tag:>{columns.tag}} ", "picked" if selected else "tag"),
        ((f"{at:>{columns.at + 1}} " if columns.at else ""), "dim"),
        ((" " if not columns.at else ""), ""),
        (name.rstrip(), "dim" if row.again and not acting else name_role),
        (" " * (1 + len(name) - len(name.rstrip())), ""),
    ]
    if row.again:
        return [*line, ("acts again" if who.fighting else "", "dim")], []
    role = health_role(who.status)
    if role == "good" and 2 * who.life <= (who.count or who.max_hp):
        role = "warn"
    draw = lines.pips if who.count else lines.bar
    line += draw(who.life, who.count or who.max_hp, columns.bar, role)
    line.append((f"{figures(who):>{columns.figures}}", "bold" if who.status in UP else "dim"))
    extras = marks(fight, who)
    for gauge in fight.system.gauges(who):
        if columns.gauge:
            line += [(" ", ""), *lines.bar(gauge.now, gauge.most, columns.gauge, "power")]
            line.append((f"{gauge.now:>3}", "power"))
        else:
            most = (
                f"/{gauge.most}" if columns.bar >= 10 else ""
            )  # left to the card where rows are tight
            extras.append((f"{gauge.label} {gauge.now}{most}", "power"))
    if who.hp_dice and not fight.round:
        extras.append((f"rolled on {who.hp_dice}", "dim"))
    if who.object:
        extras.append(("object", "dim"))
    return line, [part for span in extras for part in ((", ", "dim"), span)][1:]


def is_acting(fight: Fight, row: Row) -> bool:
    if row.who != fight.turn:
        return False
    return row.at == fight.phase if (row.who, fight.phase) in fight.order else not row.again


def _standing(fight: Fight, who: Combatant) -> list[Fact]:
    state = [text for text, _ in marks(fight, who)]
    counts = [f"{figures(who)} {'standing' if who.count else 'hp'}"]
    counts += [f"{each.label} {each.now}/{each.most}" for each in fight.system.gauges(who)]
    return [Fact("Has", " · ".join(counts)), *([Fact("Now", ", ".join(state))] if state else [])]


def _private(who: Combatant) -> list[Fact]:
    return [fact for fact in (Fact("Alias", who.alias), Fact("Notes", who.notes)) if fact.value]


def card(fight: Fight, who: Combatant, cells: int) -> list[Line]:
    facts = [
        *_standing(fight, who),
        *fight.system.card(fight.rules, who, fight.combatants),
        *_private(who),
    ]
    if cells >= 40:
        return table([Fact(fact.label, fact.value) for fact in facts], cells)
    # Too narrow for a column of labels.
    flowing = ([(f"{fact.label} ", "dim"), (fact.value, "")] for fact in facts)
    return [line for each in flowing for line in lines.wrap(each, cells, 1)]


def sheet(fight: Fight, who: Combatant, cells: int) -> list[Line]:
    side = Fact("Side", who.side + (", a player's character" if who.player else ""))
    return table(
        [
            side,
            *_standing(fight, who),
            *fight.system.sheet(fight.rules, who, fight.combatants),
            *_private(who),
        ],
        cells,
    )


def table(facts: Sequence[Fact], cells: int) -> list[Line]:
    hang = min(
        cells // 2, max((cell_len(fact.label) for fact in facts), default=0) + 1 + (cells > 50)
    )
    found = []
    for fact in facts:
        line = [(lines.fit(fact.label, hang - 1) + " ", "dim"), (fact.value, "")]
        found += lines.wrap(
            line + ([(f"  {fact.working}", "dim")] if fact.working else []), cells, hang
        )
    return found
