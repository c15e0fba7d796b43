"""Summing up many attacks in a few log lines, with the single rolls kept as details."""

from collections import Counter
from collections.abc import Sequence

from tracker.model.armies import by_series
from tracker.model.combatant import Combatant
from tracker.model.draft import Draft, LogPart, Secret, name_several, secret_unless_player
from tracker.model.limits import ROLLS_KEPT
from tracker.model.text import join_words, with_count
from tracker.rules.attack import Aim, Blow
from tracker.rules.direct_damage import describe_health_change, tone_of


class AttackTally:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._before: dict[int, Combatant] = {}
        # As the last attack left them, before any later effect.
        self._after: dict[int, Combatant] = {}
        self._rounds: dict[int, set[int]] = {}  # in which each target was attacked
        self._taken: Counter[int] = Counter()
        self._attacks: Counter[int] = Counter()
        self._hits: Counter[int] = Counter()
        self._notable: Counter[tuple[str, str]] = Counter()
        self._details: list[str] = []
        self._has_volleys = False

    def add(self, aim: Aim, blow: Blow) -> None:
        attacker, target = aim.attacker, aim.target
        self._before.setdefault(target.id, target)
        after = self._after[target.id] = self._draft[target.id]
        self._rounds.setdefault(target.id, set()).add(self._draft.fight.round)
        self._taken[target.id] += after.taken - target.taken
        self._attacks[target.id] += blow.attacks
        self._hits[target.id] += blow.hits
        self._has_volleys |= blow.attacks > 1
        if blow.notable:
            self._notable[blow.notable] += 1
        result = "miss"
        if blow.hit:
            result = f"hit for {blow.damage}" if blow.damage else "hit, no damage"
        change = f", {after.status.words}" if after.status != target.status else ""
        self.add_detail(f"{attacker.name} → {target.name}: {result}{change} · {blow.working}")

    def add_detail(self, text: str) -> None:
        if len(self._details) < ROLLS_KEPT:
            self._details.append(text)

    def report(self, *opening: LogPart) -> None:
        """Log the totals, starting with `opening`, and then a line for each target."""
        self.log_totals(*opening)
        # The worst result goes last, because the players' view uses the last line as its headline.
        for ids in sorted(self.targets(), key=lambda ids: max(map(self._sort_key_by_harm, ids))):
            self.log_targets(ids)

    def targets(self) -> list[list[int]]:
        """Return the ids of those attacked. Numbered copies are together, and others alone."""
        return [[who.id for who in copies] for copies in by_series(self._after.values())]

    def is_unharmed(self, ids: Sequence[int]) -> bool:
        return not any(self._taken[who] for who in ids)

    def log_targets(self, ids: Sequence[int]) -> None:
        """Log the result of all the attacks on one of `targets`."""
        rounds = [round for who in ids for round in self._rounds[who]]
        # The line stands under the round of the last attack, so it must say if it covers more.
        since = f"Since round {min(rounds)}: " if min(rounds) < max(rounds) else ""
        if ids[1:]:
            self._log_copies(ids, since)
        else:
            self._log_target(ids[0], since)

    def _log_copies(self, ids: Sequence[int], since: str) -> None:
        copies = [self._after[who] for who in sorted(ids)]
        fallen = [it for it in copies if it.status.is_down and self._before[it.id].members_up]
        hurt = [it for it in copies if self._taken[it.id] and it not in fallen]
        if hurt:
            left = Secret(f" ({join_words([f'{it.hp}/{it.max_hp}' for it in hurt], most=6)} left)")
            self._draft.say(since, *name_several(hurt), " took damage", left, ".", tone="hit")
        if fallen:
            self._draft.say(since, *name_several(fallen), " fell.", tone="fall")
        if not hurt and not fallen:
            self._draft.say(*name_several(copies), " took no damage.")

    def log_totals(self, *opening: LogPart) -> None:
        if len(self._details) == ROLLS_KEPT:
            self._details.append("Any later attacks are kept as tallies only.")
        attacks, hits = self._attacks.total(), self._hits.total()
        counts = [with_count(attacks, "attack"), with_count(hits, "hit")]
        if not self._has_volleys:  # a volley does not count its special results
            counts += [with_count(number, *words) for words, number in self._notable.items()]
        totals, loud = Secret(f": {', '.join(counts)}"), "no damage" if hits else "all missed"
        self._draft.say(*opening, totals, ".", details=self._details, loud=loud)

    def _log_target(self, who: int, since: str) -> None:
        """Log one line with the result of all the attacks on a target."""
        draft, before, after = self._draft, self._before[who], self._after[who]
        attacks = self._attacks[who]
        hits = Secret(f" (hit by {self._hits[who]:,} of {attacks:,})" if attacks > 1 else "")
        if not self._hits[who]:
            draft.say("Every attack" if attacks > 1 else "The attack", " on ", after, " missed.")
        elif after.count and (self._taken[who] or after.standing != before.standing):
            outcome = ": none fell." if after.standing == before.standing else ":"
            change = describe_health_change(before, after)
            draft.say(since, after, hits, outcome, *change, tone=tone_of(before, after))
        elif taken := self._taken[who]:
            words = " took ", secret_unless_player(after, f"{taken:,} "), "damage", hits, "."
            change = describe_health_change(before, after)
            draft.say(since, after, *words, *change, tone=tone_of(before, after))
        else:
            draft.say(after, " took no damage", hits, ".")

    def _sort_key_by_harm(self, who: int) -> tuple[bool, bool]:
        return self._after[who].status != self._before[who].status, bool(self._taken[who])
