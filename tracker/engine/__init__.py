"""Carrying out commands: one at a time, against a history, and again when amended."""
