"""A campaign as one page of Markdown: each fight in a few lines, and what came between."""

from collections.abc import Iterable, Iterator
from itertools import dropwhile, takewhile
from typing import NamedTuple

from tracker.core.fight.combatant import UP, WITHDRAWN, Combatant
from tracker.core.fight.history import History
from tracker.core.fight.state import Fight
from tracker.core.play.engine import verbs_of
from tracker.core.rules.system import system_of
from tracker.core.text import counted, listed
from tracker.views import players, summary
from tracker.views.markdown import escape
from tracker.views.players import HAZARD, Seen

NEW_SESSION = None
BETWEEN = "Between fights"
Chapters = Iterable[tuple[str, bool, History | None]]


class Told(NamedTuple):
    """A chapter. One that cannot be read has no history."""

    name: str
    is_fight: bool
    history: History | None


class Passage(NamedTuple):
    heading: str
    sentences: list[str]
    items: list[str]
    fight: History | None = None


def _named(who: Seen) -> str:
    met = who.count + who.ran
    return f"{who.name} ({met:,})" if met > 1 else who.name


def _best_blow(fight: Fight, for_players: bool) -> list[str]:
    everyone = {**fight.departed, **fight.combatants}
    pairs = [
        (who, everyone[who.best_blow_on])
        for who in fight
        if who.player and who.best_blow_on in everyone
    ]
    pairs = [pair for pair in pairs if not (for_players and any(who.unseen for who in pair))]
    if not pairs:
        return []
    hero, target = max(pairs, key=lambda pair: pair[0].best_blow)

    def name(who: Combatant) -> str:
        return players.public_name(who) if for_players else who.name

    damage = "" if for_players else f", for {hero.best_blow:,}"
    return [f"The best blow was {name(hero)}'s, on {name(target)}{damage}."]


def _latecomers(history: History) -> set[int]:
    """Those who joined once initiative had been rolled."""
    played = dropwhile(lambda event: not event.clock.get("round"), history.story)
    return {who.id for event in played if event.command.verb == "join" for who in event.added}


def of_fight(history: History, for_players: bool) -> Passage:
    fight = summary.as_it_ended(history)
    if not for_players:
        told = summary.of(history).sentences
        gone = [who.name + who.is_now + "." for who in fight if who.status in WITHDRAWN]
        return Passage(fight.title, [*told, *gone, *_best_blow(fight, False)], [], history)
    view = players.project(fight)
    everyone = sorted((it for it in view.everyone if it.health != HAZARD), key=lambda it: it.name)
    ours = {who.team for who in everyone if who.player}
    friends = [who for who in everyone if who.player or (who.team and who.team in ours)]
    foes = [who for who in everyone if who not in friends]
    came = _latecomers(history)
    late = [
        players.public_name(who)
        for who in fight
        if who.player and not who.unseen and who.id in came
    ]
    party = listed([_named(who) for who in friends if who.name not in late])
    sentences = [f"{party} met {listed(list(map(_named, foes)))}."] if party and foes else []
    sentences += [f"{listed(late)} came later."] if late and party else []
    if view.round:
        result = view.result or ("They broke off" if view.finished else "Undecided")
        sentences.append(f"{result} after {counted(view.round, 'round')}.")
    sentences += [*_best_blow(fight, True), summary.fallen(everyone)]
    sentences += [f"{who.name} {who.status.words}." for who in everyone if who.status in WITHDRAWN]
    if hurt := [
        f"{who.name} {who.hp}/{who.max_hp}"
        for who in everyone
        if who.player and who.status in UP and who.hp < who.max_hp
    ]:
        sentences.append(f"Hurt: {listed(hurt)}.")
    return Passage(view.title, sentences, [], history)


def _items(chapter: Told, history: History, for_players: bool) -> Iterator[str | None]:
    """What is worth keeping of the log, with a mark where a game session begins."""
    verbs = verbs_of(system_of(history.fight))
    heroes = {who.id for who in (*history.fight, *history.fight.departed.values()) if who.player}
    for step, event in enumerate(history.story, 1):
        verb = verbs.get(event.command.verb) if event.fate != "dropped" else None
        if verb and verb.name == "session":
            yield NEW_SESSION
        elif not for_players and (not chapter.is_fight or (verb and verb.chronicled)):
            yield from (entry.text for entry in event.log)
        elif verb and verb.name == "day":
            yield event.log[0].text
        elif verb and verb.chronicled and heroes & event.changed.keys():
            # Time that passes heals everyone, and a villain's recovery is no news for the players.
            told = players.told(history, step - 1, step)
            yield from (entry.text for entry in told if entry.tone != "heal")
        elif not chapter.is_fight:
            yield from (
                f"{players.public_name(who)} joined the party."
                for who in event.added
                if who.player and not who.unseen
            )


def _passages(chapter: Told, for_players: bool) -> Iterator[Passage | None]:
    if not (history := chapter.history):
        lost = "The record of this is lost." if for_players else f"{chapter.name} cannot be read."
        yield Passage("A fight" if chapter.is_fight else BETWEEN, [lost], [])
        return
    # A fight belongs to the session in which it started.
    early = takewhile(lambda it: not it.clock.keys() & {"round", "finished"}, history.story)
    own = sum(it.command.verb == "session" and it.fate != "dropped" for it in early)
    passages = [Passage(BETWEEN, [], [])]
    for item in _items(chapter, history, for_players):
        if item is NEW_SESSION:
            passages.append(Passage(BETWEEN, [], []))
        else:
            passages[-1].items.append(item)
    if chapter.is_fight:
        passages[own] = of_fight(history, for_players)._replace(items=passages[own].items)
    yield passages[0]
    for passage in passages[1:]:
        yield from (NEW_SESSION, passage)


def _sessions(chapters: Iterable[Told], for_players: bool) -> Iterator[list[Passage]]:
    """The latest first, so that one evening does not need the whole campaign read."""
    session: list[Passage] = []
    for chapter in chapters:
        for passage in reversed(list(_passages(chapter, for_players))):
            if passage is NEW_SESSION and session:
                yield session
                session = []
            elif passage and (passage.sentences or passage.items):
                session.insert(0, passage)
    if session:
        yield session


def _with_ends_named(session: list[Passage]) -> list[Passage]:
    for place, heading in ((0, "Beforehand"), (-1, "Afterwards")):
        if len(session) > 1 and session[place].heading == BETWEEN:
            session[place] = session[place]._replace(heading=heading)
    return session


def sessions(chapters: Chapters, for_players: bool, evening: bool) -> dict[str, list[Passage]]:
    """By heading. `chapters` come latest first."""
    found = map(_with_ends_named, _sessions(map(Told._make, chapters), for_players))
    if evening:
        return {"The latest session": latest} if (latest := next(found, [])) else {}
    return {f"Session {number}": each for number, each in enumerate(list(found)[::-1], 1)}


def page(title: str, chapters: Chapters, for_players: bool, evening: bool = False) -> str:
    blocks = [f"# {escape(title)}"]
    for heading, session in sessions(chapters, for_players, evening).items():
        blocks.append(f"## {heading}")
        for passage in session:
            blocks += [
                f"### {escape(passage.heading)}",
                " ".join(map(escape, passage.sentences)),
                "\n".join(f"- {escape(item)}" for item in passage.items),
            ]
    if len(blocks) == 1:
        blocks.append("Nothing has happened yet.")
    return "\n\n".join(filter(None, blocks)) + "\n"
