"""Helpers for writing messages, and for matching what the GM typed."""

from tracker.model import refusal as _refusal
from tracker.model import text as _text

with_count = _text.with_count  # with_count(2, "die", "dice") is "2 dice"
join_words = _text.join_words  # join_words(["a", "b", "c"]) is "a, b and c"
quote_briefly = _text.quote_briefly  # a value in quotes, shortened if it is long
one_line = _text.one_line  # with single spaces, and no line breaks or control characters

fold_name = _text.fold_name  # without case or accents, for comparing names
normalize_keyword = _text.normalize_keyword  # the same, with underscores for spaces and hyphens
match_name = _refusal.match_name  # match_name(typed, names, "trait") accepts a prefix, or refuses
suggest = _refusal.suggest  # suggest(typed, names) is a sentence such as "Did you mean `x`?"
