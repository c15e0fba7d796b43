"""A fight in a few lines: who met whom, its memorable moments, and how it ended."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, takewhile

from tracker.model.text import isolate_direction, join_words, with_count
from tracker.views.players import moments
from tracker.views.players.model import Row, Story


def _opening_sentence(story: Story) -> str:
    first = next(step.board for step in story.steps if step.board.begun)
    fighters = (row for row in first.rows if not row.hazard and not row.object)
    rows = sorted(fighters, key=lambda row: row.name)
    friends = moments.list_names((it, it.heads) for it in rows if it.friend)
    others = moments.list_names((it, it.heads) for it in rows if not it.friend and not it.neutral)
    aside = moments.list_names((it, it.heads) for it in rows if not it.friend and it.neutral)
    if not (friends and others):
        everyone = join_words(list(filter(None, (friends, others, aside))))
        return f"It began with {everyone}." if everyone else ""
    sentences = [f"{friends} met {others}.", *([f"{aside} stood by."] if aside else [])]
    return " ".join(map(moments.as_sentence, sentences))


def who_fell(everyone: Sequence[Row]) -> str:
    """Return who went down and who ran. Copies and the parts of a group are counted together."""

    def series(row: Row) -> str:
        return row.name if row.player else row.series

    heads, down, ran = Counter[str](), Counter[str](), Counter[str]()
    for row in everyone:
        heads[series(row)] += row.heads
        got_away = row.withdrawn and not row.group  # even if they were down for a while
        down[series(row)] += 0 if row.object or got_away else row.fallen
        ran[series(row)] += row.ran
    only = {series(row): row.name for row in everyone}
    names = [
        f"{isolate_direction(name)} ({count:,} of {heads[name]:,})"
        if heads[name] > 1
        else isolate_direction(only[name])
        for name, count in (+down).items()
    ]
    away = (f" {count:,} of {isolate_direction(name)} ran away." for name, count in (+ran).items())
    return (f"Fell: {join_words(names)}." if names else "Nobody fell.") + "".join(away)


def _closing_sentence(story: Story) -> str:
    board = story.ending
    words = board.result or ("It ended" if board.finished else "Undecided")
    found = [f"{words} after {with_count(board.round, 'round')}." if board.round else f"{words}."]
    found.append(who_fell(story.everyone))
    # Use the board on which the fight was decided, since a rest may have healed them later.
    decided = takewhile(lambda it: it.result, (step.board for step in reversed(story.steps)))
    last = [board, *decided][-1]
    now = {row.key: row for row in board.rows}  # a correction may have hurt them more since
    worst = (min(row, now.get(row.key, row), key=lambda it: it.left) for row in last.rows)
    heroes = (row for row in worst if row.player and row.figures and row.up)
    hurt = [f"{isolate_direction(row.name)} {row.figures}" for row in heroes if row.left < row.most]
    if hurt:
        found.append(f"Hurt: {join_words(hurt)}.")
    if dead := [it.name for it in story.everyone if it.player and it.is_out_of_game and it.fallen]:
        found.append(f"Out of the game: {join_words(list(map(isolate_direction, dead)))}.")
    return " ".join(found)


def _heading(round: int) -> str:
    return f"Round {round}: " if round else ""


def recap_blocks(story: Story) -> list[str | list[str]]:
    """Return an opening paragraph, a list with an item for each notable round, and an ending."""
    rounds = [
        f"{_heading(round)}{' '.join(each.text for each in in_round)}"
        for round, in_round in groupby(moments.most_memorable(story), lambda moment: moment.round)
    ]
    return [_opening_sentence(story), rounds, _closing_sentence(story)]
