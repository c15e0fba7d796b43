"""A full-screen terminal combat tracker. The command line and `tracker.api` are public."""

__version__ = "1.2.0"
