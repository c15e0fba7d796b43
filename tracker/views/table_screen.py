"""The players' screen, drawn from their projection and from nothing else."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len

from tracker.core.fight.combatant import UP
from tracker.core.fight.events import Entry
from tracker.core.fight.history import History
from tracker.views import big, lines, log, players, roster
from tracker.views.lines import Line, Span
from tracker.views.players import Projection, Seen

NEWS = 8  # entries


def of(history: History, cells: int, rows: int) -> list[Line]:
    return draw(players.project(history.fight), players.latest(history, NEWS), cells, rows)


def replayed(whole: History, then: History, cells: int, rows: int) -> list[Line]:
    """An earlier step of the `whole` fight, less whatever has been made secret since."""
    view = players.project(players.as_still_known(then.fight, whole.fight))
    return draw(view, players.latest(whole, NEWS, then.cursor), cells, rows)


def draw(view: Projection, latest: Sequence[Entry], cells: int, rows: int) -> list[Line]:
    head = _head(view, cells, large=rows >= 34 and cells >= 110)
    room = rows - len(head) - 2
    order = _large_rows(view, cells, room - 8) if rows >= 34 else []
    if not order:
        order = _small_rows(view, cells, room - (max(3, room // 3) if room > 8 else 1))
    rule: Line = [(" " + "─" * (cells - 2), "faint")]
    return [*head, rule, *order, rule, *_news(latest, cells, room - len(order))]


def _head(view: Projection, cells: int, large: bool) -> list[Line]:
    number = big.letters(str(view.round) if view.round else "-", large)
    left = max(len(number[0]), 8) + 6
    name = view.result or (
        "The end" if view.finished else view.now.name if view.now else "Get ready"
    )
    acting = view.now if not view.finished and not view.result else None
    sizes = (big.letters(name, size) for size in (large, False))
    shown = next((each for each in sizes if each and len(each[0]) <= cells - left), [])
    under: Line = [("  ROUND".ljust(left), "dim")]
    if not shown:
        under += [(f" {name} ", "now"), ("  ", "")]
    if acting:
        under.append((f"to act, on phase {view.phase}" if view.phase else "to act", "dim"))
    role = acting.badge.role if acting else "accent"
    return [
        lines.spread([], [(lines.shorten(view.title, cells - 2) + " ", "dim")], cells),
        *(
            [("  " + digits.ljust(left - 2), "bold"), (letters, role)]
            for digits, letters in zip_longest(number, shown, fillvalue="")
        ),
        under,
    ]


def _news(latest: Sequence[Entry], cells: int, rows: int) -> list[Line]:
    """The last thing in large letters where they fit, over what came before it."""
    found: list[Line] = []
    for entry in reversed(latest):
        large = big.wrapped(entry.text, cells - 4, min(3, (rows - 1) // 3)) if not found else []
        role = log.TONES[entry.tone] if not found else "dim"
        found += [[("  " + row, role)] for row in large] or lines.wrap(
            [("  " + entry.text, role)], cells, 4
        )
    return found[:rows]


def _turn(view: Projection, who: Seen) -> Span:
    if view.finished:
        return "        ", ""
    if who is view.now:
        return "  NOW ▶ ", "accent bold"
    return ("   next " if who is view.next else "        "), "dim"


def _large_rows(view: Projection, cells: int, rows: int) -> list[Line]:
    """Names and health in large letters. None, unless all fit."""
    states = (f"{who.hp}/{who.max_hp}" if who.max_hp else who.health for who in view.everyone)
    pairs = [
        (big.letters(who.name), big.letters(state))
        for who, state in zip(view.everyone, states, strict=True)
    ]
    if not pairs or not all(name and state for name, state in pairs) or 3 * len(pairs) > rows:
        return []
    left, right = (max(len(each[0]) for each in column) for column in zip(*pairs, strict=True))
    if left + right + 14 > cells:
        return []
    found: list[Line] = []
    for who, (name, state) in zip(view.everyone, pairs, strict=True):
        spare, words = cells - left - right - 20, _words(who, health=bool(who.max_hp))
        beside = lines.width(words) <= spare
        more = [_meter(who, min(40, spare)) if spare > 7 else [], words if beside else [], []]
        for row in range(3):
            lead = [_turn(view, who), who.badge.span] if row == 1 else [(" " * 10, "")]
            found.append(
                [
                    *lead,
                    (name[row].ljust(left + 4), who.badge.role),
                    (state[row].ljust(right + 4), _role(who)),
                    *more[row],
                ]
            )
        if not beside and lines.width(words):
            found.append([(" " * 10, ""), *words])
    return found if len(found) <= rows else []


def _small_rows(view: Projection, cells: int, rows: int) -> list[Line]:
    everyone = list(view.everyone)
    if len(everyone) > rows:
        place = next((index for index, who in enumerate(everyone) if who is view.now), 0)
        # The players' own characters always show, and then whoever is nearest to acting.
        nearest = sorted(
            range(len(everyone)),
            key=lambda at: (at != place, not everyone[at].player, (at - place) % len(everyone)),
        )
        everyone = [everyone[at] for at in sorted(nearest[: max(0, rows - 1)])]
    names = min(cells // 3, max((cell_len(who.name) for who in everyone), default=0))
    found: list[Line] = []
    for who in everyone:
        meter = _meter(who, max(8, min(40, (cells - names - 10) // 3)))
        if who.max_hp and not who.count:
            meter.append((f"{who.hp}/{who.max_hp}  ", "bold"))
        name = lines.fit_name(who.name, names) + "  ", f"{who.badge.role} bold"
        found.append([_turn(view, who), who.badge.span, name, *meter, *_words(who)])
        if rows >= 2 * len(everyone):
            found.append([])
    if left_out := len(view.everyone) - len(everyone):
        found.append([(f"          and {left_out:,} more", "dim")])
    return found


def _meter(who: Seen, cells: int) -> Line:
    if who.count:
        return [*lines.pips(who.standing, who.count, min(cells, who.count), _role(who)), ("  ", "")]
    return [*lines.bar(who.hp, who.max_hp, cells, _role(who)), ("  ", "")] if who.player else []


def _role(who: Seen) -> str:
    """A foe has no bar, so the colour has to tell hurt from unhurt."""
    return (
        "ink"
        if who.health in (players.HURT, players.HAZARD) and not who.player
        else roster.health_role(who.status)
    )


def _words(who: Seen, health: bool = True) -> Line:
    role, found = _role(who), []
    if health and (not who.max_hp or role != "good"):
        found.append((f"{who.health}  ", f"{role} bold"))
    if who.extra_hp:
        found.append((f"+{who.extra_hp} extra  ", "good"))
    found += [(f"{each.label} {each.now}/{each.most}  ", "power") for each in who.gauges]
    return [*found, (", ".join(who.conditions) if who.status in UP else "", "note")]


def waiting(cells: int, rows: int) -> list[Line]:
    words: list[Line] = [[(row, "accent")] for row in big.letters("tracker")]
    words += [[], [("Waiting for the game master to open a fight…", "dim")]]
    return [*[[]] * ((rows - len(words)) // 2), *(lines.centre(line, cells) for line in words)]
