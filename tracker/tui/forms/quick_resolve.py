"""The form for quick-resolve: whom the tracker plays, how far, and what is at stake."""

from collections.abc import Iterator, Mapping

from attrs import evolve
from rich.text import Text

from tracker.commands import auto
from tracker.commands.parser.kinds import YES
from tracker.commands.parser.phrase import Phrase
from tracker.model import armies
from tracker.model.forecast_results import Forecast
from tracker.model.refusal import CancelCheck
from tracker.model.verb import FormState, Kind, Param, TypedValue, Verb
from tracker.tui.forms.command import CommandForm
from tracker.tui.forms.rehearsal import FormContext
from tracker.tui.jobs import AFTER_A_KEY, Jobs
from tracker.tui.win_chance import SECONDS_FOR_NOW
from tracker.views.gm import chances

_NOT_PLAYERS = "Everyone who is not a player"
_BATTLE_ROUND = "A round of the battle"
# Each choice, with the values of the command that it stands for.
_CHOICES: dict[str, dict[str, str]] = {
    _BATTLE_ROUND: {auto.BATTLE: YES},
    _NOT_PLAYERS: {auto.NPCS: YES},
    "Everyone, to the end": {},
    "Everyone, for the rest of this round": {"rounds": "1"},
    "Everyone, until a hero is wounded": {"until": "wounded"},
    "Everyone, until a hero is down": {"until": "down"},
}


def _choices(form: FormState) -> list[str]:
    fits = {
        _BATTLE_ROUND: bool(armies.armies(form.fight)),
        _NOT_PLAYERS: any(who.player for who in form.fight),
    }
    return [choice for choice in _CHOICES if fits.get(choice, True)]


_PLAY = Param(
    "play",
    Kind.WORD,
    "changes it",
    hotkeys="A",
    choices=_choices,
    offer=lambda form: _choices(form)[0],
)


class QuickResolveForm(CommandForm):
    def __init__(
        self, context: FormContext, verb: Verb, given: Mapping[str, TypedValue] | None = None
    ) -> None:
        others = (
            evolve(it, rare=True)
            for it in verb.params
            if it.name not in (auto.NPCS, auto.BATTLE, "until")
        )
        super().__init__(context, evolve(verb, params=(_PLAY, *others)), given)

    def build_phrase(self, values: dict[str, TypedValue]) -> Phrase:
        typed = {name: value for name, value in values.items() if value and name != _PLAY.name}
        chosen = _CHOICES[str(values[_PLAY.name])]
        return (
            super().build_phrase(chosen | typed)._replace(verb=self.context.play.verbs[auto.AUTO])
        )

    def outcome_notes(self, jobs: Jobs) -> list[Text]:
        fight, command = self.fight, self.command
        if not auto.plays_everyone(command):
            usual, is_kept = "The tracker plays until a player's turn comes.", False
            if command.has(auto.BATTLE):
                usual = "Everyone who is not a player acts now. The players keep their turns."
                is_kept = auto.keeps_turn_in_battle(fight)
            notes = super().outcome_notes(jobs)[-1:] or [Text.styled(usual, "dim")]
            if (who := fight.acting) and who.player and who.actions_left and not is_kept:
                notes.insert(0, Text.styled(f"{who.name}'s turn ends, with no attack.", "warn"))
            return notes

        def work(check_cancelled: CancelCheck) -> Iterator[Forecast]:
            from tracker.forecast import simulation

            tactics = auto.chosen_tactics(fight, command)
            results = simulation.run(fight, None, 0, check_cancelled, SECONDS_FOR_NOW, tactics)
            return (result for result in results if result.is_worth_showing)

        forecast = jobs.run("risk", work, key=command.text("tactics"), delay=AFTER_A_KEY).value
        risk = chances.headline(fight, forecast) if forecast else Text.styled("…", "faint")
        return [Text.assemble(("To the end: ", "dim"), risk)]
