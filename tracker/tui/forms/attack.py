"""The one form for every attack. Who is in it decides which command it gives."""

from collections.abc import Mapping

from attrs import evolve
from rich.text import Text

from tracker.commands import attacks, params
from tracker.commands.attack_verbs import SWARMERS
from tracker.commands.parser.kinds import YES
from tracker.commands.parser.phrase import Phrase
from tracker.model.refusal import Refusal
from tracker.model.verb import FormState, Kind, Param, TypedValue, Verb
from tracker.rules import actions, assigned_targets, effects, turns
from tracker.tui.forms.command import CommandForm
from tracker.tui.forms.form import Field
from tracker.tui.forms.rehearsal import FormContext

_NUMBER, _BLAST = "number", "blast"


def attack_verbs(verbs: Mapping[str, Verb]) -> list[Verb]:
    """Return the verbs that the form stands for: three, and the game's for several actions."""
    flurries = [verb for verb in verbs.values() if verb.series and verb.declare]
    return [verbs["attack"], verbs["swarm"], verbs["blast"], *flurries[:1]]


def _swarm_size(form: FormState) -> int:
    """Return how many attack if the attacker is a group or several rows, and otherwise 0."""
    named = form.combatants("attacker")
    if not any(who.count for who in named) and not named[1:]:
        return 0
    fight, ids = form.fight, [who.id for who in named if SWARMERS.fits(who) or not named[1:]]
    if ids[1:]:
        ready = {who.id: who for who in turns.with_next_actions(fight, set(ids))}
        fight = evolve(fight, combatants={**fight.combatants, **ready})
    return max(1, sum(actions.swarm_sizes(fight, [fight[who] for who in ids]).values()))


class AttackForm(CommandForm):
    """Every attacking verb has the attacker and the targets first. A series then has its number.

    `verb` is the one whose key opened the form, and only decides the values that it starts with.
    """

    def __init__(
        self, context: FormContext, verb: Verb, given: Mapping[str, TypedValue] | None = None
    ) -> None:
        verbs = attack_verbs(context.play.verbs)
        self._attack, self._swarm, self._blast = verbs[:3]
        self._flurry = next(iter(verbs[3:]), None)
        self._opened_as, self._conflict = verb, ""
        own = (
            evolve(
                attacks.ATTACKER,
                offer=verb.params[0].offer,
                choices=params.several(attacks.ATTACKER).choices,
            ),
            evolve(attacks.targets_of("attacker"), offer=self._likely_targets),
            Param(_NUMBER, Kind.AMOUNT, hotkeys="#", offer=self._likely_number),
            evolve(attacks.WEAPON, offer=self._likely_weapon),
            Param(
                _BLAST, Kind.FLAG, "one roll against them all", hotkeys="a", offer=self._is_blast
            ),
        )
        super().__init__(
            context, evolve(self._attack, params=(*own, *self._attack.params[3:])), given
        )
        if verb is self._flurry:
            self.go_to(_NUMBER)

    # The likely values

    def _likely_targets(self, form: FormState) -> TypedValue:
        """A swarm goes for its `targets`, or else all its enemies, unless the GM selected one."""
        fight, who, picked = form.fight, form.who("attacker"), form.picked
        if (
            who
            and _swarm_size(form)
            and not (picked and not fight.teams.together(picked.side, who.side))
        ):
            targets = assigned_targets.standing(fight, fight.teams, who) or fight.enemies(who)
            return params.shortest_names(fight, [it for it in targets if not it.hidden] or targets)
        return params.first_name([params.likely_target(fight, who, form.selected)])

    def _likely_number(self, form: FormState) -> str:
        """Offer the members of a group who have not acted yet, if some have."""
        who = form.who("attacker")
        if who and who.count and not self.text(_BLAST) and self._opened_as is not self._blast:
            return str(who.actions_left) if 0 < who.actions_left < who.members_in_reach else ""
        return "2" if self._opened_as is self._flurry else ""

    def _likely_weapon(self, form: FormState) -> str:
        """Against several, offer a spell if there is one, since most weapons reach only one."""
        fight, who = form.fight, form.who("attacker")
        if not who:
            return ""
        held = effects.weapon_in_hand(fight, who)
        if any(held not in effects.usable_weapons(fight, it) for it in form.combatants("attacker")):
            return ""  # each uses their own
        if self._opened_as is not self._blast and not self._could_be_blast(form):
            return held
        spells = fight.system.spells(who)
        return next(
            (it for it in (held, *effects.usable_weapons(fight, who)) if it in spells), held
        )

    @staticmethod
    def _could_be_blast(form: FormState) -> bool:
        who = form.who("attacker")
        several = len(form.combatants("target")) > 1
        return bool(who and not _swarm_size(form) and several and not form.values[_NUMBER])

    def _is_blast(self, form: FormState) -> str:
        """Without a spell, several targets take an action each, if the game allows that."""
        if self._opened_as is self._blast:
            return YES
        if not self._could_be_blast(form):
            return ""
        is_spell = form.values["weapon"] in form.fight.system.spells(form.who("attacker"))
        return YES if is_spell or not self._flurry else ""

    # The command

    def _chosen_verb(self) -> Verb:
        values, is_group = self._values, bool(size := _swarm_size(self._state))
        number = values[_NUMBER] or str(size or 1)
        if self._state.combatants("attacker")[1:]:
            return self._swarm
        if values[_BLAST]:
            return self._blast
        if number == "1" and len(self._state.combatants("target")) < 2:
            return self._attack
        return self._swarm if is_group else self._flurry or self._attack

    def build_phrase(self, values: dict[str, TypedValue]) -> Phrase:
        verb = self._chosen_verb()
        targets, number = self._state.combatants("target"), values[_NUMBER]
        mapped = {**values, verb.params[0].name: values["attacker"]}
        if verb.series:
            mapped[verb.params[2].name] = number or str(len(targets)) * (verb is self._flurry)
        elif targets:
            mapped["target"] = targets[0].name
        self._conflict = self._find_conflict(verb)
        known = {name: value for name, value in mapped.items() if verb.param(name)}
        return super().build_phrase(known)._replace(verb=verb)

    def _find_conflict(self, verb: Verb) -> str:
        """Return why the verb cannot take everything that has been typed, or ""."""
        targets, number = self._state.combatants("target"), self._values[_NUMBER]
        if verb is self._attack and (targets[1:] or number not in ("", "1")):
            return "In this game an action is one attack. Pick one target, or press a for a blast."
        if verb is self._swarm and self._values[_BLAST]:
            return "A blast has one attacker. Pick one, or untick the blast."
        if verb is self._blast and number and not any(who.count for who in targets):
            return "A blast is one attack, and catches no group here. Empty the Number."
        unused = (it for it in self._attack.params[3:] if not verb.param(it.name))
        typed = next((it.name for it in unused if self._values.get(it.name)), "")
        return f"`{typed}` is only for a single attack. Clear it." if typed else ""

    def build_fields(self) -> list[Field]:
        fields = {field.name: field for field in super().build_fields()}
        verb = self.rehearsal.verb
        targets = self._state.combatants("target")
        if self._conflict:
            self.rehearsal.refusal = Refusal(self._conflict)
        self.title = verb.title if verb is self._attack else f"Attack: {verb.title.lower()}"
        swarming, number, blast = _swarm_size(self._state), fields[_NUMBER], fields[_BLAST]
        if verb is self._blast:
            empty, words = "all", "of each group are caught"
            applies = any(who.count for who in targets)
        elif swarming:
            is_narrow = any(who.front for who in self._state.combatants("attacker"))
            empty = f"{swarming:,}" if is_narrow else f"all {swarming:,}"
            words, applies = "of them can reach" if is_narrow else "of them attack", True
        else:
            empty, words = str(max(1, len(targets))), "attacks, each of them an action"
            applies = bool(self._flurry)
        hint = Text.assemble(number.hint, (words, "dim"))
        fields[_NUMBER] = number._replace(
            placeholder=empty, hint=hint, rare=not (applies or number.value)
        )
        if self.text("effect"):  # "We need him alive"
            fields["harmless"] = fields["harmless"]._replace(rare=False)
        fields[_BLAST] = blast._replace(rare=not blast.value and bool(swarming or not targets[1:]))
        return list(fields.values())
