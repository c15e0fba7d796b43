"""The GM's own log, replay and chronicle, which hold every secret."""

from collections.abc import Iterable, Iterator

from tracker.engine.runner import verbs_of
from tracker.model.events import Entry
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.rules import round_clock
from tracker.views import battle, log, rows
from tracker.views.gm import summary
from tracker.views.players import chronicle, markdown
from tracker.views.players.model import Board, Chronicle, News, Step, Story
from tracker.views.rows import life_share
from tracker.views.sides import badges, mean_by_side


def _news(entries: Iterable[Entry]) -> Iterator[News]:
    for entry in entries:
        if not log.is_turn_notice(entry):
            dice = tuple(filter(None, (entry.working, *entry.details)))
            yield News(entry.text, entry.tone, entry.subjects, dice=dice)


def _board(fight: Fight) -> Board:
    over = fight.is_over()
    outcome, following = fight.outcome() if over else None, round_clock.up_next(fight)
    return Board(
        title=fight.title,
        begun=True,
        round=fight.round,
        phase=fight.shown_phase,
        finished=fight.finished,
        result=outcome.words.capitalize() if outcome else "",
        now=None if over else fight.turn,
        next=following.id if following and not over else None,
        rows=tuple(rows.for_gm(fight, fight.lineup())),
        placed=len({place.who for place in fight.order}),
        strengths=_strengths(fight),
        armies=battle.of_fight(fight, badges(fight)),
    )


def _best_blow(fight: Fight) -> list[str]:
    heroes = (who for who in fight if who.player and fight.present_or_departed(who.best_blow_on))
    hero = max(heroes, key=lambda who: who.best_blow, default=None)
    if not hero or not (target := fight.present_or_departed(hero.best_blow_on)):
        return []
    return [f"The best blow was {hero.name}'s, on {target.name}, for {hero.best_blow:,}."]


def _story(history: History, is_fight: bool = True) -> Story:
    verbs, end = verbs_of(history.fight.system), history.fight
    steps = [Step(0, _board(history.opening))]
    for number, (event, fight) in enumerate(history.steps(), 1):
        verb = verbs.get(event.command.verb) if event.fate != "dropped" else None
        news, board = tuple(_news(event.log)), _board(fight)
        if event.begins_session:
            steps.append(Step(number, board, news, new_session=True))
        elif not is_fight or (verb and verb.chronicled):
            steps.append(Step(number, board, news, chronicled=news))
        elif news or board != steps[-1].board:
            days = news[:1] if event.passes_days else ()
            steps.append(Step(number, board, news, chronicled=days))
    sentences = (*summary.summarise(history).sentences, *summary.departures(end), *_best_blow(end))
    return Story(tuple(steps), steps[-1].board.rows, is_fight, " ".join(sentences))


def fight_chronicle(history: History) -> Chronicle:
    return chronicle.fight_chronicle(_story(history))._replace(for_gm=True)


def campaign_chronicle(
    title: str, chapters: Iterable[tuple[str, bool, History | None]], evening: bool
) -> Chronicle:
    """Return the GM's chronicle of a campaign, or with `evening` of its last game session.

    Each chapter is its file name, whether it is a fight, and its history. The latest comes first.
    """
    stories = (
        _story(history, is_fight)
        if history
        else chronicle.unreadable(is_fight, f"{file} cannot be read.")
        for file, is_fight, history in chapters
    )
    return chronicle.campaign_chronicle(title, stories, evening)._replace(for_gm=True)


def as_markdown(history: History) -> str:
    closing = summary.summarise(history)
    return markdown.log(
        history.fight.title,
        _news(entry for event in history.story for entry in event.log),
        [" ".join(closing.sentences)],
        [summary.HEADER, *closing.rows],
    )


def _strengths(fight: Fight) -> dict[str, float]:
    """Return, for each side that is not neutral, the mean share of life that it has left."""
    teams = fight.teams
    combatants = (
        who for who in fight if who.takes_turns and not who.hazard and teams.team_of(who.side)
    )
    return mean_by_side((who.side, life_share(who) if who.members_up else 0) for who in combatants)
