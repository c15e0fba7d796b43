"""The commands that every rule system has."""
