"""What a colour tells the GM. Hues are tested, so that a theme's shades are free to change."""

import colorsys

from tests.games import ford
from tests.tui.seat import seated
from tests.tui.test_pictures import picture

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


async def test_the_healthy_are_green_the_wounded_amber_and_the_down_red_in_both_themes():
    game = ford("damage Bo 10", "damage Chief 24", "add Imp hp=9", "set Imp status=unconscious")
    async with seated(game) as gm:
        for _ in ("dark", "light"):
            bars = [bar_hue(gm, name) for name in ("Ada", "Rat", "Bo", "Imp")]
            assert bars == ["green", "green", "amber", "red"]
            assert hue(gm.style_of("wounded")) == "amber"
            assert hue(gm.style_of("0/24 out", len("0/24 "))) == "red"
            await gm.press("T")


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
