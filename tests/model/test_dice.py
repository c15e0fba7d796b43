from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker.model.dice.pool import Pool, read_roll, write_roll
from tracker.model.refusal import Refusal
from tracker.systems.broken_moon.dice import trait_pool


@pytest.mark.parametrize(
    ("pool", "typed", "total", "working"),
    [
        (trait_pool(3, 2), "1,4,2,6,5", 15, "(1) 4 (2) 6 5 = 15"),
        (trait_pool(3, -1), "6,6,2,3", 11, "(6) 6 2 3 = 11"),
        (trait_pool(2, -1), "1,5,1", 2, "1 (5) 1 = 2 (botch)"),
        (trait_pool(2, 1), "6,1,6,6,3", 21, "6 (1) 6 !6 !3 = 21"),
        (Pool.of(2, plus=1), "6,6", 13, "6 6 +1 = 13"),
        (trait_pool(3), "3", 3, "3 (called; botch)"),
        (Pool.of(2), "13", 13, "13 (called; unlikely: 13 is impossible on 2d6)"),
    ],
)
def test_a_roll_shows_its_working(pool, typed, total, working):
    roll = pool.read(read_roll(typed))
    assert (roll.total, str(roll)) == (total, working)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("4,4", "Type 3 faces"),
        ("6,6,6", "Type 4 faces"),
        ("1,2,3,4", "Type 3 faces"),
        ("1,2,7", "cannot show 7"),
    ],
)
def test_wrong_faces_are_refused_with_the_number_due(typed, words):
    with pytest.raises(Refusal, match=words):
        trait_pool(3).read(read_roll(typed))


@pytest.mark.parametrize(
    ("text", "clean"), [("1D6", "1d6"), ("d6", "1d6"), (" 2d6 + 1 ", "2d6+1"), ("3", "3")]
)
def test_dice_are_read_as_people_write_them(text, clean):
    assert str(Pool.parse(text)) == clean


def test_more_than_fifty_dice_name_the_limit():
    with pytest.raises(Refusal, match="limit is 50"):
        Pool.parse("51d6")


@given(st.text() | st.text("0123456789dD+-, ", max_size=12))
def test_any_text_is_dice_or_a_refusal(text):
    try:
        pool = Pool.parse(text)
    except Refusal as refusal:
        assert str(refusal)
    else:
        assert Pool.parse(str(pool)).highest == pool.highest


@given(st.integers(1, 6), st.integers(-3, 3), st.integers())
def test_a_rolled_pool_reads_back_from_its_faces(dice, extra, seed):
    pool = trait_pool(dice, extra)
    roll = pool.roll(Random(seed))
    assert pool.read(read_roll(write_roll(roll.faces))) == roll
