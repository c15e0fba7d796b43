"""Makes an encounter from notes, a spreadsheet or a guess at the TOML, in a file or a paste."""

from contextlib import suppress

from attrs import evolve, frozen

from tracker import systems
from tracker.model import keys
from tracker.model.fight import Fight
from tracker.model.keys import Table
from tracker.model.names import name_finder
from tracker.model.refusal import Faults, Refusal
from tracker.model.text import fold_name, singulars
from tracker.notes import guessed_toml, reader
from tracker.notes.lexicon import Lexicon
from tracker.notes.reader import Reading
from tracker.rules.cast_members import is_troop_of_party
from tracker.storage import encounter, files, library
from tracker.storage.encounter import FindFoe
from tracker.storage.save_reader import LoadedFight

# Files that hold no text, by suffix, with what to do about each.
_CURES = {
    (".xlsx", ".xls", ".ods", ".numbers"): "a spreadsheet in its program's own format. Save it as "
    "CSV UTF-8, or copy its cells and paste them into the tracker",
    (".docx", ".doc", ".odt", ".pages", ".rtf", ".pdf"): "a document in its program's own format. "
    "Save it as plain text in UTF-8, or copy its text and paste that into the tracker",
}

_LINES_COMPARED = 300  # to choose a game


@frozen
class Imported:
    """Notes that have been read. `start` has their game and its rules, and any campaign's cast."""

    start: Fight
    reading: Reading
    is_guessed: bool = False  # nobody named the game, and it is not the default

    def head(self, title: str) -> Table:
        return {"title": title, **self.reading.head, "system": self.start.system.name}

    def load(self, seed: int, title: str, foe: FindFoe = library.foe) -> LoadedFight:
        """Return the encounter, or refuse with all its faults and what was not understood."""
        sound = [it for it in self.reading.combatants if not it.faults]
        raw = self.head(title) | {"combatant": [it.table for it in sound]}
        faults = Faults()
        faults.found += self.reading.faults
        with faults.at():
            saved = encounter.from_table(
                raw, seed, title, foe, self.start, [it.place for it in sound]
            )
        guess = f'read as {self.start.system.title}. To choose, put "Game: NAME" at the top.'
        guesses = [guess] if self.is_guessed else []
        if faults.found:
            places = tuple(it.partition('": ')[0] + '": ' for it in faults.found)
            hints = (it for it in self.reading.warnings if it.startswith(places))
            raise Refusal(*faults.found, *(f"(also {it})" for it in (*guesses, *hints)))
        return evolve(saved, warnings=(*guesses, *self.reading.warnings, *saved.warnings))

    def as_toml(self, title: str) -> str:
        tables = (it.table for it in self.reading.combatants)
        return encounter.dump(self.head(title), tables, self.start)


def as_text(data: bytes, suffix: str) -> str:
    for suffixes, cure in _CURES.items():
        if suffix.lower() in suffixes:
            raise Refusal(f"This is {cure}.")
    return encounter.as_text(data)


def read(text: str, suffix: str = "", start: Fight | None = None) -> Imported:
    """Read notes for the game of `start`, or else for the game that they name or fit best."""
    found = _read_for(start or encounter.blank(systems.DEFAULT), text, suffix)
    head, combatants = found.reading.head, found.reading.combatants
    if "system" in head:
        with files.faults_in("the game"):
            name = _game_called(head["system"])
            if start and name != start.system.name:
                raise Refusal(
                    f"These notes are for {systems.load(name).title}, and are being read for "
                    f"{start.system.title}. Remove the line that names their game."
                )
        if name != found.start.system.name:
            found = _read_for(encounter.blank(name), text, suffix)
    elif not start and any(it.unknown or it.faults for it in combatants):
        found = _read_for_best_game(found, text, suffix)
    if "rules" in head:  # they may add to the words that are known
        with files.faults_in("[rules]"):
            own_rules = found.start.with_house_rules(head["rules"])
        found = evolve(found, reading=_read_for(own_rules, text, suffix).reading)
    return found


def _read_for(start: Fight, text: str, suffix: str) -> Imported:
    names = [foe["name"] for foe in library.foes(start.system.name)]
    names += [who.name for who in start if not (who.player or is_troop_of_party(who))]
    return Imported(start, reader.read(start, text, name_finder(names), suffix))


def _read_for_best_game(default: Imported, text: str, suffix: str) -> Imported:
    """Return the notes as read for the game that understands the top of them best."""
    top = text if reader.is_toml(text, suffix) else "\n".join(text.split("\n")[:_LINES_COMPARED])
    best = None
    for name in systems.names()[1:]:
        with suppress(Refusal):
            ours = best or (default if top == text else _read_for(default.start, top, suffix))
            other = _read_for(encounter.blank(name), top, suffix)
            if _values_unknown_to(ours, other) > _values_unknown_to(other, ours):
                best = other
    if not best:
        return default
    return evolve(best if top == text else _read_for(best.start, text, suffix), is_guessed=True)


def _values_unknown_to(rival: Imported, found: Imported) -> int:
    """Count the values that were found, and for which the rival's game has not even a label."""
    lexicon = Lexicon(rival.start)
    tables = (it.table for it in found.reading.combatants)
    pairs = (pair for table in tables for pair in table.items())
    values = (
        it for name, it in pairs if all(lexicon.key_of(one) is None for one in singulars(name))
    )
    return sum(len(value) if isinstance(value, list) else 1 for value in values)


def _game_called(written: object) -> str:
    """Return a game's name, given that, its title or its initials, such as "V&V"."""
    wanted = fold_name(keys.line(written)).replace(" and ", " & ")
    for name in systems.BUNDLED:
        title = fold_name(systems.load(name).title)
        initials = "".join(word[0] for word in title.split())
        if wanted.replace(" & ", "&") == initials or (" " in wanted and title.endswith(wanted)):
            return name
    return systems.registered_name(written)


def load_file(
    data: bytes, suffix: str, seed: int, title: str, foe: FindFoe, campaign: Fight | None, game: str
) -> LoadedFight:
    """Read an encounter file, or any file that the reader of notes takes.

    In a file with [[combatant]] tables, an unknown key is probably a misspelling, so it is a fault.
    Notes are read for the campaign's game or for `game`, if either is given.
    """
    text = as_text(data, suffix)

    def as_notes() -> Imported:
        return read(text, suffix, campaign or (encounter.blank(game) if game else None))

    if reader.is_toml(text, suffix):
        try:
            return encounter.read(data, seed, title, foe, campaign)
        except Refusal:
            if guessed_toml.has_our_layout(text):
                with suppress(Refusal):
                    if not (found := as_notes()).reading.warnings:
                        return found.load(seed, title, foe)
                raise
            if not text.strip():
                raise
    return as_notes().load(seed, title, foe)
