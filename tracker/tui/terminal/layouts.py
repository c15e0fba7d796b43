"""Makes hotkeys work while a Russian, Ukrainian or Greek keyboard layout is switched on."""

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
_TO_LATIN = str.maketrans("".join(_ROWS), "".join(_ROWS.values()))


def to_latin(key: str) -> str:
    """Return the key in the same place on a US keyboard: `n` for `т`, `ctrl+p` for `ctrl+з`."""
    return key.translate(_TO_LATIN)


def wrong_alphabet_hint(key: str) -> str:
    """Return a message if a key did nothing because it is a letter of another alphabet."""
    if key.isalpha() and not key.isascii():
        return f"{key} is not one of the tracker's keys. Switch the keyboard to Latin letters."
    return ""
