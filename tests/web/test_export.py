import json
import re

from tests import players
from tests.games import ROOT, ford
from tests.tui.seat import seated
from tracker.storage import locations
from tracker.views.gm import export
from tracker.web import replay


def own(game):
    return replay.html(export.fight_chronicle(game.history))


def data_of(html):
    return json.loads(re.search(r'application/json">(.*?)</script>', html)[1])


def test_the_players_file_has_no_secret_and_the_gms_has_the_dice():
    game = ford(
        "add Zorblat hp=7713 hidden=true notes=cowardly",
        'add Orsino hp=9 alias="A beggar" side=orsino',
        "add Slipup hp=9",
        "attack Slipup Ada roll=30 defense=29",
        'condition Bo "owes Slipup" ',
        "set Slipup hidden=true",
        "rename Chief Boss",
        "condition Ada cursed secret=true",
        "attack Zorblat Ada roll=4321 defense=4320",
        "note ambuscade",
    )
    secrets = ["Zorblat", "7713", "Orsino", "Slipup", "Chief", "cursed", "4321", "ambuscade"]
    theirs, mine = players.html(game).lower(), own(game).lower()
    assert [word for word in (*secrets, "cowardly") if word.lower() in theirs] == []
    assert [word for word in secrets if word.lower() not in mine] == []
    assert "a beggar" in theirs and "something unseen hit ada" in theirs


def test_a_hidden_step_leaves_no_gap_in_the_players_file():
    plain, secret = ford("damage Ada 3"), ford("note plot", "damage Ada 3")
    assert players.html(secret) == players.html(plain)


def test_three_hundred_commands_with_swarms_stay_small_enough_to_send():
    game = ford("set Ada hp=100000", "set Rat count=30", *["add Imp hp=99"] * 36)
    game.do(*["swarm Rat Ada", "attack Ada Imp roll=2", "next"] * 100)
    html = own(game)
    assert len(html.encode()) < 500_000 and len(data_of(html)[0]["steps"]) > 300


def test_an_evening_has_its_recap_and_each_fight(tracker):
    folder = ROOT / "tests/formats/campaign-1"
    status, html, _ = tracker("log", folder, "--html", "--players")
    fights = [each["title"] for each in data_of(html)]
    assert status == 0 and fights and all(f"<h3>{title}</h3>" in html for title in fights)


def test_log_html_gives_the_players_version_in_ascii_unless_the_gm_asks(tracker, tmp_path):
    ford("add 龍王 hp=9", "add Zorblat hp=9 hidden=true", path=tmp_path / "s.toml").session.close()
    theirs, mine = (tracker("log", tmp_path / "s.toml", "--html", *it)[1] for it in ([], ["--gm"]))
    assert theirs.isascii() and "&#40845;&#29579;" in theirs
    assert [
        word in page for page in (theirs, mine) for word in ("Zorblat", "For the GM alone")
    ] == [False, False, True, True]
    assert tracker("log", tmp_path / "s.toml", "--players", "--gm")[0] == 2


async def test_the_palette_writes_the_players_version_and_marks_the_gms():
    async with seated(ford("add Zorblat hp=9 hidden=true", "title Zorblat", "damage Ada 3")) as gm:
        for words in ("export", "replay, for you"):
            await gm.press(f"ctrl+p '{words}' enter")
            await gm.finish_work()
            await gm.press("enter")
    files = {path.name: path.read_text("utf-8") for path in locations.folder("exports").iterdir()}
    assert sorted(files) == ["gm-only-zorblat-replay.html", "the-fight-replay.html"]
    assert "Zorblat" not in files["the-fight-replay.html"]


def test_the_page_uses_nothing_that_a_television_of_2020_lacks():
    newer = (
        r"\?\.|\?\?|\.at\(|replaceChildren|replaceAll|hasOwn|flatMap|\.flat\(|fromEntries|catch \{"
        r"|\d(cq|dv)[hw]|\b(clamp|inset)[(:]|[ :(](min|max)\("
        r"|-(block|inline):|anywhere|[ {;]gap:|:is\("
    )
    paths = (*ROOT.glob("tracker/web/*.js"), *ROOT.glob("tracker/web/*.css"))
    for path in (it for it in paths if it.stem != "sheets"):  # those are printed from a computer
        assert not re.findall(newer, path.read_text("ascii")), path.name
