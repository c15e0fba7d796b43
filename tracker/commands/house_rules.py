"""The `rule` command, which changes a house rule during play."""

import re

from tracker.commands import params
from tracker.model import keys
from tracker.model.command import Command
from tracker.model.draft import Draft
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.model.text import join_words, normalize_keyword, quote_briefly
from tracker.model.verb import FormState, Kind, Verb
from tracker.rules import from_keys
from tracker.rules.hand_edits import describe_changes
from tracker.rules.system import AnySystem

_CELL = re.compile(r"(.+?) ?[ =:] ?(-?\d{1,9})")


def parse_row(text: str) -> dict[str, int]:
    """Parse a row of a rules table that was typed as "none 12, force field 4"."""
    found = {}
    for item in keys.list_of(keys.name)(text):
        if not (match := _CELL.fullmatch(item)):
            raise Refusal(
                f'{quote_briefly(item)} is not a name and a number. Write one such as "armor 7".'
            )
        found[match[1].casefold()] = int(match[2])
    return found


def parse_rule(name: str, text: str) -> Table:
    """Return a typed rule as a [rules] table. A name such as `to_hit.fire` sets one row."""
    table, dot, row = name.partition(".")
    if dot:
        return {normalize_keyword(table): {keys.name(row).casefold(): parse_row(text)}}
    switches = {"yes": True, "true": True, "no": False, "false": False}
    value = switches.get(normalize_keyword(text), keys.number_or_text(text))
    return {normalize_keyword(table): value}


def _with_spaces(name: str) -> str:
    return name.replace("_", " ")


def rule(draft: Draft, command: Command) -> None:
    name, text = command.text("name"), command.text("value")
    draft.change_rules(parse_rule(name, text))
    draft.note(f"House rule: {_with_spaces(name)} is now {text}.", tone="note")
    for who in list(draft.fight):
        if (now := from_keys.with_keys_set(draft, who, {})) != who:
            draft.put(now)
            most = f"at most {who.max_hp} → {now.max_hp} hit points"
            words = most if now.max_hp != who.max_hp else describe_changes(draft.fight, who, now)
            draft.note(f"{who.name}: {words}.")


def _choices_for_rule(form: FormState) -> list[str]:
    """Return the values that the chosen rule can have, with its current value last."""
    system, name = form.fight.system, normalize_keyword(str(form.values.get("name", "")))
    key = next((key for key in system.rule_keys() if key.name == name), None)
    if not key:
        return []
    now = key.read(form.fight.tables[name])
    return sorted(key.choices or ("yes", "no"), key=lambda word: key.read(word) == now)


def verb(system: AnySystem) -> Verb:
    names = [_with_spaces(name) for name in system.house_rules]
    return Verb(
        "rule",
        "House rule",
        f"From here on: {join_words(names)}" if names else "Change one, from here on",
        rule,
        (
            params.choice("name", Kind.WORD, lambda form: names, "Rule"),
            params.choice("value", Kind.TEXT, _choices_for_rule),
        ),
        in_builder=True,
    )
