"""Character sheets to print, one to a page. The page has no script, and loads nothing."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby

from tracker.model.combatant import Combatant
from tracker.model.display_values import Fact, Gauge
from tracker.model.fight import Fight
from tracker.rules import to_keys
from tracker.web import page

MAX_BOXES = 100  # a larger number is written in, and not crossed off
MAX_TILE = 14  # characters in a value that is shown large, beside others
MIN_TILES = 4


def html(fight: Fight, combatants: Sequence[Combatant]) -> str:
    """A hero's sheet is handed to their player, so it never has the GM's notes or secrets."""
    shown = (to_keys.without_secrets(who) if who.player else who for who in combatants)
    title = combatants[0].name if len(combatants) == 1 else fight.title
    return page.build_static("sheets", title, "".join(_sheet(fight, who) for who in shown))


def _tag(name: str, text: str, style: str = "") -> str:
    attribute = f' class="{style}"' if style else ""
    return f'<{name}{attribute} dir="auto">{escape(text)}</{name}>' if text else ""


def _sheet(fight: Fight, who: Combatant) -> str:
    facts = list(fight.system.sheet(fight.rules, who, fight.combatants))
    conditions = ", ".join(each.text for each in who.conditions)
    facts += [Fact("Conditions", conditions), Fact("Alias", who.alias), Fact("Notes", who.notes)]
    life = (
        Gauge("standing", who.standing, who.count)
        if who.count
        else Gauge("hit points", who.hp, who.max_hp)
    )
    gauges = [] if who.hazard else [life, *fight.system.gauges(who)]
    role = "Player: " if who.player else who.side
    sections = "".join(_sections([it for it in facts if it.value]))
    return (
        f"<article><header>{_tag('h1', who.name)}{_tag('p', fight.system.title)}"
        f"{_tag('p', role, 'player' if who.player else 'side')}</header>"
        f'<div class="gauges">{"".join(map(_gauge, gauges))}</div>'
        f'{sections}<div class="lines"></div></article>\n'
    )


def _gauge(gauge: Gauge) -> str:
    """Return the number, and a box to cross off for each point. Those lost are crossed already."""
    lost = gauge.most - max(0, gauge.now)
    boxes = (
        '<i class="lost"></i>' * lost + "<i></i>" * (gauge.most - lost)
        if gauge.most <= MAX_BOXES
        else ""
    )
    number = f"{gauge.now:,} of {gauge.most:,}" if lost else f"{gauge.most:,}"
    return (
        f"<section><div>{_tag('b', number)}{_tag('h2', gauge.label)}</div>"
        f'<p class="{"boxes" if boxes else "blank"}">{boxes}</p></section>'
    )


def _sections(facts: Sequence[Fact]) -> Iterator[str]:
    """Yield a grid for each run of short values, and a table for each run of other facts."""
    runs = [list(run) for _, run in groupby(facts, key=_is_short)]
    tiled = {id(it) for run in runs if len(run) >= MIN_TILES for it in run if _is_short(it)}
    for is_tiled, run in groupby(facts, key=lambda it: id(it) in tiled):
        if is_tiled:
            tiles = (
                f"<div>{_tag('h2', it.label)}{_tag('b', it.value)}{_tag('small', it.working)}</div>"
                for it in run
            )
            yield f'<div class="tiles">{"".join(tiles)}</div>'
        else:
            rows = (_row(label, list(same)) for label, same in groupby(run, lambda it: it.label))
            yield f"<table>{''.join(rows)}</table>"


def _is_short(fact: Fact) -> bool:
    return len(fact.value) <= MAX_TILE and not fact.value[0].isalpha()


def _row(label: str, facts: Sequence[Fact]) -> str:
    # A text with runs of spaces, such as a sketch, needs a font in which they line up.
    values = (
        f"<p>{_tag('span', it.value, 'drawn' * ('  ' in it.value))} {_tag('small', it.working)}</p>"
        for it in facts
    )
    return f"<tr>{_tag('th', label)}<td>{''.join(values)}</td></tr>"
