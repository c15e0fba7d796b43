"""Numbers as a character sheet prints them."""

import re
from fractions import Fraction

from tracker.model import keys
from tracker.model.keys import Reader
from tracker.model.refusal import Refusal
from tracker.model.text import brief, one_line

SIGNED = keys.number(-1_000, 1_000)
_INCH = r"[\"”″]|''|in\.?|inch(?:es)?"


def fraction(raw: object) -> Fraction:
    if not re.fullmatch(r"[+-]?\d{0,6}\.?\d{1,6}", text := str(raw).strip(), re.ASCII):
        raise Refusal(f"{brief(raw)} is not a number. Write one such as 1.4.")
    return Fraction(text)


def inches(raw: object) -> int:
    """A height: 74, 6'2", or 6 ft 2 in."""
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
        raise Refusal(
            f"{brief(raw)} is not a height. Write inches (74), or feet and inches (6'2)."
        ) from None


def positive(raw: object) -> Fraction:
    if (number := fraction(raw)) < 0:
        raise Refusal(f"{brief(raw)} is below 0. Write a number such as 1.4.")
    return number


def measured(unit: str, example: str, read: Reader[int], before: str = "") -> Reader[int]:
    """A whole number, with or without its unit and the commas between its thousands."""

    def bare(raw: object) -> int:
        text = re.sub(
            rf"^(?:{before}) ?| ?(?:{unit})$", "", one_line(str(raw)), flags=re.IGNORECASE
        )
        if re.fullmatch(r"\d{1,3}(,\d{3})+", text):
            text = text.replace(",", "")
        if not re.fullmatch(r"[\d +−.-]+", text):
            raise Refusal(f"{brief(raw)} is not a whole number. Write one such as {example}.")
        return read(text)

    return bare


def pounds(low: int, high: int) -> Reader[int]:
    return measured(r"lbs?\.?|pounds?|#", "190, or 190 lbs", keys.number(low, high))


PERCENT = measured("%|percent", "12, or 12%", keys.number())
DISTANCE = measured(
    rf"(?:{_INCH})(?: ?(?:/|a|per) ?turn)?(?: ground)?", "45, in inches", keys.number()
)
COST = measured("pr|power", "4, or PR=4", keys.number(), before="pr ?[=:]?")
EXPERIENCE = measured("xp|ep|points", "2500", keys.number(0, 10**9))
CASH = measured("dollars", "1200, or $1,200", keys.number(0, 10**12), before=r"\$")
YEARS = measured(r"years?(?: old)?|yrs?\.?", "25", keys.number())


def a_day(raw: object) -> Fraction:
    return positive(re.sub(r"(?i) ?(?:hp|points?)? ?(?:/|a|per) ?day$", "", str(raw).strip()))


def reach(raw: object) -> int:
    return 0 if str(raw).strip().lower() in ("touch", "hth", "none") else DISTANCE(raw)
