"""Turns a fight into styled lines, Markdown and JSON. `cells` is always a width in columns."""
