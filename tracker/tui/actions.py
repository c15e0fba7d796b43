"""Everything that a key can do. One record is behind its binding, footer, help and palette entry.

A verb's action has the verb's name as its id. Any other calls the screen's `action_ID` method.
"""

from collections.abc import Iterable, Mapping, Sequence

from attrs import evolve, frozen
from rich.cells import cell_len
from textual.binding import Binding
from textual.keys import Keys, key_to_character

from tracker.model.refusal import Refusal
from tracker.model.text import brief

_KEY_NAMES = {
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    " ": "Space",
    "enter": "Enter",
    "tab": "Tab",
    "escape": "Esc",
    "pageup": "PgUp",
    "pagedown": "PgDn",
    "home": "Home",
    "end": "End",
    "delete": "Del",
}
_ALSO = {
    "space": " ",
    "esc": "escape",
    "del": "delete",
    "pgup": "pageup",
    "pgdn": "pagedown",
    "return": "enter",
}
_RESERVED = ("ctrl+c", "ctrl+z")


@frozen
class Action:
    id: str
    keys: tuple[str, ...]
    title: str
    help: str = ""
    footer: str = ""  # its short name, if it has a place there
    in_palette: bool = True

    @property
    def key_names(self) -> str:
        return " ".join(map(key_name, self.keys))

    def binding(self, key: str, show: bool) -> Binding:
        return Binding(
            key,
            f"do({self.id!r})",
            self.footer or self.title,
            show,
            key_name(key),
            tooltip=self.help,
            id=self.id,
        )


def key_name(key: str) -> str:
    return _KEY_NAMES.get(key, key)


def read_keys(raw: object) -> tuple[str, ...]:
    """One key, several with commas between, or a list. Nothing leaves the action to the palette."""
    if isinstance(raw, str):
        raw = [raw] if len(raw) == 1 else [each.strip() for each in raw.split(",") if each.strip()]
    if not isinstance(raw, list):
        raise Refusal(f'{brief(raw)} is not a key. Put it in double quotes, as in "space".')
    return tuple(_read_key(str(each)) for each in raw)


def _read_key(word: str) -> str:
    if len(word) == 1:
        return word
    name = word.lower().replace(" ", "")
    name, character = _ALSO.get(name, name), key_to_character(name)
    if name in _RESERVED:
        raise Refusal(f"{name} belongs to the terminal. Choose another key.")
    if character and character.isprintable():
        return character
    known = [key.value for key in Keys]
    if name in known or len(name) == 1:
        return name
    raise Refusal(f'{brief(word)} is not a key. Write one such as "n", "space", "f2" or "ctrl+n".')


def rebound(
    actions: Iterable[Action], keys: Mapping[str, tuple[str, ...]]
) -> tuple[list[Action], list[str]]:
    """The actions with the GM's keys, and what is wrong with those. The GM's choice wins a key."""
    actions, owner, faults = list(actions), dict[str, str](), []
    ids = {action.id for action in actions}
    for name in (name for name in keys if name in ids):
        for key in keys[name]:
            if owner.setdefault(key, name) != name:
                faults.append(f"`{owner[key]}` and `{name}` both have {key_name(key)}. Change one.")
    found = []
    for action in actions:
        wanted = keys.get(action.id, action.keys)
        found.append(
            evolve(
                action, keys=tuple(key for key in wanted if owner.get(key, action.id) == action.id)
            )
        )
    return found, faults


def in_footer(actions: Sequence[Action], cells: int) -> list[Action]:
    """As many as fit. The last is help, which always stays."""
    shown = [action for action in actions if action.footer and action.keys]
    while (
        len(shown) > 1
        and sum(cell_len(key_name(it.keys[0]) + it.footer) + 3 for it in shown) > cells
    ):
        del shown[-2]
    return shown


def _action(id: str, keys: str, title: str, help: str = "", footer: str = "") -> Action:
    return Action(id, tuple(_ALSO.get(key, key) for key in keys.split()), title, help, footer)


def _moving(id: str, keys: str, title: str) -> Action:
    return evolve(_action(id, keys, title), in_palette=False)


EVERYWHERE = (
    _action("switch_theme", "T", "Switch theme", "dark or light"),
    _action("choose_theme", "", "Choose a theme", "any of Textual's, kept in settings.toml"),
    _action("rebind", "", "Change a key", "kept in settings.toml"),
    evolve(_moving("palette", "ctrl+p", "Palette"), help="everything, by name", footer="Palette"),
    _action("quit", "q ctrl+q", "Quit", footer="Quit"),
    _action("help", "?", "Help", footer="Help"),
)
_ROWS = (
    _moving("row_below", "down j", "Select the row below"),
    _moving("row_above", "up k", "Select the row above"),
)
LOOKING = (
    *_ROWS,
    _moving("row_by_tag", "/", "Select a row by its tag"),
    _action("sheet", "v", "Character sheet", "the selected row's, in full"),
    _action("open_rolls", "o", "Open a summary", "every roll behind a swarm"),
    _moving("log_back", "pageup", "Log: back"),
    _moving("log_forward", "pagedown", "Log: forward"),
)
_TOOLS = (
    _action("command_line", ":", "Command line", "type any command", "Command"),
    _action("forecast", "f", "Forecast", "who is likely to win", "Forecast"),
    _action("serve", "", "Players' view in a browser", "for a television, phones or a video call"),
    _action("edit_table", "", "Attack against defense", "enter your rule book's table, once"),
    _action("keep_foe", "", "Save to the library", "the selected row, as a foe of your own"),
)
_GM_REPLAY = _action(
    "export_gm_replay", "", "Export a replay, for you alone", "with the dice, and every secret"
)
_EXPORTS = (
    _action("export_replay", "", "Export a replay to send", "one HTML file, with no secrets"),
    _action("export_recap", "", "Export a recap for the players", "Markdown, with no secrets"),
    _action("export_log", "", "Export the log, for you alone", "Markdown, with the working"),
    _GM_REPLAY,
)
_HAZARD = _action("add_hazard", "", "Add a hazard", "a flood or a fire, with a turn of its own")
_MORALE = _action("morale", "", "Morale", "the selected row breaks and runs, with so many left")
_CHANCE = _action("live_forecast", "%", "Chance of winning, on or off", "kept in settings.toml")
FIGHT = (
    *_TOOLS,
    _CHANCE,
    _action("play_foes", "G", "Play the foes' turns", "the players roll their own defenses"),
    _action("library", "L", "Add from the library", "ready-made foes", "Library"),
    _action("hide", "H", "Hide or show", "the selected row, to the players"),
    _action("move_up", "K", "Move up the order"),
    _action("move_down", "J", "Move down the order"),
    _action("add_object", "", "Add an object", "a wall, a door or a barrier"),
    _HAZARD,
    _MORALE,
    _action("run_off", "", "Flee", "the selected row runs away"),
    _action("surrender", "", "Surrender", "the selected row gives up"),
    _action("bring_back", "", "Bring back", "the selected row, from fled, out, or out of the game"),
    _action("summary", "S", "Summary", "rounds, damage, and who fell"),
    _action(
        "next_fight", ">", "Next fight", "take the party, as they stand, into another encounter"
    ),
    _action("replay", "", "Replay this fight", "step through it, read-only"),
    *_EXPORTS,
    _action("party_file", "", "Write a party file", "the players' characters, as they stand"),
    _action("save_as", "", "Save as", "go on in another file"),
    _action("start_screen", "", "Start screen", "pause this fight"),
    *LOOKING,
    _moving("log_start", "home", "Log: start"),
    _moving("log_latest", "end", "Log: latest"),
)
_LATE = _action("late", "P", "Someone of the cast joins", "a player who comes late, or a villain")
_TO_CAMPAIGN = _action(
    "campaign", "<", "The campaign's screen", "this fight can go on later", "Campaign"
)
CAMPAIGN_FIGHT = (_LATE, _TO_CAMPAIGN, *FIGHT)
CAMPAIGN = (
    _action("open", "enter", "Play, resume or replay", "the selected fight", "Play"),
    _action(
        "switch_list", "tab left right", "The other list", "the cast, or the fights", "Cast/Fights"
    ),
    _action("build", "n", "Prepare a new encounter", footer="New fight"),
    _action("line_up", "O", "Line up an encounter that you have", "its foes are copied"),
    _action("move_up", "K", "Play it sooner"),
    _action("move_down", "J", "Play it later"),
    _action("absent", "a", "Absent, or not", "they miss fights and rests", "Absent"),
    _action("party", "p", "Bring heroes in", "from a party file, an encounter or a save"),
    _action("library", "L", "Add someone who recurs", "from the library"),
    _action(
        "chronicle", "C", "Write the chronicle", "one page, for you or the players", "Chronicle"
    ),
    _action("export_replay", "", "Export a replay to send", "this evening, with no secrets"),
    _GM_REPLAY,
    _action("party_file", "", "Write a party file"),
    _action("start_screen", "b", "Start screen", "one-shots, and other campaigns"),
    *_TOOLS,
    *LOOKING,
)
BUILDER = (
    _action("party", "p", "Choose a party", "from a party file or an earlier fight", "Party"),
    _action("library", "l L", "Add from the library", "ready-made foes", "Library"),
    _action("save_as", "s", "Save the encounter", "as a file that you can edit", "Save"),
    _action("begin", "g", "Begin the fight", footer="Fight"),
    _action("tune", "=", "Tune a foe", "find the number or hit points for a chance", "Tune"),
    _action("one_more", "right", "One more", "in the selected group"),
    _action("one_fewer", "left", "One fewer"),
    _action("hide", "h H", "Hidden, or not", footer="Hidden"),
    _action("reinforcement", "w", "Reinforcement, or not", "waits outside the order", "Waiting"),
    _action("wave", "W", "Wave", "the selected row arrives in a round that you choose"),
    _HAZARD,
    _MORALE,
    _action("party_file", "P", "Write a party file"),
    _action("start_screen", "b", "Start screen", "unsaved work is kept as a draft"),
    *_TOOLS,
    *LOOKING,
)
PREPARING = (
    _action("campaign", "s b escape", "Back to the campaign", "it is saved already", "Done"),
    _action("party", "p", "Add someone who recurs", "from the cast", "Cast"),
    *(it for it in BUILDER if it.id not in ("party", "save_as", "party_file", "start_screen")),
)
REPLAY = (
    _action("play", "space", "Play or pause", footer="Play"),
    _action("step_on", "right l", "Next command", footer="Step"),
    _action("step_back", "left h", "Previous command"),
    _action("turn_on", "n", "Next turn", footer="Turn"),
    _action("turn_back", "N", "Previous turn"),
    _action("round_on", "]", "Next round", footer="Round"),
    _action("round_back", "[", "Previous round"),
    _action("knockout_on", "x", "Next knockout", footer="KO"),
    _action("knockout_back", "X", "Previous knockout"),
    _action("swing_on", "s", "Next turning point", "where the chance of winning swung", "Swing"),
    _action("swing_back", "S", "Previous turning point"),
    _CHANCE,
    _action("to_start", "home g", "To the start"),
    _action("to_end", "end G", "To the end"),
    _action("faster", "+ =", "Faster"),
    _action("slower", "-", "Slower"),
    _action("chart", "c", "Charts", "hit points, and the chance of winning", "Chart"),
    _action("as_players", "p", "As the players see it", footer="Players"),
    _action("back", "escape", "Back", footer="Back"),
    _action("play_on", "P", "Play on from here", "in a new save", "Play on"),
    _action("fight_again", "F", "Fight it again", "from the start, with new dice", "Again"),
    *_EXPORTS,
    *LOOKING,
)
START = (
    _action("open", "enter", "Open the selected one", footer="Open"),
    _action("build", "n b", "Build a new encounter", "and make characters", "New"),
    _action("new_campaign", "C", "Start a campaign", "one party, from week to week", "Campaign"),
    _action("open_file", "o", "Open a file", "an encounter or a save", "File"),
    _action(
        "with_party",
        "p",
        "Play with a party",
        "your heroes, in the selected encounter",
        "With party",
    ),
    _action("edit_encounter", "e", "Edit in the builder", footer="Edit"),
    _action("replay", "r", "Replay", "the selected fight", "Replay"),
    _action("continue", "c", "Continue a finished fight", "for rests, awards or the next fight"),
    _action("put_away", "x delete", "Put away", "move the selected file out of this list"),
    *_ROWS,
    _moving("first", "home", "First"),
    _moving("last", "end", "Last"),
)
IDS = frozenset(
    action.id
    for table in (EVERYWHERE, CAMPAIGN_FIGHT, CAMPAIGN, BUILDER, REPLAY, START)
    for action in table
)
