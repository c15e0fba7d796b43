"""Random command lines that mostly make sense, for the property tests."""

from hypothesis import strategies as st

from tracker.core.language.phrase import Command
from tracker.core.language.verb import Asking, Kind, Pairs

EDITS = [
    {"hp_now": "1"},
    {"hp": "2d6+9"},
    {"count": "3"},
    {"standing": "0"},
    {"notes": "a\nb"},
    *({"status": status} for status in ("ok", "out", "fled", "unconscious", "out-of-game")),
    *({key: value} for key in ("hidden", "waiting", "object") for value in ("true", "false")),
]
NEWCOMERS = [
    {"hp": "9"},
    {"count": "3"},
    {"count": "2", "hp": "1d6"},
    {"hp": "5", "waiting": "true"},
]


def _value(draw, param, asking):
    if param.kind in (Kind.WHO, Kind.WHOS):
        return draw(st.sampled_from([who.name for who in asking.fight] or ["nobody"]))
    if param.choices and (choices := list(param.choices(asking))):
        return draw(st.sampled_from(choices))
    if param.kind is Kind.FLAG:
        return "yes"
    if param.kind in (Kind.WORD, Kind.TEXT):
        return draw(st.sampled_from(["Imp", "Orc [Boss]", "2d6", "hard", "龍"]))
    return str(draw(st.sampled_from([1, 2, 3, 9, 14, 40] if param.name != "rounds" else [1, 2])))


@st.composite
def lines(draw, game, edits=EDITS):
    verbs = game.session.play.verbs
    likely = ["next"] * 6 + ["attack"] * 3 + ["set", "damage", "undo"] * 2
    verb = verbs[
        draw(st.sampled_from(likely + list(verbs)))
        if game.fight.round or draw(st.booleans())
        else "start"
    ]
    values = {}
    for param in verb.params:
        if param.required or param.name == "rounds" or draw(st.integers(0, 9)) == 9:
            values[param.name] = _value(draw, param, Asking(game.fight, values))
    pairs = (
        draw(st.sampled_from(edits if verb.name == "set" else NEWCOMERS))
        if verb.pairs is Pairs.KEYS
        else {}
    )
    return str(Command(verb, values, pairs, force=draw(st.integers(0, 5)) == 5))
