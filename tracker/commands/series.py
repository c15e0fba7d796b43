"""Many attacks in one command, by one attacker or several, dealt out among the targets."""

from collections.abc import Iterator, Mapping, Sequence

from tracker.commands import attacks
from tracker.commands.tally import AttackTally
from tracker.model import limits
from tracker.model.combatant import Combatant
from tracker.model.command import Command
from tracker.model.draft import Draft, LogPart, Secret, Source, name_several
from tracker.model.refusal import RuleRefusal
from tracker.rules import actions, effects
from tracker.rules.attack import Attack, Blow


def deal(number: int, heads: Sequence[int]) -> list[int]:
    """Share a number out by heads. What is left over goes to the largest remainders, in order."""
    total = sum(heads)
    shares = [divmod(number * each, total) for each in heads]
    spare = number - sum(whole for whole, _ in shares)
    lucky = set(sorted(range(len(heads)), key=lambda nth: -shares[nth][1])[:spare])
    return [whole + (nth in lucky) for nth, (whole, _) in enumerate(shares)]


class _Series:
    def __init__(self, draft: Draft, command: Command, by_heads: bool) -> None:
        self._draft, self._command, self._by_heads = draft, command, by_heads
        self.tally, self.made = AttackTally(draft), 0
        self.effects: dict[int, tuple[Attack, list[Blow]]] = {}  # by target
        self._rolled_singly = max([limits.ROLLS_KEPT, *(index + 1 for _, index in command.rolls)])

    def _laps(self, count: int) -> Iterator[tuple[int, int]]:
        """Yield a target and a number of attacks, until all are made or nobody is left.

        In one lap each head is attacked at most once. Targets that are already down are attacked
        only if all of the targets are down.
        """
        draft, named = self._draft, self._command.those("target")
        was_up = [who for who in named if draft[who].members_up]
        while left := count - self.made:
            if not (targets := [it for it in was_up if draft[it].members_up] if was_up else named):
                return
            heads = [max(1, draft[it].members_up) if self._by_heads else 1 for it in targets]
            lap = min(left, sum(heads)) if targets[1:] else left
            for target, share in zip(targets, deal(lap, heads), strict=True):
                if draft[target].members_up or not was_up:
                    yield target, share

    def make(self, attackers: Mapping[int, int]) -> None:
        """`attackers` has each attacker's number of attacks, by id."""
        draft, queue = self._draft, list(attackers.items())[::-1]
        for target, share in self._laps(sum(attackers.values())):
            was_up = draft[target].members_up
            while share and (draft[target].members_up or not was_up):
                attacker, own = queue.pop()
                made = self._attack(draft[attacker], draft[target], min(share, own))
                share, self.made = share - made, self.made + made
                if made < own:
                    queue.append((attacker, own - made))

    def _attack(self, attacker: Combatant, target: Combatant, most: int) -> int:
        draft = self._draft
        plan = attacks.aim(draft, attacker, target, self._command, self.made)
        draft.dice.announce(*plan.calls)
        blow = attacks.strike_up_to(draft, plan, most if self.made >= self._rolled_singly else 1)
        self.tally.add(plan.aim, blow)
        effects.after_damage(draft, target)
        if carried := attacks.blows_with_effect(draft, plan, blow):
            self.effects.setdefault(target.id, (plan, []))[1].extend(carried)
        return blow.attacks


def _name_attackers(attackers: Sequence[Combatant]) -> list[LogPart]:
    if all(who.unseen for who in attackers):  # the players must not learn how many there are
        more = len(attackers) - 1
        return [Source(attackers[0]), Secret(f" and {more:,} more" if more else "")]
    return [Source(it) if isinstance(it, Combatant) else it for it in name_several(attackers)]


def attack_in_series(
    draft: Draft, command: Command, attackers: Mapping[int, int], verb: str, by_heads: bool = False
) -> None:
    """Make each attacker's number of attacks, on the targets in turn or else `by_heads`.

    `verb` is the text that follows the attackers' names in the log.
    """
    everyone = [draft[who] for who in attackers]
    leader = draft[draft.fight.turn] if draft.fight.turn in attackers else everyone[0]
    when = Secret(actions.timing_note(draft.fight, leader, command))
    series, log_start = _Series(draft, command, by_heads), len(draft.log)
    try:
        series.make(attackers)
    except RuleRefusal as refusal:
        if not series.made:
            raise
        draft.note(f"The attacks stopped after {series.made}: {refusal.reason}", tone="warning")
    consequences, draft.log[log_start:] = draft.log[log_start:], []
    series.tally.report(*_name_attackers(everyone), verb, when)
    draft.log += consequences
    for who, (plan, blows) in series.effects.items():
        attacks.apply_effect(draft, plan, who, blows)
