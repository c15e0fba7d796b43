"""A fight in a few lines: who met whom, what the table will remember, and how it ended."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import groupby, pairwise
from typing import NamedTuple

from attrs import evolve

from tracker.core.text import counted, isolated, listed
from tracker.views.players.model import News, Row, Step, Story

MOST_MOMENTS = 16
ENOUGH_MOMENTS = 6  # slight ones are told only to make up so many


class Weight(IntEnum):
    """How well the table will remember something. In a long fight, the lightest is left out."""

    SLIGHT = 0
    NOTABLE = 1
    GREAT = 2


class Moment(NamedTuple):
    """A sentence: `before`, whom it befell, and `after`."""

    round: str
    weight: Weight
    before: str
    whom: tuple[tuple[Row, int], ...] = ()  # each with how many of them
    after: str = ""

    @property
    def text(self) -> str:
        several = sum(heads for _, heads in self.whom) > 1
        after = self.after.replace(" was ", " were ", 1) if several else self.after
        return f"{self.before}{_named(self.whom)}{after}"


def _named(those: Iterable[tuple[Row, int]]) -> str:
    """Copies, and the parts of a group, are counted under one name."""
    by_series = defaultdict[object, list[tuple[Row, int]]](list)
    for row, heads in those:
        by_series[row.key if row.player else (row.series, row.friend)].append((row, heads))
    names = []
    for members in by_series.values():
        row, heads = members[0][0], sum(heads for _, heads in members)
        if row.group and heads < row.heads:
            names.append(f"{heads:,} of {isolated(row.series)}")
        else:
            names.append(f"{isolated(row.series)} ({heads:,})" if heads > 1 else isolated(row.name))
    return listed(names)


def _changes(round: str, was: Row | None, row: Row, by: str, split: bool) -> Iterator[Moment]:
    """`split` says that a new row is only a part of a group that was there before."""
    whom = ((row, row.left if row.group and row.up else row.heads),)
    great = Weight.GREAT if row.player else Weight.NOTABLE
    if not was and not split:
        yield Moment(round, Weight.GREAT, "", whom, " came on the scene.")
    for text in row.conditions:
        if row.up and text not in (was.conditions if was else ()):
            turned = row.turned and not (was and was.turned)
            weight = Weight.GREAT if turned else Weight.NOTABLE if row.player else Weight.SLIGHT
            more = ", and changed sides" * turned
            yield Moment(round, weight, "", whom, f" was {isolated(text)}{more}.")
    if not was:
        return
    if row.withdrawn and not was.withdrawn:
        yield Moment(
            round, Weight.NOTABLE, "", ((row, was.left if row.group else 1),), f" {row.status}."
        )
    elif was.up and not row.up and not row.group:
        minor = row.series != row.name and not row.player
        yield _felled(round, Weight.SLIGHT if minor else Weight.GREAT, row, 1, by)
    elif row.group and row.fallen > was.fallen and row.left < was.left:
        weight = Weight.SLIGHT if row.up else Weight.NOTABLE
        yield _felled(round, weight, row, row.fallen - was.fallen, by)
    elif row.up and not was.up:
        yield Moment(round, great, "", whom, " got up again.")


def _felled(round: str, weight: Weight, row: Row, heads: int, by: str) -> Moment:
    if by:
        verb = "destroyed" if row.object else "felled"
        return Moment(round, weight, f"{by} {verb} ", ((row, heads),), ".")
    return Moment(round, weight, "", ((row, heads),), " was destroyed." if row.object else " fell.")


def _of_step(before: Step, step: Step, hazards_told: set[str]) -> Iterator[Moment]:
    """What a step changed, in the order of its lines. A change that no line told comes last."""
    old = {row.key: row for row in before.board.rows}
    new = {row.key: row for row in step.board.rows if row != old.get(row.key)}
    groups = {row.series for row in before.board.rows if row.group}
    hazards = {isolated(row.name) for row in step.board.rows if row.hazard} - hazards_told
    last_line = {key: at for at, line in enumerate(step.news) for key in line.about}
    round = f"Round {before.board.round}" if before.board.round else ""
    by = ""

    def changes(keys: Iterable[int]) -> Iterator[Moment]:
        for row in filter(None, (new.pop(key, None) for key in keys)):
            # The step that begins a fight brings everyone into sight, which is no news.
            was = old.get(row.key) or (None if before.board.begun else _as_it_began(row))
            yield from _changes(round, was, row, by, row.group and row.series in groups)

    for at, line in enumerate(step.news):
        if line.tone == "round":
            round, by = line.text, ""
        by = line.source or by
        unmasked = any(
            key in old and key in new and old[key].name != new[key].name for key in line.about
        )
        if line.source in hazards or unmasked or (step.memorable and not at):
            hazards_told.add(line.source)
            hazards.discard(line.source)
            yield Moment(round, Weight.GREAT, line.text)
        yield from changes(key for key in line.about if line.tone == "fall" or last_line[key] == at)
    yield from changes(list(new))


def _as_it_began(row: Row) -> Row:
    return evolve(row, up=True, fallen=0, left=row.most) if row.fallen else row


def _moments(story: Story) -> list[Moment]:
    found: list[Moment] = []
    hazards_told = set[str]()
    for before, step in pairwise(story.steps):
        if before.board.finished or (before.board.result and step.board.result):
            continue  # a rest that wakes the losers is no part of the fight
        for moment in _of_step(before, step, hazards_told) if step.board.begun else ():
            last = found[-1] if found else None
            if last and last.whom and last[::2] == moment[::2]:  # the same round and words
                weight = max(last.weight, moment.weight)
                found[-1] = last._replace(weight=weight, whom=(*last.whom, *moment.whom))
            else:
                found.append(moment)
    # Of equal weights the latest is kept, so that the deciding blow is.
    ranked = sorted(range(len(found)), key=lambda at: (found[at].weight, at))
    weighty = sum(each.weight > Weight.SLIGHT for each in found)
    return [found[at] for at in sorted(ranked[-min(MOST_MOMENTS, max(ENOUGH_MOMENTS, weighty)) :])]


def _meeting(story: Story) -> str:
    first = next(step.board for step in story.steps if step.board.begun)
    rows = [(row, row.heads) for row in sorted(first.rows, key=lambda row: row.name)]
    friends = _named(it for it in rows if it[0].friend and not it[0].hazard)
    others = _named(it for it in rows if not it[0].friend and not it[0].hazard)
    if friends and others:
        return f"{friends} met {others}."
    return f"It began with {friends or others}." if friends or others else ""


def fallen(everyone: Sequence[Row]) -> str:
    """Who went down and who ran. Copies, and the parts of a group, are counted together."""

    def series(row: Row) -> str:
        return row.name if row.player else row.series

    heads, down, ran = Counter[str](), Counter[str](), Counter[str]()
    for row in everyone:
        heads[series(row)] += row.heads
        down[series(row)] += 0 if row.object else row.fallen
        ran[series(row)] += row.ran
    only = {series(row): row.name for row in everyone}
    names = [
        f"{isolated(name)} ({count:,} of {heads[name]:,})"
        if heads[name] > 1
        else isolated(only[name])
        for name, count in (+down).items()
    ]
    away = (f" {count:,} of {isolated(name)} ran away." for name, count in (+ran).items())
    return (f"Fell: {listed(names)}." if names else "Nobody fell.") + "".join(away)


def ending(story: Story) -> str:
    board = story.ending
    words = board.result or ("It ended" if board.finished else "Undecided")
    found = [f"{words} after {counted(board.round, 'round')}." if board.round else f"{words}."]
    found.append(fallen(story.everyone))
    # Their wounds as the fight left them, and not as a rest did.
    decided = (step.board for step in reversed(story.steps))
    *_, last = next(groupby(decided, lambda it: bool(it.result)))[1] if board.result else [board]
    hurt = [
        row for row in last.rows if row.player and row.figures and row.up and row.left < row.most
    ]
    if hurt:
        found.append(f"Hurt: {listed([f'{isolated(row.name)} {row.figures}' for row in hurt])}.")
    return " ".join(found)


def of(story: Story) -> list[str | list[str]]:
    """A paragraph, a list with an item for each round worth telling, and a paragraph."""
    rounds = [
        f"{round + ': ' if round else ''}{' '.join(each.text for each in moments)}"
        for round, moments in groupby(_moments(story), lambda moment: moment.round)
    ]
    return [_meeting(story), rounds, ending(story)]


def together(lines: Sequence[News], names: Mapping[int, str]) -> list[str]:
    """One command's lines. Where several begin alike, as an award's do, they become one."""
    parts = []
    for line in lines:
        name = isolated(names.get(line.about[0], "")) if line.about else ""
        match = re.fullmatch(rf"{re.escape(name)}( .+?)(?:, [^.]*)?\.( .+)?", line.text)
        parts.append((match[1] if name and match else line, name, match and match[2], line.text))
    found = []
    for words, run in groupby(parts, lambda part: part[0]):
        alike = list(run)
        if len(alike) == 1 or not isinstance(words, str):
            found += [text for *_, text in alike]
        else:
            found.append(f"{listed([name for _, name, _, _ in alike])} each{words}.")
            found += [f"{name}:{more}" for _, name, more, _ in alike if more]
    return found
