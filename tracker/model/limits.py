"""The largest sizes that the tracker accepts. Anything larger is refused."""

ENCOUNTER_BYTES = 2_000_000
PASTE = 50_000  # characters of notes in a form
NOTES_LINES = 50_000
NOTES_PARTS = 1_000  # values and remarks about one combatant
SAVE_BYTES = 50_000_000
COMBATANTS = 2_000
GROUP = 10_000
ROLLS_KEPT = 300  # past this many attacks in one command, the log keeps only the tallies
DICE = 50
SIDES = 1_000
NAME = 80
TEXT = 10_000
NUMBER = 1_000_000
FORECAST_FIGHTS, FORECAST_GROUPS, FORECAST_SHEETS = 1_000_000, 200, 80
ODDS_TOTALS = 50_000
ODDS_PAIRS = 4_000_000  # pairs of totals, when two rolls are compared
TUNED_COPIES, TUNED_HP = 200, 2_000
PAGES = 50  # players' pages open at the same time
PHONE_MESSAGE_BYTES = 2_048
PHONE_MESSAGES, ALL_PHONE_MESSAGES = 10, 60  # a second: from one page, and from all together
