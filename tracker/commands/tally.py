"""Summing up many attacks in a few log lines, with the single rolls kept as details."""

from collections import Counter

from tracker.model.combatant import Combatant
from tracker.model.draft import Draft, LogPart, Secret, secret_unless_player
from tracker.model.text import with_count
from tracker.rules.attack import Aim, Blow
from tracker.rules.direct_damage import describe_health_change, tone_of

# Past this many attacks in one command, the log keeps only the tallies.
MAX_DETAILS = 300


class AttackTally:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._before: dict[int, Combatant] = {}
        # As the last attack left them, before any later effect.
        self._after: dict[int, Combatant] = {}
        self._taken: Counter[int] = Counter()
        self._attacks: Counter[int] = Counter()
        self._hits: Counter[int] = Counter()
        self._notable: Counter[tuple[str, str]] = Counter()
        self._details: list[str] = []

    def add(self, aim: Aim, blow: Blow) -> None:
        attacker, target = aim.attacker, aim.target
        self._before.setdefault(target.id, target)
        after = self._after[target.id] = self._draft[target.id]
        self._taken[target.id] += after.taken - target.taken
        self._attacks[target.id] += 1
        self._hits[target.id] += blow.hit
        if blow.notable:
            self._notable[blow.notable] += 1
        result = "miss"
        if blow.hit:
            result = f"hit for {blow.damage}" if blow.damage else "hit, no damage"
        change = f", {after.status.words}" if after.status != target.status else ""
        self.add_detail(f"{attacker.name} → {target.name}: {result}{change} · {blow.working}")

    def add_detail(self, text: str) -> None:
        if len(self._details) < MAX_DETAILS:
            self._details.append(text)

    def report(self, *opening: LogPart) -> None:
        """Log the totals, starting with `opening`, and then a line for each target."""
        self.log_totals(*opening)
        # The worst result goes last, because the players' view uses the last line as its headline.
        for who in sorted(self._before, key=self._sort_key_by_harm):
            self.log_target(who)

    def log_totals(self, *opening: LogPart) -> None:
        if len(self._details) == MAX_DETAILS:
            self._details.append("Any later attacks are kept as tallies only.")
        attacks, hits = self._attacks.total(), self._hits.total()
        counts = [with_count(attacks, "attack"), with_count(hits, "hit")]
        counts += [with_count(number, *words) for words, number in self._notable.items()]
        totals, loud = Secret(f": {', '.join(counts)}"), "no damage" if hits else "all missed"
        self._draft.say(*opening, totals, ".", details=self._details, loud=loud)

    def log_target(self, who: int) -> None:
        """Log one line with the result of all the attacks on a target."""
        draft, before, after = self._draft, self._before[who], self._after[who]
        attacks = self._attacks[who]
        hits = Secret(f" ({self._hits[who]:,} of {attacks:,} hit)" if attacks > 1 else "")
        if not self._hits[who]:
            draft.say("Every attack" if attacks > 1 else "The attack", " on ", after, " missed.")
        elif after.count and (change := describe_health_change(before, after)):
            draft.say(after, hits, ":", *change, tone=tone_of(before, after))
        elif after.count and self._taken[who]:
            draft.say(after, hits, ": none fell.", tone="hit")
        elif taken := self._taken[who]:
            words = " took ", secret_unless_player(after, f"{taken:,} "), "damage", hits, "."
            change = describe_health_change(before, after)
            draft.say(after, *words, *change, tone=tone_of(before, after))
        else:
            draft.say(after, " took no damage", hits, ".")

    def _sort_key_by_harm(self, who: int) -> tuple[bool, bool]:
        return self._after[who].status != self._before[who].status, bool(self._taken[who])
