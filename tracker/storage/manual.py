"""Reads the manual's pages as passages, and finds those that have given words."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from tracker import systems
from tracker.model.text import fold_name
from tracker.storage import locations

FOR_DEVELOPERS = "<!-- For developers."  # a page that begins so is not searched
_ENDING = re.compile(r"(?<=\w{3})(ing|ed|e?s|e)$")
_FILLER = re.compile("an?|can|do|does|how|i|is|many|of|several|the|to|what|when|works?")


class Passage(NamedTuple):
    """A paragraph, an item of a list or a row of a table."""

    place: str  # the titles of its page and its section
    text: str
    is_games_own: bool  # it is on the page of the game that is being played


def _plain(node: SyntaxTreeNode) -> str:
    if node.children:
        return "".join(map(_plain, node.children))
    return {"softbreak": " ", "code_inline": f"`{node.content}`"}.get(node.type, node.content)


def _row_text(row: SyntaxTreeNode, header: SyntaxTreeNode) -> str:
    """Return a row as a sentence. A rule's standing follows it in brackets."""
    cells = dict(zip(map(_plain, header.children), map(_plain, row.children), strict=True))
    standing = cells.pop("Standing", "")
    return ": ".join(filter(None, cells.values())) + (f" ({standing})" if standing else "")


def _passages(page: Path, is_games_own: bool) -> Iterator[Passage]:
    text = page.read_text(encoding="utf-8")
    if text.startswith(FOR_DEVELOPERS):
        return
    title = place = ""
    for node in SyntaxTreeNode(MarkdownIt().enable("table").parse(text)).walk():
        if node.type == "heading":
            title = title or _plain(node)
            place = title if node.tag == "h1" else f"{title} › {_plain(node)}"
        elif node.type == "paragraph" and all(it.type != "image" for it in node.walk()):
            yield Passage(place, _plain(node), is_games_own)
        elif node.type == "table":
            [header], *bodies = (part.children for part in node.children)
            rows = (row for body in bodies for row in body)
            yield from (Passage(place, _row_text(row, header), is_games_own) for row in rows)


@cache
def passages(game: str) -> list[Passage]:
    """Return the whole manual, without the pages of other games."""
    others = set(systems.names()) - {game}
    pages = (it for it in sorted(locations.MANUAL.glob("*.md")) if it.stem not in others)
    return [passage for page in pages for passage in _passages(page, page.stem == game)]


def patterns(query: str) -> list[re.Pattern[str]]:
    """Return a pattern for each word, so that "grappling" also finds "grapple" and "grappled"."""
    words = re.findall(r"\w+", fold_name(query))
    keywords = [word for word in words if not _FILLER.fullmatch(word)] or words
    stems = (_ENDING.sub("", word) for word in keywords)
    return [re.compile(rf"\b{stem}\w*", re.IGNORECASE) for stem in dict.fromkeys(stems)]


def search(game: str, query: str) -> list[Passage]:
    """Return the passages that have any of the words, the likeliest first.

    The game's own rules come before the rest, unless they have fewer than half of the words.
    """
    wanted = patterns(query)

    def rank(passage: Passage) -> tuple[bool, int, int]:
        in_text = [bool(it.search(passage.text)) for it in wanted]
        in_place = [bool(it.search(passage.place)) for it in wanted]
        found = sum(map(any, zip(in_text, in_place, strict=True)))
        is_rule = passage.is_games_own and 2 * found >= len(wanted)
        return is_rule, found, sum(in_text) + sum(in_place)

    hits = (it for it in passages(game) if any(p.search(f"{it.place} {it.text}") for p in wanted))
    return sorted(hits, key=rank, reverse=True)
