"""The bindings that several screens have. The flows behind them are imported when first used."""

from tracker.tui.bindings import bind
from tracker.tui.forms.field_names import HAZARD, OBJECT

FOE_BINDINGS = [
    bind("add_object", "", "Add an object", "a wall, a gate or a door", f"add({OBJECT!r})"),
    bind(
        "defect",
        "",
        "Change sides",
        "the selected row alone defects, or changes sides",
        "edit_key('side')",
    ),
    bind("add_hazard", "", "Add a hazard", "a flood or a fire", f"add({HAZARD!r})"),
    bind(
        "morale",
        "",
        "Morale",
        "the selected row breaks and runs, with so many left",
        "edit_key('breaks_at')",
    ),
    bind(
        "targets",
        "",
        "Choose targets",
        "whom the tracker has the selected row attack",
        "edit_key('targets')",
    ),
    bind(
        "front",
        "",
        "Limit the front",
        "how many attack at once, as on ladders or a bridge",
        "edit_key('front')",
    ),
]
PHONE_BINDINGS = [
    bind("accept", "y", "Accept from a phone", "an attack, or a request for a seat"),
    bind("decline", "Y", "Decline from a phone", "an attack, or a request for a seat"),
    bind("seats", "", "Players' phones", "who has a seat; free one"),
]
# These call a screen's `action_export` with the file's suffix, and whether it is for the GM.
GM_REPLAY_BINDING = bind(
    "export_gm_replay",
    "",
    "Export a replay, for you alone",
    "with the dice, and every secret",
    "export('.html', True)",
)
EXPORT_BINDINGS = [
    bind(
        "export_replay",
        "",
        "Export a replay to send",
        "one HTML file, with no secrets",
        "export('.html', False)",
    ),
    bind(
        "export_recap",
        "",
        "Export a recap for the players",
        "Markdown, with no secrets",
        "export('.md', False)",
    ),
    bind(
        "export_log",
        "",
        "Export the log, for you alone",
        "Markdown, with the working",
        "export('.md', True)",
    ),
    GM_REPLAY_BINDING,
]
