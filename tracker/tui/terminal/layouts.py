"""A command's key is a place on the keyboard, whichever alphabet is switched on."""

# Each row of letters, and what a US keyboard has in the same places.
_ROWS = {
    "йцукенгшщзхъ": "qwertyuiop[]",  # Russian
    "фывапролджэ": "asdfghjkl;'",
    "ячсмитьбю": "zxcvbnm,.",
    "ЙЦУКЕНГШЩЗХЪ": "QWERTYUIOP{}",
    "ФЫВАПРОЛДЖЭ": 'ASDFGHJKL:"',
    "ЯЧСМИТЬБЮ№": "ZXCVBNM<>#",
    "іїєІЇЄ": "s]'S}\"",  # where Ukrainian differs
    "ςερτυθιοπ": "wertyuiop",  # Greek
    "ασδφγηξκλ": "asdfghjkl",
    "ζχψωβνμ": "zxcvbnm",
    "ΕΡΤΥΘΙΟΠ": "ERTYUIOP",
    "ΑΣΔΦΓΗΞΚΛ": "ASDFGHJKL",
    "ΖΧΨΩΒΝΜ": "ZXCVBNM",
}
_PLACES = str.maketrans("".join(_ROWS), "".join(_ROWS.values()))


def latin(key: str) -> str:
    """`т` is `n`, and `ctrl+з` is `ctrl+p`. This is for commands, never for text."""
    return key.translate(_PLACES)


def hint(key: str) -> str:
    """Why a key did nothing, if its alphabet is the cause."""
    if key.isalpha() and not key.isascii():
        return f"{key} is not one of the tracker's keys. Switch the keyboard to Latin letters."
    return ""
