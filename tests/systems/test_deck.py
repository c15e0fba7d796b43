"""A game that deals initiative from a deck of cards, as docs/plugins.md shows."""

import pytest

from tests.games import CELLAR, EXAMPLE, Game
from tracker.storage import fight_loading

FIELD = "    cards: Annotated[tuple[str, ...], api.Lasts.FIGHT] = ()\n"
RULES = """
    def call_initiative(self, draft, who):
        return api.Pool(plus=int(CARDS.draw(draft, who)))

    def between_rounds(self, draft):
        CARDS.shuffle(draft)


from tracker.api.dice import Deck

CARDS = Deck(("1", "2", "2", "3"), "cards")
"""


@pytest.fixture(autouse=True)
def card_game(install):
    install(EXAMPLE.replace("    ac: int = 10\n", f"    ac: int = 10\n{FIELD}") + RULES)


def drawn(fight):
    return [card for who in fight for card in who.cards]


@pytest.mark.parametrize("seed", range(5))
def test_each_card_is_dealt_once_until_the_deck_is_empty(seed):
    game = Game(CELLAR, "start", "add Bat hp=3", seed=seed)
    assert sorted(drawn(game.fight)) == ["1", "2", "2", "3"]
    assert [place.at for place in game.fight.order] == [3, 2, 2, 1]
    game.refuses("add Owl hp=3", "The deck is empty")


def test_shuffling_puts_every_card_back():
    game = Game(CELLAR, "start", "add Bat hp=3")
    game.turns(4)
    assert drawn(game.fight) == []
    assert len(game.do("add Owl hp=3")["Owl"].cards) == 1


def test_the_same_cards_come_back_after_amending_undo_and_a_save(tmp_path):
    game = Game(CELLAR, "damage Wren 2", "start", path=(save := tmp_path / "save.toml"))
    dealt = drawn(game.fight)
    assert drawn(game.do("undo").fight) == []
    assert drawn(game.do("redo", "amend 1 n=5").fight) == dealt
    game.session.close()
    assert drawn(fight_loading.load(save).history.fight) == dealt
