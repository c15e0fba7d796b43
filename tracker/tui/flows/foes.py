"""Setting up the opposition: the library of foes, their morale and the like, and tuning."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from tracker.commands.params import numbered_series
from tracker.commands.parser.kinds import YES
from tracker.model import keys
from tracker.model.combatant import Combatant
from tracker.model.fight import Fight
from tracker.model.refusal import Faults, Refusal
from tracker.model.text import series_name
from tracker.rules import morale
from tracker.storage import library
from tracker.tui.base_screen import BaseScreen
from tracker.tui.forms.field_names import ALL_COPIES, KEY_PREFIX, LIBRARY, WHAT
from tracker.tui.forms.form import Field, FieldType, SimpleForm
from tracker.tui.modals.choice import Choice
from tracker.tui.modals.text import faults_modal

USUAL_ROUND_OF_A_WAVE = 3


def choose_from_library(
    screen: BaseScreen, fight: Fight, add: Callable[[Mapping[str, str]], object]
) -> None:
    def choice(foe: Mapping[str, object]) -> Choice:
        name, notes = str(foe["name"]), " ".join(str(foe.get("notes", "")).split())
        size = f"{foe['hp']} hp" if "hp" in foe else "named"
        size = f"group of {foe['count']}" if "count" in foe else size
        return Choice(name, partial(add, {WHAT: LIBRARY, "from": name}), f"{size:<12}{notes}")

    faults = Faults()
    choices = [choice(foe) for foe in library.foes(fight.system.name, faults)]
    if faults.found:
        title = "Some of your library was skipped"
        explain = partial(screen.open, faults_modal(title, faults.found, "warn"))
        choices.insert(0, Choice(f"! {title}", explain, "see why"))
    screen.search("Library", choices)


def save_to_library(screen: BaseScreen, fight: Fight, who: Combatant) -> None:
    def write(replacing: Path | None) -> None:
        screen.say(f"{library.save_foe(fight, who, replacing)} is now in your library.")

    if not (existing := library.own_file_of(fight.system.name, who)):
        write(None)
        return
    choices = [
        Choice("Replace it", partial(write, existing), "a backup is kept", "r"),
        Choice("Keep both", partial(write, None), key="b"),
    ]
    screen.ask("Save to the library", choices, f"Your library has {series_name(who.name)} already.")


def suggested_edit(fight: Fight, who: Combatant, key: str) -> dict[str, str]:
    """Return the values that Edit starts with, when a palette entry opens it for this key."""
    if key == "breaks_at" and morale.is_copy(who):
        share = morale.show_percent(who.series_breaks_at or 50)
        return {f"{KEY_PREFIX}series_breaks_at": share, ALL_COPIES: YES}
    if key == "breaks_at" and who.player:
        raise Refusal(f"{who.name} is a hero. Select the foes who may break, and try again.")
    suggestions = {
        "arrives": who.arrives or USUAL_ROUND_OF_A_WAVE,
        "breaks_at": who.breaks_at or who.life // 2,
        "front": who.front or max(1, who.members_up // 2),
        "side": next((it.home_side for it in fight.enemies(who)), who.side),
        "targets": ", ".join(who.targets),
    }
    for_all = {ALL_COPIES: YES} if morale.is_copy(who) and key != "side" else {}
    return {KEY_PREFIX + key: str(suggestions[key]), **for_all}


def tuning_form(fight: Fight, selected: Combatant | None) -> SimpleForm:
    """Return the form that asks which foe to tune, and for what chance of winning."""
    teams = fight.teams
    foes = [who.name for who in fight.contenders() if teams.hostile(who.side, teams.players)]
    if not foes or not fight.is_contested():
        raise Refusal("Tuning needs two sides. Add an enemy.")
    default = selected.name if selected and selected.name in foes else foes[0]
    series = [it for it in numbered_series(fight) if it in {f"{series_name(foe)}*" for foe in foes}]
    if not fight.find(default).count and f"{series_name(default)}*" in series:
        default = f"{series_name(default)}*"
    words = ", ".join(f"{word} {share:.0%}" for word, share in keys.DIFFICULTIES.items())
    wanted = f"{fight.tuned_for}%" if fight.tuned_for else "tense"
    fields = [
        Field("win", "Chance to win", value=wanted, hint=f"85%, or {words}"),
        Field(
            "foe", "Foe", FieldType.CHOICE, default, "their number, or hit points", series + foes
        ),
    ]
    return SimpleForm("Tune a foe", fields, "find it")
