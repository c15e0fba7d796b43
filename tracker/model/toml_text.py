"""Parsing TOML that a person typed. A syntax error is refused with the way to mend it."""

import re

import tomli

from tracker.model import limits, toml_scan
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.model.text import quote_briefly

NOT_TEXT = (
    "This is not UTF-8 text. Save it as plain text, with the encoding UTF-8: in Word or Notepad "
    "with Save As, in TextEdit with Format, Make Plain Text, and in Excel as CSV UTF-8."
)
_MAX_DIGITS = 64
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789abcdefABCDEF_", b"0" * 22)
_LONG_NUMBER = rb"\b(?:0[xob]|\d)[\da-fA-F_]{%d,}" % _MAX_DIGITS
# Advice for a line that is not valid TOML. The first pattern that the line matches gives it.
_ADVICE = (
    (r"^\{\\rtf|\x00", NOT_TEXT),
    (r"^\s*```", "Remove the ``` lines, which are Markdown's and not part of the file."),
    (r"[^\S \t]|\u200b", "It has a no-break or invisible space. Type that line again."),
    (r"[“”‘’]", 'Replace the curly quotes with straight ones (").'),
    (r"(?i)[=\[,]\s*\d*d\d+", 'Put dice in double quotes: "1d6".'),
    (r"=\s*(True|False|TRUE|FALSE)\b", "Write true or false in small letters."),
    (r"\\", "Write a backslash twice, or put the text in single quotes."),
    (r"=\s*(?!true\b|false\b)[^\W\d]", 'Put text in double quotes: name = "Korra".'),
    (
        "",
        "Write each line as key = value, and close every quote and bracket. Give no key twice: "
        "each combatant begins with its own [[combatant]] line.",
    ),
)


def parse(text: str) -> Table:
    """Return a file's tables, or refuse with the line that is wrong and how to mend it."""
    _require_short_numbers(text.encode())
    try:
        return tomli.loads(text)
    except RecursionError:
        raise Refusal("Its brackets nest too deeply. Remove the extra ones.") from None
    except tomli.TOMLDecodeError as error:
        lines = text.rstrip().split("\n")
        number = min(len(lines), error.lineno)
        line = lines[number - 1][:1000]
        advice = next(advice for pattern, advice in _ADVICE if re.search(pattern, line))
        raise Refusal(
            f"line {number}, {quote_briefly(line)}: {error.msg[:200]}. {advice}"
        ) from None


def _require_short_numbers(data: bytes) -> None:
    """TOML allows a number of any length, but Python cannot read or print the longest ones."""
    # The first search is quick. The second is slow, but passes over strings and comments.
    if b"0" * _MAX_DIGITS in data.translate(_DIGITS_AS_ZERO) and (
        found := next(toml_scan.find_outside_strings(_LONG_NUMBER, data), None)
    ):
        line = data.count(b"\n", 0, found.start()) + 1
        raise Refusal(
            f"line {line}: {quote_briefly(found[0].decode())} is past the limit of "
            f"{limits.NUMBER:,}. Write a smaller number."
        )
