"""What the players know: the only code that reads a fight for them. Begin at `sources.py`."""
