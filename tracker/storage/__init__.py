"""The GM's files: encounters, saves, parties, the library and settings."""
