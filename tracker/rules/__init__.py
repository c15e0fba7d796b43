"""The rules that all games share, and the base class of a game."""
