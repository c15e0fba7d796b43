"""One fight, or the time between two fights, as the players know it.

An earlier step is shown as they knew it then, less anything that has been made secret since.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from attrs import evolve

from tracker.engine.runner import verbs_of
from tracker.model.combatant import Combatant, Condition
from tracker.model.events import ID_PLACEHOLDER, Entry, Event, apply
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.text import fold_name, isolate_direction
from tracker.model.turn_order import Place
from tracker.model.verb import Verb
from tracker.projection.knowledge import Knowledge, Secrets, former_names
from tracker.projection.naming import Naming
from tracker.rules import round_clock
from tracker.rules.cast_members import without_side_conditions
from tracker.views import battle
from tracker.views.players.model import Board, News, Row, Scene, Step, Story
from tracker.views.sides import mean_by_side

SWARMED = " attacked."
NEWS_COMMANDS = 6  # how many of the latest commands have their news shown with the board


class Projection:
    def __init__(
        self,
        history: History,
        knowledge: Knowledge | None = None,
        between_fights: bool = False,
        campaign: str = "",
    ) -> None:
        """`campaign` is the campaign's title. Make a new projection when the history changes."""
        self._history, self._knowledge = history, knowledge or Knowledge()
        self._between_fights, self._campaign = between_fights, campaign
        self._former = former_names(history)
        self._verbs = verbs_of(history.fight.system)
        self._naming: Naming | None = None

    def _naming_at(self, then: Fight) -> Naming:
        """Return the names at that point. They are reused until who is in sight changes."""
        if not self._naming or self._naming.sight is not then.sight:
            end, between = self._history.fight, self._between_fights
            self._naming = Naming(then, end, self._knowledge, self._former, between)
        return self._naming

    def secrets(self) -> Secrets:
        """Return the secrets that a campaign's next chapter inherits from this one."""
        history, end = self._history, self._history.fight
        naming = self._naming_at(end)
        # Between fights, the GM can drop the alias of someone who is not in sight.
        touched = {who for it in history.story for who, new in it.changed.items() if "alias" in new}
        unmasked = {who.name for who in end if who.id in touched and not (who.alias or who.unseen)}
        party = [who for who in end if who.with_the_party and naming.shows(who)]
        conditions = (it.text for who in party for it in who.conditions if not it.secret)
        belongings = (item for who in party for item in end.system.belongings(who))
        texts = frozenset({*conditions, *belongings})
        return naming.secrets._replace(shown=naming.secrets.shown | unmasked, texts=texts)

    def _unless_secret(self, title: str, instead: str) -> str:
        return title if self._naming_at(self._history.fight).mask(title) == title else instead

    @cached_property
    def campaign_title(self) -> str:
        return self._unless_secret(self._campaign, "The campaign")

    @cached_property
    def _title(self) -> str:
        return self._unless_secret(self._history.fight.title, "The fight")

    @cached_property
    def _made_secret(self) -> dict[int, dict[str, int]]:
        """Return, by combatant, the open conditions that were made secret, and at which step."""
        conditions = {who.id: who.conditions for who in self._history.opening}
        found = defaultdict[int, dict[str, int]](dict)
        for number, event in enumerate(self._history.story, 1):
            conditions |= {who.id: who.conditions for who in event.added}
            for who, changes in event.changed.items():
                if (now := changes.get("conditions")) is not None:
                    was_open, was_secret = _open_and_secret(conditions[who])
                    is_open, is_secret = _open_and_secret(now)
                    hidden = (was_open - is_open) & (is_secret - was_secret)
                    found[who] |= dict.fromkeys(hidden, number)
                    conditions[who] = now
        return {who: texts for who, texts in found.items() if texts}

    def _is_made_secret_later(self, step: int, who: int, condition: Condition) -> bool:
        return step < self._made_secret.get(who, {}).get(fold_name(condition.text), 0)

    def _without_secret_conditions(self, step: int, fight: Fight) -> Fight:
        """Return the fight without the conditions that are secret, or became so after `step`."""

        def cleared(who: Combatant) -> Combatant:
            kept = [
                it
                for it in who.conditions
                if not it.secret and not self._is_made_secret_later(step, who.id, it)
                if fight.sight.begun or not it.is_set_by_encounter  # it would give an ambush away
            ]
            return who if len(kept) == len(who.conditions) else who.with_conditions(kept)

        changed = {who.id: cleared(who) for who in fight if who.conditions}
        departed = {who.id: cleared(who) for who in fight.departed.values() if who.conditions}
        return evolve(
            fight,
            combatants={**fight.combatants, **changed},
            departed={**fight.departed, **departed},
        )

    def _board(self, step: int, fight: Fight) -> Board:
        begun = fight.sight.begun and not self._between_fights
        title = self._title if begun else self.campaign_title or "The party"
        fight = self._without_secret_conditions(step, fight)
        naming, outcome, teams = self._naming_at(fight), fight.outcome(), fight.teams
        seen = {row.key: row for row in naming.rows(fight, filter(naming.shows, fight))}
        placed = dict.fromkeys(place.who for place in fight.order if place.who in seen)
        now, following, count = self._apparent_turn(step, fight, seen)
        result = ""
        if outcome and begun:
            won = outcome.winner == teams.players
            result = ("Victory" if won else "Defeat") if teams.has_party else "Decided"
        over = bool(result) or fight.finished
        charted = (row for row in seen.values() if not (row.hazard or row.object))
        return Board(
            title=title,
            begun=begun,
            round=fight.round,
            phase=fight.system.turn_order.phase(count),
            finished=fight.finished and begun,
            result=result,
            now=None if over else now,
            next=None if over else following,
            rows=tuple(seen[who] for who in placed | dict.fromkeys(seen)),
            placed=len(placed),
            strengths=mean_by_side(
                (row.side, row.share) for row in charted if teams.team_of(fight[row.key].side)
            ),
            armies=battle.of_rows(fight, seen) if begun else (),
        )

    def _apparent_turn(
        self, step: int, fight: Fight, seen: dict[int, Row]
    ) -> tuple[int | None, int | None, int]:
        """Return who is up, who is next, and the initiative count that the round has reached.

        During a hidden combatant's turn, the next one in sight is shown as being up. If nobody in
        sight is left in this round, the last one's turn appears to go on.
        """
        ahead = list(islice((it for it in round_clock.turns_ahead(fight) if it[1].who in seen), 2))
        if not fight.acting:
            return None, None, 0
        if fight.turn in seen:
            now = Place(fight.turn, fight.phase)
        elif ahead and ahead[0][0] == fight.round:
            now = ahead.pop(0)[1]
        else:
            turns = (self._history.step(it).clock.get("turn") for it in range(step, 0, -1))
            last = next((who for who in turns if who in seen), None)
            now = next((it for it in reversed(fight.order) if it.who == last), Place(0, 0))
        able = now.who in seen and fight[now.who].fighting
        return now.who if able else None, ahead[0][1].who if ahead else None, now.at

    def _news(self, step: int, before: Fight, event: Event, after: Fight) -> tuple[News, ...]:
        if event.is_amendment:  # it is shown through the steps that it corrected
            return ()
        naming = self._naming_at(after)
        if not after.sight.begun and _changes_surprise_or_cover(before, after, event):
            return ()
        now_secret = [
            (who, it.text)
            for who in self._made_secret
            for fight in (before, after)
            if (bearer := fight.present_or_departed(who))
            for it in bearer.conditions
            if not it.secret and self._is_made_secret_later(step, who, it)
        ]
        verb = self._verbs.get(event.command.verb)
        one_attacker = bool(verb and verb.aims)
        found = (
            News(entry.text, "round")
            if entry.tone == "round"
            else _players_wording(entry, naming, one_attacker)
            for entry in event.log
            if not any(
                entry.subjects[:1] == (who,) and f" {it}." in entry.told for who, it in now_secret
            )
        )
        return tuple(filter(None, found))

    def _latest_news(self, last_step: int) -> Iterator[tuple[News, ...]]:
        """Yield the players' log lines for each command, going backwards from `last_step`.

        The caller stops early, so a long fight is not read in full.
        """
        for step in range(last_step, 0, -1):
            event = self._history.step(step)
            if any(entry.told and entry.tone != "round" for entry in event.log):
                before = self._history.at(step - 1)
                lines = self._news(step, before, event, apply(before, event))
                if news := tuple(line for line in lines if line.tone != "round"):
                    yield news

    def scene(self, step: int | None = None) -> Scene:
        """Return what the players see after so many commands, or by default after all of them."""
        step = self._history.cursor if step is None else step
        news = tuple(islice(self._latest_news(step), NEWS_COMMANDS))[::-1]
        return Scene(self._board(step, self._history.at(step)), news)

    def present(self) -> tuple[Fight, Naming, Board]:
        """Return the fight as it is now, less its secret conditions, with its names and board."""
        step, fight = self._history.cursor, self._history.fight
        without_secrets = self._without_secret_conditions(step, fight)
        return without_secrets, self._naming_at(without_secrets), self._board(step, fight)

    def _chronicle_lines(
        self, event: Event, verb: Verb | None, news: tuple[News, ...], board: Board
    ) -> tuple[News, ...]:
        """Return the lines of a step that belong in a campaign's chronicle."""
        heroes = {row.key: row.name for row in board.rows if row.player}
        if event.passes_days:
            return news[:1]
        if event.ends_fight:  # who stayed with the party, and who left it
            return tuple(line for line in news if line.about)
        if verb and verb.chronicled and heroes.keys() & event.changed.keys():
            # Everyone heals as time passes, and that is not worth recording.
            return tuple(line for line in news if line.tone != "heal")
        joined = (
            heroes[who.id] for who in event.added if who.id in heroes and self._between_fights
        )
        return tuple(News(f"{isolate_direction(name)} joined the party.") for name in joined)

    def story(self) -> Story:
        """Return the whole fight. Steps that show nothing are left out, as they hint at secrets."""
        history = self._history
        steps, before = [Step(0, self._board(0, history.opening))], history.opening
        for number, (event, fight) in enumerate(history.steps(), 1):
            news, board = self._news(number, before, event, fight), self._board(number, fight)
            before = fight
            if news or board != steps[-1].board:
                verb = self._verbs.get(event.command.verb)
                memorable = bool(verb and verb.memorable)
                kept = self._chronicle_lines(event, verb, news, board)
                steps.append(Step(number, board, news, memorable, kept, event.begins_session))
        end = self._without_secret_conditions(history.cursor, history.fight)
        naming = self._naming_at(end)
        shown = map(without_side_conditions, filter(naming.shows, end.everyone()))
        everyone = (
            row._replace(health="left the fight") if row.up and row.key in end.departed else row
            for row in naming.rows(end, shown)
        )
        return Story(tuple(steps), tuple(everyone), steps[-1].board.begun)


def _changes_surprise_or_cover(before: Fight, after: Fight, event: Event) -> bool:
    both = (who for who in event.changed if who in after.combatants)
    return any(before[who].encounter_conditions != after[who].encounter_conditions for who in both)


def _open_and_secret(conditions: Sequence[Condition]) -> tuple[set[str], set[str]]:
    """Return the texts of the open conditions and of the secret ones, in comparable form."""
    return (
        {fold_name(each.text) for each in conditions if not each.secret},
        {fold_name(each.text) for each in conditions if each.secret},
    )


def _players_wording(entry: Entry, naming: Naming, one_attacker: bool) -> News | None:
    """Return the players' wording of a log entry, with names filled in. None means secret."""
    slots = [(slot, int(slot[1])) for slot in ID_PLACEHOLDER.finditer(entry.told) if slot[1]]
    subjects = entry.subjects
    if not entry.told or any(map(naming.is_hidden, subjects)):
        return None
    # Before a fight has begun, the players only read about what happens to the party.
    if slots and not any(abs(who) in naming.names for _, who in slots):
        return None
    parts, done, source = [], 0, ""
    for slot, who in slots:
        name = naming.name_in_log(abs(who), first=not slot.start())
        parts += [naming.mask(_undouble_braces(entry.told[done : slot.start()])), name]
        done = slot.end()
        if one_attacker and who <= 0 and not slot.start():
            source = name
    text = "".join(parts) + naming.mask(_undouble_braces(entry.told[done:]))
    if source and text.endswith(SWARMED):  # several may have attacked as one
        source = text.removesuffix(SWARMED)
    return News(text, entry.tone, subjects, source)


def _undouble_braces(words: str) -> str:
    return re.sub(r"([{}])\1", r"\1", words)
