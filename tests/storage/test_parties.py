from tests.games import Game
from tracker.storage import encounter, library, locations, parties


def cast(*rows):
    return "".join(
        f'[[combatant]]\nname = "{name}"\nside = "{side}"\nhp = 9\nplayer = {player}\n'
        for name, side, player in map(str.split, rows)
    )


def joined(*rows):
    party = parties.party_of(Game(cast("Ann heroes true", "Ben heroes true"), "damage Ann 2").fight)
    saved = parties.with_party(Game(cast(*rows)).saved, party)
    return {who.name: (who.side, who.hp) for who in saved.history.fight}, saved.warnings


def test_the_party_takes_the_side_of_the_encounters_heroes():
    everyone, warnings = joined("Ann party true", "Dog party false", "Orc foes false")
    assert everyone == {
        "Ann": ("party", 7),
        "Dog": ("party", 9),
        "Orc": ("foes", 9),
        "Ben": ("party", 9),
    }
    assert not warnings
    assert joined("Cid party true")[0]["Ann"] == ("party", 7)


def test_a_duel_between_heroes_keeps_its_sides():
    assert joined("Ann red true", "Ben blue true")[0] == {"Ann": ("red", 7), "Ben": ("blue", 9)}


def test_a_foe_with_a_heros_name_stays_and_the_gm_is_told():
    everyone, [warning] = joined("Ann foes false")
    assert (everyone["Ann"], everyone["Ann 2"]) == (("heroes", 7), ("foes", 9))
    assert "now Ann 2" in warning


def test_a_hero_who_is_not_marked_as_a_players_is_still_replaced():
    assert list(joined("Ann heroes false")[0]) == ["Ann", "Ben"]


def test_a_library_file_is_read_again_only_when_it_changes(monkeypatch):
    path = locations.folder("library") / "orc.toml"
    path.parent.mkdir(parents=True)
    path.write_text(cast("Orc foes false"))
    library.foes("broken-moon")
    reads, read = [], encounter.read
    monkeypatch.setattr(encounter, "read", lambda data, seed: reads.append(1) or read(data, seed))
    assert (library.foes("broken-moon")[0]["name"], len(reads)) == ("Orc", 0)
    path.write_text(cast("Ogre foes false"))
    assert (library.foes("broken-moon")[0]["name"], len(reads)) == ("Ogre", 1)
