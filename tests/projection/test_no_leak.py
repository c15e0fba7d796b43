"""Changing only secrets changes no byte that the players receive.

Each test plays twice, with the same commands and the same dice. The two games differ in their true
names, hidden sides, notes and secret conditions, and one has a hidden object and a secret charm
where the other has a note.
"""

import json
from contextlib import ExitStack
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import random_commands
from tests.effort import EFFORT
from tests.games import DOCKS, FORD, Game
from tests.players import everything_shown, on_screens
from tests.tui.phones import Table
from tracker.campaign import writing
from tracker.campaign.folder import Campaign
from tracker.commands.parser.phrase import quote
from tracker.model.refusal import Refusal
from tracker.projection import sources
from tracker.projection.fight import Projection
from tracker.rules import condition_key
from tracker.views.players import markdown, status
from tracker.web import frames, replay

pytestmark = pytest.mark.slow

# The first game's secrets, and the second's. They differ in length and in alphabetical order.
SECRETS = {
    "Zzduke": "Aaemperor",
    "Zzlurker": "Aakraken",
    "Zzwave": "Aahorde",
    "Zzcopy": "Aachangeling",
    "zzcult": "aaguild",
    "Zznote": "Aaplot",
    "Zzcurse": "Aaoath",
}
SECRET_FOES = """
[[combatant]]
name = "Zzduke"
alias = "Pilgrim"
hp = 40
recurs = true
notes = "Zznote"
[[combatant]]
name = "Zzlurker"
hidden = true
side = "zzcult"
hp = 30
[[combatant]]
name = "Zzwave"
waiting = true
count = 4
[[combatant]]
name = "Zzcopy"
alias = "Imp"
count = 2
hp = 9
[[combatant]]
name = "Zzduke's Guard"
hp = 9
"""
ABOUT_SECRETS = [
    'condition {hero} "cursed by Zzduke"',
    'condition {hero} "afraid of the Zzlurkers" rounds=2',
    "condition {hero} Zzcurse secret=yes",
    "condition {hero} Zzcurse rounds=3",
    "set {hero} conditions={and_prone}",
    "inflict {hero} dominated by=Zzlurker",
    "inflict {hero} grappled by=Zzlurker",
    "escape {hero}",
    "attack Zzlurker {hero}",
    "blast {hero} Zzlurker,Zzduke",
    "title The Fall of Zzduke",
    "note Zznote",
    "add Zzcopy hp=9",
    "remove Zzduke",
    "auto rounds=1",
]
ONLY_IN_THE_SECOND = [
    "add Aaghost hp=5 hidden=true object=true side=neutral",
    "condition {hero} Aacharm secret=yes stack=yes",
]
HEROES = {FORD: "Ada", DOCKS: "Ace"}


def swapped(text):
    for ours, theirs in SECRETS.items():
        text = text.replace(ours, theirs)
    return text


def sent(scene):
    return json.dumps([frames.live_frame(scene), status.as_json(scene.board)])


def is_a_secret_told(fight):
    """Whether the GM has chosen to show one. Then the two games may differ."""
    for who in fight:
        named = who.name.startswith("Zz") and not who.alias and "'s" not in who.name
        cursed = any(it.text == "Zzcurse" and not it.secret for it in who.conditions)
        if cursed or (not who.unseen and (named or who.home_side == "zzcult")):
            return True
    return False


def play_both(random, one, other, hero, steps):
    """Yields after each command."""

    def command(session, line):
        """The Edit form gives back the conditions that it was shown, with one more."""
        had = next((who.conditions for who in session.fight if who.name == hero), ())
        edited = quote(f"{condition_key.show(had)}, prone")
        return session.play.parse(line.replace("{hero}", hero).replace("{and_prone}", edited))

    for _ in range(steps):
        game = SimpleNamespace(session=one, fight=one.fight, history=one.history)
        ours = random.choice(
            [random_commands.line(random, game)] * 2 + [random.choice(ABOUT_SECRETS)]
        )
        theirs = swapped(ours)
        if random.random() < 0.1 and any(who.name == hero for who in one.fight):
            ours, theirs = "note Zznote", random.choice(ONLY_IN_THE_SECOND)
        try:
            first, second = command(one, ours), command(other, theirs)
            if first.verb not in ("undo", "redo"):
                other.play.work_out(second)
                if is_a_secret_told(one.play.work_out(first).after):
                    continue
            one.do(first)
        except Refusal:
            continue
        other.do(second)
        yield ours


@settings(max_examples=6 * EFFORT)
@given(st.integers())
@pytest.mark.parametrize("text", HEROES, ids=HEROES.values())
def test_changing_a_fights_secrets_changes_nothing_that_the_players_see(text, seed):
    one, other = (Game(each) for each in (text + SECRET_FOES, swapped(text + SECRET_FOES)))
    played = []
    for line in play_both(Random(seed), one.session, other.session, HEROES[text], 30):
        played.append(line)
        ours, theirs = (Projection(game.history).scene() for game in (one, other))
        assert sent(ours) == sent(theirs), played
    assert played and everything_shown(one) == everything_shown(other), played


def asked(table, hero, attacker):
    """Return what the hero's phone shows, without its random ids, under each of several forms."""
    views = []
    for verb, values in (("attack", {"attacker": attacker, "target": hero}), ("next", {})):
        table.open(verb, **values)
        view = table.view(hero)
        views.append({key: view[key] for key in view.keys() - {"roll", "answered"}})
    return views


@settings(max_examples=3 * EFFORT)
@given(st.integers())
@pytest.mark.parametrize("text", HEROES, ids=HEROES.values())
def test_changing_a_fights_secrets_changes_nothing_that_a_phone_is_asked(text, seed):
    random, hero, played = Random(seed), HEROES[text], []
    games = [Game(each, "start") for each in (text + SECRET_FOES, swapped(text + SECRET_FOES))]
    ours, theirs = (Table(game.session, hero) for game in games)
    for line in play_both(random, ours.session, theirs.session, hero, 12):
        played.append(line)
        attacker = random.choice(["Zzlurker", "Zzduke", "Zzcopy 1", "Zzduke's Guard"])
        assert asked(ours, hero, attacker) == asked(theirs, hero, swapped(attacker)), played


def exported(folder):
    told = sources.campaign_chronicle(Campaign(folder), evening=False)
    cast = sources.projector_for(folder)(Campaign(folder).cast_as_chapter().history).scene()
    return markdown.campaign_log(told), replay.html(told), on_screens(cast)


@settings(max_examples=2 * EFFORT)
@given(st.integers())
@pytest.mark.parametrize("text", HEROES, ids=HEROES.values())
def test_changing_a_campaigns_secrets_changes_nothing_that_the_players_see(
    tmp_path_factory, text, seed
):
    random, party, played = Random(seed), Game(text).fight, []
    folders = [tmp_path_factory.mktemp("campaign") for _ in range(2)]
    for folder, worded in zip(folders, (str, swapped), strict=True):
        writing.create(folder, worded("The Hunt for Zzduke"), party.system.name, {}, party)
        (folder / "first.toml").write_text(worded(text + SECRET_FOES))
        (folder / "second.toml").write_text(text)

    def chapter(begin, steps):
        with ExitStack() as stack:
            sessions = [stack.enter_context(begin(folder)) for folder in folders]
            # The first chapter's seed is not the test's to choose.
            sessions[1].history.seed = sessions[0].history.seed
            live = [sources.LiveScene(session.path) for session in sessions]
            for line in play_both(random, *sessions, HEROES[text], steps):
                played.append(line)
                assert live[0].poll() == live[1].poll(), played
                assert sent(live[0].scene) == sent(live[1].scene), played
            for session in sessions:
                if session.chapter.is_fight and not session.fight.finished:
                    session.do(session.play.parse("end"))
            played.append("(the chapter ends)")

    chapter(lambda folder: writing.begin_fight(folder, folder / "first.toml", 1), 12)
    chapter(lambda folder: writing.open_between_fights(folder, 1)[0], 8)
    chapter(lambda folder: writing.begin_fight(folder, folder / "second.toml", 1), 12)
    chapter(lambda folder: writing.resume(next(folder.glob("chapters/*-first.toml"))), 4)
    assert exported(folders[0]) == exported(folders[1]), played
