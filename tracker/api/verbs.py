"""Verbs that many games want. The game gives the rule, and these give the form and the keys."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from tracker.commands import attacks, params, series
from tracker.model.combatant import Status
from tracker.model.command import Command
from tracker.model.draft import Draft
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal
from tracker.model.text import with_count
from tracker.model.verb import Mode, Param, Verb
from tracker.rules import actions

# `new_character(help, run, params, sections=…)` is the verb `new`, which `tracker new` also runs.
new_character = partial(
    Verb,
    "new",
    "New character",
    builder_key="c",
    campaign_key="c",
    makes_character=True,
    adds="A new hero, by the book",
)


def _party(fight: Fight) -> list[Any]:
    return [
        who for who in fight if who.player and not who.away and who.status is not Status.OUT_OF_GAME
    ]


def award(
    help: str, give: Callable[[Any, Sequence[int], int], None], amount: Param, among: params.Filter
) -> Verb:
    """Return the verb `award`, which calls `give(draft, ids, amount)`.

    The GM may name any combatants who pass `among`. By default it is the whole party.
    """

    def run(draft: Draft, command: Command) -> None:
        if not (ids := command.those("name") or [who.id for who in _party(draft.fight)]):
            raise Refusal(f"There is no player's character here. Name who gets the {amount.name}.")
        give(draft, ids, command.number(amount.name, 1))

    recipients = params.several(
        params.someone(among=among),
        required=False,
        offer=lambda form: tuple(who.name for who in _party(form.fight)),
    )
    return Verb(
        "award",
        "Award experience",
        help,
        run,
        (recipients, amount),
        campaign_key="A",
        short_title="Award",
        footer={Mode.CAMPAIGN: 3},
        chronicled=True,
    )


def multiple_attack(
    name: str, title: str, help: str, count: Param, options: Sequence[Param], key: str = ""
) -> Verb:
    """Return a verb that declares `count` actions, and spends them on attacking the targets."""

    def declare(draft: Draft, command: Command) -> None:
        attacker = draft[command.who("attacker")]
        draft.put(actions.with_actions_available(draft.fight, attacker, command.number(count.name)))

    def run(draft: Draft, command: Command) -> None:
        number = command.number(count.name)
        words = f" took {with_count(number, 'action')}"
        series.attack_in_series(draft, command, {command.who("attacker"): number}, words)

    first = (attacks.ATTACKER, attacks.targets_of("attacker"), count, attacks.WEAPON)
    every = (*first, *attacks.options_for_series((*options, *attacks.EFFECT_OPTIONS)))
    return Verb(
        name,
        title,
        help,
        run,
        every,
        fighting=True,
        aims=True,
        declare=declare,
        key=key,
    )
