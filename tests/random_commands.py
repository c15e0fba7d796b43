"""Random command lines that mostly make sense, for the property tests."""

from random import Random

from hypothesis import strategies as st

from tracker.commands.parser.phrase import Phrase
from tracker.model.verb import ExtraPairs, FormState, Kind

EDITS = [
    {"hp_now": "1"},
    {"hp": "2d6+9"},
    {"count": "3"},
    {"standing": "0"},
    {"notes": "a\nb"},
    {"front": "2"},
    {"targets": "heroes"},
    *({"status": status} for status in ("ok", "out", "fled", "unconscious", "out-of-game")),
    *({key: value} for key in ("hidden", "waiting", "object") for value in ("true", "false")),
]
NEWCOMERS = [
    {"hp": "9"},
    {"count": "3"},
    {"count": "2", "hp": "1d6"},
    {"hp": "5", "waiting": "true"},
    {"count": "2", "arrives": "2"},
    {"count": "4", "breaks_at": "3"},
    {"count": "3", "hp": "2", "breaks_at": "70%"},
    {"hazard": "true"},
    {"count": "12", "side": "allies", "front": "3"},
    {"count": "3", "hp": "4", "front": "2"},
]


def _value(random, param, asking):
    if param.names_combatants:
        several = ["side:foes", "side:heroes", "Imp*"] if param.kind is Kind.WHOS else []
        return random.choice([*(who.name for who in asking.fight), *several] or ["nobody"])
    if param.name == "file":
        return "heist" if asking.fight.system.name == "vnv" else "duel"
    if param.choices and (choices := list(param.choices(asking))):
        return random.choice(choices)
    if param.kind in (Kind.FLAG, Kind.SWITCH):
        return "yes"
    if param.kind in (Kind.WORD, Kind.TEXT, Kind.WORDS):
        return random.choice(["Imp", "Orc [Boss]", "2d6", "hard", "龍"])
    return str(random.choice([1, 2, 3, 9, 14, 40] if param.name != "rounds" else [1, 2]))


def line(random, game, edits=EDITS):
    verbs = game.session.play.verbs
    likely = ["next"] * 6 + ["attack"] * 3 + ["set", "damage", "undo", "inflict"] * 2
    started = game.fight.round or random.random() < 0.5
    verb = verbs[random.choice(likely + list(verbs)) if started else "start"]
    values, pairs = {}, {}
    for param in verb.params:
        if param.required or param.name == "rounds" or random.random() < 0.1:
            values[param.name] = _value(random, param, FormState(game.fight, values))
    if verb.name == "amend":
        pairs = random.choice([{"roll": "9"}, {"n": "4"}, {}])
        values = {
            "step": str(random.randint(0, game.history.cursor)),
            "drop": "" if pairs else "yes",
        }
    elif verb.pairs is ExtraPairs.KEYS:
        pairs = random.choice(edits if verb.name == "set" else NEWCOMERS)
    return str(Phrase(verb, values, pairs, force=random.random() < 0.17))


def lines(game, edits=EDITS):
    return st.integers().map(lambda seed: line(Random(seed), game, edits))
