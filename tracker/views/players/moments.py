"""Finds the memorable moments of a fight, by comparing each board with the one before."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from tracker.model.text import isolate_direction, join_words, singulars
from tracker.views.players.model import Board, News, Row, Step, Story

MAX_MOMENTS = 16
GREAT_LOSS = 5  # members of a group, in one step
MIN_MOMENTS = 10  # slight moments are told only to reach this number
FELL = " fell."


class Weight(IntEnum):
    """How memorable something is. In a long fight, the least memorable moments are left out."""

    SLIGHT = 0
    NOTABLE = 1
    GREAT = 2


class Moment(NamedTuple):
    """A sentence in three parts: `before`, the names of those it is about, and `after`."""

    round: int  # 0 before the first
    weight: Weight
    before: str
    whom: tuple[tuple[Row, int], ...] = ()  # each row, with how many of its members
    after: str = ""
    is_fall: bool = False
    conditions: tuple[str, ...] = ()  # that began or ended with it
    is_rout: bool = False  # of numbered copies, which is told at the end of its round

    @property
    def words(self) -> tuple[int, str, str]:
        return self.round, self.before, self.after

    @property
    def is_lesser_fall(self) -> bool:
        return self.is_fall and (self.after == FELL or self.weight is Weight.SLIGHT)

    @property
    def text(self) -> str:
        several = sum(heads for _, heads in self.whom) > 1
        after = self.after.replace(" was ", " were ", 1) if several else self.after
        return as_sentence(f"{self.before}{list_names(self.whom)}{after}")


def as_sentence(text: str) -> str:
    """Begin with a capital, unless the first word has one of its own, as "deVries" does."""
    return text[0].upper() + text[1:] if text.partition(" ")[0].islower() else text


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
            # "Bandits 20 fell" would read as twenty of them.
            is_plural_copy = row.series != row.name and singulars(row.series.casefold())[1:]
            is_counted = heads > 1 or (is_plural_copy and not row.player)
            names.append(f"{series} ({heads:,})" if is_counted else isolate_direction(row.name))
    return join_words(names)


def _changes(round: int, was: Row, row: Row, by: str) -> Iterator[Moment]:
    """Yield the moments in one row's change. `by` is the name of the attacker, if there is one."""
    whom = ((row, row.left if row.group and row.up else row.heads),)
    for text in row.conditions:
        if row.up and text not in was.conditions:
            turned = row.turned and not was.turned
            weight = Weight.GREAT if turned else Weight.NOTABLE if row.player else Weight.SLIGHT
            more = ", and changed sides" * turned
            yield Moment(
                round,
                weight,
                "",
                whom,
                f" was {isolate_direction(text)}{more}.",
                conditions=(text,),
            )
    if row.up and row.friend != was.friend:
        yield Moment(round, Weight.GREAT, "", whom, " changed sides.")
    elif row.up and was.turned and not row.turned:
        ended = tuple(it for it in was.conditions if it not in row.conditions)
        after = " came back to their own side."
        yield Moment(round, Weight.NOTABLE, "", whom, after, conditions=ended)
    if row.withdrawn and not was.withdrawn:
        if fallen := row.fallen - was.fallen if row.group else 0:  # to the blow that broke them
            yield _moment_of_falling(round, Weight.SLIGHT, row, fallen, by)
        heads = was.left - fallen if row.group else 1
        is_rout = row.series != row.name and not (row.group or row.player)
        yield Moment(round, Weight.NOTABLE, "", ((row, heads),), f" {row.status}.", is_rout=is_rout)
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


def _moment_of_falling(round: int, weight: Weight, row: Row, heads: int, by: str) -> Moment:
    whom = ((row, heads),)
    if row.object:
        before, after = (f"{by} destroyed ", ".") if by else ("", " was destroyed.")
        return Moment(round, weight, before, whom, after)
    before, after = (f"{by} felled ", ".") if by else ("", FELL)
    return Moment(round, weight, before, whom, after, is_fall=True)


def _in_their_rounds(
    moments: Iterable[Moment], was: Row, first_round: int, lines: Sequence[tuple[int, News]]
) -> Iterator[Moment]:
    """Put moments in their own rounds. A quick-resolve is one step, with one board at its end."""
    for moment in moments:
        [(row, heads)] = moment.whom
        for round, line in lines if moment.conditions else ():
            if row.key in line.about and any(f" {it}." in line.text for it in moment.conditions):
                moment = moment._replace(round=round)
        for round in range(first_round, moment.round) if moment.is_fall else ():
            if (fallen := min(heads, row.losses.get(round, 0) - was.losses.get(round, 0))) > 0:
                yield moment._replace(round=round, whom=((row, fallen),))
                heads -= fallen
        if heads:
            yield moment._replace(whom=((row, heads),))


def _with_rounds(round: int, news: Iterable[News]) -> Iterator[tuple[int, News]]:
    for line in news:
        round = int(line.text.split()[-1]) if line.tone == "round" else round
        yield round, line


def _harm_on_a_hazards_turn(board: Board, step: Step, told: set[str]) -> Iterator[Moment]:
    """Damage that the GM gives by hand has no source in the log, and would go untold."""
    if not (hazard := board.row(board.now)) or not hazard.hazard or step.board.now != hazard.key:
        return
    lines = (it for it in step.news if it.tone in ("hit", "fall") and not it.source)
    hurt = {key for line in lines for key in line.about}
    if hurt and (name := isolate_direction(hazard.name)) not in told:
        told.add(name)
        whom = tuple((row, row.heads) for row in step.board.rows if row.key in hurt)
        yield Moment(board.round, Weight.GREAT, f"On the turn of {name}, ", whom, " was hurt.")


def _step_moments(before: Step, step: Step, hazards_told: set[str]) -> Iterator[Moment]:
    """Yield the moments of one step, in the order of its log lines."""
    old = {row.key: row for row in before.board.rows}
    new = {row.key: row for row in step.board.rows if row != old.get(row.key)}
    hazards = {isolate_direction(row.name) for row in step.board.rows if row.hazard}
    last_line = {key: at for at, line in enumerate(step.news) for key in line.about}
    round, by = before.board.round, ""
    first_round, lines = max(1, round), list(_with_rounds(round, step.news))
    yield from _harm_on_a_hazards_turn(before.board, step, hazards_told)
    for at, (round, line) in enumerate(lines):
        by = "" if line.tone == "round" else line.source or by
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
            was = old.setdefault(row.key, _unharmed(row))
            if line.tone == "fall" or last_line[row.key] == at:
                moments = _changes(round, was, new.pop(row.key), by)
                yield from _in_their_rounds(moments, was, first_round, lines)
    # An edit changes rows without a log line. Conditions are ignored: a reveal can reword them.
    # The exception is a copy, since a line names only the first of many.
    named = {row.series for row in step.board.rows if row.key in last_line}
    for row in (each for each in new.values() if each.key in old):
        was = old[row.key]
        if row.series not in named or row.name != was.name:
            was = was._replace(conditions=row.conditions)
        yield from _in_their_rounds(_changes(round, was, row, by), was, first_round, lines)


def _was_renamed_or_split_off(row: Row, old: Mapping[int, Row]) -> bool:
    """Return whether someone has just lost their alias, or been split off from a group."""
    return old[row.key].name != row.name if row.key in old else row.part and not row.group


def _unharmed(row: Row) -> Row:
    """Return the row assumed for someone who both arrives and is hurt within one step."""
    return row._replace(
        up=True, withdrawn=False, fallen=0, losses={}, left=row.most, conditions=(), turned=False
    )


def _all_moments(story: Story) -> Iterator[Moment]:
    hazards_told = set[str]()
    for before, step in pairwise(story.steps):
        is_over = before.board.finished or (before.board.result and step.board.result)
        if step.board.begun and not is_over:  # a rest that wakes the losers is no part of the fight
            moments = list(_step_moments(before, step, hazards_told))
            said = " ".join(it.before for it in moments if not it.whom)
            yield from (it for it in moments if it.is_fall or not _repeats(it, said))


def _repeats(moment: Moment, log_lines: str) -> bool:
    """Return whether a line that is quoted from the log says the same, as "changed sides" may."""
    return bool(moment.whom and not moment.before and moment.after in log_lines)


def _merged(moments: Iterable[Moment]) -> list[Moment]:
    """Merge moments with the same wording: neighbours, and a round's falls of groups or copies."""
    found: list[Moment] = []
    for moment in moments:
        are_mooks = all(row.group or row.series != row.name for row, _ in moment.whom)
        candidates = range(len(found))[0 if moment.is_fall and are_mooks else -1 :]
        at = next((it for it in candidates if found[it].words == moment.words), None)
        if at is None or not moment.whom:
            found.append(moment)
        else:
            weight = max(found[at].weight, moment.weight)
            found[at] = moment._replace(weight=weight, whom=(*found[at].whom, *moment.whom))
    return found


def most_memorable(story: Story) -> list[Moment]:
    """Return the most memorable moments in order.

    Every fall is counted, so that each round's losses are whole, but the lesser ones name their
    attackers only if there is room for all. Only a very long fight has rounds left out.
    """
    found = _merged(sorted(_all_moments(story), key=lambda it: (it.round, it.is_rout)))
    is_short = len({it.round for it in found}) <= MAX_MOMENTS
    is_crowded = is_short and len(found) > MIN_MOMENTS
    rivals = [at for at, it in enumerate(found) if not (is_crowded and it.is_lesser_fall)]
    # Among equal weights the latest wins, so that the deciding blow is kept.
    ranked = sorted(rivals, key=lambda at: (found[at].weight, at))
    weighty = sum(found[at].weight > Weight.SLIGHT for at in rivals)
    chosen = set(ranked[-min(MAX_MOMENTS, max(MIN_MOMENTS, weighty)) :])
    rounds = {it.round for at, it in enumerate(found) if is_short or at in chosen}
    return _merged(
        moment if at in chosen else moment._replace(before="", after=FELL)
        for at, moment in enumerate(found)
        if at in chosen or (moment.is_fall and moment.round in rounds)
    )
