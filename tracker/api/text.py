"""Helpers for writing messages, and for matching what the GM typed."""

from tracker.model import refusal as _refusal
from tracker.model import text as _text

counted = _text.counted  # counted(2, "die", "dice") is "2 dice"
listed = _text.listed  # listed(["a", "b", "c"]) is "a, b and c"
quoted = _text.brief  # a value in quotes, shortened if it is long
one_line = _text.one_line  # with single spaces, and no line breaks or control characters

fold_name = _text.fold  # without case or accents, for comparing names
fold_key = _text.keyword  # the same, with underscores for spaces and hyphens
match_name = _refusal.pick  # match_name(typed, names, "trait") accepts a prefix, or refuses
suggest = _refusal.suggest  # suggest(typed, names) is a sentence such as "Did you mean `x`?"
