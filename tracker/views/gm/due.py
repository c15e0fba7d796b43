"""What is coming up: held turns, reinforcements, and conditions that will end."""

from collections.abc import Mapping

from rich.text import Text

from tracker.model import limits
from tracker.model.combatant import Combatant
from tracker.model.fight import Fight
from tracker.rules import effects
from tracker.views.players.model import Badge


def due_lines(fight: Fight, badges: Mapping[str, Badge]) -> list[Text]:
    found: list[tuple[int, Combatant, str]] = []
    for who in fight:
        if who.holding:
            found.append((0, who, "holds a turn"))
        if who.due:
            found.append((who.arrives, who, f"arrives, round {who.arrives}"))
        elif who.waiting and who.members_up:
            found.append((limits.NUMBER, who, "can be called in"))
        for each in who.conditions:
            if each.is_timed and who.members_up:
                ends = each.ends_round or fight.round + each.turns
                found.append((ends, who, f"{each.text}, {effects.time_left(fight, each)}"))
    found.sort(key=lambda each: each[0])
    return [
        Text.assemble(badges[who.side].span, (who.name, "bold"), (f" {words}", "dim"))
        for _, who, words in found
    ]
