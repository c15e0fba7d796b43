"""The players' screen, drawn from their projection and from nothing else."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len

from tracker.core.fight.events import Entry
from tracker.core.fight.history import History
from tracker.views import big, lines, log, players, roster
from tracker.views.lines import Line
from tracker.views.players import Projection, Seen


def of(history: History, cells: int, rows: int) -> list[Line]:
    return draw(players.project(history.fight), players.latest(history, 8), cells, rows)


def draw(view: Projection, latest: Sequence[Entry], cells: int, rows: int) -> list[Line]:
    head = _head(view, cells, large=rows >= 34 and cells >= 110)
    room = rows - len(head) - 2
    news = min(8, max(3, room - 2 * len(view.everyone) - 1)) if room > 8 else 1
    room -= news
    gap = 2 if room >= 2 * len(view.everyone) else 1
    everyone = list(view.everyone)
    if len(everyone) > room:
        place = next((index for index, who in enumerate(everyone) if who is view.now), 0)
        # The players' own characters always show, and then whoever is nearest to acting.
        nearest = sorted(
            range(len(everyone)),
            key=lambda at: (at != place, not everyone[at].player, (at - place) % len(everyone)),
        )
        everyone = [everyone[at] for at in sorted(nearest[: max(0, room - 1)])]
    names = min(cells // 3, max((cell_len(who.name) for who in everyone), default=0))
    order = _large_rows(view, cells) if rows - len(head) - 5 >= 4 * len(view.everyone) else []
    if order:
        news, room = min(news, room + news - len(order)), max(room, len(order))
    else:
        order = [line for who in everyone for line in (_row(view, who, names, cells), [])[:gap]]
    if left_out := len(view.everyone) - len(everyone):
        order += [[(f"    and {left_out:,} more", "dim")]] if len(order) < room else []
    told = [
        line
        for each in latest
        for line in lines.wrap([("  " + each.text, log.TONES[each.tone])], cells, 4)
    ]
    rule: Line = [(" " + "─" * (cells - 2), "faint")]
    return [*head, rule, *order, *[[]] * (room - len(order)), rule, *told[-news:]]


def _head(view: Projection, cells: int, large: bool) -> list[Line]:
    number = big.letters(str(view.round) if view.round else "-", large)
    left = max(len(number[0]), 8) + 6
    name = "The end" if view.finished else view.now.name if view.now else "Get ready"
    playing = view.now and not view.finished
    sizes = (big.letters(view.result or name, size) for size in (large, False))
    shown = next((each for each in sizes if each and len(each[0]) <= cells - left), [])
    following: Line = [("next: ", "dim"), (view.next.name, "bold")] if playing and view.next else []
    phase = f"  phase {view.phase}" if view.phase else ""
    return [
        lines.spread([], [(lines.shorten(view.title, cells - 2) + " ", "dim")], cells),
        *(
            [("  " + digits.ljust(left - 2), "bold"), (letters, "accent")]
            for digits, letters in zip_longest(number, shown, fillvalue="")
        ),
        *([[]] if large else []),
        [
            ("  ROUND".ljust(left), "dim"),
            (f" {'NOW ▶ ' if playing else ''}{name} ", "now"),
            ("  ", ""),
            *following,
            (phase, "dim"),
        ],
    ]


def _large_rows(view: Projection, cells: int) -> list[Line]:
    """Names and health in large letters, under a line of small ones. None, unless all fit."""
    states = (f"{who.hp}/{who.max_hp}" if who.max_hp else who.health for who in view.everyone)
    pairs = [
        (big.letters(who.name), big.letters(state))
        for who, state in zip(view.everyone, states, strict=True)
    ]
    if not pairs or not all(name and state for name, state in pairs):
        return []
    left, right = (
        max(len(letters[0]) for letters in column) for column in zip(*pairs, strict=True)
    )
    found: list[Line] = []
    for who, (name, state) in zip(view.everyone, pairs, strict=True):
        role = "accent" if who is view.now else "power" if who.player else ""
        health = _role(who)
        mark = "  ▶ " if who is view.now else "    "
        found.append([(mark, "accent bold"), (lines.fit(who.name, left + 6), "dim"), *_words(who)])
        rows = [
            [(f"    {a.ljust(left + 6)}", role), (b, health)]
            for a, b in zip(name, state, strict=True)
        ]
        if who.max_hp:
            size = min(40, cells - left - 42)
            rows[1] += [
                (" " * (28 - len(state[1])), ""),
                *(lines.bar(who.hp, who.max_hp, size, health) if size > 4 else []),
            ]
        found += rows
    return found if left + right + 10 <= cells else []


def _row(view: Projection, who: Seen, names: int, cells: int) -> Line:
    acting, role = who is view.now and not view.finished, _role(who)
    size = max(8, min(40, (cells - names) // 3))
    line: Line = [
        ("  ▶ " if acting else "    ", "accent bold"),
        (
            lines.fit_name(who.name, names),
            "acting" if acting else "player" if who.player else "bold",
        ),
        ("  ", ""),
    ]
    if who.count:
        line += [*lines.pips(who.standing, who.count, min(size, who.count), role), ("  ", "")]
    elif who.player:
        line += [*lines.bar(who.hp, who.max_hp, size, role), (f"  {who.hp}/{who.max_hp}  ", "bold")]
    return line + _words(who)


def _role(who: Seen) -> str:
    """A foe has no bar, so the colour has to tell hurt from unhurt."""
    return (
        "ink" if who.health == players.HURT and not who.player else roster.health_role(who.status)
    )


def _words(who: Seen) -> Line:
    role = _role(who)
    health = [(f"{who.health}  ", f"{role} bold")] if not who.max_hp or role != "good" else []
    gauges = [(f"{each.label} {each.now}/{each.most}  ", "power") for each in who.gauges]
    return [*health, *gauges, (", ".join(who.conditions), "note")]


def waiting(cells: int, rows: int) -> list[Line]:
    words: list[Line] = [[(row, "accent")] for row in big.letters("tracker")]
    words += [[], [("Waiting for the game master to open a fight…", "dim")]]
    return [*[[]] * ((rows - len(words)) // 2), *(lines.centre(line, cells) for line in words)]
