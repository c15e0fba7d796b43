"""Notes that are typed or pasted. The keys besides the notes are counted, Enter included."""

from tests.games import DOCKS, FORD, Game, ford
from tests.notes.reading import PAGE, VILLAIN
from tests.tui.seat import seated
from tracker.campaign import writing
from tracker.campaign.folder import Campaign
from tracker.storage import locations
from tracker.tui.screens.builder import BuilderScreen
from tracker.tui.screens.campaign import CampaignScreen
from tracker.tui.screens.start import StartScreen

TEN_FOES = "\n".join(f"Ogre {n}, {20 + n} hp, club, mood {n}0" for n in range(1, 11))


def salt_road():
    return writing.playable_folder(locations.locate("salt-road"))


def names(gm):
    return [who.name for who in gm.app.main_screen.fight]


async def test_six_bandits_jump_the_party_in_one_key():
    async with seated(CampaignScreen.for_folder(salt_road())) as gm:
        await gm.press("'6 bandits with swords'")
        assert (
            "bandits  foes · a group of 6 · Rolls 2d6 attack, 2d6 def · Weapons Sword ×3" in gm.text
        )
        await gm.press("enter")
        assert "NOT STARTED" in gm.text and "bandits" not in gm.rows[0]
        assert names(gm) == ["Maren", "Ghurn", "Sefa", "Tolliver", "bandits"]


async def test_typing_on_a_campaign_does_not_answer_for_a_fight_in_progress():
    folder = salt_road()
    with writing.begin_fight(folder, Campaign(folder).unplayed_encounters()[0]) as session:
        session.do(session.play.parse("start"))
    async with seated(CampaignScreen.for_folder(folder)) as gm:
        await gm.press("'3 wolves' enter")
        assert "still in progress" in gm.text and Campaign(folder).fight_in_progress
        await gm.press("e")
        assert "wolves" in names(gm)


async def test_the_forms_fields_add_to_a_line_of_notes():
    game = ford()
    async with seated(game) as gm:
        await gm.press("+ 'Gorlak, axe, hidden'")
        gm.modal.form.set("key:hp", "28")
        await gm.press("enter + up left left down 'Gate, 30 hp' enter")
    assert (game["Gorlak"].hp, game["Gorlak"].hidden, game["Gate"].hp, game["Gate"].object) == (
        28,
        True,
        30,
        True,
    )


async def test_one_line_that_is_pasted_into_edit_stays_in_its_field():
    async with seated(ford()) as gm:
        await gm.press("e down")
        await gm.paste("Archer 4, Tracker 3, axe")
        assert gm.modal.form.focused.value == "Archer 4, Tracker 3, axe"


async def test_a_fight_starts_from_the_start_screen_once_its_fault_is_mended():
    async with seated(StartScreen()) as gm:
        await gm.press("F 'Gorlak, 28' enter")
        assert "could be hit points, or how many" in gm.text and gm.modal
        await gm.press("' hp' enter")
        assert "28/28" in gm.row("Gorlak")


async def test_ten_foes_are_a_paste_and_one_key_and_every_unknown_word_can_be_seen():
    game = ford()
    async with seated(game) as gm:
        await gm.paste(TEN_FOES)
        assert (
            "10 entries" in gm.text
            and "10 not understood" in gm.text
            and "? mood 100" not in gm.text
        )
        await gm.press("pageup")
        assert "? mood 100" in gm.text
        await gm.press("enter")
        assert game["Ogre 10"].hp == 30 and len(game.order) == 14
        await gm.press("u")
    assert len(game.order) == 4


async def test_a_party_is_its_four_lines_and_two_keys(tmp_path):
    writing.create(tmp_path / "c", "Weekly", "broken-moon", {}, None)
    async with seated(CampaignScreen.for_folder(tmp_path / "c")) as gm:
        await gm.press(
            "c " + " ctrl+n ".join(f"'{it}: 24 hp, Archer 4, bow'" for it in "ABCD") + " enter"
        )
    cast = Campaign(tmp_path / "c").cast
    assert [(who.name, who.player, who.traits[0].dice) for who in cast] == [
        (it, True, 4) for it in "ABCD"
    ]


async def test_a_page_of_heroes_can_have_foes_too_and_the_arrows_move_through_it():
    game = Game(FORD)
    async with seated(BuilderScreen(game.session)) as gm:
        await gm.press("c")
        await gm.paste("Cy, 24 hp\nFoes\nOgre, 30 hp")
        await gm.press("up up end ', sword' enter")
    assert (game["Cy"].player, game["Cy"].weapons[0].name, game["Ogre"].player) == (
        True,
        "Sword",
        False,
    )


async def test_a_pasted_page_does_not_run_on_from_the_line_before():
    game = Game(FORD)
    async with seated(BuilderScreen(game.session)) as gm:
        await gm.press("c 'Cy, 24 hp, sword'")
        await gm.paste("Dag, 20 hp\nEli, 18 hp")
        await gm.paste("Fay, 9 hp\nGil, 8 hp")
        await gm.press("enter")
    assert [game[it].max_hp for it in ("Cy", "Dag", "Eli", "Fay")] == [24, 20, 18, 9]


async def test_a_page_on_a_campaign_is_lined_up_and_its_new_heroes_join_the_cast():
    folder = salt_road()
    async with seated(CampaignScreen.for_folder(folder), (120, 40)) as gm:
        await gm.paste(PAGE.replace("Bo:", "Maren:"))
        assert "The cast gains Ada." in gm.text and "The cast has Maren already" in gm.text
        await gm.press("enter")
        assert "play Trouble at the Ford" in gm.text
        await gm.press("enter")
        assert names(gm).count("Maren") == 1 and {"Ada", "Gorlak", "Wolf 3"} <= {*names(gm)}
    assert Campaign(folder).cast.find("Maren").max_hp == 27


async def test_pasted_cells_open_the_builder_in_the_game_that_they_fit():
    async with seated(StartScreen()) as gm:
        await gm.paste("Name\tSTR\tAGL\tHit Points\nSlag\t20\t\t31")
        await gm.press("enter")
        assert "BUILDER" in gm.rows[0] and "Villains" in gm.rows[0] and "31/31" in gm.row("Slag")


async def test_a_file_of_notes_is_listed_dropped_and_never_saved_over():
    (folder := locations.folder("encounters")).mkdir(parents=True)
    (notes := folder / "ford.md").write_text(PAGE)
    async with seated(StartScreen()) as gm:
        await gm.press("e s enter")
        assert (folder / "trouble-at-the-ford.toml").exists() and notes.read_text() == PAGE
        await gm.press("b")
        await gm.paste(f"'{notes}'")
        assert "Gorlak" in names(gm)


async def test_a_sheet_that_is_pasted_into_edit_loses_nothing():
    game = Game(DOCKS)
    async with seated(BuilderScreen(game.session)) as gm:
        await gm.press("e")
        await gm.paste(VILLAIN)
        assert "Identity: Vera Oltman" in gm.text
        await gm.press("ctrl+s")
    ace = game["MADAME VOLT"]
    assert (ace.strength, ace.max_hp, ace.weapons[0].bonus) == (14, 1014, 2)
    assert "ADR 60" in ace.notes


async def test_sheets_of_the_living_heroes_are_printed_from_the_palette():
    async with seated(ford("add Cy player=yes hp=9", "set Cy status=out-of-game")) as gm:
        await gm.press("ctrl+p 'print or'")
        await gm.finish_work()
        await gm.press("enter p enter")
    page = (locations.folder("exports") / "the-ford-sheets.html").read_text()
    assert page.count("<article>") == 2 and "Chief" not in page
