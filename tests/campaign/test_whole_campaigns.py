"""Whole campaigns, played at random.

Nobody and no item is ever doubled or lost, and each member is as their last chapter left them.
The model knows people by their notes, which the tracker's own bookkeeping never looks at.
"""

import shutil
from collections import Counter
from contextlib import contextmanager, suppress
from itertools import count

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.campaign.copies import sync
from tests.effort import EFFORT
from tests.games import Game
from tracker.campaign import forks, writing
from tracker.campaign.folder import Campaign
from tracker.campaign.refusals import Forked
from tracker.campaign.staging import member_table
from tracker.model.refusal import Refusal
from tracker.storage import fight_loading, files
from tracker.storage.session import Session

pytestmark = pytest.mark.slow

PARTY = """
combatant = [
  { name = "Ada", notes = "ada", player = true, hp = 900, equipment = ["crown", "map"] },
  { name = "Bo", notes = "bo", player = true, hp = 900, equipment = ["key"] },
  { name = "Cy", notes = "cy", player = true, hp = 900 },
]
"""
FOES = 'combatant = [{ from = "Gang" }, { from = "Orc" }, { name = "Ada", count = 2 }]'
ITEMS, GANG = Counter(crown=1, map=1, key=1), 9
NAMES = ("Ada", "Bo", "Orc", "Gang", "Zed")
PICK = st.integers(0, 11)
MOVES = st.lists(st.tuples(st.integers(0, 13), PICK, PICK), min_size=1, max_size=5)


class Crash(BaseException):
    pass


def items(who):
    return [item for item in who.equipment.split(", ") if item]


def line_for(fight, kind, a, b):
    known = [who for who in fight if who.notes] or list(fight)
    one, other = known[a % len(known)], known[b % len(known)]
    gang = [who for who in fight if who.notes == "gang"] or [one]
    part = gang[a % len(gang)]
    owner = next((who for who in (*known[a:], *known) if items(who)), one)
    item = items(owner)[b % len(items(owner))] if items(owner) else "nothing"
    named = [who for who in known if not who.count] or [one]
    return [
        *[f"damage /{named[a % len(named)].tag} {b + 1}"] * 3,
        *[f"give /{owner.tag} /{other.tag} {item}"] * 2,
        f"rename /{one.tag} {NAMES[b % len(NAMES)]}",
        f"split /{part.tag} {b % 2 + 1}",
        f"merge /{part.tag}",
        f"flee /{part.tag} 1",
        f"set /{one.tag} absent={str(not one.absent).lower()}",
        "rest",
        "undo",
        f"remove /{one.tag}",
        "join",
    ][kind]


class Campaigns(RuleBasedStateMachine):
    def __init__(self, root, seen):
        super().__init__()
        self.root, self.folder, self.seen = root, root / "campaign", seen
        self.numbers = count()
        writing.create(self.folder, "Test", "broken-moon", {}, Game(PARTY).fight)
        (root / "foes.toml").write_text(FOES)
        (root / "rats.toml").write_text('combatant = [{ name = "Rat", count = 2 }]')
        self.hp = {}
        with writing.open_between_fights(self.folder, 0)[0] as session:
            for line in (f"add Gang count={GANG} notes=gang", "add Orc hp=900 notes=orc"):
                session.do(session.play.parse(line))
            self.watch(session, self.hp)
        # So that no undo reaches those two.
        self.play(self.folder, self.hp, True, [], ended=True)

    def watch(self, session, hp):
        fight = session.fight
        everyone = (*fight.departed.values(), *fight)
        hp |= {who.notes: who.hp for who in everyone if who.notes and not who.count}

    def play(self, folder, hp, in_a_fight, moves, ended=False):
        seed = next(self.numbers)
        if in_a_fight:
            # After some renames the foes' file would have two of one name, which is refused.
            cast = Campaign(folder).cast
            names = {"Ada", *(member_table(cast, name)["name"] for name in ("Gang", "Orc"))}
            file = "foes.toml" if len(names) == 3 else "rats.toml"
            session = writing.begin_fight(folder, self.root / file, seed)
        else:
            session, _ = writing.open_between_fights(folder, seed)
        with session:
            floor, before = session.history.cursor, dict(hp)
            session.do(session.play.parse("start" if in_a_fight else f"note pause {seed}"))
            for move in moves:
                line = line_for(session.fight, *move) if session.fight.combatants else "join"
                if line == "join" and (outside := session.members_outside()):
                    line = f'join cast "{outside[move[1] % len(outside)].name}"'
                # Between fights, to remove someone is to take them out of the cast.
                if (line.startswith("remove") and not in_a_fight) or (
                    line == "undo" and session.history.cursor <= floor + 1
                ):
                    continue
                with suppress(Refusal):
                    session.do(session.play.parse(line))
                    self.seen[line.split()[0]] += 1
                hp |= before
                self.watch(session, hp)
            if ended and in_a_fight:
                session.do(session.play.parse("end"))

    @rule(moves=MOVES, ended=st.booleans())
    def fight(self, moves, ended):
        self.play(self.folder, self.hp, True, moves, ended)

    @rule(moves=MOVES)
    def pause(self, moves):
        self.play(self.folder, self.hp, False, moves)

    def steps(self, verb):
        campaign = Campaign(self.folder)
        return [
            (campaign.path(chapter), step)
            for chapter in campaign.chapters[-7:-1]
            for step, event in enumerate(campaign.load(chapter).history.story, 1)
            if event.command.verb == verb and event.fate != "dropped"
        ]

    @contextmanager
    def crashing(self, after):
        """The process dies at a write, and tidies nothing."""
        real, left = files.write_atomically, count(after, -1)

        def write(*parts, **options):
            if next(left) <= 0:
                raise Crash
            real(*parts, **options)

        with pytest.MonkeyPatch.context() as patch, suppress(Crash):
            patch.setattr(files, "write_atomically", write)
            patch.setattr(Session, "_unsaved", {})
            yield

    @precondition(lambda self: self.steps("damage"))
    @rule(pick=PICK, amount=st.integers(1, 30), crash=st.sampled_from([99, 99, 0, 1, 2]))
    def correct_a_blow(self, pick, amount, crash):
        steps = self.steps("damage")
        path, step = steps[pick % len(steps)]

        def ending():
            fight = fight_loading.load(path).history.fight
            everyone = (*fight.departed.values(), *fight)
            return {who.notes: who.hp for who in everyone if who.notes and not who.count}

        def amend():
            with writing.resume(path) as past, suppress(Refusal):
                past.do(past.play.parse(f"amend {step} n={amount}"))

        before, cursor = ending(), fight_loading.load(path).history.cursor
        with self.crashing(crash):
            amend()
        if fight_loading.load(path).history.cursor == cursor:
            amend()  # as the GM would, who finds the record unchanged
        for who, hp in ending().items():
            self.hp[who] = min(900, self.hp[who] + hp - before[who])
            self.seen["corrected"] += hp != before[who]

    @precondition(lambda self: self.steps("give"))
    @rule(pick=PICK)
    def correct_a_gift(self, pick):
        steps = self.steps("give")
        path, step = steps[pick % len(steps)]
        with writing.resume(path) as past, suppress(Refusal):
            past.do(past.play.parse(f"amend {step} drop"))
            self.seen["gift dropped"] += 1

    @rule(in_a_fight=st.booleans(), after=st.integers(0, 4))
    def crash(self, in_a_fight, after):
        with self.crashing(after):
            self.play(self.folder, self.hp, in_a_fight, [], ended=True)

    @rule(ours=MOVES, theirs=MOVES, fights=st.tuples(st.booleans(), st.booleans()), pick=PICK)
    def play_two_copies(self, ours, theirs, fights, pick):
        base, other = (self.root / f"copy {next(self.numbers)}" for _ in range(2))
        for copy in (base, other):
            shutil.copytree(self.folder, copy)
        models = [self.hp, dict(self.hp)]
        self.play(self.folder, models[0], fights[0], ours)
        self.play(other, models[1], fights[1], theirs)
        casts = [Campaign(it).cast for it in (self.folder, other)]
        had = {path.read_bytes() for it in (self.folder, other) for path in it.glob("chapters/0*")}
        had -= {path.read_bytes() for path in base.glob("chapters/0*")}
        sync(self.folder, other, base)
        with pytest.raises(Forked):
            writing.open_between_fights(self.folder)
        branches = [Campaign(self.folder, n) for n in range(len(Campaign(self.folder).branches))]
        assert all(any(it.cast == cast for it in branches) for cast in casts)
        kept = next(it for it in branches if it.cast == casts[pick % 2])
        texts = had - {kept.path(it).read_bytes() for it in kept.chapters}
        forks.keep_branch(self.folder, kept.chapters[-1])
        assert texts <= {path.read_bytes() for path in self.folder.glob("attic/*")}
        assert Campaign(self.folder).cast == casts[pick % 2]
        self.hp = models[pick % 2]
        self.seen["merged copies"] += 1

    @invariant()
    def the_cast_is_whole(self):
        campaign = Campaign(self.folder)
        cast = list(campaign.cast)
        assert not campaign.warnings()
        assert sorted((it.notes, it.hp) for it in cast if not it.count) == sorted(self.hp.items())
        assert sum(it.count for it in cast) == GANG
        assert Counter(item for who in cast for item in items(who)) == ITEMS
        assert len({it.member for it in cast}) == len({it.name for it in cast}) == len(cast)


def test_whole_campaigns(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_sync", lambda descriptor: None)
    folders, seen = (tmp_path / str(number) for number in count()), Counter()
    run_state_machine_as_test(
        lambda: Campaigns(next(folders), seen),
        settings=settings(max_examples=5 * EFFORT, stateful_step_count=10),
    )
    wanted = "damage give rename split flee set rest undo remove join corrected"
    assert all(seen[it] for it in (*wanted.split(), "gift dropped", "merged copies")), seen
