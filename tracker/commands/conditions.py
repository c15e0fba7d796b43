"""The commands that add and clear conditions, and `escape` and `brace`."""

from attrs import evolve

from tracker.commands import attacks, params
from tracker.commands.health import named_combatants
from tracker.model import keys
from tracker.model.combatant import NOBODY, SURPRISED, Combatant, Condition
from tracker.model.command import Command
from tracker.model.draft import Draft, Secret, Source
from tracker.model.fight import SIDE_PREFIX
from tracker.model.keys import Table
from tracker.model.refusal import Refusal, match_name
from tracker.model.text import join_words, series_name
from tracker.model.verb import FormState, Kind, Mode, Param, Verb
from tracker.rules import actions, effect_table, effects
from tracker.rules.attack import Aim
from tracker.rules.system import AnySystem


def _add_condition(
    draft: Draft, command: Command, text: str, options: Table, blame_actor: bool = False
) -> None:
    """Give a condition to everyone named. The command's own options override `options`.

    With `blame_actor`, an opponent who has the turn is its source unless `by=` names another.
    """
    options = {**options, **command.amounts, **command.numbers}
    if "side" in command.texts:
        options["side"] = keys.side(command.text("side"))
    blame_actor = blame_actor and not options.get("cover")
    for who in named_combatants(draft, command):
        blamed = _opponent_acting(draft, who) if blame_actor else NOBODY
        [source] = command.people.get("by", [blamed])
        if source and options.get("cover") and not draft[source].members_up:
            wall = draft[source]
            raise Refusal(f"{wall.name}{wall.status_phrase}, and gives no cover. Name another.")
        effects.add_condition(draft, who, text, options, source)


def _opponent_acting(draft: Draft, who: Combatant) -> int:
    actor, teams = draft.fight.acting, draft.fight.teams
    if actor and actor.fighting and not teams.together(actor.side, who.side):
        return actor.id
    return NOBODY


def condition(draft: Draft, command: Command) -> None:
    _add_condition(draft, command, keys.name(command.text("text")), {})


def inflict(draft: Draft, command: Command) -> None:
    name, options = effect_table.look_up(draft.fight, command.text("effect"))
    if command.has("rounds"):
        options.pop("turns", None)
    _add_condition(draft, command, name, options, blame_actor=True)


def cover(draft: Draft, command: Command) -> None:
    _add_condition(draft, command, *effect_table.look_up(draft.fight, "covered"))


def _walls(form: FormState) -> list[str]:
    return [who.name for who in form.fight if who.object and who.members_up]


def _likely_covered(form: FormState) -> str:
    likely = (form.selected, form.fight.acting, *form.fight.lineup())
    name = params.first_name([who for who in likely if who and not (who.object or who.hazard)])
    series = f"{series_name(name)}*"
    return series if series in params.numbered_series(form.fight) else name


def surprise(draft: Draft, command: Command) -> None:
    _add_condition(draft, command, *effect_table.look_up(draft.fight, SURPRISED))


def clear(draft: Draft, command: Command) -> None:
    everyone = list(named_combatants(draft, command))
    texts = dict.fromkeys(each.text for who in everyone for each in who.conditions)
    names = join_words([who.name for who in everyone], "or")
    text = match_name(command.text("text"), texts, f"condition on {names}")
    for who in everyone:
        effects.end_conditions(draft, who.id, lambda each: each.text == text)


def find_hold(who: Combatant) -> Condition | None:
    """Return the condition by which another combatant holds this one, or None."""
    return next((each for each in who.conditions if each.holds and each.source), None)


def escape(draft: Draft, command: Command) -> None:
    who = draft[command.who("name")]
    if not (hold := find_hold(who)):
        raise Refusal(
            f"Nobody holds {who.name}. End any other condition with `clear`.", verb="clear"
        )
    # An escape is a harmless attack with bare hands, which are always the last weapon listed.
    bare = draft.system.weapons(who)[-1]
    options = evolve(command, flags=command.flags | {"harmless"})
    attacks.require_able_to_act(draft, who)
    acting = actions.with_action_declared(draft.fight, who, options)
    plan = draft.system.aim(draft, Aim(acting, draft[hold.source], bare, options))
    draft.dice.announce(*(call for call in plan.calls if not call.later))
    when = Secret(actions.timing_note(draft.fight, who, options))
    blow = attacks.strike(draft, plan)
    draft.put(evolve(draft[who.id], last_weapon=who.last_weapon))
    result = "broke free" if blow.hit else "failed to break free"
    loud = f"{who.name} {'broke free' if blow.hit else 'is still held'}"
    holder = Source(draft[hold.source])
    draft.say(who, f" {result} of ", holder, when, ".", working=blow.working, loud=loud)
    if blow.hit:
        effects.end_conditions(
            draft, who.id, lambda each: each.holds and each.source == hold.source
        )


def brace(draft: Draft, command: Command) -> None:
    who = draft[command.who("name")]
    attacks.require_able_to_act(draft, who)
    when = Secret(actions.timing_note(draft.fight, who))
    who = actions.with_action_declared(draft.fight, who, command)
    draft.put(evolve(who, braced=True, acted=who.acted + who.members_in_reach))
    draft.say(who, " braced, for a desperate defense", when, ".")


def _condition_names(form: FormState) -> list[str]:
    return list(
        dict.fromkeys(each.text for who in form.combatants("name") for each in who.conditions)
    )


def _first_enemy_team(form: FormState) -> tuple[str, ...]:
    """Return the sides of the first team that opposes the players."""
    teams, sides = form.fight.teams, dict.fromkeys(who.side for who in form.fight)
    first = next((side for side in sides if teams.hostile(side, teams.players)), "")
    return tuple(SIDE_PREFIX + side for side in sides if teams.together(side, first))


def _flag_param(name: str, help: str) -> Param:
    return Param(name, Kind.SWITCH, help, rare=True)


_OPTIONS = (
    Param("rounds", Kind.AMOUNT, "empty: until it is cleared", low=1),
    Param("bonus", Kind.COUNT, "on their rolls while it lasts", high=10, hotkeys="b+"),
    Param("penalty", Kind.COUNT, high=10, hotkeys="p-"),
    Param("turns", Kind.AMOUNT, "or so many of their own turns", low=1),
    Param("cover", Kind.NUMBER, "against every attack on them", high=10, rare=True),
    Param("damage", Kind.DICE, "as each of their turns begins", rare=True),
    Param("heal", Kind.DICE, "the same", rare=True),
    _flag_param("skip", "they lose their turns"),
    _flag_param("disarm", "they cannot use the weapon in hand"),
    Param("side", Kind.WORD, "they fight for that side", rare=True),
    _flag_param("holds", "until an escape, or its source is down"),
    _flag_param("wakes", "until any damage"),
    _flag_param("secret", "for the GM alone"),
    _flag_param("stack", "beside one of the same name"),
    Param(
        "by",
        Kind.WHO,
        "who caused it, or the wall",
        label="Source",
        rare=True,
        choices=params.someone().choices,
    ),
)


def verbs(system: AnySystem) -> tuple[Verb, ...]:
    effect = evolve(params.text("", "effect"), choices=params.EFFECT.choices)
    words = evolve(
        params.text("an effect's first letters, or any words; (secret) hides it"), label="Condition"
    )
    return (
        Verb(
            "condition",
            "Condition",
            "Burning, prone, grappled, dominated, or any other words",
            condition,
            (params.AFFECTED, words, *_OPTIONS),
            key="c",
            footer={Mode.FIGHT: 4},
        ),
        Verb(
            "inflict",
            "Inflict an effect",
            "One from the table of effects",
            inflict,
            (params.AFFECTED, effect, *_OPTIONS),
        ),
        Verb(
            "clear",
            "Clear a condition",
            "End it now",
            clear,
            (
                params.several(params.someone(among=lambda who: who.conditions)),
                params.choice("text", Kind.TEXT, _condition_names),
            ),
            key="C",
        ),
        Verb(
            "cover",
            "Give cover",
            "Against every attack, until its wall is down",
            cover,
            (
                evolve(params.AFFECTED, offer=_likely_covered),
                Param(
                    "by",
                    Kind.WHO,
                    "empty: until it is cleared",
                    label="Wall",
                    choices=_walls,
                    offer=lambda form: next(iter(_walls(form)), ""),
                ),
                Param("cover", Kind.NUMBER, "empty: 1", positional=True, low=1, high=10),
            ),
            in_builder=True,
            between_fights=False,
        ),
        Verb(
            "surprise",
            "Surprise",
            "A side loses its first turn",
            surprise,
            (evolve(params.AFFECTED, offer=_first_enemy_team),),
            in_builder=True,
            between_fights=False,
        ),
        Verb(
            "escape",
            "Escape",
            "An action: break free of a hold",
            escape,
            (
                params.someone(among=lambda who: who.members_up and find_hold(who), acting=True),
                *(it for it in system.attack_options if not it.rare),
                attacks.FREE,
            ),
            fighting=True,
            key="z",
        ),
        Verb(
            "brace",
            "Brace",
            "A desperate defense: no attack, and harder to hit this round",
            brace,
            (params.someone(acting=True),),
            fighting=True,
            key="b",
        ),
    )
