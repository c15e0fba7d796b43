"""What the players call each combatant and each side, at one point in a fight."""

from collections.abc import Iterable, Iterator

from tracker.model.combatant import Combatant
from tracker.model.fight import Fight
from tracker.model.names import with_free_number
from tracker.model.text import isolate_direction
from tracker.projection.knowledge import Knowledge, Secrets, covers_of
from tracker.projection.mask import UNKNOWN
from tracker.views import rows
from tracker.views.marks import Audience
from tracker.views.players.model import Badge, Row
from tracker.views.sides import badges

UNSEEN_SOURCE = "something unseen"
UNKNOWN_SIDE, UNKNOWN_BADGE = "unknown", Badge("?", "dim")


class Naming:
    """`names` maps ids to names, for everyone who has been in sight and was not hidden later."""

    def __init__(
        self,
        then: Fight,
        end: Fight,
        knowledge: Knowledge,
        former: frozenset[str],
        between_fights: bool,
    ) -> None:
        """`then` is the fight at the point to be shown, and `end` is the fight as it is now."""
        self.sight, self._knowledge = then.sight, knowledge
        self.names: dict[int, str] = {}
        self._labels: dict[int, str] = {}  # names of all who are not hidden, even if out of sight
        self._rows: dict[int, tuple[object, Row]] = {}
        covers, own_names = dict[str, str](), []
        for last in (*end, *end.departed.values()):
            who = then.present_or_departed(last.id) or last
            if not (who.unseen or last.unseen):
                # A line from before a reveal keeps the alias. Any other takes the latest name.
                fight, shown = (then, who) if who.alias else (end, last)
                self._labels[who.id] = fight.sight.names.get(who.id, shown.public_name)
                if who.id in then.sight.names and (who.with_the_party or not between_fights):
                    self.names[who.id] = self._labels[who.id]
                    own_names += [] if shown.alias or shown.player else [who.id]
            covers |= covers_of(last, self._labels.get(who.id, ""))
        self.secrets = Secrets(covers, former, frozenset(self.names.values()))
        self.mask = knowledge.mask(self.secrets)
        taken = {name.casefold() for name in self.names.values()}
        for number in own_names:
            if (name := self.mask.without_secrets(self.names[number])) != self.names[number]:
                name = with_free_number(name, taken) if name.casefold() in taken else name
                self.names[number] = name
                taken.add(name.casefold())

    def shows(self, who: Combatant) -> bool:
        return who.id in self.names and self.sight.shows(who)

    def is_hidden(self, who: int) -> bool:
        return who not in self._labels

    def name_in_log(self, who: int, first: bool) -> str:
        """Return the name for a log line. Someone out of sight is named only if already known."""
        if who in self.names:
            return isolate_direction(self.names[who])
        if self._knowledge.knows(label := self._labels.get(who, "")):
            return isolate_direction(label)
        words = UNKNOWN if label else UNSEEN_SOURCE
        return words.capitalize() if first else words

    def _sides(self, fight: Fight) -> dict[str, str]:
        """Return the shown name of each side in sight. A side with a secret name gets a number."""
        seen = (who for who in (*fight, *fight.departed.values()) if who.id in self.names)
        sides = dict.fromkeys(who.home_side for who in sorted(seen, key=lambda who: who.id))
        numbers = (f"side {n}" for n in range(1, len(sides) + 1) if f"side {n}" not in sides)
        return {side: side if self.mask(side) == side else next(numbers) for side in sides}

    def rows(self, fight: Fight, combatants: Iterable[Combatant]) -> Iterator[Row]:
        """Yield these combatants' rows. The fight must have had its secret conditions removed."""
        sides, teams = self._sides(fight), fight.teams
        side_badges = badges(fight, self.names)
        for who in combatants:
            side, badge = UNKNOWN_SIDE, UNKNOWN_BADGE
            turned_by = next((it.source for it in reversed(who.conditions) if it.side), 0)
            if who.side in sides and not (turned_by and self.is_hidden(turned_by)):
                side, badge = sides[who.side], side_badges[who.side]
            # Rows are cached, because few of them change from one step to the next.
            inputs, cached = (who, side, badge, teams), self._rows.get(who.id)
            if not cached or cached[0] != inputs:
                name = self.names[who.id]
                row = rows.build_row(
                    fight,
                    teams,
                    who,
                    name=name,
                    group=self.names.get(rows.original_group(fight, who).id, name),
                    side=side,
                    badge=badge,
                    audience=Audience.OWNERS if who.player else Audience.PUBLIC,
                    mask=self.mask,
                )
                cached = self._rows[who.id] = inputs, row
            yield cached[1]
