"""Letters and digits five dots high, to be read from across the room."""

import unicodedata

from tracker.views import glyphs

# Each glyph's five rows, top first.
_GLYPHS = dict(
    glyph.split("=")
    for glyph in """
    A=.#./#.#/###/#.#/#.# B=##./#.#/##./#.#/##. C=.##/#../#../#../.## D=##./#.#/#.#/#.#/##.
    E=###/#../##./#../### F=###/#../##./#../#.. G=.###/#.../#.##/#..#/.##. H=#.#/#.#/###/#.#/#.#
    I=###/.#./.#./.#./### J=..#/..#/..#/#.#/.#. K=#..#/#.#./##../#.#./#..# L=#../#../#../#../###
    M=#...#/##.##/#.#.#/#...#/#...# N=#..#/##.#/#.##/#..#/#..# O=.##./#..#/#..#/#..#/.##.
    P=##./#.#/##./#../#.. Q=.##./#..#/#..#/#.#./.#.# R=##./#.#/##./#.#/#.# S=.##/#../.#./..#/##.
    T=###/.#./.#./.#./.#. U=#..#/#..#/#..#/#..#/.##. V=#...#/#...#/.#.#./.#.#./..#..
    W=#...#/#...#/#.#.#/##.##/#...# X=#.#/#.#/.#./#.#/#.# Y=#.#/#.#/.#./.#./.#.
    Z=###/..#/.#./#../###
    0=###/#.#/#.#/#.#/### 1=.#./##./.#./.#./### 2=###/..#/###/#../### 3=###/..#/.##/..#/###
    4=#.#/#.#/###/..#/..# 5=###/#../###/..#/### 6=###/#../###/#.#/### 7=###/..#/..#/..#/..#
    8=###/#.#/###/#.#/### 9=###/#.#/###/..#/### -=../../##/../.. '=#/#/./././ .=././././#
    /=..#/..#/.#./#../#.. +=.../.#./###/.#./... ,=./././#/# :=./#/./#/. !=#/#/#/./#
    """.split()  # noqa: SIM905
) | {" ": "././././."}


def letters(text: str, large: bool = False) -> list[str]:
    """Return the text as three rows, or five if `large`. It is empty if a glyph is missing."""
    bare = [
        each
        for each in unicodedata.normalize("NFD", text.upper())
        if not unicodedata.combining(each)
    ]
    if not bare or any(each not in _GLYPHS for each in bare):
        return []
    shapes = [_GLYPHS[each].split("/") for each in bare]
    dots = [".".join(shape[row] for shape in shapes) for row in range(5)]
    if large:
        return [row.replace(".", "  ").replace("#", "██") for row in dots]
    if glyphs.on_the_console():  # whose font may have no half blocks
        return [row.center(len(dots[0])) for row in ("", text.upper(), "")]
    return glyphs.half_blocks([[dot == "#" for dot in row] for row in dots])


def wrapped(text: str, width: int, most: int) -> list[str]:
    """Return the text on at most `most` lines of three rows each, or nothing if it does not fit."""
    found: list[str] = []
    for word in text.split():
        joined = letters(f"{found[-1]} {word}") if found else []
        if joined and len(joined[0]) <= width:
            found[-1] += f" {word}"
        elif (alone := letters(word)) and len(alone[0]) <= width and len(found) < most:
            found.append(word)
        else:
            return []
    return [row for line in found for row in letters(line)]
