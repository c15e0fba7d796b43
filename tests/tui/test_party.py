from tests.games import FORD, ford
from tests.tui.seat import seated
from tracker.storage import locations


async def test_an_unticked_hero_is_absent_though_the_next_encounter_lists_him():
    path = locations.folder("encounters") / "mill.toml"
    path.parent.mkdir(parents=True)
    path.write_text(FORD.replace("The Ford", "Old Mill"))
    async with seated(ford("damage Ada 4")) as gm:
        await gm.press("> 'Old Mill' enter down ' ' ctrl+s")
        assert "Old Mill" in gm.text and "26/30" in gm.row("Ada")
        assert [who.name for who in gm.app.main_screen.history.fight] == ["Ada", "Chief", "Rat"]


async def test_spending_experience_offers_the_cheapest_trait():
    game = ford("award Ada dice=40", "end")
    async with seated(game) as gm:
        await gm.press("/a ctrl+p spend enter t ctrl+s")
    assert game.history.events[-1].line.startswith("improve Ada Climber")
