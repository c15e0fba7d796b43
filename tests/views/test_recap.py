"""The moments that a recap must not leave out."""

from tests.games import ford
from tests.players import recap_of


def recap(*lines):
    return " ".join(recap_of(ford(*lines))).replace("\u2068", "").replace("\u2069", "")


def test_a_death_is_not_told_as_a_mere_fall():
    assert "Bo was out of the game." in (told := recap("damage Bo 40"))
    assert told.endswith("Out of the game: Bo.")
    assert "out of the game" not in recap("damage Bo 20").lower()


def test_going_over_and_coming_back_are_told():
    assert "Chief changed sides." in recap("set Chief side=heroes")
    told = recap("inflict Ada dominated by=Chief", "clear Ada dominated")
    assert "and changed sides. Ada came back to their own side." in told


def test_all_of_a_wave_come_on_the_scene():
    wave = "add Guard count=15 hp=9 waiting=yes"
    assert "Guard (15) came on the scene." in recap(wave, "call Guard*")


def test_a_groups_losses_over_several_rounds_are_not_put_into_the_last():
    told = recap("set Rat count=40", "set side:heroes hp=900", "auto rounds=9")
    assert "of 40) had fallen by then." in told and "of 40) fell." not in told


def test_a_hero_who_is_down_after_a_correction_is_not_merely_hurt():
    told = recap("damage Bo 19", "flee side:foes", "damage Bo 5")
    assert "Fell: Bo." in told and "Hurt" not in told
