"""A full-screen terminal combat tracker. The command line is public; these modules are not."""

__version__ = "1.0.0"
