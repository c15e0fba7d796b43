"""The GM's view of the turn order as rows, and of one combatant as a card or a full sheet."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from attrs import evolve
from rich.cells import cell_len
from rich.text import Text

from tracker.model.armies import MIN_COPIES, by_series
from tracker.model.combatant import UP, Combatant, Status
from tracker.model.display_values import Fact
from tracker.model.fight import SIDE_PREFIX, Fight
from tracker.model.text import series_name
from tracker.rules import effects
from tracker.views import lines, sides
from tracker.views.marks import Audience, gauge_marks, row_marks
from tracker.views.players.crowd import folded_name
from tracker.views.players.model import Badge, Mark
from tracker.views.rows import full_life, health_role

MAX_UNFOLDED_ROWS = 12


class OrderRow(NamedTuple):
    """One line of the order. Someone who acts several times in a round has several."""

    who: int
    at: int | None = None  # the initiative count, unless they are not in the order
    nth: int = 1  # which of their turns in the round this is, if they have several
    folded: tuple[int, ...] = ()  # the ids of the other copies that it stands for

    @property
    def is_extra_turn(self) -> bool:
        return self.nth > 1


def rows(fight: Fight) -> list[OrderRow]:
    """Return a row for each turn in the round, and then one for anyone who has no turn."""
    seen: Counter[int] = Counter()
    found = []
    for who, at in fight.order:
        seen[who] += 1
        found.append(OrderRow(who, at, seen[who]))
    return found + [OrderRow(who) for who in fight.combatants if who not in seen]


def likeness(fight: Fight, who: Combatant) -> object:
    """Return a value that is equal for copies that can share a row, and None for anyone else."""
    is_plain = not who.members_up or who.hp == who.max_hp
    if not is_plain or who.player or who.count or (series := series_name(who.name)) == who.name:
        return None
    marks = who.conditions if who.members_up else (), who.hidden, who.waiting, who.holding
    return series, who.side, who.status, marks, who.extra_hp, who.braced, *fight.system.marks(who)


def copies_alike(fight: Fight) -> list[list[int]]:
    """Return the ids in each set of copies that are alike, and unhurt or down."""
    found = defaultdict[object, list[int]](list)
    for who in fight:
        if key := likeness(fight, who):
            found[key].append(who.id)
    return [sorted(ids) for ids in found.values()]


def fold(
    every: list[OrderRow], alike: Sequence[Sequence[int]], turn: int, selected: int
) -> list[OrderRow]:
    """In a long order, fold each set of copies that are `alike` into one row.

    Whoever has the turn keeps a row, and so does the selected copy.
    """
    if len(every) <= MAX_UNFOLDED_ROWS:
        return every
    waiting = ([it for it in ids if it != turn] for ids in alike)
    others = {
        ids[0]: tuple(it for it in ids[1:] if it != selected)
        for ids in waiting
        if len(ids) >= MIN_COPIES
    }
    hidden = set[int]().union(*others.values())
    return [
        row._replace(folded=others[row.who]) if row.who in others else row
        for row in every
        if row.who not in hidden and not (row.is_extra_turn and row.who in others)
    ]


def figures(who: Combatant) -> str:
    """Return what is left of someone's hit points or members, such as "13/30"."""
    return f"{who.life}/{full_life(who)}"


def _marks(fight: Fight, who: Combatant, is_friend: bool = True) -> list[Mark]:
    """Return the GM's marks, led by the state of anyone who is wounded or worse."""
    role = f"{health_role(who.status)} bold" if is_friend else "bold" if who.members_up else "dim"
    state = [] if who.status is Status.OK else [Mark(who.state, role)]
    return state + row_marks(fight, who, Audience.GM)


def is_marked(fight: Fight, who: Combatant) -> bool:
    """Return whether someone who is up has a mark, which the GM must not miss."""
    return bool(who.members_up and _marks(fight, who))


class Columns(NamedTuple):
    """The widths that every row shares."""

    tag: int
    at: int
    name: int
    bar: int
    figures: int
    gauge: int  # the width of a second bar, or 0 unless everyone has a gauge
    badges: Mapping[str, Badge]
    friends: frozenset[str]  # the sides whose wounds are bad news for the party

    @staticmethod
    def inputs(fight: Fight, who: Combatant) -> object:
        """Return all that the columns depend on, of one combatant."""
        return who.name, who.count, who.max_hp, who.side, who.unseen, who.player, who.hp < 0

    @classmethod
    def for_width(cls, fight: Fight, width: int) -> "Columns":
        everyone = list(fight)
        tag = max((len(who.tag) for who in everyone), default=1)
        at = max((len(str(place.at)) for place in fight.order), default=0)
        most = max((len(str(full_life(who))) for who in everyone), default=1)
        longest = max((cell_len(who.name) for who in everyone), default=4)
        paired = bool(everyone) and all(fight.system.gauges(who) for who in everyone)
        # The name and the bars share what is left after the other columns and one word of status.
        digits = 2 * most + 2 + any(who.hp < 0 for who in everyone)
        room = width - (tag + at + digits + 6) - (5 if paired else 9)
        name = min(longest, max(8, room - (10 if paired else 5), room // 3), 32)
        spare = room - name
        bar = max(
            5, min(24, spare * 3 // 5 if paired else spare, max(10, spare // (3 if paired else 2)))
        )
        gauge = max(3, bar * 2 // 3) if paired else 0
        return cls(tag, at, name, bar, digits, gauge, sides.badges(fight), sides.friends(fight))


def _name_line(fight: Fight, row: OrderRow, columns: Columns, acting: bool, selected: bool) -> Text:
    who = fight[row.who]
    at = "" if row.at is None else row.at
    badge = columns.badges[who.side]
    name_role = f"{badge.role} bold" if who.player or acting else badge.role
    if row.is_extra_turn and not acting:
        name_role = "dim"
    elif not who.members_up or who.away:
        name_role = "faded"
    done = row.at is not None and who.fighting and row.nth <= who.turns_used and not who.holding
    name = lines.fit_name(who.name, columns.name)
    if row.folded:
        names = [fight[it].name for it in (row.who, *row.folded)]
        if cell_len(name := folded_name(names)) > columns.name or "×" in name:
            name = series_name(who.name)
        name, done = (
            lines.fit(name, columns.name),
            done and all(fight[it].turns_used for it in row.folded),
        )
    return Text.assemble(
        ("▶", "accent bold") if acting else ("✓" if done else " ", "dim"),
        (f" {who.tag:>{columns.tag}} ", "picked" if selected else "tag"),
        (f"{at:>{columns.at}} " if columns.at else " ", "dim"),
        badge.span,
        (name.rstrip(), name_role),
        " " * (1 + len(name) - len(name.rstrip())),
    )


def _meter(who: Combatant, columns: Columns) -> Text:
    """A bar has its side's colour, until one of the party is down to half."""
    in_danger = who.side in columns.friends and 2 * who.life <= full_life(who)
    role = "bad" if in_danger else columns.badges[who.side].role
    return (lines.pips if who.count else lines.bar)(who.life, full_life(who), columns.bar, role)


def row_parts(
    fight: Fight, row: OrderRow, columns: Columns, acting: bool, selected: bool = False
) -> tuple[Text, Text]:
    """Return a row's aligned columns, and the marks that follow them."""
    who, line = fight[row.who], _name_line(fight, row, columns, acting, selected)
    if row.is_extra_turn:
        return Text.assemble(line, ("acts again" if who.fighting else "", "dim")), Text()
    if who.hazard:
        return Text.assemble(line, ("hazard", "dim")), lines.with_commas(_marks(fight, who))
    if row.folded:
        copies = 1 + len(row.folded)
        line += lines.pips(
            copies * who.members_up, copies, columns.bar, columns.badges[who.side].role
        )
        line.append(f"×{copies:,}".rjust(columns.figures), "bold" if who.members_up else "dim")
        return line, lines.with_commas(_marks(fight, who, who.side in columns.friends))
    if who.members_up or columns.bar > 10 or len(who.state) < 8:  # a long state takes its place
        line += _meter(who, columns)
        line.append(f"{figures(who):>{columns.figures}}", "bold" if who.status in UP else "dim")
    else:
        line.append(figures(who), "dim")
    extras = _marks(fight, who, who.side in columns.friends)
    for gauge in fight.system.gauges(who) if who.members_up else ():
        if columns.gauge:
            line += Text.assemble(" ", lines.bar(gauge.now, gauge.most, columns.gauge, "power"))
            line.append(f"{gauge.now:>3}", "power")
        else:
            # In a narrow row the maximum is left out. The card still shows it.
            most = f"/{gauge.most}" if columns.bar > 10 else ""
            extras.append(Mark(f"{gauge.label} {gauge.now}{most}", "power"))
    if (dice := who.count_dice if who.count else who.hp_dice) and not fight.round:
        extras.append(Mark(f"{'number' if who.count else 'hp'} from {dice}", "dim"))
    if who.copies and not fight.round:
        extras.append(Mark(f"one of {who.count_dice}", "dim"))
    if who.object:
        extras.append(Mark("object", "dim"))
    return line, lines.with_commas(extras)


def preview_lines(fight: Fight, combatants: Sequence[Combatant], width: int) -> list[Text]:
    """Return a short list of names and sizes, for previewing an encounter."""
    badges, found = sides.badges(fight), []
    for who, *copies in by_series(combatants)[:40]:
        if copies:
            standing = sum(it.members_up for it in (who, *copies))
            size = f"×{(not fight.round and who.count_dice) or standing}"
        elif who.hazard:
            size = "hazard"
        elif who.count:
            size = f"×{(not fight.round and who.count_dice) or who.standing}"
        else:
            size = who.hp_dice if who.hp_dice and not fight.round else figures(who)
        if who.due:
            size = f"round {who.arrives}  {size}"
        badge = badges[who.side]
        name = Text.assemble(
            badge.span, (series_name(who.name) if copies else who.name, badge.role)
        )
        found.append(lines.spread(name, Text.styled(size, "dim"), min(width, 40)))
    return found


def is_acting(fight: Fight, row: OrderRow) -> bool:
    if row.who != fight.turn or fight.is_over():
        return False
    return row.at == fight.phase if (row.who, fight.phase) in fight.order else not row.is_extra_turn


def _state_facts(fight: Fight, who: Combatant) -> list[Fact]:
    state = [text for text, _ in _marks(fight, evolve(who, conditions=()))]
    if who.conditions:
        state.append(effects.describe_all(fight, who))
    if who.status is Status.OUT_OF_GAME and not who.object:
        state[0] += " (dead, or beyond healing)"
    if who.front:
        state.append(f"a front of {who.front:,}")
    if who.targets:
        state.append(f"goes for {', '.join(it.removeprefix(SIDE_PREFIX) for it in who.targets)}")
    if who.morale_phrase:
        state.append(who.morale_phrase)
    counts = [f"{figures(who)} {'standing' if who.count else 'hp'}"]
    counts += [mark.text for mark in gauge_marks(fight, who)]
    if who.hazard:
        counts = ["a turn of its own: deal its damage, or leave a condition, by hand"]
    return [Fact("Has", " · ".join(counts)), *([Fact("Now", ", ".join(state))] if state else [])]


def _alias_and_notes(who: Combatant) -> list[Fact]:
    return [fact for fact in (Fact("Alias", who.alias), Fact("Notes", who.notes)) if fact.value]


def card(fight: Fight, who: Combatant, width: int) -> list[Text]:
    """Return the facts that the GM needs about someone during a fight."""
    facts = [
        *_state_facts(fight, who),
        *(() if who.hazard else fight.system.card(fight.rules, who, fight.combatants)),
        *_alias_and_notes(who),
    ]
    if width >= 44:
        return _fact_lines([Fact(fact.label, fact.value) for fact in facts], width)
    # Too narrow for a column of labels.
    flowing = (Text.assemble((f"{fact.label} ", "dim"), fact.value) for fact in facts)
    return [line for each in flowing for line in lines.wrap(each, width, 1)]


def sheet(fight: Fight, who: Combatant, width: int) -> list[Text]:
    side = Fact("Side", who.side + (", a player's character" if who.player else ""))
    facts = fight.system.sheet(fight.rules, who, fight.combatants)
    return _fact_lines([side, *_state_facts(fight, who), *facts, *_alias_and_notes(who)], width)


def _fact_lines(facts: Sequence[Fact], width: int) -> list[Text]:
    """Return the facts as a column of labels, with their values wrapped beside them."""
    longest = max((cell_len(fact.label) for fact in facts), default=0)
    hang, found = min(width // 2, longest + 1 + (width > 50)), []
    for fact in facts:
        label, working = lines.fit(fact.label, hang - 1) + " ", fact.working and f"  {fact.working}"
        found += lines.wrap(
            Text.assemble((label, "dim"), fact.value, (working, "dim")), width, hang
        )
    return found
