"""Rewrites the escape sequences from the terminal that Textual would misread."""

import codecs
import re
import sys

from tracker.model.text import printable

ESC_WAIT = 0.1  # seconds, for the rest of a sequence that a slow link has split
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_ESC_KEY = "\x1b[27u"  # Esc in the kitty protocol, which cannot be taken for the start of more

_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|O[@-~])?")
_UNFINISHED = re.compile(r"\x1b(?:\[[0-?]*[ -/]*|O)?\Z")
# Alt+←, Alt+→, Alt+Backspace and the Linux console's Shift+Tab, when they come in one piece.
_CHORDS = ("b", "f", "\x7f", "\t")
# The kitty protocol sends text by number, and Shift, Ctrl and the locks as keys of their own.
_TEXT = re.compile(
    r"\x1b\[(?P<key>[\d:]*);(?P<held>\d{0,3})(?::\d*)?;(?P<text>\d{1,7}(?::\d{1,7})*)u"
)
_ALT, _CTRL, _COMMAND = 2, 4, 8
_MODIFIER = re.compile(r"\x1b\[57(?:35[89]|360|44[1-9]|45[0-4])(?:;[\d:]*)*u")


class KeyFilter:
    def __init__(self) -> None:
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._held = ""  # a lone Esc, or the start of a sequence: what comes next decides
        self._pasting = False

    def feed(self, data: bytes) -> str:
        """Return the text to give Textual. An unfinished sequence is held back."""
        text = self._decode(data)
        # Esc that came by itself was a key, not the start of a chord.
        before = self.flush() if text.startswith(_CHORDS) and self._held == "\x1b" else ""
        text, self._held = self._held + text, ""
        if unfinished := _UNFINISHED.search(text):
            text, self._held = text[: unfinished.start()], unfinished[0]
        return before + _SEQUENCE.sub(self._rewrite, text)

    def flush(self) -> str:
        """Return what was held back. Call this after a pause, which shows that it was typed."""
        if self._pasting:
            return ""
        text, self._held = self._held, ""
        return text.replace("\x1b", _ESC_KEY)

    def _rewrite(self, found: re.Match[str]) -> str:
        sequence = found[0]
        if sequence in (_PASTE_START, _PASTE_END):
            self._pasting = sequence == _PASTE_START
            return sequence
        # In a paste, Textual would press the text that follows a colour code as keys.
        if self._pasting or _MODIFIER.fullmatch(sequence):
            return ""
        if sequence == "\x1b" and not found.string.startswith(_CHORDS, found.end()):
            return _ESC_KEY
        if typed := _TEXT.fullmatch(sequence):
            return _key_or_text(typed)
        return sequence


def _key_or_text(typed: re.Match[str]) -> str:
    """Return a kitty sequence as plain text if it is text, and otherwise as a key with no text.

    WezTerm attaches text even to Enter, Esc, Tab, Backspace and keys held with Ctrl.
    """
    numbers = (min(int(each), sys.maxunicode) for each in typed["text"].split(":"))
    text = printable("".join(chr(number) for number in numbers if number >= ord(" ")))
    held = int(typed["held"] or 1) - 1
    is_chord = held & _COMMAND or held & (_CTRL | _ALT) == _CTRL  # Ctrl with Alt is AltGr
    if typed["key"] in ("", "0") or (text and not is_chord):
        return text
    return f"\x1b[{typed['key']};{held + 1}u"
