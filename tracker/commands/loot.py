"""The `give` command, which moves an item from one combatant to another."""

from collections.abc import Sequence

from attrs import evolve

from tracker.commands import params
from tracker.model.combatant import Combatant, Status
from tracker.model.command import Command
from tracker.model.draft import Draft, Source
from tracker.model.refusal import Refusal, match_name
from tracker.model.verb import FormState, Kind, Verb
from tracker.rules import belongings


def give(draft: Draft, command: Command) -> None:
    giver, taker = draft[command.who("from")], draft[command.who("to")]
    if giver.id == taker.id:
        raise Refusal(f"{giver.name} is both giver and taker. Pick someone else.")
    item = match_name(
        command.text("item"), draft.system.belongings(giver), f"belonging of {giver.name}"
    )
    for who in belongings.hand_over(draft.system, giver, taker, item):
        draft.put(who)
    draft.say(taker, f" got {item} from ", Source(giver), ".", tone="note")


def _suggest_belongings(form: FormState) -> Sequence[str]:
    giver = form.who("from")
    return list(dict.fromkeys(form.fight.system.belongings(giver))) if giver else ()


def _suggest_owners(form: FormState) -> Sequence[str]:
    return [who.name for who in form.fight.lineup() if form.fight.system.belongings(who)]


def _can_be_looted(who: Combatant) -> bool:
    fallen = who.standing < who.count or (not who.members_up and who.status is not Status.FLED)
    return fallen and not who.player


def _likely_giver(form: FormState) -> str:
    """Return the row that the GM picked, or else the first fallen foe who has any items."""
    fallen = filter(_can_be_looted, form.fight.lineup())
    return params.first_name([form.picked, *fallen], form.fight.system.belongings)


def _likely_taker(form: FormState) -> str:
    fight = form.fight
    likely = sorted(fight.lineup(), key=lambda who: (not who.player, who is not fight.acting))
    return params.first_name(likely, lambda who: who is not form.who("from"))


VERBS = (
    Verb(
        "give",
        "Give or loot",
        "A weapon, armor or equipment changes hands. Edit adds what nobody had",
        give,
        (
            evolve(params.someone("from"), choices=_suggest_owners, offer=_likely_giver),
            evolve(params.someone("to"), offer=_likely_taker),
            params.choice("item", Kind.TEXT, _suggest_belongings),
        ),
        key="g",
        campaign_key="g",
        chronicled=True,
    ),
)
