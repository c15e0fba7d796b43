"""The Textual app. It holds no rule of any game, and no state of the fight."""
