"""What a colour tells the GM. Hues are tested, so that a theme's shades are free to change."""

import colorsys

from tests.games import FORD, Game, ford
from tests.tui.seat import seated
from tests.tui.test_pictures import picture
from tracker.views import sides

# The last degree of each hue, round the colour wheel.
HUES = {15: "red", 65: "amber", 170: "green", 340: "blue", 360: "red"}


def hue(style):
    turn, _, _ = colorsys.rgb_to_hls(*style.color.get_truecolor().normalized)
    return next(name for last, name in HUES.items() if 360 * turn <= last)


def bar_hue(gm, name):
    """Of the first cell that is drawn after the name, in the order."""
    from_name = gm.row(name)[gm.row(name).index(name) :]
    gap = len(from_name) - len(from_name.removeprefix(name).lstrip())
    return hue(gm.style_of(from_name, gap))


def is_light(gm):
    return min(gm.style_of("Order").bgcolor.get_truecolor()) > 128


async def test_red_is_bad_news_for_the_party_in_both_themes():
    game = ford("damage Chief 24", "add Imp hp=9", "damage Imp 5", "damage Bo 20")
    async with seated(game, (120, 40)) as gm:
        for _ in ("dark", "light"):
            assert [bar_hue(gm, name) for name in ("Ada", "Rat", "Imp")] == ["blue"] * 3
            assert hue(gm.style_of("0/20 down", len("0/20 "))) == "red"
            assert gm.style_of("0/24 down", 5).color == gm.style_of("0/24").color
            assert hue(gm.style_of("Bo took 20")) == "red"
            assert hue(gm.style_of("Chief took 24")) == "green"
            await gm.press("T")
        await gm.press("/a d 15 enter")
        assert bar_hue(gm, "Ada") == "red"


def test_a_side_keeps_its_colour_when_another_is_revealed():
    game = Game(FORD, "set Chief,Rat hidden=yes", "add Wolf count=3 side=beasts", "start")
    before = sides.badges(game.fight)
    assert sides.badges(game.do("reveal Chief").fight) == before


async def test_a_form_opened_before_a_change_of_theme_keeps_none_of_the_old_colours():
    async with seated(ford()) as gm:
        await gm.press("n a escape T a")
        await gm.finish_work()
        changed = picture(gm.strips)
    async with seated(ford()) as gm:
        await gm.press("n a")
        await gm.finish_work()
        assert is_light(gm) and picture(gm.strips) == changed


async def test_the_theme_is_remembered_for_the_next_run():
    async with seated(ford()) as gm:
        assert not is_light(gm)
        await gm.press("T")
        assert is_light(gm)
    async with seated(ford()) as gm:
        assert is_light(gm)
        await gm.press("T")
    async with seated(ford()) as gm:
        assert not is_light(gm)
