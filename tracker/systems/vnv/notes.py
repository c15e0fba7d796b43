"""How fans print a Villains & Vigilantes sheet: its labels, its powers and its movement rates."""

import re
from functools import lru_cache, partial

from tracker.api import Pattern, Refusal, Table, Vocabulary, keys, limits

from . import weapons
from .character import ALIGNMENTS, NEUTRAL, SCORES, Rules

_LABELS = {
    **{score: (score[0],) for score in SCORES},
    "weapons": ("attack", "weapon"),
    "powers": (
        "superpowers",
        "super powers",
        "powers and abilities",
        "powers & abilities",
        "devices",
    ),
    "weakness": ("weaknesses",),
    "defenses": ("defense",),
    "experience": ("xp", "eps"),
    "sex": ("gender",),
    "initiative_bonus": ("initiative modifier", "init bonus", "init mod"),
    "inventing_points": ("invention points", "inv points"),
    "inventing": ("inventing chance", "inventing percent"),
    "reaction": ("reaction modifier", "reaction modifiers", "reaction mod", "reactions"),
    "reaction_good": ("good", "from good", "reaction from good", "reactions from good"),
    "reaction_evil": ("evil", "from evil", "reaction from evil", "reactions from evil"),
    "heal": ("healing", "heal rate"),
    "hth": ("hand to hand", "hth dmg", "basic hth dmg", "base hth dmg"),
    "carry": ("carrying", "carry capacity"),
    "accuracy": ("acc", "acc mod"),
    "damage_mod": ("dam mod", "damage bonus"),
    "equipment": ("items",),
}
_OTHER_LABELS = (
    "alias",  # on these sheets it is a secret identity, which the players must not be shown
    *("hit mod", "hit modifier", "hit point modifier", "agility mod", "agility modifier"),
    *("legal status", "origin and background", "background", "knowledge areas", "quote"),
)
_DESCRIPTIVE = (
    *("age", "height", "sex", "cash", "carry", "move", "heal", "reaction", "inventing"),
    *("inventing_points", "detect_hidden", "detect_danger", "alignment"),
)
_ALIGNMENT = "|".join(ALIGNMENTS)
_NUMBER = r"\d{1,3}(?:,\d{3})+|\d+"
_RATE = rf"""({_NUMBER}) ?(?:["”″]|''|in\b\.?|inches)(?: ?(?:/|per) ?turn)?"""
_ON_FOOT = ("", "ground", "running", "run", "walking", "land", "on foot", "normal")
_BONUS = r"[+-]\d+ to[ -]hit\b(?! ?[=:]? ?\d)"  # which is no part of the damage before it
_TERM = rf"(?! {_BONUS}) ?[+-] ?"
_DICE = rf"(?:hth ?\+ ?)?\d*d\d+(?:{_TERM}\d*d?\d+)*(?: ?\+ ?hth)?|hth(?:{_TERM}\d+)?"
_SEARCHED = 400  # characters at the start of a power's text, which is where its numbers are
_DAMAGE = r"(?:damage|dmg|dam)\b\.?"
# A power's name ends at a colon, a dash or a bracket.
_NAME_AND_TEXT = rf"([^:(]{{1,{limits.NAME}}}?)(?: ?: ?| [-–—] | ?(?=\())(.+)"
_DETAILS = {
    "cost": r"\b(?:pr|costs?) ?[=:]? ?(\d+)|(\d+) ?(?:pr|power)\b(?! ?[=:]? ?\d)",
    "range": rf"\br(?:ange)? ?(?:of|[=:])? ?({_NUMBER})|{_RATE} range",
    "bonus": rf"(?={_BONUS})([+-]\d+)",
    "to_hit": r"to[ _-]hit ?[=:]? ?(\d+)|\b(?:base|needs|hits?(?: on)?) (\d+)"
    r"|(?<![d-])(\d+) (?:to[ -]hit\b(?! ?[=:]? ?\d)|or (?:less|under)\b)"
    rf"|^(?:{_DICE}) (?:at )?(\d+)(?= ?(?:$|[,;(]|pr ?[=:]? ?\d|costs? ))",
}
_UNLABELLED_NUMBER = r"(?:[,;] |\()(\d+) ?(?=$|[;)]|, )"


def _find(pattern: str, text: str) -> str:
    """Return whichever group of the pattern matches in the text, or ""."""
    found = re.search(rf"(?<![\d+])(?:{pattern})", text[:_SEARCHED], re.IGNORECASE)
    return next(filter(None, found.groups()), "").replace(",", "") if found else ""


def _attack(rules: Rules, name: str, text: str, damage: str) -> Table:
    details: Table = {
        key: int(it) for key, pattern in _DETAILS.items() if (it := _find(pattern, text)[:9])
    }
    words = re.findall(r"\w+", name.casefold())
    row = next((word for word in words if word in rules.to_hit), "")
    if row and "to_hit" not in details:
        details["attack_type"] = row
    if re.search(r"(?i)\bdrains?\b|(?:to|from|off) power\b", text):
        details["drains"] = True
    return {"name": name, "damage": damage, **details}


def _power(rules: Rules, match: re.Match[str]) -> Table:
    """Keep a power's whole text. If it does damage, it is an attack too."""
    name, text = match[1].strip(), re.sub(r"^\(([^()]*)\)$", r"\1", match[2])
    damage = _find(
        rf"({_DICE})(?: points?(?: of)?)?(?: \w+)? {_DAMAGE}|{_DAMAGE}(?: of|:| ?=)? ?({_DICE})",
        text,
    )
    if not damage:  # dice alone are damage if they come first, or if the power has a range
        damage = _find(
            rf"{'' if _find(_DETAILS['range'], text) else '^'}({_DICE})(?= ?[,;)]|$)", text
        )
    power: Table = {"name": name, "text": text}
    if damage:
        return {"powers": [power], "weapons": [_attack(rules, name, text, damage)]}
    if cost := _find(_DETAILS["cost"], text):
        power["cost"] = cost
    return {"powers": [power]}


def _attack_in_words(rules: Rules, match: re.Match[str]) -> Table | None:
    """Read "Claws (1d6, +2 to hit)". The short form, "Claws 1d6 7", is left to its key."""
    name, text = match[1].strip(), match[2]
    if weapons.is_short_form(rules, match[0]) or not (damage := _find(rf"\b({_DICE})\b", text)):
        return None
    if bare := re.search(_UNLABELLED_NUMBER, text[:_SEARCHED]):
        raise Refusal(f'{bare[1]} could be anything. Write "to hit {bare[1]}", or "PR {bare[1]}".')
    attack = _attack(rules, name, text, damage)
    stray = _find(rf"^(?:{_DICE})(?![\d+])(?: [a-z]+)? (\d+)\b", text)
    if stray and int(stray[:9]) not in attack.values():
        raise Refusal(f'{stray} could be anything. Write "to hit {stray}", or "PR {stray}".')
    if stated := _find(r"\btype\b ?[=:]? ?(\w+)", text):  # an unknown one is refused when read
        attack["attack_type"] = stated.casefold()
    elif (row := text.casefold().split()[-1]) in rules.to_hit and "to_hit" not in attack:
        attack["attack_type"] = row  # as in "Flare 2d8 flame"
    return {"weapons": [attack], "notes": match[0]}


def _movement(text: str) -> Table | None:
    """Read rates such as `65" (ground) / 130" leaping` or `Flight 120"`."""
    found: Table = {}
    for rate in re.split(r" / |(?<=[\"”)])/(?!turn)", text):
        inches = _find(_RATE, rate)
        way = re.sub(rf"(?i){_RATE}|[():]", "", rate).strip()
        if not inches or len(way.split()) > 2 or re.search(r"\d", way):
            return None
        if way.casefold() in _ON_FOOT and "move" not in found:
            found["move"] = inches
        elif way.casefold() in ("range", "reach", "radius", *_ON_FOOT):
            return None
        else:
            found.setdefault("powers", []).append({"name": way.capitalize(), "move": inches})
    return found


def _attack_in_short_form(rules: Rules, match: re.Match[str]) -> Table | None:
    has_other_values = re.search(r"(?i)\d ?(?:hp|lbs?)\b|\b[SEAIC]\d+ [SEAIC]\d", match[0])
    is_attack = not has_other_values and weapons.is_short_form(rules, match[0])
    return {"weapons": [match[0]]} if is_attack else None


def _reactions(match: re.Match[str]) -> Table | None:
    """Read "-1 good/+1 evil", or "Good +1 / Evil -1"."""
    sides = re.findall(r"good|evil", match[0].lower())
    numbers = re.findall(r"[-+−]?\d+", match[0])
    if len(numbers) != len(sides):
        return None
    return {f"reaction_{side}": number for side, number in zip(sides, numbers, strict=True)}


def _zero(name: str, match: re.Match[str]) -> Table:
    return {name: 0}


def _side(match: re.Match[str]) -> Table:
    return {"alignment": match[0].lower()}


@lru_cache(maxsize=16)
def vocabulary(rules: Rules) -> Vocabulary:
    modifiers = "accuracy", "damage_mod", "reaction", "reaction_good", "reaction_evil"
    attack = (
        rf"([^\W\d][^\d:(]{{0,60}}?)(?: ?: ?| [-–—] | ?(?=\()| (?={_DICE}))(.+)",
        partial(_attack_in_words, rules),
    )
    patterns = (
        Pattern(_ALIGNMENT, _side, ("side",)),
        *(Pattern("[-–—]+|none", partial(_zero, name), (name,)) for name in modifiers),
        Pattern(r".{1,80}", _reactions, ("reaction", "reaction_good", "reaction_evil")),
        Pattern(r".{1,200}", lambda it: _movement(it[0]), ("move",)),
        Pattern(_NAME_AND_TEXT, partial(_power, rules), ("powers",)),
        Pattern(*attack, ("weapons",)),
        Pattern(rf"(?:{_NUMBER}) ?(?:lbs?|pounds)", lambda it: {"weight": it[0]}),
        Pattern(r".*\d.*", lambda it: _movement(it[0])),
        Pattern(r".*(?:\dd\d|\bhth\b).*", partial(_attack_in_short_form, rules)),
        Pattern(*attack),
    )
    words: dict[str, Table] = {it: {"alignment": it} for it in ALIGNMENTS if it != NEUTRAL}
    everyday = keys.load_toml(__package__, "everyday_weapons.toml")
    words |= {word: {"weapons": [weapon]} for word, weapon in everyday.items()}
    return Vocabulary(_LABELS, _OTHER_LABELS, words, patterns, _DESCRIPTIVE)
