"""The largest sizes that the tracker accepts. Anything larger is refused."""

ENCOUNTER_BYTES = 2_000_000
SAVE_BYTES = 50_000_000
COMBATANTS = 2_000
GROUP = 10_000
DICE = 50
SIDES = 1_000
NAME = 80
TEXT = 10_000
NUMBER = 1_000_000
FORECAST_FIGHTS = 1_000_000
ODDS_TOTALS = 50_000
ODDS_PAIRS = 4_000_000  # pairs of totals, when two rolls are compared
TUNED_COUNT, TUNED_COPIES, TUNED_HP = 1_000, 40, 2_000
PAGES = 50  # players' pages open at the same time
