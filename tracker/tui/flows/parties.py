"""Choosing a file to bring combatants from, and asking which of them come along."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from tracker.model import armies
from tracker.model.combatant import WITHDRAWN, Combatant
from tracker.model.command import END, Command
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.model.text import series_name
from tracker.notes import SUFFIXES
from tracker.rules import cast_members, to_keys
from tracker.storage import locations, parties, recent
from tracker.storage.recent import FileSummary
from tracker.tui.base_screen import BaseScreen
from tracker.tui.forms.form import Field, SimpleForm, checkbox
from tracker.tui.modals.choice import Choice
from tracker.views.gm import roster

MAX_RECENT_SAVES = 20
OnPath = Callable[[Path], object]


def pick_file(screen: BaseScreen, title: str, then: OnPath) -> None:
    from tracker.tui.modals.file_picker import FilePicker

    screen.open(FilePicker(title), then)


def labelled_files(*folders: tuple[Path, str]) -> list[tuple[FileSummary, str]]:
    """Return the files in some folders, each with the label that its folder was given."""
    return [(file, label) for folder, label in folders for file in recent.summarize_folder(folder)]


def search_files(
    screen: BaseScreen,
    title: str,
    files: Sequence[tuple[FileSummary, str]],
    game: str,
    then: OnPath,
    *more: Choice,
) -> None:
    """Offer those of the files that are for this game or name none, and a way to open any other."""
    choices = [
        Choice(it.title, partial(then, it.path), label)
        for it, label in files
        if it.system in (game, "")
    ]
    any_file = Choice("Open a file…", partial(pick_file, screen, title, then))
    screen.search(title, [*choices, *more, any_file])


def choose_file(screen: BaseScreen, title: str, game: str, then: OnPath) -> None:
    """Offer every file that has combatants: parties, recent saves, encounters and samples."""
    saves = recent.saves()[:MAX_RECENT_SAVES]
    files = [
        *labelled_files((locations.folder("parties"), "party file")),
        *((save, f"as they stand there: {save.progress}") for save in saves),
        *labelled_files(
            (locations.folder("encounters"), "your encounter"), (locations.SAMPLES, "a sample")
        ),
    ]
    search_files(screen, title, files, game, then)


def choose_party(screen: BaseScreen, game: str, then: Callable[[Fight], object]) -> None:
    from tracker.campaign.folder import load_file

    def load(path: Path) -> None:
        source = load_file(path, game=game)
        if source.warnings and path.suffix.lower() in SUFFIXES:
            go_on = Choice("Go on", partial(then, source.fight), key="y")
            screen.ask(
                "Worth a look", [go_on], "\n".join(it.partition(": ")[2] for it in source.warnings)
            )
        else:
            then(source.fight)

    choose_file(screen, "Choose a party", game, load)


def ask_who_is_present(
    screen: BaseScreen,
    source: Fight,
    encounter: Fight,
    then: Callable[[Sequence[Table], Sequence[int]], object],
) -> None:
    """Ask who comes from `source` into `encounter`.

    `then` gets the tables of those who come, and the ids of the encounter's heroes who do not.
    """
    parties.require_same_system(source, encounter)
    others = (who for who in source if not who.player and not who.object)
    able = [who for who in source if who.player]
    able += [who for who in others if who.members_up or who.status in WITHDRAWN]
    if not able:
        raise Refusal(
            "Nobody there can come along. Choose a party with a player's character in it."
        )
    names = {who.name.casefold() for who in able if who.player}
    own_heroes = [who for who in encounter if who.player and who.name.casefold() not in names]
    fields = [
        checkbox(
            f"source {it.id}", it.name, it.player, f"{roster.figures(it)} {it.state}, {it.side}"
        )
        for it in able
    ]
    fields += [
        checkbox(f"own {it.id}", it.name, hint="the encounter's own hero") for it in own_heroes
    ]

    def submit(ticks: dict[str, str]) -> None:
        coming, staying_away = [], []
        for who in able:
            if ticks[f"source {who.id}"]:
                coming.append(to_keys.for_party_file(source, who))
            elif who.player:
                staying_away.append(to_keys.for_party_file(source, who))
        absent = [who.id for who in own_heroes if not ticks[f"own {who.id}"]]
        then(coming, absent + parties.ids_of_same_characters(encounter, staying_away))

    note = "They come as they stand: with their wounds, and less what they have spent."
    screen.open_form(SimpleForm("Who is present?", fields, "go on", note), submit)


def ask_who_stays(screen: BaseScreen, history: History, end: Callable[[Command], object]) -> None:
    """Give `end` the command that ends a campaign's fight, after asking about any turncoats, and
    about allies who would otherwise be left behind."""
    asked = (*cast_members.who_changed_sides(history), *cast_members.allies_left(history.fight))
    if not (rows := armies.by_series({who.id: who for who in asked}.values())):
        end(Command(END))
        return

    teams = history.fight.teams

    def submit(ticks: dict[str, str]) -> None:
        stays = ((who, bool(ticks[str(row[0].id)])) for row in rows for who in row)
        changed = [who for who, is_ticked in stays if is_ticked != who.with_the_party]
        people = {
            "stay": tuple(who.id for who in changed if not who.with_the_party),
            "leave": tuple(who.id for who in changed if who.with_the_party),
        }
        end(Command(END, {name: ids for name, ids in people.items() if ids}))

    def field(who: Combatant, *copies: Combatant) -> Field:
        name, state = who.name, f"{roster.figures(who)} {who.state}"
        if copies:
            standing = sum(it.members_up for it in (who, *copies))
            name, state = series_name(name), f"{standing} up, {1 + len(copies) - standing} down"
        is_friend = teams.together(who.side, teams.players)
        where = "fighting for the party" if is_friend else f"on the side of {who.side}"
        return checkbox(str(who.id), name, who.with_the_party, f"{state}, {where}")

    fields = [field(*row) for row in rows]
    note = "Whoever is ticked comes to every fight with the party. Other allies are left behind."
    screen.open_form(SimpleForm("Who stays with the party?", fields, "end the fight", note), submit)
