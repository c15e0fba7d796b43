"""From the bytes of a save to its tables, whether it is whole or damaged."""

import re
from contextlib import suppress

from tracker.model import limits, toml_scan
from tracker.model.keys import Table
from tracker.model.refusal import Faults, Refusal
from tracker.storage import files

_EVENT = b"[[event]]\n"
_END = re.compile(rb"\n\[end\]\nevents = \d+\n")
_OTHER_HEADER = re.compile(rb"\n[ \t]*\[(?!\[?event[.\]])")


def is_save(data: bytes) -> bool:
    """Return whether a file has `format`, or else two sections that only a save has together.

    The file is searched, not parsed, because a damaged save must be recognised too.
    """
    data = data[: limits.ENCOUNTER_BYTES]
    top = next(toml_scan.split_before(rb"\[", data))
    return any(toml_scan.lines_starting(rb"""["']?format["']?[ \t]*=""", top)) or all(
        any(toml_scan.lines_starting(header, data))
        for header in (rb"\[encounter\]", rb"\[(?:state|end|\[event\])\]")
    )


def parse(data: bytes, faults: Faults) -> Table:
    """Return a save's tables. Add any syntax errors to `faults`, and return what can be read."""
    if len(data) > limits.SAVE_BYTES:
        raise Refusal(f"It is past the limit of {limits.SAVE_BYTES // 10**6} MB for a save.")
    with faults.at():
        return _without_unfinished_section(files.parse_toml(data), data)
    return _readable_sections(data)


def _readable_sections(data: bytes) -> Table:
    """Parse a damaged save one section at a time, so that the damage spoils only its section."""
    document: Table = {}
    events: list[Table] = []
    lost_an_event = False
    for text in toml_scan.split_before(rb"\[\[event\]\]|\[(?:state|encounter|end)\]", data):
        section, is_event = _parse_or_empty(text), text.lstrip().startswith(b"[[event]]")
        if is_event and section:
            events += [] if lost_an_event else section["event"]  # each builds on the one before
            document["event"] = events
        lost_an_event = lost_an_event or (is_event and not section)
        document |= {key: value for key, value in section.items() if key not in document}
    return _without_unfinished_section(document, data) if section else document


def _parse_or_empty(data: bytes) -> Table:
    with suppress(Refusal):
        return files.parse_toml(data)
    return {}


def _without_unfinished_section(document: Table, data: bytes) -> Table:
    """Return the tables, without a last section that was cut short.

    Such a section can still be valid TOML, with `hp = 1` for `hp = 12`.
    """
    last = "end" if "end" in document else next(reversed(document), "")
    if last in ("state", "encounter"):
        del document[last]
    elif last == "event" and isinstance(document[last], list) and not data.endswith(b"\n\n"):
        del document[last][-1:]
    return document


def parse_top(data: bytes, before: bytes = b"[state]") -> Table:
    """Parse only the lines before the first that starts with `before`. Return {} on failure.

    This is for listing hundreds of files, where parsing each one whole would take seconds.
    """
    top, found, _ = data.partition(b"\n" + before)
    return _parse_or_empty(top) if found else {}


def event_texts(data: bytes) -> list[bytes]:
    """Return the text of each event, or [] if the save is not laid out as the tracker writes it."""
    start, end = data.find(b"\n" + _EVENT), data.rfind(b"\n[end]\n")
    if start < 0 or not _END.fullmatch(data, end):
        return []
    events = data[start:end]
    if _OTHER_HEADER.search(events) or any(each in events for each in (b'"""', b"'''", b"\r")):
        return []
    return [_EVENT + text + b"\n" for text in events.split(b"\n" + _EVENT)[1:]]
