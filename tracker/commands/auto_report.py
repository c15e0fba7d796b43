"""Collects the attacks of a quick-resolve, and writes one short account of them in the log."""

from collections.abc import Sequence

from attrs import evolve

from tracker.commands import attacks
from tracker.commands.tally import AttackTally
from tracker.model.draft import Draft, LogPart, name_several
from tracker.model.events import Entry
from tracker.model.text import with_count
from tracker.rules.attack import Attack, Blow

MAX_OTHER_LINES = 50  # log lines about effects, arrivals and the like


class AutoReport:
    def __init__(self, draft: Draft, asks_players: bool) -> None:
        self._draft, self._asks_players = draft, asks_players
        self._tally, self._log_start = AttackTally(draft), len(draft.log)
        self.attackers: dict[int, None] = {}  # their ids, in the order of their first attacks
        self.last_round = 0  # in which anyone attacked
        # By target id, how many lines had been logged at the last attack on them. The target who
        # was attacked last comes last.
        self._struck: dict[int, int] = {}

    def strike(self, plan: Attack, times: int) -> Blow:
        """Make an attack, up to so many times, and count it."""
        draft = self._draft
        if self._asks_players:  # each attack then needs its own index
            plan = draft.system.aim(draft, evolve(plan.aim, index=draft.dice.next_index("attack")))
        self.attackers[plan.aim.attacker.id] = None
        if draft.fight.round != self.last_round:
            self.last_round = draft.fight.round
            self._tally.add_detail(f"Round {self.last_round}")
        self._struck.pop(plan.aim.target.id, None)
        self._struck[plan.aim.target.id] = len(draft.log) - self._log_start
        self._tally.add(plan.aim, blow := attacks.strike_with_consequences(draft, plan, times))
        return blow

    def write(self, *opening: LogPart, without_misses: bool = False) -> None:
        """Replace all that was logged since the first turn with the account.

        `without_misses` leaves out unharmed targets, except for one line that names the heroes.
        """
        draft, tally = self._draft, self._tally
        logged, draft.log[self._log_start :] = draft.log[self._log_start :], []
        tally.log_totals(*opening)
        targets = tally.targets()
        if without_misses:
            spared = [draft[ids[0]] for ids in targets if tally.is_unharmed(ids)]
            targets = [ids for ids in targets if not tally.is_unharmed(ids)]
            if heroes := [who for who in spared if who.player]:
                draft.say(*name_several(heroes, len(heroes)), " took no damage.")
        self._write_in_order(targets, logged)

    def _write_in_order(self, targets: Sequence[list[int]], logged: Sequence[Entry]) -> None:
        """Write the notable lines of `logged`, with one line for each target at its last attack.

        The lines for each turn are dropped, since there may be hundreds, and so are empty rounds.
        """
        log, struck = self._draft.log, self._struck
        notable = [at for at, each in enumerate(logged) if each.tone not in ("quiet", "round")]
        if earlier := tuple(logged[at].text for at in notable[:-MAX_OTHER_LINES]):
            summary = f"{with_count(len(earlier), 'thing')} happened first."
            log.append(Entry(summary, details=earlier))
        rounds = [at for at, each in enumerate(logged) if each.tone == "round"]
        lines = [(at, True, list[int]()) for at in (*notable[-MAX_OTHER_LINES:], *rounds)]
        last_struck = {who: nth for nth, who in enumerate(struck)}
        targets = sorted(targets, key=lambda ids: max(last_struck[who] for who in ids))
        lines += [(max(struck[who] for who in ids), False, ids) for ids in targets]
        for at, _, ids in sorted(lines, key=lambda line: line[:2]):
            if ids:
                self._tally.log_targets(ids)
            elif logged[at].tone == log[-1].tone == "round":
                log[-1] = logged[at]
            else:
                log.append(logged[at])
