"""What holds after any commands at all, in both systems."""

import tempfile
import tomllib
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from tests import random_commands
from tests.effort import EFFORT
from tests.games import DOCKS, FORD, Game
from tracker.model.refusal import Refusal
from tracker.storage import fight_loading
from tracker.storage.follower import Follower

pytestmark = pytest.mark.slow


class AnyFight(RuleBasedStateMachine):
    encounter = FORD

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name, "save.toml")
        self.game = Game(self.encounter, path=self.path)
        self.follower = Follower(self.path)

    def teardown(self):
        try:
            # Opening is slow, and once is enough: the save holds every event.
            self.a_reopened_fight_equals_the_live_one()
        finally:
            self.game.session.close()
            self.folder.cleanup()

    @rule(data=st.data())
    def a_refusal_changes_nothing_and_undo_then_redo_changes_nothing(self, data):
        game = self.game
        for _ in range(4):
            line, before = (
                data.draw(random_commands.lines(game)),
                (game.fight, self.path.read_bytes()),
            )
            try:
                game.do(line)
            except Refusal:
                assert (game.fight, self.path.read_bytes()) == before
                continue
            self.the_turn_is_on_someone_in_the_order()
            if line.removeprefix("force ") not in ("undo", "reroll"):
                after = game.fight
                assert game.do("undo").fight == before[0]
                assert game.do("redo").fight == after

    def a_reopened_fight_equals_the_live_one(self):
        reopened = fight_loading.load(self.path)
        assert not reopened.has_unsaved_correction
        assert reopened.history.fight == self.game.fight
        assert reopened.history.events == self.game.history.events
        assert tomllib.loads(self.path.read_text("utf-8"))["cursor"] == self.game.history.cursor

    @invariant()
    def the_turn_is_on_someone_in_the_order(self):
        fight = self.game.fight
        placed = {place.who for place in fight.order}
        assert placed == {who.id for who in fight if who.takes_turns and fight.round}
        assert fight.turn in (placed or {0})
        assert all(0 <= who.standing <= who.count and who.hp <= who.max_hp for who in fight)

    @invariant()
    def a_follower_keeps_up(self):
        self.follower.poll()
        assert self.follower.history.fight == self.game.fight


class AnyVnvFight(AnyFight):
    encounter = DOCKS


TestBrokenMoon, TestVnv = AnyFight.TestCase, AnyVnvFight.TestCase
# Shrinking a whole fight takes many minutes, so a failure is shown as it was found.
TestBrokenMoon.settings = TestVnv.settings = settings(
    max_examples=5 * EFFORT, stateful_step_count=12, phases=[Phase.generate]
)
