"""The commands that start and end a fight, pass the turn, or change the order."""

from attrs import evolve

from tracker.commands import params
from tracker.model.combatant import Combatant
from tracker.model.command import END, NEXT, Command
from tracker.model.draft import Draft
from tracker.model.refusal import Refusal, match_name
from tracker.model.turn_order import Place
from tracker.model.verb import ExtraPairs, FormState, Kind, Mode, Param, Verb
from tracker.rules import cast_members, effects, from_keys, turns
from tracker.rules.system import AnySystem

DIRECTIONS = {"up": -1, "down": 1}

EFFECT_ROLLS = Param(effects.EFFECT_ROLL, Kind.ROLLS, "the dice of a burn, say")


def start(draft: Draft, command: Command) -> None:
    if draft.fight.round:
        draft.forbid(
            "The fight has already started.", "Use `initiative` to roll again", "initiative"
        )
        roll_again(draft, command)
        return
    if not any(who.takes_turns for who in draft.fight):
        raise Refusal("Nobody is here to take a turn. Add someone first.")
    turns.begin_round(draft)


def roll_again(draft: Draft, command: Command) -> None:
    require_started(draft)
    turns.roll_initiative(draft, [who for who in draft.fight if who.takes_turns])


def require_started(draft: Draft) -> None:
    if not draft.fight.round:
        raise Refusal("The fight has not started. Roll initiative with `start`.", verb="start")


def next_turn(draft: Draft, command: Command) -> None:
    require_started(draft)
    if not any(who.fighting or who.due for who in draft.fight):
        raise Refusal("Nobody is left to act. Heal or add someone, or `end` the fight.", verb="end")
    turns.end_turn(draft)
    turns.pass_turn(draft)


def hold(draft: Draft, command: Command) -> None:
    require_started(draft)
    who = draft.fight.acting
    if not who or not who.fighting:
        raise Refusal("Nobody who can act has the turn. Go on with `next`.", verb="next")
    draft.say(draft.put(evolve(who, holding=True)), " held, and can cut in later this round.")
    turns.pass_turn(draft)


def act(draft: Draft, command: Command) -> None:
    require_started(draft)
    fight, who = draft.fight, draft[command.who("name")]
    if not who.fighting:
        raise Refusal(f"{who.name} cannot take a turn now. Heal them, or call them in.")
    if who.id == fight.turn:
        raise Refusal(f"It is {who.name}'s turn already. Go on with `next`.", verb="next")
    if not who.holding:
        draft.forbid(f"{who.name} is not holding a turn.", "Use `hold` on their turn", "hold")
    turns.cut_in(draft, who)


def _index_in_order(draft: Draft, who: Combatant) -> int:
    require_started(draft)
    for index, place in enumerate(draft.fight.order):
        if place.who == who.id:
            return index
    raise Refusal(f"{who.name} has no place in the order. Pick someone who takes turns.")


def _swap_places(draft: Draft, one: int, other: int) -> None:
    """Swap two combatants but not their initiative counts, so that the order stays sorted."""
    order = list(draft.fight.order)
    first, second = order[one], order[other]
    order[one], order[other] = Place(second.who, first.at), Place(first.who, second.at)
    draft.fight = evolve(draft.fight, order=tuple(order))
    draft.note(f"{draft[first.who].name} and {draft[second.who].name} changed places.")


def swap(draft: Draft, command: Command) -> None:
    one, other = (_index_in_order(draft, draft[command.who(key)]) for key in ("name", "other"))
    if one == other:
        raise Refusal("That is the same combatant twice. Name two.")
    _swap_places(draft, one, other)


def move(draft: Draft, command: Command) -> None:
    who = draft[command.who("name")]
    index = _index_in_order(draft, who)
    other = index + DIRECTIONS[match_name(command.text("way"), DIRECTIONS, "direction")]
    if not 0 <= other < len(draft.fight.order):
        raise Refusal(f"{who.name} is at that end of the order already.")
    _swap_places(draft, index, other)


def end(draft: Draft, command: Command) -> None:
    if set(command.those("stay")) & set(command.those("leave")):
        raise Refusal("Someone is to stay and also to leave. Name them once.")
    for who in map(draft.__getitem__, command.those("leave")):
        if not who.with_the_party:
            raise Refusal(f"{who.name} is not with the party. Name a hero or a companion.")
        draft.say(draft.put(cast_members.out_of_party(who)), " left the party.")
    for who in map(draft.__getitem__, command.those("stay")):
        side = from_keys.party_side(draft.fight)
        draft.say(draft.put(cast_members.kept_in_party(who, side)), " stayed with the party.")
    draft.fight = evolve(draft.fight, finished=True)
    draft.say("The fight is over.", tone="victory")


_IN_ORDER = params.someone(among=lambda who: who.takes_turns)
_WAY = params.choice("way", Kind.WORD, lambda form: list(DIRECTIONS))


def _has_copies(form: FormState) -> bool:
    return bool(params.numbered_series(form.fight))


def verbs(system: AnySystem) -> tuple[Verb, ...]:
    together = Param(
        turns.TOGETHER, Kind.FLAG, "numbered copies share one roll", hotkeys="=", shown=_has_copies
    )
    round_options = (*system.round_options, EFFECT_ROLLS)
    initiative_params = (*system.initiative_options, together, EFFECT_ROLLS)
    holder = params.someone(among=lambda who: who.holding)
    other = params.target_of("name", "other", lambda who: who.takes_turns)
    stay = params.optional_combatants("stay", "they go on with the party, in a campaign")
    leave = params.optional_combatants("leave", "heroes or companions who part from it")
    return (
        Verb(
            "start",
            "Initiative",
            "Roll initiative and begin round 1",
            start,
            initiative_params,
            ExtraPairs.ROLLS,
            fighting=True,
        ),
        Verb(
            NEXT,
            "Next turn",
            "Pass the turn",
            next_turn,
            round_options,
            ExtraPairs.ROLLS,
            fighting=True,
            key="n",
            footer={Mode.FIGHT: 1},
            short_title="Next",
            skips_form=True,
            before_start="start",
            routine=True,
        ),
        Verb(
            "hold",
            "Hold",
            "Wait, to cut in later in the round",
            hold,
            round_options,
            ExtraPairs.ROLLS,
            fighting=True,
            key="w",
            skips_form=True,
        ),
        Verb("act", "Cut in", "Take a held turn now", act, (holder,), fighting=True, key="i"),
        Verb(
            "initiative",
            "Roll initiative again",
            "The turn stays",
            roll_again,
            initiative_params,
            ExtraPairs.ROLLS,
            between_fights=False,
        ),
        Verb(
            "swap",
            "Swap places",
            "Exchange two places, such as a tie",
            swap,
            (_IN_ORDER, other),
            between_fights=False,
        ),
        Verb(
            "move",
            "Move in the order",
            "One place up or down",
            move,
            (_IN_ORDER, _WAY),
            between_fights=False,
        ),
        Verb(
            END,
            "End the fight",
            "Mark it finished; rests and awards can follow",
            end,
            (evolve(stay, rare=True), evolve(leave, rare=True)),
            between_fights=False,
        ),
    )
