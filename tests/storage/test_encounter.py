import tomllib

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.effort import EFFORT
from tests.games import DOCKS, FORD, ODD_NAMES, Game, ford
from tracker import systems
from tracker.model.refusal import Refusal
from tracker.rules import from_keys, to_keys
from tracker.storage import encounter, library, locations, parties


def read(text):
    data = text if isinstance(text, bytes) else text.encode()
    return encounter.read(data, seed=1, foe=library.foe)


def faults(text):
    with pytest.raises(Refusal) as refusal:
        read(text)
    return refusal.value.faults


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("\ntitle", "\ufefftitle"),
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  \n\n"),
        ('"1d6"', '"1D6"'),
        ('"1d6"', '" d6 + 0"'),
        ("hp = 30", 'HP = "30"'),
        ("hp = 30", "hp = 30.0"),
        ('"heroes"', '"Heroes "'),
        ("armor", "Armour"),
        ("defense", "defence"),
        ("player = true", 'player = "Yes"'),
        ("4 combat", "4 COMBAT"),
        ('"sword"', '" Sword"'),
        ('[[combatant]]\nname = "Bo"', '[[ Combatant ]]\nName = " Bo "'),
        ("attack = 3", 'attack = "3d6"'),
    ],
)
def test_a_file_as_people_type_it_gives_the_clean_result(clean, typed):
    assert clean in FORD
    assert read(FORD.replace(clean, typed)).fight == read(FORD).fight


def test_a_single_combatant_table_works():
    assert [who.name for who in read('[combatant]\nname = "Zoë"\nhp = 3').fight] == ["Zoë"]


def test_every_fault_is_listed_at_once():
    text = (
        FORD.replace("armor = 2", "armuor = 2")
        .replace("hp = 24", 'hp = "lots"')
        .replace("count = 10", "")
    )
    first, second, third = faults(text)
    assert first == 'combatant "Ada": `armuor`: unknown key. Did you mean `armor`?'
    assert second.startswith('combatant "Chief": `hp`:')
    assert "`hp` or `count`" in third


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "empty"),
        (FORD.replace("hp = 30", "hp =\xa030"), "no-break"),
        (f"```toml{FORD}```", "Markdown"),
        (
            FORD.replace('"Ada"', "“Ada”"),
            'line 5, "name = “Ada”": Invalid value. Replace the curly quotes',
        ),
        (FORD.replace('"1d6"', "1d6"), "Put dice in double quotes"),
        (FORD.encode("utf-16"), "not UTF-8 text"),
        (FORD.replace("Ada", "Adé").encode("cp1252"), "line 5: This is not UTF-8"),
        (FORD.replace('"Bo"', '"ADA"'), "Two combatants are called"),
        (FORD.replace("[[combatant]]", "[combatant]"), "its own [[combatant]] line"),
        (FORD.replace("attack = 3", 'attack = "Brawler"'), 'no trait called "Brawler"'),
        (FORD.replace("hp = 24", "hp = 24\nagility = 9"), "Villains & Vigilantes"),
        (FORD + "[rules]\nmook_drop_at = 7", "Did you mean `mook_drops_at`"),
        (FORD.replace("hp = 24", "hp = 2.5"), "`hp`"),
        (FORD.replace("hp = 24", "hp = true"), "`hp`"),
        ("a = " + "[" * 5000, "nest too deeply"),
        ("#" * 2_000_001, "limit of 2 MB"),
        ('[[combatant]]\nname = "x"\n' * 2001, "limit of 2,000"),
    ],
    ids=lambda value: value[:12] if len(value) > 70 else None,
)
def test_a_fault_names_its_place_and_cure(text, words):
    assert words in faults(text)[0]


def test_two_sides_that_look_alike_get_a_warning():
    [warning] = read(FORD + '[[combatant]]\nname = "Cy"\nhp = 9\nside = "heores"').warnings
    assert '"heroes" and "heores"' in warning


def test_a_misspelt_key_does_not_hide_the_faults_behind_it():
    assert len(faults('[[combatant]]\nname = "X"\narmuor = 2\nattack = "zap"')) == 3


def test_hit_point_dice_follow_the_seed():
    text = '[[combatant]]\nname = "Guard"\ncount = 6\nhp = "8d6"'
    rolled = [[who.hp for who in Game(text, seed=seed).fight] for seed in (1, 1, 2)]
    assert rolled[0] == rolled[1] != rolled[2]
    assert len(set(rolled[0])) > 1


SCALARS = (
    st.sampled_from([0, -1, 3, 1.5, 10**30, True, "", "2d6", "sword", "\x1b", "²", "0.5?"])
    | st.dates()
)
VALUES = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["name", "dice", "factor", "damage", "x"]), inner, max_size=3
        )
    ),
    max_leaves=4,
)


@settings(max_examples=60 * EFFORT)
@given(st.sampled_from([FORD, DOCKS]), st.data(), VALUES)
def test_any_value_of_any_key_is_read_or_refused(text, data, value):
    start, table = read(text), tomllib.loads(text)
    places = [("combatant", key.name) for key in from_keys.all_keys(start.fight)]
    places += [("rules", key) for key in start.fight.tables] + [
        ("", key) for key in ("title", "system", "rules", "combatant")
    ]
    where, key = data.draw(st.sampled_from(places))
    {"combatant": table["combatant"][0], "rules": table.setdefault("rules", {}), "": table}[where][
        key
    ] = value
    try:
        assert all(who.name for who in read(tomli_w.dumps(table)).fight)
    except Refusal as refusal:
        assert refusal.faults


@given(st.binary(max_size=60))
def test_any_bytes_are_read_or_refused(data):
    try:
        assert read(data).fight.round == 0
    except Refusal as refusal:
        assert refusal.faults


@pytest.mark.parametrize(
    "path", locations.toml_files(locations.SAMPLES), ids=lambda path: path.stem
)
def test_a_sample_is_clean_plays_to_an_end_and_writes_back_the_same(path):
    found = read(path.read_bytes())
    assert not found.warnings
    assert (
        read(
            encounter.write(
                found.fight, [table for _, table in to_keys.encounter_tables(found.fight)]
            )
        ).fight
        == found.fight
    )
    game = Game(path.read_text("utf-8"))
    assert not game.do("auto").fight.is_contested()


def test_a_party_keeps_its_wounds_and_lasting_conditions():
    first = ford(
        "damage Ada 12",
        "rest",
        "damage Bo 8",
        "rest",
        "damage Ada 6 brawling",
        "attack Ada Chief xp",
    )
    first.do(
        "set Bo magic_now=0 status=fled",
        "condition Ada cursed penalty",
        "condition Ada dazed rounds=2",
    )
    written = encounter.write(first.fight, parties.party_of(first.fight))
    party = parties.party_of(read(written).fight)
    second = Game(FORD)
    second.session.record(parties.party_join_event(second.history, party))
    ada, bo = second["Ada"], second["Bo"]
    assert (ada.hp, ada.experience_left, [each.text for each in ada.conditions], ada.acted) == (
        18,
        0,
        ["cursed"],
        0,
    )
    assert (bo.hp, bo.magic, bo.status) == (16, 0, "ok")
    assert [second.do("rest")[name].hp for name in ("Ada", "Bo")] == [22, 16]


@pytest.mark.parametrize(("system", "least"), list(zip(systems.BUNDLED, (20, 5), strict=True)))
def test_every_library_foe_can_join_a_fight(system, least):
    game = Game(f'system = "{system}"')
    for foe in library.foes(system):
        game.do(f'add "{foe["name"]}" from="{foe["name"]}"')
    assert len(game.fight.combatants) >= least


@pytest.mark.parametrize("name", [*ODD_NAMES, "../../up"])
def test_the_gms_own_foe_is_kept_whole_inside_the_library(name, home):
    game = ford("damage Chief 9")
    game.session.do(game.session.play.command("rename", name="Chief", to=name))
    library.save_foe(game.fight, game[name])
    assert (library.foes("broken-moon")[0]["name"], library.foes("broken-moon")[0]["hp"]) == (
        name,
        24,
    )
    assert [path.parent for path in home.parent.rglob("*.toml")] == [home / "library"]


def test_a_house_ruled_range_travels_with_its_weapon():
    first = ford('set Ada weapons="Spear 4 long"', rules="ranges.long = [3, 6, 12]")
    second = Game(FORD)
    second.session.record(parties.party_join_event(second.history, parties.party_of(first.fight)))
    second.refuses("attack Ada Chief range=13", "reaches 12 m")


def test_a_vnv_group_takes_its_members_wounds_along():
    game = Game(DOCKS, "damage Goon 2")
    written = encounter.write(game.fight, [to_keys.for_party_file(game.fight, game["Goon"])])
    assert read(written).fight.find("Goon").members == game["Goon"].members != ()
