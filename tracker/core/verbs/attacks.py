"""One attack, and many at once. The rule system supplies the dice and the arithmetic."""

from collections import Counter
from collections.abc import Sequence

from attrs import evolve

from tracker.core import limits
from tracker.core.fight.combatant import WITHDRAWN, Combatant
from tracker.core.fight.draft import Draft, Part, Secret, Source, exact
from tracker.core.fight.state import Fight
from tracker.core.language.phrase import Command
from tracker.core.language.verb import Asking, Kind, Param, Verb
from tracker.core.refusal import Refusal, RuleRefusal
from tracker.core.rules.system import Attack, Blow
from tracker.core.text import counted
from tracker.core.verbs import params
from tracker.core.verbs.health import outcome, require_standing, tone_of

# Past this many attacks in one command, the log keeps only the tallies.
MOST_DETAILS = 300


def require_able(draft: Draft, who: Combatant) -> None:
    if not who.bodies:
        draft.forbid(f"{who.name}{who.is_now}, and cannot act.", "Pick someone else")
    if who.waiting:
        draft.forbid(f"{who.name} is waiting outside the fight.", "Use `call`")


def aim(
    draft: Draft, attacker: Combatant, target: Combatant, options: Command, index: int = 0
) -> Attack:
    require_able(draft, attacker)
    require_standing(target)
    if target.waiting or target.status in WITHDRAWN:
        state = " is waiting outside the fight" if target.waiting else target.is_now
        draft.forbid(f"{target.name}{state}.", "Pick another target")
    if target.id == attacker.id and not target.count:
        draft.forbid(f"{attacker.name} is both attacker and target.", "Pick another target")
    return draft.system.aim(draft, attacker, target, options, index)


def pairing(draft: Draft, command: Command) -> tuple[Combatant, list[Combatant]]:
    """Who an attacking command names: the attacker, then the targets."""
    attacker, targets = (command[param.name] for param in command.verb.params[:2])
    return draft.fight.find(attacker), [draft.fight.find(name) for name in targets.split("\n")]


def strike(
    draft: Draft, attacker: Combatant, target: Combatant, plan: Attack, pay: bool = True
) -> Blow:
    cost = plan.commit(draft) if pay else ""
    blow = plan.resolve(draft)
    if cost:
        blow = evolve(blow, working=f"{blow.working} · {cost}")
    striker = draft[attacker.id]
    draft.update(
        striker,
        acted=striker.acted + pay,
        dealt=striker.dealt + blow.damage,
        last_weapon=plan.weapon,
        last_target=target.id,
    )
    if blow.damage:
        draft.update(target, taken=draft[target.id].taken + blow.damage)
    return blow


def timing(fight: Fight, who: Combatant) -> str:
    """What the log notes about an action that the order did not call for."""
    if not fight.round:
        return " (before initiative)"
    if fight.turn != who.id:
        return " (out of turn)"
    return "" if who.actions_left else " (no action left)"


def _declare_actions(draft: Draft, command: Command) -> None:
    if command["actions"]:
        draft.update(pairing(draft, command)[0], actions=command.number("actions"))


def attack(draft: Draft, command: Command) -> None:
    attacker, (target,) = pairing(draft, command)
    plan = aim(draft, attacker, target, command)
    draft.dice.announce(*plan.calls)
    when = Secret(timing(draft.fight, attacker))
    blow = strike(draft, attacker, target, plan)
    after = draft[target.id]
    verb = " hits " if blow.hit else " botches against " if blow.botch else " misses "
    points = exact(target, f" for {blow.damage}" * blow.hit)
    draft.say(
        Source(attacker),
        verb,
        target,
        Secret(f" with {plan.weapon}"),
        points,
        when,
        ".",
        *outcome(target, after),
        Secret(f" {blow.remark}" if blow.remark else ""),
        working=blow.working,
        tone=tone_of(target, after) if blow.hit else "plain",
    )


class Tally:
    """Many attacks, kept as one summary that opens to show the rolls."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._before: dict[int, Combatant] = {}
        self._attacks: Counter[int] = Counter()
        self._hits: Counter[int] = Counter()
        self._botches = 0
        self.details: list[str] = []

    @property
    def attacks(self) -> int:
        return self._attacks.total()

    def strike(
        self, attacker: Combatant, target: Combatant, plan: Attack, pay: bool = True
    ) -> Blow:
        self._before.setdefault(target.id, target)
        blow = strike(self._draft, attacker, target, plan, pay)
        self._attacks[target.id] += 1
        self._hits[target.id] += blow.hit
        self._botches += blow.botch
        if len(self.details) < MOST_DETAILS:
            result = f"hit for {blow.damage}" if blow.hit else "miss"
            after = self._draft[target.id]
            change = f", {after.status.words}" if after.status != target.status else ""
            self.details.append(
                f"{attacker.name} → {target.name}: {result}{change} · {blow.working}"
            )
        return blow

    def heading(self, text: str) -> None:
        if len(self.details) < MOST_DETAILS:
            self.details.append(text)

    def report(self, *opening: Part) -> None:
        draft = self._draft
        if len(self.details) == MOST_DETAILS:
            self.details.append("Any later attacks are kept as tallies only.")
        counts = [counted(self.attacks, "attack"), counted(self._hits.total(), "hit")]
        counts.append(counted(self._botches, "botch", "botches"))
        draft.say(*opening, Secret(f": {', '.join(counts)}"), ".", details=self.details)
        for who, before in self._before.items():
            after = draft[who]
            hits = Secret(f" by {self._hits[who]:,} of {self._attacks[who]:,}")
            if self._hits[who]:
                points = exact(after, f" for {after.taken - before.taken:,}")
                parts = [after, " is hit", hits, points, ".", *outcome(before, after)]
                draft.say(*parts, tone=tone_of(before, after))
            else:
                draft.say(
                    after, " is missed", Secret(" " + counted(self._attacks[who], "time")), "."
                )


def volley(draft: Draft, command: Command, count: int, verb: str) -> None:
    """So many attacks, dealt round the targets. Attackers move on from a target that drops."""
    attacker, targets = pairing(draft, command)
    when = Secret(timing(draft.fight, attacker))
    tally, turn = Tally(draft), 0
    # A target that was down to begin with is attacked only if nobody named is up.
    circle = [who.id for who in targets if who.bodies] or [who.id for who in targets]
    for index in range(count):
        turn %= len(circle)
        striker, target = draft[attacker.id], draft[circle[turn]]
        try:
            plan = aim(draft, striker, target, command, index)
        except RuleRefusal as refusal:
            if not index:
                raise
            draft.note(f"The attacks stop after {index}: {refusal.reason}", tone="warning")
            break
        draft.dice.announce(*plan.calls)
        draft.dice.coming = -(-(count - index) // len(circle))
        tally.strike(striker, target, plan)
        if target.bodies and not draft[target.id].bodies:
            circle = [who for who in circle if who != target.id]
            if not circle:
                break
        else:
            turn += 1
    tally.report(Source(attacker), verb, when)


def swarm(draft: Draft, command: Command) -> None:
    group, _ = pairing(draft, command)
    if not group.count:
        raise Refusal(f"{group.name} is not a group. Use `attack`.")
    count = command.number("count", group.standing)
    if count > group.standing:
        draft.forbid(f"Only {group.standing} of {group.name} stand.", "Send fewer")
    require_able(draft, group)
    volley(draft, command, count, " attacks")


def blast(draft: Draft, command: Command) -> None:
    """One attack roll and one cost; each member caught defends on its own."""
    attacker, (group,) = pairing(draft, command)
    if not group.count:
        raise Refusal(f"{group.name} is not a group. Use `attack`.")
    require_standing(group)
    when, tally = Secret(timing(draft.fight, attacker)), Tally(draft)
    caught = min(command.number("n"), group.standing)
    draft.dice.share()
    for index in range(caught):
        # From the back, so that one who drops does not renumber those still to come.
        options = command.but(member=str(caught - index))
        plan = aim(draft, attacker, draft[group.id], options, index)
        draft.dice.announce(*plan.calls)
        tally.strike(attacker, draft[group.id], plan, pay=not index)
    tally.report(Source(attacker), " blasts ", group, when)


def in_series(options: Sequence[Param], but: str = "") -> tuple[Param, ...]:
    """Attack options whose rolls are given as A/B/…"""
    return tuple(
        evolve(each, kind=Kind.ROLLS) if each.kind is Kind.ROLL and each.name != but else each
        for each in options
        if each.name != "actions"
    )


def _enemies(asking: Asking) -> str:
    group = asking.who("group")
    if not group:
        return ""
    if (
        asking.selected
        and asking.selected.side != group.side
        and asking.selected is not asking.fight.acting
    ):
        return asking.selected.name
    return "\n".join(who.name for who in asking.fight.enemies(group))


ATTACKER = params.someone("attacker", lambda who: who.fighting, acting=True)
A_GROUP = params.target_of("attacker", among=params.is_group)
WEAPON = params.weapon_of("attacker")


def verbs(options: Sequence[Param]) -> tuple[Verb, ...]:
    targets = evolve(params.target_of("group"), kind=Kind.WHOS, offer=_enemies)
    count = Param("count", Kind.AMOUNT, "empty: all who stand", low=1, high=limits.GROUP)
    caught = params.amount("how many are caught", low=1, high=limits.GROUP)
    return (
        Verb(
            "attack",
            "Attack",
            "Close, ranged or by spell; with guard, cover and dodge",
            attack,
            (ATTACKER, params.target_of("attacker"), WEAPON, *options),
            fighting=True,
            declare=_declare_actions,
            aims=True,
        ),
        Verb(
            "swarm",
            "Swarm",
            "A whole group attacks, dealt round the targets",
            swarm,
            (
                params.someone("group", params.is_group, acting=True),
                targets,
                count,
                params.weapon_of("group"),
                *in_series(options),
            ),
            fighting=True,
            aims=True,
        ),
        Verb(
            "blast",
            "Blast a group",
            "One attack roll against several of its members",
            blast,
            (ATTACKER, A_GROUP, caught, WEAPON, *in_series(options, but="roll")),
            fighting=True,
            aims=True,
        ),
    )
