import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.effort import EFFORT
from tests.games import DOCKS, ODD_NAMES, Game, ford
from tracker.commands.parser.phrase import quote
from tracker.engine import completion
from tracker.model.refusal import Refusal


def test_a_whole_name_is_preferred_to_a_prefix():
    game = ford("add Dan hp=9", "add Daniel hp=9", "add Imp hp=9 count=10")
    game.do("damage dan 1", "damage dani 2", 'damage "imp 1" 3')
    assert [game[name].hp for name in ("Dan", "Daniel", "Imp 1", "Imp 10")] == [8, 7, 6, 9]
    game.refuses("damage da 1", "Dan or Daniel")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("atack Ada Chief", "Did you mean `attack`"),
        ("attack Ada Chief bonsu=1", "Did you mean `bonus`"),
        ("attack Ada", "TARGET is missing"),
        ('damage "Ada 3', "not closed"),
        ("damage Ada lots", "not an amount"),
        ("damage Ada -3", "too low"),
        ("attack Ada Chief roll=3 roll=4", "twice"),
        ("damage Ada 3 4", "one word too many"),
        ("evade Ada", "Villains & Vigilantes"),
        ("add Imp strength=3", "Villains & Vigilantes"),
        ("attack Ada Chief bonus=47", "limit is 50"),
        ("add Imp count=10001", "limit of 10,000"),
        ("add Imp count=2000 hp=1", "limit of 2,000"),
        (f"add {'n' * 81} hp=1", "limit is 80"),
    ],
)
def test_a_bad_line_names_the_cure_and_changes_nothing(line, words):
    ford().refuses(line, words)


@pytest.mark.parametrize("name", ODD_NAMES)
def test_an_odd_name_survives_the_line_that_a_form_writes(name):
    quoted = '"' + name.replace('"', '""') + '"'
    game = ford(
        f"add {quoted} hp=40", f"swarm Rat Ada {quoted}", "reroll", f"set {quoted} hp_now=7"
    )
    assert (game[name].name, game[name].hp) == (name, 7)


def test_a_note_is_taken_as_it_is():
    assert ford("note force the gate, odds=2 to 1").log.startswith(
        "Note: force the gate, odds=2 to 1"
    )


def test_control_characters_are_removed_from_a_line():
    assert ford('add "Red\x1b[31m\x07 Cap" hp=3')["Red"].name == "Red[31m Cap"


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("att", "attack "),
        ("attack Ada ch", "attack Ada Chief "),
        ("attack Ada Chief wea", "attack Ada Chief weapon="),
        ("attack Ada Chief weapon=c", "attack Ada Chief weapon=Crossbow "),
        ("set Ada hp_n", "set Ada hp_now="),
    ],
)
def test_completion_knows_verbs_names_options_and_values(typed, first):
    game = ford()
    assert completion.complete_line(typed, game.session.play.verbs, game.fight).lines[0] == first


GAMES = {"ford": ford, "docks": lambda: Game(DOCKS, "start")}
VERBS = {verb.name: verb for make in GAMES.values() for verb in make().session.play.verbs.values()}
VALUES = st.sampled_from(
    ["Ada", "Rat", "Ace", "Goon", "0", "3", "-1", "2,2", "1/2", "2d6", "99999", '"', "²", ""]
)
OPTIONS = st.sampled_from(sorted({param.name for verb in VERBS.values() for param in verb.params}))
WORDS = VALUES | OPTIONS | st.builds("{}={}".format, OPTIONS, VALUES) | st.text(max_size=5)


@settings(max_examples=80 * EFFORT)
@given(st.sampled_from(list(GAMES)), st.sampled_from(sorted(VERBS)), st.lists(WORDS, max_size=4))
def test_any_line_is_one_step_or_a_refusal(which, verb, words):
    game = GAMES[which]()
    line, before = " ".join([verb, *words]), game.fight
    offers = completion.complete_line(line, game.session.play.verbs, before)
    assert len(offers.lines) == len(offers.words)
    try:
        game.do(line)
    except Refusal:
        assert game.fight == before
    else:
        assert game.history.cursor == {"undo": 0, "reroll": 1}.get(verb, 2)


def test_quote_leaves_plain_words_alone():
    assert [quote(word) for word in ("O'Hara", "Eye beam", "")] == ["O'Hara", '"Eye beam"', '""']
