"""Turns a fight into styled lines, Markdown and JSON."""
