"""Reads combatants from a GM's own words: a line, a page, a printed sheet, a spreadsheet or TOML.

`reader.read` is the way in. It picks a layout (`page`, `spreadsheet` or `guessed_toml`), which cuts
the text into an `Entry` for each combatant. An entry is a name and some `Part`s, and the `Lexicon`
says which keys each part sets. The result is tables like those of an encounter file.
"""

SPREADSHEET_SUFFIXES = (".csv", ".tsv")
SUFFIXES = (".txt", ".md", *SPREADSHEET_SUFFIXES)
