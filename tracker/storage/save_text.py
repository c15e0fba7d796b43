"""A save's text as tables: exactly what `tomli` reads, or else the pieces that are readable."""

from attrs import define, field

from tracker.model import limits
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.storage import files, toml_scan

_HEADER = rb"\[\[event\]\]|\[(?:state|encounter|end)\]"
_EVENT = b"[[event]]"


@define
class Contents:
    document: Table
    event_texts: list[bytes] = field(factory=list)  # where known, so that they need no rewriting
    faults: tuple[str, ...] = ()


def is_save(data: bytes) -> bool:
    """Whether it has a `format` or an `encounter`, which no encounter file has."""
    if data.startswith(b"format = "):
        return True
    if len(data) <= limits.ENCOUNTER_BYTES and (document := _parsed(data)) is not None:
        return "format" in document or "encounter" in document
    data = data[: limits.ENCOUNTER_BYTES]
    top = next(toml_scan.cut_before(rb"\[", data))
    return any(toml_scan.lines_starting(rb"""["']?format["']?[ \t]*=""", top)) or any(
        toml_scan.lines_starting(rb"\[encounter\]", data)
    )


def read(data: bytes) -> Contents:
    if len(data) > limits.SAVE_BYTES:
        raise Refusal(f"It is past the limit of {limits.SAVE_BYTES // 10**6} MB for a save.")
    pieces = [(text, _parsed(text)) for text in toml_scan.cut_before(_HEADER, data)]
    contents, exact = _joined(pieces)
    if not exact:
        try:
            contents = Contents(files.parse(files.decode(data)))
        except Refusal as refusal:
            contents.faults = refusal.faults
    if "end" not in contents.document and pieces[-1][1]:
        _drop_unfinished(contents.document, data)
    return contents


def _parsed(text: bytes) -> Table | None:
    try:
        return files.parse(files.decode(text))
    except Refusal:
        return None


def _joined(pieces: list[tuple[bytes, Table | None]]) -> tuple[Contents, bool]:
    """The pieces as one, and whether that is sure to be what the whole text means.

    It is sure if each piece can be read alone, and none adds to another's tables.
    """
    document: Table = {}
    events: list[Table] = []
    texts: list[bytes] = []
    exact, gap = True, False
    for text, table in pieces:
        is_event = text.lstrip().startswith(_EVENT)
        if table is None:
            exact, gap = False, gap or is_event
        elif is_event:
            alone = len(table) == len(table["event"]) == 1
            exact = exact and alone
            if not gap:  # each event builds on the one before
                events += table["event"]
                reusable = alone and text.endswith(b"\n")  # or the next header would join its line
                texts += [text] if reusable else [b""] * len(table["event"])
            document["event"] = events
        else:
            exact = exact and "event" not in table and not table.keys() & document.keys()
        document |= {key: value for key, value in (table or {}).items() if key not in document}
    return Contents(document, texts), exact


def _drop_unfinished(document: Table, data: bytes) -> None:
    """A part that was cut short can still be valid TOML, with `hp = 1` for `hp = 12`."""
    last = next(reversed(document), "")
    if last in ("state", "encounter"):
        del document[last]
    elif last == "event" and isinstance(document[last], list) and not data.endswith(b"\n\n"):
        del document[last][-1:]
