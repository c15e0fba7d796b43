"""Verbs and their parameters, and the way from typed words to a command."""
