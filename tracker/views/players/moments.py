"""Finds the memorable moments of a fight, by comparing each board with the one before."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from tracker.model.text import isolate_direction, join_words
from tracker.views.players.model import Row, Step, Story

MAX_MOMENTS = 16
GREAT_LOSS = 5  # members of a group, in one step
MIN_MOMENTS = 6  # slight moments are told only to reach this number


class Weight(IntEnum):
    """How memorable something is. In a long fight, the least memorable moments are left out."""

    SLIGHT = 0
    NOTABLE = 1
    GREAT = 2


class Moment(NamedTuple):
    """A sentence in three parts: `before`, the names of those it is about, and `after`."""

    round: str
    weight: Weight
    before: str
    whom: tuple[tuple[Row, int], ...] = ()  # each row, with how many of its members
    after: str = ""

    @property
    def words(self) -> tuple[str, str, str]:
        return self.round, self.before, self.after

    @property
    def text(self) -> str:
        several = sum(heads for _, heads in self.whom) > 1
        after = self.after.replace(" was ", " were ", 1) if several else self.after
        return f"{self.before}{list_names(self.whom)}{after}"


def list_names(rows_and_counts: Iterable[tuple[Row, int]]) -> str:
    """Return a list of names, in which copies and the parts of a group are counted under one."""
    by_series = defaultdict[object, list[tuple[Row, int]]](list)
    for row, heads in rows_and_counts:
        by_series[row.key if row.player else (row.series, row.friend)].append((row, heads))
    names = []
    for members in by_series.values():
        row, heads = members[0][0], sum(heads for _, heads in members)
        series = isolate_direction(row.series)
        if row.group and heads < row.heads:
            names.append(f"{series} ({heads:,} of {row.heads:,})")
        else:
            names.append(f"{series} ({heads:,})" if heads > 1 else isolate_direction(row.name))
    return join_words(names)


def _changes(round: str, was: Row, row: Row, by: str) -> Iterator[Moment]:
    """Yield the moments in one row's change. `by` is the name of the attacker, if there is one."""
    whom = ((row, row.left if row.group and row.up else row.heads),)
    for text in row.conditions:
        if row.up and text not in was.conditions:
            turned = row.turned and not was.turned
            weight = Weight.GREAT if turned else Weight.NOTABLE if row.player else Weight.SLIGHT
            more = ", and changed sides" * turned
            yield Moment(round, weight, "", whom, f" was {isolate_direction(text)}{more}.")
    if row.up and row.friend != was.friend:
        yield Moment(round, Weight.GREAT, "", whom, " changed sides.")
    elif row.up and was.turned and not row.turned:
        yield Moment(round, Weight.NOTABLE, "", whom, " came back to their own side.")
    if row.withdrawn and not was.withdrawn:
        if fallen := row.fallen - was.fallen if row.group else 0:  # to the blow that broke them
            yield _moment_of_falling(round, Weight.SLIGHT, row, fallen, by)
        heads = was.left - fallen if row.group else 1
        yield Moment(round, Weight.NOTABLE, "", ((row, heads),), f" {row.status}.")
    elif row.is_out_of_game and not was.is_out_of_game and row.player:
        if was.up and by:
            yield _moment_of_falling(round, Weight.GREAT, row, 1, by)
        yield Moment(round, Weight.GREAT, "", whom, " was out of the game.")
    elif was.up and not row.up and not row.group:
        minor = row.series != row.name and not row.player
        yield _moment_of_falling(round, Weight.SLIGHT if minor else Weight.GREAT, row, 1, by)
    elif row.group and row.fallen > was.fallen and row.left < was.left:
        fallen = row.fallen - was.fallen
        weight = Weight.SLIGHT if row.up and fallen < GREAT_LOSS else Weight.NOTABLE
        yield _moment_of_falling(round, weight, row, fallen, by)
    elif row.up and not was.up:
        yield Moment(round, Weight.NOTABLE, "", whom, " got up again.")


def _moment_of_falling(round: str, weight: Weight, row: Row, heads: int, by: str) -> Moment:
    if by:
        verb = "destroyed" if row.object else "felled"
        return Moment(round, weight, f"{by} {verb} ", ((row, heads),), ".")
    return Moment(round, weight, "", ((row, heads),), " was destroyed." if row.object else " fell.")


def _step_moments(before: Step, step: Step, hazards_told: set[str]) -> Iterator[Moment]:
    """Yield the moments of one step, in the order of its log lines."""
    old = {row.key: row for row in before.board.rows}
    new = {row.key: row for row in step.board.rows if row != old.get(row.key)}
    hazards = {isolate_direction(row.name) for row in step.board.rows if row.hazard}
    last_line = {key: at for at, line in enumerate(step.news) for key in line.about}
    round, by = f"Round {before.board.round}" if before.board.round else "", ""
    first_round = next((it.text for it in step.news[:1] if it.tone == "round"), round)
    for at, line in enumerate(step.news):
        round, by = (line.text, "") if line.tone == "round" else (round, line.source or by)
        rows = [new[key] for key in line.about if key in new]
        first_blow = line.source in hazards - hazards_told
        someone_new = any(_was_renamed_or_split_off(it, old) for it in rows)
        if first_blow or someone_new or (step.memorable and not at):
            hazards_told.add(line.source)
            yield Moment(round, Weight.GREAT, line.text)
        for row in rows:
            # Everyone comes into sight as the fight begins, and that is not an arrival.
            if row.key not in old and before.board.begun and not row.part:
                # A line names only the first of many copies.
                come = [it for it in new.values() if it.key not in old and it.series == row.series]
                old |= {it.key: _unharmed(it) for it in come}
                whom = tuple((it, it.heads) for it in come if not it.part)
                yield Moment(round, Weight.GREAT, "", whom, " came on the scene.")
            old.setdefault(row.key, _unharmed(row))
            if line.tone == "fall" or last_line[row.key] == at:
                for moment in _changes(round, old[row.key], new.pop(row.key), by):
                    # A step of several rounds has only a group's losses in all of them together.
                    is_sum = row.group and round != first_round and moment.after == " fell."
                    so_far = moment._replace(
                        whom=((row, row.fallen),), after=" had fallen by then."
                    )
                    yield so_far if is_sum else moment
    # An edit changes rows without a log line. Conditions are ignored: a reveal can reword them.
    for row in (each for each in new.values() if each.key in old):
        yield from _changes(round, old[row.key]._replace(conditions=row.conditions), row, by)


def _was_renamed_or_split_off(row: Row, old: Mapping[int, Row]) -> bool:
    """Return whether someone has just lost their alias, or been split off from a group."""
    return old[row.key].name != row.name if row.key in old else row.part and not row.group


def _unharmed(row: Row) -> Row:
    """Return the row assumed for someone who both arrives and is hurt within one step."""
    return row._replace(
        up=True, withdrawn=False, fallen=0, left=row.most, conditions=(), turned=False
    )


def most_memorable(story: Story) -> list[Moment]:
    """Return the most memorable moments in order. Neighbours with the same wording are merged."""
    found: list[Moment] = []
    hazards_told = set[str]()
    for before, step in pairwise(story.steps):
        if before.board.finished or (before.board.result and step.board.result):
            continue  # a rest that wakes the losers is no part of the fight
        for moment in _step_moments(before, step, hazards_told) if step.board.begun else ():
            last = found[-1] if found else None
            if last and last.whom and last.words == moment.words:
                weight = max(last.weight, moment.weight)
                found[-1] = last._replace(weight=weight, whom=(*last.whom, *moment.whom))
            else:
                found.append(moment)
    # Among equal weights the latest wins, so that the deciding blow is kept.
    ranked = sorted(range(len(found)), key=lambda at: (found[at].weight, at))
    weighty = sum(each.weight > Weight.SLIGHT for each in found)
    return [found[at] for at in sorted(ranked[-min(MAX_MOMENTS, max(MIN_MOMENTS, weighty)) :])]
