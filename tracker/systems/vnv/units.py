"""Readers for numbers as a character sheet prints them, with their units."""

import re
from fractions import Fraction

from tracker.api import Refusal, keys
from tracker.api.text import one_line, quote_briefly

SIGNED = keys.number(-1_000, 1_000)
_INCH = r"[\"”″]|''|in\.?|inch(?:es)?"


def as_decimal(number: Fraction) -> str:
    return f"{float(number):.3f}".rstrip("0").rstrip(".")


def read_fraction(raw: object) -> Fraction:
    if not re.fullmatch(r"[+-]?\d{0,6}\.?\d{1,6}", text := str(raw).strip(), re.ASCII):
        raise Refusal(f"{quote_briefly(raw)} is not a number. Write one such as 1.4.")
    return Fraction(text)


def read_inches(raw: object) -> int:
    """Read a height such as 74, 6'2", or 6 ft 2 in."""
    feet = re.fullmatch(
        r"(\d{1,4}) ?(?:['’′]|ft\.?|feet|foot) ?(?:(\d|1[01]) ?(?:[\"”″]|''|in\.?|inches)?)?",
        str(raw).strip(),
        re.IGNORECASE,
    )
    if feet:
        return 12 * int(feet[1]) + int(feet[2] or 0)
    try:
        return keys.number()(re.sub(r" ?([\"”″]|in\.?|inches)$", "", str(raw).strip()))
    except Refusal:
        advice = "Write inches (74), or feet and inches (6'2)."
        raise Refusal(f"{quote_briefly(raw)} is not a height. {advice}") from None


def read_positive(raw: object) -> Fraction:
    if (number := read_fraction(raw)) < 0:
        raise Refusal(f"{quote_briefly(raw)} is below 0. Write a number such as 1.4.")
    return number


def read_decimal(raw: object) -> str:
    return as_decimal(read_positive(raw))


def _with_unit(
    unit: str, example: str, read: keys.Reader[int], before: str = ""
) -> keys.Reader[int]:
    """Return a reader for a whole number, which may have its unit and commas for thousands."""

    def read_number(raw: object) -> int:
        text = re.sub(rf"(?i)^(?:{before}) ?| ?(?:{unit})$", "", one_line(str(raw)))
        if re.fullmatch(r"\d{1,3}(,\d{3})+", text):
            text = text.replace(",", "")
        if not re.fullmatch(r"[\d +−.-]+", text):
            raise Refusal(
                f"{quote_briefly(raw)} is not a whole number. Write one such as {example}."
            )
        return read(text)

    return read_number


_POUNDS = r"lbs?\.?|pounds?|#", "190, or 190 lbs"
WEIGHT = _with_unit(*_POUNDS, keys.number(1))
CARRYING_CAPACITY = _with_unit(*_POUNDS, keys.number(0, 10**9 - 1))
PERCENT = _with_unit("%|percent", "12, or 12%", keys.number())
DISTANCE = _with_unit(
    rf"(?:{_INCH})(?: ?(?:/|a|per) ?turn)?(?: ground)?", "45, in inches", keys.number()
)
COST = _with_unit("pr|power", "4, or PR=4", keys.number(), before="pr ?[=:]?")
EXPERIENCE = _with_unit("xp|ep|points", "2500", keys.number(0, 10**9))
CASH = _with_unit("dollars", "1200, or $1,200", keys.number(0, 10**12), before=r"\$")
YEARS = _with_unit(r"years?(?: old)?|yrs?\.?", "25", keys.number())


def read_daily_rate(raw: object) -> str:
    text = re.sub(r"(?i) ?(?:hp|points?)? ?(?:/|a|per) ?day$", "", str(raw).strip())
    return read_decimal(text)


def read_range(raw: object) -> int:
    return 0 if str(raw).strip().lower() in ("touch", "hth", "none") else DISTANCE(raw)
