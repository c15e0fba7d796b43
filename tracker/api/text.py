"""Helpers for writing messages, and for matching what the GM typed."""

from tracker.model.refusal import match_name as match_name
from tracker.model.refusal import suggest as suggest
from tracker.model.text import fold_name as fold_name
from tracker.model.text import join_words as join_words
from tracker.model.text import normalize_keyword as normalize_keyword
from tracker.model.text import one_line as one_line
from tracker.model.text import quote_briefly as quote_briefly
from tracker.model.text import singulars as singulars
from tracker.model.text import with_count as with_count
